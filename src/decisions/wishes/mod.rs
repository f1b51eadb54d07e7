//! Wishes, after the AmI HMAS paper: from device-free intents to a plan, and from a plan that worked to signifiers.

mod advice;
mod community;
mod condition;
mod memory;
mod payload;
mod preferences;
mod room;
mod signifiers;
mod solver;

pub use advice::{Advice, Consultation};
pub use community::{Sharing, is_label};
pub use condition::{Condition, Fact, Operator};
pub use memory::{Change, WishMemory};
pub use payload::Payload;
pub use preferences::Preferences;
pub use room::{Affordance, Room};
pub use signifiers::{Context, Signifier};
pub use solver::{Origin, Outcome, Plan, Step};
