//! Hands a map to the GPU over several frames. Each upload holds a second copy of its bytes until the frame is drawn,
//! so uploading all at once would double the memory used.

use super::layouts;
use super::map::{GpuMap, GpuSlab, MapPipelines, buffer_of};
use super::pipelines::Pipelines;
use super::textures::{GpuTexture, TextureMaker};
use crate::client::render::images::{self, GpuAbilities};
use crate::client::render::prepare::{GpuAssets, GpuMaterial};
use crate::files::{Job, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::encase::{DynamicUniformBuffer, StorageBuffer, UniformBuffer};
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BufferBinding, BufferUsages, PipelineCache, ShaderType, TextureViewDimension,
};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, PoisonError};

const BYTES_PER_FRAME: usize = 16 << 20;
const FITS_IN_MEMORY: &str = "a list grows to fit";

/// Maps that wait for their turn.
#[derive(Resource)]
pub struct UploadQueue(pub Mutex<Receiver<Upload>>);

pub struct Upload {
    /// Its lists are emptied from their ends.
    assets: GpuAssets,
    samples: u32,
    /// It is given up once this is stopped.
    job: Job,
    reply: Sender<Result<GpuMap>>,
    maker: TextureMaker,
    // What has been uploaded, in reverse order.
    slabs: Vec<GpuSlab>,
    textures: Vec<GpuTexture>,
    lightmaps: Vec<GpuTexture>,
}

#[derive(SystemParam)]
pub struct Gpu<'w> {
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    adapter: Res<'w, RenderAdapterInfo>,
    cache: Res<'w, PipelineCache>,
}

pub fn upload_some(
    waiting: Res<UploadQueue>,
    gpu: Gpu,
    mut pipelines: ResMut<Pipelines>,
    mut under_way: Local<Option<Upload>>,
) {
    let next = || waiting.0.lock().unwrap_or_else(PoisonError::into_inner).try_recv().ok();
    let Some(mut upload) = under_way.take().or_else(next) else { return };
    let reply = upload.reply.clone();
    // Whoever asked for the upload may no longer listen.
    match upload.advance(&gpu, &mut pipelines) {
        Ok(None) => *under_way = Some(upload),
        Ok(Some(compiled)) => _ = reply.send(Ok(upload.finish(compiled, &gpu))),
        Err(error) => _ = reply.send(Err(error)),
    }
}

impl Upload {
    pub fn new(assets: GpuAssets, samples: u32, job: Job, reply: Sender<Result<GpuMap>>) -> Self {
        let maker = TextureMaker::default();
        Self { assets, samples, job, reply, maker, slabs: Vec::new(), textures: Vec::new(), lightmaps: Vec::new() }
    }

    /// One frame's work. Gives the map's pipelines once they are compiled and all else is uploaded.
    fn advance(&mut self, gpu: &Gpu, pipelines: &mut Pipelines) -> Result<Option<MapPipelines>> {
        let done = self.textures.len();
        self.job.reach(done as f32 / (done + self.assets.textures.len() + 1) as f32)?;
        let compiled = MapPipelines::get(&self.assets.pipelines, self.samples, pipelines, &gpu.cache)?;
        let mut bytes = 0;
        while let Some(size) = self.upload_one(gpu) {
            bytes += size;
            if bytes >= BYTES_PER_FRAME {
                // The copies wait for a submission, and a frame with no map to draw makes none.
                gpu.queue.submit([]);
                give_memory_back();
                return Ok(None);
            }
        }
        Ok(compiled)
    }

    /// Gives its size, or nothing if none is left.
    fn upload_one(&mut self, gpu: &Gpu) -> Option<usize> {
        if let Some(slab) = self.assets.slabs.pop() {
            self.slabs.push(GpuSlab::of(&slab, &gpu.device));
            return Some(slab.bytes());
        }
        let (image, uploaded) = match self.assets.textures.pop() {
            Some((texture, usage)) => {
                let abilities = GpuAbilities::of(&gpu.device, &gpu.adapter);
                (images::from_texture(texture, usage, abilities), &mut self.textures)
            }
            None => (self.assets.lightmaps.pop()?, &mut self.lightmaps),
        };
        let bytes = image.data.as_ref().map_or(0, Vec::len);
        uploaded.push(self.maker.upload(image, &gpu.device, &gpu.queue));
        Some(bytes)
    }

