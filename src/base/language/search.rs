//! Finds the cheapest way in which the grammar covers the lattice. The time grows in step with the sentence's length,
//! since only the few best paths go on from each state at each node.

use super::amounts::Measure;
use super::class::Role;
use super::lattice::Lattice;
use super::pack::{Grammar, Intents, Mark, Mood, Pack, State};
use super::token::Token;

const PATHS_A_STATE: usize = 6;
/// A path that has fallen this far behind the best is dropped.
const BEAM: u32 = 45;
/// No intent takes all the words of the clause.
const MISFIT: u32 = 13;
/// A clause has two values for one slot, or a phrase two names or two rooms.
const CLASH: u32 = 30;
/// A command doesn't say what to do.
const NO_VALUE: u32 = 14;
/// A command only says "on" or "off", of something that needs more.
const NO_SWITCH: u32 = 4;
/// A question doesn't say which state it is about.
const NO_VALUE_ASKED: u32 = 4;
/// For each word of substance in a clause that asks for nothing.
const IDLE_WORD: u32 = 5;

/// Besides its slots, a clause has at most one of each of these in a phrase.
const ROOM: u64 = 1 << 63;
const NAME: u64 = 1 << 62;
const KEYWORD: u64 = 1 << 61;
/// A number without a unit doesn't go with another amount: in "to 21 degrees at seven" it is a time.
const BARE: u64 = 1 << 60;
const MEASURED: u64 = 1 << 59;
/// It has a value that is more than "on" or "off".
const SETS: u64 = 1 << 58;
const SLOTS: usize = 58;
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Step<'l, 'a> {
    Token(&'l Token<'a>),
    Mark(Mark),
}

/// What the rest of a clause must agree with.
#[derive(Clone, Copy, Default, PartialEq)]
struct Agreement {
    fits: Intents,
    filled: u64,
    particle: Option<u16>,
    mood: Mood,
    is_excepting: bool,
}

#[derive(Clone, Copy, Default)]
struct Path {
    agreement: Agreement,
    /// The values in the filled slots, hashed. Saying one twice is no clash.
    values: u64,
    cost: u32,
    /// Its last step in the trail.
    last: u32,
}

/// The best paths that have reached a state, each with its cost.
type Rivals = [(Agreement, u32); PATHS_A_STATE];

struct Search<'l, 'a> {
    pack: &'l Pack,
    /// Each step with the one before it.
    trail: Vec<(u32, Step<'l, 'a>)>,
    /// By node: the paths that have taken a reading that ends there, each with its state.
    arrivals: Vec<Vec<(u32, Path)>>,
    /// By state: its place in `best` at this node.
    places: Vec<u32>,
    best: Vec<(u32, usize, Rivals)>,
}

impl Path {
    fn marked(mut self, mark: Mark, pack: &Pack) -> Option<Self> {
        let own = &mut self.agreement;
        match mark {
            Mark::Clause(mood) => {
                let fits = match mood {
                    Mood::Question | Mood::Once | Mood::Until => pack.fits.answering,
                    Mood::Command => pack.fits.acting,
                    _ => Intents::MAX,
                };
                (*own, self.values) = (Agreement { mood, fits, ..Agreement::default() }, 0);
            }
            Mark::End if own.particle.is_some() => return None,
            Mark::End => {
                self.cost += match own.mood {
                    // "Turn off the garage" is about a room, since its door can't be switched.
                    Mood::Command
                        if own.filled & (SETS | MEASURED | KEYWORD) == 0
                            && own.fits & pack.fits.switching == 0
                            && own.filled & !(ROOM | NAME) != 0 =>
                    {
                        NO_SWITCH
                    }
                    _ if own.filled & !(ROOM | NAME) != 0 => 0,
                    Mood::Command => NO_VALUE,
                    Mood::Question | Mood::Once | Mood::Until => NO_VALUE_ASKED,
                    _ => 0,
                };
                *own = Agreement { mood: Mood::Fragment, fits: Intents::MAX, ..Agreement::default() };
            }
            Mark::Target | Mark::Floating => own.filled &= !(ROOM | NAME),
            // The words of a time are not idle.
            Mark::Later | Mark::Ending | Mark::Lasting | Mark::Deadline if own.mood == Mood::Condition => {
                own.mood = Mood::Fragment
            }
            Mark::Except => own.is_excepting = !own.is_excepting,
            Mark::Second => own.filled = KEYWORD,
            Mark::Role(Role::Keyword) => own.filled |= KEYWORD,
            _ => {}
        }
        Some(self)
    }

