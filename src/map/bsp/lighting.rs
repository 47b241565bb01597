//! What a compiled map stores to light its props and to be reflected: lamps, ambient light and cubemaps.

use super::layout::{NUMBER_SIZE, ambient, cubemap, lamp};
use super::lumps::{Lump, Lumps};
use crate::collision::Vec3;
use crate::files::{Result, check_count, limits};
use crate::map::Material;
use crate::map::scenery::{AmbientCube, AmbientSample, Lamp, LampKind, Leaf, Lightmap};
use crate::source::Bytes;

pub fn lamps(lumps: &mut Lumps, is_hdr: bool) -> Result<Vec<Lamp>> {
    let lump = if is_hdr { Lump::HdrLamps } else { Lump::Lamps };
    let extra = if lumps.header.version(lump) == 0 { 0 } else { lamp::SHADOW_OFFSET_SIZE };
    let table = lumps.table(lump, lamp::SIZE + extra)?;
    check_count(table.len(), limits::LAMPS, "lights")?;
    // A light with a NaN or an infinity in it is left out.
    Ok(table.iter().filter_map(|record| read_lamp(record, record.from(extra).ok()?).ok()?).collect())
}

/// `rest` is the record from where its later fields are counted. Nothing for light that the ambient samples hold.
fn read_lamp(record: Bytes, rest: Bytes) -> Result<Option<Lamp>> {
    const SURFACE: usize = 0;
    const POINT: usize = 1;
    const SPOT: usize = 2;
    const SUN: usize = 3;
    const IN_AMBIENT_SAMPLES: usize = 0x1;
    let (kind, falloff) = match rest.u32(lamp::KIND)? {
        _ if rest.u32(lamp::FLAGS)? & IN_AMBIENT_SAMPLES != 0 => return Ok(None),
        SURFACE => (LampKind::Surface, Vec3::Z),
        POINT => (LampKind::Point, rest.vec3(lamp::FALLOFF)?),
        SPOT => {
            let [inner, outer, exponent] = rest.vec3(lamp::CONE)?.to_array();
            (LampKind::Spot { inner, outer, exponent }, rest.vec3(lamp::FALLOFF)?)
        }
        SUN => (LampKind::Sun, Vec3::X),
        _ => return Ok(None),
    };
    Ok(Some(Lamp {
        kind,
        origin: record.vec3(lamp::ORIGIN)?,
        direction: record.vec3(lamp::DIRECTION)?.normalize_or(Vec3::NEG_Z),
        intensity: record.vec3(lamp::INTENSITY)?,
        falloff,
        reach: reach_of(rest)?,
        style: rest.u8(lamp::STYLE)?,
    }))
}

/// A lamp that states no reach has no limit to it.
fn reach_of(rest: Bytes) -> Result<f32> {
    let reach = rest.f32(lamp::REACH)?;
    Ok(if reach > 0.0 { reach } else { f32::MAX })
}

/// Older maps have one sample a leaf. Newer ones have several, and a lump that says which are whose.
pub fn add_ambient_light(lumps: &mut Lumps, is_hdr: bool, leaves: &mut [Leaf]) -> Result<()> {
    let (runs, samples) =
        if is_hdr { (Lump::HdrAmbientRuns, Lump::HdrAmbientLight) } else { (Lump::AmbientRuns, Lump::AmbientLight) };
    if !lumps.has(runs) {
        for (leaf, record) in leaves.iter_mut().zip(lumps.table(samples, ambient::CUBE_SIZE)?.iter()) {
            leaf.ambient = vec![AmbientSample { position: leaf.bounds.centre(), cube: ambient_cube(record)? }];
        }
        return Ok(());
    }
    let layout = &lumps.header.layout.ambient_run;
    let runs = lumps.table(runs, layout.size)?;
    let samples = lumps.table(samples, ambient::SIZE)?;
    let mut total = 0;
    for (leaf, run) in leaves.iter_mut().zip(runs.iter()) {
        let count = layout.count.read(run)?;
        total += count;
        check_count(total, samples.len(), "samples in its leaves")?;
        let sample = |record: Bytes| {
            let share = Vec3::from(record.array(ambient::PLACE_IN_LEAF)?.map(f32::from)) / 255.0;
            Ok(AmbientSample { position: leaf.bounds.min + leaf.bounds.size() * share, cube: ambient_cube(record)? })
        };
        leaf.ambient = samples.run(layout.first.read(run)?, count)?.map(sample).collect::<Result<_>>()?;
    }
    Ok(())
}

/// Six samples as a lightmap has them, but with full light at 1 and not at 255.
pub fn ambient_cube(record: Bytes) -> Result<AmbientCube> {
    let samples: [[u8; 4]; 6] = bytemuck::cast(record.array::<{ ambient::CUBE_SIZE }>(0)?);
    Ok(samples.map(|sample| Lightmap::decode(sample) * 255.0))
}

/// The textures lie in a folder with the name that the map was compiled under, which its own materials tell.
pub fn cubemaps(lumps: &mut Lumps, materials: &[Material], map_name: &str) -> Result<Vec<(String, Vec3)>> {
    let compiled_as =
        materials.iter().find_map(|material| Some(material.name.strip_prefix("maps/")?.split_once('/')?.0));
    let table = lumps.table(Lump::Cubemaps, cubemap::SIZE)?;
    check_count(table.len(), limits::CUBEMAPS, "cubemaps")?;
    let cubemap = |record: Bytes| {
        let [x, y, z] = [0, 1, 2].map(|axis| record.i32(cubemap::ORIGIN + axis * NUMBER_SIZE));
        let [x, y, z] = [x?, y?, z?];
        let name = format!("maps/{}/c{x}_{y}_{z}", compiled_as.unwrap_or(map_name));
        Ok((name, Vec3::new(x as f32, y as f32, z as f32)))
    };
    table.iter().map(cubemap).collect()
}
