//! A run as a line seen from above, and the small changes that polishing tries on it.
//!
//! A surfer's height follows from where they go, so the line is nearly all there is to choose.

use super::route::Route;
use crate::game::Random;
use crate::movement::Buttons;
use bevy::math::Vec2;
use std::ops::Range;

/// The time between two points, and the least distance.
const POINT_SECONDS: f32 = 0.06;
const LEAST_SPACING: f32 = 8.0;
/// The hardest leans that a stretch may be limited to. Up to 2, a strafe loses no speed.
const FIRMEST_LEANS: [f32; 7] = [0.7, 1.0, 1.3, 1.7, 2.5, 4.0, 10.0];
/// In points, to each side of its middle.
const WIDEST_CHANGE: f32 = 40.0;

/// What to do on a floor.
#[derive(Clone, Copy, PartialEq)]
pub enum Footwork {
    Run,
    Jump,
    /// A tick after landing, which a zone that stops hops allows.
    JumpLate,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub place: Vec2,
    /// That of the run which the line was drawn from.
    pub height: f32,
    pub follows_a_teleport: bool,
    pub firmest_lean: f32,
    pub footwork: Footwork,
    pub ducks: bool,
}

#[derive(Clone, Default)]
pub struct Line(pub Vec<Point>);

/// Small numbers are as likely as large ones, by their ratio.
pub fn drawn_within(random: &mut Random, low: f32, high: f32) -> f32 {
    low * libm::powf(high / low, random.between(0.0, 1.0))
}

impl Line {
    /// The line that a run takes from an earlier state of it. `None` if it presses a button, which a line cannot hold.
    pub fn drawn(start: &Route, run: &Route) -> Option<Self> {
        let commands = run.commands().split_off(start.simulation.tick() as usize);
        let (mut simulation, mut points) = (start.simulation.clone(), Vec::<Point>::new());
        let interval = (POINT_SECONDS / simulation.rules().movement.tick_interval).round() as u32;
        let (mut ticks, mut ticks_on_a_floor) = (0, 0);
        for &command in &commands {
            let (player, follows_a_teleport) = (simulation.player(), simulation.teleported());
            let place = player.origin.truncate();
            let is_due = |last: &Point| ticks >= interval && last.place.distance(place) >= LEAST_SPACING;
            if follows_a_teleport || points.last().is_none_or(is_due) {
                let footwork = if player.on_ground() { Footwork::Run } else { Footwork::JumpLate };
                let (height, firmest_lean, ducks) = (player.origin.z, f32::MAX, player.ducked);
                points.push(Point { place, height, follows_a_teleport, firmest_lean, footwork, ducks });
                ticks = 0;
            }
            (ticks, ticks_on_a_floor) = (ticks + 1, if player.on_ground() { ticks_on_a_floor + 1 } else { 0 });
            simulation.step(command);
            if ticks_on_a_floor > 0 {
                let (footwork, count) = match (simulation.report().jumped, ticks_on_a_floor) {
                    (true, 1) => (Footwork::Jump, 3),
                    (true, _) => (Footwork::JumpLate, 1),
                    (false, _) => (Footwork::Run, 2),
                };
                points.iter_mut().rev().take(count).for_each(|point| point.footwork = footwork);
            }
        }
        (!points.is_empty() && commands.iter().all(|command| !command.buttons.has(Buttons::USE)))
            .then_some(Self(points))
    }

    /// The point after one, unless a teleport or the end comes first.
    pub fn next(&self, index: usize) -> Option<Vec2> {
        self.0.get(index + 1).filter(|next| !next.follows_a_teleport).map(|next| next.place)
    }

    /// Zero for a point that is alone between two teleports.
    pub fn direction(&self, index: usize) -> Vec2 {
        let point = self.0[index];
        let before = if index == 0 || point.follows_a_teleport { point } else { self.0[index - 1] };
        (self.next(index).unwrap_or(point.place) - before.place).normalize_or_zero()
    }

    /// The points around one, up to a teleport either way.
    fn stretch(&self, middle: usize, before: f32, after: f32) -> Range<usize> {
        let earliest = middle.saturating_sub(before as usize);
        let first = (earliest..=middle).rfind(|&index| self.0[index].follows_a_teleport).unwrap_or(earliest);
        let latest = middle + after as usize;
        first..(middle..latest).find(|&index| self.next(index).is_none()).unwrap_or(latest) + 1
    }

