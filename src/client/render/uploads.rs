//! Spreads a large map's way to the GPU over several frames, since an upload holds a second copy until its frame is drawn.

use bevy::prelude::*;
use bevy::render::render_asset::{RenderAssetBytesPerFrame, RenderAssetBytesPerFrameLimiter};
use bevy::render::{Render, RenderApp, RenderSystems};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const BYTES_A_FRAME: usize = 8 << 20;

#[derive(Resource, Clone, Default)]
pub struct Uploads(Arc<AtomicBool>);

impl Uploads {
    /// Whether the last frame may have left some for the next.
    pub fn are_unfinished(&self) -> bool {
        self.0.load(Relaxed)
    }
}

pub(super) fn plugin(app: &mut App) {
    let uploads = Uploads::default();
    app.insert_resource(RenderAssetBytesPerFrame::new(BYTES_A_FRAME)).insert_resource(uploads.clone());
    let watch = move |limiter: Res<RenderAssetBytesPerFrameLimiter>| {
        uploads.0.store(limiter.bytes_written.load(Relaxed) >= BYTES_A_FRAME, Relaxed);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if uploads.are_unfinished() {
            give_memory_back();
        }
    };
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(Render, watch.in_set(RenderSystems::PrepareResources));
    }
}

/// glibc keeps the memory of uploaded pixels for itself, where the GPU's driver cannot use it.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn give_memory_back() {
    unsafe extern "C" {
        safe fn malloc_trim(keep: usize) -> i32;
    }
    malloc_trim(0);
}
