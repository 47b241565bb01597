//! Faults that real maps have and the engine forgives, and Momentum Mod's wider format.

use super::make_assets::{Record, flat_material};
use super::make_bsp::{Bsp, ENTITIES, PACK, sample};
use super::{Solids, assert_mentions, open, open_bytes, refusal};
use crate::support::corpus;

const TEXTURE: &str = "materials/test/floor.vtf";

fn with_entity_text(text: &str) -> Bsp {
    let mut bsp = sample();
    bsp.lumps.get_mut(&ENTITIES).unwrap().extend(text.bytes());
    bsp.entity(&[("classname", "info_target"), ("targetname", "last")])
}

#[test]
fn a_stray_quote_or_a_key_with_no_value_costs_only_its_line() {
    let faults = [
        "\"note\"",
        "\"a\"\n\"b\"",
        "\"note\" \"5\"\"",
        "\"note\" \"say \"hi\"\"",
        "\"note\" \"open",
        "\"",
        "note\" \"x\"",
    ];
    for fault in faults {
        let text = format!("{{\n\"classname\" \"light\"\n{fault}\n\"origin\" \"1 2 3\"\n}}\n");
        let map = open_bytes(with_entity_text(&text).bytes());
        let [.., light, last] = &map.entities[..] else { unreachable!() };
        assert_eq!((light.text("origin"), last.name(), map.warnings.len()), ("1 2 3", "last", 1), "{fault}");
        assert_mentions(&map.warnings[0], &["entity list", "line 17"]);
    }
}

#[test]
fn a_value_may_span_lines_and_an_entity_may_stand_on_one() {
    let text = "{\n\"classname\" \"game_text\"\n\"message\" \"one\ntwo\nthree\"\n}\n{ \"classname\" \"light\" \"style\" \"1\" }\n";
    let map = open_bytes(with_entity_text(text).bytes());
    let [.., message, light, _] = &map.entities[..] else { unreachable!() };
    assert_eq!((message.text("message"), light.text("style"), map.warnings.len()), ("one\ntwo\nthree", "1", 0));
}

#[test]
fn a_list_of_static_props_with_no_length_costs_a_warning() {
    const LENGTH_OF_THE_LIST: usize = 1036 + 16;
    let map = open_bytes(Record(sample().bytes()).ints(LENGTH_OF_THE_LIST, &[0]).0);
    assert_eq!(map.parts, open_bytes(sample().bytes()).parts);
    assert_mentions(&map.warnings[0], &["static props"]);
}

#[test]
fn a_last_lump_may_end_a_few_bytes_past_the_file_but_no_further() {
    const LAST_LUMP: usize = 44;
    let file = Record(sample().bytes());
    let longer = |extra: i32| Record(file.0.clone()).ints(8 + 16 * LAST_LUMP + 4, &[4 + extra]).0;
    let map = open_bytes(longer(4));
    assert_eq!(map.parts, open_bytes(&file.0).parts);
    assert_mentions(&map.warnings[0], &["4 bytes"]);
    assert_mentions(&refusal(longer(400)), &["cut off", "lump 44"]);
}

#[test]
fn a_pack_with_a_wrong_comment_length_or_count_still_gives_its_files() {
    const ON_THIS_DISK: usize = 8;
    const COMMENT_LENGTH: usize = 20;
    for (field, value) in [(COMMENT_LENGTH, 32), (ON_THIS_DISK, 0), (ON_THIS_DISK, 1), (ON_THIS_DISK, 900)] {
        let mut bsp = sample().pack(&flat_material("test/floor", [9; 3]), false);
        let pack = bsp.lumps.remove(&PACK).unwrap();
        let end_record = pack.len() - 22;
        bsp.lumps.insert(PACK, Record(pack).shorts(end_record + field, &[value]).0);
        let map = open_bytes(bsp.bytes());
        assert!(map.scenery.files.read(TEXTURE).unwrap().is_ok(), "{field} {value}");
        assert_mentions(&map.warnings[0], &["packed files", "mended"]);
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn maps_of_version_25_have_a_floor_under_their_spawn_and_their_props() {
    for (file, props) in [("modern/flat_devgrid.bsp", 960), ("modern/bhop_apitest.bsp", 0)] {
        let map = open(corpus(file));
        let spawn = map.entities.iter().find(|entity| entity.class.starts_with("info_player")).unwrap().origin();
        let landing = Solids::of(&map).trace(spawn.with_z(spawn.z + 1.0), spawn.with_z(spawn.z - 512.0));
        assert_eq!((landing.start_solid, landing.hit.map(|hit| hit.normal.z)), (false, Some(1.0)), "{file}");
        let is_floor = |height: f32| (height - landing.end.z).abs() < 0.1;
        assert!(map.scenery.faces.iter().any(|face| face.vertices.iter().all(|it| is_floor(it.position.z))), "{file}");
        assert_eq!((map.scenery.props.len(), map.broken_brushes.len()), (props, 0), "{file}");
    }
}
