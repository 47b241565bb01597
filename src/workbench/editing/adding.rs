//! The things that an author can add, and where each goes in the text.

use super::edit::Change;
use super::parts;
use super::splice::triple_text;
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::Placement;
use crate::map::native::{LaidRamp, Role, Side};
use crate::map::{Track, ZoneKind};

/// A new item's place is on this grid, and its heading is a multiple of these degrees.
const GRID: f32 = 16.0;
const YAW_STEP: f32 = 15.0;
const BOOST: f32 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NewPart {
    /// Where riders fly to.
    Ramp,
    /// It carries a ramp on.
    Curve,
    /// It follows no other.
    LoneRamp,
    Box,
    Booster,
    Checkpoint,
    /// A way out of the last stage, and a start with a ramp for a new one.
    Stage,
    Zone(ZoneKind),
}

impl<'a> Change<'a> {
    /// Gives the number of the new item.
    pub(super) fn add(&mut self, part: NewPart, selected: Option<usize>, spot: Placement) -> Result<usize> {
        let ramps = &self.old.layout.ramps;
        let past_the_selection = selected.map_or(usize::MAX, |item| self.old.outline.item_after(item));
        let last_up_to_selected = ramps.iter().rfind(|ramp| ramp.item < past_the_selection);
        let before = last_up_to_selected.or(ramps.last());
        let place = (spot.origin / GRID).round() * GRID;
        Ok(match (part, before) {
            (NewPart::Ramp, Some(before)) => self.follow(before, &next_ramp(before)),
            (NewPart::Curve, Some(before)) => self.follow(before, &curve(before, self.is_mirrored(before))),
            (NewPart::Booster, Some(before)) => self.follow(before, &parts::booster(before.end.height, BOOST)),
            (NewPart::Checkpoint, Some(before)) => {
                self.follow(before, &parts::checkpoint(before.end.height, self.next_number(ZoneKind::Checkpoint, 0)))
            }
            (NewPart::Ramp | NewPart::Curve | NewPart::LoneRamp, _) => {
                self.new.append(&parts::lone_ramp(place, (spot.view.yaw / YAW_STEP).round() * YAW_STEP))
            }
            (NewPart::Stage, _) => self.add_stage()?,
            (NewPart::Box, _) => self.new.append(&format!("Box({})", corners(place, -64.0))),
            (NewPart::Booster, None) => {
                self.new.append(&format!("Booster({}, velocity: (0, 0, {BOOST}))", corners(place, 128.0)))
            }
            (NewPart::Checkpoint, None) => self.new.append(&self.zone(ZoneKind::Checkpoint, place)),
            (NewPart::Zone(kind), _) => self.new.append(&self.zone(kind, place)),
        })
    }

    fn is_mirrored(&self, ramp: &LaidRamp) -> bool {
        self.old.layout.item_axes[ramp.item].is_mirrored
    }

    /// Puts an item after a ramp, and after the boosters and checkpoints that belong to that one.
    fn follow(&mut self, ramp: &LaidRamp, text: &str) -> usize {
        let outline = &self.old.outline;
        let belongs_to_it = |item: usize| {
            let within = self.old.items_within(item);
            let roles = self.old.layout.volumes.iter().filter(|volume| within.contains(&volume.item));
            let mut roles = roles.map(|volume| volume.role);
            let is_a_gate = roles.any(|role| matches!(role, Role::Booster(_) | Role::Zone(ZoneKind::Checkpoint)));
            is_a_gate && outline.has(item, "offset") && outline.parent(item) == outline.parent(ramp.item)
        };
        let mut last = ramp.item;
        while outline.item_after(last) < outline.item_count() && belongs_to_it(outline.item_after(last)) {
            last = outline.item_after(last);
        }
        self.new.insert_after(last, text)
    }

