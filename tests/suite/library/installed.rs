//! What `maps` lists, and what `get` makes part of a map.

use super::{Community, SURF_ZONES, pad};
use crate::formats::make_bsp::{bzip2, sample};
use crate::support::{Sandbox, fixture};
use serde_json::json;
use wishdir::Level;
use wishdir::map::load;
use wishdir::store::{Choices, DataFolder};

#[test]
fn the_lists_give_each_maps_tier_size_author_and_zones() {
    let community = Community::updated();
    let expected = json!([{
        "name": "surf_pad", "tier": 1, "installed": false, "has_zones": true, "download_bytes": bzip2(&pad().bytes()).len(),
        "author": "O'Pad", "competitive": true, "stages": 2, "bonuses": 1, "from": null,
        "zones_from": "bhopppp/Shavit-Surf-Timer",
    }]);
    assert_eq!(community.json("maps PAD --tier 1"), expected);
    let of_tier_4 = community.json("maps --tier 4");
    let listed: Vec<_> = of_tier_4.as_array().unwrap().iter().filter(|map| map["installed"] == false).collect();
    let [gone] = listed[..] else { panic!("{listed:?}") };
    assert_eq!((&gone["name"], &gone["has_zones"]), (&json!("surf_gone"), &json!(false)));
    assert_eq!(community.json("maps daybreak")[0]["installed"], true);
}

#[test]
fn an_installed_map_has_its_zones_tier_speed_limit_and_patches_in_every_command() {
    let community = Community::new();
    let got = community.run("get surf_pad").succeeded().stdout;
    assert_eq!(
        got,
        "surf_pad: from main.fastdl.me, tier 1, zones from bhopppp/Shavit-Surf-Timer, sv_maxvelocity 5000\n"
    );
    community.mirror.requests();
    std::fs::remove_dir_all(community.sandbox.path("data/library")).unwrap();

    let info = community.json("info surf_pad");
    let cvars = json!({ "sv_maxvelocity": "5000", "sv_airaccelerate": "100", "sv_trigger_hurt": "0" });
    assert_eq!((&info["tier"], &info["cvars"], &info["zones"][0]["type"]), (&json!(1), &cvars, &json!("start")));
    assert_eq!(info["entities"], json!({ "worldspawn": 1, "func_wall": 1, "info_player_start": 1 }));
    assert_eq!(community.json("info data/maps/surf_pad.bsp"), info);
    community.sandbox.write("a.csv", "ticks,yaw,keys\n120,0,forward");
    community.run("sim surf_pad --input a.csv --record a.replay").succeeded();
    let verdict = community.json("verify a.replay");
    assert_eq!((&verdict["finished"], &verdict["ranked"]), (&json!(true), &json!(true)), "{verdict}");
    community.run("get surf_pad").succeeded();
    assert_eq!(community.mirror.requests(), []);
}

#[test]
fn a_maps_own_zone_list_is_best_and_the_players_edits_win_only_in_the_game() {
    let community = Community::updated();
    let zones = |x: i32| json!([{"type": "start", "point_a": [x, 0, 0], "point_b": [99, 9, 9]}, {"type": "end", "point_a": [1, 1, 1], "point_b": [2, 2, 2]}]);
    community.mirror.serve(&format!("{SURF_ZONES}/z/surf_pad.json"), zones(-11).to_string());
    assert_eq!(community.json("get surf_pad")[0]["zones_from"], "PMArkive/surf-zones");
    community.sandbox.write("data/zones/surf_pad.json", zones(-22).to_string());
    let data = community.sandbox.data();
    let maps = [data.load_options(), data.with_player_files(data.load_options())]
        .map(|it| load("surf_pad".as_ref(), &it).unwrap());
    assert_eq!(maps.each_ref().map(|map| map.zones[0].bounds.min.x), [-11.0, -22.0]);
    assert_eq!(maps[0].cvars, maps[1].cvars);
}

