//! The library on the community's real lists and maps.

use super::mirror::Mirror;
use super::{CSGO, Community, SHAVIT_SQL};
use crate::formats::make_bsp::{ENTITIES, sample};
use crate::support::{Sandbox, corpus};
use serde_json::{Value, json};
use wishdir::Level;
use wishdir::map::{LoadOptions, load, zones_by_map};

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_real_lists_have_zones_for_900_maps_and_surf_legends_installs_timed() {
    let community = Community::at(Mirror::start(Some(corpus("mirror").into())));
    let maps = community.json("maps --update");
    let count = |test: fn(&Value) -> bool| maps.as_array().unwrap().iter().filter(|map| test(map)).count();
    assert!(count(|map| map["has_zones"] == true && map["competitive"] == true) >= 900);
    let got = community.json("get surf_legends surf_japan_ptad surf_ag_texture_final surf_greatriver");
    let zones_from: Value = got.as_array().unwrap().iter().map(|map| map["zones_from"].clone()).collect();
    assert_eq!(zones_from, json!(["PMArkive/surf-zones", "bhopppp/Shavit-Surf-Timer", "Sayt123/SurfZones", null]));
    community.sandbox.write("a.csv", "ticks,keys\n400,forward");
    assert!(community.run("sim surf_legends --input a.csv").succeeded().stdout.contains("start"));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_walk_across_the_spawn_of_surf_japan_ptad_is_no_finish() {
    let community = Community::at(Mirror::start(Some(corpus("mirror").into())));
    assert!(community.run("get surf_japan_ptad").succeeded().stderr.contains("on foot"));
    community.sandbox.write("a.csv", "ticks,keys,yaw\n33,forward,45\n215,forward,90\n45,forward,45\n200,forward,5");
    assert!(!community.run("sim surf_japan_ptad --input a.csv").succeeded().stdout.contains("finish"));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_row_of_both_tables_gives_a_zone_or_a_reason() {
    for (file, row_start, maps) in
        [(SHAVIT_SQL.to_owned(), "INSERT", 927), (format!("{CSGO}/REPLACE_ALL_zones.sql"), "('", 1599)]
    {
        let text = std::fs::read_to_string(corpus(&format!("mirror/{file}"))).unwrap();
        let read = zones_by_map(&text).unwrap();
        let (zones, faults) =
            read.values().fold((0, 0), |sum, map| (sum.0 + map.zones.len(), sum.1 + map.faults.len()));
        println!("{file}: {zones} zones, {faults} left out");
        assert_eq!(
            (read.len(), zones + faults),
            (maps, text.lines().filter(|line| line.starts_with(row_start)).count())
        );
        assert!(faults * 100 < zones);
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_real_influx_files_time_their_maps() {
    let maps = [
        ("maps/surf_beginner.vmf", "surf_beginner", 8),
        ("mirror/main.fastdl.me/maps/surf_legends.bsp.bz2", "surf_legends", 2),
    ];
    for (map, name, zones) in maps {
        let options =
            LoadOptions { zones: Some(corpus(&format!("more-zones/{name}.ini")).into()), ..Default::default() };
        let level = Level::new(load(corpus(map).as_ref(), &options).unwrap());
        assert!(level.zones().len() == zones && level.map().for_the_player.is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_stripper_file_of_the_census_loads_on_its_maps_entities() {
    let sandbox = Sandbox::new();
    let unpacked =
        std::process::Command::new("tar").arg("xf").arg(corpus("census.tar.xz")).current_dir(sandbox.path("")).status();
    assert!(unpacked.unwrap().success());
    let files: Vec<_> = sandbox.path("stripper").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let (mut with_map, mut changed) = (0, 0);
    for file in &files {
        let mut bsp = sample();
        let entities = std::fs::read(sandbox.path("entities").join(file.file_name().unwrap()));
        with_map += usize::from(entities.is_ok());
        bsp.lumps.extend(entities.map(|entities| (ENTITIES, entities)));
        sandbox.write("patches/stripper/maps/a.cfg", std::fs::read(file).unwrap());
        let (map, patches) = (sandbox.write("a.bsp", bsp.bytes()), Some(sandbox.path("patches")));
        let patched = load(&map, &LoadOptions { patches, ..Default::default() })
            .unwrap_or_else(|error| panic!("{file:?}: {error}"));
        changed += usize::from(patched.entities != load(&map, &LoadOptions::default()).unwrap().entities);
    }
    println!("{changed} of the {with_map} whose map is in the census change it");
    assert!(files.len() == 312 && changed > with_map / 2);
}
