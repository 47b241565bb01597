//! Results go to standard output and messages to standard error. Neither panics when its reader has gone.

use crate::files::Error;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub enum Failure {
    Error(Error),
    /// The command worked, and has already said what is wrong.
    Check,
    ClosedPipe,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(Error::new(format!("cannot write the output: {cause}"))),
        }
    }
}

/// Hands `write` a buffered standard output, and flushes it.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

pub fn print_json(value: &serde_json::Value) -> Result {
    print(|out| writeln!(out, "{value:#}"))
}

/// Prints a check's result, and fails if the check did, even when nobody reads the result.
pub fn conclude(printed: Result, passed: bool) -> Result {
    match printed {
        Ok(()) | Err(Failure::ClosedPipe) if !passed => Err(Failure::Check),
        printed => printed,
    }
}

pub fn tell(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

pub fn tell_all(messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        tell(message);
    }
}

pub fn warn_all(messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        warn(message);
    }
}

/// A JSON number that reads as the `f32` does, without the digits that widening it adds.
pub fn json_number(number: f32) -> serde_json::Value {
    number.to_string().parse::<f64>().unwrap_or_default().into()
}

pub fn json_numbers<const N: usize>(numbers: [f32; N]) -> serde_json::Value {
    numbers.into_iter().map(json_number).collect()
}
