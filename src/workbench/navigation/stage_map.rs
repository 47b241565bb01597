//! The space of one stage: its grid, and the cells at which it starts, teleports and lifts a player.

use super::field::{Field, Reading};
use super::flood::{Flood, SMALLEST_SIDE};
use super::grid::{Approach, Grid};
use super::links::{DEEPEST_CAGE, Links, Teleport, Volume};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::game::Level;
use crate::map::{Track, Zone, ZoneKind};
use crate::movement::{Parameters, Surface};
use crate::workbench::Job;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;

/// The stages of a track share this many cells, which bounds the time and the memory that a map takes.
const TRACK_CELLS: usize = 600_000;
const FEWEST_STAGE_CELLS: usize = 50_000;
const MOST_STAGE_CELLS: usize = 240_000;

/// A teleport as it joins a grid's cells.
pub(super) struct GridTeleport {
    pub entrances: Vec<Approach>,
    pub destination: Vec3,
    /// The cell at the destination, if that is in this stage.
    pub exit: Option<usize>,
    pub is_certain: bool,
}

/// The space that can be reached from the start of one stage.
pub struct StageMap {
    pub grid: Grid,
    /// The zones that end the stage. A map without zones has none.
    pub goals: Vec<Volume>,
    pub(super) start_cells: Vec<usize>,
    pub(super) teleports: Vec<GridTeleport>,
    /// For each cell, whether it touches a booster, a ladder or water.
    pub(super) is_lift: Vec<bool>,
}

/// The zones that end a stage: the next stage's, or else the track's end.
pub fn goal_zones(level: &Level, track: Track, stage: u32) -> impl Iterator<Item = &Zone> {
    let next_stage = level.stages(track).find(|&later| later > stage);
    let ends_the_stage = move |zone: &Zone| match next_stage {
        Some(next_stage) => zone.kind == ZoneKind::Stage && zone.number == next_stage,
        None => zone.kind == ZoneKind::End,
    };
    level.zones().iter().filter(move |zone| zone.track == track && ends_the_stage(zone))
}

/// How dear it is to leave a line.
#[derive(Clone, Copy)]
pub struct Strictness {
    /// Each further distance of this much adds the price once more.
    distance_per_raise: f32,
    largest_factor: f32,
}

impl Strictness {
    pub const LOOSE: Self = Self { distance_per_raise: 384.0, largest_factor: 6.0 };
    /// Hardly any short cut pays.
    pub const STRICT: Self = Self { distance_per_raise: 128.0, largest_factor: 40.0 };
}

impl StageMap {
    pub fn new(links: &Arc<Links>, parameters: Parameters, track: Track, stage: u32, job: &Job) -> Self {
        let level = &links.level;
        let goals: Vec<Volume> = goal_zones(level, track, stage).map(|zone| Volume::of_bounds(zone.bounds)).collect();
        let start = level.start_of(track, stage).unwrap_or(level.spawn());
        let mut starts = vec![links.out_of_the_cage(start.origin)];
        if goals.is_empty() {
            // With no course to follow, a player may be anywhere that the map puts one.
            let spawns = level.map().entities.iter().filter(|entity| entity.class.starts_with("info_player_"));
            starts.extend(spawns.map(|spawn| spawn.origin() + links.hull.centre));
            starts.extend(links.teleports.iter().map(|teleport| teleport.destination));
        }

        let other_starts = starts_of_other_stages(level, track, stage);
        let flood = Flood { links, parameters, starts: &starts, goals: &goals, other_starts, job };
        let stage_count = level.stages(track).count().max(1);
        let most_cells = (TRACK_CELLS / stage_count).clamp(FEWEST_STAGE_CELLS, MOST_STAGE_CELLS);
        let mut grid = flood.finest_grid(most_cells);
        grid.finish();

        let locate = |place: Vec3| grid.locate(&mut Neighbourhood::default(), place);
        let join_to_grid = |teleport: &Teleport| GridTeleport {
            entrances: teleport.entrances.iter().flat_map(|volume| grid.cells_touching(volume)).collect(),
            destination: teleport.destination,
            exit: if flood.stays_in_the_stage(teleport) { locate(teleport.destination) } else { None },
            is_certain: teleport.is_certain,
        };
        let teleports = links.teleports.par_iter().with_max_len(1).map(join_to_grid).collect();
        let start_cells = starts.iter().copied().filter_map(locate).collect();

        let mut is_lift = vec![false; grid.cells.len()];
        for lift in &links.lifts {
            for approach in grid.cells_touching(lift) {
                is_lift[approach.cell] = true;
            }
        }
        Self { grid, goals, start_cells, teleports, is_lift }
    }

