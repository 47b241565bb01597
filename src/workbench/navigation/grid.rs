//! The open space that a player can get to from a place, as a graph of cubic cells.
//!
//! Only cells that are reached exist, so a map's corridors get far smaller cells than its bounds would allow.
//! Around doors and small teleports they are smaller again.

use super::cube::{Cube, Lattice};
use super::edges::{Connection, Edge, Edges};
use super::links::{Links, Passage, Volume};
use crate::collision::{Bounds, Contents, Hull, Neighbourhood, Vec3};
use crate::movement::{Parameters, Surface};
use bevy::math::IVec3;
use bevy::platform::collections::{HashMap, HashSet};
use rayon::prelude::*;
use std::sync::Arc;

/// Smaller than a player, to make up for the grid's coarseness: it fits where a player does, and not through a crack.
const BODY: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::splat(11.0) };
const OBSTACLES: Contents = Contents::SOLID.union(Contents::TRIGGER).union(Contents::ZONE);
/// So many cells are worth handing to another core.
const SURVEY_BATCH: usize = 64;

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

/// A cell from which a player can get into a volume.
#[derive(Clone, Copy)]
pub struct Approach {
    pub cell: usize,
    /// The move from the cell's point into the volume.
    pub way: Vec3,
}

/// A cell that another leads to, which may not be in the grid yet.
struct Neighbour {
    from: u32,
    cube: Cube,
    point: Vec3,
    is_gated: bool,
}

/// What was learnt about a batch of new cells.
struct Survey {
    cells: Vec<Cell>,
    neighbours: Vec<Neighbour>,
}

pub struct Grid {
    pub links: Arc<Links>,
    pub cells: Vec<Cell>,
    /// The side of an ordinary cell.
    pub side: f32,
    parameters: Parameters,
    lattice: Lattice,
    cell_by_corner: HashMap<IVec3, u32>,
    /// How many of the cells have had their neighbours found. They are the first ones.
    surveyed: usize,
    /// Collected while flooding. [`Grid::finish`] turns them into `edges`.
    connections: Vec<Connection>,
    edges: Edges,
}

impl Grid {
    /// An empty grid, with small cells within each of `details`.
    pub fn new(links: Arc<Links>, parameters: Parameters, bounds: Bounds, side: f32, details: &[Bounds]) -> Self {
        let mut grid = Self {
            links,
            cells: Vec::new(),
            side,
            parameters,
            lattice: Lattice::new(bounds, side),
            cell_by_corner: HashMap::new(),
            surveyed: 0,
            connections: Vec::new(),
            edges: Edges::default(),
        };
        let near = &mut Neighbourhood::default();
        let wanted: HashSet<IVec3> =
            details.iter().flat_map(|&detail| grid.lattice.ordinary_corners_in(detail)).collect();
        for corner in wanted {
            // Small cells would add nothing in empty space.
            if !grid.is_empty_around(near, Cube { corner, span: grid.lattice.ordinary_span }) {
                grid.lattice.split_corners.insert(corner);
            }
        }
        grid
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
        let hull = Hull { centre: Vec3::ZERO, reach: BODY.reach + self.lattice.side_of(cube) };
        let centre = self.lattice.centre(cube);
        self.passage(near, hull, centre, centre) == Passage::Open
    }

    /// A place in a cube where a player fits: its centre, or else the centre of one of its eighths.
    fn free_point(&self, near: &mut Neighbourhood, cube: Cube) -> Option<Vec3> {
        let centre = self.lattice.centre(cube);
        let quarter = Vec3::splat(self.lattice.side_of(cube) / 4.0);
        let upper_first = Bounds::around([centre]).grown(quarter).corners().into_iter().rev();
        let mut points = [centre].into_iter().chain(upper_first);
        points.find(|&point| self.passage(near, BODY, point, point) != Passage::Blocked)
    }

