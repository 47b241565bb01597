//! The parts of the HUD about the run: the clock, the stage, and each split against the raced run.

use crate::board::protocol::Readout;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::splits::{RacedSplit, SplitBanner};
use crate::client::replay::viewer::Viewer;
use crate::client::shell::config::Config;
use crate::client::ui::paint::Canvas;
use crate::client::ui::phrases::{SEPARATOR, bot_is_searching};
use crate::client::ui::theme::{ACCENT, BAD, DIM, GOLD, GOOD, TEXT, bold, gap_colour, plain};
use crate::client::words::{clock_text, difference, in_a_sentence, track_name};
use crate::game::{Phase, Simulation};
use crate::map::ZoneKind;
use crate::movement::Mode;
use bevy_egui::egui::{Align2, Color32, Pos2, Rect, vec2};

/// How long a split stays on screen.
const SPLIT_SECONDS: f32 = 4.0;
/// How long the finish does.
const FINISH_SECONDS: f32 = 9.0;
const FOOTER_LINE_HEIGHT: f32 = 19.0;

/// What the clock's panel says.
struct ClockFace {
    seconds: f64,
    digit_colour: Color32,
    /// In the bottom left corner.
    state: String,
    state_colour: Color32,
    /// In the bottom right corner.
    detail: String,
}

impl ClockFace {
    fn draw(self, canvas: &Canvas, panel: Rect) {
        canvas.panel(panel);
        canvas.digits(panel.center_top() + vec2(0.0, 26.0), &clock_text(self.seconds), 36.0, self.digit_colour);
        let left = panel.left_bottom() + vec2(14.0, -9.0);
        canvas.text(left, Align2::LEFT_BOTTOM, self.state, bold(12.0), self.state_colour);
        let right = panel.right_bottom() + vec2(-14.0, -8.0);
        canvas.text(right, Align2::RIGHT_BOTTOM, self.detail, plain(13.0), DIM);
    }
}

pub(super) fn clock(canvas: &Canvas, panel: Rect, session: &Session, records: &Records, config: &Config) {
    let simulation = session.simulation();
    let has_started = !matches!(simulation.timer().phase, Phase::Idle | Phase::Waiting);
    let (state, state_colour) = run_state(session, config);
    let face = ClockFace {
        seconds: simulation.run_seconds(),
        digit_colour: if has_started { TEXT } else { DIM },
        state,
        state_colour,
        detail: best_time(session, records),
    };
    face.draw(canvas, panel);
}

/// A word for the state of the run, and its colour.
fn run_state(session: &Session, config: &Config) -> (String, Color32) {
    let simulation = session.simulation();
    if session.paused {
        return ("PAUSED".into(), GOLD);
    }
    if session.awaits_key {
        return ("READY".into(), GOOD);
    }
    if simulation.player().mode == Mode::Noclip {
        return ("NOCLIP".into(), GOLD);
    }
    if config.host_timescale != 1.0 {
        return (format!("PRACTICE ×{}", config.host_timescale), GOLD);
    }
    if session.is_practice() {
        return ("PRACTICE".into(), GOLD);
    }
    let timer = simulation.timer();
    match timer.phase {
        Phase::Idle if !simulation.level().has_zone(ZoneKind::Start, timer.track) => ("NO ZONES".into(), DIM),
        Phase::Idle => ("STOPPED".into(), DIM),
        Phase::Waiting => ("READY".into(), GOOD),
        Phase::Running { .. } => ("RUNNING".into(), ACCENT),
        Phase::Finished { .. } => ("FINISHED".into(), GOOD),
    }
}

fn best_time(session: &Session, records: &Records) -> String {
    let course = session.course();
    let Some(best) = records.best(session, course) else { return "No best yet".into() };
    let label = if course.stage.is_some() { "Stage best" } else { "Best" };
    format!("{label} {}", clock_text(best.seconds))
}

pub(super) fn replay_clock(canvas: &Canvas, panel: Rect, viewer: &Viewer) {
    let ghost = &viewer.playback.run.ghost;
    let tick = viewer.frame() as i64 - ghost.clock_start as i64;
    let face = ClockFace {
        // The replay may go on after the finish, but its clock stops there.
        seconds: viewer.seconds.min(ghost.seconds.unwrap_or(f64::INFINITY)),
        digit_colour: TEXT,
        state: if viewer.paused { "PAUSED".into() } else { format!("REPLAY ×{}", viewer.speed) },
        state_colour: GOLD,
        detail: format!("Tick {tick}"),
    };
    face.draw(canvas, panel);
}

pub(super) fn spectated_clock(canvas: &Canvas, panel: Rect, readout: Readout) {
    let face = ClockFace {
        seconds: f64::from(readout.milliseconds) / 1000.0,
        digit_colour: if readout.milliseconds > 0 { TEXT } else { DIM },
        state: if readout.is_practice { "PRACTICE" } else { "LIVE" }.into(),
        state_colour: if readout.is_practice { GOLD } else { ACCENT },
        detail: format!("Stage {}", readout.stage.max(1)),
    };
    face.draw(canvas, panel);
}

