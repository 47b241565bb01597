//! What can be done to a map, and the text that comes of it.

use super::adding::NewPart;
use super::dials::Property;
use super::splice::{Splicer, quoted, triple_text};
use super::version::Version;
use crate::collision::{Vec3, rotation_from_angles};
use crate::files::{Error, Result};
use crate::game::Placement;
use crate::map::native::{LaidRamp, Sides};
use std::collections::BTreeSet;

/// The space between an item and its copy.
const COPY_GAP: f32 = 64.0;
const USUAL_FLIGHT: f32 = 0.7;

/// How a ramp gets its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placing {
    Flight,
    Joined,
    Offset,
    Fixed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Number {
        item: usize,
        property: Property,
        value: f32,
    },
    /// Gives a field of an item, or of the map, this RON text. Without one, the field is removed.
    Field {
        item: Option<usize>,
        name: &'static str,
        text: Option<String>,
    },
    Place(usize, Placing),
    /// It follows the selected ramp or the last one, if it can. Otherwise it goes to the spot.
    Add(NewPart, Placement),
    Copy(usize),
    Mirror(usize),
    Delete(usize),
}

impl Version {
    pub fn placing_of(&self, ramp: usize) -> Placing {
        let fields = [("at", Placing::Fixed), ("offset", Placing::Offset), ("flight", Placing::Flight)];
        fields
            .into_iter()
            .find(|(name, _)| self.outline.has(ramp, name))
            .map_or(Placing::Joined, |(_, placing)| placing)
    }
}

impl Edit {
    /// Gives the new text, and the item that is then selected.
    pub(super) fn applied_to(&self, old: &Version, selected: Option<usize>) -> Result<(String, Option<usize>)> {
        let mut change = Change { old, new: Splicer { outline: old.outline.clone() } };
        let mut selected = selected;
        match *self {
            Self::Number { item, property, value } => change.set_number(item, property, value),
            Self::Field { item, name, text: Some(ref text) } => change.new.set(item, name, text),
            Self::Field { item, name, text: None } => change.new.unset(item, name),
            Self::Place(item, placing) => change.place(item, placing)?,
            Self::Add(part, spot) => selected = Some(change.add(part, selected, spot)?),
            Self::Copy(item) => selected = Some(change.copy(item)),
            Self::Mirror(item) => change.mirror(item),
            Self::Delete(item) => {
                change.delete(item);
                selected = None;
            }
        }
        Ok((change.new.outline.text, selected))
    }
}

/// An edit in the making.
pub(super) struct Change<'a> {
    pub old: &'a Version,
    pub new: Splicer,
}

