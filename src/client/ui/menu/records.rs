//! The open map's times: those under the rules in force with their splits, the last runs, and those kept apart.

use super::medals::medal_row;
use super::page_area::PageArea;
use super::rivals::{bot_run, chosen_ghost};
use super::server_board::ServerBoard;
use crate::client::play::recent::RecentRuns;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::targets::Targets;
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::review::CompareRuns;
use crate::client::screen::Page;
use crate::client::shell::commands::Shell;
use crate::client::ui::rule_names::{cvars_in_words, rules_in_words};
use crate::client::ui::split_list::in_order_reached;
use crate::client::ui::theme::{DIM, GOLD, TEXT, bold, gap_colour, plain};
use crate::client::ui::widgets::{card, cell, note, row, scrolled, section, small};
use crate::client::words::{ago, clock_text, difference, track_name};
use crate::game::Level;
use crate::map::{Track, ZoneKind};
use crate::runs::{Course, RecordKey};
use crate::settings::Action;
use crate::store::{RecentRun, Record};
use bevy::prelude::{Commands, Local, Res, Result};
use bevy_egui::egui::{RichText, Ui};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Finishes listed for a whole track. A stage shows only its best.
const MOST_LISTED: usize = 5;
const COLUMN_WIDTH: f32 = 104.0;

/// Each course's records, the best first.
type RecordsByCourse<'a> = BTreeMap<Course, Vec<&'a Record>>;

/// By track, the place (from 0) of the record whose splits are open, or `None` if the player has closed them. A track
/// without an entry shows the splits of its best.
type OpenSplits = BTreeMap<Track, Option<usize>>;

/// What the player clicked beside a replay.
enum Choice {
    Watch(PathBuf),
    Race(PathBuf),
    Review(PathBuf, Course),
}

/// Draws the page's lists, and remembers what was clicked in them.
struct Lists<'a> {
    open_splits: &'a mut OpenSplits,
    chosen: Option<Choice>,
}

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    mut server: ServerBoard,
    session: Res<Session>,
    records: Res<Records>,
    recent: Res<RecentRuns>,
    targets: Res<Targets>,
    raced: Res<RacedGhost>,
    bot: Res<Bot>,
    mut commands: Commands,
    mut open_splits: Local<OpenSplits>,
) -> Result {
    let key = session.attempt.key();
    let level = session.level();
    let (competing, kept_apart): (Vec<_>, Vec<_>) = records.store.all().iter().partition(|record| record.key() == key);
    let courses = by_course(competing);
    let mut lists = Lists { open_splits: &mut open_splits, chosen: None };
    page.show("Records", |ui, screen| {
        let rules = rules_in_words(&shell.config).unwrap_or("Default rules".into());
        note(ui, format!("{}  ·  {rules}", level.map().name));
        scrolled(ui, |ui| {
            if let Some(medals) = targets.medals {
                let whole_track = Course { stage: None, ..session.course() };
                let best = records.best(&session, whole_track).map(|best| best.seconds);
                card(ui, |ui| medal_row(ui, medals, best));
            }
            server.show(ui, &session, &records);
            if courses.is_empty() {
                no_times_card(ui, &session, !kept_apart.is_empty());
            }
            for track in level.tracks() {
                lists.track(ui, track, &courses);
                lists.stages(ui, track, level.stages(track).count(), &courses);
            }
            lists.recent(ui, &recent.runs);
            lists.kept_apart(ui, kept_apart, key, level);
        });
        match lists.chosen {
            Some(Choice::Watch(path)) => shell.order(Action::Watch(Some(path.to_string_lossy().into_owned()))),
            Some(Choice::Race(path)) => shell.order(Action::Race(Some(path.to_string_lossy().into_owned()))),
            Some(Choice::Review(path, course)) => {
                let mine = RunSource::File(path, Some("Your run".into()));
                // It is compared with the first of these that there is.
                let ghost = chosen_ghost(&raced, course).map(RunSource::Loaded);
                let best = RunSource::of_best(course, &session, &records).filter(|best| *best != mine);
                let bots = bot_run(&bot, course).map(RunSource::Loaded);
                commands.trigger(CompareRuns { mine, theirs: ghost.or(best).or(bots) });
                screen.open(Page::Review);
            }
            None => {}
        }
    })
}

