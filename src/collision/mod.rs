//! Convex solids, the world of them, and the exact hull trace. Rapier holds and searches the geometry.

mod bodies;
mod convex;
mod geometry;
mod neighbourhood;
mod scene;
mod solid;
mod world;

pub use bevy::math::Vec3;
pub use bodies::Bodies;
pub use convex::{Convex, ShapeError};
pub use geometry::{Bounds, Hull, Plane, Pose, rotation_from_angles, sin_cos_degrees};
pub use neighbourhood::Neighbourhood;
pub use scene::{Hit, Scene, Trace};
pub use solid::{Contents, SURFACE_GAP, Span};
pub use world::{Part, Shape, TriangleMesh, World};
