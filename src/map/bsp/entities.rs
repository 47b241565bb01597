//! A compiled map's entity list. Lines that the compiler wrote badly and the engine forgives cost only themselves.

use crate::files::{Error, Result, check_count, decode_text, limits};
use crate::map::Entity;
use crate::map::budget::Budget;
use crate::source::keyvalues::{Document, Node};
use std::borrow::Cow;

pub fn read(lump: &[u8], warnings: &mut Vec<String>) -> Result<Vec<Entity>> {
    let text = decode_text(lump.split(|&byte| byte == 0).next().unwrap_or_default());
    let text = mended(&text, warnings);
    let document = Document::parse(&text)?;
    let blocks = || document.root().children().filter(|node| node.value().is_none());
    check_count(blocks().count(), limits::ENTITIES, "entities")?;
    let mut budget = Budget::default();
    for (key, value) in blocks().flat_map(Node::pairs) {
        budget.add_key(key, value)?;
    }
    let entities = blocks().map(|block| Entity::from_pairs(block.pairs())).collect::<Result<Vec<_>>>()?;
    if entities.is_empty() { Err(Error::new("it is empty")) } else { Ok(entities) }
}

/// Mends or drops badly quoted lines. A stray quote or a key with no value would turn every later key into a value.
fn mended(text: &str, warnings: &mut Vec<String>) -> String {
    let quotes = |line: &str| line.bytes().filter(|&byte| byte == b'"').count();
    let lines: Vec<&str> = text.lines().collect();
    let mut kept = Vec::new();
    let mut faults = Vec::new();
    let mut is_in_long_value = false;
    for (index, &line) in lines.iter().enumerate() {
        let ends_a_value = |line: &&str| quotes(line) == 1 && line.trim_end().ends_with('"');
        let is_sound = match quotes(line) {
            0 | 4 => true,
            // A lone quote is right only at the end of a value that spans several lines.
            1 => {
                let ends_long_value = is_in_long_value;
                is_in_long_value = false;
                ends_long_value
            }
            // The value may be a bare word.
            2 => line.trim_start().starts_with('"') && !line.trim_end().ends_with('"'),
            3 => {
                is_in_long_value = lines[index + 1..].iter().find(|line| quotes(line) > 0).is_some_and(ends_a_value);
                is_in_long_value
            }
            // Only a list that was written by hand has several pairs on a line, and it has its braces there too.
            count => count % 4 == 0 && line.contains(['{', '}']),
        };
        if is_sound {
            kept.push(Cow::Borrowed(line));
        } else {
            faults.push(index + 1);
            kept.push(Cow::Owned(as_one_pair(line).unwrap_or_default()));
        }
    }
    if let Some(line) = faults.first() {
        let count = faults.len();
        warnings.push(format!(
            "{count} of the entity list's lines have a stray quote or a key with no value; the first is line {line}"
        ));
    }
    kept.join("\n")
}

/// The line's first quoted text as the key, and the rest of it, without its quotes, as the value.
fn as_one_pair(line: &str) -> Option<String> {
    let (key, rest) = line.trim().trim_start_matches('"').split_once('"')?;
    let value = rest.replace('"', "");
    let value = value.trim();
    if value.is_empty() {
        return None;
    }
    Some(format!("\"{key}\" \"{value}\""))
}
