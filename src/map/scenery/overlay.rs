//! Pictures laid on faces: overlays, which name their faces, and decals, which stick to whatever is near.

use crate::collision::{EntityId, Vec3};
use crate::map::Entity;
use crate::source::keyvalues::leading_number;
use bevy::math::Vec2;

#[derive(Clone, Debug, PartialEq)]
pub struct Overlay {
    pub material: u32,
    pub corners: [Vec3; 4],
    /// Where in the texture the first corner lies, and the third.
    pub uv_range: [Vec2; 2],
    /// It is projected along this.
    pub normal: Vec3,
    /// The ids of the faces that it lies on.
    pub faces: Vec<u32>,
    /// From 0 to 3. A higher one lies on top.
    pub order: u8,
}

/// Its size is that of its texture, times the material's `$decalscale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    pub material: u32,
    pub origin: Vec3,
    pub entity: EntityId,
}

impl Overlay {
    pub const HIGHEST_ORDER: u8 = 3;

    /// A source map's `info_overlay`.
    pub(super) fn of(entity: &Entity, material: u32) -> Self {
        let [origin, u, v] = ["basisorigin", "basisu", "basisv"].map(|key| entity.vector(key));
        let corner = |key| origin + u * entity.vector(key).x + v * entity.vector(key).y;
        Self {
            material,
            corners: ["uv0", "uv1", "uv2", "uv3"].map(corner),
            uv_range: [["startu", "startv"], ["endu", "endv"]].map(|keys| keys.map(|key| entity.number(key)).into()),
            normal: entity.vector("basisnormal"),
            faces: entity.text("sides").split_whitespace().map(|id| leading_number(id) as u32).collect(),
            order: (entity.number("renderorder") as u8).min(Self::HIGHEST_ORDER),
        }
    }
}
