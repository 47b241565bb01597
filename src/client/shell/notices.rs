//! Everything that the game tells the player in words: the console's log, and the notices on screen.

use crate::files::Error;
use bevy::prelude::*;
use std::collections::VecDeque;
use std::io::Write;
use std::time::{Duration, Instant};

const LOG_LINES: usize = 2_000;
const MOST_TOASTS: usize = 4;
const FLASH_TIME: Duration = Duration::from_millis(1_500);
const NOTICE_TIME: Duration = Duration::from_secs(4);
const ERROR_TIME: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Plain,
    Typed,
    Error,
}

pub(crate) struct Toast {
    pub kind: LineKind,
    pub text: String,
    pub until: Instant,
}

/// The console's log and the notices on screen. Each line also goes to standard error.
#[derive(Resource, Default)]
pub struct Notices {
    pub log: VecDeque<(LineKind, String)>,
    is_quiet: bool,
    pub(crate) toasts: Vec<Toast>,
    /// Errors in watched files, each with what the file is for. Each stays on screen until its file is saved without it.
    pub(crate) lasting_errors: Vec<(String, String)>,
}

impl Notices {
    /// Notices that stay off standard error.
    pub(crate) fn quiet() -> Self {
        Self { is_quiet: true, ..default() }
    }

    /// A line in the console, with no notice on screen.
    pub(crate) fn print(&mut self, kind: LineKind, text: &str) {
        if !self.is_quiet {
            // A closed pipe is no reason to end a run.
            std::io::stderr().write_all(format!("{text}\n").as_bytes()).ok();
        }
        self.log.extend(text.lines().map(|line| (kind, line.to_owned())));
        let excess = self.log.len().saturating_sub(LOG_LINES);
        self.log.drain(..excess);
    }

    /// A notice on screen, and a line in the console.
    pub(crate) fn show(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.print(LineKind::Plain, &text);
        self.toast(LineKind::Plain, text, NOTICE_TIME);
    }

    /// A notice that stays long enough for a few sentences.
    pub(crate) fn explain(&mut self, text: String) {
        self.print(LineKind::Plain, &text);
        self.toast(LineKind::Plain, text, ERROR_TIME);
    }

    /// A brief notice. It replaces any other that starts with the same word.
    pub(crate) fn flash(&mut self, text: impl Into<String>) {
        let text = text.into();
        let first_word = text.split(' ').next();
        self.toasts.retain(|toast| toast.text.split(' ').next() != first_word);
        self.print(LineKind::Plain, &text);
        self.toast(LineKind::Plain, text, FLASH_TIME);
    }

    pub(crate) fn error(&mut self, error: &Error) {
        self.print(LineKind::Error, &format!("error: {error}"));
        self.toast(LineKind::Error, error.to_string(), ERROR_TIME);
    }

    /// Sets or clears the error that stays on screen for `subject`.
    pub(crate) fn set_lasting_error(&mut self, subject: &str, error: Option<&Error>) {
        self.lasting_errors.retain(|(known, _)| known != subject);
        if let Some(error) = error {
            self.print(LineKind::Error, &format!("error: {error}"));
            self.lasting_errors.push((subject.to_owned(), error.to_string()));
        }
    }

    pub(super) fn is_showing(&self, text: &str) -> bool {
        self.toasts.iter().any(|toast| toast.text == text)
    }

    fn toast(&mut self, kind: LineKind, text: String, time: Duration) {
        self.toasts.retain(|toast| toast.text != text);
        self.toasts.push(Toast { kind, text, until: Instant::now() + time });
        let excess = self.toasts.len().saturating_sub(MOST_TOASTS);
        self.toasts.drain(..excess);
    }
}

pub(crate) fn clear_log(mut notices: ResMut<Notices>) {
    notices.log.clear();
}
