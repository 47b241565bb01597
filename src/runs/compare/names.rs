//! Names sections, such as "Stage 2, flight after ramp 1".

use super::matching::Pair;
use super::stretches::SectionKind;
use crate::collision::{Bounds, Vec3};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::runs::Course;
use std::collections::BTreeSet;

/// A zone is entered by the player's hull, which reaches this far from their feet.
const HULL_REACH: Vec3 = Vec3::new(16.0, 16.0, 72.0);

struct StageZone {
    stage: u32,
    /// Where a player's feet can be while they touch the zone.
    bounds: Bounds,
}

impl StageZone {
    /// The first step among `pairs` that ends with my run in the zone.
    fn entry_step(&self, pairs: &[Pair]) -> Option<usize> {
        pairs[1..].iter().position(|pair| self.bounds.contains(pair.mine().origin))
    }
}

/// Names the sections of a run in order. It numbers the ramps, afresh in each stage if the map is known to have stages.
pub struct Names {
    stage_zones: Vec<StageZone>,
    stage: u32,
    /// How many ramps this stage has had so far.
    ramps: u32,
    /// Whether either run touches a ramp. If not, no floor is a run-up.
    has_ramps: bool,
    last_name: String,
    /// How many sections in a row have had `last_name`.
    parts: u32,
}

impl Names {
    pub fn new(level: Option<&Level>, course: Course, pairs: &[Pair]) -> Self {
        let mut stage_zones = Vec::new();
        if let Some(level) = level
            && course.stage.is_none()
        {
            for zone in level.zones() {
                if zone.kind == ZoneKind::Stage && zone.track == course.track {
                    stage_zones.push(StageZone { stage: zone.number, bounds: zone.bounds.grown(HULL_REACH) });
                }
            }
        }
        let has_ramps = pairs.iter().flat_map(|pair| &pair.runs).any(|sample| sample.footing.is_on_a_ramp());
        Self { stage_zones, stage: 1, ramps: 0, has_ramps, last_name: String::new(), parts: 0 }
    }

    /// The steps by which my run first comes into each stage's zone.
    pub fn stage_entries(&self, pairs: &[Pair]) -> BTreeSet<usize> {
        self.stage_zones.iter().filter_map(|zone| zone.entry_step(pairs)).collect()
    }

    /// The name of the next section, which is made of `pairs`.
    pub fn name_next(&mut self, kind: SectionKind, pairs: &[Pair]) -> String {
        if let Some(stage) = self.later_stage_entered(pairs) {
            self.stage = stage;
            self.ramps = 0;
        }
        if kind == SectionKind::Ramp {
            self.ramps += 1;
        }

        let place = self.name_within_stage(kind, pairs);
        let name = if self.stage_zones.is_empty() {
            place[..1].to_uppercase() + &place[1..]
        } else {
            format!("Stage {}, {place}", self.stage)
        };
        if name == self.last_name {
            self.parts += 1;
            return format!("{name}, part {}", self.parts);
        }
        self.last_name = name.clone();
        self.parts = 1;
        name
    }

    /// The lowest stage after the present one whose zone my run enters among `pairs`.
    fn later_stage_entered(&self, pairs: &[Pair]) -> Option<u32> {
        let later = self.stage_zones.iter().filter(|zone| zone.stage > self.stage);
        let entered = later.filter(|zone| zone.entry_step(pairs).is_some());
        entered.map(|zone| zone.stage).min()
    }

    fn name_within_stage(&self, kind: SectionKind, pairs: &[Pair]) -> String {
        match (kind, self.ramps) {
            (SectionKind::Ramp, ramp) => format!("ramp {ramp}"),
            (SectionKind::Flight, 0) if pairs[1].has_jump_cut => "arrival".to_owned(),
            (SectionKind::Flight, 0) => "first flight".to_owned(),
            (SectionKind::Flight, ramp) => format!("flight after ramp {ramp}"),
            (SectionKind::Ground, 0) if self.has_ramps => "run-up".to_owned(),
            (SectionKind::Ground, 0) => "floor".to_owned(),
            (SectionKind::Ground, ramp) => format!("floor after ramp {ramp}"),
            (SectionKind::Retry | SectionKind::Unrecorded, _) => "failed try".to_owned(),
        }
    }
}
