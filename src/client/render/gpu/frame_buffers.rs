//! The two buffers that are written each frame: one of uniforms, and one of placements and passing sketches.

use super::map::buffer_of;
use super::pipelines::SketchPart;
use crate::client::render::frame_plan::FramePlan;
use crate::client::render::portals::MOST_OPEN_PORTALS;
use crate::client::render::sketch::{KeptSketch, Sketch, Sketches};
use crate::client::render::uniforms::FrameUniform;
use bevy::prelude::*;
use bevy::render::render_resource::encase::DynamicUniformBuffer;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use std::ops::Range;
use std::sync::{Arc, Weak};

/// Each uniform starts at a multiple of this, which suits every GPU and is more than the largest needs.
const UNIFORM_STRIDE: u64 = 512;
/// Each picture has one for the world, and may have one for the 3D sky.
const MOST_VIEWS: u64 = 2 * (MOST_OPEN_PORTALS as u64 + 1);
const FIRST_STREAM_BYTES: u64 = 1 << 18;

/// The sketches of the frame that is being drawn.
#[derive(Resource, Default)]
pub struct FrameSketches {
    passing: Sketch,
    kept: Vec<Arc<KeptSketch>>,
}

impl FrameSketches {
    pub fn take_from(&mut self, sketches: &mut Sketches) {
        self.passing.clear();
        std::mem::swap(&mut self.passing, &mut sketches.this_frame);
        self.kept.clear();
        self.kept.extend(sketches.kept.iter().filter_map(Weak::upgrade));
    }
}

/// Where a sketch lies in a buffer.
pub struct SketchOnGpu<'a> {
    pub buffer: &'a Buffer,
    sketch: &'a Sketch,
    first_byte: usize,
}

impl SketchOnGpu<'_> {
    /// The bytes of one part, and how many limbs, corners or lines they are.
    pub fn part(&self, part: SketchPart) -> (Range<u64>, u32) {
        let Sketch { limbs, corners, lines, .. } = self.sketch;
        let (index, count) = match part {
            SketchPart::LimbDepths | SketchPart::Limbs => (0, limbs.len()),
            SketchPart::Faces => (1, corners.len()),
            SketchPart::Lines => (2, lines.len()),
        };
        let sizes = bytes_of(self.sketch).map(<[u8]>::len);
        let start = self.first_byte + sizes[..index].iter().sum::<usize>();
        (start as u64..(start + sizes[index]) as u64, count as u32)
    }
}

fn bytes_of(sketch: &Sketch) -> [&[u8]; 3] {
    [bytemuck::cast_slice(&sketch.limbs), bytemuck::cast_slice(&sketch.corners), bytemuck::cast_slice(&sketch.lines)]
}

#[derive(Resource)]
pub struct FrameBuffers {
    /// The frame's uniform, and then each view's.
    pub uniforms: Buffer,
    /// The plan's placements, and then the passing sketch.
    pub stream: Buffer,
    sketch_start: usize,
    /// Kept for its memory.
    bytes: Vec<u8>,
}

pub fn create(mut commands: Commands, device: Res<RenderDevice>) {
    commands.insert_resource(FrameBuffers {
        uniforms: empty_buffer((1 + MOST_VIEWS) * UNIFORM_STRIDE, BufferUsages::UNIFORM, &device),
        stream: empty_buffer(FIRST_STREAM_BYTES, BufferUsages::VERTEX, &device),
        sketch_start: 0,
        bytes: Vec::new(),
    });
}

fn empty_buffer(size: u64, usage: BufferUsages, device: &RenderDevice) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Where one of the plan's views lies among the uniforms.
pub fn offset_of_view(view: usize) -> u32 {
    (1 + view as u32) * UNIFORM_STRIDE as u32
}

impl FrameBuffers {
    pub fn write(
        &mut self,
        frame: &FrameUniform,
        plan: &FramePlan,
        sketches: &FrameSketches,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) {
        self.bytes.clear();
        let mut uniforms = DynamicUniformBuffer::new_with_alignment(&mut self.bytes, UNIFORM_STRIDE);
        uniforms.write(frame).expect("a list grows to fit");
        for view in &plan.views {
            uniforms.write(view).expect("a list grows to fit");
        }
        queue.write_buffer(&self.uniforms, 0, &self.bytes);

        self.bytes.clear();
        self.bytes.extend_from_slice(bytemuck::cast_slice(&plan.placements));
        self.sketch_start = self.bytes.len();
        for part in bytes_of(&sketches.passing) {
            self.bytes.extend_from_slice(part);
        }
        if self.bytes.len() as u64 > self.stream.size() {
            self.stream = empty_buffer(2 * self.bytes.len() as u64, BufferUsages::VERTEX, device);
        }
        queue.write_buffer(&self.stream, 0, &self.bytes);
    }

    /// Call it after `write`. A kept sketch is uploaded the first time.
    pub fn sketches<'a>(&'a self, sketches: &'a FrameSketches, device: &RenderDevice) -> Vec<SketchOnGpu<'a>> {
        let kept = sketches.kept.iter().map(|kept| {
            let upload = || buffer_of(&bytes_of(&kept.sketch).concat(), BufferUsages::VERTEX, device);
            SketchOnGpu { buffer: kept.buffer.get_or_init(upload), sketch: &kept.sketch, first_byte: 0 }
        });
        let passing = SketchOnGpu { buffer: &self.stream, sketch: &sketches.passing, first_byte: self.sketch_start };
        kept.chain([passing]).collect()
    }
}
