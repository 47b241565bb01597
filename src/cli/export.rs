//! `wishdir export`: writes a RON map for Hammer.

use super::Context;
use super::options::check_writable;
use super::output;
use crate::files::{Error, write_atomic};
use crate::game::Level;
use crate::map;
use crate::workbench::export;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A RON file, or the name of a shipped map
    map: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE.vmf")]
    out: PathBuf,
    /// Write only the ramps, to be pasted into another map
    #[arg(long)]
    ramps: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let level = Level::new(map::load(&arguments.map, &context.load_options())?);
    check_writable(&arguments.out, &level.map().sources)?;
    if !arguments.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vmf")) {
        return Err(Error::new("Hammer opens only a file that ends in .vmf").in_file(&arguments.out).into());
    }
    let export = export(&level, arguments.ramps).map_err(|error| error.in_file(&arguments.map))?;
    output::warn_all(&level.map().warnings);
    output::warn_all(&export.warnings);
    write_atomic(&arguments.out, export.text.as_bytes())?;
    output::print(|out| writeln!(out, "wrote {} brushes to {}", export.brushes, arguments.out.display()))
}
