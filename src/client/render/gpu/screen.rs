//! The last pass, which puts the map, its bloom and the HUD together on the screen.

use super::pipelines::{Kind, PICTURE_FORMAT, Pipelines};
use super::targets::{CurrentTargets, Target, bind_picture};
use crate::client::render::frame_plan::FramePlan;
use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroup, PipelineCache, RenderPassColorAttachment, RenderPassDescriptor, RenderPipeline, TextureViewId,
};
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::view::ViewTarget;

#[derive(Default)]
pub struct KeptBindings {
    /// For the camera's texture, into which the HUD is drawn.
    hud: Option<(TextureViewId, BindGroup)>,
    /// Stands in for the map or the bloom where there is none.
    black: Option<Target>,
}

pub fn compose(
    camera: ViewQuery<&ViewTarget>,
    plan: Res<FramePlan>,
    targets: Res<CurrentTargets>,
    mut pipelines: ResMut<Pipelines>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    mut context: RenderContext,
    mut kept: Local<KeptBindings>,
) {
    let camera = camera.into_inner();
    let Some(format) = camera.out_texture_view_format() else { return };
    let Some(screen) = camera.out_texture_color_attachment(Some(LinearRgba::BLACK)) else { return };
    let Ok(Some(pipeline)) = pipelines.get(Kind::Compose(format), &cache) else {
        // A screen that nothing has cleared can show any colour.
        let descriptor = RenderPassDescriptor { color_attachments: &[Some(screen)], ..default() };
        context.command_encoder().begin_render_pass(&descriptor);
        return;
    };

    let KeptBindings { hud, black } = &mut *kept;
    let hud_view = camera.main_texture_view();
    hud.take_if(|(view, _)| *view != hud_view.id());
    let (_, hud) = hud.get_or_insert_with(|| (hud_view.id(), bind_picture(hud_view, &device, &cache)));
    let black = &*black.get_or_insert_with(|| Target::new(UVec2::ONE, PICTURE_FORMAT, &device, &cache));
    let (map, bloom) = match &targets.0 {
        Some(targets) if plan.blooms => (&targets.picture, &targets.bloom[0]),
        Some(targets) => (&targets.picture, black),
        None => (black, black),
    };
    cover(&mut context, screen, &pipeline, &[&map.bindings, &bloom.bindings, hud]);
}

/// Draws one triangle over the whole of a target.
pub fn cover(
    context: &mut RenderContext,
    target: RenderPassColorAttachment,
    pipeline: &RenderPipeline,
    pictures: &[&BindGroup],
) {
    let descriptor = RenderPassDescriptor { color_attachments: &[Some(target)], ..default() };
    let mut pass = context.command_encoder().begin_render_pass(&descriptor);
    pass.set_pipeline(pipeline);
    for (&picture, group) in pictures.iter().zip(0..) {
        pass.set_bind_group(group, picture, &[]);
    }
    pass.draw(0..3, 0..1);
}
