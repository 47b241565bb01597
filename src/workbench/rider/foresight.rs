//! What experience gives a person: a feel for where their present way leads. Every so often they weigh keeping a
//! little to the left or the right of their line, as it would go if they made no more errors.

use super::line::Line;
use super::ride::{Fate, Ride};
use super::skill::Skill;
use crate::movement::Command;

/// The detours to weigh, in steps to the left of the present one. The middle three are always weighed.
const DETOURS: [f32; 9] = [-14.0, -6.0, -2.5, -1.0, 0.0, 1.0, 2.5, 6.0, 14.0];
const MIDDLE: usize = DETOURS.len() / 2;
/// A step is the distance of so many seconds, at no less than this speed.
const STEP_SECONDS: f32 = 0.006;
const LEAST_STEP_SPEED: f32 = 800.0;
/// A detour is kept for so many points.
const DETOUR_POINTS: usize = 14;
/// They look at least so many points ahead, and then to a little past the next landing.
const POINTS_AHEAD: usize = 16;
const POINTS_TO_SETTLE: usize = 6;

// The worth of a way is in seconds.
const FALL_COST: f32 = 4.0;
const MISSED_POINT_COST: f32 = 0.05;
/// If a way loses more than this, the wider detours are weighed too.
const WORRYING_LOSS: f32 = 0.5;

/// Rides until it has passed a point, or has finished or fallen. `record` is given each command.
/// Returns the ticks that it simulated, the imagined ones included.
pub fn ride_with_foresight(
    ride: &mut Ride,
    line: &Line,
    end: usize,
    skill: Skill,
    mut record: impl FnMut(Command),
) -> u64 {
    let mut ticks = 0;
    while ride.fate == Fate::Riding && ride.index() < end {
        ticks += glance_ahead(ride, line, skill);
        // Little changes early in a long flight.
        let points_to_the_landing = line.points[ride.index()].landing - ride.index();
        let points = skill.points_a_glance.max(points_to_the_landing / 2);
        ride.ride_to(line, end.min(ride.index() + points), |_, command| {
            ticks += 1;
            record(command);
        });
    }
    ticks
}

/// Chooses the rider's detour, and returns the ticks that they imagined.
fn glance_ahead(ride: &mut Ride, line: &Line, skill: Skill) -> u64 {
    let end = line.points.get(ride.index() + POINTS_AHEAD).map_or(usize::MAX, |point| point.landing + POINTS_TO_SETTLE);
    let step = ride.simulation.player().speed().max(LEAST_STEP_SPEED) * STEP_SECONDS;
    let detours = DETOURS.map(|steps| ride.rider.bearings.detour + steps * step);
    let detour_end = ride.index() + DETOUR_POINTS;

    let mut ticks = 0;
    let mut foresee = |choice: usize| {
        let mut imagined = ride.clone();
        imagined.rider.stop_erring();
        imagined.rider.take_detour(detours[choice], detour_end);
        let worth = worth_of_riding_on(&mut imagined, line, end, skill);
        ticks += imagined.simulation.tick() - ride.simulation.tick();
        worth
    };
    let mut worths: [Option<f32>; DETOURS.len()] = [None; DETOURS.len()];
    for choice in [MIDDLE - 1, MIDDLE, MIDDLE + 1] {
        worths[choice] = Some(foresee(choice));
    }
    if worths.iter().flatten().any(|&worth| worth < -WORRYING_LOSS) {
        for (choice, worth) in worths.iter_mut().enumerate() {
            worth.get_or_insert_with(|| foresee(choice));
        }
    }
    ride.rider.take_detour(detours[best_choice(&worths, &detours)], detour_end);
    ticks
}

/// They will err, so a detour is only as good as those beside it. A swerve must be worth the trouble.
fn best_choice(worths: &[Option<f32>], detours: &[f32]) -> usize {
    const WEIGHT_OF_A_NEIGHBOUR: f32 = 0.3;
    const COST_OF_A_STEP: f32 = 0.01;
    const COST_OF_A_UNIT_OFF_THE_LINE: f32 = 0.001;
    let appeal = |choice: usize| {
        let own = worths[choice]?;
        let beside = |other: usize| worths.get(other).copied().flatten().unwrap_or(own);
        let neighbours = beside(choice.saturating_sub(1)) + beside(choice + 1);
        let trouble = COST_OF_A_STEP * DETOURS[choice].abs() + COST_OF_A_UNIT_OFF_THE_LINE * detours[choice].abs();
        Some((choice, own + WEIGHT_OF_A_NEIGHBOUR * neighbours - trouble))
    };
    let best = (0..DETOURS.len()).filter_map(appeal).max_by(|(_, a), (_, b)| a.total_cmp(b));
    best.map_or(MIDDLE, |(choice, _)| choice)
}

