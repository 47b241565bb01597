//! The parts of the HUD about the run: the clock, the stage, and each split against the raced run.

use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::splits::SplitBanner;
use crate::client::replay::viewer::Viewer;
use crate::client::shell::config::Config;
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::theme::{ACCENT, BAD, DIM, GOLD, GOOD, TEXT, bold, plain};
use crate::client::words::{clock_text, difference, in_a_sentence, track_name};
use crate::game::Phase;
use crate::map::ZoneKind;
use crate::movement::Mode;
use bevy_egui::egui::{Align2, Rect, pos2, vec2};

const SPLIT_SECONDS: f32 = 4.0;
const FOOTER_LINE: f32 = 19.0;
const FINISH_SECONDS: f32 = 9.0;

pub(super) fn clock_panel(canvas: &Canvas) -> Rect {
    Align2::CENTER_BOTTOM.anchor_size(canvas.screen.center_bottom() - vec2(0.0, MARGIN), vec2(224.0, 72.0))
}

pub(super) fn clock(canvas: &Canvas, session: &Session, records: &Records, config: &Config) {
    let (simulation, panel) = (session.simulation(), clock_panel(canvas));
    let timer = simulation.timer();
    let (state, colour) = match timer.phase {
        _ if session.paused => ("PAUSED".into(), GOLD),
        _ if session.awaits_key => ("READY".into(), GOOD),
        _ if simulation.player().mode == Mode::Noclip => ("NOCLIP".into(), GOLD),
        _ if config.host_timescale != 1.0 => (format!("PRACTICE ×{}", config.host_timescale), GOLD),
        _ if session.is_practice() => ("PRACTICE".into(), GOLD),
        Phase::Idle if !simulation.level().has_zone(ZoneKind::Start, timer.track) => ("NO ZONES".into(), DIM),
        Phase::Idle => ("STOPPED".into(), DIM),
        Phase::Waiting => ("READY".into(), GOOD),
        Phase::Running { .. } => (String::from("RUNNING"), ACCENT),
        Phase::Finished { .. } => ("FINISHED".into(), GOOD),
    };
    canvas.panel(panel);
    let digits = if matches!(timer.phase, Phase::Idle | Phase::Waiting) { DIM } else { TEXT };
    canvas.digits(panel.center_top() + vec2(0.0, 26.0), &clock_text(simulation.run_seconds()), 36.0, digits);
    canvas.text(panel.left_bottom() + vec2(14.0, -9.0), Align2::LEFT_BOTTOM, state, bold(12.0), colour);
    let course = session.course();
    let best = match (records.best(session, course), course.stage) {
        (None, _) => "No best yet".into(),
        (Some(best), None) => format!("Best {}", clock_text(best.seconds)),
        (Some(best), Some(_)) => format!("Stage best {}", clock_text(best.seconds)),
    };
    canvas.text(panel.right_bottom() + vec2(-14.0, -8.0), Align2::RIGHT_BOTTOM, best, plain(13.0), DIM);
}

pub(super) fn replay_clock(canvas: &Canvas, panel: Rect, viewer: &Viewer) {
    let ghost = &viewer.playback.run.ghost;
    let (seconds, tick) =
        (viewer.seconds.min(ghost.seconds.unwrap_or(f64::INFINITY)), viewer.frame() as i64 - ghost.clock_start as i64);
    canvas.panel(panel);
    canvas.digits(panel.center_top() + vec2(0.0, 26.0), &clock_text(seconds), 36.0, TEXT);
    let state = if viewer.paused { "PAUSED".into() } else { format!("REPLAY ×{}", viewer.speed) };
    canvas.text(panel.left_bottom() + vec2(14.0, -9.0), Align2::LEFT_BOTTOM, state, bold(12.0), GOLD);
    canvas.text(
        panel.right_bottom() + vec2(-14.0, -8.0),
        Align2::RIGHT_BOTTOM,
        format!("Tick {tick}"),
        plain(13.0),
        DIM,
    );
}

