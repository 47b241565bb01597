//! Each text file of a map gives the same result however an editor saved it.

use super::{Opened, make_vmf, open_with, patches, zones};
use crate::support::Sandbox;
use wishdir::map::LoadOptions;
use wishdir::source::vmt::Vmt;

pub const MATERIAL: &str = "\"UnlitGeneric\"\n{\n\t\"$basetexture\" \"café\"\n\t$alpha 0.5\n}\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect()
}

/// All that loading gives, as text, and the map's digest.
fn loaded(save: fn(&str) -> Vec<u8>) -> (String, [u8; 32]) {
    let (sandbox, map) = (Sandbox::new(), make_vmf::sample());
    let files = [
        ("a.vmf", &map[..]),
        ("materials/stone/wall.vmt", MATERIAL),
        ("zones/a.json", zones::SAMPLE),
        ("stripper/maps/a.cfg", patches::STRIPPER),
        ("shavit-mapfixes.cfg", patches::FIXES),
        ("a.ron", patches::OWN),
    ];
    files.iter().for_each(|(file, text)| _ = sandbox.write(&format!("mes cartes d'été/{file}"), save(text)));
    let folder = sandbox.path("mes cartes d'été");
    let Opened { map, scenery } =
        open_with(folder.join("a.vmf"), &LoadOptions { patches: Some(folder), ..Default::default() });
    let vmt = Vmt::find(&scenery.materials[0].name, &scenery.files).unwrap().unwrap();
    assert_eq!((vmt.get("$basetexture"), map.sources.len()), (Some("café"), 5));
    (format!("{:?}", (map.parts, map.entities, map.zones, map.cvars, map.main_start, map.tier, vmt)), map.digest)
}

#[test]
fn line_endings_and_encodings_change_nothing_not_even_the_maps_digest() {
    let saves: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.chars().map(|letter| letter as u8).collect(),
    ];
    let plain = loaded(|text| text.into());
    saves.into_iter().for_each(|save| assert_eq!(loaded(save), plain));
}

#[test]
fn blank_lines_and_stray_spaces_change_nothing() {
    assert_eq!(
        loaded(|text| format!("\n \n{}", text.replace('\n', " \t\n\n  ")).into()).0,
        loaded(|text| text.into()).0
    );
}

#[test]
fn a_source_maps_blocks_keys_and_classes_may_be_in_any_letter_case() {
    let [plain, loud] = [make_vmf::sample(), make_vmf::sample().to_ascii_uppercase()].map(super::open_bytes);
    assert_eq!((&loud.parts, &loud.scenery.faces), (&plain.parts, &plain.scenery.faces));
    assert_eq!(
        (&loud.entities[2].class[..], loud.entities[2].origin()),
        ("info_player_start", plain.entities[2].origin())
    );
}

#[test]
fn western_text_reads_the_same_in_windows_1252_as_in_utf_8() {
    let messages = [
        "é",
        "café",
        "Größe über 5°",
        "© 2009 ™",
        "don’t – “jump”…",
        "5 €",
        "¡señor!",
        "Bjørn Åse",
        "½ × ¾",
        "NÃO",
        "•Ström•",
    ];
    for text in messages.map(|message| format!("entity\n{{\n\t\"message\" \"{message}\"\n}}\n")) {
        assert_eq!(wishdir::files::decode_text(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
        assert_eq!(wishdir::files::decode_text(text.as_bytes()), text);
    }
}
