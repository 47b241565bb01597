//! RON maps, input tables, replays and records. Whatever is accepted is also played.

use super::fuzz;
use crate::support::{Ride, Sandbox, fixture, v};
use wishdir::Buttons;
use wishdir::runs::{Ghost, Replay, Script, verify};
use wishdir::store::{DataFolder, RecordStore};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

#[test]
fn mutated_ron_maps_and_their_entities() {
    let sandbox = Sandbox::new();
    fuzz("ron-map", sample("map.ron"), |bytes| {
        let level = wishdir::load_level(sandbox.write("map.ron", bytes));
        level
            .map(|level| {
                Ride::on(level, "sv_rng_fix=1", v(0.0, 0.0, 1.0), v(0.0, 0.0, 0.0))
                    .hold(300, Buttons::FORWARD | Buttons::USE)
                    .origin
            })
            .is_ok()
    });
}

#[test]
fn mutated_input_tables() {
    fuzz("csv", sample("inputs.csv"), |bytes| {
        Script::parse(&wishdir::files::decode_text(bytes)).map(|script| script.ticks().take(999).count()).is_ok()
    });
}

#[test]
fn mutated_replays() {
    // A level's own map has given its solids to the world, so each level is made from the map as loaded.
    let map = wishdir::map::load(fixture("map.ron").as_ref(), &Default::default()).unwrap();
    let unmutated = Replay::from_bytes(&sample("run.replay")).unwrap();
    assert_eq!(verify(&unmutated, unmutated.header.level_from(map.clone())).unwrap().fault, None);
    fuzz("replay", sample("run.replay"), |bytes| {
        Replay::from_bytes(bytes)
            .and_then(|replay| Ok((verify(&replay, replay.header.level_from(map.clone()))?, replay.ghost().at(1.0))))
            .is_ok()
    });
}

#[test]
fn mutated_shavit_replays() {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let header = words(&[2, 8, 0.12_f32.to_bits(), 0, 0, 66.0_f32.to_bits(), 0, 0]);
    let frames =
        (0..10_u8).flat_map(|frame| words(&[f32::from(frame).to_bits(), 0, 0, 0, 0, 8, 1, 2, 0, 0, 1])).collect();
    let bytes = [b"11:{SHAVITREPLAYFORMAT}{FINAL}\nsurf_x\0\0\0".to_vec(), header, vec![0, 1], frames].concat();
    fuzz("shavit-replay", bytes, |bytes| Ghost::from_bytes(bytes).map(|ghost| (ghost.at(0.05), ghost.span())).is_ok());
}

#[test]
fn mutated_records() {
    fuzz("record", sample("records/map/first.json"), |bytes| {
        let sandbox = Sandbox::new();
        sandbox.write("records/map/first.json", bytes);
        RecordStore::open(&DataFolder::at(sandbox.path("")), "map").1.is_empty()
    });
}

#[test]
fn mutated_keys_of_old_records() {
    fuzz("carried", std::fs::read(crate::support::fixture("first.carried")).unwrap(), |bytes| {
        let sandbox = Sandbox::new();
        sandbox.write("records/map/first.json", sample("records/map/first.json"));
        sandbox.write("records/map/first.carried", bytes);
        sandbox.write("records/map/first.replay", "");
        RecordStore::open(&DataFolder::at(sandbox.path("")), "map").0.all()[0].key().physics > 1
    });
}
