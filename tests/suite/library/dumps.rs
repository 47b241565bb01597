//! Zones as hosts have them: bhoptimer's table, all of SurfTimer's, and whole dumps of a database.

use crate::formats::make_vmf::{STONE, solid, world};
use crate::support::{Ride, Sandbox, assert_near, corpus, v};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use wishdir::collision::Vec3;
use wishdir::game::Start;
use wishdir::map::{Track, Zone, ZoneKind, ZoneTarget, read_zones, save_zones, zones_by_map};
use wishdir::{Buttons, Level, LevelOptions, View};

fn try_lane(sql: impl AsRef<[u8]>) -> Result<Arc<Level>, String> {
    let sandbox = Sandbox::new();
    let map = sandbox.write("lane.vmf", world(&solid(2, [-2000, -2000, -64], [9000, 2000, 0], STONE)));
    LevelOptions::new().zones(sandbox.write("zones.sql", sql)).load(map).map_err(|error| error.to_string())
}

/// A flat floor with these zones.
#[track_caller]
fn lane(sql: impl AsRef<[u8]>) -> Arc<Level> {
    try_lane(sql).unwrap_or_else(|error| panic!("{error}"))
}

fn at_the_start(level: Arc<Level>) -> Ride {
    Ride::on(level, "", v(0.0, 0.0, 1.0 / 32.0), Vec3::ZERO)
}

/// In the air after the start, with no gravity.
fn gliding(level: Arc<Level>, speed: f32) -> Ride {
    Ride::on(level, "sv_gravity=0", v(300.0, 0.0, 10.0), v(speed, 0.0, 0.0))
}

/// A start around the origin, a zone of this type from x = 600 to 1000, and an end from 1400.
fn bhoptimer(middle_type: u32, data: u32) -> String {
    format!(
        "INSERT INTO mapzones (map, type, corner1_x, corner1_y, corner1_z, corner2_x, corner2_y, corner2_z, \
         destination_x, data) VALUES ('lane', 0, -200, -400, 0, 200, 400, 200, 0, 0),
         ('lane', {middle_type}, 600, -400, 0, 1000, 400, 200, 5, {data}), ('lane', 1, 1400, -400, 0, 1800, 400, 200, 0, 0);"
    )
}

/// The same in SurfTimer's table.
fn surftimer(middle_type: u32, prespeed: u32) -> String {
    format!(
        "INSERT INTO ck_zones (mapname, zonetype, zonetypeid, pointa_x, pointa_y, pointa_z, pointb_x, pointb_y, \
         pointb_z, zonegroup, targetname, prespeed) VALUES ('lane', 1, 0, -200, -400, 0, 200, 400, 200, 0, 'player', 350),
         ('lane', {middle_type}, 0, 600, -400, 0, 1000, 400, 200, 0, 'player', {prespeed}),
         ('lane', 2, 0, 1400, -400, 0, 1800, 400, 200, 0, 'player', 350);\n"
    )
}

pub fn spawns(rows: &str) -> String {
    format!(
        "INSERT INTO ck_spawnlocations (mapname, pos_x, pos_y, pos_z, ang_x, ang_y, ang_z, vel_x, zonegroup, stage, \
         teleside) VALUES {rows};\n"
    )
}

#[test]
fn bhoptimers_numbers_are_its_own_and_a_table_with_speedlimit_has_the_surf_timers() {
    let expected = "respawn stop slay freestyle customspeedlimit teleport customspawn - slide airaccel stage - gravity \
                    speedmod nojump autobhop";
    for (number, name) in (2..).zip(expected.split(' ')) {
        let read = zones_by_map(&bhoptimer(number, 2)).unwrap().remove("lane").unwrap();
        match name {
            "-" => assert!(read.zones.len() == 2 && read.faults[0].contains("not supported"), "{number}"),
            _ => assert_eq!((read.zones[1].kind.name(), read.faults.len()), (name, 0)),
        }
    }
    let surf_table = "CREATE TABLE mapzones (map TEXT, type INT, corner1_x REAL, speedlimit INT);";
    assert_eq!(lane(surf_table.to_owned() + &bhoptimer(2, 2)).zones()[1].kind, ZoneKind::Stage);
}

