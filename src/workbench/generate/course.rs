//! A course in the making: its stages, and the tests that each new figure must pass.

use super::figures::{self, Figure};
use super::tier::Tier;
use crate::collision::{Bounds, Vec3};
use crate::files::Result;
use crate::game::Random;
use crate::map::native::{LaidRamp, Layout, lay_out};
use crate::movement::wrapped;
use crate::settings::Rules;
use crate::workbench::editing::parts::{self, StagePlace};
use crate::workbench::editing::themes::Theme;
use crate::workbench::flights::{Ending, forecast};

const TRIES_A_FIGURE: usize = 24;
const MOST_STAGES: u32 = 4;
const FEWEST_FIGURES_A_STAGE: usize = 3;
/// Under `sv_maxvelocity`, with room for a fast rider.
const TOP_SPEED: f32 = 2700.0;
/// The ramps stay within this, so that the course and its platforms fit Hammer's grid.
const LARGEST_SIZE: Vec3 = Vec3::new(24_000.0, 24_000.0, 28_000.0);
/// Between ramps that do not follow each other.
const CLEARANCE: f32 = 1800.0;
/// No ramp of a stage may reach farther below the ridge of its last, for the net lies under that.
const DEEPEST_BELOW_THE_END: f32 = 2000.0;
/// A stage that turned farther from its first heading would come back under itself, and invite a jump to its end.
const WIDEST_HEADING: f32 = 136.0;
const COSTLIEST_LANDING: f32 = 120.0;

pub struct Course {
    pub tier: Tier,
    pub theme: &'static Theme,
    pub random: Random,
    /// The text of each.
    pub items: Vec<String>,
    pub layout: Layout,
    /// The number of the last one so far.
    pub stage: u32,
    last_figure: Option<Figure>,
}

impl Course {
    pub fn new(tier: Tier, theme: &'static Theme, random: Random) -> Self {
        Self { tier, theme, random, items: Vec::new(), layout: Layout::default(), stage: 1, last_figure: None }
    }

    pub fn build(&mut self) -> Result<()> {
        let planned_stages = 1 + self.random.below(self.tier.most_stages);
        let figures_a_stage = self.tier.figures.div_ceil(planned_stages);
        let mut figures_left = self.tier.figures;
        let mut start = parts::start_platform("kind: Start");
        start.push(figures::drop_in(self));
        self.add(start)?;
        loop {
            figures_left -= self.add_figures(figures_a_stage.min(figures_left))?;
            // A stage that has run out of room leaves its figures to another.
            if figures_left < FEWEST_FIGURES_A_STAGE || self.stage == MOST_STAGES {
                return self.add(vec![parts::finish(), parts::NET.to_owned()]);
            }
            self.stage += 1;
            let exit = parts::stage_exit(self.last_ramp().end.height, self.stage);
            let stage = self.next_stages_start()?;
            self.add(vec![exit, parts::NET.to_owned(), stage])?;
        }
    }

    /// Of the ways to place it, the one that heads most nearly for the middle of the course, where there is room.
    fn next_stages_start(&mut self) -> Result<String> {
        const AHEAD: f32 = 8000.0;
        let drop_in = figures::drop_in(self);
        let middle = Bounds::around(self.layout.ramps.iter().flat_map(corners)).centre().truncate();
        let mut best = (f32::MAX, String::new());
        for yaw in [180.0, 90.0, -90.0] {
            for left in [3072.0, -3072.0] {
                let start = [parts::stage(self.stage, &drop_in, StagePlace { left, yaw })];
                let layout = self.layout_with(&start)?;
                let ahead = layout.ramps.last().map(|ramp| ramp.end.ridge + ramp.end.direction() * AHEAD);
                let distance = ahead.map_or(0.0, |place| place.truncate().distance(middle));
                if distance < best.0 {
                    best = (distance, start.concat());
                }
            }
        }
        Ok(best.1)
    }

