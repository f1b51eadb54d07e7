//! What to do about a sentence, a wish or a request for power. This layer does no I/O and reads no clock.

pub mod dialogue;
pub mod energy;
pub mod later;
pub mod past;
pub mod wishes;
