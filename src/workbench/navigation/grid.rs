//! The open space that a player can get to from a place, as a graph of cubic cells.
//!
//! Only cells that are reached exist, so a map's corridors get far smaller cells than its bounds would allow.
//! Around doors and small teleports they are smaller again.

use super::links::{Links, Passage, Volume};
use crate::collision::{Bounds, Contents, Hull, Neighbourhood, Vec3};
use crate::movement::{Parameters, Surface};
use bevy::math::IVec3;
use bevy::platform::collections::{HashMap, HashSet};
use rayon::prelude::*;
use std::sync::Arc;

/// Smaller than a player, to make up for the grid's coarseness: it fits where a player does, and not through a crack.
const BODY: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::splat(11.0) };
const OBSTACLES: Contents = Contents::SOLID.with(Contents::TRIGGER).with(Contents::ZONE);
/// The side of the small cells, roughly. It finds a way through a door frame.
const SMALL_CELL: f32 = 48.0;
/// Mappers build on powers of two, and a cell's centre is best kept off their planes.
const OFFSET: f32 = 0.37;
/// So many cells are worth handing to another core.
const SURVEY_BATCH: usize = 64;

/// The space that a cell takes, counted in small cells.
#[derive(Clone, Copy)]
struct Cube {
    /// The lowest.
    corner: IVec3,
    span: i32,
}

#[derive(Clone, Copy)]
pub struct Cell {
    /// A free place in it: its centre if that is free.
    pub point: Vec3,
    /// What a player would land on within one cell below.
    pub ground: Option<Surface>,
    cube: Cube,
    /// Nothing is in it or near it.
    is_empty: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub to: u32,
    pub is_gated: bool,
}

/// A cell that another leads to, which may not be in the grid yet.
struct Neighbour {
    from: u32,
    cube: Cube,
    point: Vec3,
    is_gated: bool,
}

pub struct Grid {
    pub links: Arc<Links>,
    pub cells: Vec<Cell>,
    /// The side of an ordinary cell.
    pub side: f32,
    parameters: Parameters,
    bounds: Bounds,
    /// How many small cells span an ordinary one.
    splits: i32,
    /// The corners of the ordinary cells that are split into small ones.
    split: HashSet<IVec3>,
    /// By corner.
    index: HashMap<IVec3, u32>,
    /// Cells before this one have had their neighbours found.
    expanded: usize,
    /// Until the grid is finished: each link between two cells, from the earlier to the later.
    found: Vec<(u32, Edge)>,
    /// Both ways of each link, sorted by the cell that it leaves and then by the other.
    edges: Vec<Edge>,
    first_edge: Vec<u32>,
}

impl Grid {
    /// An empty grid, with small cells within each of `details`.
    pub fn new(links: Arc<Links>, parameters: Parameters, bounds: Bounds, side: f32, details: &[Bounds]) -> Self {
        let mut grid = Self {
            links,
            cells: Vec::new(),
            side,
            parameters,
            bounds,
            splits: (side / SMALL_CELL).round().max(1.0) as i32,
            split: HashSet::new(),
            index: HashMap::new(),
            expanded: 0,
            found: Vec::new(),
            edges: Vec::new(),
            first_edge: Vec::new(),
        };
        let near = &mut Neighbourhood::default();
        let wanted: HashSet<IVec3> = details.iter().flat_map(|&detail| grid.corners_in(detail)).collect();
        let is_crowded = |&corner: &IVec3| !grid.is_empty_around(near, Cube { corner, span: grid.splits });
        grid.split = wanted.into_iter().filter(is_crowded).collect();
        grid
    }

    fn small_side(&self) -> f32 {
        self.side / self.splits as f32
    }

    fn ordinary_corner(&self, small: IVec3) -> IVec3 {
        small.div_euclid(IVec3::splat(self.splits)) * self.splits
    }

    fn small_corner(&self, point: Vec3) -> IVec3 {
        ((point.clamp(self.bounds.min, self.bounds.max) - OFFSET) / self.small_side()).floor().as_ivec3()
    }

