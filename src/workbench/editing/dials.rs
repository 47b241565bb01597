//! The numbers of an item that can be typed, and the handles by which they are dragged.

use super::edit::Placing;
use super::version::Version;
use crate::collision::{Vec3, rotation_from_angles, sin_cos_degrees};
use crate::map::ZoneKind;
use crate::map::native::{Axes, LaidRamp, Role};
use bevy::math::Ray3d;

/// A handle cannot be dragged from nearer to its own line than the angle with this squared sine.
const MOST_END_ON: f32 = 0.005;
/// How far from its pivot the handle of an angle is taken to be, where the item has no length.
const LEVER: f32 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Field(&'static str),
    /// One number of a triple.
    Part(&'static str, usize),
    /// Where the whole item is along an axis, whichever fields say that.
    Place(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Distance,
    Degrees,
    Seconds,
    Speed,
    Count,
}

impl Unit {
    /// `grid` is the step of a distance.
    pub fn step(self, grid: f32) -> f32 {
        match self {
            Self::Distance => grid,
            Self::Degrees | Self::Count => 1.0,
            Self::Seconds => 0.05,
            Self::Speed => 10.0,
        }
    }

    pub fn snapped(self, value: f32, grid: f32) -> f32 {
        (value / self.step(grid)).round() * self.step(grid)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dial {
    /// The three of a triple share it.
    pub label: &'static str,
    pub property: Property,
    pub unit: Unit,
    pub value: f32,
    pub handle: Option<Handle>,
}

/// In the map's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub origin: Vec3,
    /// How it moves as the value rises by 1.
    pub per_unit: Vec3,
    /// The way that it sticks out.
    pub outward: Vec3,
}

impl Dial {
    fn new(label: &'static str, property: Property, unit: Unit, value: f32) -> Self {
        Self { label, property, unit, value, handle: None }
    }

    /// One whose field has its label for a name.
    fn field(name: &'static str, unit: Unit, value: f32) -> Self {
        Self::new(name, Property::Field(name), unit, value)
    }

    fn held_at(self, origin: Vec3, per_unit: Vec3) -> Self {
        Self { handle: Some(Handle { origin, per_unit, outward: per_unit.normalize_or_zero() }), ..self }
    }

    fn sticking_out_backwards(self) -> Self {
        Self { handle: self.handle.map(|handle| Handle { outward: -handle.outward, ..handle }), ..self }
    }

    /// The value after the pointer has taken the handle along one ray, and has come to another.
    pub fn dragged(&self, from: Ray3d, to: Ray3d) -> Option<f32> {
        let handle = self.handle?;
        let moved = handle.nearest_to(to)? - handle.nearest_to(from)?;
        Some(self.value + moved / handle.per_unit.length())
    }
}

impl Handle {
    /// How far along its line it comes nearest to a ray.
    fn nearest_to(self, ray: Ray3d) -> Option<f32> {
        let along = self.per_unit.try_normalize()?;
        let from_the_eye = self.origin - ray.origin;
        let cos = along.dot(*ray.direction);
        let sin_squared = 1.0 - cos * cos;
        let distance = (cos * ray.direction.dot(from_the_eye) - along.dot(from_the_eye)) / sin_squared;
        let is_ahead = ray.direction.dot(from_the_eye + along * distance) > 0.0;
        (sin_squared > MOST_END_ON && is_ahead).then_some(distance)
    }
}

impl Version {
    pub fn dials(&self, item: usize) -> Vec<Dial> {
        let axes = self.layout.item_axes[item];
        if let Some(ramp) = self.ramp_of(item) {
            return [self.placing_dials(ramp, axes), self.shape_dials(ramp, axes)].concat();
        }
        let mut dials = Vec::new();
        if let Some(place) = self.place_of(item) {
            dials.extend(place_dials(place, self.pivot_of(item), axes));
        }
        if self.outline.has(item, "from") {
            dials.extend(self.corner_dials(item, axes));
        }
        match (self.outline.kind(item), self.volume_of(item).map(|volume| volume.role)) {
            ("Group" | "Spawn", _) => dials.push(self.yaw_dial(item, axes)),
            ("Booster", _) => dials.extend(self.triple_dials(item, "velocity", Unit::Speed)),
            (_, Some(Role::Zone(kind))) => dials.extend(self.zone_dials(item, kind)),
            _ => {}
        }
        dials
    }

    pub(super) fn number(&self, item: usize, name: &str) -> f32 {
        self.outline.value(Some(item), name).unwrap_or_default()
    }

    fn triple(&self, item: usize, name: &str) -> Vec3 {
        Vec3::from_array(self.outline.value(Some(item), name).unwrap_or_default())
    }

    /// The fields whose numbers all change when the item is moved.
    pub(super) fn place_fields(&self, item: usize) -> &'static [&'static str] {
        let has = |name: &str| self.outline.has(item, name);
        let is_a_start = matches!(
            self.volume_of(item).map(|volume| volume.role),
            Some(Role::Zone(ZoneKind::Start | ZoneKind::Stage))
        );
        match self.outline.kind(item) {
            "Ramp" | "Group" if has("offset") => &["offset"],
            "Group" => &["at"],
            "Brush" if has("points") => &["points"],
            "Brush" => &["planes"],
            _ if is_a_start && has("destination") => &["from", "to", "destination"],
            _ if has("from") => &["from", "to"],
            _ if has("at") => &["at"],
            _ => &[],
        }
    }

    pub(super) fn place_of(&self, item: usize) -> Option<Vec3> {
        match *self.place_fields(item).first()? {
            "points" | "planes" => Some(self.volume_of(item)?.bounds.min),
            name => Some(self.triple(item, name)),
        }
    }

    fn pivot_of(&self, item: usize) -> Vec3 {
        match self.volume_of(item) {
            Some(volume) => volume.axes.pose.apply(volume.bounds.centre()),
            None => self.layout.item_axes[item].pose.apply(self.triple(item, "at")),
        }
    }

    fn triple_dials(&self, item: usize, name: &'static str, unit: Unit) -> [Dial; 3] {
        let triple = self.triple(item, name);
        [0, 1, 2].map(|axis| Dial::new(name, Property::Part(name, axis), unit, triple[axis]))
    }

    /// Each has its handle in the middle of the side that it moves.
    fn corner_dials(&self, item: usize, axes: Axes) -> Vec<Dial> {
        let middle = self.triple(item, "from").midpoint(self.triple(item, "to"));
        let mut dials = Vec::new();
        for name in ["from", "to"] {
            for (axis, dial) in self.triple_dials(item, name, Unit::Distance).into_iter().enumerate() {
                let outwards = dial.value - middle[axis];
                let side = axes.pose.apply(middle + Vec3::AXES[axis] * outwards);
                let dial = dial.held_at(side, axes.pose.rotation.col(axis));
                dials.push(if outwards < 0.0 { dial.sticking_out_backwards() } else { dial });
            }
        }
        dials
    }

    fn yaw_dial(&self, item: usize, axes: Axes) -> Dial {
        let yaw = self.number(item, "yaw");
        let turned = axes.pose.rotation * rotation_from_angles(Vec3::Y * yaw);
        let handle = self.pivot_of(item) + turned.x_axis * LEVER;
        Dial::field("yaw", Unit::Degrees, yaw).held_at(handle, turned.y_axis * LEVER.to_radians())
    }

    fn zone_dials(&self, item: usize, kind: ZoneKind) -> Vec<Dial> {
        let dial = |name, unit| Dial::field(name, unit, self.number(item, name));
        let mut dials = vec![dial("track", Unit::Count)];
        if matches!(kind, ZoneKind::Stage | ZoneKind::Checkpoint) {
            dials.push(dial("number", Unit::Count));
        }
        if matches!(kind, ZoneKind::Start | ZoneKind::Stage) {
            dials.push(dial("yaw", Unit::Degrees));
        }
        if self.outline.has(item, "destination") {
            dials.extend(self.triple_dials(item, "destination", Unit::Distance));
        }
        dials
    }

    fn placing_dials(&self, ramp: &LaidRamp, axes: Axes) -> Vec<Dial> {
        let item = ramp.item;
        let before = ramp.follows.map(|before| &self.layout.ramps[before]);
        let place = self.place_of(item).unwrap_or_default();
        match (self.placing_of(item), before) {
            (Placing::Fixed, _) => place_dials(place, ramp.start.ridge, axes).to_vec(),
            (Placing::Offset, Some(before)) => {
                let along_the_ramp_before = axes.moved(Vec3::ZERO, axes.own_yaw(before.end.yaw));
                place_dials(place, ramp.start.ridge, along_the_ramp_before).to_vec()
            }
            (Placing::Flight, Some(before)) => {
                let a_second_on = ramp.start.direction() * before.speed_at_end();
                let dial = Dial::field("flight", Unit::Seconds, self.number(item, "flight"));
                vec![dial.held_at(ramp.start.ridge, a_second_on).sticking_out_backwards()]
            }
            _ => Vec::new(),
        }
    }

    fn shape_dials(&self, ramp: &LaidRamp, axes: Axes) -> Vec<Dial> {
        let start = ramp.start.within(axes);
        let end = ramp.end.within(axes);
        let length = self.number(ramp.item, "length");
        let left_at = |yaw: f32| axes.pose.rotation * rotation_from_angles(Vec3::Y * yaw).y_axis;
        // An even curve's end swings half as far as a straight ramp's does.
        let swing = (length / 2.0).to_radians();
        let middle = |depth: f32| {
            let last = ramp.sections.len() - 1;
            ramp.on_face(last / 2, depth).midpoint(ramp.on_face(last.div_ceil(2), depth))
        };
        let outwards = (middle(1.0) - middle(0.0)).with_z(0.0).normalize_or_zero();
        let (sin, _) = sin_cos_degrees(start.angle);
        let foot_a_degree = -outwards * (start.height / (sin * sin)).to_radians();

        let degrees = |name, value| Dial::field(name, Unit::Degrees, value);
        let mut dials = vec![
            Dial::field("length", Unit::Distance, length).held_at(ramp.end.ridge, ramp.end.direction()),
            Dial::field("height", Unit::Distance, start.height).held_at(middle(1.0), Vec3::NEG_Z),
            degrees("angle", start.angle).held_at(middle(1.0), foot_a_degree).sticking_out_backwards(),
            degrees("turn", end.yaw - start.yaw).held_at(ramp.end.ridge, left_at(end.yaw) * swing),
            degrees("bend", start.pitch - end.pitch).held_at(ramp.end.ridge, Vec3::Z * swing),
        ];
        if !ramp.is_joined {
            dials.push(degrees("yaw", start.yaw).held_at(middle(0.0), left_at(start.yaw) * swing));
            dials
                .push(degrees("pitch", start.pitch).held_at(middle(0.0), Vec3::NEG_Z * swing).sticking_out_backwards());
        }
        dials.push(Dial::field("speed", Unit::Speed, ramp.speed_at_end().round()));
        dials
    }
}

fn place_dials(place: Vec3, pivot: Vec3, axes: Axes) -> [Dial; 3] {
    let dial = |axis: usize| Dial::new("place", Property::Place(axis), Unit::Distance, place[axis]);
    [0, 1, 2].map(|axis| dial(axis).held_at(pivot, axes.pose.rotation.col(axis)))
}
