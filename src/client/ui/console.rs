//! The console: its log, and a line to type in with history and completion.

use super::theme::{ACCENT, BAD, CARD, DARK, DIM, TEXT};
use super::widgets::area;
use crate::client::maps::catalogue::Catalogue;
use crate::client::screen::Screen;
use crate::client::shell::commands::Shell;
use crate::client::shell::notices::{LineKind, Notices};
use crate::settings::{completions, in_one_line};
use bevy::prelude::{Local, Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key, Modifiers, RichText, TextEdit, TextStyle, Ui};

const SUGGESTIONS: usize = 8;
/// Lines that are laid out each frame. Older ones are on standard error.
const SHOWN_LINES: usize = 400;

#[derive(Default)]
pub(super) struct Prompt {
    line: String,
    history: Vec<String>,
    /// How many lines back in the history the prompt is.
    recalled: usize,
    /// What Tab steps through, and how far it has come.
    choices: Vec<String>,
    chosen: Option<usize>,
    was_open: bool,
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    screen: Screen,
    catalogue: Res<Catalogue>,
    mut shell: Shell,
    mut prompt: Local<Prompt>,
) -> Result {
    let just_opened = !std::mem::replace(&mut prompt.was_open, screen.has_console());
    if !screen.has_console() {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    // The key that opens the console must not be typed into it, nor those that came before it in the frame.
    if let Some(key) = shell.config.key_for("toggleconsole").filter(|_| just_opened) {
        let is_its_text =
            |text: &str| text.eq_ignore_ascii_case(key.name()) || !text.chars().all(char::is_alphanumeric);
        context.input_mut(|input| {
            let is_the_key = |event: &egui::Event| matches!(event, egui::Event::Text(text) if is_its_text(text));
            let typed_from = input.events.iter().position(is_the_key).map_or(0, |at| at + 1);
            input.events.drain(..typed_from);
        });
    }
    let size = context.content_rect().size();
    area(context, "console").order(egui::Order::Foreground).fixed_pos([0.0, 0.0]).show(context, |ui| {
        let panel = egui::Frame::new().fill(DARK).inner_margin(14).show(ui, |ui| {
            ui.set_width(size.x - 28.0);
            ui.visuals_mut().extreme_bg_color = CARD;
            ui.style_mut().override_text_style = Some(TextStyle::Monospace);
            log(ui, &shell.notices, size.y * 0.46);
            prompt.edit(ui, &mut shell, &catalogue);
        });
        ui.painter().hline(0.0..=size.x, panel.response.rect.bottom(), (2.0, ACCENT));
    });
    Ok(())
}

fn log(ui: &mut Ui, notices: &Notices, height: f32) {
    let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
    area.stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (kind, line) in notices.log.iter().skip(notices.log.len().saturating_sub(SHOWN_LINES)) {
            let colour = match kind {
                LineKind::Plain => TEXT,
                LineKind::Typed => ACCENT,
                LineKind::Error => BAD,
            };
            ui.add(egui::Label::new(RichText::new(line).color(colour)).wrap());
        }
    });
}

/// The prompt is one line, so lines pasted from a config become commands split by semicolons.
fn join_pasted_lines(event: &mut egui::Event) {
    if let egui::Event::Paste(text) = event
        && text.contains('\n')
    {
        *text = in_one_line(text);
    }
}

impl Prompt {
    fn edit(&mut self, ui: &mut Ui, shell: &mut Shell, catalogue: &Catalogue) {
        let id = egui::Id::new("prompt");
        let pressed = |ui: &Ui, key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, tab, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Tab, Key::Enter].map(|key| pressed(ui, key));
        ui.input_mut(|input| input.events.iter_mut().for_each(join_pasted_lines));
        ui.memory_mut(|memory| memory.request_focus(id));
        let field = TextEdit::singleline(&mut self.line).id(id).lock_focus(true).font(TextStyle::Monospace);
        let hint = "Type a command, or `help`. Tab completes; Up and Down recall.";
        let mut output = field.hint_text(hint).margin(6).desired_width(f32::INFINITY).show(ui);
        if output.response.changed() {
            (self.choices, self.chosen) = (completions(&shell.config.settings, &self.line, &catalogue.names()), None);
        }
        if tab {
            self.complete();
        }
        if up || down {
            self.recall(up);
        }
        if enter {
            self.submit(shell);
        }
        if tab || up || down {
            output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            output.state.store(ui.ctx(), id);
        }
        self.suggest(ui);
    }

    fn complete(&mut self) {
        let next = self.chosen.map_or(0, |chosen| (chosen + 1) % self.choices.len());
        if let Some(choice) = self.choices.get(next) {
            (self.line, self.chosen) = (format!("{choice} "), Some(next));
        }
    }

    fn recall(&mut self, older: bool) {
        self.recalled =
            if older { (self.recalled + 1).min(self.history.len()) } else { self.recalled.saturating_sub(1) };
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        (self.choices, self.chosen) = (Vec::new(), None);
    }

    fn submit(&mut self, shell: &mut Shell) {
        let line = std::mem::take(&mut self.line);
        (self.choices, self.chosen, self.recalled) = (Vec::new(), None, 0);
        if !line.trim().is_empty() {
            shell.notices.print(LineKind::Typed, &format!("] {line}"));
            shell.type_line(&line);
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line);
        }
    }

    fn suggest(&self, ui: &mut Ui) {
        let first = self.chosen.map_or(0, |chosen| chosen - chosen % SUGGESTIONS);
        let shown = self.choices.iter().enumerate().skip(first).take(SUGGESTIONS).filter(|_| !self.line.is_empty());
        ui.horizontal(|ui| {
            for (index, choice) in shown {
                let word = choice.rsplit([' ', ';', '"']).next().unwrap_or_default();
                ui.colored_label(if self.chosen == Some(index) { ACCENT } else { DIM }, word);
            }
        });
    }
}
