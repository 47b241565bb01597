//! Turns a RON map's items into its layout, and into parts, faces, entities and zones.

use super::axes::Axes;
use super::layout::{Layout, Role, StageId, Volume};
use super::schema::{self, Appearance, Group, Item, Triple};
use super::{key_text, start_name};
use crate::collision::{Bounds, EntityId, Vec3};
use crate::files::{Error, Result, limits};
use crate::map::{Entity, Map, Scenery, Track, Zone, ZoneKind};
use std::collections::BTreeMap;

/// Half of the box that stands for an item that is only a place.
const MARKER_REACH: Vec3 = Vec3::splat(24.0);

/// An item's place in the text, and what it takes from the groups and the entity around it.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    pub item: usize,
    /// A shape's line is its id.
    pub line: u32,
    pub axes: Axes,
    /// The index of the ramp that it follows, or that its group does.
    pub ramp: Option<usize>,
    pub appearance: Appearance,
    pub entity: Option<EntityId>,
}

pub(super) struct Builder<'a> {
    pub map: &'a mut Map,
    /// Without it, only the layout is wanted, and no solid is built.
    pub scenery: Option<&'a mut Scenery>,
    pub layout: Layout,
    pub gravity: f32,
    /// The line of each item, in the order in which they are visited.
    lines: Vec<u32>,
    next_item: usize,
    work: usize,
    /// The stage whose zone came last, the middle of that zone's floor, and the last ramp since.
    pub stage: StageId,
    pub stage_floor: Option<Vec3>,
    pub last_ramp_of_stage: Option<usize>,
    pub named_ramps: BTreeMap<String, usize>,
}

impl<'a> Builder<'a> {
    pub fn new(map: &'a mut Map, scenery: Option<&'a mut Scenery>, lines: Vec<u32>, gravity: f32) -> Self {
        Self {
            map,
            scenery,
            layout: Layout::default(),
            gravity,
            lines,
            next_item: 0,
            work: 0,
            stage: StageId { track: Track::MAIN, number: 1 },
            stage_floor: None,
            last_ramp_of_stage: None,
            named_ramps: BTreeMap::new(),
        }
    }

    pub fn build(mut self, items: &[Item]) -> Result<Layout> {
        let nothing = Inherited {
            item: 0,
            line: 1,
            axes: Axes::MAP,
            ramp: None,
            appearance: Appearance::default(),
            entity: None,
        };
        self.add_all(items, nothing)?;
        Ok(self.layout)
    }

    fn add_all(&mut self, items: &[Item], outer: Inherited) -> Result<()> {
        for item in items {
            let line = self.lines.get(self.next_item).copied().unwrap_or(1);
            let inherited = Inherited { item: self.next_item, line, ..outer };
            self.next_item += 1;
            self.add(item, inherited).map_err(|error| error.at_line(line as usize))?;
        }
        Ok(())
    }

    pub fn count_work(&mut self, items: usize) -> Result<()> {
        self.work = self.work.saturating_add(items);
        if self.map.entities.len() > limits::ENTITIES {
            return Err(Error::new(format!("the map has more than the limit of {} entities", limits::ENTITIES)));
        }
        if self.work > limits::RON_ITEMS {
            return Err(Error::new(format!(
                "the map has more than the limit of {} items, copies and ramp pieces",
                limits::RON_ITEMS
            )));
        }
        Ok(())
    }

