//! Runs taken in a second, beside reading and verifying the same files on every core.

use super::server::{Server, player, processor_seconds};
use crate::{Target, long_ramp, report, timed};
use rayon::prelude::*;
use std::path::Path;
use wishdir::board::protocol::{Claim, Signed};
use wishdir::runs::{Replay, verify};

const ROUNDS: usize = 4;
const RUNS_A_ROUND: usize = 128;
const SENDERS: usize = 8;

pub fn measure(folder: &Path) {
    let server = Server::start(folder);
    let signed = |seed| {
        let mut replay = long_ramp::run(&server.level, seed);
        replay.header.map_path = None;
        let bytes = replay.to_bytes();
        (player(seed).sign(Claim::Run(&bytes)), bytes)
    };
    let runs: Vec<(Signed, Vec<u8>)> = (0..(ROUNDS * RUNS_A_ROUND) as u64).into_par_iter().map(signed).collect();
    let verify_one = |(_, bytes): &(Signed, Vec<u8>)| {
        let verdict = Replay::from_bytes(bytes).and_then(|replay| verify(&replay, server.level.clone()));
        assert!(verdict.is_ok_and(|verdict| verdict.unranked.is_none()));
    };
    let send_all = |runs: &[(Signed, Vec<u8>)]| {
        runs.iter()
            .for_each(|(signed, bytes)| drop(server.remote.submit_signed(bytes, signed).expect("it is accepted")))
    };

    let (mut bare, mut served, mut bare_work) = (0.0, 0.0, 0.0);
    for round in runs.chunks(RUNS_A_ROUND) {
        let before = processor_seconds(std::process::id());
        bare += timed(|| round.par_iter().for_each(verify_one)).as_secs_f64();
        bare_work += processor_seconds(std::process::id()) - before;
        let shares = round.chunks(RUNS_A_ROUND / SENDERS);
        served += timed(|| std::thread::scope(|scope| shares.for_each(|share| _ = scope.spawn(|| send_all(share)))))
            .as_secs_f64();
    }
    let (count, served_work) = (runs.len() as f64, server.processor_seconds());
    let ticks = Replay::from_bytes(&runs[0].1).map_or(0, |replay| replay.commands.len());
    let rates = format!("{:.0} and {:.0} a second, of {ticks} ticks", count / served, count / bare);
    report("submissions a second, beside bare verify", bare / served, "x", Target::AtLeast(0.5), &rates);
    let work = format!("{:.2} ms and {:.2} ms a run", served_work * 1e3 / count, bare_work * 1e3 / count);
    report("  by processor time", bare_work / served_work, "x", Target::None, &work);
}
