//! What the player has achieved over all maps, and what they might play next.

use super::bests::{Best, Bests};
use super::{DataFolder, PlayedMaps};
use crate::files::Error;
use crate::map::native::Outline;
use crate::map::{LADDER, SCHOOL, shipped_text};
use crate::runs::Medal;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// Each map whose main track has been finished, the newest best first.
    pub maps: Vec<FinishedMap>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FinishedMap {
    pub name: String,
    pub tier: Option<u8>,
    pub seconds: f64,
    pub medal: Option<Medal>,
    /// Seconds since 1970.
    pub finished_at: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TierProgress {
    pub points: u32,
    /// Of any origin.
    pub finished: usize,
    pub on_the_ladder: usize,
    pub finished_on_the_ladder: usize,
}

impl FinishedMap {
    /// A map with no tier counts as the first.
    pub fn counted_tier(&self) -> u8 {
        self.tier.unwrap_or(1).max(1)
    }

    pub fn points(&self) -> u32 {
        let for_each_tier = match self.medal {
            None => 10,
            Some(Medal::Bronze) => 15,
            Some(Medal::Silver) => 20,
            Some(Medal::Gold) => 30,
        };
        for_each_tier * u32::from(self.counted_tier())
    }
}

impl Profile {
    pub fn open(data: &DataFolder) -> (Self, Vec<Error>) {
        let (bests, faults) = Bests::open(data);
        let played = PlayedMaps::open(data).maps;
        // Under several sets of rules, the best medal counts, and then the newest time.
        let standing = |best: &&Best| (best.medal().map(Reverse), best.finished_at);
        let mut maps = Vec::new();
        for best in bests.maps.values().filter_map(|map| map.bests.iter().max_by_key(standing)) {
            let own_tier = played.get(&best.map).and_then(|played| played.summary.as_ref()?.tier);
            maps.push(FinishedMap {
                name: best.map.clone(),
                tier: own_tier.or_else(|| shipped_tier(&best.map)),
                seconds: best.seconds,
                medal: best.medal(),
                finished_at: best.finished_at,
            });
        }
        maps.sort_by_key(|map| Reverse(map.finished_at));
        (Self { maps }, faults)
    }

    pub fn points(&self) -> u32 {
        self.maps.iter().map(FinishedMap::points).sum()
    }

    pub fn of_map(&self, name: &str) -> Option<&FinishedMap> {
        self.maps.iter().find(|map| map.name == name)
    }

    pub fn by_tier(&self) -> BTreeMap<u8, TierProgress> {
        let mut tiers: BTreeMap<u8, TierProgress> = BTreeMap::new();
        for name in LADDER {
            let tier = tiers.entry(shipped_tier(name).unwrap_or(1)).or_default();
            tier.on_the_ladder += 1;
            tier.finished_on_the_ladder += usize::from(self.of_map(name).is_some());
        }
        for map in &self.maps {
            let tier = tiers.entry(map.counted_tier()).or_default();
            tier.finished += 1;
            tier.points += map.points();
        }
        tiers
    }

    /// School for one who has finished nothing, then the ladder's first course without a time, and then its first without
    /// gold. `just_played` is passed over.
    pub fn next_map(&self, just_played: Option<&str>) -> Option<&'static str> {
        if self.maps.is_empty() && just_played.is_none() {
            return Some(SCHOOL);
        }
        let others = || LADDER.iter().copied().filter(|&name| Some(name) != just_played);
        let lacks_gold = |name: &&str| self.of_map(name).is_some_and(|map| map.medal != Some(Medal::Gold));
        others().find(|name| self.of_map(name).is_none()).or_else(|| others().find(lacks_gold))
    }
}

fn shipped_tier(name: &str) -> Option<u8> {
    // The tier comes before the items, which need not be read.
    let (heading, _) = shipped_text(name)?.split_once("items:")?;
    Outline::of(heading.to_owned()).value(None, "tier")
}
