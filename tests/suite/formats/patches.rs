//! Server patches: Stripper files, the shavit timer's fixes, and a RON file a map.

use super::make_bsp::sample;
use super::{Solids, assert_mentions, open_with};
use crate::support::{Sandbox, corpus};
use wishdir::map::{LoadOptions, Map, load};

pub const STRIPPER: &str = r#"; moves the wall, and adds a copy
remove:
{
    "classname" "/info_player_.*/"
}
modify:
{
    match:
    {
        "ClassName" "FUNC_WALL", # a stray comma
    }
    replace:
    {
        "origin" "200 100 50"
    }
    delete:
    {
        "angles" "/.*/"
    }
    insert:
    {
        "targetname" "café; #1"
    }
}
add:
{
    "classname" "func_wall"
    "model" "*1"
    "origin" "-100 0 10"
}
{
    "classname" "info_target"
}
"#;

pub const FIXES: &str = r#""Map fixes"
{
    "other" { "sv_gravity" "1" }
    "A"
    {
        // a comment
        "sv_maxvelocity" "5000"
        "shavit_zones_forcetargetnamereset" "1"
        "shavit_zones_resettargetname_main" "café"
        "shavit_zones_resetclassname_bonus" "runner"
    }
}
"#;

pub const OWN: &str = r#"(
    version: 1,
    tier: 3,
    cvars: {"sv_maxvelocity": 4000, "sv_autobunnyhopping": true},
    bonus_start_name: "bonus",
)"#;

fn patched(files: &[(&str, &str)]) -> Result<Map, String> {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(file, text)| _ = sandbox.write(&format!("patches/{file}"), text));
    let options = LoadOptions { patches: Some(sandbox.path("patches")), ..Default::default() };
    load(&sandbox.write("a.bsp", sample().bytes()), &options).map_err(|error| error.to_string())
}

#[test]
fn stripper_removes_moves_and_copies_entities_with_their_brushes() {
    let map = patched(&[("stripper/maps/a.cfg", STRIPPER)]).unwrap();
    let classes: Vec<&str> = map.entities.iter().map(|entity| entity.class.as_str()).collect();
    assert_eq!(
        (classes, map.entities[1].name()),
        (vec!["worldspawn", "func_wall", "func_wall", "info_target"], "café; #1")
    );
    let mut solids = Solids::of(&map);
    assert_eq!((solids.floor_at(240.0, 108.0), solids.floor_at(-70.0, 8.0)), (Some(90.0), Some(50.0)));
}

#[test]
fn the_global_filters_run_before_the_maps_own_file() {
    let global = ("stripper/global_filters.cfg", "filter:\n{\n\"classname\" \"func_wall\"\n}\nadd:\nmodify:\n");
    let map = patched(&[global, ("stripper/maps/a.cfg", STRIPPER)]).unwrap();
    let walls = map.entities.iter().filter(|entity| entity.class == "func_wall");
    assert_eq!(walls.map(|wall| wall.origin().x).collect::<Vec<_>>(), [-100.0]);
}

#[test]
fn records_are_tied_to_what_a_patch_changes_and_not_to_its_text() {
    let course =
        |text: &str| wishdir::Level::new(patched(&[("stripper/maps/a.cfg", text)]).unwrap()).course_id().to_owned();
    assert_eq!(course(""), course("remove:\n{\n\"classname\" \"weapon_awp\"\n}\n"));
    assert_eq!(course(STRIPPER), course(&STRIPPER.replace("a stray comma", "")));
    assert_ne!(course(STRIPPER), course(&STRIPPER.replace("-100", "-101")));
}

