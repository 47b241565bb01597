//! Tells the synthesiser what the player is doing. Without a sound device, nothing ever asks it for a sample.

use crate::client::platform::synth::{Cue, Soundtrack};
use crate::client::play::camera::Surfer;
use crate::client::play::meters::Meters;
use crate::client::play::session::Session;
use crate::client::play::tick::Clock;
use crate::client::schedule::AfterTick;
use crate::client::shell::config::Config;
use crate::game::Event;
use bevy::prelude::*;

/// The fall speed of the heaviest landing.
const HARDEST_FALL: f32 = 1_000.0;
/// A ramp still sounds over the short gaps between its touches.
const RAMP_RING_SECONDS: f32 = 0.06;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, cue_impacts.in_set(AfterTick)).add_systems(PostUpdate, follow_motion);
}

fn cue_impacts(session: Res<Session>, track: Res<Soundtrack>) {
    for event in session.simulation().events() {
        match *event {
            Event::Land { fall_speed } => track.cue(Cue::Land((fall_speed / HARDEST_FALL).clamp(0.0, 1.0))),
            Event::Slam { .. } => track.cue(Cue::Slam),
            _ => {}
        }
    }
}

fn follow_motion(
    track: Res<Soundtrack>,
    config: Res<Config>,
    surfer: Res<Surfer>,
    meters: Res<Meters>,
    clock: Res<Clock>,
) {
    let Ok(mut mix) = track.0.lock() else { return };
    mix.volume = config.volume;
    mix.ambience = config.snd_wind;
    mix.speed = if surfer.is_moving { surfer.velocity.length() } else { 0.0 };
    mix.on_ramp = clock.is_running && meters.off_ramp.is_some_and(|seconds| seconds < RAMP_RING_SECONDS);
}
