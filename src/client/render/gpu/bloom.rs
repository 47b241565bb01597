//! Spreads the light of what glows: it is gathered into a small picture, which is then blurred.

use super::screen::cover;
use super::targets::Targets;
use bevy::prelude::*;
use bevy::render::render_resource::{RenderPassColorAttachment, RenderPipeline};
use bevy::render::renderer::RenderContext;

/// `steps` has a pipeline for each of `BloomStep::ALL`.
pub fn draw(context: &mut RenderContext, targets: &Targets, steps: &[RenderPipeline]) {
    let [first, second] = &targets.bloom;
    let sources_and_targets = [(&targets.picture, first), (first, second), (second, first)];
    for (pipeline, (source, target)) in steps.iter().zip(sources_and_targets) {
        let attachment =
            RenderPassColorAttachment { view: &target.view, resolve_target: None, depth_slice: None, ops: default() };
        cover(context, attachment, pipeline, &[&source.bindings]);
    }
}
