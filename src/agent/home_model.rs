//! The home as the core sees it, with what it has worked out and learned about it.

use std::time::Duration;

use crate::base::feeds::Feeds;
use crate::base::home::{EntityId, Home, State, Survey};
use crate::base::units::{Time, minutes};
use crate::decisions::energy::{
    Controller, Experience, Learner, Lesson, LevelSet, Renames, Rules, Situation, remember_prices, rename,
};

/// How often learned values are stored. They change with every sensor reading, which is too often for an SD card.
const STORE_EVERY: Duration = minutes(30);

#[derive(Default)]
pub struct HomeModel {
    pub home: Home,
    /// The rules as configured. `rules` is the same, with renamed entities under their current ids.
    given: Rules,
    rules: Rules,
    pub survey: Survey,
    /// The shape of the home that the survey was made from.
    surveyed: Option<u64>,
    experience: Experience,
    learner: Learner,
    feeds: Feeds,
    has_feeds: bool,
    /// Since when something learned has not been stored.
    unstored: Option<Time>,
}

impl HomeModel {
    pub fn new(rules: Rules, experience: Experience) -> Self {
        Self { given: rules.clone(), rules, experience, ..Self::default() }
    }

    pub fn at(&self, now: Time) -> Situation<'_> {
        let Self { home, survey, rules, experience, feeds, .. } = self;
        Situation { home, survey, rules, experience, feeds, has_feeds: self.has_feeds, now }
    }

    pub fn set_feeds(&mut self, feeds: Feeds, now: Time) {
        let prices = remember_prices(&self.experience.prices, &feeds.price, now);
        self.learn((prices != self.experience.prices).then_some(Lesson::Prices(prices)), now);
        (self.feeds, self.has_feeds) = (feeds, true);
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.given = rules;
    }

    /// Updates the ledger, the rules and what was learned for entities that have new ids. Returns the renames that
    /// apply to the settings.
    pub fn follow_renames(&mut self, controller: &mut Controller, now: Time) -> Renames {
        let layout = &self.home.layout;
        let renames = controller.rename(layout);
        if self.experience.loads().any(|id| renames.pairs().any(|(old, _)| old == id)) {
            self.experience.rename(&renames);
            self.unstored = Some(now - STORE_EVERY);
        }
        let (renames, mut rules) = (renames.for_settings(layout), self.given.clone());
        rename(&mut rules.loads, &mut rules.sensors, &renames);
        rules.battery.rename(&renames);
        controller.identify(self.given.named().chain(self.experience.loads()), layout);
        if rules != self.rules {
            (self.rules, self.surveyed) = (rules, None);
        }
        renames
    }

    pub fn is_stale(&self) -> bool {
        self.surveyed != Some(self.home.shape())
    }

    /// Surveys the home anew if its shape has changed. Returns whether it had.
    pub fn refresh(&mut self, now: Time) -> bool {
        if self.surveyed.replace(self.home.shape()) == Some(self.home.shape()) {
            return false;
        }
        let battery: Vec<_> = self.rules.battery.named().chain(&self.home.layout.battery_level).collect();
        self.survey = Survey::of(&self.home, &self.rules.sensors, &battery);
        let lessons: Vec<_> = self.survey.power_sensors.keys().map(|id| Learner::reading(id, &self.at(now))).collect();
        lessons.into_iter().for_each(|lesson| self.learn(lesson, now));
        true
    }

    pub fn learn(&mut self, lesson: Option<Lesson>, now: Time) {
        if let Some(lesson) = lesson {
            self.experience.learn(lesson);
            self.unstored.get_or_insert(now);
        }
    }

    /// Records a new state. Returns true if the entity is a load whose setting was known and has now changed.
    pub fn set_state(&mut self, id: &EntityId, state: Option<State>, now: Time) -> bool {
        let seen = |home_model: &Self| {
            let load = home_model
                .home
                .reachable(id)
                .filter(|entity| entity.kind.can_be_a_load() && !entity.is_group() && !entity.state.is_unknown)?;
            let level_set = LevelSet::under(load, home_model.rules.of(id));
            Some((level_set.level(&load.state.setting), level_set.own_part(&load.state.setting)))
        };
        let before = seen(self);
        self.home.set_state(id.clone(), state);
        let change = before.zip(seen(self)).filter(|(before, after)| !after.1.fulfils(&before.1));
        let mut learner = std::mem::take(&mut self.learner);
        let at = self.at(now);
        let lesson = match (&change, self.home.get(id)) {
            (Some((before, after)), Some(load)) => learner.changed(load, before.0, after.0, &at),
            _ => self.survey.measured.get(id).and_then(|load| Learner::reading(load, &at)),
        };
        self.learner = learner;
        self.learn(lesson, now);
        change.is_some()
    }

    /// What has been learned, if it is time to store it.
    pub fn advance(&mut self, stops: bool, now: Time) -> Option<Experience> {
        let mut learner = std::mem::take(&mut self.learner);
        let lesson = learner.advance(&self.at(now));
        self.learner = learner;
        self.learn(lesson, now);
        self.unstored
            .take_if(|since| stops || now < *since || now >= *since + STORE_EVERY)
            .map(|_| self.experience.clone())
    }

    pub fn deadline(&self) -> Option<Time> {
        self.learner.deadline().into_iter().chain(self.unstored.map(|since| since + STORE_EVERY)).min()
    }
}
