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

/// A cell's lowest corner, counted in small cells.
type Key = IVec3;

#[derive(Clone, Copy)]
pub struct Cell {
    /// A free place in it: its centre if that is free.
    pub point: Vec3,
    /// What a player would land on within one cell below.
    pub ground: Option<Surface>,
    key: Key,
    /// Nothing is in it or near it.
    is_empty: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    pub is_gated: bool,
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
    /// The ordinary cells that are split into small ones.
    split: HashSet<Key>,
    index: HashMap<Key, u32>,
    /// Cells before this one have had their neighbours found.
    expanded: usize,
    /// Both ways of each link between cells, sorted by the first cell once the grid is finished.
    edges: Vec<(u32, Edge)>,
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
            edges: Vec::new(),
            first_edge: Vec::new(),
        };
        let near = &mut Neighbourhood::default();
        let wanted: HashSet<Key> = details.iter().flat_map(|&detail| grid.keys_in(detail)).collect();
        grid.split = wanted.into_iter().filter(|&key| !grid.is_empty_around(near, key)).collect();
        grid
    }

    fn small_side(&self) -> f32 {
        self.side / self.splits as f32
    }

    fn ordinary_key(&self, small: IVec3) -> Key {
        small.div_euclid(IVec3::splat(self.splits)) * self.splits
    }

    fn small_key(&self, point: Vec3) -> IVec3 {
        ((point.clamp(self.bounds.min, self.bounds.max) - OFFSET) / self.small_side()).floor().as_ivec3()
    }

    /// The key of the cell that holds a small cell.
    fn key_of(&self, small: IVec3) -> Key {
        let ordinary = self.ordinary_key(small);
        if self.split.contains(&ordinary) { small } else { ordinary }
    }

    /// A cell's side, in small cells.
    fn span(&self, key: Key) -> i32 {
        if self.split.contains(&self.ordinary_key(key)) { 1 } else { self.splits }
    }

    fn side_of(&self, key: Key) -> f32 {
        self.span(key) as f32 * self.small_side()
    }

    fn centre(&self, key: Key) -> Vec3 {
        key.as_vec3() * self.small_side() + OFFSET + self.side_of(key) / 2.0
    }

    /// The keys of the ordinary cells that `bounds` overlaps.
    fn keys_in(&self, bounds: Bounds) -> impl Iterator<Item = Key> + use<> {
        let [low, high] = [bounds.min, bounds.max].map(|corner| self.ordinary_key(self.small_key(corner)));
        keys_between(low, high, self.splits)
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
    fn is_empty_around(&self, near: &mut Neighbourhood, key: Key) -> bool {
        let (hull, centre) = (Hull { centre: Vec3::ZERO, reach: BODY.reach + self.side_of(key) }, self.centre(key));
        self.passage(near, hull, centre, centre) == Passage::Open
    }

    fn free_point(&self, near: &mut Neighbourhood, key: Key) -> Option<Vec3> {
        let (centre, quarter) = (self.centre(key), Vec3::splat(self.side_of(key) / 4.0));
        let upper_first = Bounds::around([centre]).grown(quarter).corners().into_iter().rev();
        let mut points = [centre].into_iter().chain(upper_first);
        points.find(|&point| self.passage(near, BODY, point, point) != Passage::Blocked)
    }

    /// Adds the cells that can be reached from a place. False if the grid would have more than `most_cells`.
    pub fn flood_from(&mut self, place: Vec3, most_cells: usize) -> bool {
        let near = &mut Neighbourhood::default();
        for key in self.keys_around(place) {
            if let Some(point) = self.free_point(near, key)
                && self.passage(near, Hull::POINT, place, point) != Passage::Blocked
            {
                self.cell_with(key, point);
            }
        }
        while self.expanded < self.cells.len() && self.cells.len() <= most_cells {
            let wave = (self.expanded..self.cells.len()).into_par_iter().with_min_len(64);
            let surveys: Vec<_> = wave.map_init(Neighbourhood::default, |near, at| self.survey(near, at)).collect();
            for (cell, neighbours) in surveys {
                let from = self.expanded as u32;
                self.cells[self.expanded] = cell;
                self.expanded += 1;
                for (key, point, passage) in neighbours {
                    let (to, is_gated) = (self.cell_with(key, point), passage == Passage::Gated);
                    self.edges.extend([(from, Edge { to, is_gated }), (to, Edge { to: from, is_gated })]);
                }
            }
        }
        self.cells.len() <= most_cells
    }

    fn cell_with(&mut self, key: Key, point: Vec3) -> u32 {
        *self.index.entry(key).or_insert_with(|| {
            self.cells.push(Cell { point, ground: None, key, is_empty: false });
            self.cells.len() as u32 - 1
        })
    }

    /// What is under a cell, and the neighbours that it leads to and that have not yet been expanded.
    fn survey(&self, near: &mut Neighbourhood, at: usize) -> (Cell, Vec<(Key, Vec3, Passage)>) {
        let Cell { point, key, .. } = self.cells[at];
        let (is_empty, span) = (self.is_empty_around(near, key), self.span(key));
        let mut neighbours = Vec::new();
        for next in self.neighbours_of(key).filter(|&next| self.bounds.contains(self.centre(next))) {
            let known = self.index.get(&next).map(|&index| index as usize);
            if known.is_some_and(|known| known < at) {
                continue;
            }
            if is_empty && self.span(next) <= span {
                neighbours.push((next, self.centre(next), Passage::Open));
            } else if let Some(to) = known.map(|known| self.cells[known].point).or_else(|| self.free_point(near, next))
            {
                let passage = self.passage_between(near, (key, point), (next, to));
                neighbours.extend((passage != Passage::Blocked).then_some((next, to, passage)));
            }
        }
        let ground = if is_empty { None } else { self.ground_below(near, point, self.side_of(key)) };
        (Cell { point, ground, key, is_empty }, neighbours)
    }

    /// Straight if it can be, or else by a corner, which lines up with a slit or a door frame that holds one of the points.
    fn passage_between(&self, near: &mut Neighbourhood, (key, from): (Key, Vec3), (next, to): (Key, Vec3)) -> Passage {
        let straight = self.passage(near, BODY, from, to);
        let axis = Vec3::AXES[(self.centre(next) - self.centre(key)).abs().max_position()];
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

    /// The cells that share a face with one.
    fn neighbours_of(&self, key: Key) -> impl Iterator<Item = Key> + '_ {
        let span = self.span(key);
        IVec3::AXES.into_iter().flat_map(move |axis| [(axis, -1), (axis, span)]).flat_map(move |(axis, step)| {
            let first = self.key_of(key + axis * step);
            let across = if self.span(first) < span { (IVec3::ONE - axis) * (span - 1) } else { IVec3::ZERO };
            keys_between(first, first + across, 1)
        })
    }

    /// The cell that holds a place, and then those at its nearest corner.
    fn keys_around(&self, place: Vec3) -> [Key; 8] {
        let own = self.key_of(self.small_key(place));
        let outward = (place - self.centre(own)).signum() * self.side_of(own) / 2.0;
        let chosen =
            |corner: usize| IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2).as_vec3();
        std::array::from_fn(|corner| self.key_of(self.small_key(place + outward * chosen(corner))))
    }

    /// Sorts the edges, after the last flood.
    pub fn finish(&mut self) {
        self.edges.par_sort_unstable_by_key(|&(from, edge)| (from, edge.to));
        self.first_edge = vec![0; self.cells.len() + 1];
        self.edges.iter().for_each(|&(from, _)| self.first_edge[from as usize + 1] += 1);
        (0..self.cells.len()).for_each(|cell| self.first_edge[cell + 1] += self.first_edge[cell]);
    }

    pub fn edges_of(&self, cell: usize) -> impl Iterator<Item = Edge> + '_ {
        self.edges[self.first_edge[cell] as usize..self.first_edge[cell + 1] as usize].iter().map(|&(_, edge)| edge)
    }

    /// The cell that a place belongs to: a near one on the same side of every wall and teleport.
    pub fn locate(&self, near: &mut Neighbourhood, place: Vec3) -> Option<usize> {
        let mut visible = |key: Key| {
            let index = *self.index.get(&key)? as usize;
            let Cell { point, is_empty, .. } = self.cells[index];
            let is_within = is_empty && (place - point).abs().max_element() <= self.side_of(key);
            (is_within || self.passage(near, Hull::POINT, place, point) != Passage::Blocked).then_some(index)
        };
        visible(self.key_of(self.small_key(place))).or_else(|| self.keys_around(place).into_iter().find_map(visible))
    }

    /// The cells in a volume, or beside it with no wall between, each with the way from it into the volume.
    pub fn cells_touching<'a>(&'a self, volume: &'a Volume) -> impl Iterator<Item = (usize, Vec3)> + 'a {
        let around = volume.bounds.grown(Vec3::splat(self.side));
        let key_count = (around.size() / self.small_side()).element_product();
        let candidates: Vec<usize> = if key_count > self.cells.len() as f32 {
            (0..self.cells.len()).filter(|&cell| around.contains(self.cells[cell].point)).collect()
        } else {
            let keys = self.keys_in(around).flat_map(|key| keys_between(key, key + self.splits - self.span(key), 1));
            keys.filter_map(|key| Some(*self.index.get(&key)? as usize)).collect()
        };
        // A trigger is touched by the player's hull, so it may lie just behind a wall's face.
        let touched = volume.bounds.grown(BODY.reach);
        let mut near = Neighbourhood::default();
        candidates.into_iter().filter_map(move |cell| {
            let (point, side) = (self.cells[cell].point, self.side_of(self.cells[cell].key));
            let way = point.clamp(touched.min, touched.max) - point;
            let is_near = way.abs().max_element() <= side
                && volume.planes.iter().all(|plane| plane.normal.dot(point) - plane.dist <= side + BODY.reach.z);
            (is_near && (way == Vec3::ZERO || self.sees(&mut near, point, point + way))).then_some((cell, way))
        })
    }
}

fn keys_between(low: IVec3, high: IVec3, step: i32) -> impl Iterator<Item = IVec3> {
    let along = move |axis: usize| (low[axis]..=high[axis]).step_by(step as usize);
    along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| IVec3::new(x, y, z))))
}
