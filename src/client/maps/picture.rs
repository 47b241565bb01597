//! Takes a picture of each map for the map list, the first time that it is opened.

use super::loading::Loading;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::session::Session;
use crate::client::schedule::InAMap;
use crate::client::screen::{MapLoad, Screen};
use crate::files::{Error, Result, write_atomic};
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use std::path::Path;

const SIZE: UVec2 = UVec2::new(256, 144);
/// Frames for which the player must have been in the map, so that the view has settled.
const SETTLED_FRAMES: u32 = 10;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<MapPicture>().add_systems(Update, take_when_settled.in_set(InAMap));
}

#[derive(Resource, Default)]
pub(crate) struct MapPicture {
    /// While it is true, for one frame, the HUD is left out.
    is_taking: bool,
    settled_frames: u32,
}

pub(crate) fn is_being_taken(picture: Res<MapPicture>) -> bool {
    picture.is_taking
}

fn take_when_settled(
    mut picture: ResMut<MapPicture>,
    session: Res<Session>,
    folder: Res<DataFolder>,
    screen: Screen,
    map_load: Res<State<MapLoad>>,
    mut loading: ResMut<Loading>,
    target: Single<&RenderTarget>,
    mut commands: Commands,
) {
    picture.is_taking = false;
    // A frame without the HUD must not fall in a run.
    let is_calm = screen.is_steering() && *map_load == MapLoad::Idle && !session.simulation().timer().is_running();
    let is_settled = is_calm && loading.lacks_picture && matches!(*target, RenderTarget::Window(_));
    picture.settled_frames = if is_settled { picture.settled_frames + 1 } else { 0 };
    if picture.settled_frames < SETTLED_FRAMES {
        return;
    }
    loading.lacks_picture = false;
    let path = folder.map_picture(session.level().name());
    picture.is_taking = true;
    let save_when_captured = move |captured: On<ScreenshotCaptured>, saver: Res<Saver>| {
        let frame = captured.image.clone();
        let path = path.clone();
        saver.save("the map's picture was not saved", move || save(frame, &path));
    };
    commands.spawn(Screenshot::primary_window()).observe(save_when_captured);
}

fn save(frame: Image, path: &Path) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| Error::new(cause.to_string()).in_file(path);
    let frame = frame.try_into_dynamic().map_err(|cause| failed(&cause))?;
    let small = frame.resize_to_fill(SIZE.x, SIZE.y, image::imageops::FilterType::Triangle).to_rgb8();
    let mut png = std::io::Cursor::new(Vec::new());
    small.write_to(&mut png, image::ImageFormat::Png).map_err(|cause| failed(&cause))?;
    write_atomic(path, png.get_ref())
}
