//! Feeds each parser seeded mutations of a good file. None may panic, hang or run away with memory.
//!
//! To add a parser, call `fuzz` from a test. `WISHDIR_FUZZ_ROUNDS` sets the mutations a sample.

mod board;
mod configs;
mod formats;
mod library;
mod mutate;
mod other_games;
mod play;
mod practice;
#[cfg(feature = "client")]
mod scenery;

use crate::support::usage_of;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const USUAL_ROUNDS: u32 = 200;
const MOST_CHANGES: usize = 4;
/// The samples are a few kilobytes. A reader may trust a size field as far as its format's limit, and no further.
const MOST_BYTES: isize = 512 << 20;
/// Thousands of times what a sample takes, so that only a hang reaches it, however busy the machine is.
const TIMEOUT: Duration = Duration::from_secs(120);

/// `read` says whether the bytes were accepted. The sample itself must be.
pub fn fuzz(format: &str, sample: impl AsRef<[u8]>, read: impl Fn(&[u8]) -> bool + Sync) {
    assert!(read(sample.as_ref()), "the {format} sample is refused");
    if let Some((bytes, fault)) = smallest_failure(format, sample.as_ref(), read) {
        panic!("the {format} reader failed on {}: {fault}", keep(format, &bytes));
    }
}

/// A damaged file that makes `read` panic or hold too much memory, with as few of its changes as still do so.
fn smallest_failure(format: &str, sample: &[u8], read: impl Fn(&[u8]) -> bool + Sync) -> Option<(Vec<u8>, String)> {
    let cases = std::env::var("WISHDIR_FUZZ_ROUNDS").map_or(USUAL_ROUNDS, |rounds| rounds.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() };
    let changes = prop::collection::vec(any::<u64>().no_shrink(), 1..=MOST_CHANGES);
    // In a pool of one thread, a reader's parallel parts run on the thread whose memory is counted.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20).build().unwrap();
    let outcome = TestRunner::new(config).run(&changes, |changes| {
        let bytes = mutate::mutated(sample, &changes);
        let peak = unless_it_hangs(format, &bytes, || pool.install(|| usage_of(|| read(&bytes)).1.peak));
        prop_assert!(peak <= MOST_BYTES, "it held {} MiB", peak >> 20);
        Ok(())
    });
    outcome.err().map(|failure| match failure {
        TestError::Fail(fault, changes) => (mutate::mutated(sample, &changes), fault.to_string()),
        TestError::Abort(cause) => panic!("{cause}"),
    })
}

/// A thread cannot be stopped from outside, so a hang ends the whole test program.
fn unless_it_hangs<T>(format: &str, bytes: &[u8], work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(TIMEOUT) == Err(RecvTimeoutError::Timeout) {
                _ = writeln!(std::io::stderr(), "the {format} reader hangs on {}", keep(format, bytes));
                std::process::exit(1);
            }
        });
        let _working = working;
        work()
    })
}

/// Saves a failing input, and gives its path.
fn keep(format: &str, bytes: &[u8]) -> String {
    let path = format!("{}/fuzz-{format}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn the_fuzzer_catches_a_reader_that_trusts_a_length_and_one_that_panics() {
    let sample = [8, 0, 0, 0, 1, 1, 1, 1];
    let length = |bytes: &[u8]| bytes.first_chunk().map_or(0, |length| u32::from_le_bytes(*length) as usize);
    let trusts = |bytes: &[u8]| std::hint::black_box(Vec::<u8>::with_capacity(length(bytes).min(1 << 30))).is_empty();
    let (bytes, fault) = smallest_failure("trusting", &sample, trusts).unwrap();
    assert!(length(&bytes) as isize > MOST_BYTES && fault.contains("MiB"), "{fault}");
    let (bytes, _) = smallest_failure("indexing", &sample, |bytes| bytes[7] > 0).unwrap();
    assert!(bytes.len() < sample.len());
}
