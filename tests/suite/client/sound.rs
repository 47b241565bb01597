//! The synthesiser, listened to as numbers.

use bevy::audio::Decodable;
use wishdir::client::platform::synth::{Cue, SAMPLE_RATE, Soundtrack};

/// The root mean square of a second of sound.
fn loudness(volume: f32, speed: f32, on_ramp: bool, cue: Option<Cue>) -> f32 {
    let track = Soundtrack::default();
    if let Ok(mut mix) = track.0.lock() {
        (mix.volume, mix.ambience, mix.speed, mix.on_ramp) = (volume, 1.0, speed, on_ramp);
    }
    let mut samples = track.decoder();
    samples.nth(SAMPLE_RATE as usize / 2);
    cue.into_iter().for_each(|cue| track.cue(cue));
    let second: Vec<f32> = samples.take(SAMPLE_RATE as usize).collect();
    assert!(second.iter().all(|sample| sample.abs() <= 1.0));
    (second.iter().map(|sample| sample * sample).sum::<f32>() / second.len() as f32).sqrt()
}

#[test]
fn the_wind_is_silent_at_a_run_and_rises_with_speed() {
    let levels = [260.0, 600.0, 1500.0, 3000.0].map(|speed| loudness(1.0, speed, false, None));
    assert!(levels[0] == 0.0 && levels.is_sorted_by(|slower, faster| slower < faster), "{levels:?}");
    assert!(loudness(1.0, 600.0, true, None) > levels[1]);
}

#[test]
fn every_cue_is_heard_unless_the_volume_is_zero() {
    for cue in [Cue::Land(0.0), Cue::Slam, Cue::Split { ahead: false }, Cue::Finish { best: true }] {
        assert!(loudness(1.0, 0.0, false, Some(cue)) > 0.005, "{cue:?}");
        assert_eq!(loudness(0.0, 3000.0, true, Some(cue)), 0.0);
    }
}
