//! Telling a copy of another player's run by its inputs.

use super::server::run_of;
use super::{Storage, on_both_databases, player, run_at};
use crate::support::{FLOOR, corpus, map_text};
use wishdir::map::Track;
use wishdir::runs::{Attempt, Fingerprint, Replay, Script};
use wishdir::{Buttons, Command, Rules, View};

on_both_databases!(
    a_copy_of_anothers_run_is_refused_however_it_is_dressed,
    removing_a_thiefs_copy_lets_the_owner_in_and_keeps_the_thief_out,
);

/// Holding W, with the small turns of a hand on a mouse.
pub fn by_hand(seed: u64) -> impl Fn(usize) -> Command {
    let (mut hand, mut yaw) = (fastrand::Rng::with_seed(seed), 0.0);
    let mut turn = move |_| {
        yaw = 0.95 * yaw + 0.066 * f32::from(hand.i8(-6..=6));
        Command::new(View { pitch: 0.0, yaw }, Buttons::FORWARD)
    };
    let commands: Vec<Command> = (0..2_000).map(&mut turn).collect();
    move |tick| commands[tick]
}

pub fn looking(mut command: Command, pitch: f32, more_yaw: f32) -> Command {
    command.view = View { pitch, yaw: command.view.yaw + more_yaw };
    command
}

fn a_copy_of_anothers_run_is_refused_however_it_is_dressed(storage: Storage) {
    let (server, thief, adas) = (storage.serve(&[]), player(2, "Thief"), by_hand(1));
    server.send(&run_of(&adas), &player(1, "Ada")).unwrap();
    let step_aside = |tick| Command::new(View::default(), if tick < 5 { Buttons::LEFT } else { Buttons::NONE });
    let copies = [
        run_of(&adas),
        run_of(|tick| looking(adas(tick), 30.0, 0.0)),
        run_of(|tick| if tick < 60 { step_aside(tick) } else { adas(tick - 60) }),
        run_of(|tick| looking(adas(tick), 0.0, 3.0)),
        run_of(|tick| looking(adas(tick), 0.0, (tick % 3) as f32 * 0.001)),
        run_of(|tick| if tick < 220 { adas(tick) } else { Command::new(View::default(), Buttons::FORWARD) }),
    ];
    for (number, copy) in copies.iter().enumerate() {
        let refused = server.refusal(copy, &thief);
        assert!(refused.refused == "stolen" && refused.reason.contains("Ada"), "{number}: {refused:?}");
    }
    server.send(&run_of(by_hand(2)), &thief).unwrap();
    assert_eq!(server.names().len(), 2);
}

#[test]
fn two_players_who_leave_the_mouse_alone_are_both_on_the_board() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
    server.send(&run_at(0.0), &player(2, "Bo")).unwrap();
    assert_eq!(server.names(), ["Ada", "Bo"]);
}

#[test]
fn a_stage_cut_from_anothers_whole_run_is_still_theirs() {
    let storage = Storage::sqlite();
    let zones = "Zone(kind: Start, from: (-200, -200, 0), to: (200, 200, 100)),
        Zone(kind: Stage, number: 2, from: (1500, -200, 0), to: (1900, 200, 100)),
        Zone(kind: End, from: (3000, -900, 0), to: (3100, 900, 100)),";
    let level =
        wishdir::load_level(storage.sandbox.write("served/two.ron", map_text(&format!("{FLOOR}{zones}")))).unwrap();
    let last_finish = |stage, first_tick| -> Replay {
        let (mut attempt, adas) = (Attempt::new(level.clone(), Rules::default()), by_hand(1));
        attempt.go_to(Track::MAIN, stage).unwrap();
        (first_tick..1_000).flat_map(|tick| attempt.step(adas(tick))).last().unwrap().replay
    };
    let (server, whole, cut) = (storage.serve(&[]), last_finish(1, 0), last_finish(2, 430));
    assert_eq!([whole.header.course().stage, cut.header.course().stage], [None, Some(2)]);
    server.send(&whole, &player(1, "Ada")).unwrap();
    assert_eq!(server.refusal(&cut, &player(2, "Thief")).refused, "stolen");
    server.send(&cut, &player(1, "Ada")).unwrap();
}

fn removing_a_thiefs_copy_lets_the_owner_in_and_keeps_the_thief_out(storage: Storage) {
    let (server, ada, thief, run) = (storage.serve(&[]), player(1, "Ada"), player(2, "Thief"), run_of(by_hand(1)));
    let stolen = server.send(&run, &thief).unwrap();
    assert_eq!(server.refusal(&run, &ada).refused, "stolen");
    storage.moderate(&["remove-run", &stolen.run]).succeeded();
    let adas = by_hand(1);
    assert_eq!(server.refusal(&run_of(|tick| looking(adas(tick), 0.0, 1.0)), &thief).refused, "removed");
    server.send(&run, &ada).unwrap();
    assert_eq!(server.names(), ["Ada"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_players_runs_are_known_again_and_none_is_taken_for_another() {
    let fingerprints = |name: &str| {
        let script =
            Script::parse(&std::fs::read_to_string(corpus(&format!("recordings/{name}/run.csv"))).unwrap()).unwrap();
        let commands: Vec<Command> = script.ticks().map(|command| command(View::default())).collect();
        let mut noise = fastrand::Rng::with_seed(1);
        let dressed: Vec<_> = commands.iter().map(|&it| looking(it, 0.0, 5.0 + noise.f32() * 0.002)).collect();
        [&commands[..], &dressed[20..]].map(|commands| {
            let whole = 0..commands.len();
            Fingerprint::of("map", commands, &[whole])
        })
    };
    let runs = ["surf-whole-stage", "surf-curved-ramps", "surf-duck-jump", "bhop-100-tick"].map(fingerprints);
    for (index, [_, dressed]) in runs.iter().enumerate() {
        let originals = runs.iter().map(|[original, _]| dressed.copies(&original.phrases()));
        assert_eq!(originals.collect::<Vec<_>>(), [0, 1, 2, 3].map(|other| other == index));
    }
}
