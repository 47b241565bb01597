//! Writes small compiled maps, from the format's published layout.

use super::make_assets::{Piece, Record, phy, zip};
use std::collections::BTreeMap;
use std::io::Write;

pub const SOLID: i32 = 1;
pub const ENTITIES: usize = 0;
pub const PLANES: usize = 1;
pub const VISIBILITY: usize = 4;
pub const NODES: usize = 5;
pub const LIGHTING: usize = 8;
pub const LEAVES: usize = 10;
pub const LAMPS: usize = 15;
pub const BRUSHES: usize = 18;
pub const PHYSICS_HULLS: usize = 29;
pub const PACK: usize = 40;
pub const CUBEMAPS: usize = 42;
pub const OVERLAYS: usize = 45;
pub const AMBIENT_RUNS: usize = 52;
pub const AMBIENT_LIGHT: usize = 56;
pub const BUMP_LIT: i32 = 0x800;
const GAME: usize = 35;

#[derive(Clone)]
pub struct Bsp {
    version: i32,
    pub lumps: BTreeMap<usize, Vec<u8>>,
    /// The static props' part of the game lump.
    props: Vec<u8>,
    first_brush: usize,
    first_face: usize,
    /// The light styles of the faces that are added next, and where their samples start.
    light: ([u8; 4], usize),
}

impl Bsp {
    /// A map whose faces all have the material `TEST/FLOOR`, with a reflectivity that is mostly red.
    pub fn new() -> Self {
        let mut bsp = Self {
            version: 20,
            lumps: BTreeMap::new(),
            props: vec![0; 12],
            first_brush: 0,
            first_face: 0,
            light: ([0, 255, 255, 255], 1),
        };
        bsp.add(2, Record::new(32).floats(0, &[0.5, 0.05, 0.05]).ints(16, &[64, 64]));
        bsp.add(6, Record::new(72).floats(0, &[1.0]).floats(20, &[1.0]));
        bsp.lumps.extend([(43, b"TEST/FLOOR\0".to_vec()), (44, vec![0; 4]), (12, vec![0; 4])]);
        bsp.entity(&[("classname", "worldspawn"), ("skyname", "test")])
    }

    /// Returns the record's index.
    fn add(&mut self, lump: usize, record: Record) -> usize {
        let lump = self.lumps.entry(lump).or_default();
        lump.extend(&record.0);
        lump.len() / record.0.len() - 1
    }

    fn count(&self, lump: usize, size: usize) -> usize {
        self.lumps.get(&lump).map_or(0, |lump| lump.len() / size)
    }

    pub fn with_version(self, version: i32) -> Self {
        Self { version, ..self }
    }

    pub fn entity(mut self, keys: &[(&str, &str)]) -> Self {
        let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
        self.lumps.entry(ENTITIES).or_default().extend(format!("{{\n{keys}}}\n").bytes());
        self
    }

    /// The material of the faces that are added next. Two pixels of its texture are 100 units.
    pub fn material(mut self, name: &str, flags: i32) -> Self {
        let number = self.add(44, Record::new(4).ints(0, &[self.lumps[&43].len() as i32]));
        self.lumps.entry(43).or_default().extend(name.bytes().chain([0]));
        let material = self.add(2, Record::new(32).floats(0, &[0.5, 0.05, 0.05]).ints(12, &[number as i32]));
        self.add(6, Record::new(72).floats(0, &[0.02]).floats(20, &[-0.02]).ints(64, &[flags, material as i32]));
        self
    }

    /// The light of the faces that are added next: for each style one sample, or four if they are bump-lit.
    pub fn light(mut self, styles: &[u8], samples: &[[u8; 4]]) -> Self {
        let lighting = self.lumps.entry(LIGHTING).or_default();
        self.light = (std::array::from_fn(|at| styles.get(at).copied().unwrap_or(255)), lighting.len());
        lighting.extend(samples.as_flattened());
        self
    }

