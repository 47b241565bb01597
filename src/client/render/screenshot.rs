//! Draws one frame of a map without a window.

use super::PreparedWorld;
use crate::client::platform::gpu;
use crate::files::{Error, Result};
use crate::game::Simulation;
use bevy::camera::RenderTarget;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use std::io::Cursor;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Frames in which meshes, images and pipelines reach the GPU.
const WARM_UP_FRAMES: usize = 4;
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Shot {
    pub view: Transform,
    pub fov: f32,
    pub size: UVec2,
}

/// The frame as a PNG file. `simulation` says which of the map's entities are there.
pub fn draw(prepared: PreparedWorld, simulation: &Simulation, shot: &Shot) -> Result<Vec<u8>> {
    let mut app = gpu::start(windowless_app)?;
    let world = app.world_mut();
    prepared.show(world);
    for (entity, mut visibility) in world.query::<(&super::MapEntity, &mut Visibility)>().iter_mut(world) {
        if simulation.entity_pose(entity.0).is_none() {
            *visibility = Visibility::Hidden;
        }
    }
    let target = Image::new_target_texture(shot.size.x, shot.size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target: Handle<Image> = world.add_asset(target);
    world.spawn((super::camera(shot.fov), shot.view, RenderTarget::Image(target.clone().into())));
    (0..WARM_UP_FRAMES).for_each(|_| app.update());
    let (sender, receiver) = mpsc::channel();
    let keep = move |captured: On<ScreenshotCaptured>| drop(sender.send(captured.image.clone()));
    app.world_mut().spawn(Screenshot::image(target)).observe(keep);
    let start = Instant::now();
    while start.elapsed() < PATIENCE && app.should_exit().is_none() {
        app.update();
        if let Ok(frame) = receiver.try_recv() {
            return encode(frame);
        }
    }
    Err(Error::new("the GPU did not finish the frame"))
}

fn windowless_app() -> App {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<bevy::audio::AudioPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, super::plugin));
    app.finish();
    app.cleanup();
    app
}

fn encode(frame: Image) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot encode the picture: {cause}"));
    let mut png = Cursor::new(Vec::new());
    let picture = frame.try_into_dynamic().map_err(|cause| failed(&cause))?.to_rgb8();
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(|cause| failed(&cause))?;
    Ok(png.into_inner())
}
