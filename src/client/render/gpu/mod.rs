//! The render world's part: it keeps a map on the GPU, and draws each frame's plan in passes of our own.
//!
//! The map is drawn into our own texture and the HUD into the camera's. The last pass puts both on the screen.

mod bloom;
mod frame_buffers;
mod layouts;
mod map;
mod passes;
mod pipelines;
mod screen;
mod targets;
mod textures;
mod upload;

pub use map::GpuMap;
pub use upload::{Upload, UploadQueue};

use super::frame_plan::FramePlan;
use super::sketch::Sketches;
use crate::client::platform::tasks::discard;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::{MainWorld, Render, RenderApp, RenderStartup, RenderSystems};
use frame_buffers::FrameSketches;
use map::MapOnGpu;

/// The schedule that draws the camera's frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DrawFrame;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DrawHud;

/// In the app's own world: a map that is to be drawn from this frame on.
#[derive(Resource)]
pub struct NextMap(pub Option<GpuMap>);

/// It only says where the picture goes. What is seen comes from the frame's plan.
pub fn camera() -> impl Bundle {
    let camera = Camera { clear_color: ClearColorConfig::Custom(Color::NONE), ..default() };
    (camera, CameraRenderGraph::new(DrawFrame), Projection::default(), Msaa::Off)
}

pub fn plugin(app: &mut App) {
    // Without a GPU the queue is dropped here, which answers every upload.
    let queue = app.world_mut().remove_resource::<UploadQueue>();
    let Some(render) = app.get_sub_app_mut(RenderApp) else {
        app.add_systems(First, |mut sketches: ResMut<Sketches>| sketches.this_frame.clear());
        return;
    };
    if let Some(queue) = queue {
        render.insert_resource(queue);
    }
    let upload = upload::upload_some.run_if(resource_exists::<UploadQueue>);
    render
        .init_resource::<FramePlan>()
        .init_resource::<FrameSketches>()
        .init_resource::<MapOnGpu>()
        .init_resource::<pipelines::Pipelines>()
        .init_resource::<targets::CurrentTargets>()
        .add_systems(RenderStartup, frame_buffers::create)
        .add_systems(ExtractSchedule, take_frame)
        .add_systems(Render, upload.in_set(RenderSystems::Queue))
        .add_systems(DrawFrame, (passes::draw_map.before(DrawHud), screen::compose.after(DrawHud)).chain());
}

/// Swaps lists with the app's world, so that neither side has to allocate.
fn take_frame(
    mut app_world: ResMut<MainWorld>,
    mut plan: ResMut<FramePlan>,
    mut sketches: ResMut<FrameSketches>,
    mut map: ResMut<MapOnGpu>,
) {
    if let Some(NextMap(next)) = app_world.remove_resource::<NextMap>() {
        discard(std::mem::replace(&mut map.0, next));
        plan.new_slabs.clear();
    }
    // Those of a frame that was not drawn are still needed.
    let waiting_slabs = std::mem::take(&mut plan.new_slabs);
    plan.clear();
    std::mem::swap(&mut *plan, &mut *app_world.resource_mut::<FramePlan>());
    plan.new_slabs.splice(..0, waiting_slabs);
    sketches.take_from(&mut app_world.resource_mut::<Sketches>());
}
