//! A coarse grid of a map's open space, and distances through it: where a player can get to, and how far it is.

use crate::collision::{Bounds, Contents, Hull, Neighbourhood, Vec3};
use crate::files::limits;
use crate::game::Level;
use arrayvec::ArrayVec;
use bevy::math::IVec3;
use rayon::prelude::*;

const MOST_CELLS: f32 = 1_000_000.0;
const SMALLEST_CELL: f32 = 48.0;
/// Room around the solids to fly in.
const MARGIN: Vec3 = Vec3::new(512.0, 512.0, 256.0);
const HEADROOM: f32 = 768.0;
/// Costs are whole numbers, of which a level step from cell to cell is this many.
const LEVEL_STEP: u32 = 5;
const DIAGONAL_STEP: u32 = 7;
const UNREACHED: u32 = u32::MAX;

/// What a flood pays to go a cell up or down, where a level step costs 5. `None` bars the way.
#[derive(Clone, Copy)]
pub struct Climb {
    pub up: Option<u32>,
    pub down: Option<u32>,
}

/// A way from one place straight to another, as a teleport gives.
pub struct Shortcut {
    pub from: Bounds,
    pub to: Bounds,
}

pub struct Grid<'a> {
    level: &'a Level,
    corner: Vec3,
    cell: f32,
    size: IVec3,
    /// For each cell, a bit an axis: whether the way to the next cell along it is free.
    open: Vec<u8>,
}

/// The cost of reaching each cell of a [`Grid`].
pub struct DistanceField<'a> {
    grid: &'a Grid<'a>,
    costs: Vec<u32>,
}

/// Around everything that can be stood on or bumped into.
fn solid_bounds(level: &Level) -> Bounds {
    let solids = level.world().parts().iter().filter(|part| part.contents.has(Contents::SOLID));
    let spawn = level.spawn().origin.clamp(Vec3::splat(-limits::COORDINATE), Vec3::splat(limits::COORDINATE));
    solids.fold(Bounds::around([spawn]), |bounds, part| bounds.union(part.shape.bounds()))
}

impl<'a> Grid<'a> {
    /// With `teleports_block`, a way through a teleport that always acts is no way.
    pub fn new(level: &'a Level, teleports_block: bool) -> Self {
        let mut bounds = solid_bounds(level).grown(MARGIN);
        bounds.max.z += HEADROOM;
        let cell = libm::cbrtf(bounds.size().element_product() / MOST_CELLS).max(SMALLEST_CELL).ceil();
        // Mappers build on powers of two, and a cell's centre is best kept off their planes.
        let mut grid = Self {
            level,
            corner: bounds.min - 0.37,
            cell,
            size: (bounds.size() / cell).ceil().as_ivec3() + 1,
            open: Vec::new(),
        };
        let cells = (0..grid.size.element_product() as usize).into_par_iter().with_min_len(4096);
        let mut blockers = vec![false; level.map().entities.len()];
        for link in level.teleport_links().filter(|link| teleports_block && link.always_acts) {
            blockers[link.entity as usize] = true;
        }
        grid.open =
            cells.map_init(Neighbourhood::default, |near, index| grid.open_ways(near, index, &blockers)).collect();
        grid
    }

    /// The side of a cell.
    pub fn cell(&self) -> f32 {
        self.cell
    }

