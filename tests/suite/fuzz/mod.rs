//! Feeds each parser seeded mutations of a good file. None may panic, hang or run away with memory.
//!
//! To add a parser, call `fuzz` from a test. `WISHDIR_FUZZ_ROUNDS` sets the mutations a sample, and `--nocapture`
//! shows the counts.

mod configs;
mod formats;
mod mutate;
mod play;

use std::panic::{AssertUnwindSafe, catch_unwind};

const USUAL_ROUNDS: u64 = 200;

/// `read` says whether the bytes were accepted. The sample itself must be.
pub fn fuzz(format: &str, sample: impl AsRef<[u8]>, read: impl Fn(&[u8]) -> bool) {
    let rounds = std::env::var("WISHDIR_FUZZ_ROUNDS").map_or(USUAL_ROUNDS, |rounds| rounds.parse().unwrap());
    assert!(read(sample.as_ref()), "the {format} sample is refused");
    let mut accepted = 0;
    for seed in 0..rounds {
        let bytes = mutate::mutated(sample.as_ref(), seed);
        let Ok(was_accepted) = catch_unwind(AssertUnwindSafe(|| read(&bytes))) else {
            let kept = format!("{}/fuzz-{format}-{seed}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&kept, bytes).unwrap();
            panic!("the {format} reader panicked on {kept}");
        };
        accepted += u64::from(was_accepted);
    }
    println!("{format}: {rounds} mutations, of which {accepted} were accepted");
}
