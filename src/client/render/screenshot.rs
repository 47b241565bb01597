//! Draws a map without a window.

use super::eye::Eye;
use super::frame_plan::FramePlan;
pub use super::frame_plan::Submitted;
use super::gpu::camera;
use super::prepare::PreparedWorld;
use super::shown_map::{ShownMap, Subject};
use super::sketch::{Sketch, Sketches};
use super::uploader::Uploader;
use crate::client::platform::gpu;
use crate::files::{Error, Job, Result};
use crate::game::Simulation;
use crate::movement::View;
use crate::settings::Preferences;
use bevy::audio::AudioPlugin;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use image::RgbImage;
use std::io::Cursor;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// How long to wait for a picture to come back from the GPU.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub eyes: Vec3,
    pub view: View,
}

/// Takes any number of pictures of one size.
pub struct Offscreen {
    app: App,
    uploader: Uploader,
    preferences: Preferences,
    size: UVec2,
    target: Handle<Image>,
    /// What the last picture took.
    pub submitted: Submitted,
}

impl Offscreen {
    pub fn new(size: UVec2, preferences: &Preferences) -> Result<Self> {
        let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let mut app = App::new();
        let uploader = Uploader::for_app(&mut app);
        gpu::start(|| {
            app.add_plugins((gpu::windowless_plugins(no_window).disable::<AudioPlugin>(), super::plugin));
            app.finish();
            app.cleanup();
        })?;
        let camera = app.world_mut().spawn(camera()).id();
        let target = gpu::draw_into_image(app.world_mut(), camera, size);
        Ok(Self { app, uploader, preferences: preferences.clone(), size, target, submitted: default() })
    }

    pub fn show(&mut self, prepared: PreparedWorld) -> Result<()> {
        let uploading = self.uploader.start(prepared, &self.preferences, Job::default());
        let uploaded = uploading.run_until_done(|| self.run_frame())?;
        uploaded.show(self.app.world_mut());
        Ok(())
    }

    /// What is sketched here is in the next picture.
    pub fn sketch(&mut self) -> &mut Sketch {
        &mut self.app.world_mut().resource_mut::<Sketches>().into_inner().this_frame
    }

    /// Draws the map as `simulation` has it, with its animations at the simulation's time.
    pub fn draw(&mut self, simulation: &Simulation, preferences: &Preferences, shot: Shot) -> Result<RgbImage> {
        let seconds = simulation.tick() as f32 * simulation.rules().movement.tick_interval;
        let subject = Subject { simulation, preferences, tick_share: 1.0, seconds };
        let eye = Eye::new(shot.eyes, shot.view, preferences.fov, self.size);
        let submitted = self.app.world_mut().try_resource_scope(|world, mut map: Mut<ShownMap>| {
            let mut plan = world.resource_mut::<FramePlan>();
            map.plan(&mut plan, &eye, subject);
            plan.submitted()
        });
        self.submitted = submitted.unwrap_or_default();

        let picture = self.request_capture();
        let start = Instant::now();
        while start.elapsed() < TIMEOUT {
            self.run_frame()?;
            if let Ok(frame) = picture.try_recv() {
                return pixels_of(frame);
            }
        }
        Err(Error::new("the GPU did not finish the frame"))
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

    fn run_frame(&mut self) -> Result<()> {
        self.app.update();
        gpu::wait_for_frame(&self.app)
    }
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
