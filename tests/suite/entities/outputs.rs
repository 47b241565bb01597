//! Outputs, their targets and delays, `AddOutput`, filters, and what a map may not do.

use super::{AHEAD, AWAY, HERE, at_start, entity, texts};
use crate::support::{FLOOR, Ride, Sandbox, assert_near, map_text, v};
use wishdir::{Buttons, Event};

fn on_touch(outputs: &str) -> String {
    entity(
        "trigger_multiple",
        "targetname=here",
        &outputs.split('|').map(|output| format!("OnStartTouch:{output}|")).collect::<String>(),
        HERE,
    )
}

#[test]
fn events_run_after_their_delay_and_those_of_one_moment_last_first() {
    let items = texts("a b c d") + &on_touch("a,Display,,0.3|b,Display,,0.15|c,Display,,0.15|d,Display");
    assert_eq!(Ride::standing(&items, "").wait(50).texts(), [(1, "d"), (11, "c"), (11, "b"), (21, "a")]);
}

#[test]
fn an_output_fires_only_as_often_as_it_says() {
    let ticks = |times| {
        let items =
            texts("a") + &entity("trigger_multiple", "wait=0.15", &format!("OnTrigger:a,Display,,0,{times}"), HERE);
        Ride::standing(&items, "").wait(35).ticks_of("text").len()
    };
    assert_eq!([-1, 0, 1, 2].map(ticks), [4, 4, 1, 2]);
}

#[test]
fn targets_are_names_prefixes_or_classes_in_any_case_and_fields_split_at_an_escape_byte() {
    let shown = |output: &str| {
        Ride::standing(&(texts("ab ac b") + &on_touch(output)), "")
            .wait(1)
            .texts()
            .iter()
            .map(|(_, text)| *text)
            .collect::<String>()
    };
    assert_eq!([shown("A*,display"), shown("GAME_TEXT,Display"), shown("nobody,Display")], ["abac", "abacb", ""]);
    assert_eq!(shown("b\u{1b}Display\u{1b}a,b\u{1b}0\u{1b}-1"), "b");
}

#[test]
fn an_output_can_name_its_own_entity_and_fire_its_user_outputs() {
    let items = texts("a b")
        + &entity(
            "trigger_multiple",
            "",
            "OnStartTouch:!self,FireUser2|OnStartTouch:!caller,FireUser4|OnUser2:a,Display|OnUser4:b,Display",
            HERE,
        );
    assert_eq!(Ride::standing(&items, "").wait(5).texts(), [(1, "b"), (1, "a")]);
}

#[test]
fn add_output_boosts_moves_and_lightens_the_player() {
    let after = |key: &str| Ride::standing(&on_touch(&format!("!activator,AddOutput,{key}")), "").wait(2).clone();
    assert_near(after("Basevelocity 0 0 800").velocity.z, 800.0 * 1.0075 - 12.0, 1e-3);
    assert_eq!(after("origin 900 0 0.03125").origin.x, 900.0);
    assert_near(after("gravity 0.5").hold(1, Buttons::JUMP).velocity.z, 301.993_38 - 9.0, 1e-3);
}

#[test]
fn add_output_sets_a_teleports_target_and_adds_outputs() {
    let teleport = entity("trigger_teleport", "targetname=gate|target=nowhere", "", AHEAD);
    let items = format!(
        "{AWAY}{teleport}{}{}",
        texts("a"),
        on_touch("gate,AddOutput,target away|gate,AddOutput,OnStartTouch a:Display::0.15:1")
    );
    let mut ride = Ride::standing(&items, "");
    ride.hold(60, Buttons::FORWARD);
    assert_eq!(ride.ticks_of("text"), [ride.ticks_of("teleport")[0] + 10]);
}

/// Whether a teleport with the filter `f` takes a player who was given `identity`.
fn passes(filters: &str, identity: &str) -> bool {
    let items = format!(
        "{AWAY}{filters}{}{}",
        on_touch(&format!("!player,AddOutput,{identity}")),
        entity("trigger_teleport", "target=away|filtername=f", "", AHEAD)
    );
    !Ride::standing(&items, "").hold(60, Buttons::FORWARD).ticks_of("teleport").is_empty()
}

#[test]
fn filters_go_by_name_or_class_and_text_that_is_no_number_is_not_negated() {
    let by_name =
        |negated| entity("filter_activator_name", &format!("targetname=f|filtername=Stage2|Negated={negated}"), "", "");
    assert!(
        passes(&by_name("Allow entities that match criteria"), "targetname stage2")
            && !passes(&by_name("0"), "targetname stage1")
    );
    assert!(!passes(&by_name("1"), "targetname stage2") && passes(&by_name("1"), "targetname stage1"));
    let by_class = entity("filter_activator_class", "targetname=f|filterclass=done", "", "");
    assert!(passes(&by_class, "classname done") && !passes(&by_class, "targetname done"));
}

#[test]
fn a_multi_filter_ands_or_ors_its_members_and_one_that_names_itself_ends() {
    let members = entity("filter_activator_name", "targetname=n|filtername=x", "", "")
        + &entity("filter_activator_class", "targetname=c|filterclass=player", "", "");
    let multi = |keys: &str| {
        members.clone() + &entity("filter_multi", &format!("targetname=f|Filter01=n|Filter02=c|{keys}"), "", "")
    };
    assert!(passes(&multi("FilterType=0"), "targetname x") && !passes(&multi("FilterType=0"), "targetname y"));
    assert!(
        passes(&multi("FilterType=1"), "targetname y") && !passes(&multi("FilterType=1|Negated=1"), "targetname y")
    );
    assert!(!passes(&multi("Filter03=f|Filter04=f"), "targetname x"));
}

