//! The RON map format, made for writing by hand.

use super::Map;
use crate::files::Result;

/// Fills in everything but the map's name and sources.
pub(super) fn parse(_text: &str) -> Result<Map> {
    Ok(Map::default())
}
