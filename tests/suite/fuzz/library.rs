//! The community's lists and zone tables, and what the library stores.

use super::fuzz;
use crate::formats::make_bsp::sample;
use crate::library::dumps::{DUMPS, spawns};
use crate::library::zone_forms::{INFLUX, SHAVIT_TABLE, SURF_TIMER_TABLE};
use crate::library::{Community, TIER_TABLE, TIERS, list};
use crate::support::{Sandbox, fixture};
use wishdir::files::decode_text;
use wishdir::library::{Index, MergedLists, list_maps};
use wishdir::map::{LoadOptions, load};
use wishdir::store::Choices;
use wishdir::{Level, Rules};

#[test]
fn damaged_lists_never_crash_the_game() {
    fuzz("map list", list(), |bytes| MergedLists::default().read_maps(&decode_text(bytes)).is_ok());
    fuzz("tier list", TIERS, |bytes| MergedLists::default().read_competitive(&decode_text(bytes)).is_ok());
    fuzz("tier table", TIER_TABLE, |bytes| MergedLists::default().read_tier_table(&decode_text(bytes)).is_ok());
}

#[test]
fn damaged_zone_tables_and_influx_files_never_crash_the_game() {
    let sandbox = Sandbox::new();
    let with_spawn = spawns("('surf_pad_csgo', -180, 30, 1, 9, 45, 0, 0, 0, 1, 0)") + SURF_TIMER_TABLE;
    for (format, name, text) in [
        ("mapzones", "surf_pad", SHAVIT_TABLE),
        ("ck_zones", "surf_pad_csgo", SURF_TIMER_TABLE),
        ("mysqldump", "lane", DUMPS[0]),
        ("SQLite dump", "lane", DUMPS[1]),
        ("ck_spawnlocations", "surf_pad_csgo", &with_spawn),
        ("Influx", "a", INFLUX),
    ] {
        let map = sandbox.write(&format!("{name}.bsp"), sample().bytes());
        fuzz(format, text, |bytes| {
            let options = LoadOptions { zones: Some(sandbox.write("zones", bytes)), ..Default::default() };
            load(&map, &options).map(Level::new).is_ok()
        });
    }
}

#[test]
fn damage_to_what_the_library_stores_never_crashes_the_game() {
    let Community { sandbox, .. } = &Community::new();
    sandbox.run(&["get", "surf_pad"]).succeeded();
    let (data, dropped_in) = (sandbox.data(), sandbox.write("surf_pad_csgo.bsp", sample().bytes()));
    let has_zones =
        |map: &std::path::Path| load(map, &data.load_options()).is_ok_and(|it| !Level::new(it).zones().is_empty());
    let fuzz_stored = |file: &str, read: &(dyn Fn() -> bool + Sync)| {
        let whole = std::fs::read(sandbox.path(file)).unwrap();
        fuzz(&file.replace('/', " "), &whole, |bytes| {
            sandbox.write(file, bytes);
            read()
        });
        sandbox.write(file, whole);
    };
    fuzz_stored("data/maps/surf_pad.bsp.setup", &|| has_zones("surf_pad".as_ref()));
    fuzz_stored("data/library/setups.jsonl", &|| has_zones(&dropped_in));
    fuzz_stored("data/library/index.json", &|| Index::open(&data).is_ok());
    assert!(!list_maps(&data, None, Rules::default()).is_empty());
    sandbox.write("data/choices.json", std::fs::read(fixture("library/choices.json")).unwrap());
    fuzz_stored("data/choices.json", &|| Choices::open(&data).is_ok());
}