/// Rides to a point, and says how well that went beside the line's own run.
fn worth_of_riding_on(ride: &mut Ride, line: &Line, end: usize, skill: Skill) -> f32 {
    /// A point that is passed this far below or beside it counts as half missed.
    const HALF_A_MISS: f32 = 300.0;
    let first = ride.index();
    let last = end.min(line.points.len() - 1);
    let clock_at_first = ride.simulation.run_seconds();
    let mut points_kept = 0.0;
    let mut index = first;
    ride.ride_to(line, end, |ride, _| {
        let astray = ride.simulation.player().origin - line.points[ride.index()].origin();
        let miss = (astray.truncate().length() - astray.z.min(0.0)) / HALF_A_MISS;
        points_kept += (ride.index() - index) as f32 / (1.0 + miss);
        index = ride.index();
    });
    if ride.fate == Fate::Fallen || has_missed_the_landing(ride, line) {
        return -FALL_COST - ((last - first) as f32 - points_kept) * MISSED_POINT_COST;
    }
    let seconds = (ride.simulation.run_seconds() - clock_at_first) as f32;
    let seconds_won = line.points[last].seconds - line.points[first].seconds - seconds;
    (seconds_won * skill.haste + worth_of_state(ride, line, skill.haste)).max(-FALL_COST)
}

/// How well a rider is doing beside others at the same point, in seconds. Higher is better.
pub fn standing(ride: &Ride, line: &Line) -> f32 {
    worth_of_state(ride, line, 1.0) - ride.simulation.run_seconds() as f32
}

/// Whether a rider who has not yet fallen is so far below a ramp that they will.
fn has_missed_the_landing(ride: &Ride, line: &Line) -> bool {
    const HOPELESS_DEPTH: f32 = 200.0;
    let point = &line.points[ride.index()];
    let has_lost_touch = ride.last_foothold.index + POINTS_TO_SETTLE + 2 < ride.index();
    let depth = point.height - ride.simulation.player().origin.z;
    ride.fate == Fate::Riding && has_lost_touch && point.is_foothold && depth > HOPELESS_DEPTH
}

/// What the rider's energy and place will save them, beside the line's.
fn worth_of_state(ride: &Ride, line: &Line, haste: f32) -> f32 {
    /// What a unit of height saves, up to this speed. It saves a faster rider less.
    const SECONDS_A_UNIT: f32 = 0.002;
    const SLOW: f32 = 1000.0;
    /// More height than this above the line may as well miss the next ramp.
    const MOST_USEFUL_HEIGHT: f32 = 100.0;
    /// Height that is lacking counts this much more than the speed that it gave.
    const WEIGHT_OF_DEPTH: f32 = 1.5;
    /// Keeps the figures finite.
    const LEAST_GRAVITY: f32 = 100.0;
    const LEAST_SPEED: f32 = 100.0;
    if ride.fate == Fate::Finished {
        return 0.0;
    }
    let player = ride.simulation.player();
    let point = &line.points[ride.index()];
    let tangent = line.tangent_near(ride.index(), player.origin.truncate());
    let gravity = ride.simulation.rules().movement.gravity.max(LEAST_GRAVITY);
    let speed_along = player.velocity.dot(point.velocity.normalize_or_zero()).max(0.0);
    let speed_as_height = (speed_along.powi(2) - point.velocity.length_squared()) / (2.0 * gravity);
    let height = player.origin.z - point.height;
    let useful_height = if height < 0.0 { height * WEIGHT_OF_DEPTH } else { height.min(MOST_USEFUL_HEIGHT) };
    let surplus = speed_as_height + useful_height - tangent.to_the_left.abs();
    let seconds_past_the_point = tangent.past_point / player.speed().max(LEAST_SPEED);
    seconds_past_the_point * haste + surplus * SECONDS_A_UNIT * SLOW / point.velocity.length().max(SLOW)
}
