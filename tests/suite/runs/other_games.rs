//! Replays of bhoptimer, Momentum Mod and SurfTimer, read as ghosts.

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
    for (maker, bytes) in [("Momentum", momentum()), ("SurfTimer", surftimer()), ("shavit", bhoptimer(12))] {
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
