//! Distances through a stage's grid: to a goal from every cell, and from the start to every cell.

use super::StageMap;
use super::links::Volume;
use crate::collision::Vec3;
use crate::movement::Surface;
use bevy::math::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a unit of climbing and of falling costs, where a unit of level travel costs 1.
const CLIMB_COST: f32 = 2.5;
const FALL_COST: f32 = 0.5;
/// A way through a door is taken only if it saves this much.
const GATE_COST: f32 = 2000.0;
/// A teleport that may not act is taken only if there is no other way.
const UNCERTAIN_COST: f32 = 100_000.0;
/// The height that strafing wins over a unit of travel: 37 units a second, at 750 u/s.
const STRAFE_GAIN: f32 = 0.05;
/// A player may get this far above the height that they came from: by hopping up speed and flicking off a ramp.
const HEADROOM: f32 = 768.0;
/// What a booster is assumed to give, as a height.
const BOOST: f32 = 4096.0;
/// Distances are measured in straight lines of up to this many cells, so that a diagonal is not a staircase.
const STRAIGHT_CELLS: f32 = 3.0;

/// What a field knows about a cell.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub distance: f32,
    /// The level direction in which the distance falls, as long as the fall is steep.
    pub slope: Vec2,
    /// To a goal: the height that the way on climbs to. From the start: the height that a player could have by here.
    pub height: f32,
}

pub struct Field(Vec<Option<Reading>>);

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    ToGoal,
    FromStart,
}

/// Dijkstra's search.
struct Search<'a> {
    map: &'a StageMap,
    direction: Direction,
    /// By cell, what a unit of travel there costs. Infinite bars the cell.
    prices: &'a [f32],
    readings: Vec<Option<Reading>>,
    /// By cell, the earlier cell from which its distance is a straight line.
    anchors: Vec<u32>,
    /// Distances are never negative, so their bits sort as they do.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Field {
    /// The way to any of `goals`, which may also be reached by a teleport that ends in one.
    pub fn to_goal(map: &StageMap, goals: &[Volume], prices: &[f32]) -> Self {
        let mut search = Search::new(map, Direction::ToGoal, prices);
        for (cell, way) in goals.iter().flat_map(|goal| map.grid.cells_touching(goal)) {
            search.enter(cell, way, 0.0);
        }
        for link in &map.teleports {
            if goals.iter().any(|goal| map.touches(link.destination, goal.bounds)) {
                let cost = if link.is_certain { 0.0 } else { UNCERTAIN_COST };
                link.entrances.iter().for_each(|&(cell, way)| search.enter(cell, way, cost));
            }
        }
        search.run()
    }

    /// The way from the stage's starts, to every cell that is not too high for a player to get to.
    pub fn from_start(map: &StageMap, prices: &[f32]) -> Self {
        let mut search = Search::new(map, Direction::FromStart, prices);
        for &cell in &map.start_cells {
            let height = map.grid.cells[cell].point.z;
            search.offer(cell, cell, Reading { distance: 0.0, slope: Vec2::ZERO, height });
        }
        search.run()
    }

    pub fn of_cell(&self, cell: usize) -> Option<Reading> {
        self.0[cell]
    }

    /// The reading at a place in or beside a cell.
    pub fn at(&self, map: &StageMap, cell: usize, place: Vec3) -> Option<Reading> {
        let reading = self.0[cell]?;
        let ahead = reading.slope.dot((place - map.grid.cells[cell].point).truncate());
        Some(Reading { distance: (reading.distance - ahead).max(0.0), ..reading })
    }
}

impl<'a> Search<'a> {
    fn new(map: &'a StageMap, direction: Direction, prices: &'a [f32]) -> Self {
        let count = map.grid.cells.len();
        Self { map, direction, prices, readings: vec![None; count], anchors: vec![0; count], queue: BinaryHeap::new() }
    }

    /// Offers a cell from which `way` leads into a goal or a teleport, with `beyond` still to go after that.
    fn enter(&mut self, cell: usize, way: Vec3, beyond: f32) {
        let (slope, height) = (way.truncate().normalize_or_zero(), self.map.grid.cells[cell].point.z + way.z.max(0.0));
        self.offer(cell, cell, Reading { distance: beyond + cost_of(way, 1.0), slope, height });
    }

    fn is_better(&self, cell: usize, distance: f32) -> bool {
        self.prices[cell].is_finite() && self.readings[cell].is_none_or(|known| distance < known.distance)
    }

    fn offer(&mut self, cell: usize, anchor: usize, reading: Reading) {
        if self.is_better(cell, reading.distance) {
            (self.readings[cell], self.anchors[cell]) = (Some(reading), anchor as u32);
            self.queue.push(Reverse((reading.distance.to_bits(), cell as u32)));
        }
    }

