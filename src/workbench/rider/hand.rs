//! How a person works the mouse and the keys: the view turns smoothly and looks along the way, a key is held for a
//! while, and the aim wanders.

use super::Bearings;
use super::intent::Intent;
use super::line::Line;
use super::skill::Skill;
use crate::collision::Vec3;
use crate::game::{Random, Simulation};
use crate::movement::{Buttons, Command, View, turn_between};
use crate::workbench::steering::{can_air_strafe, heading, jump_and_duck_keys, keys_towards, strafe_key};

/// Slower than this, the velocity is no guide to where to look.
pub const CRAWL: f32 = 140.0;
/// The most that anyone keeps up. Recorded players average 2.5 and 1.5.
const KEY_CHANGES_A_SECOND: f32 = 3.4;
const REVERSALS_A_SECOND: f32 = 2.5;

#[derive(Clone)]
pub struct Hand {
    skill: Skill,
    pub random: Random,
    /// In degrees a second, to the left.
    turn_speed: f32,
    /// The side to which the view last turned, 1 for left.
    turn_side: f32,
    reversals: Habit,
    /// The side of the present sweep of a strafe.
    sweep_side: f32,
    strafe_keys: Buttons,
    key_changes: Habit,
    /// The error of the aim, in degrees, and the rougher noise that it follows.
    aim_error: f32,
    rough_error: f32,
}

/// Something that a person can do only so often.
#[derive(Clone)]
struct Habit {
    seconds_since: f32,
    /// How many times they could now do it in a flurry.
    allowance: f32,
}

impl Habit {
    const RESTED: Self = Self { seconds_since: f32::MAX, allowance: 2.0 };

    fn wait(&mut self, seconds: f32, times_a_second: f32) {
        const LONGEST_FLURRY: f32 = 6.0;
        self.seconds_since += seconds;
        self.allowance = (self.allowance + seconds * times_a_second).min(LONGEST_FLURRY);
    }

    /// Does it, unless that would be too soon. An `urgency` above 1 shortens the wait.
    fn try_now(&mut self, hold_seconds: f32, urgency: f32) -> bool {
        const MOST_HURRY: f32 = 2.5;
        let is_due = self.allowance >= 1.0 && self.seconds_since >= hold_seconds / urgency.clamp(1.0, MOST_HURRY);
        if is_due {
            self.allowance -= 1.0;
            self.seconds_since = 0.0;
        }
        is_due
    }

    /// Whether there is enough left for something that is not needed.
    fn has_some_to_spare(&self) -> bool {
        self.allowance >= 2.0
    }
}

impl Hand {
    pub fn new(skill: Skill) -> Self {
        Self {
            skill,
            random: Random::new(0),
            turn_speed: 0.0,
            turn_side: 1.0,
            reversals: Habit::RESTED,
            sweep_side: 1.0,
            strafe_keys: Buttons::NONE,
            key_changes: Habit::RESTED,
            aim_error: 0.0,
            rough_error: 0.0,
        }
    }

    pub fn stop_erring(&mut self) {
        self.skill.aim_noise = 0.0;
        self.rough_error = 0.0;
    }

    pub fn command(&mut self, bearings: &Bearings, simulation: &Simulation, line: &Line) -> Command {
        /// A person jumps only with this share of the line's speed, or of a run. One who hops at a crawl stays slow.
        const RUN_UP_SHARE: f32 = 0.7;
        const RUNNING_SPEED: f32 = 250.0;
        let player = simulation.player();
        let tick_interval = simulation.rules().movement.tick_interval;
        self.wander(tick_interval);
        self.reversals.wait(tick_interval, REVERSALS_A_SECOND);
        self.key_changes.wait(tick_interval, KEY_CHANGES_A_SECOND);

        let point = &line.points[bearings.index];
        let has_run_up = player.speed() >= RUN_UP_SHARE * point.velocity.truncate().length().min(RUNNING_SPEED);
        let jumps = bearings.jumps(simulation, point.footwork) && (has_run_up || !player.on_ground());
        let is_in_the_air = can_air_strafe(player, jumps);
        let is_strafing = is_in_the_air && player.speed() >= CRAWL;

        let intent = Intent::of(bearings, simulation, line, self.skill);
        let view = self.look(&intent, simulation, is_strafing);
        let wanted_keys = if is_strafing {
            self.strafing_keys(&intent, view, simulation)
        } else {
            slow_keys(&intent, view, simulation, is_in_the_air)
        };
        let keys = self.hold(wanted_keys, view, player.velocity);
        Command::new(view, keys | jump_and_duck_keys(player, jumps, point.ducks))
    }

