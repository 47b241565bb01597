//! The HUD. Each part has a cvar that switches it off.

mod messages;
mod motion;
mod timer;

use crate::client::editor::findings::Findings;
use crate::client::editor::guessed_zones::GuessedZones;
use crate::client::editor::zone_editor::ZoneEditor;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::meters::Meters;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::schedule::AfterTick;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::client::ui::paint::Canvas;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::Order;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<messages::Hint>().add_systems(FixedUpdate, messages::follow_hints.in_set(AfterTick));
}

#[derive(SystemParam)]
pub(super) struct Hud<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    config: Res<'w, Config>,
    screen: Screen<'w>,
    session: Res<'w, Session>,
    guessed: Res<'w, GuessedZones>,
    meters: Res<'w, Meters>,
    viewpoint: Res<'w, Viewpoint>,
}

impl Hud<'_, '_> {
    fn canvas(&mut self) -> Option<Canvas> {
        Canvas::new(&mut self.contexts, Order::Background)
            .filter(|_| self.config.cl_drawhud && self.screen.page().is_none())
    }
}

/// The parts that a replay has too.
pub(super) fn draw(mut hud: Hud, surfer: Res<Surfer>) {
    let Some(canvas) = hud.canvas() else { return };
    let is_watching = hud.screen.is_watching();
    if hud.config.crosshair && !is_watching {
        motion::crosshair(&canvas);
    }
    if hud.config.hud_speed {
        motion::speed(
            &canvas,
            motion::speed_place(&canvas, &hud.viewpoint),
            surfer.velocity,
            if is_watching { 0.0 } else { hud.meters.trend },
        );
    }
    if hud.config.hud_keys {
        motion::keys(&canvas, surfer.buttons, is_watching);
    }
    if hud.config.cl_showpos > 0 {
        motion::position(&canvas, &surfer);
    }
}

pub(super) fn draw_run(
    mut hud: Hud,
    records: Res<Records>,
    hint: Res<messages::Hint>,
    (editor, findings): (Res<ZoneEditor>, Res<Findings>),
) {
    let Some(canvas) = hud.canvas() else { return };
    let (config, session) = (&*hud.config, &*hud.session);
    if config.hud_timer {
        timer::clock(&canvas, session, &records, config);
    }
    if config.hud_stage {
        timer::place(&canvas, session.simulation());
    }
    if let Some(split) = records.latest.as_ref().filter(|_| config.hud_splits) {
        timer::split(&canvas, split, config);
    }
    if config.hud_strafe {
        motion::strafe(&canvas, &hud.meters);
    }
    if let Some(landing) = hud.meters.landing.filter(|_| config.hud_landing) {
        motion::landing(&canvas, motion::speed_place(&canvas, &hud.viewpoint), landing);
    }
    if let Some(instruction) = editor.instruction().or_else(|| findings.caption(session)) {
        messages::banner(&canvas, &instruction);
    } else if config.hud_hints {
        match hud.guessed.advice(session) {
            Some(advice) => messages::banner(&canvas, &advice),
            None => messages::hint(&canvas, &hint, session),
        }
        messages::key_help(&canvas, session, config);
    }
}
