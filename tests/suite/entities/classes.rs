//! The rarer classes, and which classes are called harmless.

use super::{AHEAD, AWAY, HERE, at_start, entity, texts};
use crate::support::{FAR_BOX, Ride, Sandbox, assert_near, corpus, level_of, v};
use wishdir::collision::EntityId;
use wishdir::map::{Entity, Map};
use wishdir::{Buttons, Level};

fn affecting(level: &Level) -> Vec<&str> {
    let classes = level.support().unsupported.iter();
    classes.filter(|(_, listed)| listed.affects_run).map(|(class, _)| class.as_str()).collect()
}

#[test]
fn a_class_that_nobody_has_judged_is_not_called_decoration() {
    let items = ["env_sprite", "env_novelty", "light_bridge", "func_regenerate"].map(|class| entity(class, "", "", ""));
    assert_eq!(affecting(&level_of(&(items.concat() + FAR_BOX))), ["env_novelty", "light_bridge"]);
}

#[test]
fn a_motor_with_no_hinge_affects_a_run_only_if_the_player_can_touch_what_it_turns() {
    let motor = |keys| entity("phys_motor", "attach1=box", "", "") + &entity("func_physbox", keys, "", AHEAD);
    assert_eq!(affecting(&level_of(&motor("targetname=box"))), ["phys_motor"]);
    assert!(affecting(&level_of(&motor("targetname=box|notsolid=1"))).is_empty());
}

#[test]
fn a_key_or_flag_that_is_not_followed_is_listed_as_affecting_a_run() {
    let items = entity("trigger_catapult", "useThresholdCheck=1", "", AHEAD)
        + &entity("trigger_look", "spawnflags=257|timeout=0", "", AHEAD)
        + &entity("info_target", "vscripts=boost.nut", "", "");
    let listed = ["info_target with vscripts", "trigger_catapult with usethresholdcheck", "trigger_look with flag 256"];
    assert_eq!(affecting(&level_of(&items)), listed);
}

#[test]
fn a_trains_banking_affects_a_run_only_if_it_or_what_it_carries_can_be_touched() {
    let is_listed = |flags: u32, child: &str| {
        let train = entity("func_tracktrain", &format!("targetname=t|bank=10|spawnflags={flags}"), "", AHEAD);
        affecting(&level_of(&(train + &entity(child, "parentname=t", "", HERE)))) == ["func_tracktrain with bank"]
    };
    assert_eq!(
        [is_listed(0, "env_sprite"), is_listed(8, "trigger_push"), is_listed(8, "env_sprite")],
        [true, true, false]
    );
}

#[test]
fn an_input_that_its_target_does_not_take_is_reported() {
    let warnings = |input: &str| {
        let items = entity("func_breakable", "targetname=wall", "", AHEAD)
            + &entity("env_sprite", "targetname=wall", "", "")
            + AWAY;
        level_of(&(items + &at_start(input))).warnings().collect::<Vec<_>>()
    };
    for input in ["wall,SetHealth,0", "away,SetParent,wall", "!player,AddOutput,speed 5"] {
        assert_eq!(warnings(input), [format!("logic_auto 1: the input of `OnMapSpawn {input}` is not supported")]);
    }
    assert!(warnings("wall,Break|wall,ShowSprite|nothing,Open").is_empty());
}

#[test]
fn a_script_on_the_activator_can_be_sent_to_any_entity() {
    let speed_after = |subject: &str| {
        let output = format!("OnStartTouch:!self\u{1b}RunScriptCode\u{1b}{subject}.SetVelocity(Vector(0,0,0))");
        Ride::flying(&entity("trigger_multiple", "", &output, HERE), "", v(0.0, 0.0, 20.0), v(90.0, 0.0, 0.0))
            .wait(1)
            .speed()
    };
    assert_eq!(["activator", "self"].map(speed_after), [0.0, 90.0]);
}