    /// The average colour, in linear light, of the material that was last chosen.
    pub fn reflecting(mut self, colour: [f32; 3]) -> Self {
        let last = 32 * (self.count(2, 32) - 1);
        let materials = self.lumps.entry(2).or_default();
        *materials = Record(std::mem::take(materials)).floats(last, &colour).0;
        self
    }

    pub fn with_sky(mut self, name: &str) -> Self {
        let entities = self.lumps.entry(ENTITIES).or_default();
        *entities = String::from_utf8_lossy(entities).replacen("\"test\"", &format!("\"{name}\""), 1).into();
        self
    }

    pub fn with_only_hdr_light(mut self) -> Self {
        const HDR_LIGHTING: usize = 53;
        let lighting = self.lumps.remove(&LIGHTING).unwrap_or_default();
        self.lumps.insert(HDR_LIGHTING, lighting);
        self
    }

    /// A box, with its top drawn.
    pub fn brush(mut self, min: [f32; 3], max: [f32; 3], contents: i32) -> Self {
        let first_side = self.count(19, 8);
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let dist = if sign < 0.0 { -min[axis] } else { max[axis] };
            let plane = self.add(1, Record::new(20).floats(4 * axis, &[sign]).floats(12, &[dist]));
            self.add(19, Record::new(8).shorts(0, &[plane]));
        }
        let brush = self.add(BRUSHES, Record::new(12).ints(0, &[first_side as i32, 6, contents]));
        self.add(17, Record::new(2).shorts(0, &[brush]));
        self.face(min, max, 0xffff)
    }

    /// A level face whose lightmap is one sample, by default at the lighting lump's second byte.
    fn face(mut self, [x0, y0, _]: [f32; 3], [x1, y1, z]: [f32; 3], displacement: usize) -> Self {
        let plane = self.add(1, Record::new(20).floats(8, &[1.0, z]));
        let corners =
            [[x0, y0], [x0, y1], [x1, y1], [x1, y0]].map(|[x, y]| self.add(3, Record::new(12).floats(0, &[x, y, z])));
        let first_edge = self.count(13, 4) as i32;
        for side in 0..4 {
            let edge = self.add(12, Record::new(4).shorts(0, &[corners[(side + 1) % 4], corners[side]]));
            self.add(13, Record::new(4).ints(0, &[-(edge as i32)]));
        }
        let (mapping, (styles, samples)) = (self.count(6, 72) - 1, self.light);
        let face = Record::new(56).shorts(0, &[plane]).ints(4, &[first_edge]).shorts(8, &[4, mapping, displacement]);
        self.add(7, face.bytes(16, &styles).ints(20, &[samples as i32]));
        self
    }

    /// A displacement of 5 by 5 points from `min`, in which row N is raised by N times `rise`.
    pub fn slope(mut self, min: [f32; 3], max: [f32; 3], rise: f32) -> Self {
        let first_point = self.count(33, 20) as i32;
        (0..25).for_each(|point| _ = self.add(33, Record::new(20).floats(8, &[1.0, (point / 5) as f32 * rise])));
        let info = self.add(26, Record::new(176).floats(0, &min).ints(12, &[first_point, 0, 2]).ints(32, &[SOLID]));
        self.face(min, max, info)
    }

    /// Makes a model of all that was added since the last. The first is the world.
    pub fn model(mut self) -> Self {
        let (brushes, faces) = (self.count(BRUSHES, 12), self.count(7, 56));
        let empty = self.add(10, Record::new(32)) as i32;
        let leaf = self.add(10, Record::new(32).shorts(24, &[self.first_brush, brushes - self.first_brush])) as i32;
        let node = self.add(NODES, Record::new(32).ints(4, &[!empty, !leaf])) as i32;
        self.add(14, Record::new(48).ints(36, &[node, self.first_face as i32, (faces - self.first_face) as i32]));
        Self { first_brush: brushes, first_face: faces, ..self }
    }

    /// A physics hull of one piece for the last model, as if made from the last brush.
    pub fn hull(mut self, piece: Piece) -> Self {
        /// A `.phy` has a header before its solid, and in the solid, the first piece names its brush here.
        const FILE_HEADER: usize = 16;
        const BRUSH: usize = 4 + 28 + 48 + 4;
        let solid = Record(phy(&[piece])[FILE_HEADER..].to_vec()).ints(BRUSH, &[self.count(BRUSHES, 12) as i32 - 1]);
        let entry = Record::new(16).ints(0, &[self.count(14, 48) as i32 - 1, solid.0.len() as i32, 0, 1]);
        self.lumps.insert(PHYSICS_HULLS, entry.then(solid).then(Record::new(16).ints(0, &[-1])).0);
        self
    }

    /// The map's one static prop.
    pub fn prop(self, model: &str, origin: [f32; 3], angles: [f32; 3], solid: u8) -> Self {
        let prop = Record::new(60).floats(0, &origin).floats(12, &angles).bytes(30, &[solid]);
        Self { props: Record::new(140).ints(0, &[1]).bytes(4, model.as_bytes()).ints(136, &[1]).then(prop).0, ..self }
    }

    pub fn pack(mut self, files: &[(String, Vec<u8>)], lzma: bool) -> Self {
        self.lumps.insert(PACK, zip(files, lzma));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.write(<[u8]>::to_vec)
    }

    pub fn lzma_bytes(&self) -> Vec<u8> {
        self.write(|lump| {
            let (properties, packed) = super::make_assets::lzma(lump);
            let header = Record::new(17).bytes(0, b"LZMA").ints(4, &[lump.len() as i32, packed.len() as i32]);
            header.bytes(12, &properties).then(Record(packed)).0
        })
    }

    fn write(&self, store: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
        let mut file = Record::new(1036).bytes(0, b"VBSP").ints(4, &[self.version]);
        let props_at = file.0.len() as i32 + 20;
        let directory = Record::new(20).ints(0, &[1]).bytes(4, b"prps").shorts(10, &[5]);
        let game = directory.ints(12, &[props_at, self.props.len() as i32]).then(Record(store(&self.props)));
        let others =
            self.lumps.iter().map(|(&lump, bytes)| (lump, if lump == PACK { bytes.clone() } else { store(bytes) }));
        for (lump, bytes) in [(GAME, game.0)].into_iter().chain(others) {
            let entry = [file.0.len() as i32, bytes.len() as i32, i32::from(lump == 10)];
            file = file.ints(8 + 16 * lump, &entry).then(Record(bytes));
        }
        file.0
    }
}

