//! A simulated person: one who knows the line and looks ahead, with an unsteady, late and slow hand.

use super::line::{Line, Mark};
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
const SLOWEST_STRAFE: f32 = 150.0;
/// How often the rider thinks again, how far ahead they see, and the distances beside the line that they consider.
const THINK_SECONDS: f32 = 0.4;
const FORESIGHT_SECONDS: f32 = 2.0;
const OFFSETS: [f32; 7] = [-360.0, -180.0, -70.0, 0.0, 70.0, 180.0, 360.0];
/// What a fall costs beside a height, when plans are compared.
const FALL_COST: f32 = 1500.0;
/// A rider this far below or beside the line has fallen, and one who gets no farther for this long is stuck.
const FARTHEST_ASTRAY: f32 = 1500.0;
const STUCK_SECONDS: f32 = 3.0;
/// A teleport is the line's own if it ends this near the line's.
const SAME_DESTINATION: f32 = 512.0;

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    pub name: &'static str,
    /// The standard deviation of their aim, in degrees.
    pub aim_noise: f32,
    /// From seeing to acting, in seconds. It is also the shortest time for which they hold a strafe key.
    pub delay: f32,
    /// In degrees a second.
    pub turn_rate: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Riding,
    Fallen,
    Finished,
}

#[derive(Clone, Copy)]
struct Plan {
    /// To the left of the line.
    offset: f32,
    jumps: bool,
}

#[derive(Clone)]
pub struct Rider {
    pub simulation: Simulation,
    pub fate: Fate,
    /// The nearest point of the line.
    pub index: usize,
    /// Where they last touched a ramp or a floor, and the point of the line then.
    pub last_foothold: (Vec3, usize),
    pub random: Random,
    skill: Skill,
    plan: Plan,
    wobble: f32,
    /// The headings that they have decided on and not yet turned to.
    decisions: VecDeque<f32>,
    key: Buttons,
    ramp_normal: Vec3,
    /// Seconds since the key changed, a ramp was touched, they got farther, and they thought.
    key_age: f32,
    ramp_age: f32,
    progress_age: f32,
    plan_age: f32,
}