    /// Makes a random change around a point. `earlier` are other versions of this line. Returns the points changed.
    pub fn vary(&mut self, middle: usize, earlier: &[Line], random: &mut Random) -> Range<usize> {
        let width = drawn_within(random, 2.0, WIDEST_CHANGE);
        let (before, after) = (width * drawn_within(random, 0.5, 2.0), width * drawn_within(random, 0.5, 2.0));
        let stretch = self.stretch(middle, before, after);
        // It falls smoothly from 1 in the middle to 0 at both ends.
        let weight = |index: usize| {
            let offset = index as f32 - middle as f32;
            (1.0 - (offset / if offset < 0.0 { before } else { after }).powi(2)).powi(3)
        };
        let moved = |line: &mut Self, shift: &dyn Fn(&Self, usize) -> Vec2| {
            let shifts: Vec<Vec2> = stretch.clone().map(|index| shift(line, index) * weight(index)).collect();
            line.0[stretch.clone()].iter_mut().zip(shifts).for_each(|(point, shift)| point.place += shift);
        };
        let size = drawn_within(random, 0.03, 1.5) * width * width.sqrt() * random.between(-1.0, 1.0).signum();
        // The ranges are the percentages of each kind of change. The first two bend the line, and shift it.
        match random.below(100) {
            ..35 => moved(self, &|line, index| line.direction(index).perp() * size),
            35..45 => {
                let shift = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)) * size;
                moved(self, &|_, _| shift);
            }
            45..60 => {
                // Towards the middle between its neighbours, near or far, which smooths the line or cuts a corner.
                let reach = drawn_within(random, 1.0, width) as usize;
                let share = drawn_within(random, 0.1, 0.7);
                moved(self, &|line, index| {
                    let reach = reach.min(index - stretch.start).min(stretch.end - 1 - index);
                    (line.0[index - reach].place.midpoint(line.0[index + reach].place) - line.0[index].place) * share
                });
            }
            60..80 if !earlier.is_empty() => {
                // Changes that went together before keep a flight just over an edge, where one alone would not.
                let other = &earlier[random.below(earlier.len())];
                let share = drawn_within(random, 0.15, 1.5) * if random.below(3) == 0 { -1.0 } else { 1.0 };
                let points = self.0.iter_mut().zip(&other.0);
                points.for_each(|(point, other)| point.place += (point.place - other.place) * share);
                return 0..self.0.len();
            }
            60..84 => self.cut(stretch.clone()),
            84..93 => {
                let lean = FIRMEST_LEANS[random.below(FIRMEST_LEANS.len())];
                self.0[stretch.clone()].iter_mut().for_each(|point| point.firmest_lean = lean);
            }
            _ => {
                let ducks = random.below(2) == 0;
                self.0[stretch.clone()].iter_mut().for_each(|point| point.ducks = ducks);
            }
        }
        stretch
    }

    /// Changes what is done on the floor around a point. Returns the points changed.
    pub fn vary_footwork(&mut self, middle: usize, random: &mut Random) -> Range<usize> {
        let stretch = self.stretch(middle, drawn_within(random, 0.5, 8.0), drawn_within(random, 0.5, 8.0));
        let footwork = [Footwork::Run, Footwork::Jump, Footwork::JumpLate][random.below(3)];
        self.0[stretch.clone()].iter_mut().for_each(|point| point.footwork = footwork);
        stretch
    }

    /// Makes a stretch straight. One that was a loop keeps as few of its points as its new length needs.
    fn cut(&mut self, stretch: Range<usize>) {
        let old = &self.0[stretch.clone()];
        let (from, to) = (old[0].place, old[old.len() - 1].place);
        let length: f32 = old.windows(2).map(|pair| pair[0].place.distance(pair[1].place)).sum();
        let steps = ((old.len() - 1) as f32 * from.distance(to) / length.max(1.0)).round() as usize;
        let steps = steps.max(1).min(old.len() - 1);
        let point = |step: usize| {
            let share = step as f32 / steps.max(1) as f32;
            Point { place: from.lerp(to, share), ..old[(share * (old.len() - 1) as f32).round() as usize] }
        };
        let new: Vec<Point> = (0..=steps).map(point).collect();
        self.0.splice(stretch, new);
    }
}
