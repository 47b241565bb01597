//! Writes textures, models and archives, from the formats' published layouts.

use std::io::Write;

pub type Files = Vec<(String, Vec<u8>)>;
/// Points in Source's units, with the triangles of their hull.
pub type Piece = (Vec<[f32; 3]>, Vec<[usize; 3]>);

/// Little-endian bytes, filled in by offset.
pub struct Record(pub Vec<u8>);

impl Record {
    pub fn new(size: usize) -> Self {
        Self(vec![0; size])
    }

    pub fn bytes(mut self, at: usize, bytes: &[u8]) -> Self {
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn shorts(self, at: usize, values: &[usize]) -> Self {
        self.bytes(at, &values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn ints(self, at: usize, values: &[i32]) -> Self {
        self.bytes(at, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn floats(self, at: usize, values: &[f32]) -> Self {
        self.bytes(at, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn then(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }
}

/// A square texture of version 7.`minor`. `levels` are its mipmaps, the largest first.
pub fn vtf(minor: i32, format: i32, side: usize, levels: &[&[u8]]) -> Vec<u8> {
    let header = Record::new(88).bytes(0, b"VTF\0").ints(4, &[7, minor, 88]).shorts(16, &[side, side]).shorts(24, &[1]);
    let header = header.ints(52, &[format]).bytes(56, &[levels.len() as u8]).ints(57, &[13]).bytes(61, &[4, 4, 1]);
    let thumbnail = Record::new(8);
    let header = header.ints(68, &[1]).ints(80, &[0x30, 96]).then(thumbnail);
    levels.iter().rev().fold(header, |file, level| file.then(Record(level.to_vec()))).0
}

/// An unlit material of one colour.
pub fn flat_material(name: &str, [red, green, blue]: [u8; 3]) -> Files {
    let vmt = format!("\"UnlitGeneric\"\n{{\n\t\"$basetexture\" \"{name}\"\n}}\n");
    let texture = vtf(2, 3, 16, &[&[blue, green, red].repeat(16 * 16)]);
    vec![(format!("materials/{name}.vmt"), vmt.into()), (format!("materials/{name}.vtf"), texture)]
}

/// A collision file.
pub fn phy(pieces: &[Piece]) -> Vec<u8> {
    let (mut surface, mut starts) = (Record::new(48).bytes(44, b"IVPS"), Vec::new());
    for (points, triangles) in pieces {
        starts.push(surface.0.len() as i32);
        surface =
            surface.then(Record::new(16).ints(0, &[16 + 16 * triangles.len() as i32]).shorts(12, &[triangles.len()]));
        for [a, b, c] in triangles {
            surface = surface.then(Record::new(16).shorts(4, &[*a, 0, *b, 0, *c]));
        }
        for [x, y, z] in points {
            surface = surface.then(Record::new(16).floats(0, &[*x, -z, *y].map(|units| units * 0.0254)));
        }
    }
    let root = surface.0.len() as i32;
    for (index, start) in starts.iter().enumerate() {
        if index + 1 < starts.len() {
            surface = surface.then(Record::new(28).ints(0, &[56]));
        }
        let here = surface.0.len() as i32;
        surface = surface.then(Record::new(28).ints(4, &[start - here]));
    }
    let header = Record::new(48).ints(0, &[16, 0, 1, 0, 28 + surface.0.len() as i32]).bytes(20, b"VPHY");
    header.then(surface.ints(32, &[root])).0
}

/// A prism between two triangles, as a piece for `phy`.
pub fn prism(points: [[f32; 3]; 6]) -> Piece {
    let sides = (0..3).flat_map(|a| [[a, (a + 1) % 3, a + 3], [(a + 1) % 3, (a + 1) % 3 + 3, a + 3]]);
    (points.into(), sides.chain([[0, 2, 1], [3, 4, 5]]).collect())
}

/// `models/test/wedge`: 128 long in x and 64 wide in y, and rising by 64 towards +y. Its slope is drawn, in blue.
pub fn wedge() -> Files {
    let points = [0.0, 128.0].map(|x| [[x, 0.0, 0.0], [x, 64.0, 0.0], [x, 64.0, 64.0]]).concat();
    let mdl = Record::new(700).bytes(0, b"IDST").ints(4, &[48]).floats(116, &[128.0, 64.0, 64.0]);
    let mdl = mdl.ints(204, &[1, 240, 1, 304, 1, 1, 308, 1, 312]).ints(240, &[360]).ints(304, &[640]);
    let mdl = mdl
        .ints(316, &[1, 1, 16])
        .ints(400, &[1, 148, 4])
        .ints(484, &[4])
        .bytes(600, b"Skin")
        .bytes(640, b"models\\test\\");
    let vvd = Record::new(64).bytes(0, b"IDSV").ints(4, &[4, 0, 1, 4]).ints(56, &[64]);
    let vertex = |corner: usize| Record::new(48).floats(16, &points[corner]).floats(28, &[0.0, -0.7, 0.7]);
    let vvd = [0, 2, 5, 3].map(vertex).into_iter().fold(vvd, Record::then);
    let vtx = Record::new(146).ints(0, &[7]).ints(28, &[1, 36, 1, 8, 1, 8, 1, 12, 0, 1, 9]).ints(73, &[4, 25, 6, 61]);
    let vtx = (0..4).fold(vtx, |vtx, corner| vtx.shorts(102 + 9 * corner, &[corner])).shorts(134, &[0, 1, 2, 0, 2, 3]);
    let phy = phy(&[prism(points.clone().try_into().unwrap())]);
    let files = [("mdl", mdl.0), ("vvd", vvd.0), ("dx90.vtx", vtx.0), ("phy", phy)];
    let files = files.map(|(ending, bytes)| (format!("models/test/wedge.{ending}"), bytes));
    files.into_iter().chain(flat_material("models/test/skin", [0, 0, 200])).collect()
}

/// The wedge on one bone, which its one sequence turns a quarter about Z and raises by 8.
pub fn posed_wedge() -> Files {
    let mut files = wedge();
    let identity = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let bone = Record::new(216).ints(4, &[-1]).floats(56, &[1.0]).floats(96, &identity);
    let (animation, sequence) = (Record::new(100).ints(56, &[100 + 214]), Record::new(214).ints(60, &[212]));
    // A rotation in 48 bits whose Z is the root of one half, and a position in half floats.
    let track = Record::new(16).bytes(1, &[0x1 | 0x2]).shorts(4, &[32_768, 32_768, 16_384 + 11_585, 0, 0, 0x4800]);
    let mdl = Record(files[0].1.clone()).ints(156, &[1, 700]).ints(180, &[1, 916, 1, 1016]);
    files[0].1 = [bone, animation, sequence, track].into_iter().fold(mdl, Record::then).0;
    let weigh = |vvd: Record, vertex: usize| vvd.floats(64 + 48 * vertex, &[1.0]).bytes(64 + 48 * vertex + 15, &[1]);
    files[1].1 = (0..4).fold(Record(files[1].1.clone()), weigh).0;
    files
}

/// Baked light of one colour for the wedge.
pub fn vhv([red, green, blue]: [u8; 3]) -> Vec<u8> {
    Record::new(68).ints(0, &[2, 0, 4, 4, 4, 1]).ints(40, &[0, 4, 68]).then(Record([blue, green, red, 255].repeat(4))).0
}

/// Sixteen samples of 8 bits, with or without a point to loop from.
pub fn wav(loops: bool) -> Vec<u8> {
    let format =
        Record::new(24).bytes(0, b"fmt ").ints(4, &[16]).shorts(8, &[1, 1]).ints(12, &[11_025; 2]).shorts(20, &[1, 8]);
    let samples = Record::new(24).bytes(0, b"data").ints(4, &[16]).bytes(8, &[200; 16]);
    let cue = Record::new(36).bytes(0, if loops { b"cue " } else { b"junk" }).ints(4, &[28, 1]);
    Record::new(12).bytes(0, b"RIFF").ints(4, &[88]).bytes(8, b"WAVE").then(format).then(samples).then(cue).0
}

/// The five bytes of properties, and the stream.
pub fn lzma(bytes: &[u8]) -> ([u8; 5], Vec<u8>) {
    let options = lzma_rust2::LzmaOptions { dict_size: 1 << 16, ..lzma_rust2::LzmaOptions::with_preset(0) };
    let mut writer = lzma_rust2::LzmaWriter::new_no_header(Vec::new(), &options, false).unwrap();
    writer.write_all(bytes).unwrap();
    ([options.get_props(), 0, 0, 1, 0], writer.finish().unwrap())
}

fn crc(bytes: &[u8]) -> i32 {
    let step = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step)) as i32
}

/// A file as an archive holds it.
#[derive(Clone)]
pub struct PackedFile {
    pub stored: Vec<u8>,
    method: usize,
    crc: i32,
    length: usize,
}

impl PackedFile {
    /// Stored, or packed with LZMA as Valve's tools do.
    pub fn new(bytes: &[u8], packs: bool) -> Self {
        let packed =
            packs.then(|| lzma(bytes)).map(|(properties, stream)| [&[9, 20, 5, 0], &properties[..], &stream].concat());
        let (method, stored) = packed.map_or((0, bytes.to_vec()), |packed| (14, packed));
        Self { stored, method, crc: crc(bytes), length: bytes.len() }
    }
}

pub fn zip(files: &[(String, Vec<u8>)], packs: bool) -> Vec<u8> {
    zip_of(&files.iter().map(|(name, bytes)| (name.clone(), PackedFile::new(bytes, packs))).collect::<Vec<_>>())
}

pub fn zip_of(files: &[(String, PackedFile)]) -> Vec<u8> {
    let (mut archive, mut directory) = (Record::new(0), Record::new(0));
    for (name, PackedFile { stored, method, crc, length }) in files {
        let sizes = [*crc, stored.len() as i32, *length as i32];
        let shared = Record::new(26).shorts(0, &[10, 0, *method]).ints(10, &sizes).shorts(22, &[name.len()]).0;
        let entry = Record::new(46).bytes(0, b"PK\x01\x02").bytes(6, &shared).ints(42, &[archive.0.len() as i32]);
        directory = directory.then(entry).then(Record(name.clone().into()));
        archive = archive.then(Record([b"PK\x03\x04", &shared[..], name.as_bytes(), stored].concat()));
    }
    let end = Record::new(22).bytes(0, b"PK\x05\x06").shorts(8, &[files.len(); 2]);
    let end = end.ints(12, &[directory.0.len() as i32, archive.0.len() as i32]);
    archive.then(directory).then(end).0
}

/// `NAME_dir.vpk`, which holds the first four bytes of each file, and `NAME_000.vpk` with the rest.
pub fn vpk(files: &[(String, Vec<u8>)]) -> [Vec<u8>; 2] {
    let (mut tree, mut data) = (Vec::new(), Vec::new());
    for (path, bytes) in files {
        let (folder, file) = path.rsplit_once('/').unwrap();
        let (name, extension) = file.rsplit_once('.').unwrap();
        let entry =
            Record::new(18).shorts(4, &[4]).ints(8, &[data.len() as i32, bytes.len() as i32 - 4]).shorts(16, &[0xffff]);
        tree.extend([format!("{extension}\0{folder}\0{name}\0").as_bytes(), &entry.0, &bytes[..4], &[0, 0]].concat());
        data.extend(&bytes[4..]);
    }
    tree.push(0);
    [Record::new(28).ints(0, &[0x55aa_1234, 2, tree.len() as i32]).then(Record(tree)).0, data]
}
