//! Draws a map without a window.

use super::axes::view_transform;
use super::camera::{camera, projection};
use super::drawn_map::{DrawnMap, Moment};
use super::material::WorldMaterial;
use super::prepare::PreparedWorld;
use super::show::Triangles;
use super::uploads::Uploads;
use crate::client::platform::gpu;
use crate::files::{Error, Result};
use crate::game::Simulation;
use crate::movement::View;
use crate::settings::Preferences;
use bevy::camera::RenderTarget;
use bevy::ecs::system::RunSystemOnce;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use image::RgbImage;
use std::collections::HashSet;
use std::io::Cursor;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Frames in which meshes, images and pipelines reach the GPU.
const WARM_UP_FRAMES: usize = 3;
const PATIENCE: Duration = Duration::from_secs(120);

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub eyes: Vec3,
    pub view: View,
}

/// What one frame handed to the GPU. Instances of a mesh in one material are one draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Submitted {
    pub triangles: usize,
    pub draws: usize,
}

/// Takes any number of pictures of one size.
pub struct Offscreen {
    app: App,
    camera: Entity,
    target: Handle<Image>,
    warm_up_frames: usize,
    /// By the last picture.
    pub submitted: Submitted,
}

impl Offscreen {
    pub fn new(size: UVec2, preferences: &Preferences) -> Result<Self> {
        let mut app = gpu::start(windowless_app)?;
        let world = app.world_mut();
        let target: Handle<Image> =
            world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        let msaa = if preferences.mat_antialias > 1 { Msaa::Sample4 } else { Msaa::Off };
        let camera = world.spawn((camera(preferences.fov), msaa, RenderTarget::Image(target.clone().into()))).id();
        Ok(Self { app, camera, target, warm_up_frames: 0, submitted: Submitted::default() })
    }

    pub fn show(&mut self, prepared: PreparedWorld) {
        prepared.show(self.app.world_mut());
        self.warm_up_frames = WARM_UP_FRAMES;
    }

    /// The map as `simulation` has it, with its animations as far on as that is.
    pub fn draw(&mut self, simulation: &Simulation, preferences: &Preferences, shot: Shot) -> Result<RgbImage> {
        let seconds = simulation.tick() as f32 * simulation.rules().movement.tick_interval;
        let (simulation, chosen) = (simulation.clone(), preferences.clone());
        let follow = move |mut map: DrawnMap| map.follow(&simulation, &chosen, Moment { tick_share: 1.0, seconds });
        let world = self.app.world_mut();
        world.run_system_once(follow).expect("the renderer's plugin has added what the map needs");
        let lens = (view_transform(shot.eyes, shot.view.pitch, shot.view.yaw), projection(preferences.fov));
        world.entity_mut(self.camera).insert(lens);
        self.set_drawing(true);
        let mut frames_left = std::mem::replace(&mut self.warm_up_frames, 1);
        while frames_left > 0 && self.app.should_exit().is_none() {
            self.app.update();
            frames_left -= usize::from(!self.app.world().resource::<Uploads>().are_unfinished());
            drop(self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()));
        }
        let (sender, receiver) = mpsc::channel();
        let keep = move |captured: On<ScreenshotCaptured>| drop(sender.send(captured.image.clone()));
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        self.app.update();
        self.submitted = count_submitted(self.app.world_mut());
        self.set_drawing(false);
        let start = Instant::now();
        while start.elapsed() < PATIENCE && self.app.should_exit().is_none() {
            drop(self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()));
            self.app.update();
            if let Ok(frame) = receiver.try_recv() {
                return pixels_of(frame);
            }
        }
        Err(Error::new("the GPU did not finish the frame"))
    }

    fn set_drawing(&mut self, is_drawing: bool) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = is_drawing;
        }
    }
}

fn count_submitted(world: &mut World) -> Submitted {
    let mut meshes = world.query::<(&ViewVisibility, &Triangles, &Mesh3d, &MeshMaterial3d<WorldMaterial>)>();
    let seen: Vec<_> = meshes.iter(world).filter(|(visibility, ..)| visibility.get()).collect();
    let draws: HashSet<_> = seen.iter().map(|(.., mesh, material)| (mesh.id(), material.id())).collect();
    Submitted { triangles: seen.iter().map(|(_, triangles, ..)| triangles.0).sum(), draws: draws.len() }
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

fn unencodable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot encode the picture: {cause}"))
}

pub(crate) fn pixels_of(frame: Image) -> Result<RgbImage> {
    Ok(frame.try_into_dynamic().map_err(unencodable)?.to_rgb8())
}

/// The bytes of a PNG file.
pub(crate) fn encode(picture: &RgbImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(unencodable)?;
    Ok(png.into_inner())
}
