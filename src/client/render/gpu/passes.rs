//! Draws a frame's plan: what the portals show, and then the player's picture, with the sketches over it.

use super::bloom;
use super::frame_buffers::{FrameBuffers, FrameSketches, SketchOnGpu, offset_of_view};
use super::map::{GpuMap, GpuSlab, MapOnGpu, MapPipelines};
use super::pipelines::{Pipelines, SketchPart};
use super::targets::{CurrentTargets, TargetShape, Targets};
use crate::client::render::frame_plan::{FramePlan, Picture};
use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    Extent3d, IndexFormat, LoadOp, Operations, Origin3d, PipelineCache, RenderPassColorAttachment,
    RenderPassDepthStencilAttachment, RenderPassDescriptor, StoreOp, TexelCopyTextureInfo, Texture,
};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue};
use std::ops::Range;

/// The 3D sky's depths are squeezed below this, which is less than that of the farthest point of any map.
const SKY_DEPTH: f32 = 1.0e-6;
/// As assets/shaders/sketch.wgsl builds them.
const VERTICES_A_LINE: u32 = 6;
const VERTICES_A_LIMB: u32 = 240;

pub fn draw_map(
    mut plan: ResMut<FramePlan>,
    mut map: ResMut<MapOnGpu>,
    mut buffers: ResMut<FrameBuffers>,
    mut targets: ResMut<CurrentTargets>,
    mut pipelines: ResMut<Pipelines>,
    sketches: Res<FrameSketches>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let Some(map) = &mut map.0 else { return };
    map.slabs.extend(plan.new_slabs.drain(..).map(|slab| GpuSlab::of(&slab, &device)));
    let Some(frame) = &plan.frame else { return };
    // The old antialiasing stays until the pipelines of the new one are ready.
    if map.pipelines.samples != plan.samples
        && let Ok(Some(ready)) = MapPipelines::get(&map.keys, plan.samples, &mut pipelines, &cache)
    {
        map.pipelines = ready;
    }
    let shape = TargetShape { size: plan.size, samples: map.pipelines.samples, portal_pictures: map.portal_pictures };
    targets.0.take_if(|targets| targets.shape != shape);
    let targets = targets.0.get_or_insert_with(|| Targets::new(shape, &buffers.uniforms, &device, &cache));
    buffers.write(frame, &plan, &sketches, &device, &queue);

    let painter = Painter { plan: &plan, map, buffers: &buffers, targets };
    let Some((own_picture, portal_pictures)) = plan.pictures.split_last() else { return };
    for (picture, layer) in portal_pictures.iter().zip(0..) {
        painter.draw_picture(&mut context, picture, &[]);
        painter.copy_picture(&mut context, picture.pixels, &targets.portals, layer);
    }
    painter.draw_picture(&mut context, own_picture, &buffers.sketches(&sketches, &device));
    if plan.blooms {
        bloom::draw(&mut context, targets, &map.pipelines.bloom);
    }
}

struct Painter<'a> {
    plan: &'a FramePlan,
    map: &'a GpuMap,
    buffers: &'a FrameBuffers,
    targets: &'a Targets,
}

