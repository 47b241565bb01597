//! What makes two maps the same course, and what does not.

use crate::formats::make_assets::wedge;
use crate::formats::make_vmf::{STONE, entity, solid, world};
use crate::support::Sandbox;

const TRIGGER: &str = "TOOLS/TOOLSTRIGGER";

fn trigger(class: &str, x: i32, keys: &[(&str, &str)]) -> String {
    entity(class, &[&[("spawnflags", "1")], keys].concat(), &solid(9, [x, -99, 0], [x + 100, 99, 99], TRIGGER))
}

/// A floor with a start around the origin and an end at x = 900.
pub fn lane(entities: &str) -> String {
    world(&solid(2, [-500, -500, -16], [2000, 500, 0], STONE))
        + &trigger("trigger_multiple", -50, &[("targetname", "mod_zone_start")])
        + &trigger("trigger_multiple", 900, &[("targetname", "mod_zone_end")])
        + entities
}

/// A solid prop whose model is in the sandbox's folder `css`.
pub fn stock_prop(sandbox: &Sandbox, origin: &str) -> String {
    for (path, bytes) in wedge() {
        sandbox.write(&format!("css/{path}"), bytes);
    }
    entity("prop_static", &[("model", "models/test/wedge.mdl"), ("solid", "2"), ("origin", origin)], "")
}

fn id_of_file(bytes: impl AsRef<[u8]>) -> String {
    wishdir::load_level(Sandbox::new().write("lane.vmf", bytes)).unwrap().course_id().to_owned()
}

fn id(entities: &str) -> String {
    id_of_file(lane(entities))
}

fn point(class: &str, keys: &[(&str, &str)]) -> String {
    entity(class, keys, "")
}

#[test]
fn entities_that_cannot_reach_the_player_are_no_part_of_the_course() {
    let lamp = point("light", &[("targetname", "lamp")]);
    let idle = [
        point("info_target", &[]),
        point("info_target", &[("targetname", "nobody_goes_here")]),
        point("filter_activator_name", &[("targetname", "unused"), ("filtername", "x")]),
        lamp.clone() + &trigger("trigger_multiple", 300, &[("OnStartTouch", "lamp,TurnOn,,0,-1")]),
        lamp + &point("logic_timer", &[("RefireTime", "1"), ("OnTimer", "lamp,Toggle,,0,-1")]),
        point("point_servercommand", &[("targetname", "server")])
            + &point("logic_auto", &[("OnMapSpawn", "server,Command,say welcome,0,-1")]),
        entity("func_rotating", &[("spawnflags", "65")], &solid(5, [0, 0, 500], [64, 64, 564], STONE)),
    ];
    for entities in idle {
        assert_eq!(id(&entities), id(""), "{entities}");
    }
}

#[test]
fn whatever_reaches_the_player_through_names_and_outputs_is_part_of_the_course() {
    // Each has one number, in a key or an output that only matters by way of another entity.
    let maps: [fn(&str) -> String; 7] = [
        |x| {
            trigger("trigger_teleport", 300, &[("target", "there")])
                + &point("info_target", &[("targetname", "there"), ("origin", &format!("{x} 300 0"))])
        },
        |delay| {
            trigger("trigger_push", 300, &[("targetname", "push_a"), ("speed", "99")])
                + &point("logic_relay", &[("targetname", "relay"), ("OnTrigger", "push_*,Disable,,0,-1")])
                + &point("logic_auto", &[("OnMapSpawn", &format!("relay,Trigger,,{delay},-1"))])
        },
        |name| {
            trigger("trigger_push", 300, &[("filtername", "filter")])
                + &point("filter_activator_name", &[("targetname", "filter"), ("filtername", name)])
        },
        |gravity| {
            trigger("trigger_multiple", 300, &[("OnTrigger", "!activator,AddOutput,targetname runner,0,-1")])
                + &point("logic_timer", &[("OnTimer", &format!("run*,AddOutput,gravity {gravity},0,-1"))])
        },
        |x| {
            trigger("trigger_teleport", 300, &[("targetname", "gate")])
                + &point("logic_auto", &[("OnMapSpawn", "gate,AddOutput,target later,0,-1")])
                + &point("info_target", &[("targetname", "later"), ("origin", &format!("{x} 300 0"))])
        },
        |speed| {
            let wall = solid(5, [0, 300, 0], [64, 364, 64], STONE);
            entity("func_brush", &[("parentname", "wheel")], &wall)
                + &point("func_rotating", &[("targetname", "wheel"), ("spawnflags", "65"), ("maxspeed", speed)])
        },
        |gravity| {
            point("point_servercommand", &[("targetname", "server")])
                + &point("logic_auto", &[("OnMapSpawn", &format!("server,Command,sv_gravity {gravity},0,-1"))])
        },
    ];
    for map in maps {
        assert_ne!(id(&map("1")), id(&map("2")), "{}", map("1"));
    }
}

