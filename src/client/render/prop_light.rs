//! The light on a prop: what the compiler baked for its vertices, or else the ambient light and the lamps near it.

use super::face_search::FaceSearch;
use super::material::Blending;
use super::surfaces::Surfaces;
use crate::collision::Bounds;
use crate::files::{Error, Result, limits};
use crate::map::scenery::{AmbientCube, Face, Lamp, LampKind, Prop, Scenery};
use crate::source::mdl::Model;
use crate::source::vhv::VertexLight;
use bevy::math::Vec3;

/// Only so many of the lamps that would light a prop most are tested for a clear line.
const LAMPS_TESTED: usize = 16;
/// A lamp that gives less light than this is ignored.
const FAINTEST: f32 = 0.002;

/// A colour for each vertex of each of a model's meshes.
pub type BakedLight = Vec<Vec<[u8; 4]>>;

/// Nothing if the map baked no light for this prop.
pub fn baked(prop: &Prop, model: &Model, scenery: &Scenery) -> Result<Option<BakedLight>> {
    let Some(number) = prop.vertex_light else { return Ok(None) };
    let hdr_path = format!("sp_hdr_{number}.vhv");
    let path =
        if scenery.lighting.is_hdr && scenery.files.has(&hdr_path) { hdr_path } else { format!("sp_{number}.vhv") };
    let Some(file) = scenery.files.read(&path).transpose()? else { return Ok(None) };
    let light = VertexLight::parse(&file).map_err(|error| error.in_file(&path))?;
    // The player's copy of the game may have another build of the model than the mapper's had.
    if light.checksum != model.checksum {
        return Ok(None);
    }
    let mut meshes = Vec::new();
    for mesh in &model.meshes {
        let mut colours = Vec::with_capacity(mesh.vertices.len());
        for vertex in &mesh.vertices {
            let Some([red, green, blue]) = light.colour(vertex.strip_group, vertex.corner) else {
                return Err(Error::new("it has fewer vertices than its model").in_file(&path));
            };
            colours.push([red, green, blue, u8::MAX]);
        }
        meshes.push(colours);
    }
    Ok(Some(meshes))
}

/// A lamp, and the light that it would cast on some point.
#[derive(Clone, Copy)]
struct Shining<'a> {
    lamp: &'a Lamp,
    light: Vec3,
}

impl Shining<'_> {
    /// The sun outranks every lamp.
    fn rank(&self) -> f32 {
        if self.lamp.kind == LampKind::Sun { f32::MAX } else { self.light.max_element() }
    }
}

/// Lights the props that have no baked light.
pub struct Lamps<'a> {
    surfaces: &'a Surfaces<'a>,
    search: &'a FaceSearch<'a>,
    /// Those that are on when the map starts.
    lit: Vec<&'a Lamp>,
}

impl<'a> Lamps<'a> {
    pub fn new(surfaces: &'a Surfaces<'a>, search: &'a FaceSearch<'a>) -> Self {
        let Scenery { lighting, appearances, .. } = surfaces.scenery;
        let mut is_style_off = [false; 1 << u8::BITS];
        for switch in &lighting.switches {
            if !appearances[switch.entity.index()].is_on() {
                is_style_off[usize::from(switch.style)] = true;
            }
        }
        let lit = lighting.lamps.iter().filter(|lamp| !is_style_off[usize::from(lamp.style)]).collect();
        Self { surfaces, search, lit }
    }

    /// The light around a prop that fills `bounds`. Nothing for a map without baked light.
    pub fn ambient_cube(&self, lighting_origin: Vec3, bounds: Bounds) -> Option<AmbientCube> {
        /// How far round a prop ambient light is looked for, if its own leaf has none.
        const NEARBY: f32 = 64.0;
        let Scenery { space, lighting, .. } = self.surfaces.scenery;
        if lighting.samples.is_empty() {
            return None;
        }
        // A prop is often sunk into the ground, where there is no light.
        let places = [lighting_origin, bounds.centre(), bounds.centre().with_z(bounds.max.z)];
        let point = places.into_iter().find(|place| space.cluster_at(*place).is_some()).unwrap_or(lighting_origin);
        let in_its_leaf = space.ambient_light(point, Bounds::around([point]));
        let mut cube = in_its_leaf.or_else(|| space.ambient_light(point, bounds.grown(Vec3::splat(NEARBY))))?;

        for Shining { lamp, light } in self.strongest_at(point) {
            let Some(towards_lamp) = self.clear_line(point, lamp) else { continue };
            let side_normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            for (side, normal) in cube.iter_mut().zip(side_normals) {
                *side += light * normal.dot(towards_lamp).max(0.0);
            }
        }
        Some(cube)
    }

    /// The lamps that would light a point most if nothing were in the way, strongest first.
    fn strongest_at(&self, point: Vec3) -> Vec<Shining<'a>> {
        let mut shining: Vec<_> =
            self.lit.iter().map(|&lamp| Shining { lamp, light: light_from(lamp, point) }).collect();
        shining.retain(|Shining { light, .. }| light.max_element() > FAINTEST && light.is_finite());
        shining.sort_unstable_by(|a, b| b.rank().total_cmp(&a.rank()));
        shining.truncate(LAMPS_TESTED);
        shining
    }

    /// The direction to a lamp, unless the world is in the way.
    fn clear_line(&self, point: Vec3, lamp: &Lamp) -> Option<Vec3> {
        /// A lamp may hang a little inside its ceiling.
        const CLEARANCE: f32 = 2.0;
        /// Further than across any map.
        const SUN_DISTANCE: f32 = 4.0 * limits::COORDINATE;
        let (towards, distance) = match lamp.kind {
            LampKind::Sun => (-lamp.direction, SUN_DISTANCE),
            _ => (lamp.origin - point).normalize_and_length(),
        };
        let casts_shadow = |face: &Face| {
            face.entity.is_none() && self.surfaces.surface(face.material).file.blending == Blending::Opaque
        };
        let is_clear = match self.search.first_hit(point, towards, distance - CLEARANCE, casts_shadow) {
            None => true,
            // The sun shines through the sky's faces.
            Some((face, _)) => lamp.kind == LampKind::Sun && self.surfaces.material(face.material).is_sky(),
        };
        if is_clear { Some(towards) } else { None }
    }
}

/// What falls on a point that faces the lamp, with nothing in the way.
fn light_from(lamp: &Lamp, point: Vec3) -> Vec3 {
    let (away, distance) = (point - lamp.origin).normalize_and_length();
    let facing = lamp.direction.dot(away);
    let share = match lamp.kind {
        LampKind::Sun => return lamp.intensity,
        _ if distance > lamp.reach => 0.0,
        LampKind::Point => 1.0,
        LampKind::Surface => facing.max(0.0),
        LampKind::Spot { inner, outer, exponent } => {
            // 0 outside the outer cone, and 1 inside the inner one.
            let into_cone = ((facing - outer) / (inner - outer).max(f32::EPSILON)).clamp(0.0, 1.0);
            into_cone.powf(exponent.max(1.0)) * facing
        }
    };
    let distance = distance.max(1.0);
    let attenuation = lamp.falloff.dot(Vec3::new(1.0, distance, distance * distance));
    lamp.intensity * share / attenuation
}
