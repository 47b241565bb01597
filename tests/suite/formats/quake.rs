//! The `.map` files of TrenchBroom and J.A.C.K.

use super::{open, open_bytes, refusal};
use crate::support::{Sandbox, corpus, rows, usage_of, v};
use wishdir::collision::{Bounds, Contents};
use wishdir::game::Level;
use wishdir::map::{Track, ZoneKind};

/// A box in the Valve format, or in the older one. It takes eight lines.
fn brush([x, y, z]: [i32; 3], [far_x, far_y, far_z]: [i32; 3], texture: &str, is_valve: bool) -> String {
    let planes = [
        format!("( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )"),
        format!("( {far_x} 0 0 ) ( {far_x} 0 1 ) ( {far_x} 1 0 )"),
        format!("( 0 {y} 0 ) ( 0 {y} 1 ) ( 1 {y} 0 )"),
        format!("( 0 {far_y} 0 ) ( 1 {far_y} 0 ) ( 0 {far_y} 1 )"),
        format!("( 0 0 {z} ) ( 1 0 {z} ) ( 0 1 {z} )"),
        format!("( 0 0 {far_z} ) ( 0 1 {far_z} ) ( 1 0 {far_z} )"),
    ];
    let alignment = if is_valve { "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1" } else { "0 0 0 1 1" };
    format!("{{\n{}}}\n", planes.map(|plane| format!("{plane} {texture} {alignment}\n")).concat())
}