    /// Lets the error of aim drift at random, smoothly, so that its standard deviation stays that of the skill.
    fn wander(&mut self, tick_interval: f32) {
        /// How long an error of aim lasts.
        const WANDER_SECONDS: f32 = 0.35;
        // The sum of three even draws is near enough to a bell curve, and its deviation is 1.
        let draw: f32 = (0..3).map(|_| self.random.between(-1.0, 1.0)).sum();
        let share = (tick_interval / WANDER_SECONDS).min(1.0);
        // Smoothing halves the variance.
        let deviation = self.skill.aim_noise * std::f32::consts::SQRT_2;
        self.rough_error += draw * deviation * (2.0 * share).sqrt() - self.rough_error * share;
        self.aim_error += (self.rough_error - self.aim_error) * share;
    }

    /// The view for the next tick.
    fn look(&mut self, intent: &Intent, simulation: &Simulation, is_strafing: bool) -> View {
        /// A view that ran farther ahead of the velocity than these degrees and this speed would make the key brake.
        const WIDEST_LEAD: f32 = 12.0;
        const WIDEST_LEAD_SPEED: f32 = 96.0;
        let player = simulation.player();
        let tick_interval = simulation.rules().movement.tick_interval;
        let mut aim = intent.course + self.aim_error;
        if is_strafing {
            let course = heading(player.velocity);
            let widest = WIDEST_LEAD + (WIDEST_LEAD_SPEED / player.speed()).to_degrees();
            aim = course + turn_between(course, aim).clamp(-widest, widest);
        }
        let error = turn_between(player.view.yaw, aim);
        let sweep = if is_strafing { self.sweep(intent, error, simulation) } else { None };
        if sweep.is_none() {
            self.sweep_side = self.turn_side;
        }
        self.turn_towards(sweep.unwrap_or(intent.turn_speed + error / self.skill.delay), error, tick_interval);
        View {
            pitch: pitch_along(player.view.pitch, player.velocity, tick_interval),
            yaw: turn_between(0.0, player.view.yaw + self.turn_speed * tick_interval),
        }
    }

    /// In a long flight, the turn of a strafe from side to side, which gains speed. `error` is how many degrees the
    /// course lies to the left of the view.
    fn sweep(&mut self, intent: &Intent, error: f32, simulation: &Simulation) -> Option<f32> {
        /// The last of a flight is for lining up.
        const LINING_UP_SECONDS: f32 = 0.6;
        /// One who will be this far above the landing has no use for more speed.
        const AMPLE_HEIGHT: f32 = 150.0;
        /// A faster sweep than this many degrees a second lengthens the way by more than it gains.
        const FASTEST_SWEEP: f32 = 95.0;
        /// There is no sweep where the line itself turns by this share of one.
        const TURNING_ANYWAY_SHARE: f32 = 0.45;
        /// A sweep reaches as far to each side as it turns in this time.
        const REACH_SECONDS: f32 = 0.13;
        /// The hand takes a moment to come round, so it starts back this many delays early.
        const LEAD_DELAYS: f32 = 0.85;
        let parameters = &simulation.rules().movement;
        let best_turn_a_tick = (parameters.air_max_wishspeed / simulation.player().speed()).to_degrees();
        let wanted_rate = best_turn_a_tick / parameters.tick_interval * self.skill.strafe_effort;
        let rate = wanted_rate.min(FASTEST_SWEEP);
        let seconds_to_sweep = intent.flight_seconds - LINING_UP_SECONDS;
        let is_turning_anyway = intent.turn_speed.abs() > rate * TURNING_ANYWAY_SHARE;
        let is_fresh = self.reversals.has_some_to_spare() && self.key_changes.has_some_to_spare();
        if seconds_to_sweep <= 0.0 || is_turning_anyway || intent.spare_height > AMPLE_HEIGHT || !is_fresh {
            return None;
        }
        let reach = rate * REACH_SECONDS.min(seconds_to_sweep / 2.0);
        let lead = rate * self.skill.delay * LEAD_DELAYS;
        if error * self.sweep_side < lead - reach && self.reversals.seconds_since >= self.skill.hold_seconds {
            self.sweep_side = -self.turn_side;
        }
        let far_off = (error * self.sweep_side - reach).max(0.0);
        Some(self.sweep_side * (rate + far_off / self.skill.delay))
    }

