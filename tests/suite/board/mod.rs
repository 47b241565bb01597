//! Boards and rooms, on real servers that the tests start on loopback.

mod carrying_over;
mod connections;
mod copies;
mod courses;
mod hosting;
mod limits;
mod lobby;
mod long_stays;
mod maps;
mod names;
mod outbox;
mod pages;
mod points;
mod proof;
mod ranks;
mod rooms;
mod server;
mod webhook;

pub use server::{Server, Storage, player, run_at};

/// Makes each function of a [`Storage`] into two tests, one for each kind of database.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test]
            fn $test() {
                super::$test(super::Storage::sqlite());
            })*
        }
        mod postgres {
            $(#[test]
            #[ignore = "needs WISHDIR_POSTGRES"]
            fn $test() {
                super::$test(super::Storage::postgres());
            })*
        }
    };
}
use on_both_databases;
