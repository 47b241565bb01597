//! The board's database, SQLite or PostgreSQL, through one set of statements.
//!
//! Whatever changes a board first writes that board's row. That takes its lock, so servers that share a database
//! change one board in turn.

mod carrying;
mod connection;
mod copies;
mod moderation;
mod reading;
mod schema;
mod writing;

pub use connection::Database;
pub use writing::ProvedRun;
