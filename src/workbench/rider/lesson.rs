//! A line for people to ride, cut into sections.

use super::Rider;
use super::line::{Line, Point};
use super::ride::Ride;
use super::skill::Skill;
use crate::game::Simulation;
use crate::movement::Command;

/// The length of a section, in points.
const SECTION_POINTS: usize = 20;

#[derive(Clone)]
pub struct Lesson {
    pub line: Line,
    pub sections: Vec<Section>,
}

#[derive(Clone)]
pub struct Section {
    pub first_point: usize,
    /// The game as it was there, in the run that the line was traced from.
    pub state: Simulation,
}

/// A run that leaves a lesson's line at one point, and comes back to it at a later one or else finishes.
pub struct Patch {
    pub lesson: Lesson,
    pub leaves_at: usize,
    pub rejoins_at: Option<usize>,
}

impl Lesson {
    /// The line that these commands take from `start`. `None` if there are none.
    pub fn of(start: &Simulation, commands: &[Command]) -> Option<Self> {
        let mut sections = Vec::new();
        let mut line = Line::traced_with(start, commands, |index, simulation| {
            if index.is_multiple_of(SECTION_POINTS) {
                sections.push(Section { first_point: index, state: simulation.clone() });
            }
        })?;
        line.smooth();
        Some(Self { line, sections })
    }

    /// The point at which a section starts. Past the last section, it is one that nobody comes to.
    pub fn start_of(&self, section: usize) -> usize {
        self.sections.get(section).map_or(usize::MAX, |section| section.first_point)
    }

    /// The index of the section that holds a point.
    pub fn section_of(&self, point: usize) -> usize {
        self.sections.partition_point(|section| section.first_point <= point) - 1
    }

    pub fn first_point_of(&self, section: usize) -> &Point {
        &self.line.points[self.start_of(section)]
    }

    /// The game as it was shortly before a point, or shortly after it if the stage began in between.
    pub fn state_in_stage_near(&self, point: usize) -> &Simulation {
        let section = self.section_of(point);
        let is_too_early =
            |state: &Simulation| !state.timer().is_running() || state.timer().stage != self.line.points[point].stage;
        let before = &self.sections[section].state;
        self.sections.get(section + 1).filter(|_| is_too_early(before)).map_or(before, |next| &next.state)
    }

    /// A rider who is put into the traced run's own place at the start of a section.
    pub fn ride_from(&self, section: usize, skill: Skill) -> Ride {
        Ride::new(self.sections[section].state.clone(), Rider::person(skill), self.start_of(section))
    }

    /// This lesson with a patch in place of the part that it goes around.
    pub fn patched(&self, patch: &Patch) -> Self {
        let mut points = [&self.line.points[..patch.leaves_at], &patch.lesson.line.points].concat();
        points[patch.leaves_at].follows_a_teleport = self.line.points[patch.leaves_at].follows_a_teleport;
        let mut sections = self.sections[..=self.section_of(patch.leaves_at)].to_vec();
        let moved = |section: &Section, first_point| Section { first_point, state: section.state.clone() };
        let of_the_patch = patch.lesson.sections.iter().skip(1);
        sections.extend(of_the_patch.map(|section| moved(section, section.first_point + patch.leaves_at)));

        if let Some(rejoined) = patch.rejoins_at {
            let joint = points.len();
            let delay = points[joint - 1].seconds - self.line.points[rejoined - 1].seconds;
            ease_onto(&mut points[patch.leaves_at..], &self.line.points[rejoined]);
            let rest = self.line.points[rejoined..].iter();
            points.extend(rest.map(|point| Point { seconds: point.seconds + delay, ..*point }));
            let later = self.sections.iter().filter(|section| section.first_point >= rejoined);
            sections.extend(later.map(|section| moved(section, section.first_point - rejoined + joint)));
        }
        let mut line = Line { points, only_stage: self.line.only_stage };
        line.survey();
        Self { line, sections }
    }
}

/// Bends the last of some points sideways, so that they lead smoothly to `next`.
fn ease_onto(points: &mut [Point], next: &Point) {
    const BENT_POINTS: usize = 12;
    let Some(last) = points.last_mut() else { return };
    last.exit = None;
    let left = next.velocity.truncate().normalize_or_zero().perp();
    let offset = left * left.dot(next.place - last.place);
    for (from_end, point) in points.iter_mut().rev().take(BENT_POINTS).enumerate() {
        let share = 1.0 - from_end as f32 / BENT_POINTS as f32;
        point.place += offset * share * share * (3.0 - 2.0 * share);
        if point.follows_a_teleport {
            break;
        }
    }
}
