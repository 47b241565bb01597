//! The stable interface: what a bot or a training loop needs, in plain arrays and with none of the internal types.

mod level;
mod replay;
mod simulation;

pub use level::{LevelOptions, load_level};
pub use replay::Replay;
pub use simulation::{Clock, Trace};
