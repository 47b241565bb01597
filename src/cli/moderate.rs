//! `wishdir moderate`: takes a run or a player off the boards that this machine hosts.

use super::Context;
use super::output;
use super::serve::DatabaseOption;
use crate::board::{Removal, moderate};
use std::io::Write;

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
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let removal = match arguments.action {
        Action::RemoveRun { run } => Removal::Run(run),
        Action::RemovePlayer { player } => Removal::Player(player),
    };
    let removed = moderate(&arguments.database.address(context), &removal)?;
    output::print(|out| writeln!(out, "removed the {removed}"))
}
