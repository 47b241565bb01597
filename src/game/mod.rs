//! The game as a pure function: [`Simulation::step`] takes the player, the map's entities and the timer one tick on.

mod avatar;
mod course;
mod entities;
mod event;
mod level;
mod on_foot;
mod program;
mod random;
mod saved_state;
mod simulation;
mod spawn;
mod state;
mod support;
mod tick;
mod timer;
mod touch;
mod zone_effects;
mod zone_fit;
mod zones;

pub use event::{Event, Split};
pub use level::Level;
#[cfg(feature = "client")]
pub(crate) use program::DEEPEST_PORTAL;
pub use random::Random;
pub use saved_state::SavedState;
pub use simulation::{Simulation, Start};
pub use spawn::Placement;
pub(crate) use support::Support;
pub use timer::Phase;
pub(crate) use timer::{Finished, Timer};
