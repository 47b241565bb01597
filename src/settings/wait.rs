//! What `wait` leaves to be run later.

use crate::files::{Error, Result, limits};
use std::path::PathBuf;

/// The commands after a `wait`: the rest of its own alias or file, and of each that called it.
#[derive(Clone, Debug, Default)]
pub struct Waiting {
    /// How many ticks are to pass first.
    pub ticks: u32,
    pub(super) commands: Vec<Vec<String>>,
    /// The folder in which `exec` looks first.
    pub(super) folder: Option<PathBuf>,
    /// Whether the script has moved or turned the player since its first `wait`.
    pub(super) has_steered: bool,
    bytes: usize,
}

impl Waiting {
    pub(super) fn new(ticks: u32, folder: Option<PathBuf>) -> Self {
        Self { ticks, folder, ..Self::default() }
    }

    /// Fails for an alias that leaves more behind on each round, which would otherwise grow without end.
    pub(super) fn push(&mut self, words: &[&str]) -> Result<()> {
        self.bytes += words.iter().map(|word| word.len() + 1).sum::<usize>();
        if self.bytes > limits::WAITING_BYTES {
            return Err(Error::new(format!(
                "more than {} KiB of commands follow a `wait`",
                limits::WAITING_BYTES >> 10
            )));
        }
        self.commands.push(words.iter().map(|&word| word.to_owned()).collect());
        Ok(())
    }
}
