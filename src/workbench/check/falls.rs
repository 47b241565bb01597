//! Drops riders off every ramp and start, and finds where no trigger brings them back.

use super::course::{Course, GivenLine};
use super::{Finding, FindingKind, Rider};
use crate::collision::{Bounds, Contents, Neighbourhood, Vec3, sin_cos_degrees};
use crate::game::{Level, Placement, Simulation, Start};
use crate::movement::{Buttons, Command, STANDING_HULL, View, WaterLevel};
use crate::settings::Rules;
use crate::workbench::faces::{Face, Lane};
use crate::workbench::navigation::{Relevance, Volume};
use crate::workbench::{Job, format_place};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

/// A rider who has lost the ramp is slow, and one who misses a flick is not much faster.
const SPEEDS: [f32; 3] = [50.0, 400.0, 900.0];
const RIDER_SPACING: f32 = 256.0;
const RUN_OFF_DIRECTIONS: u16 = 16;
const LONGEST_FALL_SECONDS: f32 = 20.0;
/// A floor this far below where a rider left their last surface is a pit, unless there is a way out of it.
const PIT_DEPTH: f32 = 256.0;
/// Falls that end within this distance of each other are one finding.
const SAME_PLACE: f32 = 2048.0;

pub struct Fall {
    rider: Rider,
    end: Vec3,
    /// The brush landed on, or `None` for a fall out of the world.
    floor: Option<u32>,
}

/// The falls that nothing catches, wherever they begin.
pub fn drop_riders(level: &Arc<Level>, rules: Rules, ramps: &[Vec<Face>], line: &GivenLine, job: &Job) -> Vec<Fall> {
    let off_ramps = ramps.iter().flatten().flat_map(|face| {
        let lanes = face.lanes(0.0, RIDER_SPACING, 2);
        let riders = move |lane: Lane| {
            SPEEDS.map(|speed| {
                (
                    Rider {
                        origin: face.origin_at(lane.start + lane.direction * lane.length / 2.0),
                        velocity: lane.direction * speed,
                    },
                    None,
                )
            })
        };
        lanes.flat_map(riders)
    });
    let starts: Vec<Placement> = level
        .tracks()
        .flat_map(|track| level.stages(track).filter_map(move |stage| level.start_of(track, stage)))
        .collect();
    let off_starts = starts.iter().filter(|start| line.passes(Bounds::around([start.origin]))).flat_map(|start| {
        (0..RUN_OFF_DIRECTIONS).map(|turn| {
            let yaw = f32::from(turn) * 360.0 / f32::from(RUN_OFF_DIRECTIONS);
            let (sin, cos) = sin_cos_degrees(yaw);
            (Rider { origin: start.origin, velocity: Vec3::new(cos, sin, 0.0) * rules.movement.run_speed }, Some(yaw))
        })
    });
    // A curve or a displacement has hundreds of small faces, whose riders would all take the same fall.
    let mut taken = HashSet::new();
    let off_ramps = off_ramps.filter(|(rider, _)| {
        let cell = (rider.origin / RIDER_SPACING).floor().as_ivec3();
        taken.insert((cell, rider.velocity.length().round() as u32, rider.velocity.x > 0.0, rider.velocity.y > 0.0))
    });
    let riders: Vec<_> = off_ramps.chain(off_starts).collect();
    let riders = riders.par_iter().with_max_len(16).filter(|_| !job.is_stopped());
    riders.filter_map(|&(rider, runs_along)| fall(level, rules, rider, runs_along)).collect()
}

pub fn findings(level: &Level, course: &Course, mut falls: Vec<Fall>, job: &Job) -> Vec<Finding> {
    if !falls.is_empty() && !job.is_stopped() {
        keep_those_that_strand_a_player(level, course, &mut falls);
        return group(falls).iter().map(|falls| describe(falls)).collect();
    }
    Vec::new()
}

