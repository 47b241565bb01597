//! A map's text at one moment, with what can be asked of it.

use crate::collision::{Bounds, Hull, Mat3, Vec3};
use crate::files::{Result, decode_text};
use crate::game::Placement;
use crate::map::ZoneKind;
use crate::map::native::{LaidRamp, Layout, Outline, RIDE_DEPTH, Role, StageId, Volume, lay_out};
use crate::movement::View;
use crate::workbench::faces::touching_corner;
use bevy::math::Ray3d;

/// Farther than anything in a map is from the camera.
const PICKING_REACH: f32 = 200_000.0;
/// A dropped rider looks this many degrees below the way that they go.
const DOWNWARD_GLANCE: f32 = 5.0;

pub struct Version {
    pub outline: Outline,
    pub layout: Layout,
}

/// Where to put the author, to ride up to an item.
pub struct DropIn {
    pub stage: StageId,
    /// With their velocity. Without it, they begin at the stage's start.
    pub on_ramp: Option<(Placement, Vec3)>,
}

impl Version {
    /// Fails as loading the text would, but for the faults that only building its solids shows.
    pub fn of(text: String) -> Result<Self> {
        let layout = lay_out(&decode_text(text.as_bytes()))?;
        Ok(Self { outline: Outline::of(text), layout })
    }

    pub fn text(&self) -> &str {
        &self.outline.text
    }

    /// Of an item with copies, the first.
    pub fn ramp_of(&self, item: usize) -> Option<&LaidRamp> {
        self.layout.ramps.iter().find(|ramp| ramp.item == item)
    }

    pub fn volume_of(&self, item: usize) -> Option<&Volume> {
        self.layout.volumes.iter().find(|volume| volume.item == item)
    }

    /// The items that it is made of, itself included.
    pub fn items_within(&self, item: usize) -> std::ops::Range<usize> {
        item..self.outline.item_after(item)
    }

    /// In the map's axes. Empty for an item that has no place.
    pub fn bounds_of(&self, item: usize) -> Bounds {
        let within = self.items_within(item);
        let ramps = self.layout.ramps.iter().filter(|ramp| within.contains(&ramp.item));
        let volumes = self.layout.volumes.iter().filter(|volume| within.contains(&volume.item));
        let ramp_corners = ramps.flat_map(|ramp| ramp.sections.as_flattened().iter().copied());
        Bounds::around(ramp_corners.chain(volumes.flat_map(Volume::corners)))
    }

    /// The items that a ray meets, the nearest first. A net is never one, since it would be behind every click.
    pub fn items_along(&self, ray: Ray3d) -> Vec<usize> {
        let mut met: Vec<(f32, usize)> = Vec::new();
        for ramp in &self.layout.ramps {
            let distances = triangles_of(ramp).filter_map(|triangle| distance_to_triangle(ray, triangle));
            met.extend(distances.reduce(f32::min).map(|distance| (distance, ramp.item)));
        }
        for volume in self.layout.volumes.iter().filter(|volume| volume.role != Role::Zone(ZoneKind::Respawn)) {
            let share = volume.share_to(ray.origin, ray.get_point(PICKING_REACH)).filter(|&share| share > 0.0);
            met.extend(share.map(|share| (share * PICKING_REACH, volume.item)));
        }
        met.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut items = Vec::new();
        for (_, item) in met {
            if !items.contains(&item) {
                items.push(item);
            }
        }
        items
    }

    /// Onto the ramp before an item, at the speed that the flight rule gives there. A first ramp is ridden from the
    /// start, unless it has a speed of its own.
    pub fn drop_in_before(&self, item: usize, hull: Hull) -> Option<DropIn> {
        let ramp = match self.ramp_of(item) {
            Some(own @ LaidRamp { follows: None, has_own_speed: true, .. }) => own,
            Some(&LaidRamp { follows: None, stage, .. }) => return Some(DropIn { stage, on_ramp: None }),
            Some(own) => &self.layout.ramps[own.follows?],
            None => self.layout.ramps.iter().rfind(|ramp| ramp.item < item)?,
        };
        let point = ramp.on_face(0, RIDE_DEPTH).midpoint(ramp.on_face(1, RIDE_DEPTH));
        let point = ramp.on_face(0, RIDE_DEPTH).move_towards(point, hull.reach.x * 4.0);
        let normal = ramp.normal(0);
        let origin = point - touching_corner(hull, normal) + normal;
        let along = (ramp.on_face(1, RIDE_DEPTH) - ramp.on_face(0, RIDE_DEPTH)).normalize_or_zero();
        let view = View { pitch: ramp.start.pitch + DOWNWARD_GLANCE, yaw: ramp.start.yaw };
        let velocity = along * ramp.energy.speed_at(point.z);
        Some(DropIn { stage: ramp.stage, on_ramp: Some((Placement { origin, view }, velocity)) })
    }
}

/// Its two faces and its two ends.
fn triangles_of(ramp: &LaidRamp) -> impl Iterator<Item = [Vec3; 3]> + '_ {
    let faces = ramp.sections.array_windows().flat_map(|[near, far]| {
        [1, 2].into_iter().flat_map(|foot| [[near[0], near[foot], far[0]], [far[0], near[foot], far[foot]]])
    });
    faces.chain(ramp.sections.first().copied()).chain(ramp.sections.last().copied())
}

fn distance_to_triangle(ray: Ray3d, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let solution = Mat3::from_cols(b - a, c - a, -*ray.direction).inverse() * (ray.origin - a);
    let [towards_b, towards_c, distance] = solution.to_array();
    let is_inside = towards_b >= 0.0 && towards_c >= 0.0 && towards_b + towards_c <= 1.0;
    (is_inside && distance > 0.0).then_some(distance)
}
