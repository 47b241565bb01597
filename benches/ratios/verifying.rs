//! Reading a replay of an hour from its file, and verifying it.

use super::physics::DT;
use super::{Target, best_times, load, long_ramp, report, timed};
use std::path::Path;
use wishdir::runs::{Recorder, Replay, verify};
use wishdir::{Buttons, Command, Rules, Simulation, View};

const SECONDS: f64 = 3600.0;
const RAMP_LENGTH: u32 = 20_000;

pub fn measure(folder: &Path) {
    let (level, file) = (load(&long_ramp::write(folder, RAMP_LENGTH)), folder.join("hour.replay"));
    let mut simulation = Simulation::new(level.clone(), Rules::default());
    let mut recorder = Recorder::new(&level, Rules::default(), Default::default());
    let back = Command::new(View::default(), Buttons::STAGE_BACK);
    let rides = (0..).flat_map(|seed| long_ramp::run(&level, seed).commands.into_iter().chain([back]));
    for command in rides.take((SECONDS / f64::from(DT)) as usize) {
        recorder.step(&mut simulation, command);
    }
    recorder.replay(None).save(&file).expect("the replay can be written");
    let read = || Replay::load(&file).expect("the replay can be read");
    let check = || assert_eq!(verify(&read(), level.clone()).expect("its rules are known").fault, None);
    let [whole, reading] = best_times(9, [&mut || timed(check), &mut || timed(read)]);
    let detail = format!("{:.0} ms, of which reading takes {:.0} ms", whole * 1e3, reading * 1e3);
    report("verifying an hour's file, beside real time", SECONDS / whole, "x", Target::AtLeast(30_000.0), &detail);
}
