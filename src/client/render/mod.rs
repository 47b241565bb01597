//! Draws a map, in three steps:
//!
//! 1. `prepare` does the heavy work on any thread.
//! 2. `Uploader` hands the result to the GPU, and `UploadedWorld::show` then puts it in the app.
//! 3. Each frame, `ShownMap::plan` lists what is in view, and the passes in `gpu` draw that list.

mod atmosphere;
pub mod axes;
mod batches;
mod culling;
mod draw_list;
mod edges;
mod effects;
mod entities;
pub mod eye;
mod face_search;
mod faces;
pub(crate) mod figures;
mod frame_plan;
mod gpu;
mod idle;
mod images;
mod items;
pub mod library;
mod lightmaps;
pub mod material;
pub mod material_file;
mod noise;
mod overlays;
pub mod patterns;
mod planner;
mod pools;
mod portals;
mod prepare;
mod prop_light;
mod props;
mod proxies;
mod ramps;
pub mod rider;
pub(crate) mod scene;
pub mod screenshot;
mod shader;
mod shadows;
mod shown_map;
pub mod sketch;
mod sky;
mod slabs;
mod stand_ins;
mod surfaces;
pub mod tour;
mod uniforms;
mod uploader;
mod volumes;
pub(crate) mod zones;

pub use gpu::camera;
pub use prepare::{PreparedWorld, prepare};
pub(crate) use uploader::{UploadedWorld, Uploader};

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    shader::add_shaders(app);
    app.init_resource::<frame_plan::FramePlan>()
        .init_resource::<sketch::Sketches>()
        .add_plugins((gpu::plugin, idle::plugin));
}