impl Rider {
    pub fn new(mark: &Mark, skill: Skill) -> Self {
        Self {
            simulation: mark.simulation.clone(),
            fate: Fate::Riding,
            index: mark.index,
            last_foothold: (mark.simulation.player().origin, mark.index),
            random: Random::new(0),
            skill,
            plan: Plan { offset: 0.0, jumps: true },
            wobble: 0.0,
            decisions: VecDeque::new(),
            key: Buttons::NONE,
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
                (self.plan, self.plan_age) = (self.think(line), 0.0);
            }
            // The sum of three even draws is near enough to a bell curve, and its deviation is 1.
            let draw: f32 = (0..3).map(|_| self.random.between(-1.0, 1.0)).sum();
            let kept = libm::expf(-line.tick_interval / WOBBLE_SECONDS);
            self.wobble = self.wobble * kept + draw * self.skill.aim_noise * (1.0 - kept * kept).sqrt();
            self.step(line);
        }
    }

    /// Imagines each plan with a steady hand, and takes the best. One between two good plans is the safer for it.
    fn think(&self, line: &Line) -> Plan {
        let on_floor = self.simulation.player().on_ground();
        let mut best = (f32::MIN, self.plan);
        for jumps in [true, false].into_iter().filter(|&jumps| on_floor || jumps == self.plan.jumps) {
            let scores = OFFSETS.map(|offset| self.imagine(line, Plan { offset, jumps }));
            for (index, offset) in OFFSETS.into_iter().enumerate() {
                let beside = scores[index.saturating_sub(1)] + scores[(index + 1).min(OFFSETS.len() - 1)];
                let score = scores[index] + beside * 0.3 - offset.abs() * 0.05;
                if score > best.0 {
                    best = (score, Plan { offset, jumps });
                }
            }
        }
        best.1
    }

    /// How much better off than the line's own rider they would be, as a height.
    fn imagine(&self, line: &Line, plan: Plan) -> f32 {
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
        let (player, point) = (rider.simulation.player(), line.points[rider.index]);
        let gravity = rider.simulation.rules().movement.gravity.max(100.0);
        // Speed counts only as far as it is along the line.
        let energy = |origin: Vec3, velocity: Vec3| {
            let along = velocity.dot(point.velocity.normalize_or_zero()).max(0.0);
            origin.z + along * along / (2.0 * gravity)
        };
        let astray = player.origin - point.origin;
        let gain = energy(player.origin, player.velocity) - energy(point.origin, point.velocity);
        (gain + astray.z.min(0.0) * 0.7 - astray.truncate().length() * 0.3).max(-FALL_COST)
    }

    fn step(&mut self, line: &Line) {
        let command = self.command(line);
        self.simulation.step(command);
        for age in [&mut self.key_age, &mut self.ramp_age, &mut self.progress_age, &mut self.plan_age] {
            *age += line.tick_interval;
        }
        let (player, report) = (self.simulation.player(), self.simulation.report());
        let ramp = report.contacts.iter().find(|contact| contact.surface == Surface::Ramp);
        if let Some(contact) = ramp {
            (self.ramp_normal, self.ramp_age) = (contact.normal, 0.0);
        }
        if ramp.is_some() || player.on_ground() {
            self.last_foothold = (player.origin, self.index);
        }
        self.fate = self.find_place(line);
    }

    fn command(&mut self, line: &Line) -> Command {
        let (player, tick) = (self.simulation.player(), line.tick_interval);
        let (here, delay) = (line.points[self.index], line.ticks(self.skill.delay));
        // They know how late their hand is, and steer for where they will be by then.
        let coming = line.ahead(self.index, delay + line.ticks(HAND_SECONDS));
        let foreseen = player.origin + player.velocity * tick * (coming.len() - 1) as f32;
        let there = coming[coming.len() - 1];
        let beside = there.direction.perp_dot((foreseen - there.origin).truncate());
        let aim = there.direction * (player.speed() * AIM_SECONDS).max(NEAREST_AIM);
        self.decisions.push_back(heading((aim + there.direction.perp() * (self.plan.offset - beside)).extend(0.0)));
        if self.decisions.len() > delay {
            self.decisions.pop_front();
        }
        let course = heading(player.velocity);
        let is_ready = self.decisions.len() == delay || player.speed() < SLOWEST_STRAFE;
        let wanted = if is_ready { self.decisions[0] } else { heading(here.direction.extend(0.0)) } + self.wobble;
        let eased = turn_between(player.view.yaw, wanted) * (tick / HAND_SECONDS).min(1.0);
        let yaw = turned_towards(player.view.yaw, player.view.yaw + eased, self.skill.turn_rate * tick);

        let lead = turn_between(course, yaw);
        let strafe = match () {
            () if self.ramp_age < HOLD_SECONDS => key_towards(player.velocity, -self.ramp_normal),
            () if self.key_age < self.skill.delay => self.key,
            () if lead > 0.0 => Buttons::LEFT,
            () => Buttons::RIGHT,
        };
        if strafe != self.key {
            (self.key, self.key_age) = (strafe, 0.0);
        }
        let buttons = if player.on_ground() {
            let line_jumps =
                line.ahead(self.index, 2).iter().any(|point| point.surface.is_none() && point.velocity.z > 0.0);
            let jumps = self.plan.jumps && line_jumps && player.speed() > SLOWEST_STRAFE;
            if jumps { Buttons::JUMP } else { Buttons::FORWARD }
        } else if player.speed() < SLOWEST_STRAFE && self.ramp_age >= HOLD_SECONDS {
            Buttons::FORWARD
        } else if lead.abs() < WIDEST_STRAFE || self.ramp_age < HOLD_SECONDS {
            strafe
        } else {
            Buttons::NONE
        };
        Command::new(View { pitch: 0.0, yaw }, buttons)
    }

    /// Moves `index` on to the nearest point of the line.
    fn find_place(&mut self, line: &Line) -> Fate {
        /// A rider is never this many times as fast as the line.
        const SEARCHED: usize = 12;
        let origin = self.simulation.player().origin;
        let before = self.index;
        for event in self.simulation.events() {
            match event {
                Event::Finish { .. } => return Fate::Finished,
                Event::StageFinished(split) if Some(split.number) == line.only_stage => return Fate::Finished,
                Event::Death => return Fate::Fallen,
                _ => {}
            }
        }
        if self.simulation.teleported() {
            let mut teleports = (self.index + 1..line.points.len()).filter(|&index| line.points[index].teleported);
            match teleports.next().filter(|&index| line.points[index].origin.distance(origin) < SAME_DESTINATION) {
                Some(index) => (self.index, self.plan_age) = (index, f32::MAX),
                None => return Fate::Fallen,
            }
            self.decisions.clear();
        }
        let distances =
            line.ahead(self.index, SEARCHED).iter().map(|point| (point.origin - origin).truncate().length_squared());
        self.index += distances.enumerate().rev().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(ahead, _)| ahead);
        if self.index > before {
            self.progress_age = 0.0;
        }
        let astray = origin - line.points[self.index].origin;
        let is_astray = astray.truncate().length().max(-astray.z) > FARTHEST_ASTRAY;
        if is_astray || self.progress_age > STUCK_SECONDS { Fate::Fallen } else { Fate::Riding }
    }
}
