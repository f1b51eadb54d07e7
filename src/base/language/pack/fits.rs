//! The intents that each slot, thing and word goes with. The search prefers readings that have an intent in common.

use foldhash::HashMap;

use super::domains::{Domains, Intent, Intents, Selector, Skill, intents_where};
use super::vocabulary::Vocabulary;

pub struct Fits {
    /// Each with a number of its own.
    slots: HashMap<String, (usize, Intents)>,
    selectors: Vec<(Selector, Intents)>,
    /// By the words that templates spell out, for the intents that no value or device tells apart.
    keywords: HashMap<String, Intents>,
    pub things: Vec<Intents>,
    pub answering: Intents,
    pub acting: Intents,
    pub untargeted: Intents,
    /// Those for which "on" or "off" is enough.
    pub switching: Intents,
}

impl Fits {
    pub fn new(Domains { intents, things, .. }: &Domains, vocabulary: &Vocabulary) -> Self {
        let is_on = |intent: &Intent, domain: &str| intent.on.iter().any(|selector| selector.is_for(domain));
        let mut fits = Self {
            slots: HashMap::default(),
            selectors: Vec::new(),
            keywords: HashMap::default(),
            things: Vec::new(),
            answering: intents_where(intents, |_, intent| intent.does.only_answers()),
            untargeted: intents_where(intents, |_, intent| intent.on.is_empty()),
            switching: intents_where(intents, |_, intent| {
                intent.needs.iter().all(|slot| slot == "power") || intent.does != Skill::Set
            }),
            acting: intents_where(intents, |_, intent| intent.on.is_empty() || !intent.does.only_answers()),
        };
        for (index, intent) in intents.iter().enumerate() {
            // Nothing fits an intent that the language has no sentences for.
            let own = intents_where(intents, |other, _| other == index && !vocabulary.sentences[index].is_empty());
            for slot in intent.slots() {
                let count = fits.slots.len();
                fits.slots.entry(slot.clone()).or_insert((count, 0)).1 |= own;
            }
            intent.on.iter().for_each(|selector| fits.selectors.push((selector.clone(), own)));
            for word in vocabulary.spelt[index]
                .iter()
                .filter(|_| own != 0 && (intent.on.is_empty() || intent.does == Skill::Action))
            {
                *fits.keywords.entry(word.clone()).or_default() |= own;
            }
        }
        for thing in things {
            let selectors = || thing.is.iter().chain(&thing.named).chain(&thing.or);
            fits.things.push(intents_where(intents, |_, intent| {
                let is_for = intent.also.contains_key(&thing.name) || selectors().any(|own| is_on(intent, &own.domain));
                is_for && !intent.not_for.contains(&thing.name)
            }));
        }
        fits
    }

    pub fn slot(&self, slot: &str) -> Option<(usize, Intents)> {
        self.slots.get(slot).copied()
    }

    pub fn domain(&self, domain: &str) -> Intents {
        self.selectors.iter().filter(|(selector, _)| selector.is_for(domain)).fold(0, |all, own| all | own.1)
    }

    pub fn keyword(&self, word: &str) -> Option<Intents> {
        self.keywords.get(word).copied()
    }
}
