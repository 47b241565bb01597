//! The Influx timer's zone files: KeyValues, with a block for each zone.

use super::MapZones;
use crate::files::{Error, Result, check_count, limits};
use crate::map::zone::ShavitZone;
use crate::map::{Track, Zone, ZoneKind};
use crate::source::keyvalues::{Document, Node, number_array};

const TYPES: [(&str, ZoneKind); 4] = [
    ("start", ZoneKind::Start),
    ("end", ZoneKind::End),
    ("stage", ZoneKind::Stage),
    ("checkpoint", ZoneKind::Checkpoint),
];
/// The `run_id` of the main track. Bonuses count on from it.
const MAIN_RUN: f64 = 1.0;

pub(super) fn zones(text: &str) -> Result<MapZones> {
    let document = Document::parse(text)?;
    let blocks = || document.root().children().flat_map(Node::children).filter(|node| node.value().is_none());
    check_count(blocks().count(), limits::ZONES, "zones")?;
    let mut zones = Vec::new();
    let mut faults = Vec::new();
    for block in blocks() {
        let typed = block.get("type").unwrap_or_default();
        match TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed)) {
            Some(&(_, kind)) => {
                zones.push(zone(block, kind).map_err(|cause| {
                    Error::new(format!("the zone `{}`: {cause}", block.key())).at_line(block.line())
                })?)
            }
            None => {
                faults.push(format!("the zone on line {} is left out: `{typed}` zones are not supported", block.line()))
            }
        }
    }
    Ok(MapZones { zones, faults })
}

fn zone(block: Node, kind: ZoneKind) -> std::result::Result<Zone, String> {
    fn numbers<const N: usize>(block: Node, keys: &[&str]) -> std::result::Result<Option<[f64; N]>, String> {
        let found = keys.iter().find_map(|key| Some((key, block.get(key)?)));
        let read = |(key, text)| number_array(text).ok_or(format!("`{key}` must be {N} numbers, not `{text}`"));
        found.map(read).transpose()
    }
    let point = |keys| numbers::<3>(block, keys).map(|point| point.map(|point| point.map(|part| part as f32)));
    let number = |keys| numbers::<1>(block, keys).map(|number| number.map(|[number]| number));
    let row = ShavitZone {
        kind: kind.name().into(),
        track: Track((number(&["run_id"])?.unwrap_or(MAIN_RUN) - MAIN_RUN) as u32),
        data: number(&["stage_num", "cp_num"])?.unwrap_or_default(),
        point_a: point(&["mins"])?.ok_or("it has no `Mins`")?,
        point_b: point(&["maxs"])?.ok_or("it has no `Maxs`")?,
        dest: point(&["stage_telepos"])?.unwrap_or_default(),
        ..ShavitZone::default()
    };
    let zone = row.to_zone_or_reason()?;
    Ok(Zone { yaw: number(&["stage_teleyaw"])?.map(|yaw| (yaw % 360.0) as f32), ..zone })
}