#[test]
fn a_bhoptimer_stage_takes_a_split_and_its_stop_and_respawn_zones_allow_no_finish() {
    let events = |middle_type| {
        let mut ride = at_the_start(lane(bhoptimer(middle_type, 2)));
        ride.hold(600, Buttons::FORWARD);
        ["stage", "finish"].map(|event| ride.ticks_of(event).len())
    };
    assert_eq!([12, 3, 2].map(events), [[1, 1], [0, 0], [0, 0]]);
}

#[test]
fn a_bhoptimer_stage_is_crossed_at_full_speed() {
    assert_eq!(gliding(lane(bhoptimer(12, 2)), 2000.0).wait(30).speed(), 2000.0);
}

#[test]
fn surftimers_zones_forbid_jumping_and_ducking_and_limit_speed() {
    let inside = |middle_type, buttons| {
        let mut ride = Ride::on(lane(surftimer(middle_type, 500)), "", v(800.0, 0.0, 1.0 / 32.0), Vec3::ZERO);
        ride.hold(40, buttons);
        (ride.ticks_of("jump").len(), ride.ducked)
    };
    assert_eq!([inside(9, Buttons::JUMP), inside(9, Buttons::DUCK)], [(0, false), (0, true)]);
    assert_eq!([inside(10, Buttons::JUMP), inside(10, Buttons::DUCK)], [(1, false), (0, false)]);
    assert_near(gliding(lane(surftimer(11, 500)), 2000.0).wait(20).speed(), 500.0, 0.01);
    assert!(lane(surftimer(12, 0)).warnings().any(|warning| warning.contains("type 12")));
}

#[test]
fn a_surftimer_start_gives_the_player_its_targetname() {
    let named = surftimer(4, 0).replacen("'player'", "'level_1'", 1);
    let identity = at_the_start(lane(named)).wait(1).simulation.saved_state().identity;
    assert_eq!(identity.unwrap().0, "level_1");
}

#[test]
fn surftimers_spawns_say_where_a_track_and_a_stage_begin_and_how_the_player_faces() {
    let rows = "('lane', -9, -9, 1, 0, 0, 0, 0, 0, 1, 1), ('lane', -8, -8, 1, 0, 0, 0, 0, 0, 0, 0),
                ('lane', 150, -300, 1, 12.5, 90, 0, 0, 0, 1, 0), ('LANE', 700, 50, 1, 0, -45, 0, 0, 0, 2, 1)";
    // A dump has its tables in the order of their names.
    let level = lane(spawns(rows) + &surftimer(3, 0));
    let [start, stage] = [1, 2].map(|stage| level.placement(&Start { stage, ..Start::default() }));
    assert_eq!((start.origin, start.view), (v(150.0, -300.0, 1.0), View { pitch: 12.5, yaw: 90.0 }));
    assert_eq!((stage.origin, stage.view.yaw), (v(700.0, 50.0, 1.0), -45.0));
    assert_eq!(level.warnings().count(), 0);

    let sandbox = Sandbox::new();
    save_zones(&sandbox.path("own.json"), level.zones()).unwrap();
    assert_eq!(read_zones(&sandbox.path("own.json"), &mut Vec::new()).unwrap(), level.zones());
}

#[test]
fn a_spawn_that_cannot_be_used_is_reported() {
    let rows = "('lane', 0, 0, 1, 0, 0, 0, 0, 3, 1, 0),\n('lane', 9, 9, 1, 0, 0, 0, 250, 0, 1, 0),\n\
                ('lane', 1e30, 0, 1, 0, 0, 0, 0, 0, 1, 1)";
    let warnings = lane(spawns(rows) + &surftimer(4, 0)).warnings().collect::<String>();
    for words in ["line 1 is left out: its track or stage has no zone", "line 2 has a velocity", "line 3 is left out"] {
        assert!(warnings.contains(words), "{warnings}");
    }
    assert!(try_lane(spawns(rows)).map(drop).unwrap_err().contains("none of its zones"));
}

/// As mysqldump 9.6 and sqlite3 3.40 wrote one database. It has a bhoptimer table, a backup of that, players whose names
/// hold quotes, backslashes and SQL, and a trigger that would add a stop zone.
pub const DUMPS: [&str; 2] =
    [include_str!("../../fixtures/dumps/mysql.sql"), include_str!("../../fixtures/dumps/sqlite.sql")];

