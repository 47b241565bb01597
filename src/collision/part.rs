//! What a map hands over to be made solid.

use super::{Bounds, Contents, Convex, EntityId, Instance};
use bevy::math::Vec3;

/// Triangles that run counter-clockwise as seen from their front.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A brush, or one piece of a prop.
    Convex(Convex),
    /// A displacement.
    Mesh(TriangleMesh),
    /// A whole prop, of which the map has very many.
    Instance(Instance),
}

impl Shape {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(convex) => convex.bounds,
            Self::Mesh(mesh) => Bounds::around(mesh.vertices.iter().copied()),
            Self::Instance(instance) => instance.bounds,
        }
    }
}

/// One collider's worth of a map, in world space, where it stands when the map starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The number by which a mapper finds it: Hammer's solid id, or its position in the file.
    pub id: u32,
    pub shape: Shape,
    pub contents: Contents,
    /// The index of the entity that it belongs to, which may move it or switch it off.
    pub entity: Option<EntityId>,
    /// The friction of its material: 0.8 for ordinary ones.
    pub friction: f32,
    /// Whether it is a piece of a brush entity's physics hull, which a trace hits a little sooner than a brush.
    pub is_physics_hull: bool,
}

impl Part {
    pub const ORDINARY_FRICTION: f32 = 0.8;

    /// An ordinary solid brush of the world.
    pub fn solid(id: u32, shape: Shape) -> Self {
        Self {
            id,
            shape,
            contents: Contents::SOLID,
            entity: None,
            friction: Self::ORDINARY_FRICTION,
            is_physics_hull: false,
        }
    }
}
