//! What the community's servers add to a map, as the library stores it.

mod fit;
mod installation;
mod setup;

pub(super) use fit::check_fit;
pub use installation::Installation;
pub use setup::{ServerSetup, StripperFile, ZoneSet};
