//! What a name or a line of chat may hold.

use crate::files::{Error, Result, limits};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;

/// Characters that steer a terminal, turn text round, or cannot be seen and so would let one name pass for another.
static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}--\u{fe0f}]").expect("the pattern is valid")
});

const EMOJI_SELECTOR: char = '\u{fe0f}';

/// Characters that are drawn as nothing, though Unicode does not call them spaces: the emoji selector, the empty
/// Braille cell, the object replacement character, two blank hieroglyphs, the Khitan filler and the null notehead.
const BLANKS: [char; 7] = [EMOJI_SELECTOR, '\u{2800}', '\u{fffc}', '\u{13441}', '\u{13442}', '\u{16fe4}', '\u{1d159}'];

/// The name without spaces round it, if it can be shown as it is.
pub fn checked_name(name: &str) -> Result<&str> {
    checked("a name", name, limits::NAME_CHARACTERS)
}

pub fn checked_chat(text: &str) -> Result<&str> {
    checked("a line of chat", text, limits::CHAT_CHARACTERS)
}

fn checked<'a>(what: &str, text: &'a str, max_characters: usize) -> Result<&'a str> {
    let text = text.trim();
    if text.chars().count() > max_characters {
        Err(Error::new(format!("{what} is longer than the limit of {max_characters} characters")))
    } else if text.chars().all(|letter| is_blank(letter) || is_combining_mark(letter)) {
        Err(Error::new(format!("{what} cannot be empty or blank")))
    } else if let Some(hidden) = HIDDEN.find(text) {
        Err(Error::new(format!("{what} cannot hold the hidden character {}", hidden.as_str().escape_unicode())))
    } else {
        Ok(text)
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || BLANKS.contains(&letter)
}

/// What a name looks like, by the confusable characters of Unicode's UTS #39. Two names are the same name if these
/// are equal. Databases hold it, so a change needs a migration that empties `players.skeleton`.
pub fn name_skeleton(name: &str) -> String {
    let plain: String = name.nfkc().collect();
    // Capitals have lookalikes of their own, such as I and l, so the skeleton is taken in both cases.
    let as_written: String = skeleton(&plain).collect();
    let lower_case = as_written.to_lowercase();
    let without_blanks: String = skeleton(&lower_case).filter(|letter| !is_blank(*letter)).collect();
    without_blanks.to_lowercase()
}

/// Two names are also the same name if these are equal: case and spaces do not count. Databases hold it too.
pub fn folded_name(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| !letter.is_whitespace() && *letter != EMOJI_SELECTOR).collect()
}

/// Text from the other side, made safe to print.
pub fn printable(text: &str) -> String {
    const MAX_BYTES: usize = 1000;
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    HIDDEN.replace_all(start, "\u{fffd}").into_owned()
}

/// Percent-encodes text, for use as one part of a path, a query or a header.
pub fn escaped(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    utf8_percent_encode(text, ESCAPED).to_string()
}
