//! `wishdir submit`: sends a run to a server's board.

use super::Context;
use super::output;
use crate::board::protocol::{Accepted, printable};
use crate::board::{Identity, Remote, RemoteError};
use crate::files::{Error, Result};
use crate::runs::{Replay, format_time};
use crate::settings::Preferences;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A replay that the game or `sim --record` wrote
    replay: PathBuf,
    #[command(flatten)]
    server: ServerOption,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ServerOption {
    /// The server's address [default: the cvar net_server]
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

impl ServerOption {
    /// The server, and the preferences that the player has saved, which hold their name.
    pub fn remote(&self, context: &Context) -> Result<(Remote, Preferences)> {
        let mut settings = context.settings.clone();
        let (_, faults) = settings.load_user_layers();
        output::warn_all(&faults);
        let preferences = settings.preferences();
        match self.server.as_deref().unwrap_or(&preferences.net_server) {
            "" => Err(Error::new("no server is chosen").hint("give one with --server URL".to_owned())),
            address => Ok((Remote::new(address)?, preferences)),
        }
    }
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let (remote, preferences) = arguments.server.remote(context)?;
    let replay = Replay::load(&arguments.replay)?;
    let player = Identity::of(&context.data)?.named(&preferences.name)?;
    match remote.submit(&replay, &player) {
        Ok(accepted) if arguments.json => {
            let Accepted { run, time, board, best } = accepted;
            output::print_json(&json!({ "accepted": true, "run": run, "time": time, "board": board, "best": best }))
        }
        Ok(Accepted { run, time, board, best }) => output::print(|out| {
            let course = board.course.in_words();
            let map = printable(&board.map);
            writeln!(out, "accepted: {} by {} on {map}, {course}", format_time(time), player.name)?;
            let earlier_best =
                if best.run == run { String::new() } else { format!(", with your best of {}", format_time(best.time)) };
            writeln!(out, "rank: {} of {}{earlier_best}", best.rank, board.players)
        }),
        Err(error) => {
            if arguments.json
                && let RemoteError::Refused(refusal) = &error
            {
                _ = output::print_json(
                    &json!({ "accepted": false, "refused": refusal.refused, "reason": refusal.reason }),
                );
            }
            Err(error.into_error().in_file(&arguments.replay).into())
        }
    }
}
