//! What the player did since they last stood on a floor, and what that says of a fall.

use super::Mistake;
use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::{Buttons, turn_between};
use crate::workbench::rider::Line;
use crate::workbench::steering::{heading, key_towards};

/// A touch of a face that looks another way begins another ramp, since the school's ramps take turns.
const SAME_FACE: f32 = 0.8;
const RIDGE_SECONDS: f32 = 3.0;
/// How the player left a ramp is judged by this much of its end.
const LAST_SECONDS: f32 = 1.0;
/// The right key this soon after sliding off was meant for the ramp.
const LATE_SECONDS: f32 = 0.6;
/// Degrees from along the ramp, beyond which the view was at fault.
const WIDEST_VIEW: f32 = 10.0;
/// A flight that is this far beside the line, and no farther than this under it, had the height and lacked the aim.
const FAR_BESIDE: f32 = 700.0;
const HIGH_ENOUGH: f32 = 500.0;
/// One who leaves a ramp this far above the line has climbed too much.
const FAR_ABOVE: f32 = 150.0;
/// A ride is logged no longer, so that its cost is bounded.
const MOST_TICKS: usize = 4096;

#[derive(Clone, Default)]
pub struct RideLog {
    ticks_in_the_air: u32,
    /// Each tick on the last ramp.
    on_ramp: Vec<RampTick>,
    seconds_off_the_ramp: f32,
    tick_interval: f32,
    has_pressed_late: bool,
    has_flown_wide: bool,
    has_left_high: bool,
}

#[derive(Clone, Copy)]
struct RampTick {
    normal: Vec3,
    held: Buttons,
    needed: Buttons,
    /// Degrees by which the view points away from the ramp. It is negative into it.
    away: f32,
}

impl RampTick {
    fn has_the_right_keys(&self) -> bool {
        self.held == self.needed
    }
}

impl RideLog {
    pub fn has_left_the_ground(&self) -> bool {
        self.ticks_in_the_air > 0
    }

    pub fn ramp_touched_within(&self, seconds: f32) -> Option<Vec3> {
        self.on_ramp.last().filter(|_| self.seconds_off_the_ramp <= seconds).map(|tick| tick.normal)
    }

    /// The top of a ramp can be stood on, but is part of the ride.
    pub fn may_be_on_a_ridge(&self) -> bool {
        self.ramp_touched_within(RIDGE_SECONDS).is_some()
    }

    pub fn is_between_ramps(&self, seconds: f32) -> bool {
        !self.on_ramp.is_empty() && self.seconds_off_the_ramp > seconds
    }

    /// `point` is the last of the line that the player has passed.
    pub fn note(&mut self, simulation: &Simulation, line: &Line, point: usize) {
        let player = simulation.player();
        let held = player.held & (Buttons::FORWARD | Buttons::LEFT | Buttons::RIGHT);
        self.tick_interval = simulation.rules().movement.tick_interval;
        self.ticks_in_the_air = self.ticks_in_the_air.saturating_add(1);
        match simulation.report().ramp_normal() {
            Some(normal) => {
                self.note_a_touch(normal, held, player.view.yaw, line.direction(point).extend(0.0));
                self.has_left_high = player.origin.z > line.points[point].height + FAR_ABOVE;
            }
            None => {
                self.seconds_off_the_ramp += self.tick_interval;
                let is_the_ramps_key = self.on_ramp.last().is_some_and(|tick| tick.needed == held);
                self.has_pressed_late |= is_the_ramps_key && self.seconds_off_the_ramp <= LATE_SECONDS;
                let beside = line.tangent_near(point, player.origin.truncate()).to_the_left.abs();
                self.has_flown_wide |= beside > FAR_BESIDE && player.origin.z > line.points[point].height - HIGH_ENOUGH;
            }
        }
    }

    /// `course` is the way that the lesson goes here, which the player may not be facing.
    fn note_a_touch(&mut self, normal: Vec3, held: Buttons, yaw: f32, course: Vec3) {
        let is_the_same_ramp = self.on_ramp.last().is_some_and(|last| last.normal.dot(normal) > SAME_FACE);
        if !is_the_same_ramp || self.on_ramp.len() == MOST_TICKS {
            self.on_ramp.clear();
        }
        let needed = key_towards(course, -normal);
        let side = if needed == Buttons::RIGHT { 1.0 } else { -1.0 };
        // A ramp that runs downhill leans its normal forward, so its direction is the line's and not the level one.
        let away = turn_between(heading(course), yaw) * side;
        self.on_ramp.push(RampTick { normal, held, needed, away });
        self.seconds_off_the_ramp = 0.0;
        self.has_pressed_late = false;
        self.has_flown_wide = false;
    }

    /// The keys come first, since nothing else helps while they are wrong.
    pub fn mistake(&self) -> Mistake {
        let Some(last) = self.on_ramp.last() else { return Mistake::MissedTheRamp };
        if share_of(&self.on_ramp, RampTick::has_the_right_keys) < 0.5 {
            return self.mistake_of_keys(&self.on_ramp, *last);
        }
        let ending = &self.on_ramp[self.on_ramp.len().saturating_sub((LAST_SECONDS / self.tick_interval) as usize)..];
        let mean_away = |ticks: &[RampTick]| ticks.iter().map(|tick| tick.away).sum::<f32>() / ticks.len() as f32;
        if share_of(ending, RampTick::has_the_right_keys) < 0.25 {
            self.mistake_of_keys(ending, *last)
        } else if mean_away(ending) > WIDEST_VIEW {
            Mistake::TurnedAway
        } else if mean_away(&self.on_ramp) < -WIDEST_VIEW {
            // Over the whole ramp, since one who is too low turns in at its end for good reason.
            Mistake::TurnedIn
        } else if self.has_flown_wide {
            Mistake::SteeredTooLate
        } else if self.has_left_high {
            Mistake::TurnedIn
        } else {
            Mistake::TooLow
        }
    }

    /// What was held most in these ticks, in place of the right key.
    fn mistake_of_keys(&self, ticks: &[RampTick], last: RampTick) -> Mistake {
        let key = last.needed;
        let forward = share_of(ticks, |tick| tick.held.has(Buttons::FORWARD));
        let nothing = share_of(ticks, |tick| tick.held == Buttons::NONE);
        let the_other = 1.0 - forward - nothing - share_of(ticks, RampTick::has_the_right_keys);
        if forward >= nothing.max(the_other) {
            Mistake::HeldForward(key)
        } else if last.has_the_right_keys() || self.has_pressed_late {
            Mistake::KeyTooLate(key)
        } else if the_other > nothing {
            Mistake::WrongKey(key)
        } else {
            Mistake::NoKey(key)
        }
    }
}

fn share_of(ticks: &[RampTick], counts: impl Fn(&RampTick) -> bool) -> f32 {
    ticks.iter().filter(|tick| counts(tick)).count() as f32 / ticks.len() as f32
}
