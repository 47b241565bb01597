//! Fills the space of one stage with cells, as small as a limit on their number allows.

use super::grid::Grid;
use super::links::{Links, Teleport, Volume};
use crate::collision::{Bounds, Contents, EntityId, Vec3};
use crate::files::limits;
use crate::game::Level;
use crate::movement::Parameters;
use crate::workbench::Job;
use std::sync::Arc;

/// The least side of an ordinary cell.
pub const SMALLEST_SIDE: f32 = 64.0;
/// Space to fly in around the solids, and some more above them.
const MARGIN: Vec3 = Vec3::new(512.0, 512.0, 256.0);
const EXTRA_MARGIN_ABOVE: f32 = 768.0;
/// Cells are small within this distance of a door, a start, or a teleport no larger than `LARGEST_DETAIL`.
const DETAIL_REACH: Vec3 = Vec3::new(320.0, 320.0, 96.0);
const LARGEST_DETAIL: f32 = 512.0;

/// What decides which space belongs to a stage.
pub struct Flood<'a> {
    pub links: &'a Arc<Links>,
    pub parameters: Parameters,
    pub starts: &'a [Vec3],
    pub goals: &'a [Volume],
    /// The zones at which other stages begin.
    pub other_starts: Vec<Bounds>,
    pub job: &'a Job,
}

impl Flood<'_> {
    /// Only flooding shows how much open space there is. So a coarse grid is made first, and it sizes the next.
    pub fn finest_grid(&self, most_cells: usize) -> Grid {
        const MOST_REFINEMENTS: usize = 3;
        /// The coarse grid gets this share of the cells, because it only has to measure the space.
        const COARSE_SHARE: f32 = 0.25;
        let bounds = solid_bounds(&self.links.level);
        let side_for = |volume: f32| libm::cbrtf(volume / most_cells as f32).max(SMALLEST_SIDE).ceil();

        let coarse_side = side_for(bounds.size().element_product() / COARSE_SHARE);
        let mut coarse = Grid::new(self.links.clone(), self.parameters, bounds, coarse_side, &[]);
        self.fill(&mut coarse, usize::MAX);
        if coarse_side == SMALLEST_SIDE {
            return coarse;
        }

        let details = self.details();
        let open_volume = coarse.cells.len() as f32 * coarse_side.powi(3);
        let mut side = side_for(open_volume);
        for _ in 0..MOST_REFINEMENTS {
            if self.job.is_stopped() {
                break;
            }
            let mut fine = Grid::new(self.links.clone(), self.parameters, bounds, side, &details);
            if self.fill(&mut fine, most_cells * 2) {
                return fine;
            }
            // That made too many cells, so the next side is between this one and the coarse one.
            side = (side * coarse_side).sqrt().ceil();
            if side == coarse_side {
                break;
            }
        }
        coarse
    }

    /// The boxes in which cells should be small, so that the grid finds narrow ways.
    fn details(&self) -> Vec<Bounds> {
        let level = &self.links.level;
        let teleports = &self.links.teleports;
        let is_door = |entity: EntityId| level.map().entities[entity.index()].class.starts_with("func_door");
        let doors = level.world().parts().iter().filter(|part| part.entity.is_some_and(is_door));
        let entrances = teleports.iter().flat_map(|teleport| &teleport.entrances);

        let mut details: Vec<Bounds> = doors.map(|door| door.shape.bounds()).collect();
        details.extend(entrances.map(|entrance| entrance.bounds));
        details.extend(self.goals.iter().map(|goal| goal.bounds));
        details.extend(teleports.iter().map(|teleport| Bounds::around([teleport.destination])));
        details.extend(self.starts.iter().map(|&start| Bounds::around([start])));
        details.retain(|bounds| bounds.size().max_element() <= LARGEST_DETAIL);
        details.into_iter().map(|bounds| bounds.grown(DETAIL_REACH)).collect()
    }

    pub fn stays_in_the_stage(&self, teleport: &Teleport) -> bool {
        !self.other_starts.iter().any(|&zone| self.links.player_touches(teleport.destination, zone))
    }

    /// Floods a grid from the starts, and on through teleports. Returns whether the space fitted in `most_cells`.
    fn fill(&self, grid: &mut Grid, most_cells: usize) -> bool {
        let mut unreached: Vec<&Teleport> = self.links.teleports.iter().collect();
        let mut places = self.starts.to_vec();
        let mut has_goal = false;
        loop {
            for &place in &places {
                if !grid.flood_from(place, most_cells) {
                    return false;
                }
            }
            // After the goal is found, one more round of teleports is followed, because it may hold a better way.
            // Any later rounds would belong to later stages.
            if has_goal {
                return true;
            }
            has_goal = grid.touches_any(self.goals);

            let mut entered: Vec<&Teleport> = unreached
                .extract_if(.., |teleport| teleport.is_certain && grid.touches_any(&teleport.entrances))
                .collect();
            if entered.is_empty() && !has_goal {
                // Teleports that may not act are the last resort.
                entered = unreached
                    .extract_if(.., |teleport| !teleport.is_certain && grid.touches_any(&teleport.entrances))
                    .collect();
            }
            if entered.is_empty() {
                return true;
            }

            places.clear();
            for teleport in entered {
                has_goal |= self.links.player_touches_any(teleport.destination, self.goals);
                if self.stays_in_the_stage(teleport) {
                    places.push(teleport.destination);
                }
            }
        }
    }
}

/// The box around everything that can be stood on or bumped into, with space to fly.
fn solid_bounds(level: &Level) -> Bounds {
    let spawn = level.spawn().origin.clamp(Vec3::splat(-limits::COORDINATE), Vec3::splat(limits::COORDINATE));
    let mut bounds = Bounds::around([spawn]);
    for part in level.world().parts() {
        if part.contents.intersects(Contents::SOLID) {
            bounds = bounds.union(part.shape.bounds());
        }
    }
    let Bounds { min, max } = bounds.grown(MARGIN);
    Bounds { min, max: max + Vec3::Z * EXTRA_MARGIN_ABOVE }
}