fn entity(class: &str, keys: &str, brushes: &str) -> String {
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

pub fn sample(is_valve: bool) -> String {
    let brush = |from, to, texture| brush(from, to, texture, is_valve);
    let world =
        brush([-512, -256, -32], [2048, 256, 0], "wishdir/grid") + &brush([0, 256, 0], [64, 320, 99], "tools/clip");
    let boost = "\"OnStartTouch\" \"!activator,AddOutput,targetname a\"\n\"OnStartTouch#2\" \"!activator,AddOutput,basevelocity 0 0 400\"\n";
    [
        "// Game: Wishdir\n".to_owned(),
        entity("worldspawn", "", &world),
        entity("func_group", "", &brush([0, -900, -99], [99, -800, 0], "*water1")),
        entity("info_player_start", "\"origin\" \"-300 0 24\"\n\"angle\" \"90\"\n", ""),
        entity("trigger_multiple", boost, &brush([300, -256, 0], [332, 256, 99], "trigger")),
        entity("trigger_momentum_timer_stop", "", &brush([900, -256, 0], [999, 256, 300], "trigger")),
    ]
    .concat()
}

#[test]
fn brushes_tools_and_entities_load_from_either_format_and_a_brush_is_known_by_its_line() {
    for is_valve in [true, false] {
        let level = Level::new(open_bytes(sample(is_valve)).map);
        let parts = level.world().parts();
        assert_eq!(parts[0].shape.bounds(), Bounds::between(v(-512.0, -256.0, -32.0), v(2048.0, 256.0, 0.0)));
        assert_eq!(
            parts[..3].iter().map(|part| (part.id, part.contents)).collect::<Vec<_>>(),
            [(4, Contents::SOLID), (12, Contents::SOLID.union(Contents::CLIP)), (23, Contents::WATER)]
        );
        assert_eq!((level.spawn().origin, level.spawn().view.yaw), (v(-300.0, 0.0, 24.0), 90.0));
        assert!(level.has_zone(ZoneKind::End, Track::MAIN) && level.warnings().next().is_none());
    }
}

#[test]
fn a_trigger_acts_without_spawnflags_and_fires_its_numbered_outputs() {
    let sandbox = Sandbox::new();
    sandbox.write("course.map", sample(true).replace('\n', "\r\n"));
    sandbox.write("run.csv", "ticks,yaw,keys\n220,0,forward\n");
    let run = rows(&sandbox.run(&["sim", "course.map", "--input", "run.csv"]).succeeded().stdout);
    assert!(run.iter().any(|row| row.number("vz") > 380.0));
    assert_eq!(sandbox.run(&["info", "course.map", "--json"]).json()["format"], "map");
}

#[test]
fn a_fault_is_named_with_its_line() {
    let message = refusal(sample(true).replacen("( 2048 0 0 )", "( 2048 nought 0 )", 1));
    assert!(message.contains("`nought`") && message.ends_with("map:6"), "{message}");
    assert!(refusal(&sample(true)[..400]).contains("cut off"));
    let inside_out =
        open_bytes(sample(true).replace("( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )", "( -9 0 0 ) ( -9 0 1 ) ( -9 1 0 )"));
    assert!(inside_out.warnings[0].starts_with("brush 12 (line 12)"), "{:?}", inside_out.warnings);
}

#[test]
fn every_class_of_the_shipped_fgd_is_supported_and_the_game_configuration_names_it() {
    let read = |file| {
        std::fs::read_to_string(format!("{}/editors/trenchbroom/Wishdir/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let configuration: serde_json::Value = serde_json::from_str(&read("GameConfig.cfg")).unwrap();
    let fgd = read(configuration["entities"]["definitions"][0].as_str().unwrap());
    let classes = regex::Regex::new(r"@(Solid|Point)Class[^=]*= (\w+)").unwrap();
    let solid = brush([0; 3], [64; 3], "wishdir/grid", true);
    let entities: Vec<String> =
        classes.captures_iter(&fgd).map(|it| entity(&it[2], "", if &it[1] == "Solid" { &solid } else { "" })).collect();
    let sandbox = Sandbox::new();
    sandbox.write("all.map", entities.concat());
    assert_eq!(entities.len(), fgd.matches("@SolidClass").count() + fgd.matches("@PointClass").count());
    assert_eq!(sandbox.run(&["info", "all.map", "--json"]).succeeded().json()["unsupported"], serde_json::json!({}));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_maps_load_whole_and_utopia_can_be_surfed_from_its_spawn() {
    for file in ["utopia.map", "playground.map"].map(|file| corpus(&format!("trenchbroom/{file}"))) {
        let (map, text) = (open(&file), std::fs::read_to_string(&file).unwrap());
        let origin_brushes = text.matches(") origin ").count() / 6;
        let brushes = text.lines().filter(|line| line.trim() == "{").count() - text.matches("\"classname\"").count();
        assert_eq!(map.brush_count, brushes - origin_brushes, "{file}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("ride.csv", "ticks,yaw,keys\n100,25,forward\n200,0,right\n");
    let run = rows(&sandbox.run(&["sim", &corpus("trenchbroom/utopia.map"), "--input", "ride.csv"]).succeeded().stdout);
    assert!(run.iter().filter(|row| row.has_event("ramp")).count() > 60);
    assert!(run.iter().any(|row| row.number("speed") > 800.0));
}

/// The lowest X of each solid of a map whose world has one at 0.
fn solids_left(world_keys: &str, others: &[String]) -> Vec<f32> {
    let map = open_bytes(entity("worldspawn", world_keys, &block(0)) + &others.concat());
    let mut lowest: Vec<f32> = map.parts.iter().map(|part| part.shape.bounds().min.x).collect();
    lowest.sort_by(f32::total_cmp);
    lowest
}

fn block(x: i32) -> String {
    brush([x, 0, 0], [x + 64, 64, 64], "wall", true)
}

fn keys(pairs: &str) -> String {
    let line = |pair: &str| pair.split_once('=').map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).unwrap();
    pairs.split(' ').map(line).collect()
}

#[test]
fn a_layer_that_is_left_out_of_an_export_takes_its_groups_and_entities_with_it() {
    let things = |layer_keys: &str| {
        [
            entity("func_wall", &keys("_tb_group=3"), &block(100)),
            entity("func_group", &keys(&format!("_tb_type=_tb_layer _tb_id=1 {layer_keys}")), &block(200)),
            entity("func_group", &keys("_tb_type=_tb_group _tb_id=2 _tb_layer=1"), &block(300)),
            entity("func_group", &keys("_tb_type=_tb_group _tb_id=3 _tb_group=2"), &block(400)),
            entity("func_detail", &keys("_tb_layer=1"), &block(500)),
            entity("func_group", &keys("_tb_type=_tb_group _tb_id=4"), &block(600)),
            entity("func_wall", &keys("_tb_group=4"), &block(700)),
        ]
    };
    const OMIT: &str = "_tb_layer_omit_from_export=1";
    assert_eq!(solids_left("", &things(OMIT)), [0.0, 600.0, 700.0]);
    assert_eq!(solids_left("", &things("_tb_layer_hidden=1")).len(), 8);
    // The default layer is marked on the world.
    assert_eq!(solids_left(&keys(OMIT), &things("_tb_name=kept")), [100.0, 200.0, 300.0, 400.0, 500.0]);
}

#[test]
fn a_value_may_hold_an_escaped_quote_or_end_in_a_backslash() {
    let text = entity("game_text", "\"message\" \"say \\\"hi\\\" { // \\\"\"\n", "");
    let world = entity("worldspawn", "// a \"comment {\n\"wad\" \"C:\\wads\\\"\n", &block(0));
    let map = open_bytes(world + &text + &entity("func_wall", "", &block(100)));
    assert_eq!(map.entities[0].text("wad"), "C:\\wads\\");
    assert_eq!(map.entities[1].text("message"), "say \"hi\" { // \"");
    assert_eq!(map.parts.iter().map(|part| part.id).collect::<Vec<_>>(), [5, 20]);
}

#[test]
fn an_angle_of_minus_one_is_up_and_minus_two_down_and_is_the_way_that_a_door_or_a_push_goes() {
    let read = |class, pairs: &str, key| {
        let map = open_bytes(entity("worldspawn", "", &block(0)) + &entity(class, &keys(pairs).replace(',', " "), ""));
        map.entities[1].vector(key)
    };
    let (up, down) = (v(-90.0, 0.0, 0.0), v(90.0, 0.0, 0.0));
    assert_eq!([read("info_target", "angle=-1", "angles"), read("info_target", "angle=-2.0", "angles")], [up, down]);
    assert_eq!(
        [read("func_door", "angle=-2", "movedir"), read("func_door", "angle=-2", "angles")],
        [down, v(0.0, 0.0, 0.0)]
    );
    assert_eq!(read("trigger_push", "angles=0,90,0", "pushdir"), v(0.0, 90.0, 0.0));
    assert_eq!(read("trigger_push", "pushdir=-90,0,0 angle=180", "pushdir"), up);
    assert_eq!(read("info_target", "angles=0,30,0 angle=180", "angles"), v(0.0, 30.0, 0.0));
    assert_eq!(read("light_environment", "mangle=30,-60,0", "angles"), v(-60.0, 30.0, 0.0));
}

#[test]
fn a_flood_of_empty_entities_brushes_or_keys_is_refused_in_little_memory() {
    const SIZE: usize = 16 << 20;
    let world = "{\n\"classname\" \"worldspawn\"\n";
    for (start, repeated, things) in
        [("}\n", "{\n}\n", "entities"), ("", "{\n}\n", "brushes"), ("", "\"\" \"\"\n", "keys")]
    {
        let file = [world, start, &repeated.repeat(SIZE / repeated.len())].concat();
        let (message, usage) = usage_of(|| refusal(&file));
        assert!(message.contains(&format!("more {things} than the limit")), "{message}");
        assert!((usage.peak as usize) < 8 * SIZE, "{things}: {} bytes", usage.peak);
    }
}
