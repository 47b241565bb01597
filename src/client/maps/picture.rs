//! Takes a picture of each map for the map list, the first time that it is opened.

use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::session::{LevelChanged, Session};
use crate::client::render::uploads::Uploads;
use crate::client::schedule::InAMap;
use crate::client::screen::{MapLoad, Screen};
use crate::files::{Error, Result, write_atomic};
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Render, RenderApp};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const SIZE: UVec2 = UVec2::new(256, 144);
/// Frames for which nothing may have waited for its shader or its upload, so that the whole map is in the picture.
const SETTLED_FRAMES: u32 = 10;

pub(crate) fn plugin(app: &mut App) {
    let picture = MapPicture::default();
    let is_compiling = picture.is_compiling.clone();
    let watch_shaders = move |cache: Res<PipelineCache>| {
        let has_waiting_pipelines = cache.waiting_pipelines().next().is_some();
        is_compiling.store(has_waiting_pipelines, Relaxed);
    };
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(Render, watch_shaders);
    }
    app.insert_resource(picture).add_observer(want_picture).add_systems(Update, take_when_settled.in_set(InAMap));
}

#[derive(Resource, Default)]
pub(crate) struct MapPicture {
    /// While it is true, for one frame, the HUD is left out.
    is_taking: bool,
    is_compiling: Arc<AtomicBool>,
    settled_frames: u32,
    /// From the opening of a map until its picture has been taken, or found on the disk.
    is_wanted: bool,
}

pub(crate) fn is_being_taken(picture: Res<MapPicture>) -> bool {
    picture.is_taking
}

fn want_picture(_: On<LevelChanged>, mut picture: ResMut<MapPicture>) {
    picture.is_wanted = true;
}

fn take_when_settled(
    mut picture: ResMut<MapPicture>,
    session: Res<Session>,
    folder: Res<DataFolder>,
    screen: Screen,
    map_load: Res<State<MapLoad>>,
    uploads: Res<Uploads>,
    mut commands: Commands,
) {
    picture.is_taking = false;
    // A frame without the HUD must not fall in a run.
    let is_calm = screen.is_playing() && *map_load == MapLoad::Idle && !session.simulation().timer().is_running();
    let is_fully_drawn = !picture.is_compiling.load(Relaxed) && !uploads.are_unfinished();
    let is_settled = is_calm && is_fully_drawn && picture.is_wanted;
    picture.settled_frames = if is_settled { picture.settled_frames + 1 } else { 0 };
    if picture.settled_frames < SETTLED_FRAMES {
        return;
    }
    picture.is_wanted = false;
    let path = folder.map_picture(session.level().name());
    if path.exists() {
        return;
    }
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
