//! The solids around the player, kept from one search of the tree so that many ticks' traces can share it.

use super::clusters::ClusterId;
use super::solid::FastBounds;
use super::world::Found;
use super::{Bounds, Contents, SolidId, World};
use arrayvec::ArrayVec;
use bevy::math::Vec3A;

const MOST_SOLIDS: usize = 96;
const MOST_CLUSTERS: usize = 192;
/// How far past a sweep a search looks. It shrinks where solids are dense.
const WIDEST_MARGIN: f32 = 96.0;
const NARROWEST_MARGIN: f32 = 6.0;
/// Above and below, a search always reaches as far as a step's probes do. On uneven ground that finds nothing more.
const STEP_MARGIN: f32 = 20.0;
/// A sweep with a larger box searches the tree by itself.
const LARGEST_SWEEP: f32 = 256.0;

/// A cache only: no result depends on what it holds. It belongs to one [`World`].
#[derive(Clone, Debug)]
pub struct Neighbourhood {
    region: FastBounds,
    /// Whether the region holds more than the lists can. Each sweep in it then searches the tree by itself.
    is_crowded: bool,
    solids: ArrayVec<SolidId, MOST_SOLIDS>,
    /// How many of them stop the player. Those come first.
    obstacles: usize,
    /// All that they are made of.
    contents: Contents,
    /// Those with the highest tops come first.
    clusters: ArrayVec<ClusterId, MOST_CLUSTERS>,
    cluster_contents: Contents,
    /// 0 until the first sweep. That may well be the only one, so it searches the tree by itself.
    margin: f32,
}

impl Default for Neighbourhood {
    fn default() -> Self {
        Self {
            region: Bounds::EMPTY.into(),
            is_crowded: false,
            solids: ArrayVec::new(),
            obstacles: 0,
            contents: Contents::empty(),
            clusters: ArrayVec::new(),
            cluster_contents: Contents::empty(),
            margin: 0.0,
        }
    }
}

impl Neighbourhood {
    /// Lists that include every solid of the contents in `mask` that overlaps `needed`. `None` if they are too many.
    #[inline]
    pub(super) fn covering(
        &mut self,
        world: &World,
        needed: &FastBounds,
        heading: Vec3A,
        mask: Contents,
    ) -> Option<(&[SolidId], &[ClusterId])> {
        let is_covered = self.region.encloses(needed) || self.refill(world, needed, heading);
        if !is_covered || self.is_crowded {
            return None;
        }
        let solids = match mask {
            Contents::SOLID => &self.solids[..self.obstacles],
            _ if self.contents.intersects(mask) => &self.solids[..],
            _ => &[],
        };
        let clusters = if self.cluster_contents.intersects(mask) { &self.clusters[..] } else { &[] };
        Some((solids, clusters))
    }

    /// Searches the tree around `needed`, and farthest along `heading`.
    /// Returns false if the sweep is the first, or too large.
    #[inline(never)]
    fn refill(&mut self, world: &World, needed: &FastBounds, heading: Vec3A) -> bool {
        if self.margin == 0.0 {
            self.margin = WIDEST_MARGIN;
            return false;
        }
        if (needed.max - needed.min).max_element() > LARGEST_SWEEP {
            return false;
        }
        let ahead = heading.normalize_or_zero() * self.margin * 1.5;
        let around = Vec3A::splat(self.margin * 0.5).max(Vec3A::Z * STEP_MARGIN);
        self.region = FastBounds {
            min: needed.min - around + ahead.min(Vec3A::ZERO),
            max: needed.max + around + ahead.max(Vec3A::ZERO),
        };
        self.solids.clear();
        self.clusters.clear();
        self.cluster_contents = Contents::empty();
        world.search_region(&self.region, |found| match found {
            Found::Solid(solid) => _ = self.solids.try_push(solid),
            Found::Cluster(cluster) => {
                _ = self.clusters.try_push(cluster);
                self.cluster_contents |= world.contents_of(world.clusters.get(cluster).solids[0]);
            }
        });
        self.is_crowded = self.solids.is_full() || self.clusters.is_full();
        let top = |cluster: &ClusterId| world.clusters.bounds(*cluster).max.z;
        self.clusters.sort_unstable_by(|a, b| top(b).total_cmp(&top(a)));
        let scale = match self.solids.len() + self.clusters.len() {
            0..=8 => 1.5,
            9..=16 => 1.0,
            _ => 0.5,
        };
        self.margin = (self.margin * scale).clamp(NARROWEST_MARGIN, WIDEST_MARGIN);
        self.obstacles = 0;
        self.contents = Contents::empty();
        for place in 0..self.solids.len() {
            let contents = world.contents_of(self.solids[place]);
            self.contents = self.contents.union(contents);
            if contents.intersects(Contents::SOLID) {
                self.solids.swap(place, self.obstacles);
                self.obstacles += 1;
            }
        }
        true
    }
}