    /// That of the cell which holds a small cell.
    fn cube_of(&self, small: IVec3) -> Cube {
        let corner = self.ordinary_corner(small);
        if self.split.contains(&corner) { Cube { corner: small, span: 1 } } else { Cube { corner, span: self.splits } }
    }

    fn cube_at(&self, point: Vec3) -> Cube {
        self.cube_of(self.small_corner(point))
    }

    fn side_of(&self, cube: Cube) -> f32 {
        cube.span as f32 * self.small_side()
    }

    fn centre(&self, cube: Cube) -> Vec3 {
        cube.corner.as_vec3() * self.small_side() + OFFSET + self.side_of(cube) / 2.0
    }

    /// The corners of the ordinary cells that `bounds` overlaps.
    fn corners_in(&self, bounds: Bounds) -> impl Iterator<Item = IVec3> + use<> {
        let [low, high] = [bounds.min, bounds.max].map(|corner| self.ordinary_corner(self.small_corner(corner)));
        corners_between(low, high, self.splits)
    }

    /// The worst that a hull meets on a straight way.
    fn passage(&self, near: &mut Neighbourhood, hull: Hull, from: Vec3, to: Vec3) -> Passage {
        let mut worst = Passage::Open;
        let mut scene = self.links.level.scene_at_start(near);
        scene.crossed(hull, from, to, OBSTACLES, |solid, _| worst = worst.max(self.links.passage_of(solid)));
        worst
    }

    /// Whether no wall is between two points. Doors and triggers do not count.
    fn sees(&self, near: &mut Neighbourhood, from: Vec3, to: Vec3) -> bool {
        let mut sees = true;
        self.links.level.scene_at_start(near).crossed(Hull::POINT, from, to, Contents::SOLID, |solid, _| {
            sees &= self.links.passage_of(solid) != Passage::Blocked;
        });
        sees
    }

    /// Whether the way is free from a cell's centre to those of all its neighbours.
    fn is_empty_around(&self, near: &mut Neighbourhood, cube: Cube) -> bool {
        let (hull, centre) = (Hull { centre: Vec3::ZERO, reach: BODY.reach + self.side_of(cube) }, self.centre(cube));
        self.passage(near, hull, centre, centre) == Passage::Open
    }

    fn free_point(&self, near: &mut Neighbourhood, cube: Cube) -> Option<Vec3> {
        let (centre, quarter) = (self.centre(cube), Vec3::splat(self.side_of(cube) / 4.0));
        let upper_first = Bounds::around([centre]).grown(quarter).corners().into_iter().rev();
        let mut points = [centre].into_iter().chain(upper_first);
        points.find(|&point| self.passage(near, BODY, point, point) != Passage::Blocked)
    }

    /// Adds the cells that can be reached from a place. False if the grid would have more than `most_cells`.
    pub fn flood_from(&mut self, place: Vec3, most_cells: usize) -> bool {
        let near = &mut Neighbourhood::default();
        for cube in self.cubes_around(place) {
            if let Some(point) = self.free_point(near, cube)
                && self.passage(near, Hull::POINT, place, point) != Passage::Blocked
            {
                self.cell_with(cube, point);
            }
        }
        while self.expanded < self.cells.len() && self.cells.len() <= most_cells {
            self.expand_a_wave();
        }
        self.cells.len() <= most_cells
    }

