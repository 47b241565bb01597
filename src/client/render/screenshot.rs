//! Draws a map without a window.

use super::axes::view_transform;
use super::camera::{antialiasing, camera, projection};
use super::drawn_map::{DrawnMap, Moment};
use super::material::WorldMaterial;
use super::prepare::PreparedWorld;
use super::show::TriangleCount;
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
/// How long to wait for a picture to come back from the GPU.
const TIMEOUT: Duration = Duration::from_secs(120);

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
    /// The frames to run before the next picture is taken.
    warm_up_frames: usize,
    /// What the last picture took.
    pub submitted: Submitted,
}

impl Offscreen {
    pub fn new(size: UVec2, preferences: &Preferences) -> Result<Self> {
        let mut app = gpu::start(windowless_app)?;
        let world = app.world_mut();
        let target: Handle<Image> =
            world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        let msaa = antialiasing(preferences);
        let camera = world.spawn((camera(preferences.fov), msaa, RenderTarget::Image(target.clone().into()))).id();
        Ok(Self { app, camera, target, warm_up_frames: 0, submitted: Submitted::default() })
    }

    pub fn show(&mut self, prepared: PreparedWorld) {
        prepared.show(self.app.world_mut());
        self.warm_up_frames = WARM_UP_FRAMES;
    }

    /// Draws the map as `simulation` has it, with its animations at the simulation's time.
    pub fn draw(&mut self, simulation: &Simulation, preferences: &Preferences, shot: Shot) -> Result<RgbImage> {
        self.follow(simulation.clone(), preferences.clone());
        let transform = view_transform(shot.eyes, shot.view.pitch, shot.view.yaw);
        self.app.world_mut().entity_mut(self.camera).insert((transform, projection(preferences.fov)));
        self.set_drawing(true);
        self.warm_up();
        let receiver = self.request_capture();
        self.app.update();
        self.submitted = count_submitted(self.app.world_mut());
        self.set_drawing(false);
        self.wait_for_capture(&receiver)
    }

    fn follow(&mut self, simulation: Simulation, preferences: Preferences) {
        let seconds = simulation.tick() as f32 * simulation.rules().movement.tick_interval;
        let moment = Moment { tick_share: 1.0, seconds };
        let system = move |mut map: DrawnMap| map.follow(&simulation, &preferences, moment);
        self.app.world_mut().run_system_once(system).expect("the renderer's plugin has added what the map needs");
    }

    /// Runs frames until the GPU has all that the picture needs. Those that still upload textures do not count.
    fn warm_up(&mut self) {
        while self.warm_up_frames > 0 && self.app.should_exit().is_none() {
            self.app.update();
            if !self.app.world().resource::<Uploads>().are_unfinished() {
                self.warm_up_frames -= 1;
            }
            self.wait_for_gpu();
        }
        // A further picture of the same map needs only one.
        self.warm_up_frames = 1;
    }

    /// Has the next frame copied back from the GPU. It arrives some frames later.
    fn request_capture(&mut self) -> mpsc::Receiver<Image> {
        let (sender, receiver) = mpsc::channel();
        let send = move |captured: On<ScreenshotCaptured>| {
            // After a timeout there is no receiver.
            let _ = sender.send(captured.image.clone());
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        receiver
    }

    fn wait_for_capture(&mut self, receiver: &mpsc::Receiver<Image>) -> Result<RgbImage> {
        let start = Instant::now();
        while start.elapsed() < TIMEOUT && self.app.should_exit().is_none() {
            self.wait_for_gpu();
            self.app.update();
            if let Ok(frame) = receiver.try_recv() {
                return pixels_of(frame);
            }
        }
        Err(Error::new("the GPU did not finish the frame"))
    }

    fn wait_for_gpu(&self) {
        // A failure shows up as a picture that never arrives.
        let _ = self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
    }

    fn set_drawing(&mut self, is_drawing: bool) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = is_drawing;
        }
    }
}

fn count_submitted(world: &mut World) -> Submitted {
    let mut meshes = world.query::<(&ViewVisibility, &TriangleCount, &Mesh3d, &MeshMaterial3d<WorldMaterial>)>();
    let mut triangles = 0;
    let mut draws = HashSet::new();
    for (visibility, &TriangleCount(count), mesh, material) in meshes.iter(world) {
        if visibility.get() {
            triangles += count;
            draws.insert((mesh.id(), material.id()));
        }
    }
    Submitted { triangles, draws: draws.len() }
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

fn encoding_error(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot encode the picture: {cause}"))
}

pub(crate) fn pixels_of(frame: Image) -> Result<RgbImage> {
    Ok(frame.try_into_dynamic().map_err(encoding_error)?.to_rgb8())
}

/// The bytes of a PNG file.
pub(crate) fn encode(picture: &RgbImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(encoding_error)?;
    Ok(png.into_inner())
}
