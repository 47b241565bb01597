//! Opening the profile of a player with many records.

use super::{Target, best_times, report, timed};
use std::path::Path;
use wishdir::Rules;
use wishdir::map::Track;
use wishdir::runs::{FinishedRun, RecordKey, shipped_replay};
use wishdir::store::{DataFolder, Profile, RecordStore};

const MAPS: usize = 400;
const RECORDS_A_MAP: usize = 50;
const TARGET_SECONDS: f64 = 0.1;

pub fn measure(folder: &Path) {
    let data = DataFolder::at(folder.join("profile"));
    let level = super::load("surf_daybreak".as_ref());
    let mut replay = shipped_replay(&level, Track::MAIN).expect("the map has a replay");
    let outcome = replay.header.outcome.clone().expect("the replay finishes");
    replay.commands.clear();
    let mut run = FinishedRun { key: RecordKey::new(&level, Rules::default()), outcome, replay };
    let mut finish = |map: usize, times: usize| {
        run.replay.header.map = format!("surf_{map}");
        let (mut store, _) = RecordStore::open(&data, &run.replay.header.map);
        (0..times).for_each(|_| store.add(&run).expect("a record can be saved"));
    };
    (0..MAPS).for_each(|map| finish(map, RECORDS_A_MAP));

    let open = || timed(|| assert_eq!(Profile::open(&data).0.maps.len(), MAPS));
    let first = open().as_secs_f64();
    let mut after_a_finish = || {
        finish(0, 1);
        open()
    };
    let [usual] = best_times(5, [&mut after_a_finish]);
    let detail = format!("{:.0} ms; {:.0} ms the first time, with no summary yet", usual * 1e3, first * 1e3);
    report("the profile of 20,000 records, beside 0.1 s", usual / TARGET_SECONDS, "×", Target::AtMost(1.0), &detail);
}
