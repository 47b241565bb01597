//! Sends riders along a surfable face, in search of seams.

use super::course::Course;
use super::finding::Rider;
use super::lips::{LipHit, RiddenFace, measure_lip};
use crate::collision::{Hull, Neighbourhood, Shape, Vec3};
use crate::game::{Event, Level, Simulation};
use crate::movement::{Buttons, Command, SAME_RAMP, Size, Surface, View};
use crate::settings::Rules;
use crate::workbench::faces::{Face, Lane};
use crate::workbench::navigation::Relevance;
use crate::workbench::steering::{heading, key_towards};
use std::sync::Arc;

/// A lane on the route gets a rider at each of these speeds.
const SPEEDS: [f32; 6] = [300.0, 550.0, 900.0, 1400.0, 2200.0, 3400.0];
/// A displacement's triangles are many and small, so each gets fewer riders.
const TERRAIN_SPEEDS: [f32; 2] = [900.0, 2200.0];
/// Seams off the route are only counted, and for that one rider on each level lane is enough.
const OFF_ROUTE_SPEEDS: [f32; 1] = [1400.0];
/// In degrees. A level lane runs beside a level seam, so tilted lanes are needed to cross it.
const TILTS: [f32; 3] = [0.0, 20.0, -20.0];
const MOST_LANES: usize = 24;
/// A rider goes this far past the end of a face, onto whatever comes next.
const RUN_OUT: f32 = 64.0;
/// Slower than this, a player is sliding off and not surfing.
const SLOWEST_RIDE: f32 = 250.0;

/// One rider's trip along a face.
#[derive(Clone, Copy)]
pub struct Ride {
    lane: Lane,
    speed: f32,
}

/// Chooses the lanes and speeds at which to ride a face. Lanes that a real run might take get the most riders.
pub fn plan_rides(
    level: &Level,
    size: Size,
    face: &Face,
    is_trim: bool,
    course: &Course,
    near: &mut Neighbourhood,
) -> Vec<Ride> {
    let is_terrain = matches!(face.part.shape, Shape::Mesh(_));
    let on_route_speeds: &[f32] = if is_terrain { &TERRAIN_SPEEDS } else { &SPEEDS };
    let hull = size.standing_hull();
    let mut rides = Vec::new();
    for tilt in TILTS {
        // Lanes are a player's width apart, so that they cover the face.
        for whole_lane in face.lanes(tilt, size.width, MOST_LANES) {
            let Some(lane) = skip_buried_start(level, hull, face, whole_lane) else { continue };
            if !is_trim && is_on_the_route(hull, face, lane, course, near) {
                rides.extend(on_route_speeds.iter().map(|&speed| Ride { lane, speed }));
            } else if tilt == 0.0 {
                rides.extend(OFF_ROUTE_SPEEDS.map(|speed| Ride { lane, speed }));
            }
        }
    }
    rides
}

/// Whether a run would go the lane's way at its start, its middle or its end.
fn is_on_the_route(hull: Hull, face: &Face, lane: Lane, course: &Course, near: &mut Neighbourhood) -> bool {
    [0.0_f32, 0.5, 1.0].into_iter().any(|share| {
        let point = lane.start + lane.direction * lane.length * share;
        course.relevance(near, face.origin_at(hull, point), lane.direction) == Relevance::OnTheRoute
    })
}

/// The lane from the first place on it where a rider fits. `None` if it is buried all the way.
fn skip_buried_start(level: &Level, hull: Hull, face: &Face, lane: Lane) -> Option<Lane> {
    const STRIDE: f32 = 16.0;
    let near = &mut Neighbourhood::default();
    let mut skipped: f32 = 0.0;
    while skipped < lane.length {
        let start = lane.start + lane.direction * skipped;
        if !level.scene_at_start(near).is_blocked(hull, face.origin_at(hull, start)) {
            return Some(Lane { start, direction: lane.direction, length: lane.length - skipped });
        }
        skipped += STRIDE;
    }
    None
}

/// Surfs along the lane, and returns the lip that stops the rider, if one does.
pub fn ride_until_lip<'a>(level: &'a Arc<Level>, rules: Rules, face: &Face<'a>, ride: Ride) -> Option<LipHit<'a>> {
    let Ride { lane, speed } = ride;
    let hull = rules.movement.size.standing_hull();
    let rider = Rider { origin: face.origin_at(hull, lane.start), velocity: lane.direction * speed };
    let mut simulation = rider.start_simulation(level, rules, View::default());
    let mut ridden = RiddenFace { part: face.part, plane: face.plane };
    let uphill = Vec3::Z.reject_from(face.plane.normal).reject_from(lane.direction);
    let ride_length = lane.length + RUN_OUT;
    // Twice the ticks that the ride takes at its first speed, and two to spare.
    let most_ticks = 2.0 * ride_length / (speed * rules.movement.tick_interval) + 2.0;
    for _ in 0..most_ticks as u32 {
        // The rider keeps to the lane by holding into the ramp whenever they slip down it.
        let velocity = simulation.player().velocity;
        let is_slipping = velocity.dot(uphill) <= 0.0;
        let key = if is_slipping { key_towards(velocity, -face.plane.normal) } else { Buttons::NONE };
        simulation.step(Command::new(View { pitch: 0.0, yaw: heading(velocity) }, key));

        if let Some(hit) = follow_contacts(level, &simulation, &mut ridden) {
            return Some(hit);
        }
        let travelled = (simulation.player().origin - rider.origin).dot(lane.direction);
        if travelled > ride_length || has_stopped_surfing(&simulation) {
            break;
        }
    }
    None
}

fn has_stopped_surfing(simulation: &Simulation) -> bool {
    let ends_a_ride = |event: &Event| matches!(event, Event::Land { .. } | Event::Teleport { .. } | Event::Wall);
    simulation.player().speed() < SLOWEST_RIDE || simulation.events().iter().any(ends_a_ride)
}

/// Goes through what the rider touched in the last tick, and moves `ridden` on to each next face of the ramp.
/// Stops at the first contact that is not the ramp, and returns it if it was a lip.
fn follow_contacts<'a>(level: &'a Level, simulation: &Simulation, ridden: &mut RiddenFace<'a>) -> Option<LipHit<'a>> {
    for contact in &simulation.report().contacts {
        let part = level.world().part_of(contact.solid);
        let is_same_part = std::ptr::eq(part, ridden.part);
        if is_same_part && contact.normal == ridden.plane.normal {
            continue;
        }
        if contact.surface == Surface::Ramp && contact.normal.dot(ridden.plane.normal) >= SAME_RAMP {
            // The contact may be with an edge or a corner, and then no face of the solid has its normal.
            let near = &mut Neighbourhood::default();
            let mut planes = simulation.scene(near).bodies.faces_of(level.world(), contact.solid);
            if let Some(plane) = planes.find(|plane| plane.normal == contact.normal) {
                *ridden = RiddenFace { part, plane };
                continue;
            }
        }
        // A seam lies between two parts.
        if is_same_part {
            return None;
        }
        return measure_lip(simulation, contact, *ridden, part);
    }
    None
}
