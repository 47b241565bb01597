//! The list of maps, as the data folder holds it.

use crate::files::Result;
pub use crate::map::Index;
pub(super) use crate::map::{Build, KnownMap, is_map_name};
use crate::store::DataFolder;

impl Index {
    /// Nothing if the lists have never been fetched.
    pub fn open(data: &DataFolder) -> Result<Option<Self>> {
        Self::open_file(&data.library_index())
    }
}
