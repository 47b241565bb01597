//! Finding, downloading, opening and reloading maps.

pub(crate) mod catalogue;
pub(crate) mod choices;
pub(crate) mod choose;
pub(crate) mod downloads;
mod gaps;
pub(crate) mod loading;
pub(crate) mod picture;
pub mod progress;
mod reading;
pub(crate) mod watch;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        catalogue::plugin,
        choices::plugin,
        choose::plugin,
        downloads::plugin,
        gaps::plugin,
        loading::plugin,
        progress::plugin,
        watch::plugin,
    ));
}
