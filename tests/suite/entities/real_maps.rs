//! The entities of real maps, through `wishdir sim`. Places and speeds are those that the maps' own entities state.

use crate::support::{Row, Sandbox, assert_near, corpus, rows, v};
use wishdir::collision::{Shape, Vec3};

fn sim(map: &str, origin: Vec3, input: &str, extra: &[&str]) -> Vec<Row> {
    let sandbox = Sandbox::new();
    sandbox.write("input.csv", input);
    let (map, origin) = (corpus(&format!("maps/{map}")), format!("{},{},{}", origin.x, origin.y, origin.z));
    rows(
        &sandbox.run(&[&["sim", &map, "--input", "input.csv", "--origin", &origin], extra].concat()).succeeded().stdout,
    )
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_player_can_stand_and_walk_at_the_spawn_of_every_source_map() {
    let maps = [
        "surf_beginner",
        "surf_tutorial_b2",
        "momtut",
        "surf_ramp_angles",
        "TriggerTests",
        "../redsky/surf_wip_redsky",
    ];
    let sandbox = Sandbox::new();
    sandbox.write("input.csv", "ticks,keys\n200,\n5,forward\n");
    for map in maps {
        let run = rows(
            &sandbox.run(&["sim", &corpus(&format!("maps/{map}.vmf")), "--input", "input.csv"]).succeeded().stdout,
        );
        assert!(
            run[199].text("on_ground") == "1"
                && run[199].origin() == run[198].origin()
                && run[204].number("speed") > 50.0,
            "{map}"
        );
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn surf_ski_2s_boosters_teleports_and_water_work() {
    // A push of 1,500 along -Y, from the second tick.
    let boosted = sim("surf_ski_2.bsp", v(-2989.0, 900.0, 2020.0), "ticks\n4\n", &[]);
    assert_near(boosted[3].number("y"), 900.0 - 3.0 * 22.5, 0.01);
    // A lift of 1,200 against a gravity of 800, from the second tick.
    let lifted = sim("surf_ski_2.bsp", v(3297.0, 1234.0, 0.0), "ticks\n21\n", &[]);
    assert_near(lifted[20].number("vz"), -12.0 + 20.0 * 6.0, 0.01);

    let jailed = sim("surf_ski_2.bsp", v(2500.0, -2500.0, -1800.0), "ticks\n1\n", &[]);
    assert!(jailed[0].has_event("teleport") && jailed[0].origin() == v(-463.0, 3264.0, 572.0));

    // In the pool a player starts to sink by 5 × 48 × 0.015 a tick, and not by gravity's 12.
    let swimming = sim("surf_ski_2.bsp", v(-1200.0, -800.0, -1700.0), "ticks,keys\n1,\n5,jump\n", &[]);
    assert_near(swimming[0].number("vz"), -3.6, 0.01);
    assert!(swimming[5].number("z") > -1695.0);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn bhop_jump_extendeds_blocks_sink_until_the_player_meets_the_teleport() {
    let run = sim("bhop_jump_extended.bsp", v(-64.0, 989.0, 76.0), "ticks\n200\n", &[]);
    // 25 u/s for ten ticks.
    assert_near(run[2].number("z") - run[12].number("z"), 3.75, 0.01);
    assert!(run.iter().any(|row| row.has_event("teleport")));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn each_exit_of_surf_beginner_leads_to_the_next_stage() {
    // Where each stage's door is, the way to face it, and the destination that it names.
    let doors = [
        (v(-128.0, 1940.0, -383.0), 90, v(2528.0, 2240.0, 672.0)),
        (v(3920.0, 3968.0, -63.0), 0, v(1456.0, 272.0, 928.0)),
        (v(1400.0, 1312.0, 273.0), 180, v(2720.0, 5888.0, 832.0)),
        (v(-2700.0, 5888.0, -207.0), 180, v(-5792.0, -1632.0, 2736.0)),
        (v(1260.0, -1632.0, 721.0), 0, v(-2320.0, 104.0, 2392.0)),
        (v(-2320.0, 80.0, 593.0), 270, v(-5312.0, 640.0, 2784.0)),
    ];
    for (door, yaw, next) in doors {
        let run = sim(
            "surf_beginner.vmf",
            door,
            &format!("ticks,yaw,keys\n60,{yaw},forward\n"),
            &["--zones", &corpus("zones/surf_beginner.json")],
        );
        assert_eq!(run.iter().find(|row| row.has_event("teleport")).map(Row::origin), Some(next));
        assert!(run.iter().any(|row| row.has_event("stage")));
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn nothing_that_the_surf_maps_lack_affects_a_run() {
    for map in [
        "surf_beginner.vmf",
        "surf_ski_2.bsp",
        "surf_tutorial_b2.vmf",
        "surf_tutorial_b2.bsp",
        "surf_ramp_angles.bsp",
        "momtut.bsp",
    ] {
        let info = Sandbox::new().run(&["info", &corpus(&format!("maps/{map}")), "--json"]).succeeded().json();
        assert_eq!(info["affects_run"], serde_json::json!([]), "{map}");
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_terrain_of_a_compiled_map_is_solid_from_above() {
    let level = wishdir::load_level(corpus("maps/de_chakalaka.bsp")).unwrap();
    let meshes = level
        .world()
        .parts()
        .iter()
        .filter_map(|part| if let Shape::Mesh(mesh) = &part.shape { Some(mesh) } else { None });
    let triangles = meshes.flat_map(|mesh| mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)));
    let floors = triangles.filter(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero().z > 0.7);
    // The file has seven displacements of 512 triangles on faces that look up, and six on faces that look down.
    assert_eq!(floors.count(), 7 * 512);
}
