//! The file of a map's saved positions.

use super::fuzz;
use crate::support::{Sandbox, fixture};
use wishdir::runs::Attempt;
use wishdir::store::KeptPractice;
use wishdir::{Buttons, Command, Rules};

#[test]
fn no_mutation_of_saved_positions_fails_when_it_is_read_or_played_on_from() {
    fuzz_positions(&fixture("map.ron"), &fixture("practice/map.json"));
    fuzz_positions(&fixture("../v2/practice/pad.ron"), &fixture("../v2/practice/pad.json"));
}

fn fuzz_positions(map: &str, positions: &str) {
    let (sandbox, level) = (Sandbox::new(), wishdir::load_level(map).unwrap());
    fuzz("practice.json", std::fs::read(positions).unwrap(), |bytes| {
        sandbox.write("data/practice/map.json", bytes);
        let read = KeptPractice::open(&sandbox.data(), "map");
        let Ok(kept) = read.inspect_err(|error| assert!(error.to_string().contains("map.json"), "{error}")) else {
            return false;
        };
        let mut attempt = Attempt::new(level.clone(), Rules::default());
        kept.starts().for_each(|(track, start)| _ = attempt.restore_own_start(track, start));
        for state in kept.positions {
            attempt.add_position(state.into());
            attempt.load_position(None).unwrap();
            (0..20).for_each(|_| drop(attempt.step(Command::new(attempt.simulation().view(), Buttons::FORWARD))));
            attempt.restart();
        }
        true
    });
}
