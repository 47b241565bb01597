//! One model of a map, and a loader for each format into it. Nothing downstream knows the format.

pub(crate) mod binary;
mod bsp;
mod budget;
mod catalogue;
mod displacement;
mod draft;
mod entity;
mod friction;
pub(crate) mod keyvalues;
mod load;
mod look;
mod model;
mod native;
mod patches;
mod progress;
mod props;
mod scenery;
mod search;
mod shipped;
mod sniff;
mod vmf;
pub(crate) mod vmt;
mod zone;
mod zone_file;

pub use catalogue::{MapEntry, available_maps};
pub use entity::{Entity, leading_number, leading_vector};
pub use load::{LoadOptions, load};
pub use look::{Backdrop, Colour, Face, Fog, Lightmap, Look, Material, Prop, Theme, Vertex};
pub use model::{BrokenBrush, Format, Map, StartIdentity};
pub use progress::Progress;
pub use search::SearchPath;
pub use shipped::SHIPPED_MAPS;
pub use zone::{Zone, ZoneKind, ZoneTarget};
pub use zone_file::{own_zones_path, read_zones, save_zones};
