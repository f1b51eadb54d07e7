//! Words a misspelt key or variant in any format, from what serde itself says is unknown and known.

use std::iter::once;

use figment::error::{Error, Kind};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_path_to_error::Segment;
use serde_spanned::de::{SpannedDeserializer, is_spanned};

use crate::base::text::suggestion;

/// For an input that failed as a `T`, with the string at which it failed. `None` unless a known name is close.
pub fn misspelling<'de, T: DeserializeOwned>(input: impl Deserializer<'de>, string: &str) -> Option<String> {
    let failure = serde_path_to_error::deserialize::<_, T>(input).err()?;
    let (what, wrong, known) = match T::deserialize(Probe(&Vec::from_iter(failure.path()), string)).err()?.kind {
        Kind::UnknownField(wrong, known) => ("field", wrong, known),
        Kind::UnknownVariant(wrong, known) => ("variant", wrong, known),
        _ => return None,
    };
    let hint = suggestion(&wrong, known.iter().copied());
    (!hint.is_empty()).then(|| format!("unknown {what} `{wrong}`{hint}"))
}

/// An input of only one path and the string at its end. Unlike a format's error, figment's keeps the known names.
struct Probe<'a>(&'a [&'a Segment], &'a str);

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Some((step, rest)) = self.0.split_first() else { return visitor.visit_str(self.1) };
        let inner = Probe(rest, self.1);
        match step {
            Segment::Seq { .. } => visitor.visit_seq(SeqDeserializer::new(once(inner))),
            // A `Spanned` key has no name in the path, and any will do.
            key => visitor.visit_map(MapDeserializer::new(once((Probe(&[], &key.to_string()), inner)))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        if self.0.is_empty() { visitor.visit_enum(self.1.into_deserializer()) } else { self.deserialize_any(visitor) }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &'static str, _: &[&str], to: V) -> Result<V::Value, Error> {
        if is_spanned(name) { to.visit_map(SpannedDeserializer::new(self, 0..0)) } else { self.deserialize_any(to) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
