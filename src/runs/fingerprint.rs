//! A fingerprint of a run's inputs, by which a copy of the run is recognised.
//!
//! A copy can have another start, pitch, wait or ending, or be one stage of the run, but it must keep the turns and the
//! keys. So the inputs are cut into phrases: a dozen changes in a row, each with how long it was held. Two people
//! never make the same varied phrase twice. A run that has none, such as one that only holds W, is nobody's.

use crate::movement::{Buttons, Command, turn_between};
use std::ops::Range;

const PHRASE_LENGTH: usize = 12;
/// A phrase with fewer different strokes than this could be made by anyone.
const FEWEST_DIFFERENT_STROKES: usize = 8;
/// Turns are rounded to this many degrees a tick, so that a hair of yaw hides no copy. No usual rate of turn lies
/// half-way between two steps.
const TURN_STEP: f32 = 0.0473;
/// The phrases that are kept of each stage: those with the lowest hashes, which a copy would keep too.
const SAMPLE_SIZE: usize = 32;
/// A sample that has this many of another run's phrases is a copy.
const SHARED_BY_A_COPY: usize = 8;
/// How many of each sample an index holds. A copy is found if it has any of them.
const INDEXED: usize = 4;

/// Two samples of phrases for each stage: one of turns with keys, and one of keys alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fingerprint {
    samples: Vec<Vec<i64>>,
}

impl Fingerprint {
    /// `stages` are ranges of `commands`. The hashes differ from map to map, so one index serves them all.
    pub fn of(map: &str, commands: &[Command], stages: &[Range<usize>]) -> Self {
        let seed = map.to_lowercase().bytes().fold(0, |hash, byte| mix(hash, byte.into()));
        let mut samples = Vec::new();
        for stage in stages {
            let commands = &commands[stage.clone()];
            let turns_with_keys = commands.windows(2).map(|pair| {
                let steps = (turn_between(pair[0].view.yaw, pair[1].view.yaw) / TURN_STEP).round() as i32;
                u64::from(steps.cast_unsigned()) << 8 | keys_of(&pair[1])
            });
            samples.push(sample(seed, turns_with_keys));
            samples.push(sample(seed, commands.iter().map(keys_of)));
        }
        samples.retain(|sample| sample.len() >= SHARED_BY_A_COPY);
        Self { samples }
    }

    /// Every phrase, in order. This is what is stored of a run.
    pub fn phrases(&self) -> Vec<i64> {
        let mut phrases = self.samples.concat();
        phrases.sort_unstable();
        phrases.dedup();
        phrases
    }

    pub fn indexed_phrases(&self) -> impl Iterator<Item = i64> + '_ {
        self.samples.iter().flat_map(|sample| &sample[..INDEXED]).copied()
    }

    /// Whether any of its stages is a copy from the run that has these [`phrases`](Self::phrases).
    pub fn copies(&self, phrases: &[i64]) -> bool {
        self.samples.iter().any(|sample| {
            let shared = sample.iter().filter(|phrase| phrases.binary_search(phrase).is_ok());
            shared.count() >= SHARED_BY_A_COPY
        })
    }
}

/// What steers, as bits. Jump is left out: a wheel presses it alike in every hand.
fn keys_of(command: &Command) -> u64 {
    /// A quarter of what a key gives, so that a nudge too small to matter hides no copy.
    const HELD: f32 = 100.0;
    let held = [
        command.forward_move > HELD,
        command.forward_move < -HELD,
        command.side_move > HELD,
        command.side_move < -HELD,
        command.buttons.has(Buttons::DUCK),
    ];
    held.into_iter().fold(0, |bits, is_held| bits << 1 | u64::from(is_held))
}

/// `inputs` has a number for each tick.
fn sample(seed: u64, inputs: impl Iterator<Item = u64>) -> Vec<i64> {
    let inputs: Vec<u64> = inputs.collect();
    // A stroke is one input, and the ticks for which it was held.
    let strokes: Vec<u64> = inputs.chunk_by(|a, b| a == b).map(|held| held[0] << 24 | held.len() as u64).collect();
    let mut lowest: Vec<i64> = Vec::with_capacity(SAMPLE_SIZE + 1);
    for phrase in strokes.windows(PHRASE_LENGTH) {
        let hash = phrase.iter().copied().fold(seed, mix).cast_signed();
        if let Err(place) = lowest.binary_search(&hash)
            && place < SAMPLE_SIZE
            && is_varied(phrase)
        {
            lowest.insert(place, hash);
            lowest.truncate(SAMPLE_SIZE);
        }
    }
    lowest
}

fn is_varied(phrase: &[u64]) -> bool {
    let different = (0..phrase.len()).filter(|&index| !phrase[..index].contains(&phrase[index]));
    different.count() >= FEWEST_DIFFERENT_STROKES
}

/// Databases hold these hashes, so it never changes. The factor is 2^64 over the golden ratio.
fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(29) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
