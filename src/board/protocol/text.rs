//! What a name or a line of chat may hold.

use crate::files::{Error, Result, limits};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use std::sync::LazyLock;

/// Characters that steer a terminal, turn text round, or cannot be seen and so would let one name pass for another.
static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}--\u{fe0f}]").expect("the pattern is valid")
});

/// The name without spaces round it, if it can be shown as it is.
pub fn checked_name(name: &str) -> Result<&str> {
    checked("a name", name, limits::NAME_CHARACTERS)
}

pub fn checked_chat(text: &str) -> Result<&str> {
    checked("a line of chat", text, limits::CHAT_CHARACTERS)
}

fn checked<'a>(what: &str, text: &'a str, most: usize) -> Result<&'a str> {
    let text = text.trim();
    if text.chars().nth(most).is_some() {
        Err(Error::new(format!("{what} is longer than the limit of {most} characters")))
    } else if folded_name(text).is_empty() {
        Err(Error::new(format!("{what} cannot be empty")))
    } else if let Some(hidden) = HIDDEN.find(text) {
        Err(Error::new(format!("{what} cannot hold the hidden character {}", hidden.as_str().escape_unicode())))
    } else {
        Ok(text)
    }
}

/// Two names are the same name if these are equal: case and spaces do not count.
pub fn folded_name(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| !letter.is_whitespace() && *letter != '\u{fe0f}').collect()
}

/// Text from the other side, made safe to print.
pub fn printable(text: &str) -> String {
    const LONGEST: usize = 1000;
    HIDDEN.replace_all(&text[..text.floor_char_boundary(LONGEST)], "\u{fffd}").into_owned()
}

/// Text as one part of a path, a query or a header.
pub fn escaped(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    utf8_percent_encode(text, ESCAPED).to_string()
}