impl Painter<'_> {
    /// It takes one pass, or two if anything refracts.
    fn draw_picture(&self, context: &mut RenderContext, picture: &Picture, sketches: &[SketchOnGpu]) {
        let mut pass = self.begin_pass(context, picture, true);
        if let Some(sky) = &picture.sky {
            self.look_from(&mut pass, sky.view, SKY_DEPTH);
            self.draw_batches(&mut pass, sky.batches.clone());
        }
        self.look_from(&mut pass, picture.view, 1.0);
        let mut batches = picture.batches.clone();
        if let Some(first_refracting) = picture.first_refracting {
            self.draw_batches(&mut pass, batches.start..first_refracting);
            batches.start = first_refracting;
            drop(pass);
            self.copy_picture(context, picture.pixels, &self.targets.behind, 0);
            pass = self.begin_pass(context, picture, false);
            self.look_from(&mut pass, picture.view, 1.0);
        }
        self.draw_batches(&mut pass, batches);
        self.draw_sketches(&mut pass, sketches);
    }

    fn begin_pass<'a>(
        &'a self,
        context: &'a mut RenderContext,
        picture: &Picture,
        is_first: bool,
    ) -> TrackedRenderPass<'a> {
        let Targets { picture: resolved, samples, depth, .. } = self.targets;
        let is_last = !is_first || picture.first_refracting.is_none();
        let store_if_needed = if is_last { StoreOp::Discard } else { StoreOp::Store };
        let load = if is_first { LoadOp::Clear(default()) } else { LoadOp::Load };
        let colour = RenderPassColorAttachment {
            view: samples.as_ref().unwrap_or(&resolved.view),
            resolve_target: if samples.is_some() { Some(&resolved.view) } else { None },
            depth_slice: None,
            ops: Operations { load, store: if samples.is_some() { store_if_needed } else { StoreOp::Store } },
        };
        let load = if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load };
        let depth_ops = Some(Operations { load, store: store_if_needed });
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("map"),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..default()
        });
        let pixels = picture.pixels;
        pass.set_scissor_rect(pixels.min.x, pixels.min.y, pixels.width(), pixels.height());
        pass.set_bind_group(1, &self.map.shared, &[]);
        pass.set_vertex_buffer(1, self.buffers.stream.slice(..));
        pass
    }

    fn look_from<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, view: usize, nearest_depth: f32) {
        let size = self.targets.shape.size.as_vec2();
        pass.set_viewport(0.0, 0.0, size.x, size.y, 0.0, nearest_depth);
        pass.set_bind_group(0, &self.targets.view_bindings, &[offset_of_view(view)]);
    }

    /// The pass leaves out whatever is set again unchanged.
    fn draw_batches<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, batches: Range<usize>) {
        for batch in &self.plan.batches[batches] {
            let slab = &self.map.slabs[batch.mesh.slab];
            pass.set_render_pipeline(&self.map.pipelines.meshes[batch.pipeline]);
            pass.set_bind_group(2, &self.map.materials[batch.material], &[]);
            pass.set_vertex_buffer(0, slab.vertices.slice(..));
            pass.set_index_buffer(slab.indices.slice(..), IndexFormat::Uint32);
            pass.draw_indexed(batch.mesh.indices.clone(), 0, batch.placements.clone());
        }
    }

    fn draw_sketches<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, sketches: &[SketchOnGpu<'a>]) {
        for (part, pipeline) in SketchPart::ALL.into_iter().zip(&self.map.pipelines.sketches) {
            for sketch in sketches {
                let (bytes, count) = sketch.part(part);
                if count == 0 {
                    continue;
                }
                pass.set_render_pipeline(pipeline);
                pass.set_vertex_buffer(0, sketch.buffer.slice(bytes));
                match part {
                    SketchPart::LimbDepths | SketchPart::Limbs => pass.draw(0..VERTICES_A_LIMB, 0..count),
                    SketchPart::Faces => pass.draw(0..count, 0..1),
                    SketchPart::Lines => pass.draw(0..VERTICES_A_LINE, 0..count),
                }
            }
        }
    }

    /// Copies part of what has been drawn to the same place in a layer of another texture.
    fn copy_picture(&self, context: &mut RenderContext, pixels: URect, to: &Texture, layer: u32) {
        let origin = |z| Origin3d { x: pixels.min.x, y: pixels.min.y, z };
        let source = TexelCopyTextureInfo { origin: origin(0), ..self.targets.picture.texture.as_image_copy() };
        let destination = TexelCopyTextureInfo { origin: origin(layer), ..to.as_image_copy() };
        let size = Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
        context.command_encoder().copy_texture_to_texture(source, destination, size);
    }
}
