//! Names as numbers, so that a tick compares and stores them without touching text.

use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    /// The empty name.
    pub const NONE: Self = Self(0);
    /// The player's class.
    pub const PLAYER: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A name, or with a trailing `*` every name that starts with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub text: Symbol,
    pub is_prefix: bool,
}

#[derive(Debug)]
pub struct Symbols {
    texts: Vec<String>,
    numbers: HashMap<String, Symbol>,
    /// Those that some pattern has a `*` after.
    prefixes: HashSet<Symbol>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self { texts: Vec::new(), numbers: HashMap::new(), prefixes: HashSet::new() };
        symbols.intern("");
        symbols.intern("player");
        symbols
    }
}

impl Symbols {
    /// Names match without regard to case or surrounding spaces.
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.intern_exactly(&name.trim().to_lowercase())
    }

    /// For words that are shown to the player, in which `\n` starts a new line.
    pub fn intern_message(&mut self, text: &str) -> Symbol {
        self.intern_exactly(&text.replace("\\n", "\n"))
    }

    fn intern_exactly(&mut self, text: &str) -> Symbol {
        *self.numbers.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            Symbol(self.texts.len() as u32 - 1)
        })
    }

    pub fn pattern(&mut self, name: &str) -> Pattern {
        let prefix = name.trim().strip_suffix('*');
        let text = self.intern(prefix.unwrap_or(name));
        if prefix.is_some() {
            self.prefixes.insert(text);
        }
        Pattern { text, is_prefix: prefix.is_some() }
    }

    pub fn prefixes(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.prefixes.iter().copied()
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.numbers.get(&name.trim().to_lowercase()).copied()
    }

    /// A name or a wildcard, if some entity or output has it.
    pub fn find_pattern(&self, name: &str) -> Option<Pattern> {
        let Some(prefix) = name.trim().strip_suffix('*') else {
            return Some(Pattern { text: self.find(name)?, is_prefix: false });
        };
        let text = self.find(prefix)?;
        if self.prefixes.contains(&text) { Some(Pattern { text, is_prefix: true }) } else { None }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.texts.get(symbol.index()).map_or("", String::as_str)
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn matches(&self, pattern: Pattern, name: Symbol) -> bool {
        name == pattern.text || (pattern.is_prefix && self.text(name).starts_with(self.text(pattern.text)))
    }
}
