//! Hands a large map's textures to the GPU over several frames. Each upload holds a second copy of its pixels until
//! the frame is drawn, so uploading all at once would double the memory used.
//!
//! Bevy's own limit on a frame's uploads cannot be used: it also puts meshes off, and those are then never drawn.

use bevy::prelude::*;

const BYTES_PER_FRAME: usize = 8 << 20;

/// Textures that are still to be uploaded. Their handles are in use already, and a material waits for its own.
#[derive(Resource, Default)]
pub struct Uploads {
    pub(super) waiting: Vec<(Handle<Image>, Image)>,
}

impl Uploads {
    pub fn are_unfinished(&self) -> bool {
        !self.waiting.is_empty()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Uploads>().add_systems(Update, upload_some);
}

fn upload_some(mut uploads: ResMut<Uploads>, mut images: ResMut<Assets<Image>>) {
    let mut bytes = 0;
    while bytes < BYTES_PER_FRAME {
        let Some((handle, image)) = uploads.waiting.pop() else { break };
        bytes += image.data.as_ref().map_or(0, Vec::len);
        images.insert(&handle, image).expect("the handle keeps its place");
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if uploads.are_unfinished() {
        give_memory_back();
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
