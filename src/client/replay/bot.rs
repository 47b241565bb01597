//! The bot's ghost and the medals of the track that the player is on: shipped with the map, found earlier, or searched for.

use super::ghost_run::GhostRun;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::{Task, Tasks, on_spare_cores};
use crate::client::play::session::{LevelChanged, Session};
use crate::client::play::targets::Targets;
use crate::client::schedule::InAMap;
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::{Error, Job, Result};
use crate::game::Level;
use crate::map::{Track, ZoneKind};
use crate::movement::Style;
use crate::runs::{Course, Medal, MedalTimes, PERFECT_SKILL, RecordKey, Replay, format_time, shipped_run};
use crate::settings::Rules;
use crate::workbench::{Skill, SolveOptions, runs_by_skill, solve};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const TITLE: &str = "The bot";
const LONGEST_SEARCH: Duration = Duration::from_secs(600);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Bot>().add_observer(|_: On<LevelChanged>, mut bot: ResMut<Bot>| *bot = default()).add_systems(
        Update,
        (follow_track, search_if_wanted.run_if(not(in_state(Activity::Editing)))).chain().in_set(BotSet).in_set(InAMap),
    );
}

/// The systems that keep the bot's run up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BotSet;

#[derive(Resource, Default)]
pub struct Bot {
    pub run: Option<Arc<GhostRun>>,
    /// Whether `run` was made under the rules in force. A shipped one is shown under any cvars, but in no other style.
    pub(crate) is_for_these_rules: bool,
    /// The player has asked to race it, and not their best.
    pub(crate) is_chosen: bool,
    goal: Option<Goal>,
    reading: Task,
    search: Task,
    /// A search that nobody asked for is made only once.
    has_searched: bool,
}

/// What the bot's runs are wanted for.
#[derive(Clone)]
struct Goal {
    level: Arc<Level>,
    track: Track,
    key: RecordKey,
    style: Style,
    /// The ghost's.
    skill: String,
    folder: crate::store::DataFolder,
}

/// What the bot's runs give.
#[derive(Default)]
struct Known {
    run: Option<Arc<GhostRun>>,
    is_for_these_rules: bool,
    medals: Option<MedalTimes>,
}

/// The runs that a search found, each with its rider's skill.
type Found = Vec<(&'static str, Replay)>;

impl Bot {
    /// How far a search that the player waits for has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.search.progress().filter(|_| self.is_chosen)
    }

    pub(crate) fn stop_searching(&mut self) {
        self.search = Task::default();
        self.is_chosen = false;
    }
}

impl Goal {
    /// Where a run that is found is kept.
    fn file(&self, skill: &str) -> PathBuf {
        self.folder.bot_run(self.level.name(), &self.key, self.track, skill)
    }

