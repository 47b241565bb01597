//! A simulated person: one who knows the line and looks ahead, with an unsteady, late and slow hand.

use super::line::{Line, Mark};
use super::skill::Skill;
use crate::collision::Vec3;
use crate::game::{Event, Random, Simulation};
use crate::movement::{Buttons, Command, Surface, View, turn_between};
use crate::workbench::steering::{heading, key_towards, turned_towards};
use std::collections::VecDeque;

/// The rider heads back to the line over the distance of this many seconds, and at least `NEAREST_AIM` units.
const AIM_SECONDS: f32 = 0.6;
const NEAREST_AIM: f32 = 160.0;
/// How long an error of aim lasts, and how long the hand takes to follow the eye.
const WOBBLE_SECONDS: f32 = 0.4;
const HAND_SECONDS: f32 = 0.08;
/// A ramp is held for this long after it was last touched.
const HOLD_SECONDS: f32 = 0.1;
/// With the view this far from the velocity, a strafe key would brake.
const WIDEST_STRAFE: f32 = 35.0;
/// Slower than this, the rider holds forward and neither strafes nor jumps.
const SLOWEST_STRAFE: f32 = 150.0;
/// How often the rider thinks again, how far ahead they see, and the distances beside the line that they consider.
const THINK_SECONDS: f32 = 0.4;
const FORESIGHT_SECONDS: f32 = 2.0;
const OFFSETS: [f32; 7] = [-360.0, -180.0, -70.0, 0.0, 70.0, 180.0, 360.0];
/// Plans are scored as heights, and a fall costs this much. One that comes at once costs twice as much.
const FALL_COST: f32 = 1500.0;
/// A rider this far below or beside the line has fallen, and one who gets no farther for this long is stuck.
const FARTHEST_ASTRAY: f32 = 1500.0;
const STUCK_SECONDS: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Riding,
    Fallen,
    Finished,
}

/// Where a rider touched a ramp or a floor.
#[derive(Clone, Copy)]
pub struct Foothold {
    pub origin: Vec3,
    /// The nearest point of the line at that time.
    pub index: usize,
}

#[derive(Clone, Copy)]
struct Plan {
    /// How far to the left of the line to ride.
    offset: f32,
    /// Whether to jump where the line does.
    jumps: bool,
}

#[derive(Clone)]
pub struct Rider {
    pub simulation: Simulation,
    pub fate: Fate,
    /// The nearest point of the line.
    pub index: usize,
    pub last_foothold: Foothold,
    pub random: Random,
    skill: Skill,
    plan: Plan,
    /// The present error of their aim, in degrees.
    wobble: f32,
    /// The headings that they have decided on and not yet turned to.
    decisions: VecDeque<f32>,
    strafe_key: Buttons,
    /// The normal of the last ramp that they touched.
    ramp_normal: Vec3,
    /// Seconds since the strafe key changed.
    key_age: f32,
    /// Seconds since they touched a ramp.
    ramp_age: f32,
    /// Seconds since they got farther along the line.
    progress_age: f32,
    /// Seconds since they chose the plan.
    plan_age: f32,
}

impl Rider {
    pub fn new(mark: &Mark, skill: Skill) -> Self {
        Self {
            simulation: mark.simulation.clone(),
            fate: Fate::Riding,
            index: mark.index,
            last_foothold: Foothold { origin: mark.simulation.player().origin, index: mark.index },
            random: Random::new(0),
            skill,
            plan: Plan { offset: 0.0, jumps: true },
            wobble: 0.0,
            decisions: VecDeque::new(),
            strafe_key: Buttons::NONE,
            ramp_normal: Vec3::Z,
            key_age: f32::MAX,
            ramp_age: f32::MAX,
            progress_age: 0.0,
            plan_age: f32::MAX,
        }
    }

    /// Rides until they come to a point of the line, finish or fall.
    pub fn ride_to(&mut self, line: &Line, index: usize) {
        while self.fate == Fate::Riding && self.index < index {
            if self.plan_age >= THINK_SECONDS {
                self.plan = self.best_plan(line);
                self.plan_age = 0.0;
            }
            self.update_wobble(line.tick_interval);
            self.step(line);
        }
    }

