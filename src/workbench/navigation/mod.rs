//! Where a player can get to in a stage, and how far its end is, through open space, teleports, portals and boosters.

mod field;
mod grid;
mod links;
mod stage;

pub use field::{Field, Reading};
pub use links::{Button, Links, Volume};
pub use stage::{Relevance, Stage};

use super::Job;
use crate::collision::{Bounds, Contents, Neighbourhood, Vec3};
use crate::files::limits;
use crate::game::Level;
use crate::map::{Zone, ZoneKind};
use crate::movement::{Parameters, Surface};
use grid::Grid;
use links::{DEEPEST_CAGE, Teleport};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;

/// The cells that the stages of a track share, and the fewest and most that one of them gets.
const TRACK_CELLS: usize = 600_000;
const STAGE_CELLS: (usize, usize) = (50_000, 240_000);
const SMALLEST_SIDE: f32 = 64.0;
/// Room around the solids to fly in.
const MARGIN: Vec3 = Vec3::new(512.0, 512.0, 256.0);
const ROOM_ABOVE: f32 = 768.0;
/// Cells are small within this distance of a door, a start, or a teleport no larger than `LARGEST_DETAIL`.
const DETAIL_REACH: Vec3 = Vec3::new(320.0, 320.0, 96.0);
const LARGEST_DETAIL: f32 = 512.0;

/// A teleport as it joins a grid's cells.
struct Link {
    /// Each with the way from it into the teleport.
    entrances: Vec<(usize, Vec3)>,
    destination: Vec3,
    exit: Option<usize>,
    is_certain: bool,
}

/// The space that can be reached from the start of one stage.
pub struct StageMap {
    pub grid: Grid,
    /// The zones that end the stage. A map without zones has none.
    pub goals: Vec<Volume>,
    start_cells: Vec<usize>,
    teleports: Vec<Link>,
    is_lift: Vec<bool>,
}

/// The zones that end a stage: the next stage's, or else the track's end.
pub fn goal_zones(level: &Level, track: u32, stage: u32) -> impl Iterator<Item = &Zone> {
    let next = level.stages(track).find(|&later| later > stage);
    let ends_it = move |zone: &Zone| match next {
        Some(next) => zone.kind == ZoneKind::Stage && zone.number == next,
        None => zone.kind == ZoneKind::End,
    };
    level.zones().iter().filter(move |zone| zone.track == track && ends_it(zone))
}

impl StageMap {
    pub fn new(links: &Arc<Links>, parameters: Parameters, track: u32, stage: u32, job: &Job) -> Self {
        let level = &links.level;
        let goals: Vec<Volume> = goal_zones(level, track, stage).map(|zone| Volume::of_bounds(zone.bounds)).collect();
        let mut starts = vec![links.out_of_the_cage(level.start_of(track, stage).unwrap_or(level.spawn()).origin)];
        if goals.is_empty() {
            // With no course to follow, a player may be anywhere that the map puts one.
            let spawns = level.map().entities.iter().filter(|entity| entity.class.starts_with("info_player_"));
            starts.extend(spawns.map(|spawn| spawn.origin() + links.hull.centre));
            starts.extend(links.teleports.iter().map(|teleport| teleport.destination));
        }
        let is_elsewhere = |zone: &&Zone| match zone.kind {
            ZoneKind::Start => (zone.track, 1) != (track, stage),
            ZoneKind::Stage => (zone.track, zone.number) != (track, stage),
            _ => false,
        };
        let elsewhere = level.zones().iter().filter(is_elsewhere).map(|zone| zone.bounds).collect();
        let flood = Flood { links, parameters, starts: &starts, goals: &goals, elsewhere, job };
        let most_cells = (TRACK_CELLS / level.stages(track).count().max(1)).clamp(STAGE_CELLS.0, STAGE_CELLS.1);
        let mut grid = flood.finest_grid(most_cells);
        grid.finish();

        let locate = |place: Vec3| grid.locate(&mut Neighbourhood::default(), place);
        let link = |teleport: &Teleport| Link {
            entrances: teleport.entrances.iter().flat_map(|volume| grid.cells_touching(volume)).collect(),
            destination: teleport.destination,
            exit: locate(teleport.destination).filter(|_| flood.stays_in_the_stage(teleport)),
            is_certain: teleport.is_certain,
        };
        let teleports = links.teleports.par_iter().with_max_len(1).map(link).collect();
        let mut is_lift = vec![false; grid.cells.len()];
        links.lifts.iter().flat_map(|lift| grid.cells_touching(lift)).for_each(|(cell, _)| is_lift[cell] = true);
        let start_cells = starts.iter().copied().filter_map(locate).collect();
        Self { grid, goals, start_cells, teleports, is_lift }
    }

