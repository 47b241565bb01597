//! The open map's times: those under the rules in force with their splits, the last runs, and those kept apart.

use super::medals::medal_row;
use super::page_area::PageArea;
use super::server_board::ServerBoard;
use crate::client::play::recent::RecentRuns;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::targets::Targets;
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::review::CompareRuns;
use crate::client::screen::Page;
use crate::client::shell::commands::Shell;
use crate::client::ui::rule_names::{cvars_in_words, rules_in_words};
use crate::client::ui::theme::{DIM, GOLD, TEXT, bold, gap_colour, plain};
use crate::client::ui::widgets::{card, cell, note, row, scrolled, section, small};
use crate::client::words::{ago, clock_text, course_name, difference, track_name};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::runs::{Course, RecordKey};
use crate::settings::Action;
use crate::store::{RecentRun, Record};
use bevy::prelude::{Commands, Local, Res, Result};
use bevy_egui::egui::{RichText, Ui};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Finishes listed for a whole track. A stage shows its best.
const LISTED: usize = 5;
const COLUMN: f32 = 104.0;

/// Each course's records, the best first.
type Courses<'a> = BTreeMap<Course, Vec<&'a Record>>;

/// What the player clicked beside a replay.
enum Choice {
    Watch(PathBuf),
    Race(PathBuf),
    Review(PathBuf, Course),
}

/// The state of the page while it is drawn.
struct Lists<'a> {
    /// The place, from 0, of the record whose splits each track shows. Without one, the best.
    opened: &'a mut BTreeMap<u32, usize>,
    chosen: Option<Choice>,
}

pub(super) fn draw(
    (mut page, mut shell, mut server): (PageArea, Shell, ServerBoard),
    (session, records, recent, targets): (Res<Session>, Res<Records>, Res<RecentRuns>, Res<Targets>),
    raced: Res<RacedGhost>,
    bot: Res<Bot>,
    mut commands: Commands,
    mut opened: Local<BTreeMap<u32, usize>>,
) -> Result {
    let (key, name) = (session.attempt.key(), &session.level().map().name);
    let (ours, others): (Vec<_>, Vec<_>) = records.store.all().iter().partition(|record| record.key() == key);
    let (courses, mut lists) = (by_course(ours), Lists { opened: &mut opened, chosen: None });
    page.show("Records", |ui, screen| {
        let rules = rules_in_words(&shell.config).unwrap_or("Default rules".into());
        note(ui, format!("{name}  ·  {rules}"));
        scrolled(ui, |ui| {
            if let Some(basis) = targets.medal_basis {
                let best = records.best(&session, Course { stage: None, ..session.course() }).map(|best| best.seconds);
                card(ui, |ui| medal_row(ui, basis, best));
            }
            server.show(ui, &session, &records);
            if courses.is_empty() {
                let none = if others.is_empty() { "No times yet" } else { "No times under these rules yet" };
                let advice = if session.level().has_zone(ZoneKind::Start, session.course().track) {
                    "Leave the green zone and reach the red one to set your first."
                } else {
                    "This map has no timer until it has a start zone and an end zone."
                };
                card(ui, |ui| ui.label(format!("{none}. {advice}")));
            }
            for track in session.level().tracks() {
                lists.track(ui, track, &courses);
                lists.stages(ui, track, session.level().stages(track).count(), &courses);
            }
            lists.recent(ui, &recent.runs);
            lists.kept_apart(ui, others, key, session.level());
        });
        let file = |path: PathBuf| Some(path.to_string_lossy().into_owned());
        match lists.chosen {
            Some(Choice::Watch(path)) => shell.order(Action::Watch(file(path))),
            Some(Choice::Race(path)) => shell.order(Action::Race(file(path))),
            Some(Choice::Review(path, course)) => {
                let mine = RunSource::File(path, Some("Your run".into()));
                let fitting =
                    |run: &Option<_>| run.clone().map(RunSource::Loaded).filter(|_| course_of(run) == Some(course));
                let best = RunSource::of_best(course, &session, &records).filter(|best| *best != mine);
                let theirs = fitting(&raced.run).filter(|_| raced.is_chosen()).or(best).or(fitting(&bot.run));
                commands.trigger(CompareRuns { mine, theirs });
                screen.open(Page::Review);
            }
            None => {}
        }
    })
}

fn course_of(run: &Option<Arc<GhostRun>>) -> Option<Course> {
    run.as_ref().map(|run| run.ghost.course)
}

fn by_course(records: Vec<&Record>) -> Courses<'_> {
    let mut courses = Courses::new();
    records.into_iter().for_each(|record| courses.entry(record.outcome().course).or_default().push(record));
    courses
        .values_mut()
        .for_each(|records| records.sort_by(|a, b| a.outcome().seconds.total_cmp(&b.outcome().seconds)));
    courses
}

fn finishes(count: usize) -> String {
    if count == 1 { "1 finish".into() } else { format!("{count} finishes") }
}

fn column(ui: &mut Ui, text: impl ToString) {
    cell(ui, COLUMN, text, plain(15.0), DIM);
}

