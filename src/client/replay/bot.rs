//! The bot's run of the track that the player is on: shipped with the map, found earlier, or searched for on request.

use super::ghost_run::GhostRun;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::{LevelChanged, Session};
use crate::client::play::targets::Targets;
use crate::client::schedule::InAMap;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::files::{Error, Job, Result};
use crate::game::Level;
use crate::map::Track;
use crate::runs::{Course, RecordKey, format_time, shipped_replay};
use crate::settings::Rules;
use crate::workbench::{SolveOptions, solve};
use bevy::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const TITLE: &str = "The bot";
const LONGEST_SEARCH: Duration = Duration::from_secs(600);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Bot>()
        .add_observer(|_: On<LevelChanged>, mut bot: ResMut<Bot>| *bot = default())
        .add_systems(Update, (follow_track, search_if_wanted).chain().in_set(BotSet).in_set(InAMap));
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
    goal: Option<Goal>,
    reading: Task,
    search: Task,
}

/// The track and rules that the bot's run is wanted for.
struct Goal {
    track: Track,
    key: RecordKey,
    /// Where a run that is found is kept.
    file: PathBuf,
}

/// A run of the bot's that needs no search: one that was found earlier, or shipped with the map.
#[derive(Default)]
struct KnownRun {
    run: Option<Arc<GhostRun>>,
    is_for_these_rules: bool,
    bot_seconds: Option<f64>,
}

impl Bot {
    /// How far a search that is under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.search.progress()
    }

    pub(crate) fn stop_searching(&mut self) {
        self.search = Task::default();
        self.is_chosen = false;
    }
}

pub(crate) fn race_bot(mut bot: ResMut<Bot>, mut notices: ResMut<Notices>) {
    bot.is_chosen = true;
    if let Some(share) = bot.progress() {
        notices.flash(format!("The bot is still searching: {:.0}% of the way", share * 100.0));
    } else if bot.is_for_these_rules {
        notices.flash("Racing the bot");
    }
}

fn follow_track(
    mut bot: ResMut<Bot>,
    mut targets: ResMut<Targets>,
    session: Res<Session>,
    tasks: Res<Tasks>,
    folder: Res<DataFolder>,
) {
    let track = session.course().track;
    let key = session.attempt.key();
    if bot.goal.as_ref().is_some_and(|goal| goal.track == track && goal.key == *key) {
        return;
    }
    let level = session.level().clone();
    let file = folder.bot_run(&level.map().name, key, track);
    let goal = Goal { track, key: key.clone(), file: file.clone() };
    let key = key.clone();
    let reading = tasks.start(move |_| known_run(&level, track, &key, &file), take_known_run);
    *bot = Bot { goal: Some(goal), reading, ..default() };
    targets.bot_seconds = None;
}

fn known_run(level: &Arc<Level>, track: Track, key: &RecordKey, file: &Path) -> Result<KnownRun> {
    if file.is_file() {
        return Ok(KnownRun { run: Some(GhostRun::open(file, TITLE)?), is_for_these_rules: true, bot_seconds: None });
    }
    let Some(replay) = shipped_replay(level, track) else { return Ok(default()) };
    let run = GhostRun::of(replay, TITLE);
    let is_for_these_rules = RecordKey::new(level, Rules::default()) == *key;
    let bot_seconds = if is_for_these_rules { run.ghost.seconds } else { None };
    Ok(KnownRun { run: Some(run), is_for_these_rules, bot_seconds })
}

fn take_known_run(In(known): In<KnownRun>, mut bot: ResMut<Bot>, mut targets: ResMut<Targets>) {
    bot.run = known.run;
    bot.is_for_these_rules = known.is_for_these_rules;
    targets.bot_seconds = known.bot_seconds;
}

fn search_if_wanted(
    mut bot: ResMut<Bot>,
    mut notices: ResMut<Notices>,
    session: Res<Session>,
    config: Res<Config>,
    tasks: Res<Tasks>,
) {
    let lacks_a_run = !bot.is_for_these_rules && !bot.reading.is_running();
    if !bot.is_chosen || !lacks_a_run || bot.search.has_started() {
        return;
    }
    let level = session.level().clone();
    let rules = config.rules;
    let track = session.course().track;
    bot.search = tasks.start(move |job| Ok(search(&level, rules, track, job)), take_search_result);
    notices.show("The bot is searching for a run. Play on meanwhile");
}

fn take_search_result(
    In(result): In<Result<Arc<GhostRun>>>,
    mut bot: ResMut<Bot>,
    mut notices: ResMut<Notices>,
    saver: Res<Saver>,
) {
    let run = match result {
        Ok(run) => run,
        Err(error) => {
            notices.error(&error);
            return bot.stop_searching();
        }
    };
    notices.show(format!("The bot found a run of {}", format_time(run.ghost.seconds.unwrap_or_default())));
    if let (Some(goal), Some(replay)) = (&bot.goal, run.replay.clone()) {
        let file = goal.file.clone();
        saver.save("the bot's run was not saved", move || replay.save(&file));
    }
    bot.run = Some(run);
    bot.is_for_these_rules = true;
}

fn search(level: &Arc<Level>, rules: Rules, track: Track, job: &Job) -> Result<Arc<GhostRun>> {
    // Half of the cores are left to the game, so that the search costs no frames.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = (cores / 2).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::new(format!("the bot cannot start: {cause}")))?;
    let options = SolveOptions { course: Course { track, stage: None }, time_limit: Some(LONGEST_SEARCH), ..default() };
    let solution = pool.install(|| solve(level, rules, &options, job))?;
    if solution.replay.header.outcome.is_none() {
        let percent = solution.share_of_stage * 100.0;
        let stage = solution.stage;
        return Err(Error::new(format!("the bot found no run: it got {percent:.0}% of the way through stage {stage}")));
    }
    Ok(GhostRun::of(solution.replay, TITLE))
}
