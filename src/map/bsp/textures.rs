//! What a compiled map says of each face's material: its name, its average colour, and how it lies on the face.

use super::layout::{NUMBER_SIZE, POINT_SIZE, mapping, material};
use super::lumps::{Lump, Lumps, Table};
use crate::collision::Vec3;
use crate::files::{Result, check_count, decode_text, limits};
use crate::map::{Colour, Material};
use crate::source::Bytes;
use crate::source::vmt::asset_name;
use bevy::math::{Vec2, Vec4};

const SKY_2D: usize = 0x2;
const SKY_3D: usize = 0x4;
const WATER: usize = 0x8;
const TRANSLUCENT: usize = 0x10;
const TRIGGER: usize = 0x40;
const NO_DRAW: usize = 0x80;
const HINT: usize = 0x100;
const SKIP: usize = 0x200;
const BUMP_LIT: usize = 0x800;
const UNSEEN: usize = TRIGGER | NO_DRAW | HINT | SKIP;

#[derive(Clone, Copy)]
pub struct Mapping {
    pub material: u32,
    pub is_drawn: bool,
    pub is_bump_lit: bool,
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
        let textures = lumps.table(Lump::Textures, material::SIZE)?;
        let axes = lumps.table(Lump::TextureAxes, mapping::SIZE)?;
        let names = lumps.table(Lump::Names, 1)?;
        let name_offsets = lumps.table(Lump::NameOffsets, NUMBER_SIZE)?;
        check_count(textures.len(), limits::MATERIALS, "materials")?;
        let material = |texture: Bytes| {
            let name = Bytes(&names.bytes).name(name_offsets.get(texture.u32(material::NAME)?)?.u32(0)?)?;
            let name = asset_name(&decode_text(name));
            Ok(Material { name, tint: texture.vec3(material::REFLECTIVITY).ok().map(tint), ..Material::default() })
        };
        let mut materials = textures.iter().map(material).collect::<Result<Vec<_>>>()?;
        for record in axes.iter() {
            let flags = record.u32(mapping::FLAGS)?;
            let Some(material) = materials.get_mut(record.u32(mapping::MATERIAL)?) else { continue };
            material.is_water |= flags & WATER != 0;
            material.is_translucent |= flags & TRANSLUCENT != 0;
            if flags & (SKY_2D | SKY_3D) != 0 {
                material.name = Material::SKY.into();
            }
        }
        Ok(Self { axes, materials })
    }

    pub fn mapping(&self, index: Option<usize>) -> Result<Option<Mapping>> {
        let Some(index) = index else { return Ok(None) };
        let record = self.axes.get(index)?;
        // A face with no area may have NaN in its axes. Such an axis is taken as zero.
        let axis = |at: usize| match (record.vec3(at), record.f32(at + POINT_SIZE)) {
            (Ok(direction), Ok(shift)) => direction.extend(shift),
            _ => Vec4::ZERO,
        };
        let material = record.u32(mapping::MATERIAL)?;
        let flags = record.u32(mapping::FLAGS)?;
        if material >= self.materials.len() {
            return Ok(None);
        }
        Ok(Some(Mapping {
            material: material as u32,
            is_drawn: flags & UNSEEN == 0,
            is_bump_lit: flags & BUMP_LIT != 0,
            texels: mapping::TEXEL_AXES.map(axis),
            luxels: mapping::LUXEL_AXES.map(axis),
        }))
    }
}

/// A texture's average reflectivity, which is linear, as a colour.
fn tint(reflectivity: Vec3) -> Colour {
    reflectivity.to_array().map(|linear| linear.clamp(0.0, 1.0).powf(1.0 / 2.2))
}
