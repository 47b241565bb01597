//! The trace and the tick, beside Rapier's own, beside real time, and beside themselves on a smaller map.

use super::rides::{self, Ride};
use super::{Target, best_times, report, timed};
use bevy_rapier3d::parry::query::ShapeCastOptions;
use bevy_rapier3d::parry::shape::Cuboid;
use bevy_rapier3d::rapier::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::rapier::prelude::QueryFilter;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;
use wishdir::collision::{Neighbourhood, Vec3};
use wishdir::movement::STANDING_HULL;
use wishdir::{Level, Rules, Simulation};

const ROUNDS: usize = 15;
pub const DT: f32 = 0.015;

/// The time of one tick. Setting each rider up is off the clock.
pub fn tick_time(level: &Arc<Level>, rides: &[Ride]) -> Duration {
    let rules = Rules::default();
    let ride_time = |ride: &Ride| {
        let mut simulation = Simulation::starting(level.clone(), rules, ride.start);
        timed(|| ride.commands.iter().for_each(|&command| simulation.step(command)))
    };
    // In picoseconds, as a `Duration` counts no finer than nanoseconds.
    rides.iter().map(ride_time).sum::<Duration>() * 1000 / rides.iter().map(|ride| ride.commands.len() as u32).sum()
}

fn time_each(moves: &[(Vec3, Vec3)], mut work: impl FnMut(Vec3, Vec3)) -> Duration {
    timed(|| moves.iter().for_each(|&(origin, way)| work(origin, way))) * 1000 / moves.len() as u32
}

fn nanoseconds(ours: f64, other: f64) -> String {
    format!("{:.0} ns and {:.0} ns", ours * 1e6, other * 1e6)
}

pub fn against_rapier(level: &Arc<Level>) {
    let rides = rides::find(level);
    let moves: Vec<(Vec3, Vec3)> = rides.iter().flat_map(|ride| ride.moves.iter().copied()).collect();
    // Each tick's move, and its probe for the ground.
    let sweeps: Vec<(Vec3, Vec3)> =
        moves.iter().flat_map(|&(origin, way)| [(origin, way), (origin, Vec3::NEG_Z * 2.0)]).collect();
    let pipeline = level.world().query_pipeline(QueryFilter::new().exclude_sensors());
    let (hull, pose) =
        (Cuboid::new(STANDING_HULL.reach), |origin| Pose::from_translation(origin + STANDING_HULL.centre));
    let step = CharacterLength::Absolute(18.0);
    let controller = KinematicCharacterController {
        up: Vec3::Z,
        offset: CharacterLength::Absolute(1.0 / 32.0),
        autostep: Some(CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(1.0),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(step),
        ..Default::default()
    };
    let trace_with = |near: &mut Neighbourhood, origin, way| {
        _ = black_box(level.scene_at_start(near).trace(STANDING_HULL, origin, origin + way))
    };
    let shared = &mut Neighbourhood::default();
    let [trace, lone_trace, cast, tick, controlled] = best_times(
        ROUNDS,
        [
            &mut || time_each(&sweeps, |origin, way| trace_with(shared, origin, way)),
            &mut || time_each(&sweeps, |origin, way| trace_with(&mut Neighbourhood::default(), origin, way)),
            &mut || {
                time_each(&sweeps, |origin, way| {
                    _ = black_box(pipeline.cast_shape(
                        &pose(origin),
                        way,
                        &hull,
                        ShapeCastOptions::with_max_time_of_impact(1.0),
                    ))
                })
            },
            &mut || tick_time(level, &rides),
            &mut || {
                time_each(&moves, |origin, way| {
                    _ = black_box(controller.move_shape(DT, &pipeline, &hull, &pose(origin), way, |_| {}))
                })
            },
        ],
    );
    let beside_cast = |what, trace, target| report(what, cast / trace, "x", target, &nanoseconds(trace, cast));
    beside_cast("a trace with a fresh search, beside cast_shape", lone_trace, Target::AtLeast(12.0));
    beside_cast("  sharing a search among ticks, as the game does", trace, Target::AtLeast(10.0));
    report(
        "a tick, beside Rapier's character controller",
        controlled / tick,
        "x",
        Target::AtLeast(25.0),
        &nanoseconds(tick, controlled),
    );
    let ticks_a_second = 1000.0 / tick;
    let detail = format!("{:.2} million ticks a second", ticks_a_second / 1e6);
    report(
        "ticks on one core, beside real time",
        ticks_a_second * f64::from(DT),
        "x",
        Target::AtLeast(30_000.0),
        &detail,
    );
}

pub fn against_a_tenth(large: &Arc<Level>, tenth: &Arc<Level>) {
    let [large_rides, tenth_rides] = [large, tenth].map(rides::find);
    let [large, tenth] =
        best_times(ROUNDS, [&mut || tick_time(large, &large_rides), &mut || tick_time(tenth, &tenth_rides)]);
    report(
        "a tick on the large map, beside a tenth of it",
        large / tenth,
        "x",
        Target::AtMost(1.3),
        &nanoseconds(large, tenth),
    );
}
