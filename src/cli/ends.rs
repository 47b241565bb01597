//! `--start` and `--end`, which make a course on a map that has no zones.

use super::Context;
use super::options::{MapOptions, vector, warn_of_gaps};
use crate::collision::{Bounds, Vec3};
use crate::files::Result;
use crate::game::Level;
use crate::map::{self, Track, Zone, ZoneKind};
use std::sync::Arc;

/// How far each zone reaches from its place. The start's is room for a short run-up.
const START_REACH: Vec3 = Vec3::new(96.0, 96.0, 128.0);
const END_REACH: Vec3 = Vec3::splat(192.0);

#[derive(clap::Args)]
pub struct EndOptions {
    /// Start here, in place of the map's start zone; with only --end, a map that has none starts at its spawn
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, conflicts_with_all = ["stage", "bonus"])]
    start: Option<Vec3>,
    /// Finish within 192 units of this place, in place of the map's end zone
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, conflicts_with_all = ["stage", "bonus"])]
    end: Option<Vec3>,
}

impl EndOptions {
    /// Loads the map with these in place of its own. Its stages are then left out, since the run may pass only some.
    pub fn load(&self, options: &MapOptions, context: &Context) -> Result<Arc<Level>> {
        if self.start.is_none() && self.end.is_none() {
            return options.load(context);
        }
        let mut map = map::load(&options.map, &options.load_options(context))?;
        let mut zones = map.zones.clone();
        zones.retain(|zone| !is_main(zone, ZoneKind::Stage));
        let has_a_start = zones.iter().any(|zone| is_main(zone, ZoneKind::Start));
        let spawn = || Level::new(map.clone()).spawn().origin;
        if let Some(start) = self.start.or_else(|| (!has_a_start).then(spawn)) {
            let zone = Zone { destination: Some(start), ..zone_around(ZoneKind::Start, start, START_REACH) };
            replace(&mut zones, zone);
        }
        if let Some(end) = self.end {
            replace(&mut zones, zone_around(ZoneKind::End, end, END_REACH));
        }
        map.set_zones(zones);
        let level = Level::new(map);
        warn_of_gaps(&level);
        Ok(level)
    }
}

fn is_main(zone: &Zone, kind: ZoneKind) -> bool {
    zone.kind == kind && zone.track.is_main()
}

fn zone_around(kind: ZoneKind, place: Vec3, reach: Vec3) -> Zone {
    Zone::new(kind, Track::MAIN, 0, Bounds::around([place]).grown(reach))
}

fn replace(zones: &mut Vec<Zone>, new: Zone) {
    zones.retain(|zone| !is_main(zone, new.kind));
    zones.push(new);
}
