//! `wishdir timedemo`.

use crate::support::Sandbox;
use wishdir::runs::Replay;

#[test]
fn timedemo_draws_a_frame_for_each_tick_with_no_display_and_leaves_the_data_folder_alone() {
    let sandbox = Sandbox::new();
    let mut replay = Replay::load("maps/replays/surf_basics.replay".as_ref()).unwrap();
    replay.commands.truncate(replay.commands.len() - replay.frames.len() + 40);
    replay.frames.truncate(40);
    replay.header.ticks = replay.commands.len();
    replay.header.frames = 40;
    replay.header.outcome = None;
    replay.save(&sandbox.path("short.replay")).unwrap();
    let output = sandbox.run(&["timedemo", "short.replay", "--size", "160x120", "--json"]).succeeded();
    let figures: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(figures["frames"], 40);
    let [main, median, p99] =
        ["main_thread_median_ms", "median_ms", "p99_ms"].map(|key| figures[key].as_f64().unwrap());
    assert!(0.0 < main && main <= median && median <= p99, "{figures}");
    assert!(!figures["gpu"].as_str().unwrap().is_empty());
    assert!(!sandbox.path("data").exists());
}