    pub fn last_ramp(&self) -> &LaidRamp {
        self.layout.ramps.last().expect("a course begins with a ramp")
    }

    pub fn add(&mut self, items: Vec<String>) -> Result<()> {
        self.layout = self.layout_with(&items)?;
        self.items.extend(items);
        Ok(())
    }

    pub fn layout_with(&self, more: &[String]) -> Result<Layout> {
        lay_out(&format!("(version: 1, items: [{}])", [&self.items, more].concat().join(",")))
    }

    /// Gives how many fitted.
    fn add_figures(&mut self, count: usize) -> Result<usize> {
        for added in 0..count {
            if !self.add_a_figure()? {
                return Ok(added);
            }
        }
        Ok(count)
    }

    fn add_a_figure(&mut self) -> Result<bool> {
        for _ in 0..TRIES_A_FIGURE {
            let figure = Figure::chosen(self, self.last_figure);
            let items = figure.items(self);
            if self.takes(&items) {
                self.last_figure = Some(figure);
                return self.add(items).map(|()| true);
            }
        }
        Ok(false)
    }

    /// Whether the course is still sound with these items. Numbers that no ramp can have are one way to fail.
    fn takes(&self, items: &[String]) -> bool {
        let Ok(layout) = self.layout_with(items) else { return false };
        let first_new = self.layout.ramps.len();
        has_room(&layout, first_new) && can_be_ridden(&layout)
    }
}

fn corners(ramp: &LaidRamp) -> impl Iterator<Item = Vec3> + '_ {
    ramp.sections.as_flattened().iter().copied()
}

fn has_room(layout: &Layout, first_new: usize) -> bool {
    let Some(last) = layout.ramps.last() else { return false };
    let size_of = |ramps: &[LaidRamp]| Bounds::around(ramps.iter().flat_map(corners)).size();
    // A stage's start may stick out, but nothing after it may make that worse.
    let fits_the_grid = size_of(&layout.ramps).cmple(LARGEST_SIZE.max(size_of(&layout.ramps[..first_new]))).all();
    let own_stage = layout.ramps.iter().filter(|ramp| ramp.stage == last.stage);
    let first_yaw = own_stage.clone().next().map_or(0.0, |first| first.start.yaw);
    let leads_away = wrapped(last.end.yaw - first_yaw).abs() <= WIDEST_HEADING;
    let is_over_the_net = Bounds::around(own_stage.flat_map(corners)).min.z > last.end.ridge.z - DEEPEST_BELOW_THE_END;
    let keeps_clear = |index: usize| {
        // Its own forerunners are near it by right.
        let others = &layout.ramps[..index.saturating_sub(3)];
        others.iter().all(|other| distance_between(other, &layout.ramps[index]) > CLEARANCE)
    };
    fits_the_grid && leads_away && is_over_the_net && (first_new..layout.ramps.len()).all(keeps_clear)
}

/// Between their ridges, near enough.
fn distance_between(a: &LaidRamp, b: &LaidRamp) -> f32 {
    let places = |ramp: &LaidRamp| -> Vec<Vec3> {
        ramp.sections.array_windows().flat_map(|[near, far]| [near[0], near[0].midpoint(far[0]), far[0]]).collect()
    };
    let others = places(b);
    let distances = places(a).into_iter().flat_map(|place| others.iter().map(move |other| other.distance(place)));
    distances.fold(f32::MAX, f32::min)
}

fn can_be_ridden(layout: &Layout) -> bool {
    let forecast = forecast(layout, &Rules::default().movement, None);
    let is_costly = |ending: Ending| matches!(ending, Ending::Ramp(cost) if cost > COSTLIEST_LANDING);
    let has_clean_landings = !forecast.flights.iter().any(|(_, flight)| is_costly(flight.ending));
    forecast.marks.is_empty() && has_clean_landings && layout.ramps.iter().all(|ramp| ramp.speed_at_end() < TOP_SPEED)
}