    /// Surveys the newest cells on every core, and adds their neighbours in order.
    fn expand_a_wave(&mut self) {
        let batches = self.cells[self.expanded..].par_chunks(SURVEY_BATCH).enumerate().with_max_len(1);
        let survey = |near: &mut Neighbourhood, (batch, cells): (usize, &[Cell])| {
            let (first, mut neighbours) = (self.expanded + batch * SURVEY_BATCH, Vec::with_capacity(4 * cells.len()));
            let cells: Vec<_> = (first..first + cells.len()).map(|at| self.survey(near, at, &mut neighbours)).collect();
            (cells, neighbours)
        };
        let surveys: Vec<_> = batches.map_init(Neighbourhood::default, survey).collect();
        for (cells, neighbours) in surveys {
            self.cells[self.expanded..][..cells.len()].copy_from_slice(&cells);
            self.expanded += cells.len();
            for Neighbour { from, cube, point, is_gated } in neighbours {
                let to = self.cell_with(cube, point);
                self.found.push((from, Edge { to, is_gated }));
            }
        }
    }

    fn cell_with(&mut self, cube: Cube, point: Vec3) -> u32 {
        *self.index.entry(cube.corner).or_insert_with(|| {
            self.cells.push(Cell { point, ground: None, cube, is_empty: false });
            self.cells.len() as u32 - 1
        })
    }

    /// A cell with what is under it. Adds the neighbours that it leads to and that have not yet been expanded.
    fn survey(&self, near: &mut Neighbourhood, at: usize, neighbours: &mut Vec<Neighbour>) -> Cell {
        let Cell { point, cube, .. } = self.cells[at];
        let is_empty = self.is_empty_around(near, cube);
        self.for_each_neighbour(cube, |next| {
            let known = self.index.get(&next.corner).map(|&index| index as usize);
            if known.is_some_and(|known| known < at) || !self.bounds.contains(self.centre(next)) {
                return;
            }
            let mut add = |point, is_gated| neighbours.push(Neighbour { from: at as u32, cube: next, point, is_gated });
            if is_empty && next.span <= cube.span {
                add(self.centre(next), false);
            } else if let Some(to) = known.map(|known| self.cells[known].point).or_else(|| self.free_point(near, next))
            {
                match self.passage_between(near, (cube, point), (next, to)) {
                    Passage::Blocked => {}
                    passage => add(to, passage == Passage::Gated),
                }
            }
        });
        let ground = if is_empty { None } else { self.ground_below(near, point, self.side_of(cube)) };
        Cell { point, ground, cube, is_empty }
    }

    /// Straight if it can be, or else by a corner, which lines up with a slit or a door frame that holds one of the points.
    fn passage_between(
        &self,
        near: &mut Neighbourhood,
        (cube, from): (Cube, Vec3),
        (next, to): (Cube, Vec3),
    ) -> Passage {
        let straight = self.passage(near, BODY, from, to);
        let axis = Vec3::AXES[(self.centre(next) - self.centre(cube)).abs().max_position()];
        let along = axis * axis.dot(to - from);
        if straight != Passage::Blocked || along.abs_diff_eq(to - from, 1.0) {
            return straight;
        }
        let mut by = |corner| self.passage(near, BODY, from, corner).max(self.passage(near, BODY, corner, to));
        by(from + along).min(by(to - along))
    }

    fn ground_below(&self, near: &mut Neighbourhood, point: Vec3, depth: f32) -> Option<Surface> {
        let trace = self.links.level.scene_at_start(near).trace(BODY, point, point - Vec3::Z * depth);
        let surface = self.parameters.surface(trace.hit?.normal);
        (self.passage(near, BODY, point, trace.end) == Passage::Open).then_some(surface)
    }

    /// Visits the cells that share a face with one.
    fn for_each_neighbour(&self, Cube { corner, span }: Cube, mut visit: impl FnMut(Cube)) {
        for axis in IVec3::AXES {
            for step in [-1, span] {
                let first = self.cube_of(corner + axis * step);
                if first.span < span {
                    let last = first.corner + (IVec3::ONE - axis) * (span - 1);
                    corners_between(first.corner, last, 1).for_each(|corner| visit(Cube { corner, ..first }));
                } else {
                    visit(first);
                }
            }
        }
    }

