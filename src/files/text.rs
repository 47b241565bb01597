//! Text as people's editors save it. Every text format is read through here.

use super::ron_slips::first_slip;
use super::{Error, Result, limits, read_bytes};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use ron::extensions::Extensions;
use std::path::Path;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path, limits::TEXT_FILE_BYTES)?))
}

/// Decodes by the byte-order mark, or else as UTF-8 or an older code page, as a browser would. Lines end in `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    /// The detector takes its bias from a country's domain, and this one's is Windows-1252.
    const WESTERN: &[u8] = b"fr";
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It is slow, and lines of ASCII tell it nothing.
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    for line in lines {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    let (text, ..) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);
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
        .map_err(|fault| {
            let start = fault.span.start;
            let end = fault.span.end;
            let as_the_parser_has_it = || Error::new(fault.code.to_string()).at((start.line, start.col));
            first_slip(text, start.line..=end.line).unwrap_or_else(as_the_parser_has_it)
        })
}