#[test]
fn a_movement_trigger_blocks_the_jump_or_holds_the_duck_key_while_the_player_is_in_it() {
    let inside =
        |flags: u32| Ride::standing(&entity("trigger_playermovement", &format!("spawnflags={flags}"), "", HERE), "");
    let mut ride = inside(8193);
    assert!(ride.wait(1).hold(10, Buttons::JUMP | Buttons::FORWARD).ticks_of("jump").is_empty());
    assert!(!ride.hold(40, Buttons::JUMP | Buttons::FORWARD).ticks_of("jump").is_empty());
    assert!(inside(2049).wait(40).ducked && !inside(129).wait(40).ducked);
}

#[test]
fn a_player_zone_counts_the_player_and_a_touch_test_finds_them() {
    let shown = |shape| {
        let outputs = "OnPlayerInZone:in,Display|OnPlayerOutZone:out,Display|PlayersInCount:count,InValue";
        let items = entity("game_zone_player", "targetname=z", outputs, shape)
            + &entity("logic_case", "targetname=count|Case01=1", "OnCase01:one,Display", "")
            + &entity("trigger_multiple", "targetname=t", "OnTouching:on,Display|OnNotTouching:off,Display", shape)
            + &at_start("z,CountPlayersInZone,,0.03|t,TouchTest,,0.06")
            + &texts("in out one on off");
        Ride::standing(&items, "").wait(5).texts().iter().map(|(_, text)| *text).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([HERE, AHEAD].map(shown), ["in one on", "out off"]);
}

#[test]
fn a_trigger_brush_named_game_playerdie_fires_when_the_player_dies() {
    let far = "Box(from: (900, 900, 0), to: (999, 999, 99))";
    let items = entity("trigger_brush", "targetname=game_playerdie", "OnUse:!activator,AddOutput,targetname dead", far)
        + &entity("trigger_hurt", "damage=1000", "", AHEAD);
    let name = |ride: &Ride| ride.simulation.saved_state().identity.unwrap().0;
    let mut ride = Ride::standing(&items, "");
    assert_eq!(name(ride.wait(1)), "");
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("death").is_empty());
    assert_eq!(name(&ride), "dead");
}

#[test]
fn a_remap_turns_one_range_into_another() {
    let gives = |flags: u32, value: f32, result: f32| {
        let keys = format!("targetname=r|in1=10|in2=20|out1=0|out2=100|spawnflags={flags}");
        let items = entity("math_remap", &keys, "OutValue:c,InValue", "")
            + &entity("logic_case", &format!("targetname=c|Case01={result}"), "OnCase01:yes,Display", "")
            + &at_start(&format!("r,InValue,{value},0.015"))
            + &texts("yes");
        !Ride::standing(&items, "").wait(2).texts().is_empty()
    };
    assert!(gives(1, 12.5, 25.0) && gives(0, 30.0, 200.0) && gives(2, 30.0, 100.0) && !gives(1, 30.0, 200.0));
}

#[test]
fn a_logic_auto_that_names_a_global_state_fires_only_if_that_starts_on() {
    let fires = |state: u32| {
        let items = entity("logic_auto", "globalstate=hard", "OnMapSpawn:a,Display,,0.015", "")
            + &entity("env_global", &format!("globalstate=Hard|spawnflags=1|initialstate={state}"), "", "");
        Ride::standing(&(items + &texts("a")), "").wait(2).texts().len()
    };
    assert_eq!([0, 1].map(fires), [0, 1]);
}

#[test]
fn another_games_volume_is_not_drawn() {
    let ride = Ride::standing(&entity("func_respawnroom", "", "", AHEAD), "");
    let index = ride.simulation.level().map().entities.iter().position(|entity| entity.class == "func_respawnroom");
    assert_eq!(ride.simulation.entity_pose(EntityId::new(index.unwrap())), None);
}

