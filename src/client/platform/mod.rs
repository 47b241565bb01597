//! What the game needs of the machine: the window, the GPU, sound output, files and threads.

mod config_files;
pub(crate) mod data_folder;
pub(crate) mod file_watch;
pub mod gpu;
mod panics;
pub(crate) mod saver;
pub mod serial;
pub mod sound_file;
pub mod synth;
pub mod tasks;
pub mod window;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<synth::Soundtrack>().init_resource::<window::MouseEcho>().add_plugins((
        tasks::plugin,
        config_files::plugin,
        serial::SerialSchedules,
    ));
}

pub(super) fn presentation(app: &mut App) {
    app.add_plugins((window::plugin, synth::plugin, sound_file::plugin));
}
