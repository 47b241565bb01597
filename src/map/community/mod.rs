//! What the community's servers add to a map, as the library stores it.

mod index;
mod installation;
mod lookup;
mod setup;

pub use index::Index;
pub(crate) use index::{Build, KnownMap, is_map_name};
pub use installation::Installation;
pub(super) use lookup::{FoundSetup, ListedBuild, find_setup, or_tell_the_player};
pub use setup::{ServerSetup, StripperFile, ZoneSet};