    /// Whether a player with the middle of their hull at `place` touches a box.
    fn touches(&self, place: Vec3, bounds: Bounds) -> bool {
        bounds.grown(self.grid.links.hull.reach).contains(place)
    }

    /// The cell into which a player drops from the narrow shaft that a teleport has put them in.
    pub fn cell_under_a_cage(&self, place: Vec3) -> Option<usize> {
        let is_above =
            |offset: Vec3| offset.truncate().length() < SMALLEST_SIDE && (0.0..DEEPEST_CAGE).contains(&offset.z);
        self.teleports.iter().filter(|link| is_above(place - link.destination)).find_map(|link| link.exit)
    }

    /// The best reading of a field at the stage's start.
    pub fn at_start(&self, field: &Field) -> Option<Reading> {
        self.start_cells.iter().find_map(|&cell| field.of_cell(cell))
    }

    /// By cell, whether a player can get from it into one of `exits` without climbing.
    pub fn downhill_to(&self, exits: &[Volume]) -> Vec<bool> {
        let cells = &self.grid.cells;
        let mut found = vec![false; cells.len()];
        let touching = exits.iter().flat_map(|exit| self.grid.cells_touching(exit));
        let mut open: Vec<usize> = touching.filter(|(_, way)| way.z <= 0.0).map(|(cell, _)| cell).collect();
        while let Some(cell) = open.pop() {
            if !std::mem::replace(&mut found[cell], true) {
                // Free points lie up to a quarter of a cell off its centre, so cells of one level differ by half.
                let is_not_lower = |next: &usize| cells[*next].point.z >= cells[cell].point.z - self.grid.side * 0.55;
                open.extend(self.grid.edges_of(cell).map(|edge| edge.to as usize).filter(is_not_lower));
            }
        }
        found
    }

    /// `prices`, raised away from the ramps, so that the cheapest way is the one that the mapper built.
    pub fn along_ramps(&self, prices: &[f32]) -> Vec<f32> {
        let cells = &self.grid.cells;
        self.along((0..cells.len()).filter(|&cell| cells[cell].ground == Some(Surface::Ramp)), prices)
    }

    /// `prices`, raised away from the cells of a line.
    pub fn along(&self, line: impl IntoIterator<Item = usize>, prices: &[f32]) -> Vec<f32> {
        /// Within this distance of the line nothing is added, and each further `DOUBLING` adds the price once more.
        const FREE: f32 = 192.0;
        const DOUBLING: f32 = 384.0;
        const DEAREST: f32 = 6.0;
        let cells = &self.grid.cells;
        let mut distances = vec![f32::INFINITY; cells.len()];
        let mut queue: VecDeque<usize> = line.into_iter().inspect(|&cell| distances[cell] = 0.0).collect();
        while let Some(cell) = queue.pop_front() {
            for next in self.grid.edges_of(cell).map(|edge| edge.to as usize) {
                if distances[next].is_infinite() {
                    distances[next] = distances[cell] + cells[cell].point.distance(cells[next].point);
                    queue.push_back(next);
                }
            }
        }
        let raise = |distance: f32| (1.0 + (distance - FREE) / DOUBLING).clamp(1.0, DEAREST);
        prices.iter().zip(distances).map(|(price, distance)| price * raise(distance)).collect()
    }
}

/// What decides which space belongs to a stage.
struct Flood<'a> {
    links: &'a Arc<Links>,
    parameters: Parameters,
    starts: &'a [Vec3],
    goals: &'a [Volume],
    /// The zones at which other stages begin.
    elsewhere: Vec<Bounds>,
    job: &'a Job,
}

