//! `wishdir generate`: makes a course.

use super::options::check_writable;
use super::output;
use crate::files::{Error, read_text, write_atomic};
use crate::workbench::generate::{TIERS, generate, is_untouched};
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// How hard it is, from 1 to 6
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=i64::from(TIERS)))]
    tier: u8,
    /// The same tier and seed give the same course
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The file to write. One that is there is replaced only if it is a generated course that nobody has changed
    #[arg(long, value_name = "FILE.ron")]
    out: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> output::Result {
    let Arguments { tier, seed, out, json } = arguments;
    check_writable(&out, &[])?;
    let is_someones_work = out.is_file() && !is_untouched(&read_text(&out)?);
    if is_someones_work {
        let error = Error::new("the file is there already, and is no untouched course of the generator").in_file(&out);
        return Err(error.hint("name another file, or delete this one".to_owned()).into());
    }
    let course = generate(tier, seed)?;
    write_atomic(&out, course.text.as_bytes())?;
    if json {
        return output::print_json(
            &json!({ "tier": tier, "seed": seed, "stages": course.stages, "ramps": course.ramps }),
        );
    }
    output::print(|to| writeln!(to, "wrote {}: {}", out.display(), course.description))
}
