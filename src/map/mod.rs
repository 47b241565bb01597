//! One model of a map, and a loader for each format into it. Nothing downstream knows the format.

mod appearance;
mod bsp;
mod budget;
mod catalogue;
mod cvars;
mod displacement;
mod draft;
mod entity;
mod friction;
mod load;
mod model;
mod native;
mod patches;
mod progress;
mod props;
mod scenery;
mod shipped;
mod sniff;
mod vmf;
mod zone;
mod zone_file;

pub use appearance::{Appearance, RenderMode};
pub(crate) use catalogue::available_maps;
pub use entity::Entity;
pub use load::{LoadOptions, PlayerFiles, load, load_with_scenery};
pub use model::Map;
pub(crate) use model::{BrokenBrush, Format, StartIdentity};
pub use progress::Progress;
pub(crate) use scenery::{Colour, Face, Fog, Lightmap, Theme, Vertex};
pub use scenery::{Material, Prop, Scenery};
pub use shipped::SHIPPED_MAPS;
pub use zone::{Zone, ZoneKind, ZoneTarget};
pub(crate) use zone_file::zone_file_in;
pub use zone_file::{read_zones, save_zones};