    fn taking(mut self, token: &Token, pack: &Pack) -> Option<Self> {
        let own = &mut self.agreement;
        self.cost += token.cost;
        if token.is(Role::Separated) {
            own.particle.take().filter(|&word| usize::from(word) == token.words.start)?;
        } else if token.particle.is_some() || own.particle.is_some_and(|word| usize::from(word) < token.words.end) {
            own.particle.is_none().then(|| own.particle = token.particle.map(|word| word as u16))?;
        }
        if matches!(own.mood, Mood::Remark | Mood::Unknown | Mood::Condition) {
            let is_slight =
                [Role::Filler, Role::Article, Role::Preposition, Role::Auxiliary].iter().any(|&role| token.is(role));
            self.cost += if is_slight { 1 } else { IDLE_WORD } * token.words.len() as u32;
            return Some(self);
        }
        if own.mood == Mood::Foreign {
            return Some(self);
        }
        if let Some(fits) = token.fits.filter(|_| !(own.is_excepting && token.is_noun()) && own.mood != Mood::Negation)
        {
            self.cost += if own.fits & fits == 0 { MISFIT } else { 0 };
            own.fits = if own.fits & fits == 0 { fits } else { own.fits & fits };
        }
        let slot = |name: &str| pack.fits.slot(name).map_or(0, |slot| 1 << (slot.0 % SLOTS));
        let (fills, value) = match (token.senses.first(), token.amount) {
            (Some(sense), _) => (slot(&sense.slot), 1 << (sense.value.bytes().map(u32::from).sum::<u32>() % 64)),
            (_, Some(amount)) if amount.measure == Measure::Bare => (BARE | MEASURED, 0),
            (_, Some(amount)) => (slot(amount.slots()[0]) | (own.filled & BARE), 0),
            _ if token.is(Role::Place) => (ROOM, 0),
            _ if token.is(Role::Name) => (NAME, 0),
            _ => (0, 0),
        };
        self.cost +=
            if own.filled & fills != 0 && self.values & value == 0 && own.mood != Mood::Wish { CLASH } else { 0 };
        own.filled |= token.amount.map_or(0, |_| MEASURED)
            | fills
            | if token.senses.iter().any(|sense| &*sense.slot != "power") { SETS } else { 0 }
            | if token.is(Role::Keyword) || token.is(Role::Keep) || token.particle.is_some() { KEYWORD } else { 0 };
        self.values |= value;
        Some(self)
    }
}

impl<'l, 'a> Search<'l, 'a> {
    /// Notes the path if it is among the best that have reached the state at this node.
    fn is_promising(&mut self, state: u32, path: &Path) -> bool {
        let place = &mut self.places[state as usize];
        if *place == NOWHERE {
            *place = self.best.len() as u32;
            self.best.push((state, 0, Default::default()));
        }
        let (_, count, best) = &mut self.best[*place as usize];
        let rival = match best[..*count].iter().position(|own| own.0 == path.agreement) {
            None if *count < PATHS_A_STATE => {
                best[*count] = (path.agreement, path.cost);
                *count += 1;
                return true;
            }
            same => same.or_else(|| (0..*count).max_by_key(|&index| best[index].1)).unwrap_or_default(),
        };
        let is_better = path.cost < best[rival].1;
        if is_better {
            best[rival] = (path.agreement, path.cost);
        }
        is_better
    }

    fn after(&mut self, path: Path, step: Step<'l, 'a>) -> Path {
        self.trail.push((path.last, step));
        Path { last: self.trail.len() as u32 - 1, ..path }
    }

    /// Takes every path at a node as far as its next reading. Returns the best that may end here.
    fn advance(&mut self, node: usize, readings: &'l [Token<'a>], next_classes: u128) -> Option<Path> {
        let (pack, mut accepted) = (self.pack, None::<Path>);
        let Grammar { states, branches, firsts, sets, .. } = &pack.vocabulary.grammar;
        let mut open = std::mem::take(&mut self.arrivals[node]);
        let cheapest = open.iter().map(|(_, path)| path.cost).min().unwrap_or(0);
        open.retain(|(_, path)| path.cost <= cheapest + BEAM);
        open.sort_by_key(|(_, path)| std::cmp::Reverse(path.cost));
        let may_go_on = |state: &&u32| sets[firsts[**state as usize] as usize] & next_classes != 0;
        while let Some((state, path)) = open.pop() {
            match &states[state as usize] {
                State::Fork(from, to) if self.is_promising(state, &path) => {
                    let all = &branches[*from as usize..*to as usize];
                    open.extend(all.iter().rev().filter(may_go_on).map(|&next| (next, path)))
                }
                State::Fork(..) => {}
                State::Cost(cost, next) => open.push((*next, Path { cost: path.cost + cost, ..path })),
                State::Mark(mark, next) => {
                    let marked = path.marked(*mark, pack).map(|path| self.after(path, Step::Mark(*mark)));
                    open.extend(marked.map(|path| (*next, path)));
                }
                State::Take(class, excluded, next) => {
                    for token in readings
                        .iter()
                        .filter(|token| token.class == *class && token.also & sets[*excluded as usize] == 0)
                    {
                        let taken = path.taking(token, pack).map(|path| self.after(path, Step::Token(token)));
                        self.arrivals[token.to].extend(taken.map(|path| (*next, path)));
                    }
                }
                State::Accept => accepted = accepted.filter(|best| best.cost <= path.cost).or(Some(path)),
            }
        }
        self.best.drain(..).for_each(|(state, ..)| self.places[state as usize] = NOWHERE);
        accepted
    }
}

/// The readings and marks of the cheapest cover, in order. Empty if the grammar has none.
pub fn parse<'l, 'a>(lattice: &'l Lattice<'a>, pack: &'l Pack) -> Vec<Step<'l, 'a>> {
    let (grammar, nodes) = (&pack.vocabulary.grammar, &lattice.readings);
    let (arrivals, places) = (vec![Vec::new(); nodes.len()], vec![NOWHERE; grammar.states.len()]);
    let mut search = Search { pack, trail: Vec::new(), arrivals, places, best: Vec::new() };
    let start = Path { last: NOWHERE, ..Path::default() }.marked(Mark::End, pack);
    search.arrivals[0].extend(start.map(|path| (grammar.start, path)));
    for (node, readings) in nodes.iter().enumerate().take(nodes.len() - 1) {
        search.advance(node, readings, readings.iter().fold(0, |all, token| all | Grammar::bit(token.class)));
    }
    let mut last = search.advance(nodes.len() - 1, &[], Grammar::END).map_or(NOWHERE, |path| path.last);
    let mut steps = Vec::new();
    while let Some(&(before, step)) = search.trail.get(last as usize) {
        steps.push(step);
        last = before;
    }
    steps.reverse();
    steps
}
