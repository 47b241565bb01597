//! Where each field lies in the files of a model, in bytes.

use super::Bytes;
use crate::files::{Error, Result};

/// More of any list than the model compiler allows: parts, meshes, materials, skins or folders.
pub const LONGEST_LIST: usize = 1024;

/// A list that a record gives as a count and an offset from itself.
#[derive(Clone, Copy)]
pub struct List {
    count: usize,
    offset: usize,
    item_size: usize,
}

impl List {
    pub const fn sized(self, item_size: usize) -> Self {
        Self { item_size, ..self }
    }

    /// One item of a list that may be long.
    pub fn item(self, record: Bytes<'_>, index: usize) -> Result<Option<Bytes<'_>>> {
        let offset = record.u32(self.offset)? + index * self.item_size;
        if index >= record.u32(self.count)? {
            return Ok(None);
        }
        record.from(offset).map(Some)
    }

    /// Each item runs on to the end of the file, because its own lists are found from it.
    pub fn read(self, record: Bytes<'_>) -> Result<Vec<Bytes<'_>>> {
        let count = record.u32(self.count)?;
        let offset = record.u32(self.offset)?;
        if count > LONGEST_LIST {
            return Err(Error::new(format!("it is damaged: one of its lists has {count} items")));
        }
        (0..count).map(|index| record.from(offset + index * self.item_size)).collect()
    }
}

pub mod mdl {
    use super::List;

    pub const VERSION: usize = 4;
    pub const CHECKSUM: usize = 8;
    pub const LIGHTING_ORIGIN: usize = 92;
    pub const HULL: [usize; 2] = [104, 116];
    pub const FLAGS: usize = 152;
    pub const BONES: List = List { count: 156, offset: 160, item_size: 216 };
    pub const ANIMATIONS: List = List { count: 180, offset: 184, item_size: 100 };
    pub const SEQUENCES: List = List { count: 188, offset: 192, item_size: 212 };
    /// Of a sequence: the offset of the numbers of its animations.
    pub const SEQUENCE_ANIMATIONS: usize = 60;
    pub const MATERIALS: List = List { count: 204, offset: 208, item_size: 64 };
    pub const MATERIAL_NAME: usize = 0;
    pub const FOLDERS: List = List { count: 212, offset: 216, item_size: 4 };
    pub const SLOTS_IN_A_SKIN: usize = 220;
    pub const SLOT_SIZE: usize = 2;
    pub const SKINS: List = List { count: 224, offset: 228, item_size: 0 };
    pub const BODY_PARTS: List = List { count: 232, offset: 236, item_size: 16 };
    /// Of a body part.
    pub const MODELS: List = List { count: 4, offset: 12, item_size: 148 };
    /// Of a model.
    pub const MESHES: List = List { count: 72, offset: 76, item_size: 116 };
    /// How far into the vertices a model's own begin.
    pub const MODEL_VERTEX_BYTES: usize = 84;
    pub const MESH_SLOT: usize = 0;
    pub const MESH_FIRST_VERTEX: usize = 12;
}

pub mod bone {
    pub const PARENT: usize = 4;
    pub const POSITION: usize = 32;
    pub const ROTATION: [usize; 4] = [44, 48, 52, 56];
    pub const ANGLES: usize = 60;
    /// What one step of an animated value stands for.
    pub const POSITION_STEP: usize = 72;
    pub const ANGLE_STEP: usize = 84;
    /// Three rows of four numbers.
    pub const BONE_FROM_MODEL: usize = 96;
}

pub mod animation {
    pub const FLAGS: usize = 12;
    /// Not 0 where the frames are in a file of their own.
    pub const BLOCK: usize = 52;
    pub const TRACKS: usize = 56;
    /// A long animation is cut into sections, each with a block and tracks of its own.
    pub const SECTIONS: usize = 80;
    pub const FRAMES_IN_A_SECTION: usize = 84;
    pub const SECTION_BLOCK: usize = 0;
    pub const SECTION_TRACKS: usize = 4;

    pub const TRACK_BONE: usize = 0;
    pub const TRACK_FLAGS: usize = 1;
    pub const NEXT_TRACK: usize = 2;
    pub const TRACK_VALUES: usize = 4;
}

pub mod vvd {
    pub const VERTEX_COUNT: usize = 16;
    pub const RUN_COUNT: usize = 48;
    pub const RUNS: usize = 52;
    pub const VERTICES: usize = 56;

    pub const RUN_SIZE: usize = 12;
    pub const RUN_FIRST: usize = 4;
    pub const RUN_LENGTH: usize = 8;

    pub const VERTEX_SIZE: usize = 48;
    pub const WEIGHTS: [usize; 3] = [0, 4, 8];
    pub const BONES: [usize; 3] = [12, 13, 14];
    pub const BONE_COUNT: usize = 15;
    pub const POSITION: usize = 16;
    pub const NORMAL: usize = 28;
    pub const UV: [usize; 2] = [40, 44];
}

/// Each list is of an item of the list before it.
pub mod vtx {
    use super::List;

    pub const BODY_PARTS: List = List { count: 28, offset: 32, item_size: 8 };
    pub const MODELS: List = List { count: 0, offset: 4, item_size: 8 };
    pub const LEVELS_OF_DETAIL: List = List { count: 0, offset: 4, item_size: 12 };
    pub const MESHES: List = List { count: 0, offset: 4, item_size: 9 };
    pub const STRIP_GROUPS: List = List { count: 0, offset: 4, item_size: 25 };
    /// Some compilers of version 49 add two fields to each group, and do not say so.
    pub const LONG_STRIP_GROUPS: List = STRIP_GROUPS.sized(33);

    pub const CORNER_COUNT: usize = 0;
    pub const CORNERS: usize = 4;
    pub const INDEX_COUNT: usize = 8;
    pub const INDICES: usize = 12;

    pub const INDEX_SIZE: usize = 2;
    pub const CORNER_SIZE: usize = 9;
    pub const CORNER_VERTEX: usize = 4;
}
