//! Replays of bhoptimer, Momentum Mod, SurfTimer and KSF, read as ghosts.

use crate::support::{Sandbox, assert_near, corpus};
use wishdir::Buttons;
use wishdir::map::Track;
use wishdir::runs::{Course, Ghost};

pub fn bhoptimer(version: u32) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/foreign/bhoptimer{version}.replay", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Forty frames of a fall from rest while moving along X at 500 u/s, each made into words by `frame`.
fn fall(tick: f32, frame: impl Fn([u32; 3]) -> [u32; 8]) -> Vec<u8> {
    let origin = |seconds: f32| [500.0 * seconds, 0.0, -400.0 * seconds * seconds].map(f32::to_bits);
    (0..40_u8).flat_map(|index| words(&frame(origin(f32::from(index) * tick)))).collect()
}

/// Bonus 2, from frame 5 to frame 35, with the stats of one zone.
pub fn momentum() -> Vec<u8> {
    let frames = fall(0.01, |[x, y, z]| [0, 90_f32.to_bits(), 0, x, y, z, 47_f32.to_bits(), 512]);
    let (names, tick) = (b"MOMR\x01surf_x\0hash\0player\x000\0", words(&[0.01_f32.to_bits(), 0]));
    [&names[..], &tick, b"1580418868\0", &words(&[5, 35]), &[2, 0, 1, 1], &[0; 112], &words(&[40]), &frames].concat()
}

/// A quarter of a second at 100 ticks a second.
pub fn surftimer() -> Vec<u8> {
    let frames = fall(0.01, |[x, y, z]| [x, y, z, 0, 0, 1024, 2, 2]);
    [&words(&[0xBAAD_F00D])[..], b"\x02\x0800:00:25\x01p", &[0; 24], &words(&[40]), &frames].concat()
}

/// A hundred frames along X at 500 u/s. A mark is a frame, 2 for entering or 3 for leaving, and a zone.
fn ksf_with(version: u32, tick: f32, marks: &[[u32; 3]]) -> Vec<u8> {
    let mut file = words(&[version, 0, 100, marks.len() as u32]);
    let frame_cells = if version == 3 { 18 } else { 10 };
    if version == 3 {
        file.extend(words(&[frame_cells, 2, 7, 7]));
    }
    for mark in marks {
        file.extend(words(mark));
        file.extend([0; 512]);
    }
    for index in 0..100_u8 {
        let x = 500.0 * tick * f32::from(index);
        let mut frame = vec![512];
        frame.extend([x, 0.0, 0.0, 10.0, 90.0, 0.0, 500.0, 0.0, 0.0].map(f32::to_bits));
        frame.resize(frame_cells as usize, 0);
        file.extend(words(&frame));
    }
    file
}

/// Out of the start at frame 20, and into the end at frame 80.
const KSF_WHOLE_RUN: [[u32; 3]; 3] = [[0, 2, 1], [20, 3, 1], [80, 2, 99]];

pub fn ksf() -> Vec<u8> {
    ksf_with(3, 0.015, &KSF_WHOLE_RUN)
}

#[test]
fn a_ksf_replay_of_either_version_and_tick_rate_is_timed_between_its_marks() {
    for (version, tick) in [(2, 0.015), (3, 0.015), (2, 0.01)] {
        let ghost = Ghost::load(&Sandbox::new().write("surf_x.rec", ksf_with(version, tick, &KSF_WHOLE_RUN))).unwrap();
        assert_eq!((ghost.map.as_str(), ghost.course), ("surf_x", Course::default()));
        assert_near(ghost.seconds.unwrap(), 60.0 * tick, 1e-6);
        let (frame, velocity) = ghost.at(0.0);
        assert_eq!((frame.view.pitch, frame.view.yaw, frame.buttons), (10.0, 90.0, Buttons::LEFT));
        assert_near(frame.origin.x, 500.0 * 20.0 * tick, 1e-3);
        assert_near(velocity.x, 500.0, 0.01);
    }
}

#[test]
fn a_ksf_replays_marks_say_which_course_it_is_of() {
    let course_and_ticks = |marks: &[[u32; 3]]| {
        let ghost = Ghost::from_bytes(&ksf_with(2, 0.015, marks)).unwrap();
        (ghost.course.track.0, ghost.course.stage, ghost.seconds.map(|seconds| (seconds / 0.015).round() as u32))
    };
    assert_eq!(course_and_ticks(&[[10, 3, 1], [40, 2, 2], [50, 3, 2], [90, 2, 99]]), (0, None, Some(80)));
    assert_eq!(course_and_ticks(&[[10, 3, 1], [15, 2, 1], [30, 3, 1], [90, 2, 99]]), (0, None, Some(60)));
    assert_eq!(course_and_ticks(&[[10, 3, 1], [40, 2, 2]]), (0, Some(1), Some(30)));
    assert_eq!(course_and_ticks(&[[0, 2, 4], [10, 3, 4], [60, 2, 5]]), (0, Some(4), Some(50)));
    assert_eq!(course_and_ticks(&[[0, 2, 32], [10, 3, 32], [70, 2, 32]]), (2, None, Some(60)));
    assert_eq!(course_and_ticks(&[[10, 3, 1]]), (0, None, None));
}