#[test]
fn the_order_and_case_of_keys_and_how_an_entity_looks_change_no_course() {
    let push = |keys: &[(&str, &str)]| id(&trigger("trigger_push", 300, keys));
    let plain = push(&[("speed", "500"), ("pushdir", "0 90 0")]);
    assert_eq!(plain, push(&[("PushDir", "0 90 0"), ("rendercolor", "1 2 3"), ("Speed", "500")]));
    assert_ne!(plain, push(&[("speed", "501"), ("pushdir", "0 90 0")]));
}

#[test]
fn a_map_is_the_same_course_in_whichever_code_page_it_is_read() {
    let map = |target: &str| {
        let destination = |name, origin| point("info_target", &[("targetname", name), ("origin", origin)]);
        lane(&trigger("trigger_teleport", 300, &[("target", target)]))
            + &destination("départ", "0 300 1")
            + &destination("dèpart", "0 -300 1")
    };
    let western = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    // So many ornaments make the file look like Thai.
    let misleading = format!("// {}\n{}", "¤".repeat(60), map("départ"));
    assert_eq!(id_of_file(western(&map("départ"))), id_of_file(map("départ")));
    assert_eq!(id_of_file(western(&misleading)), id_of_file(map("départ")));
    assert_ne!(id_of_file(map("dèpart")), id_of_file(map("départ")));
}

fn record(sandbox: &Sandbox, flags: &[&str]) {
    sandbox.write("run.csv", "ticks,keys\n400,forward\n");
    sandbox
        .run(&[&["sim", "maps/lane.vmf", "--input", "run.csv", "--record", "run.replay"], flags].concat())
        .succeeded();
}

#[test]
fn a_patch_that_adds_an_idle_entity_leaves_a_replay_valid_and_one_that_adds_a_wall_or_a_cvar_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/lane.vmf", lane(""));
    record(&sandbox, &[]);
    let verify = || sandbox.run(&["verify", "run.replay", "--patches", "patches", "--json"]).json();
    sandbox.write("patches/stripper/global_filters.cfg", "add:\n{\n\"classname\" \"info_target\"\n}\n");
    assert_eq!(verify()["ranked"], true);
    sandbox.write("patches/lane.ron", "(version: 1, cvars: (sv_maxvelocity: 5000))");
    assert_eq!([&verify()["valid"], &verify()["ranked"]], [true, false]);
    sandbox.write("maps/lane.vmf", lane(&entity("func_wall", &[], &solid(5, [0, 300, 0], [64, 364, 64], STONE))));
    assert_eq!(verify()["changed"], "map");
}

#[test]
fn a_run_made_with_stock_props_verifies_without_them_unless_it_touched_one() {
    let sandbox = Sandbox::new();
    for (origin, is_valid) in [("400 300 0", true), ("400 -20 0", false)] {
        sandbox.write("maps/lane.vmf", lane(&stock_prop(&sandbox, origin)));
        record(&sandbox, &["--set", "fs_game_folders=css"]);
        let outcome = sandbox.run(&["verify", "run.replay", "--json"]);
        assert_eq!(outcome.json()["valid"], is_valid);
        assert_eq!(outcome.stderr.contains("other solid props"), !is_valid);
    }
}
