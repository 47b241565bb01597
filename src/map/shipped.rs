//! The maps that are built into the binary.

use sha2::{Digest, Sha256};

macro_rules! shipped {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../maps/", $name, ".ron")))),*] };
}

/// Each map's name and RON text, in the order in which a new player should meet them.
pub const SHIPPED_MAPS: &[(&str, &str)] =
    shipped!["surf_basics", "surf_daybreak", "surf_sandstone", "surf_afterglow", "test_yard"];

/// Hints of shipped maps as they read now, and as they were first released.
const REWORDED_HINTS: [(&str, &str); 2] = [
    (
        "Hold D, towards the ramp. Do not press W, and steer with the mouse, left and right.",
        "Hold D, towards the ramp. Do not press W, and look along the ramp.",
    ),
    (
        "Hold A. Turn a little left, into the ramp, to climb; turn right to go down and gain speed. Looking up or down changes nothing.",
        "Hold A. Looking a little up the ramp climbs; looking down it gains speed.",
    ),
];

/// The digest of a RON map. A reworded hint counts as it was released, so that earlier replays of its map still verify.
pub(crate) fn ron_digest(text: &str) -> [u8; 32] {
    let mut text = std::borrow::Cow::Borrowed(text);
    for (now, released) in REWORDED_HINTS {
        if text.contains(now) {
            text = text.replace(now, released).into();
        }
    }
    Sha256::digest(&*text).into()
}