impl Change<'_> {
    fn set_number(&mut self, item: usize, property: Property, value: f32) {
        match property {
            Property::Field(name) => self.new.set_number(item, name, value),
            Property::Part(name, axis) => self.new.change_triples(item, name, axis, |_| value),
            Property::Place(axis) => {
                let distance = value - self.old.place_of(item).unwrap_or_default()[axis];
                self.shift(item, item, axis, distance);
            }
        }
    }

    /// Moves `item`, which has the same fields as the `original` of the old version.
    fn shift(&mut self, item: usize, original: usize, axis: usize, distance: f32) {
        for name in self.old.place_fields(original) {
            self.new.change_triples(item, name, axis, |old| old + distance);
        }
    }

    /// A ramp that is given an offset or a fixed place stays where it is.
    fn place(&mut self, item: usize, placing: Placing) -> Result<()> {
        let ramp = self.old.ramp_of(item).ok_or_else(|| Error::new("only a ramp can be placed so"))?;
        if placing == self.old.placing_of(item) {
            return Ok(());
        }
        match placing {
            Placing::Flight => self.new.set_number(item, "flight", USUAL_FLIGHT),
            Placing::Joined => {}
            Placing::Offset => self.pin_to_the_ramp_before(ramp)?,
            Placing::Fixed => self.pin_to_the_map(ramp),
        }
        let dropped: &[&str] = match placing {
            Placing::Flight => &["at", "offset", "yaw", "pitch", "bend"],
            Placing::Joined => &["at", "offset", "flight", "yaw", "pitch"],
            Placing::Offset => &["at", "flight"],
            Placing::Fixed => &["offset", "flight", "after"],
        };
        for name in dropped {
            self.new.unset(Some(item), name);
        }
        Ok(())
    }

    fn pin_to_the_ramp_before(&mut self, ramp: &LaidRamp) -> Result<()> {
        let ramps = &self.old.layout.ramps;
        let last_above = ramps.iter().take_while(|other| other.item != ramp.item).count().checked_sub(1);
        let before = ramp.follows.or(last_above).ok_or_else(|| Error::new("there is no ramp before this one"))?;
        let axes = self.old.layout.item_axes[ramp.item];
        let end = ramps[before].end.within(axes);
        let start = ramp.start.within(axes);
        let offset = rotation_from_angles(Vec3::Y * end.yaw).transpose() * (start.ridge - end.ridge);
        self.new.set(Some(ramp.item), "offset", &triple_text(offset.round()));
        self.pin_slope(ramp);
        if self.old.placing_of(ramp.item) == Placing::Fixed {
            self.pin_shape(ramp);
        }
        Ok(())
    }

    fn pin_to_the_map(&mut self, ramp: &LaidRamp) {
        let start = ramp.start.within(self.old.layout.item_axes[ramp.item]);
        self.new.set(Some(ramp.item), "at", &triple_text(start.ridge.round()));
        self.pin_shape(ramp);
        self.pin_slope(ramp);
    }

    /// Writes down what the ramp has from the one before it, or from the defaults.
    fn pin_shape(&mut self, ramp: &LaidRamp) {
        let start = ramp.start.within(self.old.layout.item_axes[ramp.item]);
        for (name, value) in [("height", start.height), ("angle", start.angle), ("yaw", start.yaw)] {
            self.pin(ramp.item, name, value);
        }
        if !self.old.outline.has(ramp.item, "sides") {
            self.set_sides(ramp.item, start.sides);
        }
    }

    fn pin_slope(&mut self, ramp: &LaidRamp) {
        self.pin(ramp.item, "pitch", ramp.start.pitch);
        if ramp.start.pitch != ramp.end.pitch {
            self.pin(ramp.item, "bend", ramp.start.pitch - ramp.end.pitch);
        }
    }

    fn pin(&mut self, item: usize, name: &str, value: f32) {
        if !self.old.outline.has(item, name) {
            self.new.set_number(item, name, value);
        }
    }

    fn set_sides(&mut self, item: usize, sides: Sides) {
        self.new.set(Some(item), "sides", &format!("{sides:?}"));
    }

    /// A ramp that follows another is followed by its copy. Any other copy lies beside its original.
    fn copy(&mut self, item: usize) -> usize {
        let copy = self.new.duplicate(item);
        let is_a_ramp = self.old.outline.kind(item) == "Ramp";
        if is_a_ramp {
            self.new.unset(Some(copy), "after");
        }
        // What follows the original by name must not move to the copy.
        let names = self.ramp_names_within(item);
        for inner in self.old.items_within(item) {
            let own_name = (self.old.outline.kind(inner) == "Ramp").then_some("name");
            for field in own_name.into_iter().chain(["after"]) {
                if let Some(name) = self.name_in(inner, field).filter(|name| names.contains(name)) {
                    self.new.set(Some(copy + inner - item), field, &quoted(&format!("{name}_{copy}")));
                }
            }
        }
        let bounds = self.old.bounds_of(item);
        if (!is_a_ramp || self.old.placing_of(item) == Placing::Fixed) && !bounds.is_empty() {
            let left = self.old.layout.item_axes[item].pose.rotation.y_axis;
            let width = bounds.size().dot(left.abs());
            self.shift(copy, item, 1, (width / COPY_GAP).ceil() * COPY_GAP + COPY_GAP);
        }
        copy
    }

    /// Swaps left and right: of a ramp or a group about itself, and of any other item about its own X axis.
    fn mirror(&mut self, item: usize) {
        let outline = &self.old.outline;
        if let Some(ramp) = self.old.ramp_of(item) {
            let sides = ramp.start.within(self.old.layout.item_axes[item]).sides;
            if sides != Sides::Both {
                self.set_sides(item, sides.mirrored());
            }
            if outline.has(item, "turn") {
                self.new.set_number(item, "turn", -self.old.number(item, "turn"));
            }
            if let Some(before) = ramp.follows.filter(|_| outline.has(item, "yaw") && !outline.has(item, "at")) {
                let straight_on = self.old.layout.ramps[before].end.within(self.old.layout.item_axes[item]).yaw;
                self.new.set_number(item, "yaw", 2.0 * straight_on - self.old.number(item, "yaw"));
            }
            self.mirror_triples(item, &["offset"]);
        } else if outline.kind(item) == "Group" && outline.value(Some(item), "mirror") == Some(true) {
            self.new.unset(Some(item), "mirror");
        } else if outline.kind(item) == "Group" {
            self.new.set(Some(item), "mirror", "true");
        } else if outline.has(item, "planes") || outline.kind(item) == "Entity" {
            // The order of a plane's points matters, and an entity has angles and items of its own.
            self.new.wrap(item, "Group(mirror: true, items: [", "])");
        } else {
            self.mirror_triples(item, &["offset", "at", "from", "to", "points", "velocity", "destination"]);
            if outline.has(item, "yaw") {
                self.new.set_number(item, "yaw", -self.old.number(item, "yaw"));
            }
        }
    }

    fn mirror_triples(&mut self, item: usize, names: &[&str]) {
        for name in names.iter().filter(|name| self.old.outline.has(item, name)) {
            self.new.change_triples(item, name, 1, |left| -left);
        }
    }

    /// What named a deleted ramp with `after` then follows the ramp before that one.
    fn delete(&mut self, item: usize) {
        let names = self.ramp_names_within(item);
        let later = self.old.items_within(item).end..self.old.outline.item_count();
        let followed = later.filter_map(|follower| Some((follower, self.name_in(follower, "after")?)));
        let followers: Vec<(usize, String)> = followed.filter(|(_, name)| names.contains(name)).collect();
        let heir = self.old.layout.ramps.iter().rfind(|ramp| ramp.item < item);
        if let (Some(heir), Some((_, first_name))) = (heir, followers.first()) {
            let heirs_name = self.name_in(heir.item, "name").unwrap_or_else(|| first_name.clone());
            self.new.set(Some(heir.item), "name", &quoted(&heirs_name));
            let others = followers.iter().filter(|(_, name)| *name != heirs_name).map(|(follower, _)| *follower);
            self.new.replace_in_each(others, "after", &quoted(&heirs_name));
        }
        self.new.remove(item);
    }

    fn name_in(&self, item: usize, field: &str) -> Option<String> {
        self.old.outline.value(Some(item), field)
    }

    fn ramp_names_within(&self, item: usize) -> BTreeSet<String> {
        let ramps = self.old.items_within(item).filter(|&inner| self.old.outline.kind(inner) == "Ramp");
        ramps.filter_map(|ramp| self.name_in(ramp, "name")).collect()
    }
}
