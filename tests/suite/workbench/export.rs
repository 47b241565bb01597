//! Exported maps, read back as text by the compiler's rules and as maps by the game.

use super::CLEAN;
use crate::support::{Sandbox, map_text, rows, v};
use bevy::math::DVec3;
use regex::Regex;
use wishdir::collision::{Bounds, Vec3};
use wishdir::map::{SHIPPED_MAPS, Track, ZoneKind};

struct Side {
    points: [DVec3; 3],
    normal: DVec3,
    axes: [DVec3; 2],
    material: String,
}

impl Side {
    fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.points[0])
    }
}

fn numbers(text: &str) -> Vec<f64> {
    text.split(['(', ')', '[', ']', ' ']).filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

fn brushes_of(vmf: &str) -> Vec<Vec<Side>> {
    let side = Regex::new(r#""plane" "(.*)"\s+"material" "(.*)"\s+"uaxis" "(.*)"\s+"vaxis" "(.*)""#).unwrap();
    let read = |found: regex::Captures| {
        let points = [0, 3, 6].map(|first| DVec3::from_slice(&numbers(&found[1])[first..]));
        let normal = (points[0] - points[1]).cross(points[2] - points[1]).normalize();
        Side {
            points,
            normal,
            axes: [3, 4].map(|it| DVec3::from_slice(&numbers(&found[it]))),
            material: found[2].into(),
        }
    };
    vmf.split("\tsolid\r\n").skip(1).map(|solid| side.captures_iter(solid).map(read).collect()).collect()
}

/// Where three of its planes meet without being outside any other.
fn corners_of(sides: &[Side]) -> Vec<DVec3> {
    let mut corners: Vec<DVec3> = Vec::new();
    for (i, a) in sides.iter().enumerate() {
        for (j, b) in sides.iter().enumerate().skip(i + 1) {
            for c in &sides[j + 1..] {
                let term = |a: &Side, b: &Side, c: &Side| b.normal.cross(c.normal) * a.normal.dot(a.points[0]);
                let volume = a.normal.dot(b.normal.cross(c.normal));
                let corner = (term(a, b, c) + term(b, c, a) + term(c, a, b)) / volume;
                let is_inside = volume.abs() > 1e-7 && sides.iter().all(|side| side.height_of(corner) < 1e-7);
                if is_inside && corners.iter().all(|known| known.distance(corner) > 0.01) {
                    corners.push(corner);
                }
            }
        }
    }
    corners
}

#[track_caller]
fn assert_the_compiler_takes(sides: &[Side]) {
    assert!((4..=128).contains(&sides.len()));
    let corners = corners_of(sides);
    // Each edge has two faces, so Euler's formula holds only for a closed brush.
    let on = |side: &Side| corners.iter().filter(|&&corner| side.height_of(corner).abs() < 1e-6).count();
    assert_eq!(corners.len() + sides.len(), sides.iter().map(on).sum::<usize>() / 2 + 2, "{corners:?}");
    for corner in &corners {
        assert!(corner.abs().max_element() < 16384.0 && corner.distance(corner.round()) < 0.01, "{corner}");
    }
    for (index, side) in sides.iter().enumerate() {
        assert!(on(side) >= 3, "a side has no face");
        assert!(side.points.iter().all(|point| *point == point.round()));
        let is_same_plane = |other: &Side| other.points.iter().all(|&point| side.height_of(point).abs() < 1e-6);
        assert!(!sides[..index].iter().any(is_same_plane), "a plane is there twice");
        assert!(side.axes[0].cross(side.axes[1]).dot(side.normal).abs() > 0.999, "a texture is stretched");
    }
}

fn exported(sandbox: &Sandbox, map: &str, extra: &[&str]) -> String {
    sandbox.run(&[&["export", map, "--out", "out.vmf"], extra].concat()).succeeded();
    std::fs::read_to_string(sandbox.path("out.vmf")).unwrap()
}

#[test]
fn every_exported_brush_is_closed_convex_and_on_the_grid_within_a_sealed_sky_box() {
    let origin = Regex::new(r#""origin" "(.*)""#).unwrap();
    for (name, _) in SHIPPED_MAPS {
        let vmf = exported(&Sandbox::new(), name, &[]);
        let brushes = brushes_of(&vmf);
        brushes.iter().for_each(|sides| assert_the_compiler_takes(sides));

        let (sky, others): (Vec<_>, Vec<_>) = brushes.iter().partition(|sides| sides[0].material.contains("SKYBOX"));
        let extent =
            |corners: Vec<DVec3>| [DVec3::min, DVec3::max].map(|end| corners.iter().copied().reduce(end).unwrap());
        let walls: Vec<[DVec3; 2]> = sky.iter().map(|sides| extent(corners_of(sides))).collect();
        let [low, high] = extent(walls.concat());
        let [inner_low, inner_high] = [low + 32.0, high - 32.0];
        let volume = |[low, high]: [DVec3; 2]| (high - low).element_product();
        let shell = volume([low, high]) - volume([inner_low, inner_high]);
        assert!((walls.iter().copied().map(volume).sum::<f64>() - shell).abs() < 1.0, "{name} leaks");
        let origins = origin.captures_iter(&vmf).map(|found| DVec3::from_slice(&numbers(&found[1])));
        for point in origins.chain(others.iter().flat_map(|sides| corners_of(sides))) {
            assert!(point.clamp(inner_low, inner_high).distance(point) < 0.01, "{name}: {point} is outside");
        }
        assert!(!vmf.contains("momentum") && vmf.contains("info_player_terrorist"), "{name}");
    }
}

#[test]
fn each_shipped_map_comes_back_with_no_seam_and_the_bot_finishes_it() {
    for (name, _) in SHIPPED_MAPS {
        let sandbox = Sandbox::new();
        exported(&sandbox, name, &[]);
        let report = sandbox.run(&["check", "out.vmf", "--json", "--all"]).succeeded().json();
        assert_eq!(report["findings"], serde_json::json!([]), "{name}");
        sandbox.run(&["solve", "out.vmf", "--out", "bot.replay", "--work", "60"]).succeeded();
        let zones = |map| sandbox.run(&["info", map, "--json"]).json()["zones"].as_array().unwrap().clone();
        assert_eq!(zones("out.vmf").len(), zones(name).iter().filter(|zone| zone["type"] != "respawn").count());
    }
}

#[test]
fn a_fall_stops_the_player_at_the_start_of_their_own_stage() {
    let sandbox = Sandbox::new();
    let stage = "Box(from: (0, 3000, -32), to: (256, 3256, 0)), Zone(kind: Stage, number: 2, from: (0, 3000, 0), to: (256, 3256, 99)),";
    sandbox.write("map.ron", map_text(&format!("{CLEAN}{stage}")));
    exported(&sandbox, "map.ron", &[]);
    sandbox.write("off.csv", "ticks,yaw,keys\n90,90,forward\n200,,\n");
    for (start, home) in [("128,3128,1", [128.0, 3128.0]), ("-400,0,1", [-256.0, 0.0])] {
        let run = rows(&sandbox.run(&["sim", "out.vmf", "--input", "off.csv", "--origin", start]).succeeded().stdout);
        let back = run.iter().rfind(|row| row.has_event("teleport")).unwrap();
        assert_eq!([back.number("x"), back.number("y")], home);
        assert!(back.number("speed") < 1.0 && back.number("vz").abs() < 20.0);
    }
}

#[test]
fn a_booster_points_the_same_way_along_a_map_that_had_to_be_turned() {
    let sandbox = Sandbox::new();
    let items = "Box(from: (0, -99, -32), to: (36000, 99, 0)), Spawn(at: (50, 0, 1)),
        Booster(from: (0, -99, 0), to: (200, 99, 99), velocity: (1000, 0, 300)),";
    sandbox.write("long.ron", map_text(items));
    assert!(sandbox.run(&["export", "long.ron", "--out", "out.vmf"]).succeeded().stderr.contains("turned by 30°"));
    sandbox.write("wait.csv", "ticks\n3\n");
    let last = rows(&sandbox.run(&["sim", "out.vmf", "--input", "wait.csv"]).stdout).pop().unwrap();
    assert!(
        (last.number("vy").atan2(last.number("vx")).to_degrees() - 30.0).abs() < 0.01 && last.number("speed") > 900.0
    );
}

#[test]
fn only_the_ramps_can_be_exported_and_they_stay_where_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(CLEAN));
    let brushes = brushes_of(&exported(&sandbox, "map.ron", &["--ramps"]));
    assert_eq!(brushes.iter().map(Vec::len).collect::<Vec<_>>(), [5, 5]);
    assert!(
        brushes
            .iter()
            .all(|sides| corners_of(sides).iter().any(|it| it.distance(DVec3::new(1024.0, -160.0, -32.0)) < 0.01))
    );
}

#[test]
fn what_cannot_be_exported_is_refused_or_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.ron", map_text("Box(from: (0, 0, -32), to: (40000, 40000, 0)),"));
    sandbox.run(&["export", "huge.ron", "--out", "out.vmf"]).refused(&["40000 by 40000", "huge.ron"]);
    sandbox.run(&["export", "huge.ron", "--out", "out.vmf", "--ramps"]).refused(&["no `Ramp`"]);
    sandbox.run(&["export", "surf_basics", "--out", "out.bsp"]).refused(&[".vmf"]);
    let odd = "Zone(kind: NoJump, from: (0, 0, 0), to: (9, 9, 9)), Box(from: (0, 900, 0), to: (99, 999, 0.2)),";
    sandbox.write("odd.ron", map_text(&format!("{CLEAN}{odd}")));
    let warnings = sandbox.run(&["export", "odd.ron", "--out", "out.vmf"]).succeeded().stderr;
    assert!(warnings.contains("nojump zones are left out") && warnings.contains("line 9 is left out"), "{warnings}");
    sandbox.run(&["export", "out.vmf", "--out", "again.vmf"]).refused(&["only a RON map"]);
}

