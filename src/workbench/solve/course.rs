//! Cuts a course into legs: which stages it has, and where the user's waypoints and line fit in.

use super::leg::{Goal, Guide, Leg};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::native::RIDE_DEPTH;
use crate::map::{Track, ZoneKind};
use crate::runs::Course;
use crate::workbench::format_place;
use crate::workbench::navigation::{Field, Stage, Strictness, Volume, goal_zones};

/// A waypoint is passed by coming this near it along each axis.
const WAYPOINT_REACH: f32 = 192.0;

/// The numbers of a course's stages, or an error if the map lacks the zones to run it.
pub fn stage_numbers(level: &Level, course: Course) -> Result<Vec<u32>> {
    const HINT: &str = "add zones to the map, name a zone file with --zones, or give --start and --end";
    let track = course.track;
    if !level.has_zone(ZoneKind::Start, track) {
        let name = if track.is_main() { "the map".to_owned() } else { format!("bonus {track}") };
        return Err(Error::new(format!("{name} has no start zone, so there is no run to find")).hint(HINT.to_owned()));
    }
    let mut numbers: Vec<u32> = level.stages(track).collect();
    let last_of_track = numbers.last().copied().unwrap_or(1);
    if let Some(wanted) = course.stage {
        numbers.retain(|&number| number == wanted);
    }
    let Some(&last) = numbers.last() else {
        let wanted = course.stage.unwrap_or(0);
        return Err(Error::new(format!("there is no stage {wanted}: the last is {last_of_track}")));
    };
    if goal_zones(level, track, last).next().is_none() {
        return Err(Error::new("the map has no end zone, so there is no run to find").hint(HINT.to_owned()));
    }
    Ok(numbers)
}

struct Waypoint {
    bounds: Bounds,
    /// The distances to it, by each guide.
    fields: [Field; Guide::COUNT],
}

/// The distance fields that the user's guidance and the map's text add to a stage's own.
pub struct GuidedFields {
    waypoints: Vec<Waypoint>,
    /// The way to the stage's end that keeps near the user's line, if that line passes through the stage.
    along_the_line: Option<Field>,
    /// For a RON map, the way that takes its ramps in the order of the file. A course that winds back on itself needs it.
    in_the_maps_order: Option<Field>,
}

/// The fields that `waypoints` and `line` add to each stage, or an error if a waypoint cannot be reached.
pub fn guided_fields(level: &Level, stages: &[Stage], waypoints: &[Vec3], line: &[Vec3]) -> Result<Vec<GuidedFields>> {
    let near = &mut Neighbourhood::default();
    let mut guided = Vec::new();
    let maps_line = line_over_ramps(level);
    for stage in stages {
        guided.push(GuidedFields {
            waypoints: Vec::new(),
            along_the_line: field_along(stage, line, Strictness::LOOSE, near),
            in_the_maps_order: field_along(stage, &maps_line, Strictness::STRICT, near),
        });
    }

    let mut earliest_stage = 0;
    for &place in waypoints {
        let bounds = Bounds::around([place]).grown(Vec3::splat(WAYPOINT_REACH));
        let Some(index) = stage_of_waypoint(stages, earliest_stage, bounds) else {
            return Err(Error::new(format!("a player cannot get to the waypoint {}", format_place(place)))
                .hint("give places in open air, in the order of the run".to_owned()));
        };
        guided[index].waypoints.push(Waypoint { bounds, fields: fields_to(&stages[index], bounds) });
        earliest_stage = index;
    }
    Ok(guided)
}

/// Places over both faces of each `Ramp` of a RON map, and on the way from one to the next.
fn line_over_ramps(level: &Level) -> Vec<Vec3> {
    const SPACING: f32 = 96.0;
    const LIFT: Vec3 = Vec3::new(0.0, 0.0, 64.0);
    let sections: Vec<&[Vec3; 3]> = level.map().ramps.iter().flat_map(|ramp| &ramp.sections).collect();
    let mut line = Vec::new();
    for pair in sections.array_windows::<2>() {
        for foot in [1, 2] {
            let [near, far] = pair.map(|section| section[0].lerp(section[foot], RIDE_DEPTH) + LIFT);
            let steps = (near.distance(far) / SPACING).ceil();
            line.extend((0..steps as u32).map(|step| near.lerp(far, step as f32 / steps)));
        }
    }
    line
}

/// The way to a stage's end that keeps near a line of player origins. `None` if the line is not in the stage.
fn field_along(stage: &Stage, line: &[Vec3], strictness: Strictness, near: &mut Neighbourhood) -> Option<Field> {
    let map = &stage.map;
    let hull_centre = map.grid.links.hull.centre;
    let cells: Vec<usize> = line.iter().filter_map(|&origin| map.grid.locate(near, origin + hull_centre)).collect();
    if cells.is_empty() {
        return None;
    }
    let prices = map.along(cells, &stage.prices, strictness);
    Some(Field::to_goal(map, &map.goals, &prices))
}

/// The index of the stage that a waypoint belongs to, from `earliest` on.
/// Stages may share their space, so it is the one in which the waypoint is the least detour.
fn stage_of_waypoint(stages: &[Stage], earliest: usize, bounds: Bounds) -> Option<usize> {
    let volume = Volume::of_bounds(bounds);
    let mut detours: Vec<(usize, f32)> = Vec::new();
    for (index, stage) in stages.iter().enumerate().skip(earliest) {
        if let Some(detour) = stage.detour_through(&volume) {
            detours.push((index, detour));
        }
    }
    let (index, _) = detours.into_iter().min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(index)
}

/// The distances to a box within a stage, by each guide.
fn fields_to(stage: &Stage, bounds: Bounds) -> [Field; Guide::COUNT] {
    let map = &stage.map;
    let goals = [Volume::of_bounds(bounds)];
    Guide::ALL.map(|guide| match guide {
        Guide::Direct => Field::to_goal(map, &goals, &stage.prices),
        Guide::AlongRamps => Field::to_goal(map, &goals, &map.along_ramps(&stage.prices)),
        Guide::AtSpeed => Field::to_goal(map, &goals, &stage.prices_at_speed()),
    })
}

/// The legs in order: out of the start zone, and then for each stage to each of its waypoints and to its end.
pub fn legs<'a>(stages: &'a [Stage], guided_fields: &'a [GuidedFields], track: Track) -> Vec<Leg<'a>> {
    let mut legs = Vec::new();
    for (stage, guided) in stages.iter().zip(guided_fields) {
        for waypoint in &guided.waypoints {
            legs.push(Leg {
                stage,
                track,
                goal: Goal::Waypoint(waypoint.bounds),
                fields: waypoint.fields.each_ref(),
                knows_the_maps_order: false,
            });
        }
        let along = guided.along_the_line.as_ref().unwrap_or(&stage.by_ramps);
        let at_speed = guided.in_the_maps_order.as_ref().unwrap_or(stage.at_speed());
        legs.push(Leg {
            stage,
            track,
            goal: Goal::EndOfStage,
            fields: [stage.direct(), along, at_speed],
            knows_the_maps_order: guided.in_the_maps_order.is_some(),
        });
    }
    // The way out of the start zone heads for the same goal as the leg after it.
    let leave_the_start = Leg { goal: Goal::LeaveTheStart, ..legs[0] };
    legs.insert(0, leave_the_start);
    legs
}
