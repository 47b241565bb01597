//! Says what the map's own visibility data lets an eye see.

use super::axes::from_bevy;
use super::items::Item;
use crate::map::scenery::Space;
use bevy::math::Vec3;
use std::collections::VecDeque;
use std::sync::Arc;

/// Enough for the eye's cluster, those behind the portals in view, and a few that were just left.
const REMEMBERED_CLUSTERS: usize = 8;

/// For each item, whether it can be seen from one cluster.
pub type InSight = Arc<[bool]>;

pub struct Culling {
    space: Space,
    /// The newest last.
    remembered: VecDeque<(u32, InSight)>,
}

impl Culling {
    pub fn of(space: Space) -> Self {
        Self { space, remembered: VecDeque::new() }
    }

    /// Nothing where the map does not say, as inside a wall. `items` must be the same in every call.
    pub fn in_sight_from(&mut self, position: Vec3, items: &[Item]) -> Option<InSight> {
        let cluster = self.space.cluster_at(from_bevy(position))?;
        if let Some((_, in_sight)) = self.remembered.iter().find(|(known, _)| *known == cluster) {
            return Some(in_sight.clone());
        }
        let visible = self.space.visible_from(cluster)?;
        let is_in_sight = |item: &Item| match &item.clusters {
            Some(clusters) => clusters.iter().any(|&cluster| visible.has(cluster)),
            None => true,
        };
        let in_sight: InSight = items.iter().map(is_in_sight).collect();
        if self.remembered.len() == REMEMBERED_CLUSTERS {
            self.remembered.pop_front();
        }
        self.remembered.push_back((cluster, in_sight.clone()));
        Some(in_sight)
    }
}
