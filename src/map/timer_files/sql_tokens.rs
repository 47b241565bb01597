//! Splits SQL into tokens, as MySQL or SQLite does.

use crate::files::{Error, Result};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// A backslash in a text escapes the next letter, and `#` starts a comment.
    MySql,
    /// A backslash is an ordinary letter, and a name may be in square brackets.
    Sqlite,
}

/// Each token is a text or a name with its quotes, a number, a word, or a sign. Comments are passed over.
pub struct Tokens<'a> {
    rest: &'a str,
    pub dialect: Dialect,
    /// The line on which the last token ended.
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, dialect: Dialect::MySql, line: 1 }
    }

    pub fn take(&mut self) -> Result<Option<&'a str>> {
        let token = self.peek()?;
        self.advance(token.map_or(0, str::len));
        Ok(token)
    }

    pub fn take_in_statement(&mut self) -> Result<&'a str> {
        self.take()?.ok_or_else(|| Error::new("the SQL is cut off inside a statement"))
    }

    /// Takes the next token only if it is one of `words`, in any letter case.
    pub fn take_any_of(&mut self, words: &[&str]) -> Result<bool> {
        let is_next = self.peek()?.is_some_and(|token| is_any_of(token, words));
        if is_next {
            self.take()?;
        }
        Ok(is_next)
    }

    pub fn peek(&mut self) -> Result<Option<&'a str>> {
        self.skip_comments_and_space()?;
        let Some(first) = self.rest.chars().next() else { return Ok(None) };
        let length = match first {
            '\'' | '"' | '`' => self.quoted_length(first)?,
            '[' if self.dialect == Dialect::Sqlite => self.quoted_length(']')?,
            _ => bare_length(self.rest).max(first.len_utf8()),
        };
        Ok(Some(&self.rest[..length]))
    }

    /// Passes over the text up to and with `end`, whatever it holds. Without an `end`, that is all of it.
    pub fn skip_past(&mut self, end: &str) {
        self.advance(self.rest.find(end).map_or(self.rest.len(), |at| at + end.len()));
    }

    /// What a token stands for, without its quotes and escapes.
    pub fn unquoted(&self, token: &'a str) -> Cow<'a, str> {
        let is_quoted = token.len() > 1 && token.starts_with(['\'', '"', '`', '[']);
        if !is_quoted {
            return token.into();
        }
        let inside = &token[1..token.len() - 1];
        let quote = char::from(token.as_bytes()[token.len() - 1]);
        if !inside.contains([quote, '\\']) {
            return inside.into();
        }
        let mut text = String::new();
        let mut letters = inside.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' if self.has_backslash_escapes(quote) => text.extend(letters.next().map(escaped_letter)),
                // A quote inside quotes is written twice.
                _ if letter == quote => text.extend(letters.next()),
                _ => text.push(letter),
            }
        }
        text.into()
    }

    fn advance(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
    }

    fn skip_comments_and_space(&mut self) -> Result<()> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("--") || (self.rest.starts_with('#') && self.dialect == Dialect::MySql) {
                self.skip_past("\n");
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let length = comment.find("*/").ok_or_else(|| self.cut_off())?;
                self.advance(length + "/**/".len());
            } else {
                return Ok(());
            }
        }
    }

    fn has_backslash_escapes(&self, quote: char) -> bool {
        self.dialect == Dialect::MySql && quote != '`'
    }

    fn quoted_length(&self, closing: char) -> Result<usize> {
        let mut letters = self.rest.char_indices().skip(1);
        while let Some((at, letter)) = letters.next() {
            let is_doubled_quote = letter == closing && self.rest[at + 1..].starts_with(closing);
            if is_doubled_quote || (letter == '\\' && self.has_backslash_escapes(closing)) {
                letters.next();
            } else if letter == closing {
                return Ok(at + 1);
            }
        }
        Err(self.cut_off())
    }

    fn cut_off(&self) -> Error {
        Error::new("the SQL is cut off inside a quote or a comment").at_line(self.line)
    }
}

pub fn is_any_of(token: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(token))
}

/// The length of the word or number that `text` starts with, or 0.
fn bare_length(text: &str) -> usize {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_number = digits.strip_prefix('.').unwrap_or(digits).starts_with(|letter: char| letter.is_ascii_digit());
    let mut previous = None;
    for (at, letter) in text.char_indices() {
        let is_sign = matches!(letter, '-' | '+') && matches!(previous, None | Some('e' | 'E'));
        let is_in_number = is_number && (is_sign || letter == '.');
        if !(letter.is_alphanumeric() || letter == '_' || is_in_number) {
            return at;
        }
        previous = Some(letter);
    }
    text.len()
}

/// What MySQL means by a letter after a backslash.
fn escaped_letter(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        'Z' => '\x1a',
        other => other,
    }
}