    fn open_ways(&self, near: &mut Neighbourhood, index: usize, blockers: &[bool]) -> u8 {
        /// Nearly a ducked player, so that a crack between two triggers is no way through.
        const BODY: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::new(15.0, 15.0, 20.0) };
        let (cell, world) = (self.cell_at(index), self.level.world());
        let is_open = |axis: &usize| {
            let (from, to) = (self.centre(cell), self.centre(cell + IVec3::AXES[*axis]));
            let mut is_open = cell[*axis] + 1 < self.size[*axis] && self.is_clear(near, from, to);
            self.level.scene_at_start(near).crossed(BODY, from, to, Contents::TRIGGER, |solid, _| {
                is_open &= !world.part_of(solid).entity.is_some_and(|entity| blockers[entity as usize]);
            });
            is_open
        };
        (0..3).filter(is_open).fold(0, |ways, axis| ways | 1 << axis)
    }

    /// Doors and other solids that can move or vanish are taken as open.
    fn is_clear(&self, near: &mut Neighbourhood, from: Vec3, to: Vec3) -> bool {
        let (world, mut clear) = (self.level.world(), true);
        self.level
            .scene_at_start(near)
            .crossed(Hull::POINT, from, to, Contents::SOLID, |solid, _| clear &= world.body_of(solid).is_some());
        clear
    }

    fn cell_at(&self, index: usize) -> IVec3 {
        let index = index as i32;
        IVec3::new(index % self.size.x, index / self.size.x % self.size.y, index / (self.size.x * self.size.y))
    }

    fn index_of(&self, cell: IVec3) -> usize {
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize
    }

    fn centre(&self, cell: IVec3) -> Vec3 {
        self.corner + cell.as_vec3() * self.cell
    }

    /// The cells whose centres enclose `bounds`.
    fn cells_around(&self, bounds: Bounds) -> impl Iterator<Item = IVec3> + use<> {
        let cell_of =
            |point: Vec3| ((point - self.corner) / self.cell).floor().as_ivec3().clamp(IVec3::ZERO, self.size - 2);
        let (low, high) = (cell_of(bounds.min), cell_of(bounds.max) + 1);
        (low.z..=high.z)
            .flat_map(move |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec3::new(x, y, z))))
    }

    /// The cells in `bounds`, or beside it with nothing between.
    fn cells_touching(&self, bounds: Bounds) -> Vec<usize> {
        let near = &mut Neighbourhood::default();
        let inner = bounds.grown(-(bounds.size() * 0.5).min(Vec3::ONE));
        let mut sees = |cell: &IVec3| {
            let (centre, nearest) = (self.centre(*cell), self.centre(*cell).max(inner.min).min(inner.max));
            centre == nearest || self.is_clear(near, centre, nearest)
        };
        self.cells_around(bounds).filter(|cell| sees(cell)).map(|cell| self.index_of(cell)).collect()
    }

    /// The neighbour one cell along an axis, if the way to it is free.
    fn step(&self, index: usize, axis: usize, forward: bool) -> Option<usize> {
        let stride = [1, self.size.x, self.size.x * self.size.y][axis] as usize;
        let lower = if forward { index } else { index.checked_sub(stride)? };
        (self.open[lower] >> axis & 1 == 1).then_some(if forward { index + stride } else { lower })
    }

    /// The cheapest way to every cell from any of `seeds`.
    pub fn flood(
        &self,
        seeds: impl IntoIterator<Item = Bounds>,
        shortcuts: &[Shortcut],
        climb: Climb,
    ) -> DistanceField<'_> {
        /// More than the dearest step, so that a ring of lists can stand in for a heap.
        const RING: usize = 32;
        let mut costs = vec![UNREACHED; self.open.len()];
        let mut ring: [Vec<u32>; RING] = Default::default();
        let mut entrances: Vec<(usize, usize)> = (shortcuts.iter().enumerate())
            .flat_map(|(number, shortcut)| {
                self.cells_touching(shortcut.from).into_iter().map(move |cell| (cell, number))
            })
            .collect();
        entrances.sort_unstable();
        let mut is_entrance = vec![false; costs.len()];
        entrances.iter().for_each(|&(cell, _)| is_entrance[cell] = true);
        let mut taken = vec![false; shortcuts.len()];
        for cell in seeds.into_iter().flat_map(|seed| self.cells_touching(seed)) {
            costs[cell] = 0;
            ring[0].push(cell as u32);
        }
        let mut cost = 0;
        while ring.iter().any(|cells| !cells.is_empty()) {
            for cell in std::mem::take(&mut ring[cost as usize % RING]).into_iter().map(|cell| cell as usize) {
                if costs[cell] != cost {
                    continue;
                }
                let mut reach = |next: usize, price: u32| {
                    if cost + price < costs[next] {
                        costs[next] = cost + price;
                        ring[(cost + price) as usize % RING].push(next as u32);
                    }
                };
                self.visit_neighbours(cell, climb, &mut reach);
                let first = if is_entrance[cell] {
                    entrances.partition_point(|&(other, _)| other < cell)
                } else {
                    entrances.len()
                };
                for &(_, number) in entrances[first..].iter().take_while(|&&(other, _)| other == cell) {
                    if !std::mem::replace(&mut taken[number], true) {
                        self.cells_touching(shortcuts[number].to).into_iter().for_each(|next| reach(next, LEVEL_STEP));
                    }
                }
            }
            cost += 1;
        }
        DistanceField { grid: self, costs }
    }

    fn visit_neighbours(&self, cell: usize, climb: Climb, reach: &mut impl FnMut(usize, u32)) {
        for forward in [false, true] {
            if let Some(along_x) = self.step(cell, 0, forward) {
                reach(along_x, LEVEL_STEP);
                [false, true]
                    .into_iter()
                    .filter_map(|side| self.step(along_x, 1, side))
                    .for_each(|next| reach(next, DIAGONAL_STEP));
            }
            if let Some(along_y) = self.step(cell, 1, forward) {
                reach(along_y, LEVEL_STEP);
            }
            if let Some((next, price)) = self.step(cell, 2, forward).zip(if forward { climb.up } else { climb.down }) {
                reach(next, price);
            }
        }
    }
}

impl DistanceField<'_> {
    /// The distance to the nearest seed, in units of level travel, if there is a way.
    pub fn distance(&self, point: Vec3) -> Option<f32> {
        let grid = self.grid;
        let through = |cell: IVec3| {
            let (cost, centre) = (self.costs[grid.index_of(cell)], grid.centre(cell));
            (cost != UNREACHED)
                .then(|| (cost as f32 * grid.cell / LEVEL_STEP as f32 + (point - centre).truncate().length(), centre))
        };
        let mut ways: ArrayVec<(f32, Vec3), 8> =
            grid.cells_around(Bounds::around([point])).filter_map(through).collect();
        ways.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (nearest, farthest) = (ways.first()?.0, ways.last()?.0);
        // Cells that disagree have a wall between them, and only those on the point's own side count.
        if ways.is_full() && farthest - nearest < 6.0 * grid.cell {
            return Some(nearest);
        }
        let near = &mut Neighbourhood::default();
        Some(
            ways.iter()
                .find(|(_, centre)| grid.is_clear(near, point, *centre))
                .map_or(farthest, |(distance, _)| *distance),
        )
    }

    /// Whether the flood came to a point itself, and not only to the far side of a wall beside it.
    pub fn reaches(&self, point: Vec3) -> bool {
        self.grid.cells_touching(Bounds::around([point])).into_iter().any(|cell| self.costs[cell] != UNREACHED)
    }
}
