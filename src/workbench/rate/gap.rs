//! The least take-off speed with which each flight of the line can be made.

use super::line::{Flight, Line};
use super::rider::{Fate, Rider};
use super::skill::FAULTLESS;
use crate::collision::Vec3;
use crate::game::Placement;

/// The steps of the binary search. They give the least speed to within 1/64 of the line's.
const HALVINGS: usize = 6;
/// A rider is over the gap once they have a foothold beyond its middle, and have ridden on for this long.
const RIDE_ON_SECONDS: f32 = 0.75;

pub struct Gap {
    pub from: Vec3,
    pub to: Vec3,
    pub stage: u32,
    /// The take-off, on the line's clock.
    pub seconds: f32,
    /// The line's horizontal speed at the take-off.
    pub speed: f32,
    /// The least such speed with which a faultless rider gets over.
    pub least_speed: f32,
}

pub fn measure_gap(line: &Line, flight: &Flight) -> Gap {
    let mut failing_share = 0.0_f32;
    let mut working_share = 1.0_f32;
    for _ in 0..HALVINGS {
        let share = failing_share.midpoint(working_share);
        if gets_over(line, flight, share) {
            working_share = share;
        } else {
            failing_share = share;
        }
    }
    let take_off = line.points[flight.take_off.index];
    let speed = take_off.velocity.truncate().length();
    Gap {
        from: take_off.origin,
        to: line.points[flight.landing].origin,
        stage: take_off.stage,
        seconds: flight.take_off.index as f32 * line.tick_interval,
        speed,
        least_speed: speed * working_share,
    }
}

/// Whether a faultless rider makes a flight with only a share of the line's speed.
fn gets_over(line: &Line, flight: &Flight, speed_share: f32) -> bool {
    let start = flight.take_off.index;
    let end = flight.landing + line.ticks(RIDE_ON_SECONDS);
    let take_off = line.points[start];
    let mut rider = Rider::new(&flight.take_off, FAULTLESS);
    let placement = Placement { origin: take_off.origin, view: rider.simulation.view() };
    rider.simulation.place(placement, take_off.velocity * speed_share);
    rider.ride_to(line, end);

    let has_landed = rider.last_foothold.index > start.midpoint(flight.landing);
    // `ahead` stops at the line's next teleport, so a rider who took that is beyond its points.
    let was_teleported = rider.index >= start + line.ahead(start, end - start).len();
    match rider.fate {
        Fate::Finished => true,
        Fate::Riding => has_landed || was_teleported,
        Fate::Fallen => false,
    }
}