#[test]
fn the_player_is_a_counter_terrorist_unless_the_map_has_only_terrorist_spawns() {
    let passes = |team: u32, spawns: &[&str]| {
        let items = entity("filter_activator_team", &format!("targetname=f|filterteam={team}"), "", "")
            + &entity("trigger_teleport", "target=away|filtername=f", "", HERE)
            + &spawns.iter().map(|class| entity(class, "", "", "")).collect::<String>();
        !Ride::standing(&(items + AWAY), "").wait(1).ticks_of("teleport").is_empty()
    };
    let both = ["info_player_terrorist", "info_player_counterterrorist"];
    assert_eq!([passes(3, &[]), passes(3, &both), passes(2, &both)], [true, true, false]);
    assert_eq!([passes(3, &both[..1]), passes(2, &both[..1])], [false, true]);
}

#[test]
fn a_look_trigger_fires_once_the_view_has_stayed_on_its_target() {
    let items = texts("a")
        + &entity("info_target", "targetname=sign|origin=1000 0 64", "", "")
        + &entity(
            "trigger_look",
            "target=sign|LookTime=0.3|FieldOfView=0.9|spawnflags=129",
            "OnTrigger:a,Display",
            HERE,
        );
    let mut ride = Ride::standing(&items, "");
    ride.wait(15).view.yaw = 30.0;
    ride.wait(15).view.yaw = 20.0;
    assert_eq!(ride.wait(100).ticks_of("text"), [50]);
}

#[test]
fn a_breakable_breaks_by_touch_or_under_the_players_weight() {
    let wall = |flags: &str| entity("func_breakable", flags, "", AHEAD);
    let gets_through = |flags| Ride::standing(&wall(flags), "").hold(80, Buttons::FORWARD).origin.x > 84.0;
    assert_eq!(["spawnflags=2", "spawnflags=4", "spawnflags=3"].map(gets_through), [true, false, false]);
    let mut ride =
        Ride::flying(&wall("spawnflags=4|pressuredelay=0.3"), "", v(150.0, 0.0, 100.031_25), v(0.0, 0.0, 0.0));
    assert!(ride.wait(21).on_ground() && !ride.wait(1).on_ground());
}

#[test]
fn a_rotating_button_turns_when_used_and_a_momentary_one_spins_by_its_outputs() {
    let outputs = "OnPressed:a,Display|OnIn:b,Display";
    let button =
        entity("func_rot_button", "spawnflags=1024|origin=150 0 0|distance=30|speed=100|wait=-1", outputs, AHEAD);
    let mut ride = Ride::flying(&(button + &texts("a b")), "sv_gravity=0", v(40.0, 0.0, 0.0), v(0.0, 0.0, 0.0));
    assert_eq!(ride.hold(30, Buttons::USE).texts(), [(1, "a"), (21, "b")]);

    let outputs =
        "OnFullyClosed:!self,SetPosition,1,0.015|OnFullyClosed:!self,SetPositionImmediately,0|OnFullyClosed:a,Display";
    let wheel = entity("momentary_rot_button", "targetname=w|spawnflags=1|distance=30|speed=100", outputs, AHEAD);
    assert_eq!(
        Ride::standing(&(wheel + &texts("a") + &at_start("w,SetPosition,1")), "").wait(70).ticks_of("text"),
        [21, 41, 61]
    );
}

#[test]
fn a_game_ui_reports_the_keys_and_freezes_the_player_until_they_jump() {
    let outputs = "PlayerOn:on,Display|PressedForward:w,Display|XAxis:side,InValue|PlayerOff:off,Display";
    let items = entity("game_ui", "targetname=ui|spawnflags=288", outputs, "")
        + &entity("logic_case", "targetname=side|Case01=-1", "OnCase01:left,Display", "")
        + &entity("trigger_once", "", "OnTrigger:ui,Activate", HERE)
        + &texts("on w left off");
    let mut ride = Ride::standing(&items, "");
    assert_eq!(ride.wait(1).hold(2, Buttons::FORWARD).hold(2, Buttons::LEFT).speed(), 0.0);
    assert!(ride.hold(2, Buttons::JUMP | Buttons::FORWARD).speed() > 0.0);
    assert_eq!(ride.texts(), [(1, "on"), (2, "w"), (4, "left"), (6, "off")]);
}

