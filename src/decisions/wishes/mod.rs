//! Plans for wishes such as "it's too dark", after the AmI HMAS paper. A wish names no device, so a plan chooses them.
//! A plan that worked is remembered as signifiers, and proposed again in a similar situation.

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