impl Lists<'_> {
    /// Takes up the same room without a replay, so that the columns line up.
    fn replay_buttons(&mut self, ui: &mut Ui, replay: Option<&Path>, course: Course) {
        ui.scope(|ui| {
            if replay.is_none() {
                ui.set_invisible();
            }
            let path = || replay.unwrap_or(Path::new("")).to_owned();
            let choices = [
                ("Review", Choice::Review(path(), course)),
                ("Race", Choice::Race(path())),
                ("Watch", Choice::Watch(path())),
            ];
            for (label, choice) in choices {
                if small(ui, label).clicked() {
                    self.chosen = Some(choice);
                }
            }
        });
    }

    fn track(&mut self, ui: &mut Ui, track: u32, courses: &Courses) {
        let Some(records) = courses.get(&Course { track, stage: None }) else { return };
        section(ui, &format!("{}  ·  {}", track_name(track), finishes(records.len())));
        let (best, opened) = (records[0], self.opened.get(&track).copied().unwrap_or(0));
        card(ui, |ui| {
            for (place, record) in records.iter().enumerate().take(LISTED) {
                let (outcome, time) =
                    (record.outcome(), RichText::new(clock_text(record.outcome().seconds)).font(bold(20.0)));
                row(ui, time.color(if place == 0 { GOLD } else { TEXT }), |ui| {
                    self.replay_buttons(ui, record.replay.as_deref(), outcome.course);
                    let has_splits = !outcome.stages.is_empty() || !outcome.checkpoints.is_empty();
                    if has_splits && ui.selectable_label(place == opened, RichText::new("Splits").size(14.0)).clicked()
                    {
                        self.opened.insert(track, if place == opened { usize::MAX } else { place });
                    }
                    column(ui, ago(record.finished_at));
                    column(ui, format!("{:.0} u/s", outcome.speed));
                    column(
                        ui,
                        if place > 0 { difference(outcome.seconds - best.outcome().seconds, 3) } else { String::new() },
                    );
                });
                if place == opened {
                    splits(ui, record, (place > 0).then_some(best));
                }
            }
        });
    }

    fn stages(&mut self, ui: &mut Ui, track: u32, stage_count: usize, courses: &Courses) {
        let stages: Vec<_> =
            courses.iter().filter(|(course, _)| course.track == track && course.stage.is_some()).collect();
        if stages.is_empty() {
            return;
        }
        section(ui, &if track == 0 { "Best stages".into() } else { format!("Best stages of bonus {track}") });
        card(ui, |ui| {
            for &(&course, records) in &stages {
                self.best_of(ui, course, records);
            }
            if stages.len() == stage_count {
                let sum: f64 = stages.iter().map(|(_, records)| records[0].outcome().seconds).sum();
                ui.horizontal(|ui| {
                    ui.label(
                        RichText::new(format!("Sum of best stages {}", clock_text(sum))).font(bold(17.0)).color(GOLD),
                    );
                    note(ui, "A whole run also counts its time within the stages' zones.");
                });
            }
        });
    }

    fn best_of(&mut self, ui: &mut Ui, course: Course, records: &[&Record]) {
        row(ui, course_name(course), |ui| {
            self.replay_buttons(ui, records[0].replay.as_deref(), course);
            column(ui, ago(records[0].finished_at));
            column(ui, finishes(records.len()));
            cell(ui, COLUMN, clock_text(records[0].outcome().seconds), bold(17.0), TEXT);
        });
    }

    fn recent(&mut self, ui: &mut Ui, runs: &[RecentRun]) {
        if runs.is_empty() {
            return;
        }
        section(ui, "Last runs");
        card(ui, |ui| {
            for run in runs {
                row(ui, course_name(run.course), |ui| {
                    self.replay_buttons(ui, Some(&run.replay), run.course);
                    column(ui, ago(run.ended_at));
                    column(ui, if run.is_finished { "finished" } else { "unfinished" });
                    cell(ui, COLUMN, clock_text(run.seconds), bold(17.0), if run.is_finished { TEXT } else { DIM });
                });
            }
        });
    }

    fn kept_apart(&mut self, ui: &mut Ui, records: Vec<&Record>, ours: &RecordKey, level: &Level) {
        // Times under different cvars never share a card, even for the same reason.
        let mut groups = BTreeMap::<_, Vec<&Record>>::new();
        for record in records {
            groups.entry((record.kept_apart_because(level), &record.key().cvars)).or_default().push(record);
        }
        if !groups.is_empty() {
            section(ui, "Kept apart");
        }
        for ((reason, cvars), records) in groups {
            let rules = cvars_in_words(cvars, &ours.cvars);
            let why = match reason {
                None => format!("With {rules}"),
                Some(reason) if rules.is_empty() => format!("Does not count here: {reason}"),
                Some(reason) => format!("With {rules}. Does not count here: {reason}"),
            };
            card(ui, |ui| {
                note(ui, why);
                for (course, records) in by_course(records) {
                    self.best_of(ui, course, &records);
                }
            });
        }
    }
}

/// A record's stages and checkpoints in the order reached, against those of `best`.
fn splits(ui: &mut Ui, record: &Record, best: Option<&Record>) {
    let named = |record: &Record| {
        let stages = record.outcome().stages.iter().map(|split| (format!("Stage {}", split.number), *split));
        stages
            .chain(record.outcome().checkpoints.iter().map(|split| (format!("Checkpoint {}", split.number), *split)))
            .collect::<Vec<_>>()
    };
    let (mut own, bests) = (named(record), best.map(named).unwrap_or_default());
    own.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 0.0);
        for (name, split) in own {
            ui.horizontal(|ui| {
                column(ui, &name);
                cell(ui, COLUMN, clock_text(split.seconds), plain(15.0), TEXT);
                column(ui, format!("{:.0} u/s", split.speed));
                if let Some(behind) =
                    bests.iter().find(|best| best.0 == name).map(|best| split.seconds - best.1.seconds)
                {
                    cell(ui, COLUMN, difference(behind, 3), plain(15.0), gap_colour(behind));
                }
            });
        }
    });
}
