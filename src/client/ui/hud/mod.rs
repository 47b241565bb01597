//! The HUD. Each part has a cvar that switches it off.

mod messages;
mod motion;
mod names;
mod replay_splits;
mod timer;

use crate::client::editor::findings::Findings;
use crate::client::editor::guessed_zones::GuessedZones;
use crate::client::editor::zone_editor::ZoneEditor;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::meters::Meters;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::splits::LatestSplit;
use crate::client::play::targets::Targets;
use crate::client::render::figures::OtherSurfers;
use crate::client::replay::bot::Bot;
use crate::client::replay::live_gap::LiveGap;
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::AfterTick;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::client::ui::crosshair::draw_crosshair;
use crate::client::ui::paint::Canvas;
use crate::client::ui::rule_names::rules_in_words;
use crate::client::ui::viewer_bar::VIEWER_BAR_ROOM;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Order, Rect, vec2};

/// The map on which the HUD explains itself.
const TUTORIAL: &str = "surf_basics";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<messages::Hint>()
        .add_observer(messages::forget_hint)
        .add_systems(FixedUpdate, messages::follow_hints.in_set(AfterTick));
}

#[derive(SystemParam)]
pub(super) struct Hud<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    config: Res<'w, Config>,
    screen: Screen<'w>,
    session: Res<'w, Session>,
    guessed: Res<'w, GuessedZones>,
    surfer: Res<'w, Surfer>,
    viewpoint: Res<'w, Viewpoint>,
}

impl Hud<'_, '_> {
    fn canvas(&mut self) -> Option<Canvas> {
        Canvas::new(&mut self.contexts, Order::Background)
            .filter(|_| self.config.cl_drawhud && self.screen.page().is_none())
    }

    /// The speed, the keys and the strafe meters, laid out around `clock`.
    fn motion(&self, canvas: &Canvas, clock: Rect, meters: Option<&Meters>, sync: Option<f32>) {
        let (config, place) = (&self.config, motion::speed_place(canvas, &self.viewpoint));
        if config.hud_speed {
            motion::speed(canvas, place, self.surfer.velocity, meters.map_or(0.0, |meters| meters.trend));
        }
        if config.hud_keys {
            motion::keys(canvas, clock, self.surfer.buttons);
        }
        if config.hud_strafe {
            motion::strafe(canvas, clock, sync, meters.and_then(Meters::gain));
        }
        if let Some(turn) = meters.and_then(|meters| meters.turn).filter(|_| config.hud_trainer) {
            motion::trainer(canvas, clock, turn);
        }
        if let Some(landing) = meters.and_then(|meters| meters.landing).filter(|_| config.hud_landing) {
            let is_learning = self.session.level().map().name == TUTORIAL && !self.screen.is_watching();
            motion::landing(canvas, place, landing, is_learning && config.hud_hints);
        }
        if config.cl_showpos > 0 {
            motion::position(canvas, &self.surfer);
        }
    }
}

pub(super) fn draw_replay(mut hud: Hud, viewer: Res<Viewer>) {
    let Some(canvas) = hud.canvas() else { return };
    let (playback, clock) = (&viewer.playback, timer::clock_panel(&canvas).translate(vec2(0.0, -VIEWER_BAR_ROOM)));
    hud.motion(&canvas, clock, playback.moment().map(|moment| &moment.meters), playback.sync(viewer.frame()));
    timer::replay_clock(&canvas, clock, &viewer);
    if hud.config.hud_splits {
        replay_splits::draw(&canvas, &playback.splits, viewer.seconds);
    }
}

pub(super) fn draw_run(
    mut hud: Hud,
    (meters, records, targets, gap): (Res<Meters>, Res<Records>, Res<Targets>, Res<LiveGap>),
    (hint, bot, editor, findings): (Res<messages::Hint>, Res<Bot>, Res<ZoneEditor>, Res<Findings>),
    (latest, others): (Res<LatestSplit>, Res<OtherSurfers>),
    mut rules: Local<Option<String>>,
) {
    if hud.config.is_changed() {
        *rules = rules_in_words(&hud.config);
    }
    let Some(canvas) = hud.canvas() else { return };
    let (config, session, speed_place) = (&*hud.config, &*hud.session, motion::speed_place(&canvas, &hud.viewpoint));
    hud.motion(&canvas, timer::clock_panel(&canvas), Some(&meters), meters.sync());
    names::draw(&canvas, &others, &hud.viewpoint, config.fov);
    if config.crosshair {
        draw_crosshair(&canvas.painter, canvas.screen.center(), config);
    }
    if config.hud_timer {
        timer::clock(&canvas, session, &records, config);
    }
    if config.hud_stage {
        timer::place(&canvas, session, rules.as_deref(), bot.progress());
    }
    if let Some(split) = latest.0.as_ref().filter(|_| config.hud_splits) {
        timer::split(&canvas, split, config);
    }
    if let Some(departure) = meters.departure.filter(|_| config.hud_splits) {
        let raced = targets.raced.as_ref().filter(|raced| raced.course == session.course());
        motion::departure(&canvas, speed_place, departure, raced.map(|raced| raced.start_speed));
    }
    if let Some(seconds) = gap.seconds.filter(|_| config.hud_gap) {
        motion::live_gap(&canvas, speed_place, seconds, gap.trend);
    }
    let go = session.awaits_key.then(|| messages::how_to_go(config));
    if let Some(instruction) = editor.instruction().or_else(|| findings.caption(session)).or(go) {
        messages::banner(&canvas, &instruction);
    } else if config.hud_hints {
        match hud.guessed.advice(session) {
            Some(advice) => messages::banner(&canvas, &advice),
            None => messages::hint(&canvas, &hint),
        }
        messages::key_help(&canvas, session, config);
    }
}
