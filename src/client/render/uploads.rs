//! Hands a large map's textures to the GPU over several frames, since an upload holds a second copy until its frame is drawn.
//!
//! Bevy's own limit on a frame's uploads also puts meshes off, and one that it has put off is never drawn.

use bevy::prelude::*;

const BYTES_A_FRAME: usize = 8 << 20;

/// Textures whose handles are in use already. A material waits for those that it names.
#[derive(Resource, Default)]
pub struct Uploads(pub(super) Vec<(Handle<Image>, Image)>);

impl Uploads {
    pub fn are_unfinished(&self) -> bool {
        !self.0.is_empty()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Uploads>().add_systems(Update, upload_some);
}

fn upload_some(mut uploads: ResMut<Uploads>, mut images: ResMut<Assets<Image>>) {
    let mut bytes = 0;
    while let Some((handle, image)) = uploads.0.pop_if(|_| bytes < BYTES_A_FRAME) {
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