#[test]
fn a_game_ui_with_a_field_of_view_ends_when_the_player_looks_away() {
    let items = entity("game_ui", "targetname=ui|origin=1000 0 64|FieldOfView=0.5", "PlayerOff:off,Display", "");
    let mut ride = Ride::standing(&(items + &texts("off") + &at_start("ui,Activate")), "");
    ride.view.yaw = 59.0;
    ride.wait(5).view.yaw = 61.0;
    assert_eq!(ride.wait(5).ticks_of("text"), [6]);
}

#[test]
fn an_entity_maker_spawns_its_template_where_it_stands() {
    let items = entity("func_wall_toggle", "targetname=wall", "", AHEAD)
        + &entity("point_template", "targetname=t|Template01=wall|origin=100 0 0", "", "")
        + &entity("env_entity_maker", "targetname=m|EntityTemplate=t|origin=300 0 0", "", "");
    let mut ride = Ride::standing(&(items + &at_start("m,ForceSpawn")), "");
    assert_near(ride.hold(150, Buttons::FORWARD).origin.x, 300.0 - 16.0 - 1.0 / 32.0, 1e-3);
}

#[test]
fn only_scripts_that_set_the_velocity_plainly_are_understood() {
    let velocity_after = |script: &str, rise: f32| {
        let output = format!("OnStartTouch:!activator\u{1b}RunScriptCode\u{1b}{script}");
        let mut ride = Ride::flying(
            &entity("trigger_once", "", &output, HERE),
            "sv_gravity=0",
            v(0.0, 0.0, 20.0),
            v(90.0, 0.0, rise),
        );
        (ride.wait(1).velocity, ride.simulation.level().warnings().count())
    };
    let keep_fall = "self.SetVelocity(Vector(0, 0, self.GetVelocity().z > 0 ? 0 : self.GetVelocity().z));";
    assert_eq!(
        [velocity_after(keep_fall, 50.0).0, velocity_after(keep_fall, -50.0).0],
        [v(0.0, 0.0, 0.0), v(0.0, 0.0, -50.0)]
    );
    assert_eq!(velocity_after("self.SetVelocity(Vector(0,1200,-8.5))", 0.0), (v(0.0, 1200.0, -8.5), 0));
    assert_eq!(velocity_after("activator.SetAbsVelocity(Vector(0, 0, 0))", 50.0), (v(0.0, 0.0, 0.0), 0));
    let keep_height = "self.SetAbsVelocity(Vector(0, 0, self.GetAbsVelocity().z))";
    assert_eq!(velocity_after(keep_height, 50.0), (v(0.0, 0.0, 50.0), 0));
    assert_eq!(velocity_after("self.SetVelocity(self.GetVelocity() * 2)", 0.0), (v(90.0, 0.0, 0.0), 1));
}

#[test]
fn an_output_that_was_added_fires_before_the_entitys_own() {
    let items = texts("own added")
        + &entity("trigger_once", "targetname=t", "OnTrigger:own,Display", HERE)
        + &at_start("t,AddOutput,OnTrigger added:Display");
    assert_eq!(Ride::standing(&items, "").wait(1).texts(), [(1, "added"), (1, "own")]);
}

