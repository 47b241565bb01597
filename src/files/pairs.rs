//! A RON list of named values, in either of the ways that people write one.

use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use std::fmt;

/// `(name: value, …)` or `{"name": value, …}`, in the file's order.
pub struct Pairs<Name, Value>(pub Vec<(Name, Value)>);

impl<Name, Value> Default for Pairs<Name, Value> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, Name: Deserialize<'de>, Value: Deserialize<'de>> Deserialize<'de> for Pairs<Name, Value> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de, Name: Deserialize<'de>, Value: Deserialize<'de>> Visitor<'de> for Pairs<Name, Value> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of `name: value` pairs")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    /// RON cannot tell that brackets with only space or comments in them were meant for pairs.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        match items.next_element::<IgnoredAny>()? {
            None => Ok(self),
            Some(_) => Err(Error::invalid_type(Unexpected::Seq, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
