//! One zone as the shavit timer stores it: an entry of its JSON list, or a row of its `mapzones` table.

use super::{NameTest, Rename, ServerRules, SpeedRules, Zone, ZoneKind, ZoneTarget};
use crate::collision::{Bounds, Vec3};
use crate::files::limits;
use crate::map::Track;

/// The bits of `flags`.
mod flag {
    /// `target` holds a trigger's Hammer id, or its origin, and not its name.
    pub const BY_HAMMER_ID: i64 = 2;
    pub const BY_ORIGIN: i64 = 16;
    pub const IGNORE_FILTER: i64 = 32;
    pub const ONLY_IF_NAMED: i64 = 64;
    pub const ONLY_IF_NOT_NAMED: i64 = 128;
    pub const TEST_CLASS: i64 = 256;
    pub const SET_NAME: i64 = 512;
    pub const SET_CLASS: i64 = 1024;
    pub const SET_ON_LEAVING: i64 = 2048;
}

/// The surf timer's `type` column. 13 (`easybhop`) and 16 (`notimergravity`) are for bunny hop servers, and not supported.
const NUMBERED_KINDS: [(u32, ZoneKind); 18] = [
    (0, ZoneKind::Start),
    (1, ZoneKind::End),
    (2, ZoneKind::Stage),
    (3, ZoneKind::Checkpoint),
    (4, ZoneKind::Autobhop),
    (5, ZoneKind::NoJump),
    (6, ZoneKind::Respawn),
    (7, ZoneKind::Stop),
    (8, ZoneKind::Slay),
    (9, ZoneKind::Freestyle),
    (10, ZoneKind::CustomSpeedLimit),
    (11, ZoneKind::Teleport),
    (12, ZoneKind::CustomSpawn),
    (14, ZoneKind::Slide),
    (15, ZoneKind::AirAccelerate),
    (17, ZoneKind::Gravity),
    (18, ZoneKind::SpeedMod),
    (19, ZoneKind::Output),
];

/// The largest `data` that is taken as it stands. The timer stores a gravity or a speed modifier as the bits of an `f32`.
const LARGEST_VALUE: f64 = 1e6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShavitZone {
    /// The `type`, by name or by number.
    pub kind: String,
    pub track: Track,
    /// A stage's or checkpoint's number, or the zone's value.
    pub data: f64,
    pub point_a: [f32; 3],
    pub point_b: [f32; 3],
    /// All zero for none.
    pub dest: [f32; 3],
    pub flags: i64,
    pub speedlimit: Option<u32>,
    /// 0 for a box, and otherwise the shape of the trigger in `target`.
    pub form: u32,
    pub target: String,
}

impl ShavitZone {
    /// The zone, or nothing if it is [left out](Self::why_left_out). An error names the column that is wrong.
    pub fn to_zone(&self) -> Result<Option<Zone>, String> {
        let Some(kind) = self.zone_kind() else { return Ok(None) };
        if self.why_left_out().is_some() {
            return Ok(None);
        }
        let number = if matches!(kind, ZoneKind::Stage | ZoneKind::Checkpoint) { self.data } else { 0.0 };
        if !(0.0..=limits::ZONES as f64).contains(&number)
            || number.fract() != 0.0
            || self.track.0 as usize > limits::ZONES
        {
            return Err(format!("`track` and `data` must be whole numbers from 0 to {}", limits::ZONES));
        }
        let corners = Bounds::between(point("point_a", self.point_a)?, point("point_b", self.point_b)?);
        Ok(Some(Zone {
            target: self.trigger()?,
            destination: if self.dest == [0.0; 3] { None } else { Some(point("dest", self.dest)?) },
            value: if kind.has_value() { self.value()? } else { 0.0 },
            server_rules: Some(self.server_rules(kind)),
            ..Zone::new(kind, self.track, number as u32, if self.has_box() { corners } else { Bounds::EMPTY })
        }))
    }

    /// Like [`Self::to_zone`], but a row that is left out is an error too.
    pub fn to_zone_or_reason(&self) -> Result<Zone, String> {
        self.to_zone()?.ok_or_else(|| self.why_left_out().unwrap_or_default())
    }

    /// Why the row gives no zone, worded for the user.
    pub fn why_left_out(&self) -> Option<String> {
        match self.zone_kind() {
            None => Some(format!("`{}` zones are not supported", self.kind.trim())),
            Some(ZoneKind::CustomSpawn) if self.dest == [0.0; 3] => Some("it has no `dest`".into()),
            Some(ZoneKind::CustomSpawn) => None,
            Some(_) if !self.has_box() && self.trigger_text().is_none() => Some("it has no corners".into()),
            Some(_) => None,
        }
    }

