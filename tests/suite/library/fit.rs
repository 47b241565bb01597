//! Whether zones that may be from another build fit a map.

use super::{CSGO, Community, LIST, list_row};
use crate::formats::make_bsp::{Bsp, SOLID, bzip2};
use crate::formats::make_vmf::{STONE, entity, solid, world};
use crate::support::{Ride, Sandbox, v};
use std::sync::Arc;
use wishdir::collision::Vec3;
use wishdir::map::{Track, ZoneKind};
use wishdir::{Buttons, Level, LevelOptions};

const FLOOR: ([i32; 3], [i32; 3]) = ([-400, -400, -64], [1400, 400, 0]);
const TRIGGER: &str = "TOOLS/TOOLSTRIGGER";

fn load(map_file: &str, map: &str, zones: &str) -> Arc<Level> {
    let sandbox = Sandbox::new();
    LevelOptions::new().zones(sandbox.write("zones", zones)).load(sandbox.write(map_file, map)).unwrap()
}

/// A start around the origin and an end from x = 800, in each form that a file can have.
fn in_every_form() -> [String; 5] {
    let influx = |kind, x0, x1| format!(r#""{kind}" {{ "type" "{kind}" "Mins" "{x0} -200 0" "Maxs" "{x1} 200 128" }}"#);
    let json =
        |kind, x0, x1| format!(r#"{{"type": "{kind}", "point_a": [{x0}, -200, 0], "point_b": [{x1}, 200, 128]}}"#);
    let list = format!("[{}, {}]", json("start", -200, 200), json("end", 800, 1200));
    [
        format!("\"Zones\"\n{{\n{}\n{}\n}}", influx("start", -200, 200), influx("end", 800, 1200)),
        "INSERT INTO mapzones (map, type, corner1_x, corner1_y, corner2_x, corner2_y, corner2_z) VALUES
         ('a', 0, -200, -200, 200, 200, 128), ('a', 1, 800, -200, 1200, 200, 128);"
            .into(),
        surftimer_table("('a', 1, -200, -200, 0, 200, 200, 128), ('a', 2, 800, -200, 0, 1200, 200, 128)"),
        format!(r#"{{"version": 1, "zones": {list}}}"#),
        list,
    ]
}

fn surftimer_table(rows: &str) -> String {
    format!(
        "INSERT INTO ck_zones (mapname, zonetype, pointa_x, pointa_y, pointa_z, pointb_x, pointb_y, pointb_z) VALUES {rows};"
    )
}

fn lacks_floor(map: &str, zones: &str) -> bool {
    load("a.vmf", map, zones).warnings().any(|warning| warning.contains("their start has no floor"))
}

#[test]
fn a_start_with_no_floor_is_noticed_in_every_form_of_file() {
    let (high, low) = (solid(2, FLOOR.0, FLOOR.1, STONE), solid(2, [-400, -400, -564], [1400, 400, -500], STONE));
    for zones in in_every_form() {
        assert!(!lacks_floor(&world(&high), &zones) && lacks_floor(&world(&low), &zones), "{zones}");
    }
}

#[test]
fn only_what_stops_a_player_fills_a_start_or_is_its_floor() {
    let [zones, ..] = in_every_form();
    let (floor, far) = (solid(2, FLOOR.0, FLOOR.1, STONE), solid(2, [5000; 3], [5064; 3], STONE));
    let filling = solid(3, [-300, -300, 0], [300, 300, 300], TRIGGER);
    for class in ["func_buyzone", "func_precipitation", "func_illusionary", "func_dustmotes"] {
        assert!(!lacks_floor(&(world(&floor) + &entity(class, &[], &filling)), &zones), "{class}");
        assert!(lacks_floor(&(world(&far) + &entity(class, &[], &floor)), &zones), "{class}");
    }
    let switched = |disabled| world(&far) + &entity("func_brush", &[("StartDisabled", disabled)], &floor);
    assert!(!lacks_floor(&switched("0"), &zones) && lacks_floor(&switched("1"), &zones));
}

/// A surf map whose start and end are on one platform, with `between` on it.
fn platform(between: &str, zones: &str) -> Arc<Level> {
    let items = format!(
        "Box(from: (-400, -400, -64), to: (400, 400, 0)), Box(from: (600, -400, -64), to: (1400, 400, 0)),
         Ramp(at: (0, 3000, 0), length: 1000, height: 300), Spawn(at: (0, 0, 1)), {between}"
    );
    load("a.ron", &crate::support::map_text(&items), zones)
}

const BRIDGE: &str = "Box(from: (400, 300, -64), to: (600, 400, 0)),";

#[test]
fn an_end_in_a_timers_file_that_can_be_walked_to_is_no_finish_and_the_player_is_told() {
    for zones in &in_every_form()[..3] {
        let level = platform(BRIDGE, zones);
        let mut ride = Ride::on(level.clone(), "", v(0.0, 0.0, 1.0), Vec3::ZERO);
        ride.simulation.place(wishdir::game::Placement { origin: v(700.0, 0.0, 1.0), view: ride.view }, Vec3::ZERO);
        assert_eq!(ride.hold(150, Buttons::FORWARD).ticks_of("finish"), [0; 0]);
        assert!(ride.origin.x > 1000.0 && ride.simulation.timer().is_running());
        let told = &level.map().for_the_player;
        assert!(
            matches!(&told[..], [only] if only.contains("1000,0,0 can be reached from the start on foot")),
            "{told:?}"
        );
    }
}

#[test]
fn the_players_own_list_keeps_such_an_end_with_a_warning() {
    for zones in &in_every_form()[3..] {
        let level = platform(BRIDGE, zones);
        assert!(
            level.has_zone(ZoneKind::End, Track::MAIN) && level.warnings().any(|warning| warning.contains("on foot"))
        );
    }
}

#[test]
fn an_end_is_kept_behind_a_gap_a_wall_a_teleport_or_a_zone_that_ends_the_run() {
    let [zones, ..] = in_every_form();
    let has_end = |between: &str| platform(&format!("{BRIDGE}{between}"), &zones).has_zone(ZoneKind::End, Track::MAIN);
    let wall = |height| format!("Box(from: (650, -400, 0), to: (700, 400, {height})),");
    assert!(platform("", &zones).has_zone(ZoneKind::End, Track::MAIN));
    assert!(has_end(&wall(100)) && !has_end(&wall(50)));
    let home = r#"Entity(class: "info_target", name: "home", at: (0, 0, 9)),"#;
    assert!(has_end(&format!(r#"{home} Teleport(from: (650, -500, 0), to: (652, 500, 200), target: "home")"#)));
    let guarded = surftimer_table(
        "('a', 1, -200, -200, 0, 200, 200, 128), ('a', 6, 650, -500, 0, 652, 500, 200), ('a', 2, 800, -200, 0, 1200, 200, 128)",
    );
    assert!(platform(BRIDGE, &guarded).has_zone(ZoneKind::End, Track::MAIN));
}

#[test]
fn the_library_drops_an_end_that_can_be_walked_to_and_passes_over_zones_that_have_no_other() {
    let steep = Bsp::new().slope([512.0, 0.0, -2000.0], [1024.0, 512.0, -2000.0], 200.0);
    let map = steep.brush([-256.0, -256.0, -16.0], [256.0, 256.0, 0.0], SOLID).model().bytes();
    let community = Community::new();
    let names = ["surf_two_ends", "surf_one_end"];
    let rows = names.map(|name| list_row(name, &map)).concat();
    community.mirror.serve(LIST, format!("mapname,sha1,filesize,filesize_bz2,url\n{rows}"));
    let mut zones = vec!["('surf_two_ends', 2, 512, 0, -2100, 1024, 64, -1900)".to_owned()];
    for name in names {
        community.mirror.serve(&format!("main.fastdl.me/maps/{name}.bsp.bz2"), bzip2(&map));
        zones.push(format!("('{name}', 1, -240, -64, 0, -160, 64, 128), ('{name}', 2, 160, -64, 0, 240, 64, 128)"));
    }
    community.mirror.serve(&format!("{CSGO}/REPLACE_ALL_zones.sql"), surftimer_table(&zones.join(",")));

    assert!(community.run("get surf_two_ends").succeeded().stderr.contains("so it is no finish"));
    let info = community.json("info surf_two_ends");
    let ends: Vec<_> = info["zones"].as_array().unwrap().iter().filter(|zone| zone["type"] == "end").collect();
    assert!(matches!(ends[..], [only] if only["min"][2] == -2100.0), "{ends:?}");
    assert!(info["warnings"].to_string().contains("200,0,0 can be reached from the start on foot"));

    let one_end = community.run("get surf_one_end").succeeded();
    assert!(one_end.stdout.contains("no zones") && one_end.stderr.contains("on foot"), "{}", one_end.stderr);
}
