//! What a compiled map says of each face's material: its name, its average colour, and how it lies on the face.

use super::lumps::{Lump, Lumps, Table};
use crate::collision::Vec3;
use crate::files::check_count;
use crate::files::{Result, decode_text, limits};
use crate::map::{Colour, Material};
use crate::source::Bytes;
use crate::source::vmt::asset_name;
use bevy::math::{Vec2, Vec4};

const SKY: usize = 0x2 | 0x4;
const WATER: usize = 0x8;
const TRANSLUCENT: usize = 0x10;
/// Triggers, nodraw, hints and skips.
const UNSEEN: usize = 0x40 | 0x80 | 0x100 | 0x200;
/// The index of a side or face that has no material.
const NONE: usize = 0xffff;

#[derive(Clone, Copy)]
pub struct Mapping {
    pub material: u32,
    pub is_drawn: bool,
    texels: [Vec4; 2],
    luxels: [Vec4; 2],
}

impl Mapping {
    pub fn texel(&self, point: Vec3) -> Vec2 {
        self.texels.map(|axis| axis.dot(point.extend(1.0))).into()
    }

    pub fn luxel(&self, point: Vec3) -> Vec2 {
        self.luxels.map(|axis| axis.dot(point.extend(1.0))).into()
    }
}

pub struct Textures<'a> {
    axes: Table<'a>,
    pub materials: Vec<Material>,
}

impl<'a> Textures<'a> {
    pub fn read(lumps: &mut Lumps<'a>) -> Result<Self> {
        let (textures, axes) = (lumps.table(Lump::Textures, 32)?, lumps.table(Lump::TextureAxes, 72)?);
        let (names, name_offsets) = (lumps.table(Lump::Names, 1)?, lumps.table(Lump::NameOffsets, 4)?);
        check_count(textures.len(), limits::MATERIALS, "materials")?;
        let material = |texture: Bytes| {
            let name = Bytes(&names.bytes).name(name_offsets.get(texture.u32(12)?)?.u32(0)?)?;
            let name = asset_name(&decode_text(name));
            Ok(Material { name, tint: texture.vec3(0).ok().map(tint), ..Material::default() })
        };
        let mut materials = textures.iter().map(material).collect::<Result<Vec<_>>>()?;
        for mapping in axes.iter() {
            let flags = mapping.u32(64)?;
            let Some(material) = materials.get_mut(mapping.u32(68)?) else { continue };
            material.is_water |= flags & WATER != 0;
            material.is_translucent |= flags & TRANSLUCENT != 0;
            if flags & SKY != 0 {
                material.name = Material::SKY.into();
            }
        }
        Ok(Self { axes, materials })
    }

    pub fn mapping(&self, index: usize) -> Result<Option<Mapping>> {
        if index == NONE {
            return Ok(None);
        }
        let record = self.axes.get(index)?;
        // A face with no area may have been given axes that are no numbers.
        let axis = |at: usize| record.vec3(at).and_then(|it| Ok(it.extend(record.f32(at + 12)?))).unwrap_or_default();
        let (material, is_drawn) = (record.u32(68)?, record.u32(64)? & UNSEEN == 0);
        let (texels, luxels) = ([axis(0), axis(16)], [axis(32), axis(48)]);
        Ok((material < self.materials.len()).then_some(Mapping { material: material as u32, is_drawn, texels, luxels }))
    }
}

/// A texture's average reflectivity as a colour. A flat colour looks duller than the texture did, so it is lifted.
fn tint(reflectivity: Vec3) -> Colour {
    const DARKEST: f32 = 0.16;
    let lifted = |linear: f32| DARKEST + (1.0 - DARKEST) * linear.clamp(0.0, 1.0).powf(1.0 / 2.2);
    reflectivity.to_array().map(lifted)
}
