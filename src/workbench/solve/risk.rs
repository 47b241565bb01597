//! What makes a move one that a person could not count on: it only just clears something, rides an edge, or flicks.
//!
//! A risk of 1 is one such thing.

use super::route::Route;
use crate::collision::{Hull, Neighbourhood, Vec3};
use crate::movement::turn_between;
use crate::workbench::steering::heading;

/// Slower than this, a person has time to put anything right.
const SAFE_SPEED: f32 = 200.0;
/// After more ticks in the air than this, a touch is a landing.
const LONGEST_HOP_TICKS: u64 = 12;
/// An edge matters this much less to one who is already on the ramp.
const RIDING_AN_EDGE: f32 = 0.3;
/// The risk of taking off, and of each move of a flight that is longer than so many ticks.
const FLYING: f32 = 0.15;
const LONG_FLIGHT_TICKS: u64 = 66;

/// Whether a change of velocity loses much of the speed to something in the way.
pub fn is_slam(before: Vec3, after: Vec3) -> bool {
    const LEAST_LOSS: f32 = 300.0;
    const LEAST_SHARE_LOST: f32 = 0.3;
    // A landing loses only falling speed, and a climb only level speed.
    let loss = (before.length() - after.length()).min(before.truncate().length() - after.truncate().length());
    loss > LEAST_LOSS.max(before.length() * LEAST_SHARE_LOST)
}

pub fn risk_of_move(before: &Route, after: &Route, near: &mut Neighbourhood) -> f32 {
    let has_teleported = after.last_teleport_tick != before.last_teleport_tick;
    if has_teleported || after.simulation.player().speed() < SAFE_SPEED {
        return 0.0;
    }
    let mut risk = flick_risk(before, after) + f32::from(skims(before, after, near));
    let tick = after.simulation.tick();
    if after.last_foothold_tick > before.simulation.tick() {
        let is_a_landing = before.simulation.tick() > before.last_foothold_tick + LONGEST_HOP_TICKS;
        risk += edge_risk(after, is_a_landing, near) * if is_a_landing { 1.0 } else { RIDING_AN_EDGE };
    } else if before.last_foothold_tick == before.simulation.tick()
        || tick > after.last_foothold_tick + LONG_FLIGHT_TICKS
    {
        risk += FLYING;
    }
    risk
}

fn flick_risk(before: &Route, after: &Route) -> f32 {
    /// In degrees a second.
    const EASY_TURN_RATE: f32 = 110.0;
    const EASY_LEAN: f32 = 1.2;
    let [from, to] = [before, after].map(|route| heading(route.simulation.player().velocity));
    let seconds = (after.simulation.tick() - before.simulation.tick()) as f32 * after.tick_interval();
    let turn_rate = turn_between(from, to).abs() / seconds;
    // Any strafe turns a slow player fast.
    let strafe_turn = after.simulation.rules().movement.air_max_wishspeed / after.simulation.player().speed();
    let easy_rate = EASY_TURN_RATE.max(strafe_turn.to_degrees() / after.tick_interval() * EASY_LEAN);
    (turn_rate / easy_rate - 1.0).clamp(0.0, 1.0)
}

/// Whether a player who was a little to one side, or lower, would have slammed into something.
fn skims(before: &Route, after: &Route, near: &mut Neighbourhood) -> bool {
    const SIDE_MARGIN: f32 = 32.0;
    const MARGIN_BELOW: f32 = 80.0;
    const MARGIN_ABOVE: f32 = 24.0;
    let player = before.simulation.player();
    let hull = player.hull();
    let roomy = Hull {
        centre: hull.centre + Vec3::Z * (MARGIN_ABOVE - MARGIN_BELOW) / 2.0,
        reach: hull.reach + Vec3::new(SIDE_MARGIN, SIDE_MARGIN, MARGIN_ABOVE.midpoint(MARGIN_BELOW)),
    };
    let trace = after.simulation.scene(near).trace(roomy, player.origin, after.simulation.player().origin);
    trace.hit.is_some_and(|hit| is_slam(player.velocity, player.velocity.reject_from_normalized(hit.normal)))
}

/// How many ways the last foothold ends within a person's error: to each side, and for a landing ahead and behind.
fn edge_risk(route: &Route, is_a_landing: bool, near: &mut Neighbourhood) -> f32 {
    /// The margins are the distances of so many seconds. That to the sides has a limit.
    const SECONDS_ASIDE: f32 = 0.1;
    const MOST_ASIDE: f32 = 64.0;
    const SECONDS_AHEAD: f32 = 0.15;
    /// The surface is looked for this far above and below its plane, since it may curve.
    const DEPTH: f32 = 40.0;
    /// A faster landing on a floor needs a bunny hop.
    const FASTEST_ON_A_FLOOR: f32 = 500.0;
    let player = route.simulation.player();
    let normal = route.last_foothold_normal;
    let side = normal.cross(player.velocity).normalize_or_zero() * MOST_ASIDE.min(player.speed() * SECONDS_ASIDE);
    let ahead = player.velocity.reject_from_normalized(normal) * SECONDS_AHEAD;
    let mut scene = route.simulation.scene(near);
    let mut ends_at = |offset: Vec3| {
        let place = route.last_foothold + offset;
        let trace = scene.trace(player.hull(), place + normal * DEPTH, place - normal * DEPTH);
        trace.hit.is_none() && !trace.start_solid
    };
    let mut risks = u8::from(ends_at(side)) + u8::from(ends_at(-side));
    if is_a_landing {
        let needs_a_hop = normal == Vec3::Z && player.speed() > FASTEST_ON_A_FLOOR;
        risks += u8::from(ends_at(ahead)) + u8::from(ends_at(-ahead / 2.0)) + u8::from(needs_a_hop);
    }
    risks.into()
}