    /// The cell that holds a place, and then those at its nearest corner.
    fn cubes_around(&self, place: Vec3) -> [Cube; 8] {
        let own = self.cube_at(place);
        let outward = (place - self.centre(own)).signum() * self.side_of(own) / 2.0;
        let chosen =
            |corner: usize| IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2).as_vec3();
        std::array::from_fn(|corner| self.cube_at(place + outward * chosen(corner)))
    }

    /// Gives each cell its edges, after the last flood.
    pub fn finish(&mut self) {
        let mut found = std::mem::take(&mut self.found);
        found.chunk_by_mut(|a, b| a.0 == b.0).for_each(|of_a_cell| of_a_cell.sort_unstable_by_key(|(_, edge)| edge.to));
        let both_ways = |&(from, edge): &(u32, Edge)| [(from, edge), (edge.to, Edge { to: from, ..edge })];
        // Each cell's range is found by its end, and filled from there back to its start.
        self.first_edge = vec![0; self.cells.len() + 1];
        found.iter().flat_map(both_ways).for_each(|(from, _)| self.first_edge[from as usize] += 1);
        (0..self.cells.len()).for_each(|cell| self.first_edge[cell + 1] += self.first_edge[cell]);
        self.edges = vec![Edge::default(); 2 * found.len()];
        found.iter().rev().flat_map(both_ways).for_each(|(from, edge)| {
            self.first_edge[from as usize] -= 1;
            self.edges[self.first_edge[from as usize] as usize] = edge;
        });
    }

    pub fn edges_of(&self, cell: usize) -> impl Iterator<Item = Edge> + '_ {
        self.edges[self.first_edge[cell] as usize..self.first_edge[cell + 1] as usize].iter().copied()
    }

    /// The cell that a place belongs to: a near one on the same side of every wall and teleport.
    pub fn locate(&self, near: &mut Neighbourhood, place: Vec3) -> Option<usize> {
        let mut visible = |cube: Cube| {
            let index = *self.index.get(&cube.corner)? as usize;
            let Cell { point, is_empty, .. } = self.cells[index];
            let is_within = is_empty && (place - point).abs().max_element() <= self.side_of(cube);
            (is_within || self.passage(near, Hull::POINT, place, point) != Passage::Blocked).then_some(index)
        };
        visible(self.cube_at(place)).or_else(|| self.cubes_around(place).into_iter().find_map(visible))
    }

    /// The cells in a volume, or beside it with no wall between, each with the way from it into the volume.
    pub fn cells_touching<'a>(&'a self, volume: &'a Volume) -> impl Iterator<Item = (usize, Vec3)> + 'a {
        let around = volume.bounds.grown(Vec3::splat(self.side));
        let cube_count = (around.size() / self.small_side()).element_product();
        let candidates: Vec<usize> = if cube_count > self.cells.len() as f32 {
            (0..self.cells.len()).filter(|&cell| around.contains(self.cells[cell].point)).collect()
        } else {
            let within = |corner| corners_between(corner, corner + self.splits - self.cube_of(corner).span, 1);
            let corners = self.corners_in(around).flat_map(within);
            corners.filter_map(|corner| Some(*self.index.get(&corner)? as usize)).collect()
        };
        // A trigger is touched by the player's hull, so it may lie just behind a wall's face.
        let touched = volume.bounds.grown(BODY.reach);
        let mut near = Neighbourhood::default();
        candidates.into_iter().filter_map(move |cell| {
            let (point, side) = (self.cells[cell].point, self.side_of(self.cells[cell].cube));
            let way = point.clamp(touched.min, touched.max) - point;
            let is_near = way.abs().max_element() <= side
                && volume.planes.iter().all(|plane| plane.normal.dot(point) - plane.dist <= side + BODY.reach.z);
            (is_near && (way == Vec3::ZERO || self.sees(&mut near, point, point + way))).then_some((cell, way))
        })
    }
}

fn corners_between(low: IVec3, high: IVec3, step: i32) -> impl Iterator<Item = IVec3> {
    let along = move |axis: usize| (low[axis]..=high[axis]).step_by(step as usize);
    along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| IVec3::new(x, y, z))))
}
