//! `wishdir moderate`: looks after the boards that this machine hosts.

use super::Context;
use super::output;
use super::serve::DatabaseOption;
use crate::board::{Moderation, back_up, moderate};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    database: DatabaseOption,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove a run, so that its player's next best takes its place
    RemoveRun {
        /// Its id, as `wishdir board` lists it
        run: String,
    },
    /// Remove all of a player's runs, refuse their key from now on, and free their name
    RemovePlayer {
        /// Their name or public key
        player: String,
    },
    /// Let the next key that uses a name take it over, with its times
    Release {
        /// The name of a player who has lost their key
        name: String,
    },
    /// Copy an SQLite database to one whole file, even while its server runs
    Backup {
        /// The copy, which may replace an earlier one
        file: PathBuf,
    },
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let database = arguments.database.address(context);
    let done = match arguments.action {
        Action::RemoveRun { run } => moderate(&database, &Moderation::RemoveRun(run))?,
        Action::RemovePlayer { player } => moderate(&database, &Moderation::RemovePlayer(player))?,
        Action::Release { name } => moderate(&database, &Moderation::ReleaseName(name))?,
        Action::Backup { file } => {
            back_up(&database, &file)?;
            format!("copied the database to {}", file.display())
        }
    };
    output::print(|out| writeln!(out, "{done}"))
}
