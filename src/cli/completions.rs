//! `wishdir completions`: prints a shell's completion script.

use super::{Cli, output};
use clap::CommandFactory;
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments) -> output::Result {
    // The generator panics on a closed pipe, so it writes to memory first.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "wishdir", &mut script);
    output::print(|out| out.write_all(&script))
}
