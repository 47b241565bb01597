//! Runs the whole game without a window, and times its frames.

use super::app::{self, Launch};
use super::platform::gpu;
use super::play::session::Session;
use super::replay::viewer::Viewer;
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::Scenery;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderAdapterInfo, RenderGraph, RenderGraphSystems};
use bevy::time::TimeUpdateStrategy;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Frames that are drawn before the timing starts. The first of a map draws all of it.
const WARM_UP_FRAMES: usize = 5;

/// An app that draws into an image, a frame at a time.
pub struct TimedApp(pub App);

#[derive(Clone, Copy)]
pub struct FrameTime {
    /// From the frame's start until its commands are ready for the GPU.
    pub main_thread: Duration,
    /// Until the GPU has drawn it.
    pub whole: Duration,
}

#[derive(Resource)]
struct HandedOver(Instant);

impl TimedApp {
    /// Adds Bevy's plugins to `app`, and then calls `add_rest`, whose plugins must spawn one camera. The app's time
    /// stands still until `set_frame_length` is called.
    pub fn new(mut app: App, size: UVec2, add_rest: impl FnOnce(&mut App)) -> Result<Self> {
        let window = Window { resolution: size.into(), ..default() };
        let plugins = gpu::windowless_plugins(WindowPlugin { primary_window: Some(window), ..default() });
        gpu::start(|| {
            app.add_plugins(plugins);
            add_rest(&mut app);
            app.finish();
            app.cleanup();
        })?;
        let stop_the_clock = |mut moment: ResMut<HandedOver>| moment.0 = Instant::now();
        let stop_the_clock = stop_the_clock.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.sub_app_mut(RenderApp).insert_resource(HandedOver(Instant::now())).add_systems(RenderGraph, stop_the_clock);

        let mut timed = Self(app);
        timed.set_frame_length(Duration::ZERO);
        timed.frame()?;
        let world = timed.0.world_mut();
        let camera = world.query_filtered::<Entity, With<Camera>>().single(world).expect("there is one camera");
        gpu::draw_into_image(world, camera, size);
        Ok(timed)
    }

    /// The game, once it has opened a level.
    pub fn game(launch: Launch, level: Arc<Level>, scenery: Scenery, size: UVec2) -> Result<Self> {
        let mut app = App::new();
        let fatal_error = launch.begin_on(&mut app, level, scenery);
        let mut game = Self::new(app, size, |app| _ = app.add_plugins((app::game, app::presentation)))?;
        while !game.0.world().contains_resource::<Session>() {
            game.frame().map_err(|error| fatal_error.get().cloned().unwrap_or(error))?;
        }
        Ok(game)
    }

    /// How much of the game's time passes in each frame, however long it takes to draw.
    pub fn set_frame_length(&mut self, length: Duration) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(length));
    }

    pub fn frame(&mut self) -> Result<FrameTime> {
        let start = Instant::now();
        self.0.update();
        gpu::wait_for_frame(&self.0)?;
        let HandedOver(handed_over) = self.0.sub_app(RenderApp).world().resource();
        Ok(FrameTime { main_thread: *handed_over - start, whole: start.elapsed() })
    }

    /// The GPU's name, with its driver's.
    pub fn gpu_name(&self) -> String {
        let adapter = self.0.world().resource::<RenderAdapterInfo>();
        format!("{}, {:?}", adapter.name, adapter.backend)
    }

    /// For a game that was launched with a replay: draws a frame for each of its ticks.
    pub fn time_replay(&mut self) -> Result<Vec<FrameTime>> {
        let viewer = |game: &Self| game.0.world().get_resource::<Viewer>().map(|viewer| viewer.playback.run.clone());
        let run = viewer(self).ok_or(Error::new("there is no replay to draw"))?;
        while !self.0.world().resource::<Viewer>().is_ready() {
            self.frame()?;
        }
        for _ in 0..WARM_UP_FRAMES {
            self.frame()?;
        }
        self.set_frame_length(Duration::from_secs_f64(run.ghost.tick_interval));
        run.ghost.frames.iter().map(|_| self.frame()).collect()
    }
}

/// The time that `share` of the frames stay within. There must be a frame.
pub fn percentile(times: impl IntoIterator<Item = Duration>, share: f64) -> Duration {
    let mut times: Vec<Duration> = times.into_iter().collect();
    times.sort();
    times[((times.len() as f64 * share).ceil() as usize).clamp(1, times.len()) - 1]
}

#[cfg(test)]
mod tests {
    use super::{Duration, percentile};

    #[test]
    fn of_two_hundred_frames_all_but_two_are_within_the_99th_percentile() {
        let times = || (1..=200).rev().map(Duration::from_millis);
        assert_eq!(percentile(times(), 0.99), Duration::from_millis(198));
        assert_eq!(percentile(times(), 0.5), Duration::from_millis(100));
    }
}
