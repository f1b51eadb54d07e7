//! One reading of some words of a sentence: an edge of the lattice.

use std::ops::Range;
use std::rc::Rc;

use super::amounts::Amount;
use super::class::{Class, Role, Roles};
use super::lexicon::{Sense, ThingId};
use super::moment::{Figure, TimeWord};
use super::pack::{Exclusions, Intents};
use crate::base::home::{EntityId, RoomId};

#[derive(Clone, Debug, Default)]
pub struct Token<'a> {
    pub class: Class,
    /// The lattice's node at which it ends.
    pub to: usize,
    pub words: Range<usize>,
    /// Its words as the pack or the home spells them.
    pub text: Rc<str>,
    pub cost: u32,
    pub roles: Roles,
    /// The other classes that its words have, as far as a rule may exclude them.
    pub also: Exclusions,
    pub senses: &'a [Sense],
    pub amount: Option<Amount>,
    /// What it says of a time.
    pub times: &'a [TimeWord],
    pub figure: Option<Figure>,
    /// With whether the word means just one.
    pub thing: Option<(ThingId, bool)>,
    /// Those of the room or the floor that it names.
    pub rooms: &'a [RoomId],
    /// The entities whose whole name it is.
    pub named: &'a [EntityId],
    /// Read as a word that it only resembles.
    pub guessed: bool,
    /// The intents that it goes with. `None` for all.
    pub fits: Option<Intents>,
    /// For a separable verb, the word that is its particle.
    pub particle: Option<usize>,
}

impl Token<'_> {
    pub fn is(&self, role: Role) -> bool {
        self.class == role as Class
    }

    pub fn is_place(&self) -> bool {
        self.is(Role::Place)
            || self.is(Role::Floor)
            || self.is(Role::Room)
            || self.roles.any(&[Role::Here, Role::Everywhere])
    }

    /// Whether it says which devices are meant.
    pub fn is_noun(&self) -> bool {
        self.is_place()
            || self.is(Role::Part)
            || self.is(Role::Name)
            || self.thing.is_some()
            || self.roles.has(Role::Everything)
    }

    pub fn is_value(&self) -> bool {
        self.amount.is_some() || !self.senses.is_empty()
    }
}
