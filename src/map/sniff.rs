//! Tells a map's format from what the file holds, and says what a file is if it is no map of ours.

use crate::files::{Error, Result, decode_text};

pub(super) enum Sniffed {
    Ron(String),
    Vmf(String),
    Map(String),
    Bsp,
    Bzip2,
}

const FORMATS: &str = "Wishdir opens Source maps (.bsp of versions 19 to 21 and 25, .bsp.bz2, .vmf), TrenchBroom's .map and its own .ron maps";

/// Files that get mistaken for maps, by their first bytes.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (b"\x1e\0\0\0", "a GoldSrc map (BSP version 30), made for CS 1.6 or Half-Life"),
    (b"\x1d\0\0\0", "a Quake map (BSP version 29)"),
    (b"BSP2", "a Quake map (BSP2)"),
    (b"2PSB", "a Quake map (BSP2)"),
    (b"IBSP\x26", "a Quake II map"),
    (b"QBSP", "a Quake II map"),
    (b"IBSP", "a Quake III map, or one of a game on its engine"),
    (b"RBSP", "a map of a game on the Quake III engine"),
    (b"rBSP", "a Titanfall or Apex Legends map"),
    (b"PSBV", "a Source map for a console"),
    (b"\x34\x12\xaa\x55", "a VPK archive, such as a Source 2 (CS2) map"),
    (b"<!-- dmx", "a Source 2 (CS2) map source"),
    (b"PK\x03\x04", "a zip archive: unpack it first"),
    (b"Rar!", "a RAR archive: unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive: unpack it first"),
    (b"\x1f\x8b", "a gzip archive: unpack it first"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"VTF\0", "a texture"),
];

const VMF_BLOCKS: [&str; 9] =
    ["versioninfo", "visgroups", "viewsettings", "palette_plus", "world", "entity", "hidden", "cameras", "cordon"];

pub(super) fn sniff(bytes: &[u8]) -> Result<Sniffed> {
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(wrong_format(what));
    }
    match bytes {
        [b'V', b'B', b'S', b'P', ..] => Ok(Sniffed::Bsp),
        [b'B', b'Z', b'h', ..] => Ok(Sniffed::Bzip2),
        [_, _, _, _, 12, 0, ..] => Err(wrong_format("a compiled Source 2 (CS2) file")),
        _ if bytes.len() as u64 > crate::files::limits::TEXT_FILE_BYTES => Err(Error::new(format!(
            "this is no compiled map, and is over the limit of {} MiB for text",
            crate::files::limits::TEXT_FILE_BYTES >> 20
        ))),
        _ => sniff_text(decode_text(bytes)),
    }
}

fn sniff_text(text: String) -> Result<Sniffed> {
    let Some(first) = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//")) else {
        return Err(Error::new("the file is empty"));
    };
    let unquoted = first.trim_start_matches('"');
    let word_end = unquoted.find(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
    let (word, rest) = unquoted.split_at(word_end.unwrap_or(unquoted.len()));
    let is_ron_name = word == "Map" && rest.is_empty();
    if VMF_BLOCKS.iter().any(|block| word.eq_ignore_ascii_case(block)) || word.eq_ignore_ascii_case("cordons") {
        Ok(Sniffed::Vmf(text))
    } else if is_ron_name || rest.trim_start().starts_with('(') || first.starts_with("#!") || first.starts_with("/*") {
        Ok(Sniffed::Ron(text))
    } else if first.starts_with('{') && text.contains("\"worldspawn\"") {
        Ok(Sniffed::Map(text))
    } else {
        Err(Error::new("this file is not a map").hint(FORMATS.to_owned()))
    }
}

fn wrong_format(what: &str) -> Error {
    Error::new(format!("this is {what}")).hint(FORMATS.to_owned())
}
