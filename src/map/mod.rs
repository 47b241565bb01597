//! One model of a map, and a loader for each format into it. Nothing downstream knows the format.

mod catalogue;
mod displacement;
mod draft;
mod entity;
pub(crate) mod keyvalues;
mod load;
mod look;
mod model;
mod native;
mod progress;
mod search;
mod shipped;
mod sniff;
mod vmf;
mod zone;

pub use catalogue::{MapEntry, available_maps};
pub use entity::{Entity, leading_number, leading_vector};
pub use load::{LoadOptions, load};
pub use look::{Face, Look, Material, Theme, Vertex};
pub use model::{BrokenBrush, Format, Map, StartIdentity};
pub use progress::Progress;
pub use shipped::SHIPPED_MAPS;
pub use zone::{Zone, ZoneKind, ZoneTarget};
