//! The tree that splits a compiled map into leaves. It says which brushes a model has, and where the 3D sky is.

use super::lumps::{Lump, Lumps, Table};
use crate::collision::{Bounds, Vec3};
use crate::files::{Error, Result};
use crate::source::Bytes;

pub struct Tree<'a> {
    nodes: Table<'a>,
    leaves: Table<'a>,
    leaf_brushes: Table<'a>,
}

/// A child is a node, or if negative a leaf.
fn as_leaf(child: i32) -> Option<usize> {
    (child < 0).then_some(!child as usize)
}

fn tangled() -> Error {
    Error::new("the map is damaged: its tree loops back on itself")
}

impl<'a> Tree<'a> {
    pub fn read(lumps: &mut Lumps<'a>) -> Result<Self> {
        let leaf_size = if lumps.header.version(Lump::Leaves) == 0 { 56 } else { 32 };
        Ok(Self {
            nodes: lumps.table(Lump::Nodes, 32)?,
            leaves: lumps.table(Lump::Leaves, leaf_size)?,
            leaf_brushes: lumps.table(Lump::LeafBrushes, 2)?,
        })
    }

    /// For each brush, the number of the model whose leaves hold it.
    pub fn owners(&self, models: &Table, brush_count: usize) -> Result<Vec<Option<usize>>> {
        let mut owners = vec![None; brush_count];
        // A sound tree has each node, leaf and reference to a brush visited once.
        let mut steps_left = 2 * (self.nodes.len() + self.leaves.len() + self.leaf_brushes.len() + models.len());
        for (number, model) in models.iter().enumerate() {
            let mut waiting = vec![model.i32(36)?];
            while let Some(child) = waiting.pop() {
                steps_left = steps_left.checked_sub(1).ok_or_else(tangled)?;
                let Some(leaf) = as_leaf(child) else {
                    let node = self.nodes.get(child as usize)?;
                    waiting.extend([node.i32(4)?, node.i32(8)?]);
                    continue;
                };
                let leaf = self.leaves.get(leaf)?;
                steps_left = steps_left.checked_sub(leaf.u16(26)?).ok_or_else(tangled)?;
                for brush in self.leaf_brushes.run(leaf.u16(24)?, leaf.u16(26)?)? {
                    let owner = owners.get_mut(brush.u16(0)?);
                    owner.ok_or_else(|| Error::new("the map is damaged: a leaf names no brush"))?.get_or_insert(number);
                }
            }
        }
        Ok(owners)
    }

    /// The bounds of the sealed area that a point is in.
    pub fn area_around(&self, point: Vec3, planes: &Table) -> Result<Option<Bounds>> {
        const AREA_BITS: usize = 0x1ff;
        let area_of = |leaf: Bytes| leaf.u16(6).map(|bits| bits & AREA_BITS);
        let area = area_of(self.leaf_at(point, planes)?)?;
        let mut bounds = Bounds::EMPTY;
        for leaf in self.leaves.iter().filter(|&leaf| area != 0 && area_of(leaf) == Ok(area)) {
            let corner = |at: usize| Ok(Vec3::from(bytemuck::cast::<_, [i16; 3]>(leaf.array::<6>(at)?).map(f32::from)));
            bounds = bounds.union(Bounds::between(corner(8)?, corner(14)?));
        }
        Ok(Some(bounds).filter(|bounds| !bounds.is_empty()))
    }

    fn leaf_at(&self, point: Vec3, planes: &Table) -> Result<Bytes<'_>> {
        let mut child = 0;
        for _ in 0..=self.nodes.len() {
            if let Some(leaf) = as_leaf(child) {
                return self.leaves.get(leaf);
            }
            let node = self.nodes.get(child as usize)?;
            let plane = planes.get(node.u32(0)?)?;
            child = node.i32(if plane.vec3(0)?.dot(point) >= plane.f32(12)? { 4 } else { 8 })?;
        }
        Err(tangled())
    }
}