#[test]
fn a_jail_that_comes_30_seconds_after_a_touch_is_left_off_but_not_a_prompt_one() {
    let jailed = |outputs: &str, more: &str, cvars| {
        let items = entity("trigger_teleport", "targetname=jail|target=away|StartDisabled=1", "", HERE)
            + &entity("logic_relay", "targetname=r|spawnflags=2", "OnTrigger:jail,Enable,,15", "")
            + &entity("trigger_once", "", outputs, HERE);
        !Ride::standing(&(items + AWAY + more), cvars).wait(3000).ticks_of("teleport").is_empty()
    };
    assert!(jailed("OnTrigger:r,Trigger,,14", "", "") && !jailed("OnTrigger:r,Trigger,,15", "", ""));
    assert!(jailed("OnTrigger:r,Trigger,,15", "", "sv_round_timers=1"));
    assert!(jailed("OnTrigger:r,Trigger,,15|OnTrigger:r,Trigger", "", ""));
    let slow_door = entity("func_movelinear", "targetname=d|movedistance=35|speed=1", "OnFullyOpen:jail,Enable", AHEAD);
    assert!(!jailed("OnTrigger:d,Open", &slow_door, ""));
}

#[test]
fn with_sv_trigger_hurt_0_the_player_is_immortal() {
    let deaths =
        |cvars| Ride::standing(&entity("trigger_hurt", "damage=1000", "", HERE), cvars).wait(1).ticks_of("death").len();
    assert_eq!(["", "sv_trigger_hurt=0"].map(deaths), [1, 0]);
}

#[test]
fn a_doubling_hurt_kills_sooner_up_to_its_cap() {
    // Hurts come every 34 ticks. They take 10 each; or 10, 20, 40 and 80; or 10 and then 20 each.
    let death = |keys: &str| {
        let hurt = entity("trigger_hurt", &format!("damage=20|{keys}"), "", HERE);
        Ride::standing(&hurt, "").hold_until(Buttons::NONE, |ride| !ride.ticks_of("death").is_empty())
    };
    let deaths = ["damagecap=999", "damagemodel=1|damagecap=999", "damagemodel=1|damagecap=40"].map(death);
    assert_eq!(deaths, [1 + 9 * 34, 1 + 3 * 34, 1 + 5 * 34]);
}

#[test]
fn a_lift_takes_a_player_who_stands_still_or_jumps() {
    let lift =
        entity("trigger_push", "pushdir=-90 0 0|speed=2000", "", "Box(from: (-900, -50, 0), to: (900, 50, 900))");
    let height = |keys| Ride::standing(&lift, "").hold(60, keys).origin.z;
    assert!(
        height(Buttons::NONE) > 200.0
            && height(Buttons::JUMP | Buttons::FORWARD) > 200.0
            && height(Buttons::FORWARD) < 2.0
    );
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn at_least_97_percent_of_the_census_has_nothing_that_affects_a_run() {
    let sandbox = Sandbox::new();
    let mut unpack = std::process::Command::new("tar");
    assert!(unpack.args(["xf", &corpus("census.tar.xz"), "-C"]).arg(sandbox.path("")).status().unwrap().success());
    let (mut maps, mut affected, mut with_dropped_outputs) = (0, 0, 0);
    for file in sandbox.path("entities").read_dir().unwrap().map(|file| file.unwrap().path()) {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        let level =
            Level::new(Map { entities: text.split("\n}").filter_map(entity_of_block).collect(), ..Map::default() });
        maps += 1;
        if !affecting(&level).is_empty() {
            affected += 1;
            println!("{}: {}", file.file_stem().unwrap().display(), affecting(&level).join(", "));
        }
        with_dropped_outputs += usize::from(!level.support().warnings.is_empty());
    }
    println!("{affected} of {maps} maps have a class that may affect a run, and {with_dropped_outputs} drop an output");
    assert!(maps == 626 && affected * 100 <= 3 * maps);
}

/// From lines of `"key" "value"`.
fn entity_of_block(block: &str) -> Option<Entity> {
    let pairs = block.lines().filter_map(|line| line.trim().strip_prefix('"')?.strip_suffix('"')?.split_once("\" \""));
    let (class, keys): (Vec<_>, Vec<_>) = pairs.partition(|(key, _)| key.eq_ignore_ascii_case("classname"));
    Some(Entity::new(class.last()?.1, &keys))
}