    /// Lets the error of aim drift at random, so that its standard deviation stays that of the skill.
    fn update_wobble(&mut self, tick_interval: f32) {
        // The sum of three even draws is near enough to a bell curve, and its deviation is 1.
        let draw: f32 = (0..3).map(|_| self.random.between(-1.0, 1.0)).sum();
        let kept = libm::expf(-tick_interval / WOBBLE_SECONDS);
        self.wobble = self.wobble * kept + draw * self.skill.aim_noise * (1.0 - kept * kept).sqrt();
    }

    /// Imagines each plan with a steady hand, and takes the best.
    fn best_plan(&self, line: &Line) -> Plan {
        /// A plan between two good ones is safer, so the scores on either side count for this much.
        const NEIGHBOUR_WEIGHT: f32 = 0.3;
        /// The cost of each unit of offset, which keeps the rider on the line when nothing else matters.
        const OFFSET_COST: f32 = 0.05;
        let on_floor = self.simulation.player().on_ground();
        let mut best_plan = self.plan;
        let mut best_score = f32::MIN;
        for jumps in [true, false] {
            // Only on a floor do they think again about jumping.
            if !on_floor && jumps != self.plan.jumps {
                continue;
            }
            let scores = OFFSETS.map(|offset| self.score_plan(line, Plan { offset, jumps }));
            for (index, offset) in OFFSETS.into_iter().enumerate() {
                let neighbours = scores[index.saturating_sub(1)] + scores[(index + 1).min(OFFSETS.len() - 1)];
                let score = scores[index] + neighbours * NEIGHBOUR_WEIGHT - offset.abs() * OFFSET_COST;
                if score > best_score {
                    best_score = score;
                    best_plan = Plan { offset, jumps };
                }
            }
        }
        best_plan
    }

    /// How much better off than the bot they would be after following a plan, as a height.
    fn score_plan(&self, line: &Line, plan: Plan) -> f32 {
        let mut rider = Self { plan, wobble: 0.0, ..self.clone() };
        let ticks = line.ticks(FORESIGHT_SECONDS);
        for tick in 0..ticks {
            rider.step(line);
            match rider.fate {
                Fate::Riding if rider.simulation.teleported() => return 0.0,
                Fate::Riding => {}
                Fate::Finished => return 0.0,
                Fate::Fallen => return -FALL_COST * (2.0 - tick as f32 / ticks as f32),
            }
        }
        rider.advantage_over_the_line(line).max(-FALL_COST)
    }

    /// Their energy less the bot's at the same point, as a height, less a cost for being below or beside the line.
    fn advantage_over_the_line(&self, line: &Line) -> f32 {
        const COST_BELOW: f32 = 0.7;
        const COST_BESIDE: f32 = 0.3;
        /// With hardly any gravity, a little speed would be worth any height.
        const LEAST_GRAVITY: f32 = 100.0;
        let player = self.simulation.player();
        let point = line.points[self.index];
        let gravity = self.simulation.rules().movement.gravity.max(LEAST_GRAVITY);
        // Speed counts only as far as it is along the line.
        let energy = |origin: Vec3, velocity: Vec3| {
            let along = velocity.dot(point.velocity.normalize_or_zero()).max(0.0);
            origin.z + along * along / (2.0 * gravity)
        };
        let gain = energy(player.origin, player.velocity) - energy(point.origin, point.velocity);
        let astray = player.origin - point.origin;
        gain + astray.z.min(0.0) * COST_BELOW - astray.truncate().length() * COST_BESIDE
    }

    fn step(&mut self, line: &Line) {
        let yaw = self.steer(line);
        let buttons = self.choose_buttons(line, yaw);
        self.simulation.step(Command::new(View { pitch: 0.0, yaw }, buttons));
        for age in [&mut self.key_age, &mut self.ramp_age, &mut self.progress_age, &mut self.plan_age] {
            *age += line.tick_interval;
        }
        let player = self.simulation.player();
        let ramp = self.simulation.report().contacts.iter().find(|contact| contact.surface == Surface::Ramp);
        if let Some(contact) = ramp {
            self.ramp_normal = contact.normal;
            self.ramp_age = 0.0;
        }
        if ramp.is_some() || player.on_ground() {
            self.last_foothold = Foothold { origin: player.origin, index: self.index };
        }
        self.fate = self.follow_progress(line);
    }

