//! The tree that splits a compiled map into leaves. It says which brushes a model has, where the 3D sky is, and
//! what can be seen from where.

use super::brushes::read_plane;
use super::layout::{Layout, model, visibility};
use super::lighting::ambient_cube;
use super::lumps::{Lump, Lumps, Table};
use crate::collision::{Bounds, Vec3};
use crate::files::{Error, Result, check_count, limits};
use crate::map::scenery::{AmbientSample, Child, Leaf, Node, Space};
use crate::source::Bytes;

pub struct Tree<'a> {
    layout: &'static Layout,
    nodes: Table<'a>,
    leaves: Table<'a>,
    leaf_brushes: Table<'a>,
}

/// A child is a node, or if negative a leaf.
fn as_leaf(child: i32) -> Option<usize> {
    if child < 0 { Some(!child as usize) } else { None }
}

fn loop_error() -> Error {
    Error::new("the map is damaged: its tree loops back on itself")
}

impl<'a> Tree<'a> {
    pub fn read(lumps: &mut Lumps<'a>) -> Result<Self> {
        let layout = lumps.header.layout;
        Ok(Self {
            layout,
            nodes: lumps.table(Lump::Nodes, layout.node.size)?,
            leaves: lumps.table(Lump::Leaves, layout.leaf.size)?,
            leaf_brushes: lumps.table(Lump::LeafBrushes, layout.leaf_brush.size)?,
        })
    }

    /// For each brush, the number of the model whose leaves hold it.
    pub fn owners(&self, models: &Table, brush_count: usize) -> Result<Vec<Option<usize>>> {
        let layout = self.layout;
        let mut owners = vec![None; brush_count];
        // A sound tree has each node, leaf and reference to a brush visited once.
        let mut steps_left = 2 * (self.nodes.len() + self.leaves.len() + self.leaf_brushes.len() + models.len());
        for (number, record) in models.iter().enumerate() {
            let mut waiting = vec![record.i32(model::ROOT_NODE)?];
            while let Some(child) = waiting.pop() {
                steps_left = steps_left.checked_sub(1).ok_or_else(loop_error)?;
                let Some(leaf) = as_leaf(child) else {
                    let node = self.nodes.get(child as usize)?;
                    let [front, back] = layout.node.children;
                    waiting.extend([node.i32(front)?, node.i32(back)?]);
                    continue;
                };
                let leaf = self.leaves.get(leaf)?;
                let count = layout.leaf.brush_count.read(leaf)?;
                steps_left = steps_left.checked_sub(count).ok_or_else(loop_error)?;
                for brush in self.leaf_brushes.run(layout.leaf.first_brush.read(leaf)?, count)? {
                    let owner = owners.get_mut(layout.leaf_brush.brush.read(brush)?);
                    owner.ok_or_else(|| Error::new("the map is damaged: a leaf names no brush"))?.get_or_insert(number);
                }
            }
        }
        Ok(owners)
    }

    /// The bounds of the sealed area that a point is in.
    pub fn area_around(&self, point: Vec3, planes: &Table) -> Result<Option<Bounds>> {
        let layout = &self.layout.leaf;
        let area_of = |leaf: Bytes| layout.area.read(leaf).map(|bits| bits & layout.area_mask);
        let area = area_of(self.leaf_at(point, planes)?)?;
        // Area 0 is the solid space outside the map.
        if area == 0 {
            return Ok(None);
        }
        let mut bounds = Bounds::EMPTY;
        for leaf in self.leaves.iter().filter(|&leaf| area_of(leaf) == Ok(area)) {
            bounds = bounds.union(self.bounds_of(leaf)?);
        }
        Ok(if bounds.is_empty() { None } else { Some(bounds) })
    }

    /// The world's part of the tree, whose root `world` names. It has no visibility yet.
    pub fn space(&self, world: Bytes, planes: &Table) -> Result<Space> {
        let child = |number: i32| as_leaf(number).map_or(Child::Node(number as usize), Child::Leaf);
        let node = |record: Bytes| {
            let [front, back] = self.layout.node.children.map(|at| record.i32(at).map(child));
            Ok(Node { plane: read_plane(planes.get(record.u32(self.layout.node.plane)?)?)?, children: [front?, back?] })
        };
        let leaf = |record: Bytes| {
            let layout = &self.layout.leaf;
            let bounds = self.bounds_of(record)?;
            let ambient = match layout.ambient_cube {
                Some(at) => vec![AmbientSample { position: bounds.centre(), cube: ambient_cube(record.from(at)?)? }],
                None => Vec::new(),
            };
            Ok(Leaf { cluster: layout.cluster.read_optional(record)?.map(|cluster| cluster as u32), bounds, ambient })
        };
        Ok(Space {
            root: Some(child(world.i32(model::ROOT_NODE)?)),
            nodes: self.nodes.iter().map(node).collect::<Result<_>>()?,
            leaves: self.leaves.iter().map(leaf).collect::<Result<_>>()?,
            ..Space::default()
        })
    }

    fn bounds_of(&self, leaf: Bytes) -> Result<Bounds> {
        let [low, high] = self.layout.leaf.corners.map(|at| (self.layout.leaf.read_corner)(leaf, at));
        Ok(Bounds::between(low?, high?))
    }

    fn leaf_at(&self, point: Vec3, planes: &Table) -> Result<Bytes<'_>> {
        let mut child = 0;
        for _ in 0..=self.nodes.len() {
            if let Some(leaf) = as_leaf(child) {
                return self.leaves.get(leaf);
            }
            let node = self.nodes.get(child as usize)?;
            let plane = read_plane(planes.get(node.u32(self.layout.node.plane)?)?)?;
            let [front, back] = self.layout.node.children;
            let is_behind = plane.normal.dot(point) < plane.dist;
            child = node.i32(if is_behind { back } else { front })?;
        }
        Err(loop_error())
    }
}

pub fn add_visibility(lumps: &mut Lumps, space: &mut Space) -> Result<()> {
    let lump = lumps.table(Lump::Visibility, 1)?.bytes;
    let count = if lump.is_empty() { 0 } else { Bytes(&lump).u32(0)? };
    check_count(count, limits::CLUSTERS, "clusters")?;
    let entries = Bytes(&lump).records(visibility::ENTRIES, count, visibility::ENTRY_SIZE)?;
    space.rows = entries.map(|entry| entry.u32(0)).collect::<Result<_>>()?;
    space.visibility = lump.into_owned();
    Ok(())
}
