//! Map files and what they carry: each loader, on files that the tests make and on the corpus.

mod bsp;
mod content;
#[cfg(feature = "client")]
mod drawing;
mod forgiven;
mod hulls;
pub mod make_assets;
pub mod make_bsp;
pub mod make_vmf;
#[cfg(feature = "client")]
mod materials;
pub mod patches;
mod props;
pub mod quake;
pub mod saved_by_people;
mod unpacked;
mod vmf;
pub mod zones;

use crate::support::Sandbox;
use std::path::Path;
use wishdir::collision::{Bodies, EntityId, Hull, Neighbourhood, Scene, Trace, Vec3, World};
use wishdir::map::{LoadOptions, Map, Scenery, load, load_with_scenery};

const PLAYER: Hull = Hull::upright(32.0, 62.0);

/// A map with its scenery.
pub struct Opened {
    pub map: Map,
    pub scenery: Scenery,
}

impl Opened {
    pub fn load(path: &Path, options: &LoadOptions) -> Result<Self, wishdir::Error> {
        load_with_scenery(path, options).map(|(map, scenery)| Self { map, scenery })
    }
}

impl std::ops::Deref for Opened {
    type Target = Map;

    fn deref(&self) -> &Map {
        &self.map
    }
}

#[track_caller]
fn open(path: impl AsRef<Path>) -> Opened {
    open_with(path, &LoadOptions::default())
}

#[track_caller]
fn open_with(path: impl AsRef<Path>, options: &LoadOptions) -> Opened {
    Opened::load(path.as_ref(), options).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn open_bytes(contents: impl AsRef<[u8]>) -> Opened {
    open(Sandbox::new().write("map", contents))
}

/// The message with which a file is refused.
#[track_caller]
fn refusal(contents: impl AsRef<[u8]>) -> String {
    load(&Sandbox::new().write("map", contents), &LoadOptions::default()).map(drop).unwrap_err().to_string()
}

#[track_caller]
fn assert_mentions(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "not all of {words:?} in: {message}");
}

/// A map's solids, with its triggers left out.
struct Solids(World, Bodies, Neighbourhood);

impl Solids {
    fn of(map: &Map) -> Self {
        let is_trigger = |entity: EntityId| map.entities[entity.index()].class.starts_with("trigger_");
        let parts = map.parts.iter().filter(|part| !part.entity.is_some_and(is_trigger)).cloned().collect();
        let world = World::new(parts, |_| None);
        let bodies = Bodies::new(&world, Vec::new());
        Self(world, bodies, Neighbourhood::default())
    }

    fn trace(&mut self, from: Vec3, to: Vec3) -> Trace {
        Scene { world: &self.0, bodies: &self.1, near: &mut self.2 }.trace(PLAYER, from, to)
    }

    /// The height of what a player dropped from high above lands on.
    fn floor_at(&mut self, x: f32, y: f32) -> Option<f32> {
        let trace = self.trace(Vec3::new(x, y, 1000.0), Vec3::new(x, y, -1000.0));
        trace.hit.map(|_| trace.end.z.round())
    }
}

#[derive(Clone, Copy, Debug)]
struct Row {
    origin: Vec3,
    on_ground: bool,
}

/// Runs `wishdir sim` with a map and its flags.
fn simulate(arguments: &[&str], inputs: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    sandbox.write("inputs.csv", inputs);
    let outcome = sandbox.run(&[&["sim", "--input", "inputs.csv"], arguments].concat()).succeeded();
    let row = |line: &str| {
        let cells: Vec<f32> = line.split(',').take(11).map(|cell| cell.parse().unwrap()).collect();
        Row { origin: Vec3::from_slice(&cells[1..]), on_ground: cells[10] == 1.0 }
    };
    outcome.stdout.lines().skip(1).map(row).collect()
}

fn write_all(sandbox: &Sandbox, folder: &str, files: &[(String, Vec<u8>)]) {
    files.iter().for_each(|(path, bytes)| _ = sandbox.write(&format!("{folder}/{path}"), bytes));
}