#[test]
fn zones_from_another_build_are_used_only_if_they_fit() {
    let community = Community::updated();
    assert_eq!(community.json("get csgo")[0]["zones_from"], "Sayt123/SurfZones");
    let moved = community.run("get moved").succeeded();
    assert!(moved.stdout.contains("no zones") && moved.stderr.contains("their start has no floor"), "{}", moved.stderr);
    assert_eq!(community.json("maps moved")[0]["has_zones"], false);
}

#[test]
fn a_dropped_in_map_gets_the_lists_zones_by_its_name_if_they_fit() {
    let community = Community::new();
    let zone_count = |call: &str| community.json(call)["zones"].as_array().unwrap().len();
    for name in ["Surf_Pad", "surf_pad_hooked"] {
        community.sandbox.write(&format!("elsewhere/{name}.bsp"), sample().bytes());
    }
    assert_eq!(zone_count("info elsewhere/Surf_Pad.bsp"), 0);
    community.run("maps --update").succeeded();
    assert!(zone_count("info elsewhere/Surf_Pad.bsp") >= 4);
    assert_eq!(community.json("info elsewhere/Surf_Pad.bsp")["cvars"]["sv_maxvelocity"], "5000");
    assert_eq!(zone_count("info elsewhere/Surf_Pad.bsp --patches elsewhere"), 0);
    let hooked = community.json("info elsewhere/surf_pad_hooked.bsp");
    assert!(hooked["zones"] == json!([]) && hooked["warnings"].to_string().contains("no trigger for their end zone"));
}

#[test]
fn the_library_uses_surftimers_spawns() {
    let community = Community::updated();
    community.run("get surf_pad_csgo").succeeded();
    let spawn = json!({ "origin": [-180.0, 30.0, 1.0], "angles": [0.0, 45.0, 0.0] });
    assert_eq!(community.json("info surf_pad_csgo")["spawn"], spawn);
}

#[test]
fn a_dropped_in_copy_of_an_installed_map_is_that_map_whatever_its_name_and_packed_or_not() {
    let community = Community::updated();
    let own_list = r#"[{"type": "start", "point_a": [-250, -50, 0], "point_b": [-150, 50, 99]},
        {"type": "end", "point_a": [0, -50, 0], "point_b": [50, 50, 99]}]"#;
    community.mirror.serve(&format!("{SURF_ZONES}/z/surf_pad.json"), own_list);
    community.run("get surf_pad").succeeded();
    community.mirror.requests();
    community.sandbox.write("elsewhere/surf_pad.bsp", pad().bytes());
    community.sandbox.write("elsewhere/download(1).bsp.bz2", bzip2(&pad().bytes()));
    let installed = community.json("info surf_pad");
    assert_eq!(installed["zones_from"], "PMArkive/surf-zones");
    // The second time, the packed file is read from its unpacked copy.
    for file in ["surf_pad.bsp", "download(1).bsp.bz2", "download(1).bsp.bz2"] {
        assert_eq!(community.json(&format!("info elsewhere/{file}")), installed, "{file}");
    }
    community.sandbox.write("a.csv", "ticks,yaw,keys\n120,0,forward");
    community.run("sim elsewhere/download(1).bsp.bz2 --input a.csv --record a.replay").succeeded();
    assert_eq!(community.json("verify a.replay --map surf_pad")["ranked"], true);

    let data = community.sandbox.data();
    let in_the_window = |map: &std::path::Path| {
        let level = Level::new(load(map, &data.with_player_files(Default::default())).unwrap());
        (level.map().name.clone(), level.zones().to_vec(), level.map().entities.clone(), level.map().cvars.clone())
    };
    assert_eq!(
        in_the_window(&community.sandbox.path("elsewhere/download(1).bsp.bz2")),
        in_the_window("surf_pad".as_ref())
    );
    assert_eq!(community.mirror.requests(), []);
}