impl Flood<'_> {
    /// How much open space there is shows only in flooding it, so a coarse grid is made first, to size the next.
    fn finest_grid(&self, most_cells: usize) -> Grid {
        const REFINEMENTS: usize = 3;
        /// The first grid needs only to tell the size of the space.
        const FIRST_SHARE: f32 = 0.25;
        let bounds = solid_bounds(&self.links.level);
        let side_for = |volume: f32| libm::cbrtf(volume / most_cells as f32).max(SMALLEST_SIDE).ceil();
        let first_side = side_for(bounds.size().element_product() / FIRST_SHARE);
        let (mut best, _) = self.grid(bounds, first_side, &[], usize::MAX);
        if first_side == SMALLEST_SIDE {
            return best;
        }
        let details = self.details();
        let mut side = side_for(best.cells.len() as f32 * first_side.powi(3));
        for _ in (0..REFINEMENTS).take_while(|_| !self.job.is_stopped()) {
            match self.grid(bounds, side, &details, most_cells * 2) {
                (grid, true) => best = grid,
                (_, false) => side = (side * first_side).sqrt().ceil(),
            }
            if best.side == side {
                break;
            }
        }
        best
    }

    fn details(&self) -> Vec<Bounds> {
        let level = &self.links.level;
        let is_door = |entity: u32| level.map().entities[entity as usize].class.starts_with("func_door");
        let doors = level.world().parts().iter().filter(|part| part.entity.is_some_and(is_door));
        let entrances = self.links.teleports.iter().flat_map(|teleport| &teleport.entrances).chain(self.goals);
        let points = self.links.teleports.iter().map(|teleport| teleport.destination).chain(self.starts.to_vec());
        (doors.map(|door| door.shape.bounds()).chain(entrances.map(|volume| volume.bounds)))
            .chain(points.map(|point| Bounds::around([point])))
            .filter(|bounds| bounds.size().max_element() <= LARGEST_DETAIL)
            .map(|bounds| bounds.grown(DETAIL_REACH))
            .collect()
    }

    fn stays_in_the_stage(&self, teleport: &Teleport) -> bool {
        !self.elsewhere.iter().any(|zone| zone.grown(self.links.hull.reach).contains(teleport.destination))
    }

    /// Floods from the starts and on through teleports. Also returns whether the space fitted in `most_cells`.
    fn grid(&self, bounds: Bounds, side: f32, details: &[Bounds], most_cells: usize) -> (Grid, bool) {
        let mut grid = Grid::new(self.links.clone(), self.parameters, bounds, side, details);
        let mut waiting: Vec<&Teleport> = self.links.teleports.iter().collect();
        let (mut places, mut has_goal) = (self.starts.to_vec(), false);
        loop {
            if !places.iter().all(|&place| grid.flood_from(place, most_cells)) {
                return (grid, false);
            }
            // One more round of teleports may hold a better way. Those after it are the later stages'.
            if has_goal {
                break;
            }
            let is_reached = |volumes: &[Volume]| volumes.iter().any(|it| grid.cells_touching(it).next().is_some());
            has_goal = is_reached(self.goals);
            let mut entered = |is_certain: bool| -> Vec<&Teleport> {
                waiting.extract_if(.., |it| it.is_certain == is_certain && is_reached(&it.entrances)).collect()
            };
            let mut teleports = entered(true);
            if teleports.is_empty() && !has_goal {
                teleports = entered(false);
            }
            let leads_to = |goal: &Volume, place: Vec3| goal.bounds.grown(self.links.hull.reach).contains(place);
            has_goal |= teleports.iter().any(|it| self.goals.iter().any(|goal| leads_to(goal, it.destination)));
            if teleports.is_empty() {
                break;
            }
            places = teleports.iter().filter(|it| self.stays_in_the_stage(it)).map(|it| it.destination).collect();
        }
        (grid, true)
    }
}

/// Around everything that can be stood on or bumped into, with room to fly.
fn solid_bounds(level: &Level) -> Bounds {
    let solids = level.world().parts().iter().filter(|part| part.contents.has(Contents::SOLID));
    let spawn = level.spawn().origin.clamp(Vec3::splat(-limits::COORDINATE), Vec3::splat(limits::COORDINATE));
    let Bounds { min, max } =
        solids.fold(Bounds::around([spawn]), |bounds, part| bounds.union(part.shape.bounds())).grown(MARGIN);
    Bounds { min, max: max + Vec3::Z * ROOM_ABOVE }
}
