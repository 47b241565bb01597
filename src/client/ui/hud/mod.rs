//! The HUD. Each part has a cvar that switches it off.

mod messages;
mod motion;
mod timer;

use super::paint::Canvas;
use crate::client::camera::{Eye, Subject};
use crate::client::config::Config;
use crate::client::findings::Findings;
use crate::client::meters::Meters;
use crate::client::records::Standings;
use crate::client::screen::Screen;
use crate::client::session::Session;
use crate::client::tick::AfterTick;
use crate::client::viewer::Viewer;
use crate::client::zone_editor::ZoneEditor;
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
    screen: Res<'w, Screen>,
    session: Res<'w, Session>,
    meters: Res<'w, Meters>,
    eye: Res<'w, Eye>,
}

impl Hud<'_, '_> {
    fn canvas(&mut self) -> Option<Canvas> {
        Canvas::new(&mut self.contexts, Order::Background)
            .filter(|_| self.config.cl_drawhud && self.screen.menu.is_none())
    }
}

/// The parts that a replay has too.
pub(super) fn draw(mut hud: Hud, subject: Res<Subject>, viewer: Option<Res<Viewer>>) {
    let Some(canvas) = hud.canvas() else { return };
    let is_watching = viewer.is_some();
    if hud.config.crosshair && !is_watching {
        motion::crosshair(&canvas);
    }
    if hud.config.hud_speed {
        motion::speed(
            &canvas,
            motion::speed_place(&canvas, &hud.eye),
            subject.velocity,
            if is_watching { 0.0 } else { hud.meters.trend },
        );
    }
    if hud.config.hud_keys {
        motion::keys(&canvas, subject.buttons, is_watching);
    }
    if hud.config.cl_showpos > 0 {
        motion::position(&canvas, &subject);
    }
}

pub(super) fn draw_run(
    mut hud: Hud,
    standings: Res<Standings>,
    hint: Res<messages::Hint>,
    (editor, findings): (Res<ZoneEditor>, Res<Findings>),
) {
    let Some(canvas) = hud.canvas() else { return };
    let (config, session) = (&*hud.config, &*hud.session);
    if config.hud_timer {
        timer::clock(&canvas, session, &standings, config);
    }
    if config.hud_stage {
        timer::place(&canvas, session.simulation());
    }
    if let Some(split) = standings.latest.as_ref().filter(|_| config.hud_splits) {
        timer::split(&canvas, split, config);
    }
    if config.hud_strafe {
        motion::strafe(&canvas, &hud.meters);
    }
    if let Some(landing) = hud.meters.landing.filter(|_| config.hud_landing) {
        motion::landing(&canvas, motion::speed_place(&canvas, &hud.eye), landing);
    }
    if let Some(instruction) = editor.instruction().or_else(|| findings.caption(session)) {
        messages::banner(&canvas, &instruction);
    } else if config.hud_hints {
        messages::hint(&canvas, &hint, session);
        messages::key_help(&canvas, session, config);
    }
}
