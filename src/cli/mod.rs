//! The command line: one file for each subcommand.

#[cfg(feature = "network")]
mod board;
mod check;
mod compare;
mod completions;
mod cvars;
mod ends;
mod export;
mod flights;
mod generate;
#[cfg(feature = "network")]
mod get;
mod info;
mod maps;
#[cfg(feature = "network")]
mod moderate;
mod options;
mod output;
#[cfg(feature = "client")]
mod play;
mod profile;
mod progress;
mod rate;
#[cfg(feature = "client")]
mod screenshot;
#[cfg(feature = "network")]
mod serve;
mod sim;
mod solve;
#[cfg(feature = "network")]
mod submit;
mod sweep;
mod terminal;
#[cfg(feature = "client")]
mod timedemo;
mod verify;
#[cfg(feature = "client")]
mod watch;

use crate::store::DataFolder;
use clap::{Parser, Subcommand};
use options::{ConfigOptions, Context};
use output::Failure;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// Surf with Counter-Strike: Source movement. With no command, opens the game.
#[derive(Parser)]
#[command(name = "wishdir", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    config: ConfigOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Open the game on a map
    #[cfg(feature = "client")]
    Play(play::Arguments),
    /// Play a replay
    #[cfg(feature = "client")]
    Watch(watch::Arguments),
    /// List the installed maps and the community's
    Maps(maps::Arguments),
    /// Install community maps with their zones and patches
    #[cfg(feature = "network")]
    Get(get::Arguments),
    /// Run inputs without a window, and print a CSV row a tick
    Sim(sim::Arguments),
    /// Describe a map, and list whatever it needs and does not get
    Info(info::Arguments),
    /// Draw one frame of a map, without a window
    #[cfg(feature = "client")]
    Screenshot(screenshot::Arguments),
    /// Draw a replay as fast as the GPU can, without a window, and time the frames
    #[cfg(feature = "client")]
    Timedemo(timedemo::Arguments),
    /// Sum up your records: points, medals and what to play next
    Profile(profile::Arguments),
    /// List each cvar's name, value, default and help
    Cvars(cvars::Arguments),
    /// Simulate a replay again, and say whether it holds
    Verify(verify::Arguments),
    /// Say where one run loses time to another, and why
    Compare(compare::Arguments),
    /// Find faults in a map; the status is 1 if one is an error
    Check(check::Arguments),
    /// Have the bot search for a run; the status is 1 if it finds none
    Solve(solve::Arguments),
    /// Estimate how hard a map is for a person, with simulated riders
    Rate(rate::Arguments),
    /// Say where a slow and a fast rider leave each ramp, and where they come down
    Flights(flights::Arguments),
    /// Make a course of a tier from a seed, as a RON map
    Generate(generate::Arguments),
    /// Write a RON map, or only its ramps, as a VMF for Hammer
    Export(export::Arguments),
    /// Run inputs under each value of one or two cvars, and print a CSV row for each
    Sweep(sweep::Arguments),
    /// Host boards and rooms for friends
    #[cfg(feature = "network")]
    Serve(serve::Arguments),
    /// Send a run to a server; the status is 1 if it is refused
    #[cfg(feature = "network")]
    Submit(submit::Arguments),
    /// Print one of a server's boards
    #[cfg(feature = "network")]
    Board(board::Arguments),
    /// Remove a run or a player, release a name, or back up the boards that you host
    #[cfg(feature = "network")]
    Moderate(moderate::Arguments),
    /// Print the completion script for a shell
    Completions(completions::Arguments),
}

/// Runs the program. The status is 0 for success, 1 for bad input or a failed check, and 2 for a wrong call.
pub fn run() -> ExitCode {
    terminal::attach();
    let Cli { command, config } = Cli::try_parse_from(arguments()).unwrap_or_else(|refusal| {
        terminal::show_if_unheard(&refusal.to_string());
        refusal.exit()
    });
    match dispatch(command, &config) {
        // The reader has what it wanted, as with `wishdir sim … | head`.
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Check) => ExitCode::FAILURE,
        Err(Failure::Error(error)) => {
            terminal::tell_fatal(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// A file that is dropped on the program's icon arrives as its only argument, and is played or watched.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let [_, only] = &arguments[..]
        && let file = Path::new(only)
        && cfg!(feature = "client")
        && file.extension().is_some()
        && file.is_file()
    {
        let command = if crate::runs::has_replay_ending(file) { "watch" } else { "play" };
        arguments.insert(1, command.into());
    }
    arguments
}

fn dispatch(command: Option<Command>, config: &ConfigOptions) -> output::Result {
    let context = config.context(DataFolder::of_this_user())?;
    match command {
        #[cfg(feature = "client")]
        None => play::run(None, context),
        #[cfg(feature = "client")]
        Some(Command::Play(arguments)) => play::run(Some(arguments), context),
        #[cfg(feature = "client")]
        Some(Command::Watch(arguments)) => watch::run(arguments, context),
        #[cfg(not(feature = "client"))]
        None => Err(crate::Error::new("this build has no window: it was made without the `client` feature")
            .hint("`wishdir --help` lists the commands that it has".to_owned())
            .into()),
        Some(Command::Maps(arguments)) => maps::run(arguments, context),
        #[cfg(feature = "network")]
        Some(Command::Get(arguments)) => get::run(arguments, context),
        Some(Command::Sim(arguments)) => sim::run(arguments, &context),
        Some(Command::Info(arguments)) => info::run(arguments, &context),
        #[cfg(feature = "client")]
        Some(Command::Screenshot(arguments)) => screenshot::run(arguments, context),
        #[cfg(feature = "client")]
        Some(Command::Timedemo(arguments)) => timedemo::run(arguments, context),
        Some(Command::Profile(arguments)) => profile::run(arguments, &context),
        Some(Command::Cvars(arguments)) => cvars::run(arguments, context),
        Some(Command::Verify(arguments)) => verify::run(arguments, &context),
        Some(Command::Compare(arguments)) => compare::run(arguments, &context),
        Some(Command::Check(arguments)) => check::run(arguments, &context),
        Some(Command::Solve(arguments)) => solve::run(arguments, &context),
        Some(Command::Rate(arguments)) => rate::run(arguments, &context),
        Some(Command::Flights(arguments)) => flights::run(arguments, &context),
        Some(Command::Generate(arguments)) => generate::run(arguments),
        Some(Command::Export(arguments)) => export::run(arguments, &context),
        Some(Command::Sweep(arguments)) => sweep::run(arguments, &context),
        #[cfg(feature = "network")]
        Some(Command::Serve(arguments)) => serve::run(arguments, &context),
        #[cfg(feature = "network")]
        Some(Command::Submit(arguments)) => submit::run(arguments, &context),
        #[cfg(feature = "network")]
        Some(Command::Board(arguments)) => board::run(arguments, &context),
        #[cfg(feature = "network")]
        Some(Command::Moderate(arguments)) => moderate::run(arguments, &context),
        Some(Command::Completions(arguments)) => completions::run(arguments),
    }
}
