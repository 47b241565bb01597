//! The `screenshot` command: a picture of the window as it is, HUD and menus included.

use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::session::Session;
use crate::client::render::screenshot::{encode, pixels_of};
use crate::client::shell::notices::Notices;
use crate::files::write_atomic;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use std::path::PathBuf;

pub(crate) fn take_screenshot(mut commands: Commands) {
    commands.spawn(Screenshot::primary_window()).observe(save);
}

fn save(captured: On<ScreenshotCaptured>, session: Res<Session>, folder: Res<DataFolder>, saver: Res<Saver>) {
    let picture = captured.image.clone();
    let data = folder.0.clone();
    let map = session.level().map().name.clone();
    // Saves run one at a time, so two pictures cannot take the same name.
    let write = move || -> crate::files::Result<PathBuf> {
        let path = data.next_screenshot(&map);
        let bytes = encode(&pixels_of(picture)?)?;
        write_atomic(&path, &bytes)?;
        Ok(path)
    };
    saver.save_then("your screenshot was not saved", write, report);
}

fn report(In(path): In<PathBuf>, mut notices: ResMut<Notices>) {
    notices.show(format!("Screenshot saved to {}", path.display()));
}
