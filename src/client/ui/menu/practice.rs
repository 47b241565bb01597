//! The pause page: where the run stands, and the ways to start again or practise.

use super::page_area::PageArea;
use crate::client::play::guard::RestartGuard;
use crate::client::play::session::Session;
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::RacedGhost;
use crate::client::replay::school::is_school;
use crate::client::shell::commands::Shell;
use crate::client::ui::phrases::bot_is_searching;
use crate::client::ui::theme::{GOLD, TEXT, bold};
use crate::client::ui::widgets::{card, note, primary, row, scrolled, section, small};
use crate::client::words::{clock_text, in_a_sentence, practice_reason, track_name};
use crate::collision::Vec3;
use crate::map::ZoneKind;
use crate::settings::Action;
use bevy::prelude::{Res, ResMut, Result};
use bevy_egui::egui::{self, RichText, Ui};
use std::ops::Range;

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    session: Res<Session>,
    raced: Res<RacedGhost>,
    mut bot: ResMut<Bot>,
    mut guard: ResMut<RestartGuard>,
) -> Result {
    page.show(&session.level().map().name, |ui, screen| {
        let mut buttons = Buttons { shell: &shell, chosen: None };
        let mut deleted = None;
        scrolled(ui, |ui| {
            if !session.level().map().description.is_empty() {
                note(ui, &session.level().map().description);
            }
            card(ui, |ui| {
                run_clock(ui, &session);
                ui.horizontal_wrapped(|ui| {
                    if primary(ui, "Resume").clicked() {
                        screen.resume();
                    }
                    buttons.add(ui, "Restart", "sm_restart");
                    buttons.add(ui, "Back to the stage's start", "sm_back");
                });
            });
            if is_school(&session) {
                ui.horizontal(|ui| {
                    buttons.add(ui, "Show me this lesson", "sm_showme");
                    buttons.add(ui, "Half speed for this lesson", "sm_slower");
                });
            }
            go_to_section(ui, &mut buttons, &session);
            ghost_section(ui, &mut buttons, &raced, &mut bot);
            practice_section(ui, &mut buttons, &session);
            deleted = saved_positions(ui, &mut buttons, &session);
            start_position_section(ui, &mut buttons);
        });
        if let Some(commands) = buttons.chosen {
            // A click in the menu is no slip of the finger, so the player is not asked twice.
            guard.confirm(&session);
            shell.type_line(&commands);
            screen.resume();
        }
        if deleted.is_some() {
            shell.order(Action::DeletePosition(deleted));
        }
    })
}

/// Buttons that each run a command and resume. Each shows the key that does the same.
struct Buttons<'a, 'w> {
    shell: &'a Shell<'w>,
    chosen: Option<String>,
}

impl Buttons<'_, '_> {
    fn add(&mut self, ui: &mut Ui, label: &str, commands: &str) {
        let mut button = egui::Button::new(label);
        if let Some(key) = self.shell.config.key_for(commands) {
            button = button.shortcut_text(RichText::new(key.name()).font(bold(13.0)));
        }
        if ui.add(button).clicked() {
            self.chosen = Some(commands.to_owned());
        }
    }
}

fn run_clock(ui: &mut Ui, session: &Session) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(clock_text(session.simulation().run_seconds())).font(bold(34.0)));
        if let Some(practice) = session.attempt.practice() {
            ui.colored_label(GOLD, format!("Practice: {}. Restart to set a record.", practice_reason(practice)));
        }
    });
}

fn go_to_section(ui: &mut Ui, buttons: &mut Buttons, session: &Session) {
    let level = session.level();
    let current_track = session.simulation().timer().track;
    if !level.has_zone(ZoneKind::End, current_track) && level.tracks().count() <= 1 {
        return;
    }
    section(ui, "Go to");
    ui.horizontal_wrapped(|ui| {
        for track in level.tracks() {
            buttons.add(ui, &track_name(track), &format!("sm_bonus {track}"));
        }
        // The track's own button goes to its first stage.
        for stage in level.stages(current_track).skip(1) {
            buttons.add(ui, &format!("Stage {stage}"), &format!("sm_stage {stage}"));
        }
        buttons.add(ui, "The end", "sm_end");
    });
}