#[test]
fn a_listed_file_that_was_never_installed_gets_all_that_the_lists_have() {
    let (installing, dropping) = (Community::updated(), Community::updated());
    installing.run("get surf_pad_csgo").succeeded();
    dropping.sandbox.write("surf_pad_csgo.bsp", pad().bytes());
    let dropped = dropping.json("info surf_pad_csgo.bsp");
    assert_eq!(dropped, installing.json("info surf_pad_csgo"));
    assert!(dropped["entities"]["weapon_awp"].is_null() && dropped["cvars"]["sv_trigger_hurt"] == "0");
    dropping.sandbox.write("surf_pad.bsp", pad().bytes());
    assert!(dropping.json("info surf_pad.bsp")["warnings"].to_string().contains("`wishdir get surf_pad` fetches them"));
    assert_eq!(dropping.mirror.requests(), []);
}

#[test]
fn only_asking_for_lists_or_a_listed_map_sends_a_request() {
    let community = Community::updated();
    community.run("get surf_pda").refused(&["no map called `surf_pda`", "did you mean `surf_pad`"]);
    community.run("get pad").refused(&["3 maps match", "surf_pad_csgo"]);
    community.run("info surf_pad").refused(&["cannot find", "wishdir get"]);
    community.run("maps").succeeded();
    assert_eq!(community.mirror.requests(), []);
    let fresh = Community::new();
    assert!(fresh.run("maps").succeeded().stderr.contains("--update") && fresh.mirror.requests().is_empty());
}

#[test]
fn one_missing_map_does_not_stop_the_others_and_removing_leaves_nothing() {
    let community = Community::updated();
    community.run("get surf_gone surf_pad").refused(&["surf_gone", "404"]);
    assert_eq!(community.files_in("data/maps"), ["surf_pad.bsp", "surf_pad.bsp.setup"]);
    community.run("maps --remove surf_pad").succeeded();
    assert_eq!((community.files_in("data/maps"), community.files_in("data/downloads")), (vec![], vec![]));
}

#[test]
fn the_players_own_file_is_never_replaced_or_removed() {
    let community = Community::updated();
    let own = community.sandbox.write("data/maps/surf_pad.bsp", sample().bytes());
    community.run("get surf_pad").refused(&["in the way", "surf_pad.bsp"]);
    community.run("maps --remove surf_pad").refused(&["your own file"]);
    assert_eq!(std::fs::read(&own).unwrap(), sample().bytes());
}

#[test]
fn damaged_lists_and_setups_are_named_and_get_mends_them() {
    let community = Community::updated();
    community.run("get surf_pad").succeeded();
    community.sandbox.write("data/maps/surf_pad.bsp.setup", "{\"version\": 1, \"sha");
    community.sandbox.write("data/library/index.json", "");
    community.run("info surf_pad").refused(&["surf_pad.bsp.setup", "wishdir get"]);
    community.run("maps").refused(&["index.json", "--update"]);
    community.run("get surf_pad").succeeded();
    assert_eq!(community.json("info surf_pad")["tier"], 1);
}

#[test]
fn version_1_of_the_lists_an_installed_map_and_the_players_choices_open() {
    let (sandbox, folder) = (Sandbox::new(), fixture("library"));
    let run = |arguments: &[&str]| {
        let output = sandbox.command(arguments).arg("--json").env("WISHDIR_DATA_DIR", &folder).output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()
    };
    assert_eq!(run(&["maps", "box"])[0]["download_bytes"], 1000);
    for map in ["installed", &fixture("box.vmf")] {
        let info = run(&["info", map]);
        let read = [&info["tier"], &info["cvars"]["sv_maxvelocity"], &info["zones"][1]["min"]];
        assert_eq!(read, [&json!(2), &json!("5000"), &json!([56.0, 0.0, 0.0])], "{map}");
    }
    assert_eq!(run(&["info", "installed"])["entities"]["info_target"], 1);
    assert!(Choices::open(&DataFolder::at(&folder)).unwrap().favourites.contains("box"));
}
