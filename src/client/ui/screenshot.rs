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
use std::sync::{Arc, Mutex, PoisonError};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Saved>().add_systems(Update, report);
}

/// The pictures that have been written, and that the player has not been told of.
#[derive(Resource, Default)]
struct Saved(Arc<Mutex<Vec<PathBuf>>>);

pub(crate) fn take_screenshot(mut commands: Commands) {
    commands.spawn(Screenshot::primary_window()).observe(save);
}

fn save(
    captured: On<ScreenshotCaptured>,
    saved: Res<Saved>,
    session: Res<Session>,
    folder: Res<DataFolder>,
    saver: Res<Saver>,
) {
    let (picture, data, map) = (captured.image.clone(), folder.0.clone(), session.level().map().name.clone());
    let saved = saved.0.clone();
    // Saves run one at a time, so two pictures cannot take the same name.
    saver.save("your screenshot was", move || {
        let path = data.next_screenshot(&map);
        write_atomic(&path, &encode(&pixels_of(picture)?)?)
            .map(|()| saved.lock().unwrap_or_else(PoisonError::into_inner).push(path))
    });
}

fn report(saved: Res<Saved>, mut notices: ResMut<Notices>) {
    for path in saved.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        notices.show(format!("Screenshot saved to {}", path.display()));
    }
}