    /// Copies repeat an item's text too, so long text counts as many items.
    pub fn count_text<'t>(&mut self, texts: impl IntoIterator<Item = &'t String>) -> Result<()> {
        const BYTES_AN_ITEM: usize = 256;
        self.count_work(texts.into_iter().map(|text| text.len() + size_of::<String>()).sum::<usize>() / BYTES_AN_ITEM)
    }

    fn add(&mut self, item: &Item, mut inherited: Inherited) -> Result<()> {
        self.count_work(1)?;
        if let Some(anchor) = item.anchor() {
            inherited = self.anchored(&anchor, inherited)?;
        }
        let is_first_copy = inherited.item == self.layout.item_axes.len();
        if is_first_copy {
            self.layout.item_axes.push(inherited.axes);
        }
        let with_appearance = |appearance| Inherited { appearance, ..inherited };
        match item {
            Item::Box(block) => {
                let inherited = with_appearance(block.appearance(inherited.appearance));
                let bounds = Bounds::between(block.from.0, block.to.0);
                self.note_volume(bounds, if self.is_solid(inherited) { Role::Solid } else { Role::Shape }, inherited);
                self.add_box(bounds, inherited)
            }
            Item::Ramp(ramp) => self.add_ramp(ramp, with_appearance(ramp.appearance(inherited.appearance))),
            Item::Brush(brush) => self.add_brush(brush, with_appearance(brush.appearance(inherited.appearance))),
            Item::Group(group) => self.add_group(group, inherited),
            Item::Zone(zone) => self.add_zone(zone, inherited),
            Item::Entity(entity) => self.add_entity(entity, inherited),
            Item::Spawn { at, yaw } => {
                self.note_marker(at.0, inherited);
                self.add_point("info_player_start", at.0, Vec3::Y * yaw.0, inherited);
                Ok(())
            }
            Item::Teleport { from, to, target, stop, .. } => {
                self.count_text([target])?;
                let class = if *stop { "trigger_momentum_teleport" } else { "trigger_teleport" };
                self.add_trigger(class, &[("target", target), ("stop", "1")], (*from, *to), Role::Teleport, inherited)
            }
            Item::Booster { from, to, velocity, .. } => {
                let boost = inherited.axes.pose.rotation * velocity.0;
                if let Some(ramp) = inherited.ramp {
                    self.add_boost(ramp, boost);
                }
                let output = format!("!activator,AddOutput,basevelocity {}", key_text(boost));
                let keys = [("OnStartTouch", output.as_str())];
                self.add_trigger("trigger_multiple", &keys, (*from, *to), Role::Booster(boost), inherited)
            }
            Item::Hint { from, to, text, .. } => {
                self.count_text([text])?;
                let name = format!("hint_{}", self.map.entities.len());
                self.map.entities.push(Entity::new("game_text", &[("targetname", &name), ("message", text)]));
                let output = format!("{name},Display");
                let keys = [("OnTrigger", output.as_str()), ("wait", "1")];
                self.add_trigger("trigger_multiple", &keys, (*from, *to), Role::Marker, inherited)
            }
        }
    }

    pub fn note_volume(&mut self, bounds: Bounds, role: Role, inherited: Inherited) {
        self.layout.volumes.push(Volume { item: inherited.item, axes: inherited.axes, bounds, role });
    }

    fn note_marker(&mut self, place: Vec3, inherited: Inherited) {
        self.note_volume(Bounds::around([place]).grown(MARKER_REACH), Role::Marker, inherited);
    }

    fn add_group(&mut self, group: &Group, outer: Inherited) -> Result<()> {
        let axes = outer.axes.moved(group.at.0, group.yaw.0).squared_if(group.square).mirrored_if(group.mirror);
        let mut inherited = Inherited { axes, appearance: group.appearance(outer.appearance), ..outer };
        let first_item = self.next_item;
        if group.copies == Some(0) {
            return Err(Error::new("the group's `copies` must be at least 1"));
        }
        for _ in 0..group.copies.unwrap_or(1) {
            self.count_work(1)?;
            self.next_item = first_item;
            self.add_all(&group.items, inherited)?;
            inherited.axes = inherited.axes.moved(group.step.0, group.step_yaw.0);
        }
        Ok(())
    }

    fn add_zone(&mut self, zone: &schema::Zone, inherited: Inherited) -> Result<()> {
        let local = Bounds::between(zone.from.0, zone.to.0);
        match zone.kind {
            ZoneKind::Stage if zone.number < 2 => {
                return Err(Error::new("a stage zone needs a `number` of 2 or more: the start is stage 1"));
            }
            ZoneKind::Checkpoint if zone.number == 0 => {
                return Err(Error::new("a checkpoint zone needs a `number` of 1 or more"));
            }
            ZoneKind::Teleport | ZoneKind::CustomSpawn if zone.destination.is_none() => {
                return Err(Error::new(format!("a {} zone needs a `destination`", zone.kind.name())));
            }
            kind if kind.has_value() != zone.value.is_some() => {
                let need = if kind.has_value() { "needs a" } else { "takes no" };
                return Err(Error::new(format!("a {} zone {need} `value`", kind.name())));
            }
            ZoneKind::Start | ZoneKind::Stage => {
                // A destination entity gives the zone its facing, and a name that teleports can target.
                let place = zone.destination.map_or(local.floor_centre() + Vec3::Z, |place| place.0);
                let name = start_name(zone.kind, zone.track, zone.number);
                self.add_point("info_teleport_destination", place, Vec3::Y * zone.yaw.0, inherited)
                    .keys
                    .push(("targetname".into(), name));
                let number = if zone.kind == ZoneKind::Start { 1 } else { zone.number };
                self.stage = StageId { track: zone.track, number };
                self.stage_floor = Some(inherited.axes.pose.apply(local.floor_centre()));
                self.last_ramp_of_stage = None;
            }
            _ => {}
        }
        let bounds = inherited.axes.pose.apply_to_bounds(local);
        self.layout.volumes.push(Volume { item: inherited.item, axes: Axes::MAP, bounds, role: Role::Zone(zone.kind) });
        let destination = zone.destination.map(|place| inherited.axes.pose.apply(place.0));
        let value = zone.value.map_or(0.0, |value| value.0);
        self.map.zones.push(Zone { destination, value, ..Zone::new(zone.kind, zone.track, zone.number, bounds) });
        Ok(())
    }

    fn add_point(&mut self, class: &str, at: Vec3, angles: Vec3, inherited: Inherited) -> &mut Entity {
        let origin = key_text(inherited.axes.pose.apply(at));
        let angles = key_text(inherited.axes.angles_in_map(angles));
        let line = inherited.line;
        self.map
            .entities
            .push_mut(Entity::new(class, &[("hammerid", &line.to_string()), ("origin", &origin), ("angles", &angles)]))
    }

    fn add_trigger(
        &mut self,
        class: &str,
        keys: &[(&str, &str)],
        (Triple(from), Triple(to)): (Triple, Triple),
        role: Role,
        inherited: Inherited,
    ) -> Result<()> {
        let entity = Some(EntityId::new(self.map.entities.len()));
        let bounds = Bounds::between(from, to);
        self.note_volume(bounds, role, inherited);
        let trigger = self.add_point(class, from.midpoint(to), Vec3::ZERO, inherited);
        trigger.keys.extend(keys.iter().chain(&[("spawnflags", "1")]).map(|&(key, value)| (key.into(), value.into())));
        self.add_box(bounds, Inherited { entity, ..inherited })
    }

    fn add_entity(&mut self, source: &schema::Entity, inherited: Inherited) -> Result<()> {
        let index = self.map.entities.len();
        let first_part = self.map.parts.len();
        let pairs = || source.keys.iter().chain(source.outputs.iter().map(|(event, output)| (event, output)));
        if pairs().count() > limits::KEYS_PER_ENTITY {
            return Err(Error::new(format!(
                "the entity has more than the limit of {} keys and outputs",
                limits::KEYS_PER_ENTITY
            )));
        }
        self.count_text(pairs().flat_map(|(key, value)| [key, value]).chain(&source.name).chain([&source.class]))?;
        if let Some(Triple(place)) = source.at {
            self.note_marker(place, inherited);
        }
        let entity = self.add_point(&source.class, source.at.unwrap_or_default().0, source.angles.0, inherited);
        if entity.class.starts_with("trigger_") && !source.keys.keys().any(|key| key.eq_ignore_ascii_case("spawnflags"))
        {
            entity.keys.push(("spawnflags".into(), "1".into()));
        }
        if let Some(name) = &source.name {
            entity.keys.push(("targetname".into(), name.clone()));
        }
        entity.keys.extend(source.keys.clone().into_iter().chain(source.outputs.clone()));
        self.add_all(&source.items, Inherited { entity: Some(EntityId::new(index)), ..inherited })?;
        // With no place given, a brush entity turns about its middle.
        let around = self.map.parts[first_part..].iter().map(|part| part.shape.bounds()).reduce(Bounds::union);
        if source.at.is_none()
            && let Some(bounds) = around
            && let Some((_, origin)) = self.map.entities[index].keys.iter_mut().find(|(key, _)| key == "origin")
        {
            *origin = key_text(bounds.centre());
        }
        Ok(())
    }
}