/// Follows a rider, who runs along a yaw while on the ground if one is given, until something catches them.
fn fall(level: &Arc<Level>, rules: Rules, rider: Rider, runs_along: Option<f32>) -> Option<Fall> {
    if level.scene_at_start(&mut Neighbourhood::default()).is_blocked(STANDING_HULL, rider.origin) {
        return None;
    }
    let view = View { pitch: 0.0, yaw: runs_along.unwrap_or(0.0) };
    let start = Start {
        placement: Some(Placement { origin: rider.origin, view }),
        velocity: rider.velocity,
        ..Start::default()
    };
    let mut simulation = Simulation::starting(level.clone(), rules, start);
    let bottom = level.world().bounds().min.z - STANDING_HULL.reach.z * 2.0;
    let mut last_floor = rider;
    for _ in 0..(LONGEST_FALL_SECONDS / rules.movement.tick_interval) as u32 {
        simulation.step(Command::new(
            view,
            if runs_along.is_some() && simulation.player().on_ground() { Buttons::FORWARD } else { Buttons::NONE },
        ));
        let player = simulation.player();
        if player.water_level >= WaterLevel::Waist || simulation.teleported() {
            return None;
        }
        match player.ground {
            None if player.origin.z < bottom => {
                return Some(Fall { rider: last_floor, end: player.origin, floor: None });
            }
            None => {}
            Some(ground) if last_floor.origin.z - player.origin.z > PIT_DEPTH => {
                return Some(Fall {
                    rider: last_floor,
                    end: player.origin,
                    floor: Some(level.world().part_of(ground.solid).id),
                });
            }
            Some(_) if runs_along.is_none() || (player.speed() < 1.0 && simulation.tick() > 2) => return None,
            Some(_) => last_floor = Rider { origin: player.origin, velocity: player.velocity },
        }
    }
    None
}

/// Leaves out riders who began where no player can be, such as on a sealed map's roof, and pits with a way out.
fn keep_those_that_strand_a_player(level: &Level, course: &Course, falls: &mut Vec<Fall>) {
    let ways_out = Contents::TRIGGER.with(Contents::ZONE).with(Contents::LADDER).with(Contents::LIQUID);
    let exits = level.world().parts().iter().filter(|part| part.contents.has(ways_out));
    let exits: Vec<Volume> = exits.map(Volume::of_part).collect();
    let stages: Vec<_> = course.stages.par_iter().map(|(_, stage)| (stage, stage.map.downhill_to(&exits))).collect();
    let near = &mut Neighbourhood::default();
    falls.retain(|fall| {
        stages.iter().any(|(stage, can_leave)| {
            let (grid, lift) = (&stage.map.grid, stage.map.grid.links.hull.centre);
            stage.relevance(near, fall.rider.origin + lift, None) != Relevance::Unreachable
                && (fall.floor.is_none() || grid.locate(near, fall.end + lift).is_some_and(|cell| !can_leave[cell]))
        })
    });
}

/// Joins falls of one kind that end near one another, and those near them in turn.
fn group(falls: Vec<Fall>) -> Vec<Vec<Fall>> {
    let mut groups: Vec<(Bounds, Vec<Fall>)> = Vec::new();
    for fall in falls {
        let (mut bounds, is_pit) = (Bounds::around([fall.end]), fall.floor.is_some());
        let reach = bounds.grown(Vec3::splat(SAME_PLACE));
        let mut members = vec![fall];
        for (other, mut falls) in
            groups.extract_if(.., |(other, falls)| other.overlaps(&reach) && falls[0].floor.is_some() == is_pit)
        {
            falls.append(&mut members);
            (bounds, members) = (bounds.union(other), falls);
        }
        groups.push((bounds, members));
    }
    groups.into_iter().map(|(_, falls)| falls).collect()
}

fn describe(falls: &[Fall]) -> Finding {
    let middle = falls.iter().map(|fall| fall.end).sum::<Vec3>() / falls.len() as f32;
    let typical =
        falls.iter().min_by(|a, b| a.end.distance(middle).total_cmp(&b.end.distance(middle))).unwrap_or(&falls[0]);
    let fate = typical
        .floor
        .map_or("fall out of the world".to_owned(), |floor| format!("land on brush {floor} with no way out"));
    let message = format!(
        "{} riders {fate}, and no trigger catches them; one came from {}",
        falls.len(),
        format_place(typical.rider.origin)
    );
    Finding {
        brushes: typical.floor.into_iter().collect(),
        rider: Some(typical.rider),
        ..Finding::new(FindingKind::UncaughtFall, typical.end, message)
    }
}
