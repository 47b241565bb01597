//! The timer: its state, where it starts and stops, and the limits on speed at a start.

mod clock;
mod progress;
mod start_limits;

pub use clock::Phase;
pub(crate) use clock::{Finished, Timer};
pub(super) use clock::{Timing, ZoneSpan};