#[test]
fn test_activator_fires_pass_or_fail() {
    let filter =
        entity("filter_activator_name", "targetname=f|filtername=x", "OnPass:yes,Display|OnFail:no,Display", "");
    let items = texts("yes no")
        + &filter
        + &on_touch("f,TestActivator|!activator,AddOutput,targetname x,0.15|f,TestActivator,,0.3");
    assert_eq!(Ride::standing(&items, "").wait(30).texts(), [(1, "no"), (21, "yes")]);
}

#[test]
fn a_180_second_jail_timer_never_moves_the_player_and_is_listed() {
    let jail = entity("trigger_teleport", "targetname=jail|target=away|StartDisabled=1", "", HERE);
    let chains = [
        at_start("jail,Enable,,180"),
        entity("logic_timer", "RefireTime=180", "OnTimer:relay,Trigger", "")
            + &entity("logic_relay", "targetname=relay", "OnTrigger:jail,Enable", ""),
        at_start("player,AddOutput,origin 0 5000 0,180"),
        at_start("mover,Teleport,,180")
            + &entity("point_teleport", "targetname=mover|target=!player|origin=0 5000 0", "", ""),
    ];
    for chain in chains {
        let items = format!("{AWAY}{jail}{chain}");
        let mut ride = Ride::standing(&items, "");
        assert!(ride.wait(13_000).ticks_of("teleport").is_empty(), "{chain}");
        assert_eq!(ride.simulation.level().support().round_timers.len(), 1);
        assert!(matches!(
            Ride::standing(&items, "sv_round_timers=1").wait(13_000).ticks_of("teleport")[0],
            12_000 | 12_001
        ));
    }
}

#[test]
fn a_blinking_hazard_away_from_the_spawn_is_no_round_timer() {
    let hazard = entity("trigger_teleport", "targetname=laser|target=away|StartDisabled=1", "", HERE);
    let items = format!(
        "{AWAY}Spawn(at: (900, 0, 1)),{hazard}{}",
        entity("logic_timer", "RefireTime=1.5", "OnTimer:laser,Toggle", "")
    );
    assert_eq!(Ride::standing(&items, "").wait(150).ticks_of("teleport"), [101]);
}

#[test]
fn a_server_command_sets_movement_cvars_unless_the_user_has_and_does_nothing_else() {
    let items = entity("point_servercommand", "targetname=server", "", "")
        + &on_touch("server,Command,sv_gravity 400; bind w kill; exec x; sv_tick_interval 0.1; say Hello");
    let mut ride = Ride::standing(&items, "");
    assert_eq!(ride.wait(1).texts(), [(1, "Hello")]);
    assert_near(ride.hold(1, Buttons::JUMP).velocity.z, 301.993_38 - 9.0, 1e-3);
    assert_near(
        Ride::standing(&items, "sv_gravity=800").wait(1).hold(1, Buttons::JUMP).velocity.z,
        301.993_38 - 18.0,
        1e-3,
    );
}

#[test]
fn a_speed_mod_scales_the_tick_and_blocks_what_its_flags_say() {
    let items = entity("player_speedmod", "targetname=mod|spawnflags=4", "", "")
        + &on_touch("mod,ModifySpeed,0.5|mod,ModifySpeed,1,0.15");
    let mut ride = Ride::standing(&items, "");
    assert_near(ride.wait(1).hold(1, Buttons::FORWARD | Buttons::JUMP).speed(), 19.5 / 2.0, 1e-4);
    assert_eq!(ride.hold(20, Buttons::JUMP).ticks_of("jump"), [12]);
}

#[test]
fn an_output_loop_with_no_delay_is_cut_off_with_a_warning() {
    let items =
        entity("logic_relay", "targetname=r", "OnTrigger:r,Trigger|OnTrigger:r,Trigger", "") + &on_touch("r,Trigger");
    let mut ride = Ride::standing(&items, "");
    assert_eq!(ride.hold(10, Buttons::FORWARD).events, [(1, Event::OutputLoop)]);
    assert!(
        ride.origin.abs_diff_eq(Ride::standing("", "").hold(10, Buttons::FORWARD).origin, 0.0)
            && ride.origin != v(0.0, 0.0, 0.0)
    );

    let sandbox = Sandbox::new();
    sandbox.write("loop.ron", map_text(&format!("{FLOOR}{items}")));
    sandbox.write("wait.csv", "ticks\n3\n");
    assert!(
        sandbox.run(&["sim", "loop.ron", "--input", "wait.csv"]).succeeded().stderr.contains("cut off at 4096 events")
    );
}

#[test]
fn info_tells_what_could_affect_a_run_from_decoration() {
    let items = [
        FLOOR.into(),
        entity("env_spritetrail", "", "", ""),
        entity("trigger_wind", "", "", AHEAD),
        entity("logic_script", "targetname=s", "", ""),
        on_touch("s,RunScriptCode|!activator,SetParent,s"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("odd.ron", map_text(&items.concat()));
    let info = sandbox.run(&["info", "odd.ron", "--json"]).succeeded().json();
    assert_eq!(info["unsupported"], serde_json::json!({ "env_spritetrail": 1, "trigger_wind": 1, "logic_script": 1 }));
    assert_eq!(info["affects_run"], serde_json::json!(["logic_script", "trigger_wind"]));
    assert!(info["warnings"].to_string().contains("SetParent"));
}