#[test]
fn a_teleport_that_keeps_the_view_is_exported_without_the_flag_that_css_takes_for_vehicles() {
    let sandbox = Sandbox::new();
    let items = r#"Box(from: (-500, -500, -64), to: (500, 500, 0)),
        Entity(class: "info_target", name: "out", at: (300, 0, 100), angles: (0, 90, 0)),
        Entity(class: "trigger_teleport", keys: {"target": "out", "spawnflags": "33"}, items: [Box(from: (-50, -50, 0), to: (50, 50, 99))]),"#;
    sandbox.write("map.ron", map_text(items));
    sandbox.run(&["export", "map.ron", "--out", "map.vmf"]).succeeded();
    let level = wishdir::load_level(sandbox.path("map.vmf")).unwrap();
    assert!(!level.map().entities.iter().any(|entity| entity.has_flag(32)));
    let mut simulation = wishdir::Simulation::new(level, Default::default());
    simulation.step(wishdir::Command::default());
    assert_eq!(simulation.events(), [wishdir::Event::Teleport { view: None }]);
}

/// Exports a RON map, and gives the warnings and the level that the VMF loads as.
fn export_and_load(map: &str) -> (String, std::sync::Arc<wishdir::Level>) {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map);
    let warnings = sandbox.run(&["export", "map.ron", "--out", "map.vmf"]).succeeded().stderr;
    (warnings, wishdir::load_level(sandbox.path("map.vmf")).unwrap())
}