    fn run(mut self) -> Field {
        let map = self.map;
        // Each teleport with the cells at which this search comes to it, sorted by cell.
        let mut teleports: Vec<(usize, usize)> = Vec::new();
        for (index, link) in map.teleports.iter().enumerate() {
            match self.direction {
                Direction::ToGoal => teleports.extend(link.exit.map(|cell| (cell, index))),
                Direction::FromStart => teleports.extend(link.entrances.iter().map(|&(cell, _)| (cell, index))),
            }
        }
        teleports.sort_unstable();
        let mut is_settled = vec![false; self.readings.len()];
        while let Some(Reverse((_, cell))) = self.queue.pop() {
            let cell = cell as usize;
            let Some(reading) = self.readings[cell].filter(|_| !is_settled[cell]) else { continue };
            is_settled[cell] = true;
            for edge in map.grid.edges_of(cell).filter(|edge| !is_settled[edge.to as usize]) {
                self.step(cell, reading, edge.to as usize, edge.is_gated);
            }
            let first = teleports.partition_point(|&(other, _)| other < cell);
            for &(_, link) in teleports[first..].iter().take_while(|&&(other, _)| other == cell) {
                self.teleport(cell, reading, link);
            }
        }
        Field(self.readings)
    }

    fn teleport(&mut self, cell: usize, reading: Reading, link: usize) {
        let (link, cells) = (&self.map.teleports[link], &self.map.grid.cells);
        let distance = reading.distance + if link.is_certain { 0.0 } else { UNCERTAIN_COST };
        match (self.direction, link.exit) {
            (Direction::ToGoal, _) => link.entrances.iter().for_each(|&(from, way)| self.enter(from, way, distance)),
            (Direction::FromStart, Some(exit)) => {
                // A teleport keeps the player's speed, which is worth as much height on the other side.
                let height = cells[exit].point.z + (reading.height - cells[cell].point.z).max(0.0);
                self.offer(exit, exit, Reading { distance, slope: Vec2::ZERO, height });
            }
            (Direction::FromStart, None) => {}
        }
    }

    fn step(&mut self, from: usize, reading: Reading, to: usize, is_gated: bool) {
        let cells = &self.map.grid.cells;
        let (point, earlier) = (cells[to].point, self.anchors[from] as usize);
        let length_from = |cell: usize| cells[cell].point.distance(cells[earlier].point);
        let runs_straight_on = (length_from(from)..STRAIGHT_CELLS * self.map.grid.side).contains(&length_from(to));
        let anchor = if runs_straight_on && !is_gated { earlier } else { from };
        let Some(base) = self.readings[anchor] else { return };
        let back = cells[anchor].point - point;
        let travel = if self.direction == Direction::ToGoal { back } else { -back };
        let toll = if is_gated { GATE_COST } else { 0.0 };
        let distance = base.distance + cost_of(travel, self.prices[to]) + toll;
        if self.is_better(to, distance)
            && let Some(height) = self.height_after(reading.height, from, to)
        {
            let slope = (back.truncate() / back.length().max(1.0) * self.prices[to]).lerp(base.slope, 0.4);
            self.offer(to, if is_gated { to } else { anchor }, Reading { distance, slope, height });
        }
    }

    /// The reading's height one cell on, or `None` if no player gets that high.
    fn height_after(&self, height: f32, from: usize, to: usize) -> Option<f32> {
        let (grid, is_lift) = (&self.map.grid, self.map.is_lift[to]);
        let (cell, gain) = (grid.cells[to], grid.cells[from].point.distance(grid.cells[to].point) * STRAFE_GAIN);
        let (z, is_floor) = (cell.point.z, cell.ground == Some(Surface::Floor));
        // Stairs and slopes are floors, each within a step of the last.
        let can_walk_it = is_floor && (height - z).abs() <= 1.5 * grid.side;
        match self.direction {
            Direction::ToGoal if is_lift || can_walk_it => Some(z),
            Direction::ToGoal => Some(z.max(height - gain)),
            Direction::FromStart if is_lift => Some(height.max(z + BOOST)),
            Direction::FromStart if can_walk_it => Some(height.max(z)),
            Direction::FromStart if z <= height => Some(height + gain),
            // Nothing is gained in the headroom, or a long way round could climb to any height.
            Direction::FromStart => (z <= height + HEADROOM + grid.side).then_some(height),
        }
    }
}

/// A player falls as easily in one place as in another, so `price` is only for the rest.
fn cost_of(travel: Vec3, price: f32) -> f32 {
    (travel.truncate().length() + travel.z.max(0.0) * CLIMB_COST) * price - travel.z.min(0.0) * FALL_COST
}
