//! The maps that are built into the binary.

macro_rules! shipped {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../maps/", $name, ".ron")))),*] };
}

/// Each map's name and RON text, in the order in which a new player should meet them.
pub const SHIPPED_MAPS: &[(&str, &str)] =
    shipped!["surf_basics", "surf_daybreak", "surf_sandstone", "surf_afterglow", "test_yard"];
