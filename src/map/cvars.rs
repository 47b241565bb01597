//! The `cvars` of a RON map or patch, written as in a config.

use crate::files::Pairs;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Cvars(Pairs<String, Text>);

impl Cvars {
    pub fn pairs(&self) -> impl Iterator<Item = (String, String)> {
        self.0.0.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.0.clone()))
    }
}

/// A value as the console would take it.
#[derive(Deserialize)]
#[serde(try_from = "ron::Value")]
struct Text(String);

impl TryFrom<ron::Value> for Text {
    type Error = String;

    fn try_from(value: ron::Value) -> Result<Self, String> {
        match value {
            ron::Value::Bool(flag) => Ok(Self(u8::from(flag).to_string())),
            ron::Value::Number(number) => match number.into_f64() as f32 {
                number if number.is_finite() => Ok(Self(number.to_string())),
                number => Err(format!("`{number}` is not a value for a cvar")),
            },
            ron::Value::String(text) => Ok(Self(text)),
            _ => Err("a cvar's value must be a number, true, false or text".into()),
        }
    }
}
