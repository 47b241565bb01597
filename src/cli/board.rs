//! `wishdir board`: prints one of a server's boards.

use super::Context;
use super::output;
use super::submit::ServerOption;
use crate::board::RemoteError;
use crate::board::protocol::{BoardPage, BoardQuery, printable};
use crate::files::limits;
use crate::map::Track;
use crate::runs::{Course, format_time};
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    /// The map's name; --config and --set choose other rules than the defaults
    map: String,
    #[command(flatten)]
    server: ServerOption,
    /// This stage's board
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// This bonus's board, and not the main track's
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    bonus: u32,
    /// How many places to list
    #[arg(long, value_name = "N", default_value_t = limits::BOARD_PLACES, value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::BOARD_PLACES)))]
    top: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let (remote, _) = arguments.server.remote(context)?;
    let course = Course { track: Track(arguments.bonus), stage: arguments.stage };
    let rules = context.settings.rules();
    let cvars = rules.chosen_values();
    let query = BoardQuery { limit: Some(arguments.top), ..BoardQuery::new(course, &cvars) };
    let page = remote.board(&arguments.map, &query).map_err(RemoteError::into_error)?;
    if arguments.json {
        output::print_json(&serde_json::json!(page))
    } else {
        output::print(|out| write_board(out, &page))
    }
}

fn write_board(out: &mut impl Write, BoardPage { board, runs, .. }: &BoardPage) -> io::Result<()> {
    writeln!(out, "{}, {}: {} on the board", printable(&board.map), board.course.in_words(), board.players)?;
    let width = runs.iter().map(|entry| entry.player.chars().count()).max().unwrap_or(0);
    for entry in runs {
        let time = format_time(entry.time);
        let run = printable(&entry.run);
        writeln!(out, "{:>4}  {time:>10}  {:width$}  {run}", entry.rank, entry.player)?;
    }
    Ok(())
}
