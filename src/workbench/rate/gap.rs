//! Each flight of the line: the least take-off speed with which it can be made, and what it lands on.

use super::landing::Landing;
use crate::collision::Vec3;
use crate::game::Placement;
use crate::movement::View;
use crate::workbench::rider::{Fate, Lesson, Line, Ride, Rider, Skill, ride_with_foresight};
use crate::workbench::steering::heading;
use rayon::prelude::*;

/// The steps of the binary search. They give the least speed to within 1/64 of the line's.
const HALVINGS: usize = 6;
/// A rider is over the gap once they have a foothold beyond its middle, and have ridden on for so many points.
const RIDE_ON_POINTS: usize = 12;
/// A flight past fewer points is a hop.
const FEWEST_POINTS: usize = 5;
const FAULTLESS: Skill = Skill { aim_noise: 0.0, ..Skill::EXPERT };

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
    /// `None` if it ends on a floor or at an exit.
    pub landing: Option<Landing>,
}

/// A flight from or to a ramp, by the indices of its first and last points.
#[derive(Clone, Copy)]
struct Flight {
    take_off: usize,
    landing: usize,
}

pub fn measure_gaps(lesson: &Lesson) -> Vec<Gap> {
    flights(&lesson.line).into_par_iter().map(|flight| measure_gap(lesson, flight)).collect()
}

fn flights(line: &Line) -> Vec<Flight> {
    let mut flights = Vec::new();
    for (take_off, [before, point]) in (1..).zip(line.points.array_windows()) {
        let landing = &line.points[point.landing];
        let leaves_a_foothold = before.is_foothold && !point.follows_a_teleport;
        let involves_a_ramp = before.ramp.is_some() || landing.ramp.is_some();
        if leaves_a_foothold && involves_a_ramp && point.landing - take_off >= FEWEST_POINTS {
            flights.push(Flight { take_off, landing: point.landing });
        }
    }
    flights
}

fn measure_gap(lesson: &Lesson, flight: Flight) -> Gap {
    let mut failing_share = 0.0_f32;
    let mut working_share = 1.0_f32;
    for _ in 0..HALVINGS {
        let share = failing_share.midpoint(working_share);
        if gets_over(lesson, flight, share) {
            working_share = share;
        } else {
            failing_share = share;
        }
    }
    let take_off = &lesson.line.points[flight.take_off];
    let speed = take_off.velocity.truncate().length();
    Gap {
        from: take_off.traced_origin(),
        to: lesson.line.points[flight.landing].traced_origin(),
        stage: take_off.stage,
        seconds: take_off.seconds,
        speed,
        least_speed: speed * working_share,
        landing: Landing::at(lesson, flight.landing),
    }
}

/// Whether a faultless rider makes a flight with only a share of the line's speed.
fn gets_over(lesson: &Lesson, flight: Flight, speed_share: f32) -> bool {
    let take_off = &lesson.line.points[flight.take_off];
    let mut simulation = lesson.state_in_stage_near(flight.take_off).clone();
    let view = View { pitch: 0.0, yaw: heading(take_off.velocity) };
    simulation.place(Placement { origin: take_off.traced_origin(), view }, take_off.velocity * speed_share);
    let mut ride = Ride::new(simulation, Rider::person(FAULTLESS), flight.take_off);
    ride_with_foresight(&mut ride, &lesson.line, flight.landing + RIDE_ON_POINTS, FAULTLESS, |_| {});

    let has_landed = ride.last_foothold.index > flight.take_off.midpoint(flight.landing);
    let was_teleported =
        lesson.line.next_teleport_destination(flight.take_off).is_some_and(|point| point <= ride.index());
    match ride.fate {
        Fate::Finished => true,
        Fate::Riding => has_landed || was_teleported,
        Fate::Fallen => false,
    }
}
