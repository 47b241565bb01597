//! The board's database, SQLite or PostgreSQL, through one set of statements.
//!
//! Every change is made in a transaction from `Writers::begin`, which takes the database's one write lock. So servers
//! that share a database write in turn, and what a transaction has read stays true until it commits.

mod backup;
mod bests;
mod carrying;
mod connection;
mod copies;
mod known_players;
mod lost_records;
mod moderation;
mod players;
mod points;
mod reading;
mod runs;
mod schema;
mod write_queue;

pub use backup::back_up;
pub use connection::{Database, IfMissing, postgres_url};
pub use known_players::Admission;
pub use runs::{Added, ProvedRun};
