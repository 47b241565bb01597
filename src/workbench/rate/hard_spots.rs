//! The places from which riders fall.

use crate::collision::Vec3;
use crate::workbench::rider::{Foothold, Line, Trials};
use std::ops::Range;

/// Falls from within so many points of the line are from one spot.
const SPOT_POINTS: usize = 12;
/// A spot is hard if more than this share of the riders fall from it.
const HARD_SHARE: f32 = 0.02;

pub struct HardSpot {
    pub position: Vec3,
    pub stage: u32,
    /// On the line's clock.
    pub seconds: f32,
    /// The share of the riders who come to it that fall, over all skills.
    pub share: f32,
}

struct Fall {
    foothold: Foothold,
    /// The share of all riders that this one stands for.
    share: f32,
}

/// The worst first.
pub fn hard_spots(line: &Line, all_trials: &[Trials]) -> Vec<HardSpot> {
    let mut falls = Vec::new();
    for crossing in all_trials.iter().flat_map(|trials| &trials.crossings) {
        let share = 1.0 / (crossing.riders() * all_trials.len()) as f32;
        falls.extend(crossing.falls.iter().map(|&foothold| Fall { foothold, share }));
    }
    falls.sort_by_key(|fall| fall.foothold.index);

    let mut spots = Vec::new();
    while let Some((cluster, share)) = worst_cluster(&falls).filter(|&(_, share)| share > HARD_SHARE) {
        let middle = falls[cluster.start.midpoint(cluster.end)].foothold;
        let point = &line.points[middle.index];
        spots.push(HardSpot {
            position: middle.origin,
            stage: point.stage,
            seconds: point.seconds,
            share: share.min(1.0),
        });
        falls.drain(cluster);
    }
    spots
}

/// The range of the sorted `falls` that lies within one spot and has the greatest share, and that share.
fn worst_cluster(falls: &[Fall]) -> Option<(Range<usize>, f32)> {
    let mut shares_before = vec![0.0];
    for fall in falls {
        shares_before.push(shares_before[shares_before.len() - 1] + fall.share);
    }
    let cluster_from = |first: usize| {
        let end = falls.partition_point(|fall| fall.foothold.index <= falls[first].foothold.index + SPOT_POINTS);
        (first..end, shares_before[end] - shares_before[first])
    };
    (0..falls.len()).map(cluster_from).max_by(|(_, a), (_, b)| a.total_cmp(b))
}
