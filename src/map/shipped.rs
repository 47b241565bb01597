//! The maps that are built into the binary.

/// Each map's name and RON text.
pub const SHIPPED_MAPS: &[(&str, &str)] = &[];
