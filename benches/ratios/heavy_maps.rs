//! Maps that are heavy with what real ones carry: a large pack of textures, and thousands of solid props.

use super::loading::{Stage, best_of, in_a_process};
use super::make_assets::{PackedFile, phy, vtf, zip_of};
use super::make_bsp::{Bsp, PACK, SOLID};
use super::{Target, load, make_vmf, report};
use std::path::{Path, PathBuf};

const MIB: f64 = (1 << 20) as f64;
const MAP_BYTES: usize = 340_000_000;
const DXT5: i32 = 15;
const DXT5_BLOCK: usize = 16;

/// Noise in a little over half of each block, so that LZMA packs it to about three fifths.
fn texture(side: usize, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut level = |side: usize| -> Vec<u8> {
        let bytes = 0..side.div_ceil(4).pow(2) * DXT5_BLOCK;
        bytes.map(|at| if at % DXT5_BLOCK < 7 { u8::MAX } else { random.u8(..) }).collect()
    };
    let levels: Vec<Vec<u8>> = (0..=side.ilog2()).map(|halvings| level(side >> halvings)).collect();
    vtf(2, DXT5, side, &levels.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// A floor of tiles, each with a texture of its own. Also gives the textures' bytes, unpacked.
fn write_textured(folder: &Path) -> (PathBuf, usize) {
    let random = &mut fastrand::Rng::with_seed(1);
    let kinds = [2048, 512, 1024, 256, 1024, 512].map(|side| texture(side, random));
    let packed = kinds.each_ref().map(|texture| PackedFile::new(texture, true));
    let (mut bsp, mut files, mut stored, mut unpacked) = (Bsp::new(), Vec::new(), 0, 0);
    for (tile, (texture, packed)) in kinds.iter().zip(&packed).cycle().enumerate() {
        if stored >= MAP_BYTES {
            break;
        }
        let (name, [x, y]) = (format!("tile{tile}"), [tile % 32, tile / 32].map(|place| place as f32 * 64.0));
        bsp = bsp.material(&name, 0).brush([x, y, -16.0], [x + 64.0, y + 64.0, 0.0], SOLID);
        let material = format!("LightmappedGeneric {{ $basetexture {name} }}");
        files.push((format!("materials/{name}.vmt"), PackedFile::new(material.as_bytes(), false)));
        files.push((format!("materials/{name}.vtf"), packed.clone()));
        (stored, unpacked) = (stored + packed.stored.len(), unpacked + texture.len());
    }
    let mut bsp = bsp.model().entity(&[("classname", "info_player_start"), ("origin", "32 32 1")]);
    bsp.lumps.insert(PACK, zip_of(&files));
    let path = folder.join("textured.bsp");
    std::fs::write(&path, bsp.bytes()).expect("the map can be written");
    (path, unpacked)
}

pub fn textures(folder: &Path) {
    let (map, texture_bytes) = write_textured(folder);
    let [one, two] = [1, 2].map(|cores| in_a_process(&map, Stage::Ready, cores).seconds);
    let detail = format!("{two:.1} s and {one:.1} s");
    report("loading a 340 MB LZMA map on two cores, beside one", one / two, "x", Target::AtLeast(1.7), &detail);
    let (peak, textures) = (in_a_process(&map, Stage::Drawn, 2).peak_mib, texture_bytes as f64 / MIB);
    let detail = format!("{peak:.0} MiB and {textures:.0} MiB");
    report("  peak memory while drawing it, a byte of texture", peak / textures, "x", Target::AtMost(1.6), &detail);
    let bare = in_a_process("surf_basics".as_ref(), Stage::Drawn, 2).peak_mib;
    let detail = format!("less the {bare:.0} MiB of drawing a map with none");
    report("  what the textures add to it", (peak - bare) / textures, "x", Target::None, &detail);
}

/// 100 five-sided posts of 16 triangles each.
fn collision_file() -> Vec<u8> {
    const SIDES: usize = 5;
    let post = |post: u8| {
        let corner = |corner: usize| {
            let (sin, cos) = (corner as f32 * std::f32::consts::TAU / SIDES as f32).sin_cos();
            let [x, y] = [post % 10, post / 10].map(|place| f32::from(place) * 16.0);
            [x + cos * 6.0, y + sin * 6.0, (corner / SIDES * 64) as f32]
        };
        let walls =
            (0..SIDES).map(|a| (a, (a + 1) % SIDES)).flat_map(|(a, b)| [[a, b, a + SIDES], [b, b + SIDES, a + SIDES]]);
        let caps = (1..SIDES - 1).flat_map(|a| [[0, a + 1, a], [SIDES, SIDES + a, SIDES + a + 1]]);
        ((0..2 * SIDES).map(corner).collect(), walls.chain(caps).collect())
    };
    phy(&(0..100).map(post).collect::<Vec<_>>())
}

pub fn props(folder: &Path) {
    std::fs::create_dir_all(folder.join("models")).expect("a folder can be made");
    std::fs::write(folder.join("models/posts.phy"), collision_file()).expect("the model can be written");
    let [many, few] = [5000, 500].map(|count| {
        let prop = |index: i32| {
            let (origin, angles) = (format!("{} {} 0", index % 71 * 200, index / 71 * 200), format!("0 {index} 0"));
            let keys = [("model", "models/posts.mdl"), ("solid", "6"), ("origin", &origin), ("angles", &angles)];
            make_vmf::entity("prop_static", &keys, "")
        };
        let path = folder.join(format!("props_{count}.vmf"));
        let text = make_vmf::world(&make_vmf::solid(1, [-64, -64, -64], [0; 3], make_vmf::STONE))
            + &(0..count).map(prop).collect::<String>();
        std::fs::write(&path, text).expect("the map can be written");
        assert_eq!(load(&path).world().parts().len(), count as usize + 1, "every prop is solid");
        best_of(5, &path, Stage::Playable)
    });
    let times = format!("{:.0} ms and {:.0} ms", many.seconds * 1e3, few.seconds * 1e3);
    report("5,000 solid props, beside 500: time", many.seconds / few.seconds, "x", Target::AtMost(10.0), &times);
    report("  peak memory", many.peak_mib / few.peak_mib, "x", Target::AtMost(10.0), "");
    report("  that of 5,000", many.peak_mib * MIB / 1e6, "MB", Target::AtMost(500.0), "");
}