/// A floor with its top at 0, a slope beside it, a turned wall on it, baked light and a spawn.
pub fn sample() -> Bsp {
    let world = Bsp::new().brush([-256.0, -256.0, -16.0], [256.0, 256.0, 0.0], SOLID);
    let mut bsp = (world.slope([512.0, 0.0, 0.0], [1024.0, 512.0, 0.0], 32.0).model())
        .brush([0.0, 0.0, 0.0], [64.0, 16.0, 40.0], SOLID)
        .model()
        .entity(&[("classname", "func_wall"), ("model", "*1"), ("origin", "200 100 0"), ("angles", "0 90 0")])
        .entity(&[("classname", "info_player_start"), ("origin", "-200 0 1")]);
    bsp.lumps.insert(LIGHTING, vec![0, 255, 255, 255, 0]);
    bsp
}

/// A point light that fades with the square of the distance.
pub fn lamp(origin: [f32; 3], intensity: [f32; 3]) -> Vec<u8> {
    Record::new(88).floats(0, &origin).floats(12, &intensity).ints(40, &[1]).floats(72, &[1.0]).0
}

/// A level overlay, 200 along X and 40 along Y, with the whole of its texture on it.
pub fn overlay(mapping: usize, faces: &[i32], [x, y]: [f32; 2]) -> Vec<u8> {
    let corners = [-100.0, -20.0, 1.0, -100.0, 20.0, 0.0, 100.0, 20.0, 0.0, 100.0, -20.0, 0.0];
    let record = Record::new(352).shorts(4, &[mapping, faces.len()]).ints(8, faces).floats(264, &[0.0, 1.0, 0.0, 1.0]);
    record.floats(280, &corners).floats(328, &[x, y, 0.0, 0.0, 0.0, 1.0]).0
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
