//! The record store.

use super::{STAGED, attempt, finish};
use crate::support::{FLOOR, Sandbox, level_of};
use std::path::{Path, PathBuf};
use wishdir::Rules;
use wishdir::runs::{Attempt, Course, FinishedRun, Replay};
use wishdir::store::{DataFolder, RecordStore};

fn run(cvars: &str) -> FinishedRun {
    finish(&mut attempt(cvars)).unwrap()
}

fn opened(folder: &Path) -> RecordStore {
    let (store, faults) = RecordStore::open(&DataFolder::at(folder), "test");
    assert_eq!(faults, []);
    store
}

fn record_files(folder: &Path) -> Vec<PathBuf> {
    let files = folder.join("records/test").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

#[test]
fn every_finish_is_kept_and_only_a_best_has_a_replay() {
    let (sandbox, best) = (Sandbox::new(), run(""));
    let mut slower = best.clone();
    slower.outcome.seconds += 1.0;
    let mut store = opened(&sandbox.path(""));
    [&slower, &best, &slower].into_iter().for_each(|run| store.add(run).unwrap());

    let store = opened(&sandbox.path(""));
    assert_eq!(store.all().iter().map(|record| record.replay.is_some()).collect::<Vec<_>>(), [true, true, false]);
    let record = store.best(&best.key, Course::default()).unwrap();
    assert_eq!(*record.outcome(), best.outcome);
    assert_eq!(Replay::load(record.replay.as_ref().unwrap()).unwrap().commands, best.replay.commands);
}

#[test]
fn other_cvars_or_another_version_of_the_map_never_compete_with_a_real_best() {
    let real = run("");
    assert_eq!(real.key, run("sv_gravity=800").key);
    assert_ne!(real.key, run("sv_runspeed=320").key);
    let edited = level_of(&format!("{FLOOR}{STAGED}Box(from: (0, 900, 0), to: (9, 909, 9)),"));
    assert_ne!(&real.key, Attempt::new(edited, Rules::default()).key());
}

#[test]
fn a_damaged_record_is_set_aside_and_a_later_version_is_left_alone() {
    let sandbox = Sandbox::new();
    opened(&sandbox.path("")).add(&run("")).unwrap();
    sandbox.write("records/test/cut.json", r#"{"version": 1, "map"#);
    sandbox.write("records/test/later.json", r#"{"version": 3}"#);
    let (store, faults) = RecordStore::open(&DataFolder::at(sandbox.path("")), "test");
    assert_eq!((store.all().len(), faults.len()), (1, 2));
    assert!(faults[0].to_string().contains("cut.json.damaged-1") && faults[1].to_string().contains("version 3"));
    assert_eq!(
        std::fs::read_to_string(sandbox.path("records/test/cut.json.damaged-1")).unwrap(),
        r#"{"version": 1, "map"#
    );
    assert!(sandbox.path("records/test/later.json").exists());
}

#[test]
fn a_data_folder_that_refuses_a_save_is_reported_and_the_time_still_counts() {
    let (sandbox, run) = (Sandbox::new(), run(""));
    sandbox.write("records", "a file where the folder should be");
    let (mut store, _) = RecordStore::open(&DataFolder::at(sandbox.path("")), "test");
    assert!(store.add(&run).unwrap_err().to_string().contains("cannot write"));
    assert!(store.best(&run.key, Course::default()).is_some());
}

const SAVE_INTO: &str = "WISHDIR_TEST_SAVE_INTO";

/// The test runs itself twice over as the two games, which save ever better runs until they are killed.
#[test]
fn two_games_saving_at_once_and_killed_at_any_moment_lose_no_finished_run() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    if let Some(folder) = std::env::var_os(SAVE_INTO) {
        let (mut store, mut run) = (opened(Path::new(&folder)), run(""));
        for _ in 0..10_000 {
            run.outcome.seconds -= 1e-4;
            store.add(&run).unwrap();
            println!("\nsaved");
        }
        return;
    }
    let sandbox = Sandbox::new();
    let mut confirmed = 0;
    for round in 1..=6 {
        let games = [0, 1].map(|_| {
            let mut game = Command::new(std::env::current_exe().unwrap());
            game.args(["two_games_saving_at_once", "--nocapture"])
                .env(SAVE_INTO, sandbox.path(""))
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        });
        for mut game in games {
            let mut saves = BufReader::new(game.stdout.take().unwrap())
                .lines()
                .map_while(Result::ok)
                .filter(|line| line == "saved");
            confirmed += saves.by_ref().take(round).count();
            std::thread::sleep(std::time::Duration::from_micros(700 * round as u64));
            game.kill().unwrap();
            game.wait().unwrap();
            confirmed += saves.count();
        }
    }
    let store = opened(&sandbox.path(""));
    assert!(
        confirmed >= 42 && store.all().len() >= confirmed && store.all().len() == record_files(&sandbox.path("")).len()
    );
    assert!(store.all().iter().filter_map(|record| record.replay.as_ref()).all(|replay| Replay::load(replay).is_ok()));
}
