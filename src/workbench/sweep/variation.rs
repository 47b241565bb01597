//! What a sweep varies: a cvar, or the whole config.

use super::MOST_RUNS;
use crate::files::{Error, Result};
use crate::settings::{RuleChange, Rules, Value, find_cvar};

/// A range that is given without a step is cut into this many.
const DEFAULT_STEP_COUNT: f64 = 10.0;
/// The share of a step by which a range may fall short through rounding, and still take in its last value.
const STEP_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Variation {
    /// As the user gave it.
    pub name: String,
    /// The cvar that it sets, by its own name. Nothing for configs.
    pub cvar: Option<&'static str>,
    pub choices: Vec<Choice>,
}

/// One of a variation's values.
#[derive(Clone, Debug)]
pub struct Choice {
    pub text: String,
    /// Its place on a plot's axis. Words and configs are counted.
    pub number: f32,
    config: Option<Rules>,
}

impl Variation {
    /// Reads values split by commas. Each may be a range, `FROM..TO:STEP`, or `FROM..TO` for eleven values.
    pub fn of_cvar(name: &str, list: &str) -> Result<Self> {
        let mut cvar = None;
        let mut choices = Vec::new();
        for entry in list.split(',').map(str::trim) {
            let words: Vec<&str> = entry.split("..").flat_map(|word| word.split(':')).collect();
            let texts = if words.len() == 1 { vec![entry.to_owned()] } else { expand_range(entry, &words)? };
            for text in &texts {
                let change = RuleChange::parse(name, text)?;
                cvar = Some(change.name());
                let value = find_cvar(name)?.parse(text)?;
                let number = if let Value::Number(number) = value { number } else { change.number() };
                choices.push(Choice { text: value.to_string(), number, config: None });
            }
        }
        Ok(Self { name: name.to_owned(), cvar, choices })
    }

    /// Each config is its name, and the rules that it gives.
    pub fn of_configs(name: &str, configs: Vec<(String, Rules)>) -> Self {
        let choice = |(number, (text, rules)): (u16, _)| Choice { text, number: number.into(), config: Some(rules) };
        Self { name: name.to_owned(), cvar: None, choices: (1..).zip(configs).map(choice).collect() }
    }
}

/// The rules under one choice of each variation. A cvar goes over a config.
pub fn rules_under(mut rules: Rules, variations: &[Variation], choices: &[&Choice]) -> Result<Rules> {
    for config in choices.iter().filter_map(|choice| choice.config.as_ref()) {
        rules = rules.under(config);
    }
    for (variation, choice) in variations.iter().zip(choices).filter(|(variation, _)| variation.cvar.is_some()) {
        rules.set(&variation.name, &choice.text)?;
    }
    Ok(rules)
}

/// Every way to pick one choice from each variation. The last variation changes fastest.
pub fn combinations_of(variations: &[Variation]) -> Vec<Vec<&Choice>> {
    let mut combinations = vec![Vec::new()];
    for variation in variations {
        let mut extended = Vec::new();
        for earlier in &combinations {
            extended.extend(variation.choices.iter().map(|choice| [earlier.as_slice(), &[choice]].concat()));
        }
        combinations = extended;
    }
    combinations
}

/// The text of each value in a range. `words` are the range's two or three numbers, and `entry` is all of it.
fn expand_range(entry: &str, words: &[&str]) -> Result<Vec<String>> {
    let range_error = |cause: &str| {
        Error::new(format!("the range `{entry}` {cause}")).hint("write FROM..TO:STEP, such as 100..1000:50".to_owned())
    };
    let numbers: Option<Vec<f64>> = words.iter().copied().map(parse_finite).collect();
    let (from, to, step) = match numbers.as_deref() {
        Some(&[from, to]) => (from, to, (to - from) / DEFAULT_STEP_COUNT),
        Some(&[from, to, step]) => (from, to, step.abs().copysign(to - from)),
        _ => return Err(range_error("is not two or three numbers")),
    };
    let step_count = if from == to { 0.0 } else { ((to - from) / step + STEP_TOLERANCE).floor() };
    if step_count >= MOST_RUNS as f64 {
        return Err(range_error(&format!("has more than the limit of {MOST_RUNS} values")));
    }
    let mut texts = Vec::new();
    for index in 0..=step_count as u32 {
        let value = (from + step * f64::from(index)) as f32;
        texts.push(value.to_string());
    }
    Ok(texts)
}

fn parse_finite(word: &str) -> Option<f64> {
    let number: f64 = word.trim().parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}
