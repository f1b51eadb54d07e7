//! The word classes that a grammar is written in. Packs may add any; the roles are those that Rust knows too.

use std::collections::HashMap;

pub type Class = u32;

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident $name:literal,)*) => {
        /// `domains/core/grammar.toml` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Role { $($(#[$doc])* $role,)* }
        const ROLES: &[(Role, &str)] = &[$((Role::$role, $name),)*];
    };
}

roles! {
    // The lattice gives these.
    Word "word", Keyword "keyword", Value "value", Action "action", Gerund "gerund", Separated "separated",
    Thing "thing", Aspect "aspect", Name "name", Part "part", Place "place", Floor "floor", Feeling "feeling",
    Number "number", Measure "measure", Duration "duration", Hour "hour", Span "span", Asked "asked", Clitic "clitic",
    // A pack's words have these.
    Verb "verb", Wish "wish", Filler "filler", Glue "glue", Article "article", Preposition "preposition",
    Pause "pause", And "and", Time "time", Room "room", Preference "preference", One "one", Minus "minus",
    Loose "loose", Auxiliary "auxiliary", Until "until", To "to", By "by", At "at",
    // An act keeps these.
    Here "here", There "there", Everywhere "everywhere", All "all", Any "any", Everything "everything",
    Pronoun "pronoun", Rest "rest", Other "other", Same "same", Back "back", More "more", Forget "forget",
    Further "further", Retract "retract", What "what", Which "which", HowMany "how_many", Whether "whether", Why "why", Or "or",
    Negation "negation", Keep "keep", Hedge "hedge", Polite "polite", Subject "subject", Guard "guard",
    Sequel "sequel",
}

impl Role {
    pub fn of(class: Class) -> Option<Self> {
        ROLES.get(class as usize).map(|known| known.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        ROLES.iter().find(|known| known.1 == name).map(|known| known.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roles(u128);

impl Roles {
    pub fn has(self, role: Role) -> bool {
        self.0 >> role as u32 & 1 == 1
    }

    pub fn any(self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    pub fn with(self, role: Role) -> Self {
        Self(self.0 | 1 << role as u32)
    }

    pub fn without(self, role: Role) -> Self {
        Self(self.0 & !(1 << role as u32))
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn only(self, roles: &[Role]) -> Self {
        roles.iter().filter(|&&role| self.has(role)).copied().fold(Self::default(), Self::with)
    }
}

impl From<Role> for Roles {
    fn from(role: Role) -> Self {
        Self::default().with(role)
    }
}

/// A language's classes by name. A role's class is its place in `Role`.
pub struct Classes {
    names: Vec<Box<str>>,
    numbers: HashMap<Box<str>, Class>,
}

impl Default for Classes {
    fn default() -> Self {
        let names: Vec<Box<str>> = ROLES.iter().map(|known| known.1.into()).collect();
        Self { numbers: names.iter().cloned().zip(0..).collect(), names }
    }
}

impl Classes {
    pub fn get(&self, name: &str) -> Option<Class> {
        self.numbers.get(name).copied()
    }

    pub fn add(&mut self, name: &str) -> Class {
        *self.numbers.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() as Class - 1
        })
    }

    pub fn name(&self, class: Class) -> &str {
        &self.names[class as usize]
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }
}
