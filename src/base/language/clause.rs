//! A sentence's clause, and what was made of it.

use super::frame::Frame;
use super::pack::Skill;
use super::pieces::Joint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Request(Skill),
    /// Names or values alone: an answer, or a follow-up.
    Fragment,
    Negated,
    /// For later, or only if something happens.
    NotNow,
    /// Tells or wonders, and asks for nothing.
    Remark,
    Foreign,
    Yes,
    No,
    Cancel,
    Thanks,
    /// Says how the room feels, or how the resident likes it.
    Wish,
    /// "Why?" and nothing else.
    Why,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub text: String,
    pub verdict: Verdict,
    pub frame: Frame,
    pub joint: Joint,
    /// Probably meant, so ask first.
    pub doubtful: bool,
}