    /// Eases the view's turn towards a speed. A hand that would only just turn back stays still.
    fn turn_towards(&mut self, wanted_speed: f32, error: f32, tick_interval: f32) {
        /// A person does not turn back for less than this, in degrees a second.
        const LEAST_REVERSAL: f32 = 10.0;
        /// An error of more degrees than this hurries them.
        const URGENT_ERROR: f32 = 6.4;
        /// The hand changes its pace within this share of their delay.
        const HAND_DELAY_SHARE: f32 = 1.0 / 3.0;
        let wanted_speed = wanted_speed.clamp(-self.skill.turn_rate, self.skill.turn_rate);
        let ease = (tick_interval / (self.skill.delay * HAND_DELAY_SHARE)).min(1.0);
        self.turn_speed += (wanted_speed - self.turn_speed) * ease;
        if self.turn_speed * self.turn_side >= 0.0 {
            return;
        }
        let urgency = error.abs() / URGENT_ERROR;
        if wanted_speed.abs() > LEAST_REVERSAL && self.reversals.try_now(self.skill.hold_seconds, urgency) {
            self.turn_side = -self.turn_side;
        } else {
            self.turn_speed = 0.0;
        }
    }

    /// The key into a ramp, or else that of the turn. If the velocity does not follow the view with that, the other.
    fn strafing_keys(&self, intent: &Intent, view: View, simulation: &Simulation) -> Buttons {
        /// How far the velocity may stray from the view before the other key is taken, in strafes' worth.
        const MOST_SLACK: f32 = 1.9;
        /// With the view over 31° from the velocity, a key would only brake.
        const COSINE_OF_THE_WIDEST_STRAFE: f32 = 0.857;
        let velocity = simulation.player().velocity.truncate();
        let forward = view.flat_axes().0.truncate();
        if velocity.dot(forward) < velocity.length() * COSINE_OF_THE_WIDEST_STRAFE {
            return Buttons::NONE;
        }
        let lacking_to_the_left = velocity.perp_dot(forward);
        let side = intent.ramp.map_or(self.turn_side, |normal| normal.perp_dot(velocity).signum());
        let most_slack = MOST_SLACK * simulation.rules().movement.air_max_wishspeed;
        strafe_key(if lacking_to_the_left * side < -most_slack { -side } else { side })
    }

    /// The keys that are held. The strafe keys change only now and then.
    fn hold(&mut self, wanted: Buttons, view: View, velocity: Vec3) -> Buttons {
        /// More speed across the view than this hurries them.
        const URGENT_SLACK: f32 = 30.0;
        let others = wanted.without(Buttons::LEFT | Buttons::RIGHT);
        let wanted_strafe = wanted.without(others);
        if wanted_strafe != self.strafe_keys {
            let slack = view.flat_axes().1.dot(velocity).abs();
            if self.key_changes.try_now(self.skill.hold_seconds, slack / URGENT_SLACK) {
                self.strafe_keys = wanted_strafe;
            }
        }
        self.strafe_keys | others
    }
}

/// The keys on foot, in water, and in the air at a crawl.
fn slow_keys(intent: &Intent, view: View, simulation: &Simulation, is_in_the_air: bool) -> Buttons {
    /// On a floor the velocity trails the keys, so they push up to this many degrees past the course.
    const MOST_OVERSTEER: f32 = 30.0;
    let player = simulation.player();
    if let Some(normal) = intent.ramp.filter(|_| is_in_the_air) {
        let (forward, _) = view.flat_axes();
        return strafe_key(normal.perp_dot(forward.truncate()));
    }
    let drift = if player.speed() > 1.0 { turn_between(heading(player.velocity), intent.course) } else { 0.0 };
    keys_towards(turn_between(view.yaw, intent.course + drift.clamp(-MOST_OVERSTEER, MOST_OVERSTEER)))
}

/// Eases the view's pitch towards a little below the way that the player moves.
fn pitch_along(pitch: f32, velocity: Vec3, tick_interval: f32) -> f32 {
    const DEGREES_BELOW: f32 = 8.0;
    const STEEPEST: f32 = 35.0;
    const SHARE_OF_THE_SLOPE: f32 = 0.6;
    const EASE_SECONDS: f32 = 0.4;
    /// Slower than this, a rise or a fall tips the view less.
    const LEAST_SPEED: f32 = 900.0;
    let slope = -velocity.z / velocity.truncate().length().max(LEAST_SPEED);
    let wanted = (DEGREES_BELOW + SHARE_OF_THE_SLOPE * slope.to_degrees()).clamp(-STEEPEST, STEEPEST);
    pitch + (wanted - pitch) * (tick_interval / EASE_SECONDS).min(1.0)
}
