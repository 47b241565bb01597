//! Convex solids, the world of them, and the exact hull trace. Rapier holds and searches the geometry.

mod bodies;
mod clusters;
mod collider;
mod convex;
mod geometry;
mod glide;
mod ids;
mod instance;
mod mount;
mod neighbourhood;
mod part;
mod scene;
mod solid;
mod world;

pub(crate) use bevy::math::Mat3;
pub use bevy::math::Vec3;
pub use bodies::Bodies;
pub use convex::Convex;
pub(crate) use convex::ShapeError;
pub(crate) use geometry::sin_cos_degrees;
pub use geometry::{Bounds, Hull, Plane, Pose, rotation_from_angles};
pub use glide::{Glide, GlidePath, Glides};
pub use ids::{ActorId, EntityId, SolidId};
pub use instance::Instance;
pub use mount::{Motion, Mount};
pub use neighbourhood::Neighbourhood;
pub use part::{Part, Shape, TriangleMesh};
pub(crate) use scene::{Hit, Obstruction};
pub use scene::{Scene, Trace};
pub use solid::Contents;
pub(crate) use solid::{SURFACE_GAP, Span};
pub use world::World;