fn origins_of(level: &wishdir::Level, class: &str) -> Vec<Vec3> {
    level.map().entities.iter().filter(|entity| entity.class == class).map(|entity| entity.origin()).collect()
}

#[test]
fn no_kind_of_teleport_is_exported_for_vehicles_only() {
    let teleports = r#"Zone(kind: Teleport, from: (0, 900, 0), to: (99, 999, 99), destination: (0, 0, 8)),
        Teleport(from: (0, 1900, 0), to: (99, 1999, 99), target: "start", stop: true),
        Entity(class: "trigger_momentum_teleport", keys: {"target": "start", "spawnflags": "33"}, items: [Box(from: (0, 2900, 0), to: (99, 2999, 99))]),"#;
    let (_, level) = export_and_load(&map_text(&format!("{CLEAN}{teleports}")));
    let teleports: Vec<_> = level.map().entities.iter().filter(|entity| entity.class == "trigger_teleport").collect();
    assert!(teleports.len() >= 4 && teleports.iter().all(|teleport| teleport.has_flag(1) && !teleport.has_flag(32)));
}

#[test]
fn each_team_gets_sixteen_spawns_apart_on_the_starts_floor_and_clear_of_walls_and_boosters() {
    let obstacles = "Box(from: (-200, -192, 0), to: (-190, 192, 200)),
        Booster(from: (-512, 100, 0), to: (0, 192, 99), velocity: (0, 0, 500)),";
    let (warnings, level) = export_and_load(&map_text(&format!("{CLEAN}{obstacles}")));
    assert_eq!(warnings, "");
    let teams = ["info_player_terrorist", "info_player_counterterrorist"].map(|class| origins_of(&level, class));
    assert_eq!([teams[0].len(), teams[1].len()], [16, 16]);
    let spawns = teams.concat();
    let free_floor = Bounds::between(v(-512.0, -192.0, 0.5), v(-200.0 - 16.0, 100.0 - 16.0, 2.0));
    for (index, &spawn) in spawns.iter().enumerate() {
        assert!(free_floor.contains(spawn), "{spawn}");
        assert!(spawns[..index].iter().all(|&other| (other - spawn).abs().max_element() > 32.0), "{spawn}");
    }
}