    /// For a player who is still in the narrow shaft that a teleport put them in, the cell that they will drop into.
    pub fn cell_under_a_cage(&self, place: Vec3) -> Option<usize> {
        for teleport in &self.teleports {
            let offset = place - teleport.destination;
            let is_above = offset.truncate().length() < SMALLEST_SIDE && (0.0..DEEPEST_CAGE).contains(&offset.z);
            if is_above && teleport.exit.is_some() {
                return teleport.exit;
            }
        }
        None
    }

    /// A field's reading at the first of the stage's starts that has one.
    pub fn at_start(&self, field: &Field) -> Option<Reading> {
        self.start_cells.iter().find_map(|&cell| field.of_cell(cell))
    }

    /// For each cell, whether a player can get from it into one of `exits` without climbing.
    pub fn downhill_to(&self, exits: &[Volume]) -> Vec<bool> {
        /// Free points lie up to a quarter of a cell off its centre, so cells of one level differ by half a cell.
        const SAME_LEVEL_CELLS: f32 = 0.55;
        let cells = &self.grid.cells;
        let mut pending = Vec::new();
        for exit in exits {
            for approach in self.grid.cells_touching(exit) {
                if approach.way.z <= 0.0 {
                    pending.push(approach.cell);
                }
            }
        }
        // Spreads from the exits, backwards and so uphill.
        let mut leads_out = vec![false; cells.len()];
        while let Some(cell) = pending.pop() {
            if leads_out[cell] {
                continue;
            }
            leads_out[cell] = true;
            let lowest = cells[cell].point.z - self.grid.side * SAME_LEVEL_CELLS;
            for edge in self.grid.edges_of(cell) {
                let next = edge.to as usize;
                if cells[next].point.z >= lowest {
                    pending.push(next);
                }
            }
        }
        leads_out
    }

    /// Raises `prices` away from the ramps, so that the cheapest way is the one that the mapper built.
    pub fn along_ramps(&self, prices: &[f32]) -> Vec<f32> {
        let cells = &self.grid.cells;
        let ramp_cells = (0..cells.len()).filter(|&cell| cells[cell].ground == Some(Surface::Ramp));
        self.along(ramp_cells, prices, Strictness::LOOSE)
    }

    /// Raises `prices` away from the cells of a line.
    pub fn along(&self, line: impl IntoIterator<Item = usize>, prices: &[f32], strictness: Strictness) -> Vec<f32> {
        /// Within this distance of the line a price stays as it is.
        const FREE_DISTANCE: f32 = 192.0;
        let Strictness { distance_per_raise, largest_factor } = strictness;
        let factor = |distance: f32| (1.0 + (distance - FREE_DISTANCE) / distance_per_raise).clamp(1.0, largest_factor);
        let distances = self.distances_from(line);
        prices.iter().zip(distances).map(|(price, distance)| price * factor(distance)).collect()
    }

    /// Roughly how far each cell is from a line, by a breadth-first search.
    fn distances_from(&self, line: impl IntoIterator<Item = usize>) -> Vec<f32> {
        let cells = &self.grid.cells;
        let mut distances = vec![f32::INFINITY; cells.len()];
        let mut queue: VecDeque<usize> = line.into_iter().collect();
        for &cell in &queue {
            distances[cell] = 0.0;
        }
        while let Some(cell) = queue.pop_front() {
            for edge in self.grid.edges_of(cell) {
                let next = edge.to as usize;
                if distances[next].is_infinite() {
                    distances[next] = distances[cell] + cells[cell].point.distance(cells[next].point);
                    queue.push_back(next);
                }
            }
        }
        distances
    }
}

/// The zones at which every other stage begins, on any track.
fn starts_of_other_stages(level: &Level, track: Track, stage: u32) -> Vec<Bounds> {
    let starts_another = |zone: &&Zone| match zone.kind {
        ZoneKind::Start => zone.track != track || stage != 1,
        ZoneKind::Stage => zone.track != track || zone.number != stage,
        _ => false,
    };
    level.zones().iter().filter(starts_another).map(|zone| zone.bounds).collect()
}
