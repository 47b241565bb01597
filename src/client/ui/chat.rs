//! The chat on the HUD, and the line being typed.

use super::paint::MARGIN;
use super::theme::{ACCENT, CORNER, DIM, GOLD, PANEL, TEXT, bold, plain};
use super::widgets::{area, discard_opening_key};
use crate::client::online::chat::{Chat, ChatLine};
use crate::client::screen::Screen;
use crate::client::shell::commands::Shell;
use crate::files::limits;
use crate::settings::Action;
use bevy::prelude::{Local, Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Key, RichText, TextEdit, Ui, vec2};
use std::time::Duration;

const WIDTH: f32 = 360.0;
/// The chat stands this far above the screen's bottom edge, to be clear of the list of keys in the corner.
const BOTTOM_OFFSET: f32 = 170.0;
const SHOWN_LINES: usize = 8;
const SHOWN_FOR: Duration = Duration::from_secs(12);

pub(super) fn draw(
    mut contexts: EguiContexts,
    mut screen: Screen,
    mut shell: Shell,
    chat: Res<Chat>,
    mut typed: Local<Option<String>>,
) -> Result {
    let is_typing = screen.has_chat();
    if !is_typing {
        *typed = None;
    }
    let lines = shown_lines(&chat, is_typing, shell.config.cl_drawhud);
    if screen.page().is_some() || (lines.is_empty() && !is_typing) {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let has_just_opened = is_typing && typed.is_none();
    if has_just_opened {
        discard_opening_key(context, |_| true);
    }
    let panel = area(context, "chat").anchor(Align2::LEFT_BOTTOM, vec2(MARGIN, -BOTTOM_OFFSET));
    panel.interactable(is_typing).show(context, |ui| {
        egui::Frame::new().fill(PANEL).corner_radius(CORNER).inner_margin(10).show(ui, |ui| {
            ui.set_max_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
            ui.spacing_mut().interact_size.y = 0.0;
            for line in lines {
                chat_line(ui, line);
            }
            if is_typing && prompt(ui, typed.get_or_insert_default()) {
                let text = typed.take().unwrap_or_default();
                send(&text, &mut shell);
                screen.resume();
            }
        });
    });
    Ok(())
}

/// The last few lines, oldest first. Old ones show only while the player is typing.
fn shown_lines(chat: &Chat, is_typing: bool, has_hud: bool) -> Vec<&ChatLine> {
    let first = chat.lines.len().saturating_sub(SHOWN_LINES);
    let mut lines = Vec::new();
    for line in chat.lines.iter().skip(first) {
        if is_typing || (has_hud && line.at.elapsed() < SHOWN_FOR) {
            lines.push(line);
        }
    }
    lines
}

fn chat_line(ui: &mut Ui, line: &ChatLine) {
    ui.horizontal_wrapped(|ui| {
        if let Some(speaker) = &line.speaker {
            ui.label(RichText::new(speaker).font(bold(15.0)).color(ACCENT));
        }
        let colour = match line.speaker {
            Some(_) => TEXT,
            None if line.stands_out => GOLD,
            None => DIM,
        };
        ui.label(RichText::new(&line.text).font(plain(15.0)).color(colour));
    });
}

/// Gives whether Enter was pressed.
fn prompt(ui: &mut Ui, text: &mut String) -> bool {
    let id = egui::Id::new("chat prompt");
    ui.memory_mut(|memory| memory.request_focus(id));
    let field = TextEdit::singleline(text).id(id).char_limit(limits::CHAT_CHARACTERS).desired_width(WIDTH);
    ui.add(field.hint_text("Say something. Esc closes.").return_key(None));
    ui.input(|input| input.key_pressed(Key::Enter))
}

/// The player's own `!r` is a timer command, as on a server. Nothing else that is typed here reaches the console.
fn send(text: &str, shell: &mut Shell) {
    let trimmed = text.trim();
    if is_timer_command(trimmed) {
        shell.type_line(&format!("say {trimmed}"));
    } else if !trimmed.is_empty() {
        shell.order(Action::Say(text.to_owned()));
    }
}

/// `!` or `/`, and then plain words only, so that no semicolon or quote can add a console command.
fn is_timer_command(text: &str) -> bool {
    let Some(command) = text.strip_prefix(['!', '/']) else { return false };
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == ' ' || letter == '_';
    !command.is_empty() && command.chars().all(is_plain)
}
