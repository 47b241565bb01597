//! Drops riders off every ramp and start, and finds where no trigger brings them back.

use super::course::{Course, GivenLine};
use super::finding::{Finding, FindingKind, Rider};
use crate::collision::{Bounds, Contents, Hull, Neighbourhood, Vec3, sin_cos_degrees};
use crate::game::{Level, Simulation};
use crate::map::ZoneKind;
use crate::movement::{Buttons, Command, View, WaterLevel};
use crate::settings::Rules;
use crate::workbench::faces::Face;
use crate::workbench::navigation::{Relevance, Stage, Volume};
use crate::workbench::{Job, format_place};
use bevy::math::IVec3;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

/// A rider who has lost the ramp is slow, and one who misses a flick is not much faster.
const SPEEDS: [f32; 3] = [50.0, 400.0, 900.0];
const RIDER_SPACING: f32 = 256.0;
const MOST_LANES: usize = 2;
/// Riders run off each start in this many directions.
const RUN_OFF_DIRECTIONS: u16 = 16;
const LONGEST_FALL_SECONDS: f32 = 20.0;
/// A floor this far below where a rider left their last surface is a pit, unless there is a way out of it.
const PIT_DEPTH: f32 = 256.0;
/// Falls that end within this distance of each other are one finding.
const SAME_PLACE: f32 = 2048.0;
/// A running rider who is slower than this, once the first ticks are over, has met a wall.
const BLOCKED_SPEED: f32 = 1.0;
const FIRST_TICKS: u64 = 2;
/// One fall is little work, so a core takes several at a time.
const RIDERS_PER_TASK: usize = 16;

/// A fall that nothing caught.
pub struct Fall {
    /// The rider as they left their last surface.
    rider: Rider,
    end: Vec3,
    /// The brush landed on, or `None` for a fall out of the world.
    floor: Option<u32>,
}

/// A rider to follow, in case they fall.
#[derive(Clone, Copy)]
struct Trial {
    rider: Rider,
    /// The way that they run while on the ground. Without one they hold no keys.
    running_yaw: Option<f32>,
}

/// Riders with the same key start near each other and move alike, so they would take the same fall.
#[derive(PartialEq, Eq, Hash)]
struct RiderKey {
    cell: IVec3,
    speed: u32,
    moves_east: bool,
    moves_north: bool,
}

impl RiderKey {
    fn of(rider: Rider) -> Self {
        Self {
            cell: (rider.origin / RIDER_SPACING).floor().as_ivec3(),
            speed: rider.velocity.length().round() as u32,
            moves_east: rider.velocity.x > 0.0,
            moves_north: rider.velocity.y > 0.0,
        }
    }
}

/// The falls that nothing catches, even those that begin where no player can be.
pub fn drop_riders(level: &Arc<Level>, rules: Rules, ramps: &[Vec<Face>], line: &GivenLine, job: &Job) -> Vec<Fall> {
    let mut trials = trials_off_ramps(ramps, rules.movement.size.standing_hull());
    trials.extend(trials_off_starts(level, rules.movement.run_speed, line));
    let follow = |trial: &Trial| if job.is_stopped() { None } else { follow_rider(level, rules, *trial) };
    trials.par_iter().with_max_len(RIDERS_PER_TASK).filter_map(follow).collect()
}

/// Riders who let go in the middle of a ramp's face.
fn trials_off_ramps(ramps: &[Vec<Face>], hull: Hull) -> Vec<Trial> {
    // A curve or a displacement has hundreds of small faces, whose riders would all take the same fall.
    let mut seen = HashSet::new();
    let mut trials = Vec::new();
    for face in ramps.iter().flatten() {
        for lane in face.lanes(0.0, RIDER_SPACING, MOST_LANES) {
            let origin = face.origin_at(hull, lane.start + lane.direction * lane.length / 2.0);
            for speed in SPEEDS {
                let rider = Rider { origin, velocity: lane.direction * speed };
                if seen.insert(RiderKey::of(rider)) {
                    trials.push(Trial { rider, running_yaw: None });
                }
            }
        }
    }
    trials
}

/// Riders who run straight off the start of each stage, in every direction.
fn trials_off_starts(level: &Level, run_speed: f32, line: &GivenLine) -> Vec<Trial> {
    let mut trials = Vec::new();
    for track in level.tracks() {
        for stage in level.stages(track) {
            let Some(start) = level.start_of(track, stage) else { continue };
            if !line.passes_near(Bounds::around([start.origin])) {
                continue;
            }
            for direction in 0..RUN_OFF_DIRECTIONS {
                let yaw = f32::from(direction) * 360.0 / f32::from(RUN_OFF_DIRECTIONS);
                let (sin, cos) = sin_cos_degrees(yaw);
                let rider = Rider { origin: start.origin, velocity: Vec3::new(cos, sin, 0.0) * run_speed };
                trials.push(Trial { rider, running_yaw: Some(yaw) });
            }
        }
    }
    trials
}

