//! From a sentence to acts, each with its intent, targets and values. It knows the home only by its names.

mod act;
mod amounts;
mod belief;
mod binding;
mod class;
mod clause;
mod idioms;
mod languages;
mod lattice;
pub mod learn;
mod lexicon;
mod moment;
mod names;
mod pack;
mod reader;
mod respelling;
mod search;
mod sentence;
mod spelling;
mod target;
mod template;
mod times;
mod token;

pub use act::{Act, Point, Said};
pub use amounts::{Amount, Measure};
pub use binding::Bound;
pub use class::{Role, Roles};
pub use languages::Languages;
pub use lexicon::{Sense, ThingId};
pub use moment::{Figure, Moment, TimeWord};
pub use names::{Known, Names};
pub use pack::{
    Args, FEELING_SLOT, Intent, Joint, Mood, OPTION_SLOT, PREFERENCE, Pack, Packs, Selector, Skill, Source,
};
pub use reader::Language;
pub use target::Target;
