//! Runs that wait for a server. Each is a replay in a folder for that server, until it has been accepted or refused.

use super::{Player, Remote, Setback};
use crate::board::protocol::{Accepted, short_id};
use crate::files::{Result, set_aside};
use crate::runs::Replay;
use crate::source::folder;
use crate::store::DataFolder;
use std::path::PathBuf;

/// The refusals that a change of name mends, so that the run keeps waiting.
const NAME_REFUSALS: [&str; 2] = ["name_taken", "bad_name"];

#[derive(Clone)]
pub struct Outbox {
    remote: Remote,
    folder: PathBuf,
}

impl Outbox {
    pub fn new(remote: &Remote, data: &DataFolder) -> Self {
        Self { remote: remote.clone(), folder: data.outbox().join(short_id(&remote.url())) }
    }

    pub fn add(&self, replay: &Replay) -> Result<()> {
        replay.save(&self.folder.join(short_id(&replay.header)).with_extension("replay"))
    }

    pub fn waiting(&self) -> Vec<PathBuf> {
        let mut files = folder::entries(&self.folder);
        files.retain(|path| path.extension().is_some_and(|extension| extension == "replay"));
        files
    }

    /// Sends what waits, and tells `settled` how each run that waits no longer fared. Fails if the rest must wait.
    pub fn send(&self, player: &Player, mut settled: impl FnMut(Result<Accepted>)) -> Result<()> {
        for path in self.waiting() {
            let answer = match Replay::load(&path) {
                Ok(replay) => self.remote.submit(&replay, player),
                // Another copy of the game has sent it.
                Err(_) if !path.exists() => continue,
                Err(error) => {
                    set_aside(&path)?;
                    settled(Err(error));
                    continue;
                }
            };
            match &answer {
                Err(Setback::Refused(refusal)) if !NAME_REFUSALS.contains(&refusal.refused.as_str()) => {}
                Err(setback) => return Err(setback.clone().into_error()),
                Ok(_) => {}
            }
            // If this fails, the run is only sent again, which changes nothing.
            _ = std::fs::remove_file(&path);
            settled(answer.map_err(Setback::into_error));
        }
        Ok(())
    }
}
