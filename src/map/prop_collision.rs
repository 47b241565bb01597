//! What a prop's model stops the player with, and where that comes from: the player's own files, or a server.

use crate::collision::{Bounds, Convex, Vec3};
use crate::files::{Error, Result};
use crate::source::{SearchPath, mdl, phy};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Solidity {
    None,
    Box,
    Pieces,
}

impl Solidity {
    /// From the `solid` key.
    pub fn of(number: i32) -> Self {
        match number {
            2 | 3 => Self::Box,
            6 => Self::Pieces,
            _ => Self::None,
        }
    }

    /// The file that has a model's collision of this kind.
    fn file_of(self, model: &str) -> String {
        if self == Self::Box { model.to_owned() } else { format!("{}.phy", model.trim_end_matches(".mdl")) }
    }
}

/// A model's collision, as a server hands it to players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Collision {
    /// Its least and greatest corner.
    Box([[f32; 3]; 2]),
    /// The bytes of its `.phy` file, in hex.
    Phy(String),
    /// A model that has no collision file is not solid in CS:S either.
    Nothing,
}

/// By the path of the file that each was read from.
pub type Collisions = BTreeMap<String, Collision>;

/// Finds the solid pieces of a map's models.
pub(super) struct CollisionSource {
    files: SearchPath,
    /// All that is not packed in the map: what a server has given, and what has been found beside the map or in a game.
    pub unpacked: Collisions,
}

impl CollisionSource {
    /// With a server's collisions, nothing else counts but the map's own pack.
    pub fn new(files: &SearchPath, served: Option<Collisions>) -> Self {
        match served {
            Some(served) => Self { files: files.only_the_pack(), unpacked: served },
            None => Self { files: files.clone(), unpacked: Collisions::new() },
        }
    }

    /// Nothing if the model is not found.
    pub fn pieces(&mut self, model: &str, solidity: Solidity) -> Option<Result<Vec<Convex>>> {
        let file = solidity.file_of(model);
        let pieces = match self.unpacked.get(&file) {
            Some(collision) => collision.pieces(),
            None => self.read(model, solidity, &file)?,
        };
        Some(pieces.map_err(|error| error.in_file(file)))
    }

    fn read(&mut self, model: &str, solidity: Solidity, file: &str) -> Option<Result<Vec<Convex>>> {
        let pack = self.files.only_the_pack();
        let collision = match self.files.read(file) {
            None if pack.has(model) => return Some(Ok(Vec::new())),
            None if self.files.has(model) => Ok(Collision::Nothing),
            None => return None,
            Some(bytes) if solidity == Solidity::Box => {
                let hull = bytes.and_then(|bytes| mdl::hull(&bytes));
                hull.map(|hull| Collision::Box([hull.min.into(), hull.max.into()]))
            }
            Some(bytes) if pack.has(file) => return Some(bytes.and_then(|bytes| phy::pieces(&bytes))),
            Some(bytes) => bytes.map(|bytes| Collision::Phy(hex::encode(bytes))),
        };
        Some(collision.and_then(|collision| {
            let pieces = collision.pieces()?;
            if !pack.has(file) {
                self.unpacked.insert(file.to_owned(), collision);
            }
            Ok(pieces)
        }))
    }
}

impl Collision {
    fn pieces(&self) -> Result<Vec<Convex>> {
        match self {
            Self::Box(corners) => {
                let [min, max] = corners.map(Vec3::from_array);
                Ok(Convex::from_bounds(Bounds { min, max }).into_iter().collect())
            }
            Self::Phy(text) => phy::pieces(&hex::decode(text).map_err(|cause| Error::new(cause.to_string()))?),
            Self::Nothing => Ok(Vec::new()),
        }
    }
}