fn by_course(records: Vec<&Record>) -> RecordsByCourse<'_> {
    let mut courses = RecordsByCourse::new();
    for record in records {
        courses.entry(record.outcome().course).or_default().push(record);
    }
    for records in courses.values_mut() {
        records.sort_by(|a, b| a.outcome().seconds.total_cmp(&b.outcome().seconds));
    }
    courses
}

fn no_times_card(ui: &mut Ui, session: &Session, has_times_kept_apart: bool) {
    let news = if has_times_kept_apart { "No times under these rules yet" } else { "No times yet" };
    let advice = if session.level().has_zone(ZoneKind::Start, session.course().track) {
        "Leave the green zone and reach the red one to set your first."
    } else {
        "This map has no timer until it has a start zone and an end zone."
    };
    card(ui, |ui| ui.label(format!("{news}. {advice}")));
}

fn finishes(count: usize) -> String {
    if count == 1 { "1 finish".into() } else { format!("{count} finishes") }
}

fn dim_cell(ui: &mut Ui, text: impl ToString) {
    cell(ui, COLUMN_WIDTH, text, plain(15.0), DIM);
}

impl Lists<'_> {
    /// Without a replay the buttons are invisible but keep their space, so that the columns line up.
    fn replay_buttons(&mut self, ui: &mut Ui, replay: Option<&Path>, course: Course) {
        ui.scope(|ui| {
            if replay.is_none() {
                ui.set_invisible();
            }
            let path = replay.unwrap_or(Path::new(""));
            if small(ui, "Review").clicked() {
                self.chosen = Some(Choice::Review(path.to_owned(), course));
            }
            if small(ui, "Race").clicked() {
                self.chosen = Some(Choice::Race(path.to_owned()));
            }
            if small(ui, "Watch").clicked() {
                self.chosen = Some(Choice::Watch(path.to_owned()));
            }
        });
    }

    /// The best few finishes of a whole track.
    fn track(&mut self, ui: &mut Ui, track: Track, courses: &RecordsByCourse) {
        let Some(records) = courses.get(&Course { track, stage: None }) else { return };
        section(ui, &format!("{}  ·  {}", track_name(track), finishes(records.len())));
        let open_place = self.open_splits.get(&track).copied().unwrap_or(Some(0));
        card(ui, |ui| {
            for (place, record) in records.iter().enumerate().take(MOST_LISTED) {
                let best = if place > 0 { Some(records[0]) } else { None };
                let is_open = open_place == Some(place);
                let is_toggled = self.finish_row(ui, record, best, is_open);
                if is_toggled {
                    self.open_splits.insert(track, if is_open { None } else { Some(place) });
                }
                if is_open {
                    splits(ui, record, best);
                }
            }
        });
    }

    /// `best` is `None` in the row of the best itself. Gives whether "Splits" was clicked.
    fn finish_row(&mut self, ui: &mut Ui, record: &Record, best: Option<&Record>, has_splits_open: bool) -> bool {
        let outcome = record.outcome();
        let colour = if best.is_none() { GOLD } else { TEXT };
        let time = RichText::new(clock_text(outcome.seconds)).font(bold(20.0)).color(colour);
        let behind = best.map(|best| difference(outcome.seconds - best.outcome().seconds, 3));
        let mut is_toggled = false;
        row(ui, time, |ui| {
            self.replay_buttons(ui, record.replay.as_deref(), outcome.course);
            if !outcome.stages.is_empty() || !outcome.checkpoints.is_empty() {
                is_toggled = ui.selectable_label(has_splits_open, RichText::new("Splits").size(14.0)).clicked();
            }
            dim_cell(ui, ago(record.finished_at));
            dim_cell(ui, format!("{:.0} u/s", outcome.speed));
            dim_cell(ui, behind.unwrap_or_default());
        });
        is_toggled
    }

    /// The best of each of a track's stages, and their sum once every stage has one.
    fn stages(&mut self, ui: &mut Ui, track: Track, stage_count: usize, courses: &RecordsByCourse) {
        let stages: Vec<_> =
            courses.iter().filter(|(course, _)| course.track == track && course.stage.is_some()).collect();
        if stages.is_empty() {
            return;
        }
        let title = if track.is_main() { "Best stages".to_owned() } else { format!("Best stages of bonus {track}") };
        section(ui, &title);
        card(ui, |ui| {
            for &(&course, records) in &stages {
                self.best_row(ui, course, records);
            }
            if stages.len() == stage_count {
                let sum: f64 = stages.iter().map(|(_, records)| records[0].outcome().seconds).sum();
                let text = format!("Sum of best stages {}", clock_text(sum));
                ui.horizontal(|ui| {
                    ui.label(RichText::new(text).font(bold(17.0)).color(GOLD));
                    note(ui, "A whole run also counts its time within the stages' zones.");
                });
            }
        });
    }

    fn best_row(&mut self, ui: &mut Ui, course: Course, records: &[&Record]) {
        let best = records[0];
        row(ui, course.title(), |ui| {
            self.replay_buttons(ui, best.replay.as_deref(), course);
            dim_cell(ui, ago(best.finished_at));
            dim_cell(ui, finishes(records.len()));
            cell(ui, COLUMN_WIDTH, clock_text(best.outcome().seconds), bold(17.0), TEXT);
        });
    }

    fn recent(&mut self, ui: &mut Ui, runs: &[RecentRun]) {
        if runs.is_empty() {
            return;
        }
        section(ui, "Last runs");
        card(ui, |ui| {
            for run in runs {
                let (ending, colour) = if run.is_finished { ("finished", TEXT) } else { ("unfinished", DIM) };
                row(ui, run.course.title(), |ui| {
                    self.replay_buttons(ui, Some(&run.replay), run.course);
                    dim_cell(ui, ago(run.ended_at));
                    dim_cell(ui, ending);
                    cell(ui, COLUMN_WIDTH, clock_text(run.seconds), bold(17.0), colour);
                });
            }
        });
    }

    /// The records that do not compete under the key in force, with a card for each reason and set of cvars.
    fn kept_apart(&mut self, ui: &mut Ui, records: Vec<&Record>, in_force: &RecordKey, level: &Level) {
        let mut groups = BTreeMap::<_, Vec<&Record>>::new();
        for record in records {
            let reason = record.kept_apart_because(level);
            groups.entry((reason, &record.key().cvars)).or_default().push(record);
        }
        if !groups.is_empty() {
            section(ui, "Kept apart");
        }
        for ((reason, cvars), records) in groups {
            let rules = cvars_in_words(cvars, &in_force.cvars);
            let explanation = match reason {
                None => format!("With {rules}"),
                Some(reason) if rules.is_empty() => format!("Does not count here: {reason}"),
                Some(reason) => format!("With {rules}. Does not count here: {reason}"),
            };
            card(ui, |ui| {
                note(ui, explanation);
                for (course, records) in by_course(records) {
                    self.best_row(ui, course, &records);
                }
            });
        }
    }
}

/// A record's stages and checkpoints in the order reached, against those of `best`.
fn splits(ui: &mut Ui, record: &Record, best: Option<&Record>) {
    let splits_of = |record: &Record| in_order_reached(&record.outcome().stages, &record.outcome().checkpoints);
    let best_splits = best.map(splits_of).unwrap_or_default();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 0.0;
        for own in splits_of(record) {
            ui.horizontal(|ui| {
                dim_cell(ui, own.name());
                cell(ui, COLUMN_WIDTH, clock_text(own.split.seconds), plain(15.0), TEXT);
                dim_cell(ui, format!("{:.0} u/s", own.split.speed));
                if let Some(best) = best_splits.iter().find(|best| best.is_at_same_place(&own)) {
                    let behind = own.split.seconds - best.split.seconds;
                    cell(ui, COLUMN_WIDTH, difference(behind, 3), plain(15.0), gap_colour(behind));
                }
            });
        }
    });
}
