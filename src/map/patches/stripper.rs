//! What the rules of a Stripper file do to a map's entities as it loads: remove, add and modify them.

use super::stripper_text::{Mode, Pair, Rule, parse};
use crate::files::{Error, Result, check_count, limits};
use crate::map::budget::Budget;
use crate::map::{Entity, Map};
use regex::{Regex, RegexBuilder};
use std::path::Path;

const REGEX_BYTES: usize = 1 << 20;
/// Lines that were not understood are named up to this many.
const FAULTS_NAMED: usize = 5;

/// What the plugin would skip is skipped, with a warning.
pub(in crate::map) fn apply(text: &str, file: &Path, map: &mut Map) -> Result<()> {
    let (rules, mut faults) = parse(text)?;
    let mut budget = Budget::default();
    for rule in &rules {
        match tests(&rule.matches).and_then(|matches| Ok((matches, tests(&rule.deletions)?))) {
            Ok((matches, deletions)) => run(rule, &matches, &deletions, &mut map.entities, &mut budget)
                .map_err(|error| error.at_line(rule.line))?,
            // Without one of its tests, the rule would match far more than was meant.
            Err(fault) => faults.push(fault),
        }
    }
    let more = faults.len().saturating_sub(FAULTS_NAMED);
    map.warnings.extend(faults.into_iter().take(FAULTS_NAMED).map(|fault| fault.in_file(file).in_one_line()));
    if more > 0 {
        map.warnings.push(format!("{}: {more} more lines are skipped", file.display()));
    }
    Ok(())
}

fn run(
    rule: &Rule,
    matches: &[Test],
    deletions: &[Test],
    entities: &mut Vec<Entity>,
    budget: &mut Budget,
) -> Result<()> {
    match rule.mode {
        Mode::Remove => entities.retain(|entity| entity.class == "worldspawn" || !passes(entity, matches)),
        Mode::Add if rule.insertions.is_empty() => {}
        Mode::Add => entities.push(Entity::from_pairs(rule.insertions.iter().map(|pair| (pair.key, pair.value)))?),
        Mode::Modify => {
            for entity in entities.iter_mut().filter(|entity| passes(entity, matches)) {
                entity.keys.retain(|(key, value)| !deletions.iter().any(|test| test.accepts(key, value)));
                for pair in &rule.replacements {
                    replace(entity, pair, budget)?;
                }
                for pair in &rule.insertions {
                    insert(entity, pair, budget)?;
                }
            }
        }
    }
    Ok(())
}

/// Changes only keys that the entity has.
fn replace(entity: &mut Entity, pair: &Pair, budget: &mut Budget) -> Result<()> {
    let before = entity.keys.len();
    entity.keys.retain(|(key, _)| !key.eq_ignore_ascii_case(pair.key));
    let count = before - entity.keys.len() + usize::from(pair.key.eq_ignore_ascii_case("classname"));
    for _ in 0..count {
        insert(entity, pair, budget)?;
    }
    Ok(())
}

fn insert(entity: &mut Entity, &Pair { key, value, .. }: &Pair, budget: &mut Budget) -> Result<()> {
    if key.eq_ignore_ascii_case("classname") {
        entity.class = value.trim().to_lowercase();
    } else {
        entity.keys.push((key.into(), value.into()));
    }
    budget.add_key(key, value)?;
    check_count(entity.keys.len(), limits::KEYS_PER_ENTITY, "keys in one entity")
}

/// A key, and what its value must be.
struct Test<'a> {
    key: &'a str,
    text: &'a str,
    pattern: Option<Regex>,
}

impl Test<'_> {
    fn accepts(&self, key: &str, value: &str) -> bool {
        // Newer compilers split an output with this byte, and patches are written with commas.
        let value = || value.trim().replace('\x1b', ",");
        key.eq_ignore_ascii_case(self.key)
            && match &self.pattern {
                Some(pattern) => pattern.is_match(&value()),
                None => value().eq_ignore_ascii_case(&self.text.replace('\x1b', ",")),
            }
    }
}

fn tests<'a>(pairs: &[Pair<'a>]) -> Result<Vec<Test<'a>>> {
    let test = |&Pair { key, value, line }: &Pair<'a>| {
        let text = value.trim();
        let pattern = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let pattern =
            pattern.map(|source| RegexBuilder::new(source).case_insensitive(true).size_limit(REGEX_BYTES).build());
        let unusable = |_| Error::new(format!("the rule is skipped: `{text}` is no regular expression")).at_line(line);
        Ok(Test { key, text, pattern: pattern.transpose().map_err(unusable)? })
    };
    pairs.iter().map(test).collect()
}

/// A block with no tests matches nothing.
fn passes(entity: &Entity, tests: &[Test]) -> bool {
    let has = |test: &Test| {
        test.accepts("classname", &entity.class) || entity.keys.iter().any(|(key, value)| test.accepts(key, value))
    };
    !tests.is_empty() && tests.iter().all(has)
}
