//! Text as people's editors save it. Every text format is read through here.

use super::{Error, Result, limits, read_bytes};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use ron::extensions::Extensions;
use std::path::Path;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path, limits::TEXT_FILE_BYTES)?))
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252. Lines end in `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let text = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        (None, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE.decode_without_bom_handling(bytes).0,
        (None, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE.decode_without_bom_handling(bytes).0,
        _ => std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Into::into),
    };
    // Some Windows tools end a file with a NUL or Ctrl-Z.
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

/// The line and column, both from 1, of a byte offset.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// Parses RON in which `Some(…)` and a variant's inner brackets may be left out.
pub fn parse_ron<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(limits::NESTING)
        .from_str(text)
        .map_err(|fault| Error::new(fault.code.to_string()).at((fault.span.start.line, fault.span.start.col)))
}
