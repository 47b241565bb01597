//! Turns a RON map's items into parts, faces, entities and zones.

use super::ramp::RampEnd;
use super::schema::{self, Appearance, Brush, Group, ITEM_NAMES, Item, Substance, Triple};
use super::{key_text, start_name};
use crate::collision::{
    Bounds, Contents, Convex, EntityId, Part, Plane, Pose, Shape, ShapeError, Vec3, rotation_from_angles,
};
use crate::files::{Error, Result, limits};
use crate::map::{BrokenBrush, Entity, Map, Material, Scenery, Zone, ZoneKind};
use regex::Regex;
use std::collections::BTreeMap;

/// What an item takes from the groups and the entity around it.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    pub pose: Pose,
    pub yaw: f32,
    appearance: Appearance,
    entity: Option<EntityId>,
}

pub(super) struct Builder<'a> {
    pub map: &'a mut Map,
    scenery: &'a mut Scenery,
    /// The line of each item, in the order in which they are visited. A shape's line is its id.
    lines: Vec<u32>,
    next_item: usize,
    work: usize,
    /// Where the last ramp ended, and each one with a name, in the map's own frame.
    pub last_ramp: Option<RampEnd>,
    pub named_ramps: BTreeMap<String, RampEnd>,
}

pub fn add_items(map: &mut Map, scenery: &mut Scenery, items: &[Item], text: &str) -> Result<()> {
    let inherited = Inherited { pose: Pose::HOME, yaw: 0.0, appearance: Appearance::default(), entity: None };
    Builder {
        map,
        scenery,
        lines: item_lines(text),
        next_item: 0,
        work: 0,
        last_ramp: None,
        named_ramps: BTreeMap::new(),
    }
    .add_all(items, inherited)
}

