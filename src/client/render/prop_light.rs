//! The light on a prop: what the compiler baked for its vertices, or else the ambient light and the lamps that reach it.

use super::face_search::FaceSearch;
use super::material::Blending;
use super::surfaces::Surfaces;
use crate::collision::Bounds;
use crate::files::{Error, Result, limits};
use crate::map::scenery::{AmbientCube, Face, Lamp, LampKind, Prop, Scenery};
use crate::source::mdl::Model;
use crate::source::vhv::VertexLight;
use bevy::math::Vec3;

/// Of the lamps that would light a prop most, so many are tested for a clear line.
const LAMPS_TESTED: usize = 16;
const FAINTEST: f32 = 0.002;

/// A colour for each vertex of each of the model's meshes. Nothing if the map baked none for this prop.
pub fn baked(prop: &Prop, model: &Model, scenery: &Scenery) -> Result<Option<Vec<Vec<[u8; 4]>>>> {
    let Some(number) = prop.vertex_light else { return Ok(None) };
    let [plain, hdr] = ["sp", "sp_hdr"].map(|stem| format!("{stem}_{number}.vhv"));
    let path = if scenery.lighting.is_hdr && scenery.files.has(&hdr) { hdr } else { plain };
    let Some(file) = scenery.files.read(&path).transpose()? else { return Ok(None) };
    let light = VertexLight::parse(&file).map_err(|error| error.in_file(&path))?;
    // The player's copy of the game may have another build of the model than the mapper's had.
    if light.checksum != model.checksum {
        return Ok(None);
    }
    let colours = model.meshes.iter().map(|mesh| {
        let colours = mesh.vertices.iter().map(|vertex| light.colour(vertex.strip_group, vertex.corner));
        colours.map(|colour| colour.map(|[red, green, blue]| [red, green, blue, u8::MAX])).collect()
    });
    let damaged = || Error::new("it has fewer vertices than its model").in_file(&path);
    colours.collect::<Option<_>>().ok_or_else(damaged).map(Some)
}

pub struct Lamps<'a> {
    surfaces: &'a Surfaces<'a>,
    search: &'a FaceSearch<'a>,
    /// Those that are on when the map starts.
    lit: Vec<&'a Lamp>,
}

impl<'a> Lamps<'a> {
    pub fn new(surfaces: &'a Surfaces<'a>, search: &'a FaceSearch<'a>) -> Self {
        let Scenery { lighting, appearances, .. } = surfaces.scenery;
        let off = lighting.switches.iter().filter(|switch| !appearances[switch.entity as usize].is_on());
        let off = off.fold(0u64, |styles, switch| styles | 1 << switch.style);
        let is_lit = |lamp: &&Lamp| off.checked_shr(lamp.style.into()).unwrap_or(0) & 1 == 0;
        Self { surfaces, search, lit: lighting.lamps.iter().filter(is_lit).collect() }
    }

    /// The light around a prop that fills `bounds`. Nothing for a map without baked light.
    pub fn ambient_cube(&self, lighting_origin: Vec3, bounds: Bounds) -> Option<AmbientCube> {
        const NEARBY: f32 = 64.0;
        let Scenery { space, lighting, .. } = self.surfaces.scenery;
        // A prop is often sunk into the ground, where there is no light.
        let places = [lighting_origin, bounds.centre(), bounds.centre().with_z(bounds.max.z)];
        let point = places.into_iter().find(|place| space.cluster_at(*place).is_some()).unwrap_or(lighting_origin);
        let in_its_leaf = space.ambient_light(point, Bounds::around([point]));
        let ambient = in_its_leaf.or_else(|| space.ambient_light(point, bounds.grown(Vec3::splat(NEARBY))));
        let mut cube = ambient.filter(|_| !lighting.samples.is_empty())?;
        let mut shining: Vec<_> = self.lit.iter().map(|lamp| (light_from(lamp, point), *lamp)).collect();
        shining.retain(|(light, _)| light.max_element() > FAINTEST && light.is_finite());
        let strength =
            |(light, lamp): &(Vec3, &Lamp)| if lamp.kind == LampKind::Sun { f32::MAX } else { light.max_element() };
        shining.sort_unstable_by(|a, b| strength(b).total_cmp(&strength(a)));
        for (light, lamp) in shining.into_iter().take(LAMPS_TESTED) {
            let Some(towards) = self.clear_line(point, lamp) else { continue };
            let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            cube.iter_mut().zip(sides).for_each(|(sum, side)| *sum += light * side.dot(towards).max(0.0));
        }
        Some(cube)
    }

    /// The direction to a lamp, unless the world is in the way.
    fn clear_line(&self, point: Vec3, lamp: &Lamp) -> Option<Vec3> {
        /// A lamp may hang a little inside its ceiling.
        const CLEARANCE: f32 = 2.0;
        let (towards, distance) = match lamp.kind {
            LampKind::Sun => (-lamp.direction, 4.0 * limits::COORDINATE),
            _ => (lamp.origin - point).normalize_and_length(),
        };
        let casts_shadow = |face: &Face| {
            face.entity.is_none() && self.surfaces.surfaces[face.material as usize].file.blending == Blending::Opaque
        };
        let hit = self.search.first_hit(point, towards, distance - CLEARANCE, casts_shadow);
        let is_sky = |face: &Face| self.surfaces.materials[face.material as usize].is_sky();
        hit.is_none_or(|(face, _)| lamp.kind == LampKind::Sun && is_sky(face)).then_some(towards)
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
            ((facing - outer) / (inner - outer).max(f32::EPSILON)).clamp(0.0, 1.0).powf(exponent.max(1.0)) * facing
        }
    };
    let distance = distance.max(1.0);
    lamp.intensity * share / lamp.falloff.dot(Vec3::new(1.0, distance, distance * distance))
}
