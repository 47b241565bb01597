//! The bot's run of the track that the player is on: shipped with the map, found earlier, or searched for on request.

use super::ghost_run::GhostRun;
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::session::Session;
use crate::client::play::targets::Targets;
use crate::client::schedule::InAMap;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::files::{Error, Result};
use crate::game::Level;
use crate::runs::{Course, RecordKey, format_time, shipped_replay};
use crate::settings::Rules;
use crate::workbench::{self, SolveOptions, solve};
use bevy::prelude::*;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const TITLE: &str = "The bot";
const LONGEST_SEARCH: Duration = Duration::from_secs(600);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Bot>().add_systems(Update, (follow_track, take_results).chain().in_set(BotSet).in_set(InAMap));
}

/// The systems that keep the bot's run up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BotSet;

#[derive(Resource, Default)]
pub struct Bot {
    pub run: Option<Arc<GhostRun>>,
    /// Whether `run` was made under the rules in force. A shipped one is shown under any.
    pub(crate) is_for_these_rules: bool,
    /// The player has asked to race it, and not their best.
    pub(crate) is_chosen: bool,
    /// The level, track and rules that all this is for.
    course: Option<(u32, u32, RecordKey)>,
    reading: Job<KnownRun>,
    search: Option<Search>,
}

#[derive(Default)]
struct KnownRun {
    run: Option<Arc<GhostRun>>,
    is_for_these_rules: bool,
    medal_basis: Option<f64>,
}

struct Search {
    job: Job<Arc<GhostRun>>,
    progress: workbench::Job,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.progress.stop();
    }
}

impl Bot {
    /// How far a search that is under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.search.as_ref().map(|search| search.progress.share_done())
    }

    pub(crate) fn stop_searching(&mut self) {
        (self.search, self.is_chosen) = (None, false);
    }
}

pub(crate) fn race_bot(mut bot: ResMut<Bot>, mut notices: ResMut<Notices>) {
    bot.is_chosen = true;
    match (bot.progress(), bot.run.as_ref().filter(|_| bot.is_for_these_rules)) {
        (Some(share), _) => notices.flash(format!("The bot is still searching: {:.0}% of the way", share * 100.0)),
        (None, Some(_)) => notices.flash("Racing the bot"),
        (None, None) => {}
    }
}

fn follow_track(mut bot: ResMut<Bot>, mut targets: ResMut<Targets>, session: Res<Session>, folder: Res<DataFolder>) {
    let (track, key) = (session.course().track, session.attempt.key());
    if bot.course.as_ref().is_some_and(|(load, of, under)| (*load, *of, under) == (session.load_number, track, key)) {
        return;
    }
    let (level, key) = (session.level().clone(), key.clone());
    let (course, file) =
        (Some((session.load_number, track, key.clone())), folder.bot_run(&level.map().name, &key, track));
    *bot = Bot { course, reading: Job::start(move || known_run(&level, track, &key, &file)), ..default() };
    targets.medal_basis = None;
}

fn known_run(level: &Arc<Level>, track: u32, key: &RecordKey, file: &Path) -> Result<KnownRun> {
    if file.is_file() {
        return Ok(KnownRun { run: Some(GhostRun::open(file, TITLE)?), is_for_these_rules: true, medal_basis: None });
    }
    let Some(run) = shipped_replay(level, track).map(|replay| GhostRun::of(replay, TITLE)) else {
        return Ok(default());
    };
    let is_for_these_rules = RecordKey::new(level, Rules::default()) == *key;
    Ok(KnownRun { medal_basis: run.ghost.seconds.filter(|_| is_for_these_rules), run: Some(run), is_for_these_rules })
}

fn take_results(
    (mut bot, mut targets, mut notices): (ResMut<Bot>, ResMut<Targets>, ResMut<Notices>),
    (session, config): (Res<Session>, Res<Config>),
    (saver, folder): (Res<Saver>, Res<DataFolder>),
) {
    match bot.reading.take() {
        Some(Ok(known)) => {
            (bot.run, bot.is_for_these_rules, targets.medal_basis) =
                (known.run, known.is_for_these_rules, known.medal_basis)
        }
        Some(Err(error)) => notices.error(&error),
        None => {}
    }
    let track = session.course().track;
    if bot.is_chosen && !bot.is_for_these_rules && !bot.reading.is_running() && bot.search.is_none() {
        let (level, rules, progress) = (session.level().clone(), config.rules, workbench::Job::default());
        let reported = progress.clone();
        bot.search = Some(Search { job: Job::start(move || search(&level, rules, track, &reported)), progress });
        notices.show("The bot is searching for a run. Play on meanwhile");
    }
    match bot.search.as_mut().and_then(|search| search.job.take()) {
        Some(Ok(run)) => {
            notices.show(format!("The bot found a run of {}", format_time(run.ghost.seconds.unwrap_or_default())));
            let (file, found) =
                (folder.bot_run(&session.level().map().name, session.attempt.key(), track), run.clone());
            saver.save("the bot's run was", move || found.replay.iter().try_for_each(|replay| replay.save(&file)));
            (bot.run, bot.is_for_these_rules, bot.search) = (Some(run), true, None);
        }
        Some(Err(error)) => {
            notices.error(&error);
            bot.stop_searching();
        }
        None => {}
    }
}

fn search(level: &Arc<Level>, rules: Rules, track: u32, progress: &workbench::Job) -> Result<Arc<GhostRun>> {
    // Half of the cores are left to the game, so that the search costs no frames.
    let threads = (std::thread::available_parallelism().map_or(1, usize::from) / 2).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::new(format!("the bot cannot start: {cause}")))?;
    let options = SolveOptions { course: Course { track, stage: None }, time_limit: Some(LONGEST_SEARCH), ..default() };
    let solution = pool.install(|| solve(level, rules, &options, progress))?;
    if solution.replay.header.outcome.is_none() {
        let (share, stage) = (solution.share_of_stage * 100.0, solution.stage);
        return Err(Error::new(format!("the bot found no run: it got {share:.0}% of the way through stage {stage}")));
    }
    Ok(GhostRun::of(solution.replay, TITLE))
}
