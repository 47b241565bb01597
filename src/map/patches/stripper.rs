//! Stripper files, which remove, add and modify a map's entities as it loads.

use crate::files::check_count;
use crate::files::{Error, Result, limits, suggestion};
use crate::map::budget::Budget;
use crate::map::{Entity, Map};
use crate::source::keyvalues::{Document, Node};
use regex::{Regex, RegexBuilder};

const LABELS: [&str; 4] = ["remove:", "filter:", "add:", "modify:"];
const PARTS: [&str; 4] = ["match:", "replace:", "delete:", "insert:"];
const REGEX_BYTES: usize = 1 << 20;
/// Keys in one block, and bytes in one line. With the limit on rules, these bound the work and the growth.
const KEYS_PER_BLOCK: usize = 256;
const LINE_BYTES: usize = 2048;

pub(super) fn apply(text: &str, map: &mut Map) -> Result<()> {
    let text = as_keyvalues(text)?;
    let document = Document::parse(&text)?;
    check_count(document.root().children().count(), limits::STRIPPER_RULES, "rules")?;
    let (mut label, mut budget) = (String::new(), Budget::default());
    for rule in document.root().children() {
        // A label holds for every block up to the next label.
        if !rule.key().is_empty() {
            label = rule.key().to_ascii_lowercase();
        }
        let applied = match label.as_str() {
            _ if rule.value().is_some() => Err(Error::new(format!("`{}` is not followed by a `{{`", rule.key()))),
            "remove:" | "filter:" => remove(rule, &mut map.entities),
            "add:" => Entity::from_pairs(rule.pairs()).map(|entity| map.entities.push(entity)),
            "modify:" => modify(rule, &mut map.entities, &mut budget),
            _ => Err(unknown(&label, LABELS)),
        };
        applied.map_err(|error| error.at_line(rule.line()))?;
    }
    Ok(())
}

fn unknown(label: &str, known: [&str; 4]) -> Error {
    Error::new(format!("expected one of {}, not `{label}`", known.join(" "))).hint(suggestion(label, known))
}

/// Stripper reads a line at a time. It has more kinds of comment than KeyValues, and ignores what follows a pair.
fn as_keyvalues(text: &str) -> Result<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut bare_label = None;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        check_count(line.len(), LINE_BYTES, "bytes in a line").map_err(|error| error.at_line(index + 1))?;
        check_count(index, limits::STRIPPER_RULES * 64, "lines")?;
        let pieces = line.split('"').enumerate();
        let mut kept = Vec::new();
        for (position, piece) in pieces {
            let comment = piece.find([';', '#']).filter(|_| position % 2 == 0);
            let piece = &piece[..comment.unwrap_or(piece.len())];
            kept.push(if position % 2 == 0 { piece.replace(',', " ") } else { piece.to_owned() });
            if comment.is_some() {
                break;
            }
        }
        let line = kept.join("\"").trim().to_owned();
        if !line.is_empty() && !line.starts_with("//") {
            // A label with no block under it means nothing.
            if let Some(earlier) = bare_label.take().filter(|_| line.ends_with(':') || line == "}") {
                lines[earlier] = String::new();
            }
            bare_label = (line.ends_with(':') && !line.contains(' ')).then_some(index);
        }
        lines.push(line);
    }
    lines.truncate(bare_label.unwrap_or(lines.len()));
    Ok(lines.join("\n"))
}

fn remove(rule: Node, entities: &mut Vec<Entity>) -> Result<()> {
    let tests = tests(rule)?;
    entities.retain(|entity| entity.class == "worldspawn" || !passes(entity, &tests));
    Ok(())
}

fn modify(rule: Node, entities: &mut [Entity], budget: &mut Budget) -> Result<()> {
    if let Some(stray) = rule.children().find(|part| !PARTS.iter().any(|known| part.is(known))) {
        return Err(unknown(stray.key(), PARTS).at_line(stray.line()));
    }
    let tests_of = |part| rule.block(part).map_or(Ok(Vec::new()), tests);
    let pairs_of = |part| rule.blocks(part).flat_map(Node::pairs).take(KEYS_PER_BLOCK);
    let (matches, deletions) = (tests_of("match:")?, tests_of("delete:")?);
    for entity in entities.iter_mut().filter(|entity| passes(entity, &matches)) {
        for (key, value) in pairs_of("replace:") {
            entity.keys.retain(|(own, _)| !own.eq_ignore_ascii_case(key));
            insert(entity, key, value, budget)?;
        }
        entity.keys.retain(|(key, value)| !deletions.iter().any(|test| test.accepts(key, value)));
        pairs_of("insert:").try_for_each(|(key, value)| insert(entity, key, value, budget))?;
    }
    Ok(())
}

fn insert(entity: &mut Entity, key: &str, value: &str, budget: &mut Budget) -> Result<()> {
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

fn tests(block: Node<'_>) -> Result<Vec<Test<'_>>> {
    check_count(block.children().count(), KEYS_PER_BLOCK, "keys in one block")?;
    (block.children())
        .map(|pair| {
            let fault = |message: String| Error::new(message).at_line(pair.line());
            let text = pair.value().ok_or_else(|| fault("expected a key and a value, not a block".into()))?.trim();
            let pattern = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
            let pattern =
                pattern.map(|it| RegexBuilder::new(it).case_insensitive(true).size_limit(REGEX_BYTES).build());
            let pattern = pattern.transpose().map_err(|cause| fault(format!("`{text}` cannot be used: {cause}")))?;
            Ok(Test { key: pair.key(), text, pattern })
        })
        .collect()
}

/// A block with no tests matches nothing.
fn passes(entity: &Entity, tests: &[Test]) -> bool {
    let has = |test: &Test| {
        test.accepts("classname", &entity.class) || entity.keys.iter().any(|(key, value)| test.accepts(key, value))
    };
    !tests.is_empty() && tests.iter().all(has)
}