    /// Looks among the runs that were just `found`, then among those kept, and then among those shipped.
    fn known(&self, found: &Found) -> Result<Known> {
        let has_default_rules = RecordKey::new(&self.level, Rules::default()) == self.key;
        let run_under_these_rules = |skill: &str| -> Result<Option<Replay>> {
            let file = self.file(skill);
            match found.iter().find(|(rider, _)| *rider == skill) {
                Some((_, replay)) => Ok(Some(replay.clone())),
                None if file.is_file() => Replay::load(&file).map(Some),
                None => Ok(shipped_run(&self.level, self.track, skill).filter(|_| has_default_rules)),
            }
        };
        let mut times = [None; Medal::ALL.len()];
        for (time, medal) in times.iter_mut().zip(Medal::ALL) {
            *time = run_under_these_rules(medal.skill())?.and_then(|run| Some(run.header.outcome?.seconds));
        }
        let own_run = run_under_these_rules(&self.skill)?;
        let is_for_these_rules = own_run.is_some();
        let stand_in = || shipped_run(&self.level, self.track, &self.skill).filter(|_| self.style == Style::Normal);
        let run = own_run.or_else(stand_in);
        let run = run.map(|replay| GhostRun::of(replay, TITLE));
        Ok(Known { run, is_for_these_rules, medals: MedalTimes::of_riders(times) })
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
    config: Res<Config>,
    tasks: Res<Tasks>,
    folder: Res<DataFolder>,
) {
    let track = session.course().track;
    let key = session.attempt.key();
    let skill = &config.cl_bot_skill;
    if bot.goal.as_ref().is_some_and(|goal| goal.track == track && goal.key == *key && goal.skill == *skill) {
        return;
    }
    let level = session.level().clone();
    let goal = Goal {
        level,
        track,
        key: key.clone(),
        style: config.rules.style,
        skill: skill.clone(),
        folder: folder.0.clone(),
    };
    let to_read = goal.clone();
    let reading = tasks.start(move |_| to_read.known(&Vec::new()), take_known);
    *bot = Bot { goal: Some(goal), reading, ..default() };
    targets.medals = None;
}

fn take_known(In(known): In<Known>, mut bot: ResMut<Bot>, mut targets: ResMut<Targets>) {
    bot.run = known.run;
    bot.is_for_these_rules = known.is_for_these_rules;
    targets.medals = known.medals;
}

fn search_if_wanted(
    mut bot: ResMut<Bot>,
    mut notices: ResMut<Notices>,
    targets: Res<Targets>,
    config: Res<Config>,
    tasks: Res<Tasks>,
) {
    let Some(goal) = &bot.goal else { return };
    let is_asked_for = bot.is_chosen && !bot.is_for_these_rules;
    let lacks_medals = config.cl_medals && targets.medals.is_none() && !bot.has_searched;
    if !(is_asked_for || lacks_medals) || bot.reading.is_running() || bot.search.is_running() {
        return;
    }
    let goal = goal.clone();
    let is_timed = [ZoneKind::Start, ZoneKind::End].into_iter().all(|kind| goal.level.has_zone(kind, goal.track));
    bot.has_searched = true;
    if is_asked_for {
        notices.show("The bot is searching for a run. Play on meanwhile");
    } else if !is_timed {
        return;
    }
    let rules = config.rules;
    let skill = if is_asked_for { Skill::named(&goal.skill) } else { Some(Skill::EXPERT) };
    let search_and_read = move |job: &Job| {
        let found = search(&goal, rules, skill, job)?;
        Ok((goal.known(&found)?, found))
    };
    bot.search = tasks.start(move |job| Ok(search_and_read(job)), take_search_result);
}

fn take_search_result(
    In(result): In<Result<(Known, Found)>>,
    mut bot: ResMut<Bot>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
    saver: Res<Saver>,
) {
    let (known, found) = match result {
        Ok(result) => result,
        Err(error) if bot.is_chosen => {
            notices.error(&error);
            return bot.stop_searching();
        }
        Err(error) => return notices.print(LineKind::Plain, &format!("This map has no medals: {error}")),
    };
    for (skill, replay) in found {
        let Some(file) = bot.goal.as_ref().map(|goal| goal.file(skill)) else { return };
        saver.save("the bot's run was not saved", move || replay.save(&file));
    }
    let ghosts_time = known.run.as_ref().filter(|_| known.is_for_these_rules).and_then(|run| run.ghost.seconds);
    match ghosts_time {
        Some(seconds) if bot.is_chosen => notices.show(format!("The bot found a run of {}", format_time(seconds))),
        None if bot.is_chosen => {
            notices.show("The bot found no run with this skill: try another cl_bot_skill");
            bot.stop_searching();
        }
        _ => {}
    }
    commands.run_system_cached_with(take_known, known);
}

/// For a person's skill it finds the runs of every such skill, since they all ride one line.
fn search(goal: &Goal, rules: Rules, skill: Option<Skill>, job: &Job) -> Result<Found> {
    let course = Course { track: goal.track, stage: None };
    if skill.is_some() {
        return on_spare_cores(|| runs_by_skill(&goal.level, rules, course, job));
    }
    let options = SolveOptions { course, time_limit: Some(LONGEST_SEARCH), ..default() };
    let solution = on_spare_cores(|| solve(&goal.level, rules, &options, job))?;
    if solution.replay.header.outcome.is_none() {
        return Err(Error::new(solution.how_far_it_got()));
    }
    Ok(vec![(PERFECT_SKILL, solution.replay)])
}