/// The map's name, where the player is on it, and any unusual rules or modes.
pub(super) fn map_and_stage(
    canvas: &Canvas,
    corner: Pos2,
    session: &Session,
    rules: Option<&str>,
    bot_progress: Option<f32>,
    standing_on_the_server: Option<String>,
) {
    const WIDTH: f32 = 330.0;
    let mut lines = vec![
        (session.level().map().name.clone(), bold(18.0), TEXT),
        (progress_line(session.simulation()), plain(14.0), TEXT),
        (standing_on_the_server.unwrap_or_default(), plain(14.0), TEXT),
        (modes_line(session, rules, bot_progress), plain(14.0), GOLD),
    ];
    lines.retain(|(text, ..)| !text.is_empty());
    canvas.lines_panel(corner, Align2::LEFT_TOP, lines, WIDTH);
}

fn progress_line(simulation: &Simulation) -> String {
    let level = simulation.level();
    let timer = simulation.timer();
    let mut parts = Vec::new();
    if let Some(tier) = level.map().tier {
        parts.push(format!("Tier {tier}"));
    }
    if timer.track.is_bonus() {
        parts.push(track_name(timer.track));
    }
    let last_stage = level.stages(timer.track).next_back().unwrap_or(1);
    if last_stage > 1 {
        parts.push(format!("Stage {} of {last_stage}", timer.stage));
        if let Some(seconds) = simulation.stage_seconds() {
            parts.push(clock_text(seconds));
        }
    }
    if timer.checkpoint > 0 {
        parts.push(format!("Checkpoint {}", timer.checkpoint));
    }
    parts.join(SEPARATOR)
}

fn modes_line(session: &Session, rules: Option<&str>, bot_progress: Option<f32>) -> String {
    let mut parts = Vec::new();
    if let Some(rules) = rules {
        parts.push(rules.to_owned());
    }
    if session.repeats {
        parts.push("Repeat".to_owned());
    }
    if let Some(share) = bot_progress {
        parts.push(bot_is_searching(share));
    }
    parts.join(SEPARATOR)
}

/// The panel that appears at a stage or a checkpoint. That of the finish stands above the crosshair.
pub(super) fn split(canvas: &Canvas, corner: Pos2, banner: &SplitBanner, config: &Config) {
    let shown_seconds = if banner.is_finish { FINISH_SECONDS } else { SPLIT_SECONDS };
    let digit_size = if banner.is_finish { 46.0 } else { 26.0 };
    let width = if banner.is_finish { 340.0 } else { 270.0 };
    let footer = split_footer(banner, config);
    let height = digit_size + 64.0 + FOOTER_LINE_HEIGHT * footer.len() as f32;

    let canvas = canvas.fading(shown_seconds - banner.at.elapsed().as_secs_f32());
    let (align, at) = if banner.is_finish {
        (Align2::CENTER_BOTTOM, canvas.screen.center() - vec2(0.0, 64.0))
    } else {
        (Align2::LEFT_TOP, corner)
    };
    let panel = align.anchor_size(at, vec2(width, height));
    canvas.panel(panel);
    let line_at = |y| panel.center_top() + vec2(0.0, y);
    let title_colour = if banner.is_best { GOLD } else { ACCENT };
    canvas.text(line_at(10.0), Align2::CENTER_TOP, banner.title.to_uppercase(), bold(14.0), title_colour);
    canvas.digits(line_at(29.0 + digit_size / 2.0), &clock_text(banner.split.seconds), digit_size, TEXT);
    split_comparison(&canvas, line_at(digit_size + 35.0), banner);
    for (row, text) in footer.iter().enumerate() {
        let top = line_at(digit_size + 59.0 + FOOTER_LINE_HEIGHT * row as f32);
        canvas.text(top, Align2::CENTER_TOP, text, plain(14.0), DIM);
    }
}

/// The split's speed, and how its time and speed differ from the raced run's if there is one.
fn split_comparison(canvas: &Canvas, top: Pos2, banner: &SplitBanner) {
    let speed = banner.split.speed;
    let Some(RacedSplit { split: theirs, .. }) = &banner.against else {
        canvas.text(top, Align2::CENTER_TOP, format!("{speed:.0} u/s"), plain(16.0), DIM);
        return;
    };
    let behind = banner.split.seconds - theirs.seconds;
    canvas.text(top - vec2(22.0, 0.0), Align2::RIGHT_TOP, difference(behind, 3), bold(16.0), gap_colour(behind));
    let faster_by = speed - theirs.speed;
    let text = format!("{speed:.0} u/s ({})", difference(faster_by.into(), 0));
    let colour = if faster_by >= 0.0 { GOOD } else { BAD };
    canvas.text(top - vec2(8.0, 0.0), Align2::LEFT_TOP, text, plain(16.0), colour);
}

fn split_footer(banner: &SplitBanner, config: &Config) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(RacedSplit { title, .. }) = &banner.against {
        lines.push(format!("against {}", in_a_sentence(title)));
    }
    lines.extend_from_slice(&banner.remarks);
    if banner.is_finish {
        let offers = [("sm_restart", "to go again"), ("sm_next", "for the next map")];
        let offers =
            offers.into_iter().filter_map(|(command, offer)| Some(format!("{} {offer}", config.key_for(command)?)));
        lines.push(offers.collect::<Vec<_>>().join(", "));
    }
    lines
}
