//! One model of a map, and a loader for each format into it. Nothing downstream knows the format.

mod entity;
mod load;
mod look;
mod model;
mod native;
mod zone;

pub use entity::{Entity, leading_number};
pub use load::{LoadOptions, load};
pub use look::{Face, Look, Material, Theme, Vertex};
pub use model::{BrokenBrush, Format, Map, StartIdentity};
pub use zone::{Zone, ZoneKind, ZoneTarget};
