//! The names with a meaning of their own under a pack's `[feelings]`.

pub const SLOT: &str = "feeling";
/// Opens a preference, which needs an amount.
pub const PREFERENCE: &str = "preference";
/// Makes a plain adjective a complaint.
pub const DEGREE: &str = "degree";
pub const HARMLESS: &str = "harmless";
/// What follows only says what for.
pub const PURPOSE: &str = "purpose";
/// The resident is content, or speaks of another time or place.
pub const VETO: &str = "veto";
/// The lists under `[feelings]` that are no wish themselves.
pub const MARKS: [&str; 5] = [PREFERENCE, DEGREE, HARMLESS, PURPOSE, VETO];