#[test]
fn a_whole_dump_gives_the_same_zones_from_mysql_and_from_sqlite() {
    for dump in DUMPS {
        let level = lane(dump);
        let kinds: Vec<&str> = level.zones().iter().map(|zone| zone.kind.name()).collect();
        assert_eq!(kinds, ["start", "stage", "end", "customspawn"]);
        assert_eq!(level.zones()[1].bounds.max, v(1000.5, 400.0, 200.0));
        assert_eq!(level.zones()[2].target, Some(ZoneTarget::Name(r"it's\the end\".into())));
        assert_eq!(level.spawn().origin, v(-100.0, 50.0, 1.0));
        assert!(level.warnings().any(|warning| warning.contains("rows in `backup` are left out")));
    }
}

#[test]
fn a_dump_that_is_cut_off_in_another_table_and_a_database_itself_are_refused() {
    for dump in DUMPS {
        let cut = &dump[..dump.rfind("(1,'lane',5").unwrap() + 4];
        assert!(try_lane(cut).map(drop).unwrap_err().contains("cut off"));
    }
    assert!(try_lane(b"SQLite format 3\0\x10\0").map(drop).unwrap_err().contains("sqlite3 FILE .dump"));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_map_of_a_real_bhoptimer_table_gives_its_stages() {
    let text = std::fs::read_to_string(corpus("more-zones/bhoptimer-mapzones.sql")).unwrap();
    // By map, the track and number of each row of type 12, apart for those that have no corners.
    let (mut stages, mut without_corners) = (BTreeMap::<String, BTreeSet<(u32, u32)>>::new(), 0);
    for row in text.split_once("VALUES (").unwrap().1.split("),(") {
        let cells: Vec<&str> = row.split(',').map(|cell| cell.trim_matches([' ', '\''])).collect();
        let of_map = stages.entry(cells[1].to_lowercase()).or_default();
        if cells[4..10].iter().all(|cell| *cell == "0") {
            without_corners += 1;
        } else if cells[2] == "12" {
            of_map.insert((cells[3].parse().unwrap(), cells[14].parse().unwrap()));
        }
    }
    let read = zones_by_map(&text).unwrap();
    assert_eq!((read.len(), stages.len()), (608, 608));
    for (name, map) in &read {
        let read_stages = map.zones.iter().filter(|zone| zone.kind == ZoneKind::Stage);
        assert_eq!(
            read_stages.map(|zone| (zone.track.0, zone.number)).collect::<BTreeSet<_>>(),
            stages[name],
            "{name}"
        );
    }
    let faults: Vec<&String> = read.values().flat_map(|map| &map.faults).collect();
    assert!(faults.len() == without_corners && faults.iter().all(|fault| fault.ends_with("it has no corners")));

    let options = LevelOptions::new().zones(corpus("more-zones/bhoptimer-mapzones.sql"));
    let beginner = options.load(corpus("maps/surf_beginner.vmf")).unwrap();
    assert_eq!((beginner.stages(Track::MAIN).count(), beginner.map().for_the_player.len()), (7, 0));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_real_spawns_lie_in_the_real_zones() {
    let zones = "mirror/raw.githubusercontent.com/Sayt123/SurfZones/HEAD/Zones/REPLACE_ALL_zones.sql";
    let both =
        [zones, "more-zones/surftimer-spawnlocations.sql"].map(|file| std::fs::read_to_string(corpus(file)).unwrap());
    let maps = zones_by_map(&both.join("\n")).unwrap();
    let is_main_start = |zone: &&Zone| zone.kind == ZoneKind::Start && zone.track.is_main();
    let alpine = maps["surf_alpine"].zones.iter().find(is_main_start).unwrap();
    assert_eq!((alpine.destination, alpine.yaw), (Some(v(-1107.14, 128.426, 757.031)), Some(-0.967_982)));
    // The rows of surf_alpine have stage 0, those of surf_yay stage 1, and those of surf_royal stage 5.
    for (name, kind, number) in
        [("surf_alpine", ZoneKind::Start, 0), ("surf_yay", ZoneKind::Start, 0), ("surf_royal", ZoneKind::Stage, 5)]
    {
        let holds_its_spawn =
            |zone: &&Zone| zone.destination.is_some_and(|spawn| zone.bounds.grown(Vec3::ONE).contains(spawn));
        let zone = maps[name].zones.iter().find(holds_its_spawn).unwrap();
        assert_eq!((zone.kind, zone.number), (kind, number), "{name}");
    }
}
