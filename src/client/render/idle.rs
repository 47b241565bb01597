//! Stops those of Bevy's systems that serve only its own meshes, lights and passes. They would find nothing to do, and
//! still cost a tenth of each frame.

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};

pub fn plugin(app: &mut App) {
    let visibility = (
        VisibilitySystems::CalculateBounds,
        VisibilitySystems::UpdateFrusta,
        VisibilitySystems::VisibilityPropagate,
        VisibilitySystems::CheckVisibility,
        VisibilitySystems::MarkNewlyHiddenEntitiesInvisible,
    );
    app.configure_sets(PostUpdate, (TransformSystems::Propagate, visibility).run_if(never));
    let phases = (
        RenderSystems::PrepareMeshes,
        RenderSystems::PhaseSort,
        RenderSystems::PrepareResources,
        RenderSystems::PrepareResourcesFlush,
        RenderSystems::PrepareBindGroups,
    );
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.configure_sets(Render, phases.run_if(never));
    }
}

fn never() -> bool {
    false
}