#[test]
fn a_ksf_replays_made_up_positions_are_left_out() {
    let mut file = ksf_with(2, 0.015, &KSF_WHOLE_RUN);
    for (frame, x) in [(50, 9000.0), (99, f32::NAN)] {
        let place = 16 + 3 * 524 + frame * 40 + 4;
        file[place..place + 4].copy_from_slice(&x.to_le_bytes());
    }
    let ghost = Ghost::from_bytes(&file).unwrap();
    assert!(ghost.frames.iter().all(|frame| frame.origin.x <= 600.01));
}

#[test]
fn ksf_replays_are_compared_and_one_with_impossible_marks_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("two.rec", ksf_with(2, 0.015, &KSF_WHOLE_RUN));
    sandbox.write("three.rec", ksf());
    let report = sandbox.run(&["compare", "two.rec", "three.rec", "--json"]).succeeded().json();
    assert_near(report["times"][0].as_f64().unwrap(), 0.9, 1e-6);
    assert_near(report["gap"].as_f64().unwrap(), 0.0, 1e-6);
    sandbox.write("bad.rec", ksf_with(2, 0.015, &[[80, 2, 99]]));
    sandbox.run(&["compare", "bad.rec", "two.rec"]).refused(&["bad.rec", "KSF", "no start"]);
    sandbox.write("bad.rec", ksf_with(2, 0.015, &[[20, 3, 1], [100, 2, 99]]));
    sandbox.run(&["compare", "bad.rec", "two.rec"]).refused(&["frame 100"]);
}

#[test]
fn bhoptimers_replays_are_told_from_the_surf_timers_by_their_length() {
    for version in [10, 12] {
        let ghost = Ghost::from_bytes(&bhoptimer(version)).unwrap();
        assert_eq!((ghost.seconds, ghost.frames.len(), ghost.course), (Some(3.0), 10 + 300 + 10, Course::default()));
        assert!(ghost.frames.iter().all(|frame| frame.buttons == Buttons::FORWARD));
        assert_near(ghost.at(1.0).1.x, 250.0, 0.01);
    }
}

#[test]
fn a_momentum_replay_has_its_own_clock_course_and_eyes() {
    let ghost = Ghost::from_bytes(&momentum()).unwrap();
    assert_eq!((ghost.map.as_str(), ghost.course), ("surf_x", Course { track: Track(2), stage: None }));
    assert_near(ghost.seconds.unwrap(), 0.3, 1e-6);
    let frame = ghost.at(0.0).0;
    assert_eq!((frame.view.yaw, frame.eye_height, frame.buttons), (90.0, 47.0, Buttons::LEFT));
    assert_near(frame.origin.x, 25.0, 1e-3);
}

#[test]
fn a_surftimer_replay_takes_its_tick_from_its_fall_and_its_course_from_its_name() {
    let ghost = Ghost::load(&Sandbox::new().write("surf_x_2_bonus_3_style_1.rec", surftimer())).unwrap();
    assert_eq!((ghost.map.as_str(), ghost.course), ("surf_x_2", Course { track: Track(3), stage: None }));
    assert_near(ghost.tick_interval, 0.01, 1e-5);
    assert_near(ghost.at(0.25).0.origin.x, 500.0 * 0.39, 0.01);
}

#[test]
fn a_cut_off_or_later_replay_says_so_and_none_can_be_verified() {
    let sandbox = Sandbox::new();
    for (maker, bytes) in
        [("Momentum", momentum()), ("SurfTimer", surftimer()), ("shavit", bhoptimer(12)), ("KSF", ksf())]
    {
        sandbox.write("whole", &bytes);
        sandbox.run(&["verify", "whole"]).refused(&[maker, "too little to simulate"]);
        sandbox.write("cut", &bytes[..bytes.len() / 2]);
        sandbox.run(&["compare", "cut", "whole"]).refused(&[maker, "cut off"]);
    }
    let later = [b"MOMR\x02", &momentum()[5..]].concat();
    assert!(Ghost::from_bytes(&later).unwrap_err().to_string().contains("version 2"));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_momentum_and_surftimer_runs_load() {
    let load = |name: &str| Ghost::load(corpus(&format!("more-runs/{name}")).as_ref()).unwrap();
    let beginner = load("surf_beginner.mrf");
    assert_near(beginner.seconds.unwrap(), 47.985, 1e-4);
    assert_eq!(beginner.frames.windows(2).filter(|pair| pair[0].teleports_to(&pair[1])).count(), 7);
    assert_eq!(load("bhop_eazy.mrf").map, "bhop_eazy");
    let stage = load("surf_autism_stage_1.rec");
    assert_eq!((stage.map.as_str(), stage.course.stage, stage.seconds), ("surf_autism", Some(1), Some(2.95)));
    assert_near(1.0 / stage.tick_interval, 128.0, 0.1);
}
