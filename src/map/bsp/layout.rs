//! Where each field lies in a compiled map's records, in bytes.
//!
//! Records that differ between versions of the format are in [`Layout`]. The modules hold those that do not.

use crate::collision::Vec3;
use crate::files::Result;
use crate::source::Bytes;

/// An index or count at an offset, in one of the widths that the versions give it.
#[derive(Clone, Copy)]
pub enum Field {
    U16(usize),
    U32(usize),
}

impl Field {
    pub fn read(self, record: Bytes) -> Result<usize> {
        match self {
            Self::U16(at) => record.u16(at),
            Self::U32(at) => record.u32(at),
        }
    }

    /// Nothing where the file has -1.
    pub fn read_optional(self, record: Bytes) -> Result<Option<usize>> {
        let none = match self {
            Self::U16(_) => u16::MAX as usize,
            Self::U32(_) => u32::MAX as usize,
        };
        let value = self.read(record)?;
        Ok(if value == none { None } else { Some(value) })
    }
}

pub struct Layout {
    pub face: FaceLayout,
    pub edge: EdgeLayout,
    pub node: NodeLayout,
    pub leaf: LeafLayout,
    pub leaf_brush: LeafBrushLayout,
    pub brush_side: BrushSideLayout,
    pub displacement: DisplacementLayout,
    pub overlay: OverlayLayout,
    pub ambient_run: AmbientRunLayout,
}

pub struct FaceLayout {
    pub size: usize,
    pub plane: Field,
    pub first_edge: Field,
    pub edge_count: Field,
    pub mapping: Field,
    pub displacement: Field,
    /// Four bytes, of which 255 ends the list.
    pub light_styles: usize,
    pub lighting: usize,
    /// Two numbers: the luxel of its lightmap's corner.
    pub first_luxel: usize,
    /// Two numbers: its lightmap's width and height, less one.
    pub last_luxel: usize,
}

pub struct EdgeLayout {
    pub size: usize,
    pub vertices: [Field; 2],
}

pub struct NodeLayout {
    pub size: usize,
    pub plane: usize,
    /// In front of the plane, and behind it.
    pub children: [usize; 2],
}

pub struct LeafLayout {
    pub size: usize,
    pub cluster: Field,
    /// The field also holds flags. `area_mask` selects the bits of the area.
    pub area: Field,
    pub area_mask: usize,
    pub corners: [usize; 2],
    pub read_corner: fn(Bytes, usize) -> Result<Vec3>,
    pub first_brush: Field,
    pub brush_count: Field,
    pub ambient_cube: Option<usize>,
}

pub struct LeafBrushLayout {
    pub size: usize,
    pub brush: Field,
}

pub struct BrushSideLayout {
    pub size: usize,
    pub plane: Field,
    pub mapping: Field,
    pub is_bevel: usize,
}

pub struct DisplacementLayout {
    pub size: usize,
    pub start: usize,
    pub first_point: usize,
    pub power: usize,
    pub flags: usize,
    pub contents: usize,
}

pub struct OverlayLayout {
    pub size: usize,
    pub mapping: Field,
    pub face_count_and_order: usize,
    pub faces: usize,
    /// Four numbers: the start and end of U, then of V.
    pub uv_range: usize,
    pub corners: usize,
    pub origin: usize,
    pub normal: usize,
}

/// Which of the ambient samples are a leaf's.
pub struct AmbientRunLayout {
    pub size: usize,
    pub count: Field,
    pub first: Field,
}

const VERSIONS_20_AND_21: Layout = Layout {
    face: FaceLayout {
        size: 56,
        plane: Field::U16(0),
        first_edge: Field::U32(4),
        edge_count: Field::U16(8),
        mapping: Field::U16(10),
        displacement: Field::U16(12),
        light_styles: 16,
        lighting: 20,
        first_luxel: 28,
        last_luxel: 36,
    },
    edge: EdgeLayout { size: 4, vertices: [Field::U16(0), Field::U16(2)] },
    node: NodeLayout { size: 32, plane: 0, children: [4, 8] },
    leaf: LeafLayout {
        size: 32,
        cluster: Field::U16(4),
        area: Field::U16(6),
        area_mask: 0x1ff,
        corners: [8, 14],
        read_corner: corner_of_shorts,
        first_brush: Field::U16(24),
        brush_count: Field::U16(26),
        ambient_cube: None,
    },
    leaf_brush: LeafBrushLayout { size: 2, brush: Field::U16(0) },
    brush_side: BrushSideLayout { size: 8, plane: Field::U16(0), mapping: Field::U16(2), is_bevel: 6 },
    displacement: DisplacementLayout { size: 176, start: 0, first_point: 12, power: 20, flags: 24, contents: 32 },
    overlay: OverlayLayout {
        size: 352,
        mapping: Field::U16(4),
        face_count_and_order: 6,
        faces: 8,
        uv_range: 264,
        corners: 280,
        origin: 328,
        normal: 340,
    },
    ambient_run: AmbientRunLayout { size: 4, count: Field::U16(0), first: Field::U16(2) },
};

/// Its leaves end in their ambient light.
const VERSION_19: Layout =
    Layout { leaf: LeafLayout { size: 56, ambient_cube: Some(30), ..VERSIONS_20_AND_21.leaf }, ..VERSIONS_20_AND_21 };

