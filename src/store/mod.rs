//! What the player keeps between launches. Only this module knows how the data folder is laid out.

mod bests;
mod carried;
mod choices;
mod folder;
mod played;
mod practice;
mod profile;
mod recent;
mod records;

pub use choices::Choices;
pub use folder::DataFolder;
pub use played::{MapSummary, PlayedMap, PlayedMaps};
pub use practice::KeptPractice;
pub use profile::{FinishedMap, Profile};
pub use recent::RecentRun;
pub use records::{Record, RecordStore};