    /// Adds the cells that can be reached from a place. False if the grid would have more than `most_cells`.
    pub fn flood_from(&mut self, place: Vec3, most_cells: usize) -> bool {
        let near = &mut Neighbourhood::default();
        for cube in self.lattice.cubes_around(place) {
            if let Some(point) = self.free_point(near, cube)
                && self.passage(near, Hull::POINT, place, point) != Passage::Blocked
            {
                self.find_or_add_cell(cube, point);
            }
        }
        while self.surveyed < self.cells.len() && self.cells.len() <= most_cells {
            self.survey_new_cells();
        }
        self.cells.len() <= most_cells
    }

    /// Surveys the newest cells on every core, and adds their neighbours in order.
    fn survey_new_cells(&mut self) {
        let batches = self.cells[self.surveyed..].par_chunks(SURVEY_BATCH).enumerate().with_max_len(1);
        let surveys: Vec<Survey> = batches
            .map_init(Neighbourhood::default, |near, (batch, cells)| {
                self.survey_batch(near, self.surveyed + batch * SURVEY_BATCH, cells.len())
            })
            .collect();
        for Survey { cells, neighbours } in surveys {
            let end = self.surveyed + cells.len();
            self.cells[self.surveyed..end].copy_from_slice(&cells);
            self.surveyed = end;
            for Neighbour { from, cube, point, is_gated } in neighbours {
                let to = self.find_or_add_cell(cube, point);
                self.connections.push(Connection { from, to, is_gated });
            }
        }
    }

    fn find_or_add_cell(&mut self, cube: Cube, point: Vec3) -> u32 {
        *self.cell_by_corner.entry(cube.corner).or_insert_with(|| {
            self.cells.push(Cell { point, ground: None, cube, is_empty: false });
            self.cells.len() as u32 - 1
        })
    }

    fn cell_at_corner(&self, corner: IVec3) -> Option<usize> {
        self.cell_by_corner.get(&corner).map(|&cell| cell as usize)
    }

    fn survey_batch(&self, near: &mut Neighbourhood, first: usize, count: usize) -> Survey {
        const USUAL_NEIGHBOURS: usize = 4;
        let mut cells = Vec::with_capacity(count);
        let mut neighbours = Vec::with_capacity(USUAL_NEIGHBOURS * count);
        for index in first..first + count {
            cells.push(self.survey_cell(near, index, &mut neighbours));
        }
        Survey { cells, neighbours }
    }

    /// Returns the cell with `ground` and `is_empty` filled in, and adds the cells that it leads to to `neighbours`.
    /// Earlier cells are left out, because their own surveys have found this one.
    fn survey_cell(&self, near: &mut Neighbourhood, index: usize, neighbours: &mut Vec<Neighbour>) -> Cell {
        let Cell { point, cube, .. } = self.cells[index];
        let from = index as u32;
        let is_empty = self.is_empty_around(near, cube);
        self.lattice.visit_neighbours(cube, |next| {
            let known = self.cell_at_corner(next.corner);
            if known.is_some_and(|known| known < index) {
                return;
            }
            let next_centre = self.lattice.centre(next);
            if !self.lattice.bounds.contains(next_centre) {
                return;
            }
            if is_empty && next.span <= cube.span {
                neighbours.push(Neighbour { from, cube: next, point: next_centre, is_gated: false });
                return;
            }
            let next_point = match known {
                Some(known) => Some(self.cells[known].point),
                None => self.free_point(near, next),
            };
            let Some(next_point) = next_point else { return };
            let axis = Vec3::AXES[(next_centre - self.lattice.centre(cube)).abs().max_position()];
            let passage = self.passage_to_neighbour(near, point, next_point, axis);
            if passage != Passage::Blocked {
                neighbours.push(Neighbour { from, cube: next, point: next_point, is_gated: passage == Passage::Gated });
            }
        });
        let ground = if is_empty { None } else { self.ground_below(near, point, self.lattice.side_of(cube)) };
        Cell { point, ground, cube, is_empty }
    }

    /// The best way between the points of two cells that are neighbours along `axis`. If the straight way is blocked,
    /// the two ways with one right angle are tried: one of them may line up with a slit or a door frame.
    fn passage_to_neighbour(&self, near: &mut Neighbourhood, from: Vec3, to: Vec3, axis: Vec3) -> Passage {
        let straight = self.passage(near, BODY, from, to);
        if straight != Passage::Blocked {
            return straight;
        }
        let along_axis = axis * axis.dot(to - from);
        let is_already_lined_up = along_axis.abs_diff_eq(to - from, 1.0);
        if is_already_lined_up {
            return straight;
        }
        let mut by_way_of = |bend| self.passage(near, BODY, from, bend).max(self.passage(near, BODY, bend, to));
        by_way_of(from + along_axis).min(by_way_of(to - along_axis))
    }

