//! What a map looks like. A `Level` holds none of it.

mod decoration;
mod describe;
mod effects;
mod light;
mod overlay;
mod sound;
mod space;
mod stand_in_sky;

pub(super) use decoration::add_decoration;
pub(crate) use decoration::is_shown;
pub(super) use describe::{describe, missing_files};
pub use effects::{BeamEnd, Effect, EffectShape, Glow, ParticleKind, Particles};
pub use light::{
    AmbientCube, AmbientSample, Lamp, LampKind, LightSwitch, Lighting, Lightmap, pattern_brightness, standard_pattern,
};
pub use overlay::{Decal, Overlay};
pub use sound::Sound;
pub use space::{Child, Leaf, Node, Space, VisibleSet};

use super::Appearance;
use crate::collision::{Bounds, Convex, EntityId, Pose, Vec3};
use crate::source::SearchPath;
use bevy::math::Vec2;
use serde::Deserialize;

/// Red, green and blue in sRGB, each from 0 to 1.
pub type Colour = [f32; 3];

/// The colours of the sky, the light and the grid that stands in for textures.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Theme {
    pub zenith: Colour,
    pub horizon: Colour,
    /// The sky below the horizon.
    pub nadir: Colour,
    pub sun: Colour,
    /// Towards the sun.
    pub sun_direction: [f32; 3],
    /// How thick the clouds and how bright the stars are, from 0 to 1.
    pub clouds: f32,
    pub stars: f32,
    /// The distance at which haze has taken half of a surface's colour.
    pub haze_distance: f32,
    pub ramp: Colour,
    pub floor: Colour,
    pub wall: Colour,
    pub grid: Colour,
    /// How much the grid's lines shine by their own light, from 0 to 1.
    pub grid_glow: f32,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            zenith: [0.13, 0.36, 0.78],
            horizon: [0.74, 0.86, 0.96],
            nadir: [0.25, 0.42, 0.62],
            sun: [1.0, 0.96, 0.86],
            sun_direction: [0.45, 0.35, 0.82],
            clouds: 0.5,
            stars: 0.0,
            haze_distance: 16_000.0,
            ramp: [0.13, 0.62, 0.80],
            floor: [0.86, 0.84, 0.78],
            wall: [0.42, 0.46, 0.55],
            grid: [1.0, 1.0, 1.0],
            grid_glow: 0.0,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    /// The path under `materials/`, in lower case and without its extension. Empty for the plain grid.
    pub name: String,
    /// Its average colour, for where it has no texture. Without one, the theme colours each face by its slope.
    pub tint: Option<Colour>,
    /// Drawn at full brightness, whatever the light.
    pub glows: bool,
    pub is_water: bool,
    /// The map's compiler found that it can be seen through.
    pub is_translucent: bool,
}

impl Material {
    pub(super) const SKY: &str = "tools/toolsskybox";

    /// Whether its faces show the sky, and hide what lies behind them.
    pub fn is_sky(&self) -> bool {
        self.name.starts_with(Self::SKY)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The place in the material's texture, in its pixels.
    pub texel: Vec2,
    /// The place in the face's lightmap, in its samples.
    pub luxel: Vec2,
    /// How much of a blended material's second texture shows, from 0 to 1.
    pub blend: f32,
}

/// A drawn piece of surface, in world space: a convex polygon, or a displacement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    /// The number by which overlays name it.
    pub id: u32,
    pub material: u32,
    /// The index of the entity that moves or hides it.
    pub entity: Option<EntityId>,
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
    pub lightmap: Option<Lightmap>,
    /// Whether it belongs to the 3D sky.
    pub in_sky_3d: bool,
}

/// A model placed in the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    /// Its path, in lower case.
    pub model: String,
    pub pose: Pose,
    pub scale: f32,
    pub skin: usize,
    /// In sRGB. An entity's tint is in its appearance.
    pub tint: [u8; 3],
    /// Where the map's light is sampled for it, if not where its model says.
    pub lighting_origin: Option<Vec3>,
    /// The number of the file that may hold its baked light.
    pub vertex_light: Option<usize>,
    /// The index of the entity that moves or hides it.
    pub entity: Option<EntityId>,
    pub in_sky_3d: bool,
    /// The map means it to be solid, and it is not, so it is drawn see-through.
    pub lacks_collision: bool,
}

/// A `linked_portal_door`: a rectangle that faces along its pose's X axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    pub entity: EntityId,
    pub pose: Pose,
    /// Across and up.
    pub half_size: Vec2,
}

/// Fog that thickens evenly from `start` to `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: Colour,
    pub start: f32,
    pub end: f32,
    /// The greatest density that it reaches, from 0 to 1.
    pub max_density: f32,
}

/// The 3D sky: a small scene, drawn enlarged about the world's origin and behind all else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky3d {
    pub origin: Vec3,
    pub scale: f32,
    pub fog: Option<Fog>,
    /// Whether a teleport leads into its room, which is then drawn at its own size too.
    pub is_played: bool,
}

impl Face {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// A convex polygon whose corners run counter-clockwise.
    pub(super) fn polygon(material: u32, vertices: Vec<Vertex>) -> Self {
        let triangles = (2..vertices.len() as u32).map(|corner| [0, corner - 1, corner]).collect();
        Self { material, vertices, triangles, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scenery {
    pub theme: Theme,
    pub materials: Vec<Material>,
    pub faces: Vec<Face>,
    pub lighting: Lighting,
    pub space: Space,
    pub props: Vec<Prop>,
    pub overlays: Vec<Overlay>,
    pub decals: Vec<Decal>,
    pub effects: Vec<Effect>,
    pub portals: Vec<Portal>,
    pub sounds: Vec<Sound>,
    /// How each of the map's entities starts, by its index.
    pub appearances: Vec<Appearance>,
    /// Each entity whose texture is switched, with the `env_texturetoggle` that does it.
    pub texture_toggles: Vec<(EntityId, EntityId)>,
    /// The name that the six pictures of the sky start with.
    pub sky: String,
    /// The fog of each controller, with its entity. The first is the one that a player starts with.
    pub fogs: Vec<(EntityId, Fog)>,
    pub sky_3d: Option<Sky3d>,
    /// Where its materials and models are.
    pub files: SearchPath,
}

impl Scenery {
    /// Draws every face of a convex shape in one material.
    pub fn add_convex(&mut self, convex: &Convex, material: Material, entity: Option<EntityId>) {
        let material = self.materials.iter().position(|known| *known == material).unwrap_or_else(|| {
            self.materials.push(material);
            self.materials.len() - 1
        }) as u32;
        for (plane, polygon) in convex.faces.iter().zip(&convex.polygons).filter(|(_, polygon)| !polygon.is_empty()) {
            let vertex = |&position| Vertex { position, normal: plane.normal, ..Vertex::default() };
            self.faces.push(Face { entity, ..Face::polygon(material, polygon.iter().map(vertex).collect()) });
        }
    }
}
