//! A first pass over a `.map`, for what its parser does not do: limits, line numbers and escaped quotes.

use crate::files::{Result, check_count, limits};

/// Stands for a quote inside a key or value until the map is loaded. Unicode keeps it for such private use.
pub const INNER_QUOTE: char = '\u{fdd0}';

pub struct Outline {
    /// The file's text, with each escaped quote as [`INNER_QUOTE`].
    pub text: String,
    /// The line of the `{` of each entity and brush, in the file's order.
    pub opening_lines: Vec<usize>,
}

/// What the parser will have to hold, which takes many times the memory of its text.
#[derive(Default)]
struct Counts {
    depth: usize,
    entities: usize,
    brushes: usize,
    /// Three to a side.
    points: usize,
    /// Two to a key.
    texts: usize,
}

impl Counts {
    fn add(&mut self, token: &str) -> Result<()> {
        match token {
            "{" if self.depth == 0 => self.entities += 1,
            "{" => self.brushes += 1,
            "(" => self.points += 1,
            _ if token.starts_with('"') && self.depth == 1 => self.texts += 1,
            _ => {}
        }
        self.depth = (self.depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
        // Each brush may be a `func_detail` of its own, which the limit of entities does not count.
        check_count(self.entities, limits::ENTITIES + limits::BRUSHES, "entities")?;
        check_count(self.brushes, limits::BRUSHES, "brushes")?;
        check_count(self.points / 3, limits::BRUSH_SIDES, "sides of brushes")?;
        check_count(self.texts / 2, limits::KEYS_PER_QUAKE_MAP, "keys")
    }
}

impl Outline {
    pub fn of(text: &str) -> Result<Self> {
        let mut outline = Self { text: String::with_capacity(text.len()), opening_lines: Vec::new() };
        let mut counts = Counts::default();
        let mut line = 1;
        let mut rest = text;
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest));
            counts.add(token).map_err(|error| error.at_line(line))?;
            if token == "{" {
                outline.opening_lines.push(line);
            }
            match token.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
                Some(inside) if inside.contains('"') => {
                    let unescaped = inside.replace("\\\"", &INNER_QUOTE.to_string());
                    outline.text.extend(["\"", &unescaped, "\""]);
                }
                _ => outline.text.push_str(token),
            }
            line += token.bytes().filter(|&byte| byte == b'\n').count();
            rest = after;
        }
        Ok(outline)
    }
}

/// The length of the space, comment, quoted text or word that `text` starts with.
fn token_length(text: &str) -> usize {
    let end = match text.as_bytes() {
        [b'"', ..] => closing_quote(text).map(|at| at + 1),
        [b'/', b'/', ..] => text.find('\n'),
        [first, ..] => text.bytes().position(|byte| byte.is_ascii_whitespace() != first.is_ascii_whitespace()),
        [] => None,
    };
    end.unwrap_or(text.len())
}

/// TrenchBroom writes a quote in a value as `\"`. Other editors escape nothing, so a `\"` that ends its line is a path
/// that ends in a backslash.
fn closing_quote(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' {
            let ends_line = text[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n');
            if !is_escaped || ends_line {
                return Some(at);
            }
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}