    /// The surface within `depth` below a point, if a player would get to it with no teleport or door in the way.
    fn ground_below(&self, near: &mut Neighbourhood, point: Vec3, depth: f32) -> Option<Surface> {
        let trace = self.links.level.scene_at_start(near).trace(BODY, point, point - Vec3::Z * depth);
        let surface = self.parameters.surface(trace.hit?.normal);
        if self.passage(near, BODY, point, trace.end) == Passage::Open { Some(surface) } else { None }
    }

    /// Gives each cell its edges, after the last flood.
    pub fn finish(&mut self) {
        let connections = std::mem::take(&mut self.connections);
        self.edges = Edges::new(self.cells.len(), connections);
    }

    pub fn edges_of(&self, cell: usize) -> impl Iterator<Item = Edge> + '_ {
        self.edges.of_cell(cell).iter().copied()
    }

    /// The cell that a place belongs to: a near one on the same side of every wall and teleport.
    pub fn locate(&self, near: &mut Neighbourhood, place: Vec3) -> Option<usize> {
        // The place's own cube nearly always serves, so the others are only worked out if it does not.
        if let Some(cell) = self.cell_in_reach(near, place, self.lattice.cube_at(place)) {
            return Some(cell);
        }
        self.lattice.cubes_around(place).into_iter().find_map(|cube| self.cell_in_reach(near, place, cube))
    }

    /// The cell in a cube, if there is one and nothing blocks the way to it from `place`.
    fn cell_in_reach(&self, near: &mut Neighbourhood, place: Vec3, cube: Cube) -> Option<usize> {
        let cell = self.cell_at_corner(cube.corner)?;
        let Cell { point, is_empty, .. } = self.cells[cell];
        let is_surely_free = is_empty && (place - point).abs().max_element() <= self.lattice.side_of(cube);
        if is_surely_free || self.passage(near, Hull::POINT, place, point) != Passage::Blocked {
            Some(cell)
        } else {
            None
        }
    }

    pub fn touches_any(&self, volumes: &[Volume]) -> bool {
        volumes.iter().any(|volume| self.cells_touching(volume).next().is_some())
    }

    /// The cells in a volume, or beside it with no wall between.
    pub fn cells_touching<'a>(&'a self, volume: &'a Volume) -> impl Iterator<Item = Approach> + 'a {
        let candidates = self.cells_near(volume.bounds.grown(Vec3::splat(self.side)));
        // A trigger is touched by the player's hull, so it may lie just behind a wall's face.
        let touched = volume.bounds.grown(BODY.reach);
        let mut near = Neighbourhood::default();
        candidates.into_iter().filter_map(move |cell| {
            let Cell { point, cube, .. } = self.cells[cell];
            let side = self.lattice.side_of(cube);
            let way = point.clamp(touched.min, touched.max) - point;
            let is_near = way.abs().max_element() <= side
                && volume.planes.iter().all(|plane| plane.normal.dot(point) - plane.dist <= side + BODY.reach.z);
            let touches = is_near && (way == Vec3::ZERO || self.sees(&mut near, point, point + way));
            if touches { Some(Approach { cell, way }) } else { None }
        })
    }

    /// The cells in a box, and perhaps some around it. It tries every cell or every cube there, whichever are fewer.
    fn cells_near(&self, bounds: Bounds) -> Vec<usize> {
        let cube_count = (bounds.size() / self.lattice.small_side).element_product();
        if cube_count > self.cells.len() as f32 {
            return (0..self.cells.len()).filter(|&cell| bounds.contains(self.cells[cell].point)).collect();
        }
        let corners = self.lattice.ordinary_corners_in(bounds).flat_map(|corner| self.lattice.corners_within(corner));
        corners.filter_map(|corner| self.cell_at_corner(corner)).collect()
    }
}
