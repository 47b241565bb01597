//! Reads a Stripper file as the server plugin does: a line at a time, skipping what it does not understand.

use crate::files::{Error, Result, check_count, limits, suggestion};

/// With the limit on rules, these bound the work and the growth.
const KEYS_PER_BLOCK: usize = 256;
const LINE_BYTES: usize = 2048;
const LINES: usize = limits::STRIPPER_RULES * 64;

const MODES: [(&str, Mode); 4] =
    [("remove:", Mode::Remove), ("filter:", Mode::Remove), ("add:", Mode::Add), ("modify:", Mode::Modify)];
const PARTS: [(&str, Part); 4] =
    [("match:", Part::Match), ("replace:", Part::Replace), ("delete:", Part::Delete), ("insert:", Part::Insert)];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Remove,
    Add,
    Modify,
}

/// A block within a `modify:` rule.
#[derive(Clone, Copy)]
enum Part {
    Match,
    Replace,
    Delete,
    Insert,
    /// One whose label is missing or mistyped.
    Unknown,
}

pub(super) struct Pair<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Rule<'a> {
    pub mode: Mode,
    pub line: usize,
    pub matches: Vec<Pair<'a>>,
    pub replacements: Vec<Pair<'a>>,
    pub deletions: Vec<Pair<'a>>,
    pub insertions: Vec<Pair<'a>>,
}

#[derive(Default)]
struct Reader<'a> {
    rules: Vec<Rule<'a>>,
    faults: Vec<Error>,
    line: usize,
    /// A label holds for every block up to the next label.
    mode: Mode,
    open: Option<Rule<'a>>,
    part: Option<Part>,
}

/// The rules, and a fault for each line that is skipped.
pub(super) fn parse(text: &str) -> Result<(Vec<Rule<'_>>, Vec<Error>)> {
    let mut reader = Reader::default();
    for line in text.lines().map(str::trim) {
        reader.line += 1;
        check_count(reader.line, LINES, "lines")?;
        let read = check_count(line.len(), LINE_BYTES, "bytes in a line").and_then(|()| reader.read_line(line));
        read.map_err(|error| error.at_line(reader.line))?;
    }
    reader.drop_open_rule();
    Ok((reader.rules, reader.faults))
}

/// The key and value in quotes that `text` starts with, and what follows them.
fn quoted_pair(text: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = text.strip_prefix('"')?.split_once('"')?;
    let (value, rest) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
    Some((key.trim(), value, rest))
}

/// What the label that `text` starts with means, and what follows it.
fn label<'a, T: Copy>(text: &'a str, labels: [(&str, T); 4]) -> Option<(T, &'a str)> {
    labels.into_iter().find_map(|(label, meaning)| {
        let (start, rest) = text.split_at_checked(label.len())?;
        if start.eq_ignore_ascii_case(label) { Some((meaning, rest)) } else { None }
    })
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: &'a str) -> Result<()> {
        let mut rest = line;
        while !rest.is_empty() && !rest.starts_with([';', '#']) && !rest.starts_with("//") {
            let after = if let Some((key, value, after)) = quoted_pair(rest) {
                self.add_pair(Pair { key, value, line: self.line })?;
                after
            } else if let Some(after) = rest.strip_prefix('{') {
                self.open_block();
                after
            } else if let Some(after) = rest.strip_prefix('}') {
                self.close_block()?;
                after
            } else if let Some((mode, after)) = label(rest, MODES) {
                self.drop_open_rule();
                self.mode = mode;
                after
            } else if self.mode == Mode::Modify
                && let Some((part, after)) = label(rest, PARTS)
            {
                self.part = Some(part);
                after
            } else {
                // A stray quote or comma after something that was understood costs nothing.
                if rest.len() == line.len() {
                    self.skip(line);
                }
                ""
            };
            rest = after.trim_start_matches([' ', '\t', ',']);
        }
        Ok(())
    }

    fn skip(&mut self, line: &str) {
        const SHOWN: usize = 40;
        let labels = MODES.iter().map(|(label, _)| *label).chain(PARTS.iter().map(|(label, _)| *label));
        let meant = suggestion(line, labels).map(|hint| format!(": {hint}")).unwrap_or_default();
        let shown: String = line.chars().filter(|letter| !letter.is_control()).take(SHOWN).collect();
        self.faults.push(Error::new(format!("the line `{shown}` is skipped{meant}")).at_line(self.line));
    }

    fn open_block(&mut self) {
        match self.open {
            None => self.open = Some(Rule { mode: self.mode, line: self.line, ..Rule::default() }),
            Some(_) if self.mode == Mode::Modify => self.part = self.part.or(Some(Part::Unknown)),
            Some(_) => {}
        }
    }

    fn close_block(&mut self) -> Result<()> {
        if self.part.is_some() {
            self.part = None;
        } else if let Some(rule) = self.open.take() {
            self.rules.push(rule);
        }
        check_count(self.rules.len(), limits::STRIPPER_RULES, "rules")
    }

    fn drop_open_rule(&mut self) {
        self.part = None;
        if let Some(rule) = self.open.take() {
            self.faults.push(Error::new("the rule is skipped: it has no `}`").at_line(rule.line));
        }
    }

    fn add_pair(&mut self, pair: Pair<'a>) -> Result<()> {
        let pairs = match (&mut self.open, self.mode, self.part) {
            (Some(rule), Mode::Remove, _) | (Some(rule), _, Some(Part::Match)) => &mut rule.matches,
            (Some(rule), Mode::Add, _) | (Some(rule), _, Some(Part::Insert)) => &mut rule.insertions,
            (Some(rule), _, Some(Part::Replace)) => &mut rule.replacements,
            (Some(rule), _, Some(Part::Delete)) => &mut rule.deletions,
            _ => {
                let message = format!("the key `{}` is skipped: it is in no block that takes keys", pair.key);
                self.faults.push(Error::new(message).at_line(pair.line));
                return Ok(());
            }
        };
        pairs.push(pair);
        check_count(pairs.len(), KEYS_PER_BLOCK, "keys in one block")
    }
}