pub(super) fn place(canvas: &Canvas, session: &Session, rules: Option<&str>, bot_progress: Option<f32>) {
    let simulation = session.simulation();
    let (level, timer) = (simulation.level(), simulation.timer());
    let stages = level.stages(timer.track).next_back().filter(|&last| last > 1);
    let parts = [
        level.map().tier.map(|tier| format!("Tier {tier}")),
        (timer.track > 0).then(|| track_name(timer.track)),
        stages.map(|last| format!("Stage {} of {last}", timer.stage)),
        stages.and(simulation.stage_seconds()).map(clock_text),
        (timer.checkpoint > 0).then(|| format!("Checkpoint {}", timer.checkpoint)),
    ];
    let name = canvas.outlined(pos2(MARGIN, MARGIN - 4.0), Align2::LEFT_TOP, &level.map().name, bold(20.0), TEXT);
    let line = parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
    let searching = bot_progress.map(|share| format!("The bot is searching: {:.0}%", share * 100.0));
    let modes = [rules.map(str::to_owned), session.repeats.then(|| "Repeat".into()), searching];
    let modes = modes.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
    let mut above = name;
    for (text, colour) in [(line, TEXT), (modes, GOLD)].into_iter().filter(|(text, _)| !text.is_empty()) {
        above = canvas.outlined(above.left_bottom() + vec2(0.0, 2.0), Align2::LEFT_TOP, text, plain(15.0), colour);
    }
}

pub(super) fn split(canvas: &Canvas, banner: &SplitBanner, config: &Config) {
    let (lasts, size) = if banner.is_finish { (FINISH_SECONDS, 46.0) } else { (SPLIT_SECONDS, 26.0) };
    let canvas = canvas.fading(lasts - banner.at.elapsed().as_secs_f32());
    let restart = config.key_for("sm_restart").filter(|_| banner.is_finish).map(|key| format!("{key} to go again"));
    let against = banner.against.as_ref().map(|(_, title)| format!("against {}", in_a_sentence(title)));
    let footer: Vec<_> = against.into_iter().chain(banner.remarks.iter().cloned()).chain(restart).collect();
    let height = size + 64.0 + FOOTER_LINE * footer.len() as f32;
    let width = if banner.is_finish { 340.0 } else { 270.0 };
    let panel = Align2::CENTER_BOTTOM.anchor_size(canvas.screen.center() - vec2(0.0, 64.0), vec2(width, height));
    canvas.panel(panel);
    let line = |y| panel.center_top() + vec2(0.0, y);
    let colour = if banner.is_best { GOLD } else { ACCENT };
    canvas.text(line(10.0), Align2::CENTER_TOP, banner.title.to_uppercase(), bold(14.0), colour);
    canvas.digits(line(29.0 + size / 2.0), &clock_text(banner.split.seconds), size, TEXT);
    let (speed, below) = (banner.split.speed, line(size + 35.0));
    if let Some((best, _)) = banner.against {
        let (time, faster) = (banner.split.seconds - best.seconds, speed - best.speed);
        let judged = |good| if good { GOOD } else { BAD };
        canvas.text(below - vec2(22.0, 0.0), Align2::RIGHT_TOP, difference(time, 3), bold(16.0), judged(time <= 0.0));
        let speed = format!("{speed:.0} u/s ({})", difference(faster.into(), 0));
        canvas.text(below - vec2(8.0, 0.0), Align2::LEFT_TOP, speed, plain(16.0), judged(faster >= 0.0));
    } else {
        canvas.text(below, Align2::CENTER_TOP, format!("{speed:.0} u/s"), plain(16.0), DIM);
    }
    for (row, text) in footer.iter().enumerate() {
        canvas.text(line(size + 59.0 + FOOTER_LINE * row as f32), Align2::CENTER_TOP, text, plain(14.0), DIM);
    }
}
