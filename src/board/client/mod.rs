//! The player's side. All but a room's link and roster block, so the game calls them off its main thread.

mod identity;
mod link;
mod outbox;
mod remote;
mod roster;

pub use identity::{Identity, Player};
pub use link::{RoomEvent, RoomLink};
pub use outbox::{Delivery, Outbox};
pub use remote::{Remote, Setback};
pub use roster::{Roster, Sighting};