    /// The yaw for this tick. The rider decides on a heading now, and turns towards the one decided a delay ago.
    fn steer(&mut self, line: &Line) -> f32 {
        let delay_ticks = line.ticks(self.skill.delay);
        let decision = self.heading_to_the_line(line, delay_ticks);
        self.decisions.push_back(decision);
        if self.decisions.len() > delay_ticks {
            self.decisions.pop_front();
        }

        let player = self.simulation.player();
        // Just after a start or a teleport no decision is old enough, so they head the way that the line does.
        let is_ready = self.decisions.len() == delay_ticks || player.speed() < SLOWEST_STRAFE;
        let decided = if is_ready { self.decisions[0] } else { heading(line.points[self.index].direction.extend(0.0)) };
        let wanted = decided + self.wobble;
        let eased_turn = turn_between(player.view.yaw, wanted) * (line.tick_interval / HAND_SECONDS).min(1.0);
        turned_towards(player.view.yaw, player.view.yaw + eased_turn, self.skill.turn_rate * line.tick_interval)
    }

    /// The heading that leads to the plan's offset. They know how late their hand is, so it is the heading from
    /// where they will be by then.
    fn heading_to_the_line(&self, line: &Line, delay_ticks: usize) -> f32 {
        let player = self.simulation.player();
        let coming = line.ahead(self.index, delay_ticks + line.ticks(HAND_SECONDS));
        let ticks_ahead = coming.len() - 1;
        let point = coming[ticks_ahead];
        let foreseen = player.origin + player.velocity * line.tick_interval * ticks_ahead as f32;
        let foreseen_offset = point.direction.perp_dot((foreseen - point.origin).truncate());
        let forwards = point.direction * (player.speed() * AIM_SECONDS).max(NEAREST_AIM);
        let sideways = point.direction.perp() * (self.plan.offset - foreseen_offset);
        heading((forwards + sideways).extend(0.0))
    }

    fn choose_buttons(&mut self, line: &Line, yaw: f32) -> Buttons {
        let view_lead = turn_between(heading(self.simulation.player().velocity), yaw);
        self.update_strafe_key(view_lead);

        let player = self.simulation.player();
        if player.on_ground() {
            let jumps = self.plan.jumps && player.speed() > SLOWEST_STRAFE && self.line_is_about_to_jump(line);
            if jumps { Buttons::JUMP } else { Buttons::FORWARD }
        } else if self.is_holding_a_ramp() {
            self.strafe_key
        } else if player.speed() < SLOWEST_STRAFE {
            Buttons::FORWARD
        } else if view_lead.abs() < WIDEST_STRAFE {
            self.strafe_key
        } else {
            Buttons::NONE
        }
    }

    /// `view_lead` is how many degrees the view is to the left of the velocity.
    fn update_strafe_key(&mut self, view_lead: f32) {
        let key = if self.is_holding_a_ramp() {
            key_towards(self.simulation.player().velocity, -self.ramp_normal)
        } else if self.key_age < self.skill.delay {
            self.strafe_key
        } else if view_lead > 0.0 {
            Buttons::LEFT
        } else {
            Buttons::RIGHT
        };
        if key != self.strafe_key {
            self.strafe_key = key;
            self.key_age = 0.0;
        }
    }

    fn is_holding_a_ramp(&self) -> bool {
        self.ramp_age < HOLD_SECONDS
    }

    fn line_is_about_to_jump(&self, line: &Line) -> bool {
        const TICKS_AHEAD: usize = 2;
        line.ahead(self.index, TICKS_AHEAD).iter().any(|point| point.surface.is_none() && point.velocity.z > 0.0)
    }

    /// Moves `index` on after a tick, and says what has become of the rider.
    fn follow_progress(&mut self, line: &Line) -> Fate {
        for event in self.simulation.events() {
            match event {
                Event::Finish { .. } => return Fate::Finished,
                Event::StageFinished(split) if Some(split.number) == line.only_stage => return Fate::Finished,
                Event::Death => return Fate::Fallen,
                _ => {}
            }
        }
        let origin = self.simulation.player().origin;
        let index_before = self.index;
        if self.simulation.teleported() {
            let Some(arrival) = line.next_teleport_to(self.index, origin) else { return Fate::Fallen };
            self.index = arrival;
            self.plan_age = f32::MAX;
            self.decisions.clear();
        }
        self.index = line.nearest_ahead(self.index, origin);
        if self.index > index_before {
            self.progress_age = 0.0;
        }
        let astray = origin - line.points[self.index].origin;
        let is_astray = astray.truncate().length().max(-astray.z) > FARTHEST_ASTRAY;
        if is_astray || self.progress_age > STUCK_SECONDS { Fate::Fallen } else { Fate::Riding }
    }
}
