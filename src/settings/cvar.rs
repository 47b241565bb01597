//! What a cvar is, and how text becomes its value.

use super::preferences::PREFERENCE_CVARS;
use super::rules::{RULE_CVARS, TICK_RATE};
use super::{Preferences, Rules};
use crate::files::{Error, Result, suggestion};
use crate::movement::Style;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Flags and whole numbers too, as in Source.
    Number(f32),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A cvar's type and range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag,
    Whole(u32, u32),
    Real(f32, f32),
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => write!(f, "0 or 1"),
            Self::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Self::Real(low, high) => write!(f, "a number from {low} to {high}"),
            Self::Text => write!(f, "text"),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
        }
    }
}

/// The field that a cvar stands for.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Rule {
        get: fn(&Rules) -> Value,
        set: fn(&mut Rules, &Value),
    },
    /// Has no field: it reads and sets the rule of this name, as 1 over its value.
    Reciprocal(&'static str),
    Preference {
        set: fn(&mut Preferences, &Value),
    },
}

pub struct Cvar {
    pub name: &'static str,
    pub kind: Kind,
    pub default: &'static str,
    pub help: &'static str,
    pub(super) slot: Slot,
}

impl Cvar {
    /// Whether it changes how a run goes, and so which records the run counts for.
    pub fn is_rule(&self) -> bool {
        matches!(self.slot, Slot::Rule { .. } | Slot::Reciprocal(_))
    }

    pub fn default_value(&self) -> Value {
        self.parse(self.default).expect("the table's defaults are within their ranges")
    }

    pub fn parse(&self, text: &str) -> Result<Value> {
        if let Kind::Choice(words) = self.kind {
            return self.parse_choice(text, words);
        }
        let number = match text.trim().to_ascii_lowercase().as_str() {
            "true" if self.kind == Kind::Flag => Some(1.0),
            "false" if self.kind == Kind::Flag => Some(0.0),
            digits => digits.parse::<f32>().ok(),
        };
        let fits = |number: &f32| match self.kind {
            Kind::Flag => *number == 0.0 || *number == 1.0,
            Kind::Whole(low, high) => number.fract() == 0.0 && (low as f32..=high as f32).contains(number),
            Kind::Real(low, high) => (low..=high).contains(number),
            Kind::Text | Kind::Choice(_) => false,
        };
        match number.filter(fits) {
            // Adding zero turns -0 into 0.
            Some(number) => Ok(Value::Number(number + 0.0)),
            None if self.kind == Kind::Text => Ok(Value::Text(text.to_owned())),
            None => Err(Error::new(format!("`{}` must be {}, not `{text}`", self.name, self.kind))),
        }
    }

    /// What the engine makes of a number that this cvar does not take: the nearest that it does. Nothing for other text.
    pub(super) fn clamped(&self, text: &str) -> Option<Value> {
        let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite())?;
        let nearest = match self.kind {
            Kind::Flag => f64::from(number.trunc() != 0.0),
            Kind::Whole(low, high) => number.trunc().clamp(low.into(), high.into()),
            Kind::Real(low, high) => number.clamp(low.into(), high.into()),
            Kind::Text | Kind::Choice(_) => return None,
        };
        Some(Value::Number(nearest as f32 + 0.0))
    }

    /// People write `w_only` as `W-Only` and `w only` too.
    fn parse_choice(&self, text: &str, words: &[&str]) -> Result<Value> {
        let typed = text.trim().replace(['-', ' '], "_");
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(&typed)).ok_or_else(|| {
            let error = Error::new(format!("`{}` must be {}, not `{text}`", self.name, self.kind));
            error.hint(suggestion(&typed, words.iter().copied()))
        })?;
        Ok(Value::Text((*word).to_owned()))
    }

    /// The cvar that holds this one's value: itself, unless it is another way to give one.
    pub(super) fn holder(&'static self) -> &'static Self {
        match self.slot {
            Slot::Reciprocal(name) => find_cvar(name).expect("the table names its own cvars"),
            _ => self,
        }
    }

    /// Turns a value of this cvar into that of its [holder](Self::holder).
    pub(super) fn to_held(&self, value: Value) -> Value {
        match (self.slot, value) {
            (Slot::Reciprocal(_), Value::Number(rate)) => Value::Number(interval_of(rate)),
            (_, value) => value,
        }
    }

    /// Turns a value of its holder into that of this cvar.
    pub(super) fn of_held(&self, value: Value) -> Value {
        match (self.slot, value) {
            (Slot::Reciprocal(_), Value::Number(interval)) => Value::Number(1.0 / interval),
            (_, value) => value,
        }
    }
}

/// No decimal is exactly the rate of CS:S's 15 ms. So 66.67, and whatever is nearer, stands for whole milliseconds.
fn interval_of(rate: f32) -> f32 {
    const ROUNDING_OF_FOUR_DIGITS: f32 = 6e-5;
    let milliseconds = 1000.0 / rate;
    let whole = milliseconds.round();
    if (milliseconds - whole).abs() <= whole * ROUNDING_OF_FOUR_DIGITS { whole / 1000.0 } else { 1.0 / rate }
}

pub fn all_cvars() -> impl Iterator<Item = &'static Cvar> {
    RULE_CVARS.iter().chain([&TICK_RATE]).chain(PREFERENCE_CVARS)
}

/// Finds a cvar by name, in any letter case.
pub fn find_cvar(name: &str) -> Result<&'static Cvar> {
    all_cvars().find(|cvar| cvar.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        Error::new(format!("unknown cvar `{name}`")).hint(suggestion(name, all_cvars().map(|cvar| cvar.name)))
    })
}

/// A Rust type that a cvar's field can have.
pub(super) trait Field {
    fn from_value(value: &Value) -> Self;
    fn to_value(&self) -> Value;
}

impl Field for f32 {
    fn from_value(value: &Value) -> Self {
        if let Value::Number(number) = value { *number } else { 0.0 }
    }

    fn to_value(&self) -> Value {
        Value::Number(*self)
    }
}

impl Field for u32 {
    fn from_value(value: &Value) -> Self {
        f32::from_value(value) as Self
    }

    fn to_value(&self) -> Value {
        Value::Number(*self as f32)
    }
}

impl Field for bool {
    fn from_value(value: &Value) -> Self {
        f32::from_value(value) != 0.0
    }

    fn to_value(&self) -> Value {
        Value::Number(f32::from(*self))
    }
}

impl Field for String {
    fn from_value(value: &Value) -> Self {
        value.to_string()
    }

    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }
}

impl Field for Style {
    fn from_value(value: &Value) -> Self {
        let is_named = |style: &Self| matches!(value, Value::Text(name) if name == style.name());
        Self::ALL.into_iter().find(is_named).unwrap_or_default()
    }

    fn to_value(&self) -> Value {
        Value::Text(self.name().to_owned())
    }
}
