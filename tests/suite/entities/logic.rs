//! The logic entities.

use super::{AHEAD, at_start, entity, texts};
use crate::support::{Ride, level_of, rules_with, v};
use wishdir::game::Start;
use wishdir::{Buttons, Command, Event, Simulation};

/// The words that an entity named `it` shows, as `inputs` reach it one a tick.
fn words(class: &str, keys: &str, outputs: &str, inputs: &[&str]) -> String {
    let sent: Vec<String> = (1..)
        .zip(inputs)
        .map(|(tick, input)| {
            format!("it,{input}{},{}", if input.contains(',') { "" } else { "," }, f64::from(tick) * 0.015)
        })
        .collect();
    let items =
        texts("a b c d") + &entity(class, &format!("targetname=it|{keys}"), outputs, "") + &at_start(&sent.join("|"));
    Ride::standing(&items, "").wait(40).texts().iter().map(|(_, text)| *text).collect()
}

#[test]
fn a_relay_passes_a_trigger_on_while_enabled_and_can_cancel_what_it_sent() {
    let relay = |keys, inputs| words("logic_relay", keys, "OnTrigger:a,Display|OnTrigger:b,Display,,0.3", inputs);
    assert_eq!(relay("spawnflags=2", &["Trigger", "Disable", "Trigger", "Enable", "Trigger"]), "aabb");
    assert_eq!(relay("", &["Trigger", "Trigger"]), "ab");
    assert_eq!(relay("spawnflags=1", &["Trigger", "Trigger"]), "ab");
    assert_eq!(relay("", &["Trigger", "CancelPending"]), "a");
}

#[test]
fn a_timer_fires_at_its_period_while_enabled() {
    let items = texts("a")
        + &entity("logic_timer", "targetname=t|RefireTime=0.3", "OnTimer:a,Display", "")
        + &at_start("t,Disable,,0.75|t,Enable,,1.5");
    assert_eq!(Ride::standing(&items, "").wait(130).ticks_of("text"), [20, 40, 120]);
}

#[test]
fn a_case_matches_numbers_and_words_and_a_shuffle_uses_each_case_once() {
    let case = |inputs| {
        words(
            "logic_case",
            "Case01=1.0|Case02=Go|Case03=7",
            "OnCase01:a,Display|OnCase02:b,Display|OnCase03:c,Display|OnDefault:d,Display",
            inputs,
        )
    };
    assert_eq!(case(&["InValue,7", "InValue,go", "InValue,1", "InValue,2"]), "cbad");
    let mut shuffled: Vec<char> = case(&["PickRandomShuffle"; 3]).chars().collect();
    shuffled.sort_unstable();
    assert_eq!(shuffled, ['a', 'b', 'c']);
}

#[test]
fn randomness_follows_the_seed() {
    let timer =
        entity("logic_timer", "UseRandomTime=1|LowerRandomBound=0.15|UpperRandomBound=1.5", "OnTimer:a,Display", "");
    let level = level_of(&format!("{AHEAD},{}{timer}", texts("a")));
    let ticks = |seed| {
        let mut simulation = Simulation::starting(level.clone(), rules_with(""), Start { seed, ..Start::default() });
        let fires = |_: &u32| {
            simulation.step(Command::default());
            simulation.events().iter().any(|event| matches!(event, Event::Text { .. }))
        };
        (1..1000).filter(fires).collect::<Vec<u32>>()
    };
    assert!(ticks(1) == ticks(1) && ticks(1) != ticks(2));
    assert!(ticks(1).windows(2).all(|pair| (10..=100).contains(&(pair[1] - pair[0]))));
}

#[test]
fn a_comparison_and_a_branch_fire_by_their_values() {
    let outputs = "OnLessThan:a,Display|OnEqualTo:b,Display|OnGreaterThan:c,Display";
    assert_eq!(
        words(
            "logic_compare",
            "InitialValue=1|CompareValue=2",
            outputs,
            &["Compare", "SetValueCompare,2", "SetCompareValue,0", "Compare"]
        ),
        "abc"
    );
    assert_eq!(
        words(
            "logic_branch",
            "InitialValue=1",
            "OnTrue:a,Display|OnFalse:b,Display",
            &["Test", "Toggle", "Test", "ToggleTest", "SetValueTest,0"]
        ),
        "abab"
    );
}

#[test]
fn a_counter_keeps_within_its_limits_and_hands_its_value_on() {
    let outputs = "OnHitMax:a,Display|OnHitMin:b,Display";
    assert_eq!(
        words(
            "math_counter",
            "startvalue=1|min=0|max=3",
            outputs,
            &["Add,1", "Multiply,4", "Add,1", "Subtract,2", "Subtract,1"]
        ),
        "ab"
    );
    let case = entity("logic_case", "targetname=case|Case01=6", "OnCase01:a,Display", "");
    let items = texts("a")
        + &case
        + &entity("math_counter", "targetname=n|startvalue=4", "OutValue:case,InValue", "")
        + &at_start("n,Add,1,0.15|n,Add,1,0.3");
    assert_eq!(Ride::standing(&items, "").wait(40).texts(), [(20, "a")]);
}

#[test]
fn a_point_teleport_moves_the_player_who_set_it_off() {
    let items = entity("point_teleport", "targetname=p|target=!activator|origin=0 700 50|angles=0 45 0", "", "")
        + &entity("trigger_once", "", "OnTrigger:p,Teleport", AHEAD);
    let mut ride = Ride::standing(&items, "");
    ride.hold_until(Buttons::FORWARD, |ride| ride.origin.y != 0.0);
    assert_eq!((ride.origin, ride.view.yaw), (v(0.0, 700.0, 50.0), 45.0));
}

#[test]
fn a_templates_entities_exist_only_once_it_spawns_them() {
    let items = entity("func_brush", "targetname=wall", "", AHEAD)
        + &entity("point_template", "targetname=t|Template01=wall", "", "");
    assert!(Ride::standing(&items, "").hold(80, Buttons::FORWARD).origin.x > 200.0);
    assert!(Ride::standing(&(items + &at_start("t,ForceSpawn,,0.03")), "").hold(80, Buttons::FORWARD).origin.x < 84.0);
}