/// Simulates a rider. Returns their fall if they drop out of the world or into a pit, with nothing to catch them.
fn follow_rider(level: &Arc<Level>, rules: Rules, trial: Trial) -> Option<Fall> {
    let hull = rules.movement.size.standing_hull();
    let near = &mut Neighbourhood::default();
    if level.scene_at_start(near).is_blocked(hull, trial.rider.origin) {
        return None;
    }
    let is_runner = trial.running_yaw.is_some();
    let view = View { pitch: 0.0, yaw: trial.running_yaw.unwrap_or(0.0) };
    let mut simulation = trial.rider.start_simulation(level, rules, view);
    let below_the_world = level.world().bounds().min.z - hull.reach.z * 2.0;
    let most_ticks = (LONGEST_FALL_SECONDS / rules.movement.tick_interval) as u32;
    let mut takeoff = trial.rider;
    for _ in 0..most_ticks {
        let keys = if is_runner && simulation.player().on_ground() { Buttons::FORWARD } else { Buttons::NONE };
        simulation.step(Command::new(view, keys));
        let player = simulation.player();
        let is_caught = player.water_level >= WaterLevel::Waist || simulation.teleported();
        if is_caught || crossed_an_end_zone(&simulation, near) {
            return None;
        }
        let Some(ground) = player.ground else {
            if player.origin.z < below_the_world {
                return Some(Fall { rider: takeoff, end: player.origin, floor: None });
            }
            continue;
        };
        if takeoff.origin.z - player.origin.z > PIT_DEPTH {
            let floor = level.world().part_of(ground.solid).id;
            return Some(Fall { rider: takeoff, end: player.origin, floor: Some(floor) });
        }
        let is_blocked = player.speed() < BLOCKED_SPEED && simulation.tick() > FIRST_TICKS;
        if !is_runner || is_blocked {
            return None;
        }
        takeoff = Rider { origin: player.origin, velocity: player.velocity };
    }
    None
}

/// Whether the last tick would have ended a run. A rider's own clock is not running, so the timer does not say.
fn crossed_an_end_zone(simulation: &Simulation, near: &mut Neighbourhood) -> bool {
    let level = simulation.level();
    let player = simulation.player();
    let mut crossed = false;
    let tick_start = simulation.report().start_origin;
    simulation.scene(near).crossed(player.hull(), tick_start, player.origin, Contents::ZONE, |solid, _| {
        let zone_index = level.world().part_of(solid).id as usize;
        crossed |= level.zones()[zone_index].kind == ZoneKind::End;
    });
    crossed
}

/// A finding for each place where falls strand a player.
pub fn findings(level: &Level, course: &Course, mut falls: Vec<Fall>, job: &Job) -> Vec<Finding> {
    if falls.is_empty() || job.is_stopped() {
        return Vec::new();
    }
    keep_those_that_strand_a_player(level, course, &mut falls);
    group_by_place(falls).iter().map(|group| describe(&group.falls)).collect()
}

/// Leaves out riders who began where no player can be, such as on a sealed map's roof, and pits with a way out.
fn keep_those_that_strand_a_player(level: &Level, course: &Course, falls: &mut Vec<Fall>) {
    let ways_out = Contents::TRIGGER.union(Contents::ZONE).union(Contents::LADDER).union(Contents::LIQUID);
    let exit_parts = level.world().parts().iter().filter(|part| part.contents.intersects(ways_out));
    let exits: Vec<Volume> = exit_parts.map(Volume::of_part).collect();
    let stages: Vec<&Stage> = course.stages().collect();
    let ways_out_by_stage: Vec<Vec<bool>> = stages.par_iter().map(|stage| stage.map.downhill_to(&exits)).collect();
    let near = &mut Neighbourhood::default();
    falls.retain(|fall| {
        let mut each_stage = stages.iter().zip(&ways_out_by_stage);
        each_stage.any(|(stage, has_way_out)| strands_a_player(fall, stage, has_way_out, near))
    });
}

/// Whether a player of this stage can take the fall, and is then stuck. `has_way_out` has an entry for each cell.
fn strands_a_player(fall: &Fall, stage: &Stage, has_way_out: &[bool], near: &mut Neighbourhood) -> bool {
    let grid = &stage.map.grid;
    let to_hull_centre = grid.links.hull.centre;
    if stage.relevance(near, fall.rider.origin + to_hull_centre, None) == Relevance::Unreachable {
        return false;
    }
    let left_the_world = fall.floor.is_none();
    left_the_world || grid.locate(near, fall.end + to_hull_centre).is_some_and(|cell| !has_way_out[cell])
}

/// Falls that make one finding. Either all end in a pit, or all leave the world.
struct FallGroup {
    /// Around the ends of the falls.
    bounds: Bounds,
    is_pit: bool,
    falls: Vec<Fall>,
}

/// Joins falls of one kind that end near one another, and those near them in turn.
fn group_by_place(falls: Vec<Fall>) -> Vec<FallGroup> {
    let mut groups: Vec<FallGroup> = Vec::new();
    for fall in falls {
        let is_pit = fall.floor.is_some();
        let bounds = Bounds::around([fall.end]);
        let surroundings = bounds.grown(Vec3::splat(SAME_PLACE));
        let mut joined = FallGroup { bounds, is_pit, falls: vec![fall] };
        for mut earlier in groups.extract_if(.., |group| group.is_pit == is_pit && group.bounds.overlaps(&surroundings))
        {
            earlier.falls.append(&mut joined.falls);
            joined.falls = earlier.falls;
            joined.bounds = joined.bounds.union(earlier.bounds);
        }
        groups.push(joined);
    }
    groups
}

/// Describes a group by the fall that ends nearest to its middle.
fn describe(falls: &[Fall]) -> Finding {
    let middle = falls.iter().map(|fall| fall.end).sum::<Vec3>() / falls.len() as f32;
    let most_central = falls.iter().min_by(|a, b| a.end.distance(middle).total_cmp(&b.end.distance(middle)));
    let typical = most_central.unwrap_or(&falls[0]);
    let fate = match typical.floor {
        Some(floor) => format!("land on brush {floor} with no way out"),
        None => "fall out of the world".to_owned(),
    };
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