fn ghost_section(ui: &mut Ui, buttons: &mut Buttons, raced: &RacedGhost, bot: &mut Bot) {
    section(ui, "Ghost");
    ui.horizontal_wrapped(|ui| {
        if let Some(run) = &raced.run {
            buttons.add(ui, &format!("Watch {}", in_a_sentence(&run.title)), "watch");
        }
        if raced.is_chosen() || bot.is_chosen {
            buttons.add(ui, "Race your best", "race");
        }
        match bot.progress() {
            Some(share) => {
                ui.weak(bot_is_searching(share));
                if ui.button("Stop").clicked() {
                    bot.stop_searching();
                }
            }
            None if bot.is_chosen => {}
            None => {
                let label = if bot.is_for_these_rules { "Race the bot" } else { "Ask the bot for a run" };
                buttons.add(ui, label, "sm_bot");
            }
        }
    });
}

fn practice_section(ui: &mut Ui, buttons: &mut Buttons, session: &Session) {
    section(ui, "Practice");
    note(
        ui,
        "Loading a position, rewinding, noclip and slow motion set no record until you restart. Positions are kept with the map.",
    );
    ui.horizontal_wrapped(|ui| {
        buttons.add(ui, "Save position", "sm_saveloc");
        let (selected, count) = session.attempt.saved_positions();
        if count > 0 {
            buttons.add(ui, &format!("Load {selected} of {count}"), "sm_tele");
            buttons.add(ui, "Previous", "sm_teleprev");
            buttons.add(ui, "Next", "sm_telenext");
            buttons.add(ui, "Forget all", "sm_clearsavelocs");
        }
        buttons.add(ui, "Rewind", "sm_rewind");
        buttons.add(ui, "Noclip", "noclip");
    });
    ui.horizontal_wrapped(|ui| {
        for (label, scale) in [("Full speed", 1.0), ("Half speed", 0.5), ("Quarter speed", 0.25)] {
            buttons.add(ui, label, &format!("host_timescale {scale}"));
        }
        buttons.add(ui, if session.repeats { "Stop repeating" } else { "Repeat the stage" }, "sm_repeat");
    });
}

/// Gives the number of the one that the player deletes.
fn saved_positions(ui: &mut Ui, buttons: &mut Buttons, session: &Session) -> Option<u32> {
    const LIST_HEIGHT: f32 = 200.0;
    let (selected, count) = session.attempt.saved_positions();
    if count == 0 {
        return None;
    }
    section(ui, "Saved positions");
    let mut deleted = None;
    let list = egui::ScrollArea::vertical().id_salt("positions").max_height(LIST_HEIGHT);
    let rows = |ui: &mut Ui, in_view: Range<usize>| {
        for (index, state) in session.attempt.position_states().enumerate().skip(in_view.start).take(in_view.len()) {
            let number = index + 1;
            let speed = Vec3::from(state.velocity).truncate().length();
            let clock = state
                .run_seconds
                .map_or("before the start".to_owned(), |seconds| format!("at {}", clock_text(seconds)));
            let text =
                format!("{number}.  {}, stage {}, {clock}, {speed:.0} u/s", track_name(state.track), state.stage);
            row(ui, RichText::new(text).color(if number == selected { GOLD } else { TEXT }), |ui| {
                if small(ui, "Delete").clicked() {
                    deleted = Some(number as u32);
                }
                if small(ui, "Load").clicked() {
                    buttons.chosen = Some(format!("sm_tele {number}"));
                }
            });
        }
    };
    card(ui, |ui| list.show_rows(ui, ui.spacing().interact_size.y, count, rows));
    deleted
}

fn start_position_section(ui: &mut Ui, buttons: &mut Buttons) {
    section(ui, "Start position");
    ui.horizontal_wrapped(|ui| {
        buttons.add(ui, "Restart from where I stand", "sm_setstart");
        buttons.add(ui, "Restart from the map's start", "sm_clearstart");
    });
}