/// The parser keeps no line numbers, so the items are found again in the text, outside its strings and comments.
fn item_lines(text: &str) -> Vec<u32> {
    let pattern = format!(r#""(?:\\.|[^"\\])*"|//.*|/\*(?s:.)*?\*/|(?-u:\b)(?:{ITEM_NAMES})\s*\("#);
    let pattern = Regex::new(&pattern).expect("the pattern is valid");
    let mut lines = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for item in pattern.find_iter(text).filter(|found| found.as_str().starts_with(char::is_uppercase)) {
        line += text[counted_to..item.start()].matches('\n').count() as u32;
        counted_to = item.start();
        lines.push(line);
    }
    lines
}

impl Builder<'_> {
    fn add_all(&mut self, items: &[Item], inherited: Inherited) -> Result<()> {
        for item in items {
            let line = self.lines.get(self.next_item).copied().unwrap_or(1);
            self.next_item += 1;
            self.add(item, inherited, line).map_err(|error| error.at_line(line as usize))?;
        }
        Ok(())
    }

    fn count_work(&mut self, items: usize) -> Result<()> {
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

    fn add(&mut self, item: &Item, inherited: Inherited, line: u32) -> Result<()> {
        self.count_work(1)?;
        let with_appearance = |appearance| Inherited { appearance, ..inherited };
        match item {
            Item::Box(block) => {
                self.add_box((block.from, block.to), with_appearance(block.appearance(inherited.appearance)), line)
            }
            Item::Ramp(ramp) => self.add_ramp(ramp, with_appearance(ramp.appearance(inherited.appearance)), line),
            Item::Brush(brush) => self.add_brush(brush, with_appearance(brush.appearance(inherited.appearance)), line),
            Item::Group(group) => self.add_group(group, inherited),
            Item::Zone(zone) => self.add_zone(zone, inherited, line),
            Item::Entity(entity) => self.add_entity(entity, inherited, line),
            Item::Spawn { at, yaw } => {
                self.add_point("info_player_start", at.0, Vec3::Y * yaw.0, inherited, line);
                Ok(())
            }
            Item::Teleport { from, to, target, stop } => {
                self.count_text([target])?;
                let class = if *stop { "trigger_momentum_teleport" } else { "trigger_teleport" };
                self.add_trigger(class, &[("target", target), ("stop", "1")], (*from, *to), inherited, line)
            }
            Item::Booster { from, to, velocity } => {
                let boost =
                    format!("!activator,AddOutput,basevelocity {}", key_text(inherited.pose.rotation * velocity.0));
                self.add_trigger("trigger_multiple", &[("OnStartTouch", &boost)], (*from, *to), inherited, line)
            }
            Item::Hint { from, to, text } => {
                self.count_text([text])?;
                let name = format!("hint_{}", self.map.entities.len());
                self.map.entities.push(Entity::new("game_text", &[("targetname", &name), ("message", text)]));
                self.add_trigger(
                    "trigger_multiple",
                    &[("OnTrigger", &format!("{name},Display")), ("wait", "1")],
                    (*from, *to),
                    inherited,
                    line,
                )
            }
        }
    }

    fn add_group(&mut self, group: &Group, outer: Inherited) -> Result<()> {
        let turned = |shift: Vec3, yaw: f32| Pose { rotation: rotation_from_angles(Vec3::Y * yaw), shift };
        let pose = outer.pose.after(&turned(group.at.0, group.yaw.0));
        let mut inherited =
            Inherited { pose, yaw: outer.yaw + group.yaw.0, appearance: group.appearance(outer.appearance), ..outer };
        let first_item = self.next_item;
        if group.copies == Some(0) {
            return Err(Error::new("the group's `copies` must be at least 1"));
        }
        for _ in 0..group.copies.unwrap_or(1) {
            self.count_work(1)?;
            self.next_item = first_item;
            self.add_all(&group.items, inherited)?;
            inherited.pose = inherited.pose.after(&turned(group.step.0, group.step_yaw.0));
            inherited.yaw += group.step_yaw.0;
        }
        Ok(())
    }

    fn add_zone(&mut self, zone: &schema::Zone, inherited: Inherited, line: u32) -> Result<()> {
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
                self.add_point("info_teleport_destination", place, Vec3::Y * zone.yaw.0, inherited, line)
                    .keys
                    .push(("targetname".into(), name));
            }
            _ => {}
        }
        let bounds = inherited.pose.apply_to_bounds(local);
        let destination = zone.destination.map(|place| inherited.pose.apply(place.0));
        let value = zone.value.map_or(0.0, |value| value.0);
        self.map.zones.push(Zone { destination, value, ..Zone::new(zone.kind, zone.track, zone.number, bounds) });
        Ok(())
    }

    fn add_point(&mut self, class: &str, at: Vec3, angles: Vec3, inherited: Inherited, line: u32) -> &mut Entity {
        let origin = key_text(inherited.pose.apply(at));
        let angles = key_text(angles + Vec3::Y * inherited.yaw);
        self.map
            .entities
            .push_mut(Entity::new(class, &[("hammerid", &line.to_string()), ("origin", &origin), ("angles", &angles)]))
    }

    fn add_trigger(
        &mut self,
        class: &str,
        keys: &[(&str, &str)],
        corners: (Triple, Triple),
        inherited: Inherited,
        line: u32,
    ) -> Result<()> {
        let entity = Some(EntityId::new(self.map.entities.len()));
        let (Triple(from), Triple(to)) = corners;
        let trigger = self.add_point(class, from.midpoint(to), Vec3::ZERO, inherited, line);
        trigger.keys.extend(keys.iter().chain(&[("spawnflags", "1")]).map(|&(key, value)| (key.into(), value.into())));
        self.add_box(corners, Inherited { entity, ..inherited }, line)
    }

    fn add_entity(&mut self, source: &schema::Entity, inherited: Inherited, line: u32) -> Result<()> {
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
        let entity = self.add_point(&source.class, source.at.unwrap_or_default().0, source.angles.0, inherited, line);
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

    fn add_brush(&mut self, brush: &Brush, inherited: Inherited, line: u32) -> Result<()> {
        // The work of building a brush grows with the cube of its size, or faster.
        let size = (brush.points.len() + brush.planes.len()).min(limits::FACES_PER_BRUSH);
        self.count_work((size / 8).pow(3))?;
        match (&brush.points[..], &brush.planes[..]) {
            (points @ [_, ..], []) => {
                self.add_hull(&points.iter().map(|point| point.0).collect::<Vec<_>>(), inherited, line)
            }
            ([], planes @ [[first, ..], ..]) => {
                let planes = planes
                    .iter()
                    .map(|points| Plane::through(points.map(|point| inherited.pose.apply(point.0).as_dvec3())));
                let convex = planes.collect::<Option<_>>().ok_or(ShapeError::NoVolume).and_then(Convex::new);
                self.add_convex(convex, inherited.pose.apply(first.0), inherited, line)
            }
            _ => Err(Error::new("a brush takes either `points` or `planes`")),
        }
    }

    fn add_box(&mut self, (from, to): (Triple, Triple), inherited: Inherited, line: u32) -> Result<()> {
        let bounds = Bounds::between(from.0, to.0);
        let planes = bounds.planes().map(|plane| inherited.pose.apply_to_plane(plane));
        self.add_convex(Convex::new(planes.to_vec()), inherited.pose.apply(bounds.centre()), inherited, line)
    }

    pub fn add_hull(&mut self, corners: &[Vec3], inherited: Inherited, line: u32) -> Result<()> {
        self.count_work(1)?;
        let corners: Vec<Vec3> = corners.iter().map(|&corner| inherited.pose.apply(corner)).collect();
        self.add_convex(Convex::from_points(&corners), corners[0], inherited, line)
    }

    fn add_convex(
        &mut self,
        convex: std::result::Result<Convex, ShapeError>,
        position: Vec3,
        inherited: Inherited,
        id: u32,
    ) -> Result<()> {
        let map = &mut *self.map;
        map.brush_count += 1;
        let convex = match convex {
            Ok(convex) => convex,
            Err(cause) => {
                map.warnings.push(format!("brush {id} (on line {id}) is left out: {cause}"));
                map.broken_brushes.push(BrokenBrush { id, position, cause: cause.to_string() });
                return Ok(());
            }
        };
        let tint = inherited.appearance.colour.map(|colour| colour.0.to_array());
        if tint.is_some_and(|tint| !tint.iter().all(|share| (0.0..=1.0).contains(share))) {
            return Err(Error::new("`colour` takes red, green and blue, each from 0 to 1"));
        }
        if self.scenery.materials.len() > limits::MATERIALS {
            return Err(Error::new(format!("the map has more than the limit of {} colours", limits::MATERIALS)));
        }
        let contents = match inherited.appearance.made_of.unwrap_or_default() {
            Substance::Solid => Contents::SOLID,
            Substance::Clip => Contents::SOLID.union(Contents::CLIP),
            Substance::Air => Contents::empty(),
            Substance::Water => Contents::WATER,
            Substance::Slime => Contents::SLIME,
            Substance::Ladder => Contents::SOLID.union(Contents::LADDER),
        };
        let is_trigger =
            inherited.entity.is_some_and(|entity| map.entities[entity.index()].class.starts_with("trigger_"));
        if !is_trigger && !contents.intersects(Contents::CLIP) {
            let glows = inherited.appearance.glow == Some(true);
            let is_water = contents.intersects(Contents::LIQUID);
            self.scenery.add_convex(
                &convex,
                Material { tint, glows, is_water, ..Material::default() },
                inherited.entity,
            );
        }
        map.parts.push(Part { contents, entity: inherited.entity, ..Part::solid(id, Shape::Convex(convex)) });
        Ok(())
    }
}
