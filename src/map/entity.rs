//! An entity as the map states it: a class and text keys.

use crate::collision::Vec3;
use crate::files::{Result, check_count, limits};
use crate::source::keyvalues::{leading_number, leading_vector};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// In lower case.
    pub class: String,
    /// In file order, without `classname`. Outputs are keys too, so a name may repeat.
    /// Hammer's id for the entity is under `hammerid`, in source maps as in compiled ones.
    pub keys: Vec<(String, String)>,
}

impl Entity {
    pub fn new(class: &str, keys: &[(&str, &str)]) -> Self {
        Self {
            class: class.to_lowercase(),
            keys: keys.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
        }
    }

    /// An entity from the keys of a file, `classname` among them.
    pub(super) fn from_pairs<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut entity = Self::default();
        for (key, value) in pairs {
            if key.eq_ignore_ascii_case("classname") {
                entity.class = value.trim().to_lowercase();
            } else {
                entity.keys.push((key.into(), value.into()));
                check_count(entity.keys.len(), limits::KEYS_PER_ENTITY, "keys in one entity")?;
            }
        }
        Ok(entity)
    }

    /// A key's value, found in any letter case. The last one wins, as in the engine.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
    }

    /// A key's value. Empty if the key is missing.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> f32 {
        leading_number(self.text(key))
    }

    pub fn vector(&self, key: &str) -> Vec3 {
        leading_vector(self.text(key))
    }

    /// Its class, with its name or else its id, for messages.
    pub fn label(&self) -> String {
        match (self.name(), self.text("hammerid")) {
            ("", "") => self.class.clone(),
            ("", id) => format!("{} {id}", self.class),
            (name, _) => format!("{} `{name}`", self.class),
        }
    }

    pub fn name(&self) -> &str {
        self.text("targetname")
    }

    pub fn origin(&self) -> Vec3 {
        self.vector("origin")
    }

    /// Pitch, yaw and roll in degrees.
    pub fn angles(&self) -> Vec3 {
        self.vector("angles")
    }

    /// Whether any of the bits in `flags` is among its spawnflags.
    pub fn has_flag(&self, flags: u32) -> bool {
        let spawnflags = self.text("spawnflags").parse::<i64>().unwrap_or_else(|_| self.number("spawnflags") as i64);
        spawnflags & i64::from(flags) != 0
    }
}
