//! The player's side. `Remote`, `Outbox` and `Identity` wait for the network or the disk, so the game calls them off
//! its main thread. `RoomLink` and `Roster` never wait.

mod discovery;
mod identity;
mod link;
mod map_download;
mod outbox;
mod remote;
mod roster;

pub use discovery::{FoundServer, look_for_servers};
pub use identity::{Identity, Player};
pub use link::{RoomEvent, RoomLink};
pub use outbox::{Delivery, Outbox};
pub use remote::{Remote, RemoteError};
pub use roster::{Roster, Sighting};