/// Strata Source's, which Momentum Mod uses: indices have 32 bits, and bounds are floats.
const VERSION_25: Layout = Layout {
    face: FaceLayout {
        size: 72,
        plane: Field::U32(0),
        first_edge: Field::U32(8),
        edge_count: Field::U32(12),
        mapping: Field::U32(16),
        displacement: Field::U32(20),
        light_styles: 28,
        lighting: 32,
        first_luxel: 40,
        last_luxel: 48,
    },
    edge: EdgeLayout { size: 8, vertices: [Field::U32(0), Field::U32(4)] },
    node: NodeLayout { size: 48, ..VERSIONS_20_AND_21.node },
    leaf: LeafLayout {
        size: 56,
        cluster: Field::U32(4),
        area: Field::U32(8),
        area_mask: 0x1_ffff,
        corners: [12, 24],
        read_corner: |record, at| record.vec3(at),
        first_brush: Field::U32(44),
        brush_count: Field::U32(48),
        ambient_cube: None,
    },
    leaf_brush: LeafBrushLayout { size: 4, brush: Field::U32(0) },
    brush_side: BrushSideLayout { size: 16, plane: Field::U32(0), mapping: Field::U32(4), is_bevel: 12 },
    displacement: DisplacementLayout { size: 232, ..VERSIONS_20_AND_21.displacement },
    overlay: OverlayLayout {
        size: 356,
        mapping: Field::U32(4),
        face_count_and_order: 8,
        faces: 12,
        uv_range: 268,
        corners: 284,
        origin: 332,
        normal: 344,
    },
    ambient_run: AmbientRunLayout { size: 8, count: Field::U32(0), first: Field::U32(4) },
};

impl Layout {
    /// Nothing for a version that is not supported. Some compilers of version 20 still wrote version 19's leaves,
    /// which only the version of that lump tells.
    pub fn of(version: usize, leaf_lump_version: usize) -> Option<&'static Self> {
        match (version, leaf_lump_version) {
            (19..=21, 0) => Some(&VERSION_19),
            (19..=21, _) => Some(&VERSIONS_20_AND_21),
            (25, _) => Some(&VERSION_25),
            _ => None,
        }
    }
}

fn corner_of_shorts(record: Bytes, at: usize) -> Result<Vec3> {
    Ok(bytemuck::cast::<[u8; 6], [i16; 3]>(record.array(at)?).map(f32::from).into())
}

pub mod plane {
    pub const SIZE: usize = 20;
    pub const NORMAL: usize = 0;
    pub const DISTANCE: usize = 12;
}

/// The world, or an entity's brushes.
pub mod model {
    pub const SIZE: usize = 48;
    pub const ROOT_NODE: usize = 36;
    pub const FIRST_FACE: usize = 40;
    pub const FACE_COUNT: usize = 44;
}

/// What comes before a model's physics solids. Text follows them, and the last entry has model -1.
pub mod physics_entry {
    pub const SIZE: usize = 16;
    pub const MODEL: usize = 0;
    pub const SOLIDS_SIZE: usize = 4;
    pub const TEXT_SIZE: usize = 8;
}

pub mod brush {
    pub const SIZE: usize = 12;
    pub const FIRST_SIDE: usize = 0;
    pub const SIDE_COUNT: usize = 4;
    pub const CONTENTS: usize = 8;
}

/// Valve's `texdata`.
pub mod material {
    pub const SIZE: usize = 32;
    pub const REFLECTIVITY: usize = 0;
    pub const NAME: usize = 12;
}

/// Valve's `texinfo`. Each axis is a direction and then a shift.
pub mod mapping {
    pub const SIZE: usize = 72;
    pub const TEXEL_AXES: [usize; 2] = [0, 16];
    pub const LUXEL_AXES: [usize; 2] = [32, 48];
    pub const FLAGS: usize = 64;
    pub const MATERIAL: usize = 68;
}

pub mod displacement_point {
    pub const SIZE: usize = 20;
    pub const DIRECTION: usize = 0;
    pub const DISTANCE: usize = 12;
    pub const BLEND: usize = 16;
}

/// Valve's `worldlight`.
pub mod lamp {
    pub const SIZE: usize = 88;
    pub const ORIGIN: usize = 0;
    pub const INTENSITY: usize = 12;
    pub const DIRECTION: usize = 24;
    /// From version 1 of the lump, a vector comes here and moves the rest along.
    pub const SHADOW_OFFSET_SIZE: usize = 12;
    pub const KIND: usize = 40;
    pub const STYLE: usize = 44;
    pub const CONE: usize = 48;
    pub const REACH: usize = 60;
    pub const FALLOFF: usize = 64;
    pub const FLAGS: usize = 76;
}

pub mod ambient {
    pub const SIZE: usize = 28;
    pub const CUBE_SIZE: usize = 24;
    pub const PLACE_IN_LEAF: usize = 24;
}

pub mod cubemap {
    pub const SIZE: usize = 16;
    pub const ORIGIN: usize = 0;
}

/// The lump starts with the number of clusters, and then for each the offsets of what it sees and what it hears.
pub mod visibility {
    pub const ENTRIES: usize = 4;
    pub const ENTRY_SIZE: usize = 8;
}

/// The size of a record that is one number, or one point.
pub const NUMBER_SIZE: usize = 4;
pub const POINT_SIZE: usize = 12;