#[test]
fn a_maps_own_patch_goes_over_the_timers_fixes() {
    let map = patched(&[("shavit-mapfixes.cfg", FIXES), ("a.ron", OWN)]).unwrap();
    let cvars: std::collections::BTreeMap<_, _> =
        map.cvars.iter().map(|(name, value)| (&name[..], &value[..])).collect();
    assert_eq!(cvars, [("sv_autobunnyhopping", "1"), ("sv_maxvelocity", "4000")].into());
    assert_eq!((map.tier, &map.main_start.name[..], &map.bonus_start.name[..]), (Some(3), "café", "bonus"));
    assert_eq!((map.main_start.class, map.bonus_start.class), (None, Some("runner".into())));
}

#[test]
fn a_stripper_line_that_the_plugin_would_skip_is_skipped_and_named() {
    let stripper =
        |from, to| patched(&[("stripper/maps/a.cfg", &STRIPPER.replace(from, to))]).unwrap().warnings.concat();
    assert_mentions(&stripper("remove:", "remve:"), &["a.cfg:2", "did you mean `remove:`"]);
    assert_mentions(&stripper("info_player_.*", "("), &["a.cfg:4"]);
    assert_mentions(&stripper("insert:", "inert:"), &["a.cfg:20"]);
    let teleports = |fault: &str| {
        let folder = format!("{}/tests/fixtures/stripper/{fault}", env!("CARGO_MANIFEST_DIR"));
        let (map, input) = (format!("{folder}/../map.vmf"), format!("{folder}/../input.csv"));
        let rows = Sandbox::new().run(&["sim", &map, "--input", &input, "--patches", &folder]).succeeded().stdout;
        rows.matches("teleport").count()
    };
    // A file starts in the mode that removes, and `replace` adds no key.
    assert_eq!((teleports("typos"), teleports("replace")), (0, 1));
}

#[test]
fn stripper_deletes_before_it_replaces_and_a_bad_pattern_costs_its_whole_rule() {
    let rule = |parts: &str| format!("modify:\n{{\nmatch:\n{{\n\"classname\" \"func_wall\"\n}}\n{parts}}}\n");
    let wall = |text: &str| patched(&[("stripper/maps/a.cfg", text)]).unwrap().entities.remove(1);
    let both = rule("replace:\n{\n\"origin\" \"1 1 1\"\n}\ndelete:\n{\n\"origin\" \"1 1 1\"\n}\n");
    assert_eq!(wall(&both).text("origin"), "1 1 1");
    assert_eq!(wall("{\n\"classname\" \"func_wall\"\n\"model\" \"/(/\"\n}").class, "func_wall");
    assert_eq!(wall("{\n\"classname\" \"func_wall\"\"\n}\n}").class, "info_player_start");
}

#[test]
fn a_wrong_patch_is_refused_with_its_line() {
    assert_mentions(&patched(&[("a.ron", &OWN.replace("tier", "teir"))]).map(drop).unwrap_err(), &["a.ron:3", "teir"]);
    assert_mentions(&patched(&[]).map(drop).unwrap_err(), &["cannot find the folder"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_patch_file_of_the_corpus_loads() {
    let (sandbox, patches) = (Sandbox::new(), Some(corpus("server").into()));
    let bsp = sample()
        .entity(&[("classname", "weapon_awp")])
        .entity(&[("classname", "info_target"), ("targetname", "A_Jail")]);
    let options = LoadOptions { patches, ..Default::default() };
    let as_map = |name: &str| open_with(sandbox.write(&format!("{name}.bsp"), bsp.bytes()), &options);
    for (name, keeps_jail) in [("surf_1998", true), ("surf_awp_sk337_v3", false), ("surf_fruits", false)] {
        let map = as_map(name);
        assert!(map.sources.len() == 4 && map.entities.iter().all(|entity| entity.class != "weapon_awp"));
        assert_eq!(map.entities.iter().any(|entity| entity.name() == "A_Jail"), keeps_jail, "{name}");
    }
    let map = as_map("surf_aircontrol_ksf");
    assert_eq!((&map.main_start.name[..], &map.cvars[..]), ("main", &[("sv_maxvelocity".into(), "10000".into())][..]));
}