    fn finish(mut self, pipelines: MapPipelines, gpu: &Gpu) -> GpuMap {
        self.slabs.reverse();
        self.textures.reverse();
        self.lightmaps.reverse();
        GpuMap {
            shared: self.bind_shared(gpu),
            materials: self.bind_materials(gpu),
            slabs: self.slabs,
            keys: self.assets.pipelines,
            pipelines,
            portal_pictures: self.assets.portal_pictures,
        }
    }

    fn bind_shared(&mut self, gpu: &Gpu) -> BindGroup {
        let Gpu { device, queue, cache, .. } = gpu;
        let assets = &mut self.assets;
        let mut scene = UniformBuffer::new(Vec::<u8>::new());
        scene.write(&assets.scene).expect(FITS_IN_MEMORY);
        let mut instances = StorageBuffer::new(Vec::<u8>::new());
        instances.write(&assets.instances).expect(FITS_IN_MEMORY);

        let scene = buffer_of(scene.as_ref(), BufferUsages::UNIFORM, device);
        let instances = buffer_of(instances.as_ref(), BufferUsages::STORAGE, device);
        let vertex_light = buffer_of(assets.vertex_light.as_flattened(), BufferUsages::STORAGE, device);
        let shadows = self.maker.upload(std::mem::take(&mut assets.shadows), device, queue);
        let noise = self.maker.upload(std::mem::take(&mut assets.noise), device, queue);
        let entries = BindGroupEntries::sequential((
            scene.as_entire_binding(),
            instances.as_entire_binding(),
            vertex_light.as_entire_binding(),
            &shadows.view,
            &shadows.sampler,
            &noise.view,
            &noise.sampler,
        ));
        device.create_bind_group("map", &cache.get_bind_group_layout(&layouts::map()), &entries)
    }

    fn bind_materials(&mut self, gpu: &Gpu) -> Vec<BindGroup> {
        let Gpu { device, queue, cache, .. } = gpu;
        let materials = &self.assets.materials;
        let mut uniforms = DynamicUniformBuffer::new(Vec::<u8>::new());
        let write = |material: &GpuMaterial| uniforms.write(&material.contents.uniform).expect(FITS_IN_MEMORY);
        let offsets: Vec<u64> = materials.iter().map(write).collect();
        let uniforms = buffer_of(uniforms.as_ref(), BufferUsages::UNIFORM, device);

        let dimensions = [TextureViewDimension::D2Array, TextureViewDimension::Cube, TextureViewDimension::D2];
        let [no_layers, no_cube, no_page] = dimensions.map(|dimension| self.maker.white(dimension, device, queue));
        let layers = |index: Option<usize>| index.map_or(&no_layers, |index| &self.textures[index]);
        let layout = cache.get_bind_group_layout(&layouts::material());
        let bind = |(GpuMaterial { contents, lightmap }, offset): (&GpuMaterial, u64)| {
            let textures = contents.textures;
            let entries = BindGroupEntries::sequential((
                BufferBinding { buffer: &uniforms, offset, size: Some(contents.uniform.size()) },
                &layers(textures.base).sampler,
                &layers(textures.base).view,
                &layers(textures.second).view,
                &layers(textures.bump).view,
                &layers(textures.detail).view,
                &layers(textures.envmap_mask).view,
                &layers(textures.mask).view,
                &textures.cubemap.map_or(&no_cube, |index| &self.textures[index]).view,
                &lightmap.map_or(&no_page, |page| &self.lightmaps[page]).view,
            ));
            device.create_bind_group("material", &layout, &entries)
        };
        materials.iter().zip(offsets).map(bind).collect()
    }
}

/// glibc keeps the memory of uploaded pixels for itself, where the GPU's driver cannot use it.
fn give_memory_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(keep: usize) -> i32;
        }
        malloc_trim(0);
    }
}