    fn zone_kind(&self) -> Option<ZoneKind> {
        let typed = self.kind.trim();
        match typed.parse::<f64>() {
            Ok(number) => NUMBERED_KINDS.iter().find(|(known, _)| f64::from(*known) == number).map(|(_, kind)| *kind),
            Err(_) => ZoneKind::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(typed)),
        }
    }

    fn has_box(&self) -> bool {
        [self.point_a, self.point_b] != [[0.0; 3]; 2]
    }

    /// A few rows of the community's table have negative flags, which mean nothing.
    fn has(&self, flag: i64) -> bool {
        self.flags.max(0) & flag != 0
    }

    fn value(&self) -> Result<f32, String> {
        let is_bits = self.data.abs() > LARGEST_VALUE;
        let value = if is_bits { f32::from_bits(self.data as i64 as u32) } else { self.data as f32 };
        let is_in_range = f64::from(value.abs()) <= LARGEST_VALUE;
        if is_in_range { Ok(value) } else { Err(format!("`data` is past the limit of {LARGEST_VALUE}")) }
    }

    fn trigger_text(&self) -> Option<&str> {
        let target = self.target.trim();
        if self.form == 0 || target.is_empty() { None } else { Some(target) }
    }

    fn trigger(&self) -> Result<Option<ZoneTarget>, String> {
        let Some(target) = self.trigger_text() else { return Ok(None) };
        Ok(Some(if self.has(flag::BY_ORIGIN) {
            let parts = target.split_whitespace().map(|bits| u32::from_str_radix(bits, 16).ok().map(f32::from_bits));
            let origin = parts.collect::<Option<Vec<f32>>>().and_then(|parts| <[f32; 3]>::try_from(parts).ok());
            let origin = origin.map(Vec3::from).filter(|origin| origin.is_finite());
            ZoneTarget::Origin(origin.ok_or(format!("`target` is `{target}`, not the hex bits of three numbers"))?)
        } else if self.has(flag::BY_HAMMER_ID) {
            ZoneTarget::HammerId(target.into())
        } else {
            ZoneTarget::Name(target.into())
        }))
    }

    fn server_rules(&self, kind: ZoneKind) -> ServerRules {
        let is_box = self.form == 0;
        let renames = can_rename(kind);
        let (to_set, to_test) =
            if renames { self.target.split_once(';').unwrap_or((&self.target, "")) } else { ("", &self.target[..]) };
        let mut rules = ServerRules {
            speed: self.speedlimit.map(SpeedRules).unwrap_or_default(),
            ignores_filter: self.has(flag::IGNORE_FILTER),
            ..ServerRules::default()
        };
        if is_box && self.has(flag::ONLY_IF_NAMED | flag::ONLY_IF_NOT_NAMED) {
            rules.name_test = Some(NameTest {
                text: to_test.trim().into(),
                is_class: self.has(flag::TEST_CLASS),
                must_match: self.has(flag::ONLY_IF_NAMED),
            });
        }
        if is_box && renames && self.has(flag::SET_NAME | flag::SET_CLASS) {
            rules.rename = Some(Rename {
                text: to_set.trim().into(),
                sets_name: self.has(flag::SET_NAME),
                sets_class: self.has(flag::SET_CLASS),
                on_leaving: self.has(flag::SET_ON_LEAVING),
            });
        }
        rules
    }

    /// The row for a zone's type, shape and value. Its `server_rules` are not in it.
    pub fn of(zone: &Zone) -> Self {
        let (flags, target) = match &zone.target {
            None => (0, String::new()),
            Some(ZoneTarget::Name(name)) => (0, name.clone()),
            Some(ZoneTarget::HammerId(id)) => (flag::BY_HAMMER_ID, id.clone()),
            Some(ZoneTarget::Origin(origin)) => {
                (flag::BY_ORIGIN, origin.to_array().map(|part| format!("{:X}", part.to_bits())).join(" "))
            }
        };
        let corners = if zone.bounds.is_empty() { [Vec3::ZERO; 2] } else { [zone.bounds.min, zone.bounds.max] };
        Self {
            kind: zone.kind.name().into(),
            track: zone.track,
            data: if zone.kind.has_value() { zone.value.into() } else { zone.number.into() },
            point_a: corners[0].into(),
            point_b: corners[1].into(),
            dest: zone.destination.unwrap_or_default().into(),
            flags,
            speedlimit: None,
            form: zone.target.is_some().into(),
            target,
        }
    }
}

/// These kinds have `name to set;name to test` in `target`, and the others only a name to test.
fn can_rename(kind: ZoneKind) -> bool {
    matches!(kind, ZoneKind::Start | ZoneKind::Stage | ZoneKind::Checkpoint | ZoneKind::Teleport | ZoneKind::Output)
}

fn point(column: &str, point: [f32; 3]) -> Result<Vec3, String> {
    let is_near = point.iter().all(|part| part.abs() <= limits::COORDINATE);
    if is_near { Ok(Vec3::from(point)) } else { Err(format!("`{column}` is past the limit of {}", limits::COORDINATE)) }
}