#[test]
fn a_start_too_small_for_the_spawns_still_gets_them_with_a_warning() {
    let (warnings, level) =
        export_and_load(&map_text("Box(from: (-30, -30, -32), to: (30, 30, 0)), Spawn(at: (0, 0, 0)),"));
    assert!(warnings.contains("only 1 of the 32 spawns"), "{warnings}");
    assert_eq!(origins_of(&level, "info_player_terrorist"), [v(0.0, 0.0, 1.0); 16]);
}

#[test]
fn a_stage_has_one_name_with_the_words_of_both_shavit_timers_and_loads_as_that_stage() {
    let stage = "Zone(kind: Stage, number: 2, from: (2100, -512, -768), to: (2200, 512, -700)),";
    let (_, level) = export_and_load(&map_text(&format!("{CLEAN}{stage}")));
    let mut names = level.map().entities.iter().map(|entity| entity.name());
    assert!(names.any(|name| name.starts_with("mod_zone_checkpoint_2") && name.ends_with("stage_2")));
    assert_eq!(level.stages(Track::MAIN).collect::<Vec<_>>(), [1, 2]);
    assert!(!level.has_zone(ZoneKind::Checkpoint, Track::MAIN));
}

#[test]
fn a_cvar_that_css_lacks_gets_a_warning_wherever_the_map_sets_it() {
    let script = r#"Entity(class: "point_servercommand", name: "console"),
        Entity(class: "logic_auto", outputs: [("OnMapSpawn", "console,Command,sv_jump_impulse 400")]),"#;
    let cvars = r#"{"sv_gravity": 600, "sv_coyote_ticks": 5}"#;
    let (warnings, _) = export_and_load(&format!("(version: 1, cvars: {cvars}, items: [{CLEAN}{script}])"));
    assert!(warnings.contains("`sv_coyote_ticks`") && warnings.contains("`sv_jump_impulse`"), "{warnings}");
    assert!(!warnings.contains("sv_gravity"), "{warnings}");
}

#[test]
fn respawn_zones_on_a_map_with_no_start_share_one_destination() {
    let items = "Box(from: (-300, -300, -32), to: (300, 300, 0)), Spawn(at: (0, 0, 0)),
        Zone(kind: Respawn, from: (-900, -900, -500), to: (0, 900, -400)),
        Zone(kind: Respawn, from: (0, -900, -500), to: (900, 900, -400)),";
    let (_, level) = export_and_load(&map_text(items));
    assert_eq!(level.map().entities.iter().filter(|entity| entity.name() == "spawn").count(), 1);
}
