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
pub enum Tone {
    Plain,
    Typed,
    Error,
}

pub(super) struct Toast {
    pub tone: Tone,
    pub text: String,
    pub until: Instant,
}

/// Each line also goes to standard error.
#[derive(Resource, Default)]
pub struct Notices {
    pub log: VecDeque<(Tone, String)>,
    is_unheard: bool,
    pub(super) toasts: Vec<Toast>,
    /// Mistakes in live files, by what they spoil. Each stays on screen until its file is saved without it.
    pub(super) standing: Vec<(String, String)>,
}

impl Notices {
    /// Notices that stay off standard error.
    pub(super) fn unheard() -> Self {
        Self { is_unheard: true, ..default() }
    }

    /// For the console only.
    pub(super) fn print(&mut self, tone: Tone, text: &str) {
        if !self.is_unheard {
            // A closed pipe is no reason to end a run.
            std::io::stderr().write_all(format!("{text}\n").as_bytes()).ok();
        }
        self.log.extend(text.lines().map(|line| (tone, line.to_owned())));
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }

    pub(super) fn show(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.print(Tone::Plain, &text);
        self.toast(Tone::Plain, text, NOTICE_TIME);
    }

    /// A glance's worth, in place of the last one like it.
    pub(super) fn flash(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.toasts.retain(|toast| toast.text.split(' ').next() != text.split(' ').next());
        self.print(Tone::Plain, &text);
        self.toast(Tone::Plain, text, FLASH_TIME);
    }

    pub(super) fn error(&mut self, error: &Error) {
        self.print(Tone::Error, &format!("error: {error}"));
        self.toast(Tone::Error, error.to_string(), ERROR_TIME);
    }

    /// Sets or clears the standing mistake of `subject`.
    pub(super) fn stand(&mut self, subject: &str, error: Option<&Error>) {
        self.standing.retain(|(known, _)| known != subject);
        if let Some(error) = error {
            self.print(Tone::Error, &format!("error: {error}"));
            self.standing.push((subject.to_owned(), error.to_string()));
        }
    }

    fn toast(&mut self, tone: Tone, text: String, time: Duration) {
        self.toasts.retain(|toast| toast.text != text);
        self.toasts.push(Toast { tone, text, until: Instant::now() + time });
        self.toasts.drain(..self.toasts.len().saturating_sub(MOST_TOASTS));
    }
}
