//! The records of the open map, under the movement settings in force.

use super::page_area::PageArea;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{GOLD, TEXT, bold};
use crate::client::ui::widgets::{card, note, row, scrolled, section};
use crate::client::words::{ago, clock_text, course_name, difference};
use crate::runs::Course;
use crate::settings::Action;
use crate::store::Record;
use bevy::prelude::{Res, Result};
use bevy_egui::egui::{self, RichText, Ui};
use std::collections::BTreeMap;

/// Finishes listed for a whole track. A stage shows its best.
const LISTED: usize = 5;

pub(super) fn draw(mut page: PageArea, mut shell: Shell, session: Res<Session>, kept: Res<Records>) -> Result {
    let (key, name) = (session.attempt.key(), &session.level().map().name);
    let (ours, others): (Vec<_>, Vec<_>) = kept
        .store
        .all()
        .iter()
        .filter(|record| record.key == *key || record.map == *name)
        .partition(|record| record.key == *key);
    let mut courses = BTreeMap::<Course, Vec<&Record>>::new();
    ours.into_iter().for_each(|record| courses.entry(record.outcome.course).or_default().push(record));
    courses.values_mut().for_each(|records| records.sort_by(|a, b| a.outcome.seconds.total_cmp(&b.outcome.seconds)));
    page.show("Records", |ui, _| {
        let cvars = key.cvars.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ");
        note(ui, format!("On {name}, with {}.", if cvars.is_empty() { "the default movement" } else { &cvars }));
        scrolled(ui, |ui| {
            if courses.is_empty() {
                card(ui, |ui| ui.label("No times yet. Leave the green zone and reach the red one to set your first."));
            }
            for (&course, records) in &courses {
                course_records(ui, &mut shell, course, records);
            }
            if !others.is_empty() {
                note(ui, format!("Kept apart, from other settings or versions of the map: {}.", others.len()));
            }
        });
    })
}

fn course_records(ui: &mut Ui, shell: &mut Shell, course: Course, records: &[&Record]) {
    let finishes = if records.len() == 1 { "1 finish".into() } else { format!("{} finishes", records.len()) };
    section(ui, &format!("{}  ·  {finishes}", course_name(course)));
    card(ui, |ui| {
        for (place, record) in records.iter().enumerate().take(if course.stage.is_some() { 1 } else { LISTED }) {
            let time = RichText::new(clock_text(record.outcome.seconds)).font(bold(20.0));
            row(ui, time.color(if place == 0 { GOLD } else { TEXT }), |ui| {
                let replay = record.replay.as_ref().map(|path| path.to_string_lossy().into_owned());
                if ui.add_visible(replay.is_some(), egui::Button::new("Watch")).clicked() {
                    shell.order(Action::Watch(replay));
                }
                let behind = (place > 0).then(|| difference(record.outcome.seconds - records[0].outcome.seconds, 3));
                for cell in
                    [ago(record.finished_at), format!("{:.0} u/s", record.outcome.speed), behind.unwrap_or_default()]
                {
                    ui.add_sized([130.0, 26.0], egui::Label::new(RichText::new(cell).weak()));
                }
            });
        }
    });
}
