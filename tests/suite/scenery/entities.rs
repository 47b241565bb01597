//! Entities that tint, hide or fog what is drawn.

use super::rig::*;
use crate::formats::make_assets::wedge;
use crate::formats::make_vmf::{entity, solid, world};
use wishdir::map::{LoadOptions, load_with_scenery};

fn brush(number: usize, material: &str, keys: &[(&str, &str)]) -> String {
    entity("func_brush", keys, &tile(number, material))
}

#[test]
fn render_modes_add_or_fade_and_the_cover_of_an_areaportal_window_is_not_drawn() {
    let modes = ["3", "5", "9", "2", "10"].into_iter().enumerate();
    let brushes = modes.map(|(number, mode)| brush(number, "red", &[("rendermode", mode), ("renderamt", "102")]));
    let window =
        brush(5, "red", &[("targetname", "Cover")]) + &entity("func_areaportalwindow", &[("target", "cover")], "");
    let tinted = brush(6, "grey", &[("rendercolor", "255 128 0"), ("renderamt", "9")]);
    let picture = Rig::new().look_down(world(&ground()) + &brushes.collect::<String>() + &window + &tinted, &[]);
    let ([red, ..], [.., blue]) = (times(RED, 0.4), times(BLUE, 0.6));
    let (added, orange) = ([red, 0, 200], [200, times(GREY, light(128))[1], 0]);
    picture.shows_tiles(&[added, added, added, [red, 0, blue], BLUE, BLUE, orange]);
}

#[test]
fn the_maps_logic_recolours_fades_shows_retextures_and_moves_a_brush() {
    let rig = Rig::new();
    rig.texture("film", frames(&[RED, GREEN]));
    rig.material(
        "film",
        "UnlitGeneric { $basetexture film Proxies { ToggleTexture { toggleTextureVar $basetexture } } }",
    );
    let outputs = [
        "a,Color,0 255 0",
        "b,Alpha,0",
        "c,Alpha,255",
        "d,AddOutput,rendermode 5",
        "toggle,SetTextureIndex,1",
        "f,Open,",
    ];
    let outputs = outputs.map(|output| format!("{output},0.5,-1"));
    let slider = [("targetname", "f"), ("movedir", "0 0 0"), ("movedistance", "100"), ("speed", "400")];
    let entities = [
        brush(0, "grey", &[("targetname", "a")]),
        brush(1, "grey", &[("targetname", "b"), ("rendermode", "1")]),
        brush(2, "grey", &[("targetname", "c"), ("rendermode", "1"), ("renderamt", "0")]),
        brush(3, "red", &[("targetname", "d")]),
        brush(4, "film", &[("targetname", "e")]),
        entity("func_movelinear", &slider, &tile(5, "green")),
        entity("env_texturetoggle", &[("targetname", "toggle"), ("target", "e")], ""),
        entity("logic_auto", &outputs.each_ref().map(|output| ("OnMapSpawn", output.as_str())), ""),
    ];
    let map = world(&ground()) + &entities.concat();
    rig.look_down(&map, &[]).shows_tiles(&[GREY, GREY, BLUE, RED, RED, GREEN, BLUE]);
    rig.look_down(&map, &["--seconds", "1"]).shows_tiles(&[GREEN, BLUE, GREY, [200, 0, 200], GREEN, BLUE, GREEN]);
}

#[test]
fn there_is_no_fog_unless_the_map_has_it_and_the_master_controller_gives_way_to_the_one_that_is_set() {
    let rig = Rig::new();
    rig.material("clear", "UnlitGeneric { $basetexture blue $nofog 1 }");
    let far_floor = solid(1, [-30_000, -30_000, -20_016], [30_000, 30_000, -20_000], "black");
    let far_floor = world(&(far_floor + &tile(0, "clear")));
    let controller = |name, colour, flags| {
        let keys = [("targetname", name), ("fogcolor", colour), ("spawnflags", flags)];
        entity(
            "env_fog_controller",
            &[&keys[..], &[("fogenable", "1"), ("fogend", "100"), ("fogmaxdensity", ".5")]].concat(),
            "",
        )
    };
    let switch = entity("logic_auto", &[("OnMapSpawn", "!player,SetFogController,first,0.5,-1")], "");
    let foggy =
        [far_floor.clone(), controller("first", "200 0 0", "0"), controller("master", "0 200 0", "1"), switch].concat();
    rig.look_down(&far_floor, &[]).shows([0.0; 2], BLACK);
    // The engine squares the fog's thickness.
    let picture = rig.look_down(&foggy, &[]);
    picture.shows([0.0; 2], times(GREEN, 0.25));
    picture.shows_tiles(&[BLUE]);
    rig.look_down(&foggy, &["--seconds", "1"]).shows([0.0; 2], times(RED, 0.25));
    rig.look_down(&foggy, &["--set", "fog_enable=0"]).shows([0.0; 2], BLACK);
}

#[test]
fn a_stage_in_the_room_of_the_3d_sky_is_drawn_and_its_props_are_solid() {
    let rig = Rig::new();
    rig.add(wedge());
    let walls = (0..3).flat_map(|axis| [(axis, -610), (axis, 600)]).map(|(axis, at)| {
        let (mut min, mut max) = ([-610; 3], [610; 3]);
        (min[axis], max[axis]) = (at, at + 10);
        solid(9, min, max, "tools/toolsskybox")
    });
    let sky = [
        world(&(walls.collect::<String>() + &tile(0, "green"))),
        entity("sky_camera", &[("origin", "0 0 500")], ""),
        entity("prop_static", &[("model", "models/test/wedge.mdl"), ("solid", "6"), ("id", "77")], ""),
        entity("info_teleport_destination", &[("targetname", "stage2"), ("origin", "0 0 100")], ""),
    ];
    let teleport = solid(5, [2000, 0, 0], [2100, 100, 100], "tools/toolstrigger");
    let played = sky.concat() + &entity("trigger_teleport", &[("target", "stage2"), ("spawnflags", "1")], &teleport);
    for (map, is_played) in [(sky.concat(), false), (played.clone(), true)] {
        let (map, _) = load_with_scenery(&rig.0.write("a.vmf", map), &LoadOptions::default()).unwrap();
        assert_eq!(map.parts.iter().any(|part| part.id == 77), is_played);
    }
    let picture = rig.look_down(played, &[]);
    picture.shows_tiles(&[GREEN]);
    // As the sky it is sixteen times as large and 8,000 units down, and no haze lies over it.
    picture.shows(middle(0).map(|at| at * 16.0 * 400.0 / 8400.0), GREEN);
}
