//! The solids around the player, kept from one search of the tree so that many ticks' traces can share it.

use super::World;
use super::solid::FastBounds;
use bevy::math::Vec3A;

const CAPACITY: usize = 48;
/// How far past a sweep a search looks. It shrinks where solids are dense.
const WIDEST_MARGIN: f32 = 96.0;
const NARROWEST_MARGIN: f32 = 3.0;
/// A sweep with a larger box searches the tree by itself.
const LARGEST_SWEEP: f32 = 256.0;

/// A cache only: no result depends on what it holds. It belongs to one [`World`].
#[derive(Clone, Debug)]
pub struct Neighbourhood {
    region: FastBounds,
    solids: [u32; CAPACITY],
    count: usize,
    margin: f32,
}

impl Default for Neighbourhood {
    fn default() -> Self {
        Self { region: super::Bounds::EMPTY.into(), solids: [0; CAPACITY], count: 0, margin: WIDEST_MARGIN }
    }
}

impl Neighbourhood {
    /// A list that includes every solid overlapping `needed`, unless that is too many to hold.
    #[inline]
    pub(super) fn covering(&mut self, world: &World, needed: &FastBounds, heading: Vec3A) -> Option<&[u32]> {
        (self.region.encloses(needed) || self.refill(world, needed, heading)).then(|| &self.solids[..self.count])
    }

    #[inline(never)]
    fn refill(&mut self, world: &World, needed: &FastBounds, heading: Vec3A) -> bool {
        if (needed.max - needed.min).max_element() > LARGEST_SWEEP {
            return false;
        }
        let ahead = heading.normalize_or_zero() * self.margin * 1.5;
        let around = self.margin * 0.5;
        self.region = FastBounds {
            min: needed.min - around + ahead.min(Vec3A::ZERO),
            max: needed.max + around + ahead.max(Vec3A::ZERO),
        };
        let mut found = 0;
        world.search_region(&self.region, |solid| {
            if let Some(slot) = self.solids.get_mut(found) {
                *slot = solid;
            }
            found += 1;
        });
        let scale = match found {
            0..=8 => 1.5,
            9..=16 => 1.0,
            _ => 0.5,
        };
        self.margin = (self.margin * scale).clamp(NARROWEST_MARGIN, WIDEST_MARGIN);
        self.count = found.min(CAPACITY);
        if found > CAPACITY {
            self.region = super::Bounds::EMPTY.into();
        }
        found <= CAPACITY
    }
}
