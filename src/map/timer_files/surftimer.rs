//! A row of SurfTimer's `ck_zones` or `ck_spawnlocations` table.

use super::columns::Read;
use super::sql::Row;
use crate::collision::Vec3;
use crate::files::limits;
use crate::map::zone::{Rename, ServerRules, ShavitZone, SpeedRules};
use crate::map::{Track, Zone, ZoneKind};
use crate::movement::View;

/// By `zonetype`. Its speed zone, 5, is a start with a limit of its own.
const TYPES: [ZoneKind; 12] = [
    ZoneKind::Stop,
    ZoneKind::Start,
    ZoneKind::End,
    ZoneKind::Stage,
    ZoneKind::Checkpoint,
    ZoneKind::Start,
    ZoneKind::BackToStart,
    ZoneKind::Validator,
    ZoneKind::Checker,
    ZoneKind::NoJump,
    ZoneKind::NoDuck,
    ZoneKind::CustomSpeedLimit,
];
/// What `zonetypeid` 0 stands for.
const FIRST_STAGE: f64 = 2.0;
const FIRST_CHECKPOINT: f64 = 1.0;
/// The table's own default for `prespeed`.
const USUAL_PRESPEED: f32 = 350.0;

pub fn zone(row: &Row) -> Read<Zone> {
    let zone_type: usize = row.number("zonetype")?;
    let kind = *TYPES.get(zone_type).ok_or(format!("zones of type {zone_type} are not supported"))?;
    let prespeed = row.stated_number::<f32>("prespeed")?;
    if prespeed.is_some_and(|speed| !(0.0..=limits::COORDINATE).contains(&speed)) {
        return Err(format!("its `prespeed` must be from 0 to {}", limits::COORDINATE));
    }
    let data = match kind {
        ZoneKind::Stage => FIRST_STAGE + row.number::<f64>("zonetypeid")?,
        ZoneKind::Checkpoint => FIRST_CHECKPOINT + row.number::<f64>("zonetypeid")?,
        ZoneKind::CustomSpeedLimit => prespeed.unwrap_or(USUAL_PRESPEED).into(),
        _ => 0.0,
    };
    let trigger = text_other_than(row, "hookname", "None");
    let columns = ShavitZone {
        kind: kind.name().into(),
        track: Track(row.number("zonegroup")?),
        data,
        point_a: row.point("pointa")?,
        point_b: row.point("pointb")?,
        form: trigger.is_some().into(),
        target: trigger.unwrap_or_default().to_owned(),
        ..ShavitZone::default()
    };
    let limits_hops = row.stated_number::<i64>("onejumplimit")? != Some(0);
    let mut rules = ServerRules::default();
    if !limits_hops {
        rules.speed = SpeedRules(SpeedRules::LIMIT);
    }
    if matches!(kind, ZoneKind::Start | ZoneKind::Stage) {
        rules.start_speed_limit = prespeed;
        rules.rename = text_other_than(row, "targetname", "player").map(name_on_entering);
    }
    Ok(Zone { server_rules: Some(rules), ..columns.to_zone_or_reason()? })
}

/// A column's text, unless it is empty or the word that stands for none.
fn text_other_than<'a>(row: &'a Row, column: &str, none: &str) -> Option<&'a str> {
    row.get(column).filter(|text| !text.is_empty() && *text != none)
}

fn name_on_entering(name: &str) -> Rename {
    Rename { text: name.to_owned(), sets_name: true, sets_class: false, on_leaving: false }
}

/// Where a track or a stage begins.
pub struct Spawn {
    line: usize,
    track: Track,
    /// 1 for the track's start, which older rows give as 0.
    stage: u32,
    /// A start may have a spawn on its left and one on its right. A player has side 0 until they choose.
    side: u32,
    origin: Vec3,
    view: View,
    has_velocity: bool,
}

pub fn spawn(row: &Row) -> Read<Spawn> {
    let origin = Vec3::from(row.point("pos")?);
    let [pitch, yaw, _] = row.point("ang")?;
    let is_in_range = |number: &f32| number.abs() <= limits::COORDINATE;
    if !origin.to_array().iter().chain(&[pitch, yaw]).all(is_in_range) {
        return Err(format!("its place or view is past the limit of {}", limits::COORDINATE));
    }
    Ok(Spawn {
        line: row.line,
        track: Track(row.number("zonegroup")?),
        stage: row.stated_number("stage")?.unwrap_or(1),
        side: row.number("teleside")?,
        origin,
        view: View::from_angles(Vec3::new(pitch, yaw, 0.0)),
        has_velocity: row.point("vel")? != [0.0; 3],
    })
}

impl Spawn {
    fn is_for(&self, zone: &Zone) -> bool {
        let is_its_stage = match zone.kind {
            ZoneKind::Start => self.stage <= 1,
            ZoneKind::Stage => self.stage > 1 && zone.number == self.stage,
            _ => false,
        };
        zone.track == self.track && is_its_stage
    }
}

/// Makes each start and stage of one map begin at its spawn. Gives what could not be used, worded for the user.
pub fn place_spawns(zones: &mut [Zone], spawns: &[Spawn]) -> Vec<String> {
    for zone in zones.iter_mut() {
        let own = spawns.iter().filter(|spawn| spawn.is_for(zone));
        if let Some(spawn) = own.min_by_key(|spawn| (spawn.side, spawn.stage == 0)) {
            zone.destination = Some(spawn.origin);
            zone.yaw = Some(spawn.view.yaw);
            zone.pitch = spawn.view.pitch;
        }
    }
    let mut faults = Vec::new();
    for spawn in spawns {
        if !zones.iter().any(|zone| spawn.is_for(zone)) {
            faults.push(format!("the spawn on line {} is left out: its track or stage has no zone", spawn.line));
        } else if spawn.has_velocity {
            faults.push(format!("the spawn on line {} has a velocity, and a run begins at rest", spawn.line));
        }
    }
    faults
}
