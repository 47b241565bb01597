//! Finding maps in the list.

use super::listing::Listing;
use crate::map::SHIPPED_MAPS;
use std::cmp::Reverse;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Layout {
    #[default]
    Any,
    Linear,
    Staged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// What was most likely meant: the very name, then what is installed, competitive, for surf, and timed.
    #[default]
    BestMatch,
    Name,
    Tier,
    Size,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Each must be some part of the name, in any letter case.
    pub words: String,
    pub tier: Option<u8>,
    pub layout: Layout,
    pub only_installed: bool,
    pub only_finished: bool,
    pub only_unfinished: bool,
    pub only_favourites: bool,
    pub order: Order,
}

/// The names, in lower case, of the maps that the player has finished and that they like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub finished: BTreeSet<String>,
    pub favourites: BTreeSet<String>,
}

impl Query {
    /// The places in `maps` of those that match, in order.
    pub fn find(&self, maps: &[Listing], marks: &Marks) -> Vec<usize> {
        let typed = self.words.trim().to_lowercase();
        let words: Vec<&str> = typed.split_whitespace().collect();
        let is_named = |map: &Listing| words.iter().all(|word| map.key().contains(word));
        let mut found: Vec<usize> =
            (0..maps.len()).filter(|&at| is_named(&maps[at]) && self.admits(&maps[at], marks)).collect();
        match self.order {
            Order::BestMatch => found.sort_by_key(|&at| Reverse(likelihood(&maps[at], &typed))),
            Order::Name => found.sort_by_key(|&at| maps[at].key()),
            Order::Tier => found.sort_by_key(|&at| maps[at].tier.unwrap_or(u8::MAX)),
            Order::Size => found.sort_by_key(|&at| maps[at].download_bytes),
        }
        // Three in four listed maps are for other games. The sort is stable, so each group keeps its order.
        if self.order != Order::BestMatch {
            found.sort_by_key(|&at| !is_surf_map(maps[at].key()) && !maps[at].is_installed());
        }
        found
    }

    fn admits(&self, map: &Listing, marks: &Marks) -> bool {
        let has_layout = match self.layout {
            Layout::Any => true,
            Layout::Linear => map.stages == Some(1),
            Layout::Staged => map.stages > Some(1),
        };
        has_layout
            && self.tier.is_none_or(|tier| map.tier == Some(tier))
            && (!self.only_installed || map.is_installed())
            && (!self.only_finished || marks.finished.contains(map.key()))
            && !(self.only_unfinished && marks.finished.contains(map.key()))
            && (!self.only_favourites || marks.favourites.contains(map.key()))
    }
}

/// `name` is in lower case.
pub(crate) fn is_surf_map(name: &str) -> bool {
    name.starts_with("surf_")
}

/// Signs that `typed` means this map, the strongest first. The arrays compare in that order.
fn likelihood(map: &Listing, typed: &str) -> [bool; 7] {
    let without_prefix = map.key().strip_prefix("surf_").unwrap_or(map.key());
    [
        map.key() == typed,
        SHIPPED_MAPS.iter().any(|(name, _)| *name == map.name),
        map.is_installed(),
        map.is_competitive,
        is_surf_map(map.key()),
        map.has_zones,
        without_prefix == typed,
    ]
}
