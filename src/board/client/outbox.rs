//! Runs that wait for a server. Each is a replay in a folder for that server, until it has been accepted, or
//! the player has been told why not.

use super::{Player, Remote, RemoteError};
use crate::board::protocol::{Accepted, short_id};
use crate::files::{Error, Result, set_aside};
use crate::runs::Replay;
use crate::source::folder;
use crate::store::DataFolder;
use std::path::{Path, PathBuf};

/// A run refused for one of these stays in the outbox, because it will be accepted under another name.
const NAME_REFUSALS: [&str; 2] = ["name_taken", "bad_name"];

/// What came of sending the runs that wait.
#[derive(Default)]
pub struct Delivery {
    pub accepted: Vec<Accepted>,
    pub refused: Vec<RefusedRun>,
    /// Why some runs still wait, if any do.
    pub retry_reason: Option<Error>,
}

/// A run that will never be accepted. It stays in the outbox until it is dismissed, so that quitting at the wrong
/// moment cannot hide the reason.
pub struct RefusedRun {
    /// The run and the reason, worded for the player.
    pub explanation: String,
    file: PathBuf,
}

impl RefusedRun {
    /// For when the player has been told. A file that cannot be read is set aside, and not deleted.
    pub fn dismiss(self) {
        // If this fails, the player is only told again.
        if Replay::load(&self.file).is_ok() {
            _ = std::fs::remove_file(&self.file);
        } else {
            _ = set_aside(&self.file);
        }
    }
}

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
        let file = self.folder.join(short_id(&replay.header)).with_extension("replay");
        replay.save(&file)
    }

    pub fn waiting(&self) -> Vec<PathBuf> {
        let mut files = folder::entries(&self.folder);
        files.retain(|path| path.extension().is_some_and(|extension| extension == "replay"));
        files
    }

    pub fn send(&self, player: &Player) -> Delivery {
        let mut delivery = Delivery::default();
        for file in self.waiting() {
            match self.send_one(&file, player, &mut delivery) {
                Ok(()) => {}
                Err(fault @ RemoteError::ServerFault(_)) => delivery.retry_reason = Some(fault.into_error()),
                // The remaining runs would fail in the same way.
                Err(error) => {
                    delivery.retry_reason = Some(error.into_error());
                    break;
                }
            }
        }
        delivery
    }

    /// Adds the run to `delivery` as accepted or refused. Fails if it must be sent again later.
    fn send_one(&self, file: &Path, player: &Player, delivery: &mut Delivery) -> std::result::Result<(), RemoteError> {
        let mut refuse = |explanation| delivery.refused.push(RefusedRun { explanation, file: file.to_owned() });
        let replay = match Replay::load(file) {
            Ok(replay) => replay,
            // Another copy of the game has sent it.
            Err(_) if !file.exists() => return Ok(()),
            Err(error) => {
                refuse(format!("A run of yours is not on the board: {}", error.in_one_line()));
                return Ok(());
            }
        };
        match self.remote.submit(&replay, player) {
            Ok(accepted) => {
                // If this fails, the run is only sent again, which changes nothing.
                _ = std::fs::remove_file(file);
                delivery.accepted.push(accepted);
            }
            Err(RemoteError::Refused(refusal)) if !NAME_REFUSALS.contains(&refusal.refused.as_str()) => {
                let map = &replay.header.map;
                let course = replay.header.course().in_words();
                refuse(format!("Your run on {map}, {course}, is not on the board: {}", refusal.reason));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
