//! Hands a prepared map to the GPU, and shows it once all of it is there. So a map is never seen half made.

use super::gpu::{GpuMap, NextMap, Upload, UploadQueue};
use super::prepare::PreparedWorld;
use super::shown_map::{ShownMap, samples_a_pixel};
use crate::client::platform::tasks::discard;
use crate::files::{Job, Result};
use crate::settings::Preferences;
use bevy::prelude::*;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

/// Can be used from any thread. Uploads go on only while the app runs frames.
#[derive(Clone)]
pub(crate) struct Uploader(Sender<Upload>);

/// A map that is on its way to the GPU.
pub(crate) struct Uploading {
    map: ShownMap,
    /// It is closed without an answer if the app has no GPU.
    answer: Receiver<Result<GpuMap>>,
}

pub(crate) struct UploadedWorld {
    map: ShownMap,
    on_gpu: Option<GpuMap>,
}

impl Uploader {
    /// Call it before the renderer's plugin is added.
    pub fn for_app(app: &mut App) -> Self {
        let (sender, receiver) = channel();
        app.insert_resource(UploadQueue(Mutex::new(receiver)));
        Self(sender)
    }

    pub fn start(&self, prepared: PreparedWorld, preferences: &Preferences, job: Job) -> Uploading {
        let (reply, answer) = channel();
        _ = self.0.send(Upload::new(prepared.assets, samples_a_pixel(preferences), job, reply));
        Uploading { map: prepared.map, answer }
    }
}

impl Uploading {
    /// For a thread other than the app's.
    pub fn wait(self) -> Result<UploadedWorld> {
        Ok(UploadedWorld { on_gpu: self.answer.recv().ok().transpose()?, map: self.map })
    }

    /// For the app's own thread, which has to run frames meanwhile.
    pub fn run_until_done(self, mut run_frame: impl FnMut() -> Result<()>) -> Result<UploadedWorld> {
        loop {
            run_frame()?;
            let on_gpu = match self.answer.try_recv() {
                Ok(answer) => Some(answer?),
                Err(TryRecvError::Disconnected) => None,
                Err(TryRecvError::Empty) => continue,
            };
            return Ok(UploadedWorld { map: self.map, on_gpu });
        }
    }
}

impl UploadedWorld {
    /// Has its first frame draw all of it, in view or not.
    pub fn rehearsed(mut self) -> Self {
        self.map.is_rehearsing = true;
        self
    }

    /// Puts it in the app, in place of the map before.
    pub fn show(self, world: &mut World) {
        discard(world.remove_resource::<ShownMap>());
        world.insert_resource(self.map);
        world.insert_resource(NextMap(self.on_gpu));
    }
}
