//! How boards are named to people, on the web, in the game and in a webhook.

use super::protocol::Board;
use crate::movement::Style;
use crate::runs::Course;
use std::collections::BTreeMap;

/// Lists those of a board's cvars that differ from `defaults`.
pub fn rules_in_words(cvars: &BTreeMap<String, String>, defaults: &BTreeMap<String, String>) -> String {
    let differing = cvars.iter().filter(|(name, value)| defaults.get(*name) != Some(value));
    let words: Vec<String> = differing.map(|(name, value)| rule_in_words(name, value)).collect();
    if words.is_empty() { "Default rules".to_owned() } else { words.join(", ") }
}

/// A style has a title. Any other rule is given as a config would set it.
pub fn rule_in_words(name: &str, value: &str) -> String {
    let style = Style::ALL.into_iter().find(|style| name == "sv_style" && style.name() == value);
    style.map_or_else(|| format!("{name} {value}"), |style| style.title().to_owned())
}

/// Its map, and whatever sets it apart from the main track's usual board.
pub fn board_in_words(board: &Board) -> String {
    let mut details = Vec::new();
    if board.course != Course::default() {
        details.push(board.course.in_words());
    }
    if !board.cvars.is_empty() {
        details.push(rules_in_words(&board.cvars, &BTreeMap::new()));
    }
    if details.is_empty() { board.map.clone() } else { format!("{} ({})", board.map, details.join(", ")) }
}
