//! A compiled map's space, cut into leaves: what can be seen from each, and the ambient light in it.

use super::light::{AmbientCube, AmbientSample};
use crate::collision::{Bounds, Plane, Vec3};

/// A walk of the tree that takes more steps is given up. A box that large is drawn from everywhere.
const LONGEST_WALK: usize = 8192;

/// Empty for a source map.
#[derive(Clone, Debug, Default)]
pub struct Space {
    pub root: Option<Child>,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    /// Where each cluster's row starts in `visibility`. Empty if the map was compiled without visibility.
    pub rows: Vec<usize>,
    /// Rows of one bit a cluster, in which a zero byte is followed by the length of its run.
    pub visibility: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub enum Child {
    Node(usize),
    Leaf(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub plane: Plane,
    /// In front of the plane, and behind it.
    pub children: [Child; 2],
}

#[derive(Clone, Debug)]
pub struct Leaf {
    /// Leaves see each other by clusters. A solid leaf is in none.
    pub cluster: Option<u32>,
    pub bounds: Bounds,
    pub ambient: Vec<AmbientSample>,
}

/// The clusters that can be seen from one.
#[derive(Clone, Debug, PartialEq)]
pub struct VisibleSet(Vec<u8>);

impl VisibleSet {
    pub fn has(&self, cluster: u32) -> bool {
        self.0.get(cluster as usize / 8).is_none_or(|byte| byte >> (cluster % 8) & 1 == 1)
    }
}

impl Space {
    /// The leaves that a box touches. Nothing if there are too many to list.
    fn leaves_in(&self, bounds: Bounds) -> Option<Vec<&Leaf>> {
        let centre = bounds.centre();
        let reach = bounds.size() / 2.0;
        let mut waiting = vec![self.root?];
        let mut leaves = Vec::new();
        for _ in 0..LONGEST_WALK {
            match waiting.pop() {
                None => return Some(leaves),
                Some(Child::Leaf(index)) => leaves.push(self.leaves.get(index)?),
                Some(Child::Node(index)) => {
                    let Node { plane, children: [front, back] } = self.nodes.get(index)?;
                    let height = plane.normal.dot(centre) - plane.dist;
                    let spread = plane.normal.abs().dot(reach);
                    if height + spread >= 0.0 {
                        waiting.push(*front);
                    }
                    if height - spread < 0.0 {
                        waiting.push(*back);
                    }
                }
            }
        }
        None
    }

    /// Nothing inside a wall or outside the map.
    pub fn cluster_at(&self, point: Vec3) -> Option<u32> {
        self.leaves_in(Bounds::around([point]))?.first()?.cluster
    }

    /// The clusters that a box touches, in order. Nothing if it must be drawn from everywhere.
    pub fn clusters_in(&self, bounds: Bounds) -> Option<Vec<u32>> {
        if self.rows.is_empty() {
            return None;
        }
        let mut clusters: Vec<u32> = self.leaves_in(bounds)?.iter().filter_map(|leaf| leaf.cluster).collect();
        clusters.sort_unstable();
        clusters.dedup();
        if clusters.is_empty() { None } else { Some(clusters) }
    }

    /// Nothing where the map does not say.
    pub fn visible_from(&self, cluster: u32) -> Option<VisibleSet> {
        let mut packed = self.visibility.get(*self.rows.get(cluster as usize)?..)?.iter().copied();
        let mut row = Vec::new();
        while row.len() < self.rows.len().div_ceil(8) {
            match packed.next()? {
                0 => row.resize(row.len() + usize::from(packed.next().filter(|&run| run > 0)?), 0),
                byte => row.push(byte),
            }
        }
        row[cluster as usize / 8] |= 1 << (cluster % 8);
        Some(VisibleSet(row))
    }

    /// For each cluster, a number that it shares with the rest of its room. Rooms that are sealed apart never share one.
    pub fn rooms(&self) -> Vec<u32> {
        let mut rooms: Vec<u32> = Vec::new();
        for cluster in 0..self.rows.len() as u32 {
            let first_seen = self.visible_from(cluster).and_then(|VisibleSet(row)| {
                let at = row.iter().position(|&byte| byte != 0)?;
                Some(8 * at + row[at].trailing_zeros() as usize)
            });
            rooms.push(first_seen.and_then(|first| rooms.get(first).copied()).unwrap_or(cluster));
        }
        rooms
    }

    /// The ambient light at `point`, from the samples in the leaves that `around` touches. The nearest count most.
    pub fn ambient_light(&self, point: Vec3, around: Bounds) -> Option<AmbientCube> {
        let mut sum = [Vec3::ZERO; 6];
        let mut total = 0.0;
        let leaves = self.leaves_in(around)?;
        for sample in leaves.iter().filter(|leaf| leaf.cluster.is_some()).flat_map(|leaf| &leaf.ambient) {
            let weight = 1.0 / (sample.position.distance_squared(point) + 1.0);
            for (side, light) in sum.iter_mut().zip(sample.cube) {
                *side += light * weight;
            }
            total += weight;
        }
        if total > 0.0 { Some(sum.map(|side| side / total)) } else { None }
    }
}