    /// It goes after the main track's last ramp. So the end, which follows the last ramp, moves on to the new one.
    fn add_stage(&mut self) -> Result<usize> {
        let last = self.old.layout.ramps.iter().rfind(|ramp| ramp.stage.track.is_main());
        let last = last.ok_or_else(|| Error::new("a new stage follows a ramp, and the map has none"))?;
        let mut ends = self.zones(ZoneKind::End).filter(|&zone| self.track_of(zone).is_main());
        if !ends.all(|end| end > last.item && self.follows_the_ramp_before(end)) {
            return Err(Error::new(
                "the end would stay behind: it or its group must follow the last ramp, by `offset`",
            ));
        }
        let number = self.next_number(ZoneKind::Stage, 1);
        let exit = self.follow(last, &parts::stage_exit(last.end.height, number));
        // Otherwise each stage would lie one group deeper than the last.
        let outline = &self.new.outline;
        let ends_with_the_exit = |group: &usize| outline.item_after(*group) == outline.item_after(exit);
        let outermost =
            std::iter::successors(Some(exit), |&item| outline.parent(item).filter(ends_with_the_exit)).last();
        let net = self.new.insert_after(outermost.unwrap_or(exit), parts::NET);
        let stage =
            self.new.insert_after(net, &parts::stage(number, parts::FIRST_RAMP, parts::StagePlace::HEADING_BACK));
        // The group's last item is its ramp.
        Ok(self.new.outline.item_after(stage) - 1)
    }

    fn follows_the_ramp_before(&self, item: usize) -> bool {
        let outline = &self.old.outline;
        let mut with_its_groups = std::iter::successors(Some(item), |&inner| outline.parent(inner));
        with_its_groups.any(|item| outline.has(item, "offset") && !outline.has(item, "after"))
    }

    fn zones(&self, kind: ZoneKind) -> impl Iterator<Item = usize> + 'a {
        let zones = self.old.layout.volumes.iter().filter(move |volume| volume.role == Role::Zone(kind));
        zones.map(|volume| volume.item)
    }

    fn track_of(&self, zone: usize) -> Track {
        Track(self.old.number(zone, "track") as u32)
    }

    /// On the main track, after `least` and after every zone of the kind.
    fn next_number(&self, kind: ZoneKind, least: u32) -> u32 {
        let zones = self.zones(kind).filter(|&zone| self.track_of(zone).is_main());
        zones.map(|zone| self.old.number(zone, "number") as u32).fold(least, u32::max).saturating_add(1)
    }

    fn zone(&self, kind: ZoneKind, place: Vec3) -> String {
        let first_track_without = || {
            let taken: Vec<Track> = self.zones(kind).map(|zone| self.track_of(zone)).collect();
            (0..).find(|&track| !taken.contains(&Track(track))).unwrap_or_default()
        };
        let details = match kind {
            ZoneKind::Start | ZoneKind::End if first_track_without() > 0 => {
                format!("track: {}, ", first_track_without())
            }
            ZoneKind::Stage => format!("number: {}, ", self.next_number(kind, 1)),
            ZoneKind::Checkpoint => format!("number: {}, ", self.next_number(kind, 0)),
            ZoneKind::Teleport => format!("destination: {}, ", triple_text(place + Vec3::Z * 256.0)),
            _ => String::new(),
        };
        format!("Zone(kind: {kind:?}, {details}{})", corners(place, 128.0))
    }
}

/// Of a box that stands on a place, or hangs under it.
fn corners(place: Vec3, height: f32) -> String {
    let reach = Vec3::new(128.0, 128.0, 0.0);
    let from = place - reach + Vec3::Z * height.min(0.0);
    let to = place + reach + Vec3::Z * height.max(0.0);
    format!("from: {}, to: {}", triple_text(from), triple_text(to))
}

/// Long enough for a second and a half of riding.
fn length_after(before: &LaidRamp) -> f32 {
    const STEP: f32 = 256.0;
    ((before.speed_at_end() * 1.5 / STEP).round() * STEP).clamp(4.0 * STEP, 16.0 * STEP)
}

fn next_ramp(before: &LaidRamp) -> String {
    format!("Ramp(flight: 0.6, length: {})", length_after(before))
}

/// It turns to the side that the rider is on, where the face is a bank.
fn curve(before: &LaidRamp, is_mirrored: bool) -> String {
    let turn = if (before.end.face == Side::Left) != is_mirrored { 90 } else { -90 };
    format!("Ramp(length: {}, turn: {turn})", 2.0 * length_after(before))
}
