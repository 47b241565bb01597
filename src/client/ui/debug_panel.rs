//! The debug view's words: what each step of the last tick did to the velocity, and the face under the crosshair.

use super::paint::{Canvas, MARGIN};
use super::theme::{TEXT, plain};
use crate::client::editor::debug_view::aim;
use crate::client::play::camera::Viewpoint;
use crate::client::play::session::Session;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::{Mode, Step, Surface};
use bevy::prelude::Res;
use bevy_egui::EguiContexts;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align2, Color32, FontId, Order, TextFormat, pos2, vec2};

/// The colours that the lines and tints in the world have.
const LEGEND: [(&str, Color32); 9] = [
    ("surfable", Color32::from_rgb(64, 255, 90)),
    ("walkable", Color32::from_rgb(110, 170, 255)),
    ("wall", Color32::from_rgb(255, 90, 90)),
    ("trigger", Color32::from_rgb(255, 140, 26)),
    ("clip", Color32::from_rgb(255, 110, 225)),
    ("water", Color32::from_rgb(26, 204, 190)),
    ("velocity", Color32::from_rgb(255, 230, 50)),
    ("wish direction", Color32::from_rgb(50, 230, 255)),
    ("- - path ahead", Color32::WHITE),
];

pub(super) fn draw(
    mut contexts: EguiContexts,
    session: Res<Session>,
    config: Res<Config>,
    screen: Screen,
    viewpoint: Res<Viewpoint>,
) {
    let is_wanted = config.debug_view || session.paused;
    if !is_wanted || screen.page().is_some() {
        return;
    }
    let Some(canvas) = Canvas::new(&mut contexts, Order::Background) else { return };
    let font = FontId::monospace(12.0);
    let text = format!("{}\n\n{}", tick_table(session.simulation()), key_help(&config));
    canvas.text_panel(pos2(MARGIN, 156.0), Align2::LEFT_TOP, &text, font.clone(), TEXT, f32::INFINITY);
    if config.debug_view {
        legend(&canvas);
        if let Some(face) = describe_aimed_face(session.simulation(), &viewpoint) {
            let beside_crosshair = canvas.screen.center() + vec2(70.0, -20.0);
            canvas.text_panel(beside_crosshair, Align2::LEFT_BOTTOM, &face, font, TEXT, 400.0);
        }
    }
}

fn key_help(config: &Config) -> String {
    let mut parts = Vec::new();
    for (commands, label) in [("pause", "pause"), ("tick", "one tick"), ("toggle debug_thirdperson", "third person")] {
        if let Some(key) = config.key_for(commands) {
            parts.push(format!("[{key}] {label}"));
        }
    }
    parts.join("   ")
}

fn legend(canvas: &Canvas) {
    let mut job = LayoutJob::default();
    for (name, colour) in LEGEND {
        let line_break = if job.is_empty() { "" } else { "\n" };
        job.append(&format!("{line_break}{name}"), 0.0, TextFormat::simple(plain(13.0), colour));
    }
    let galley = canvas.painter.layout_job(job);
    let padding = vec2(12.0, 8.0);
    let corner = canvas.screen.left_bottom() + vec2(MARGIN, -MARGIN);
    let panel = Align2::LEFT_BOTTOM.anchor_size(corner, galley.size() + padding * 2.0);
    canvas.panel(panel);
    canvas.painter.galley(panel.min + padding, galley, TEXT);
}

/// The velocity before the last tick, what each step added to it, the velocity after, and what was touched.
fn tick_table(simulation: &Simulation) -> String {
    let player = simulation.player();
    let report = simulation.report();
    let state = match player.mode {
        Mode::Noclip => "noclip",
        Mode::Ladder { .. } => "on a ladder",
        Mode::Walk if player.on_ground() => "on the ground",
        Mode::Walk if report.touched(Surface::Ramp) => "surfing",
        Mode::Walk => "in the air",
    };
    let mut lines = vec![
        format!("tick {}, {state}", simulation.tick()),
        format!("{:<15}{:>9}{:>9}{:>9}{:>9}", "velocity", "x", "y", "z", "speed"),
        velocity_line("before", report.start_velocity),
    ];
    let mut before = report.start_velocity;
    for &(step, after) in &report.steps {
        lines.push(change_line(step_name(step), before, after));
        before = after;
    }
    lines.push(velocity_line("after", player.velocity));
    for contact in &report.contacts {
        let brush = simulation.level().world().part_of(contact.solid).id;
        let seam = if contact.seam { ", over a seam" } else { "" };
        lines.push(format!("touched brush {brush}: {:.3}{seam}", contact.normal));
    }
    lines.join("\n")
}

fn velocity_line(name: &str, velocity: Vec3) -> String {
    let Vec3 { x, y, z } = velocity;
    format!("{name:<15}{x:9.2}{y:9.2}{z:9.2}{:9.2}", velocity.length())
}

fn change_line(name: &str, before: Vec3, after: Vec3) -> String {
    let Vec3 { x, y, z } = after - before;
    let speed = after.length() - before.length();
    format!("{name:<15}{x:+9.2}{y:+9.2}{z:+9.2}{speed:+9.2}")
}

fn step_name(step: Step) -> &'static str {
    match step {
        Step::BaseVelocity => "base velocity",
        Step::StartGravity => "gravity, half 1",
        Step::FinishGravity => "gravity, half 2",
        Step::Jump => "jump",
        Step::Friction => "friction",
        Step::Accelerate => "accelerate",
        Step::AirAccelerate => "air accelerate",
        Step::Clip => "clip",
        Step::Stop => "stop",
        Step::Swim => "swim",
        Step::Ladder => "ladder",
        Step::Noclip => "noclip",
        Step::Land => "land",
    }
}

fn describe_aimed_face(simulation: &Simulation, viewpoint: &Viewpoint) -> Option<String> {
    let trace = aim(simulation, viewpoint);
    let hit = trace.hit?;
    let level = simulation.level();
    let part = level.world().part_of(hit.solid);
    let owner = part.entity.and_then(|entity| level.map().entities.get(entity.index()));
    let owner = owner.map(|entity| format!(" of {} {}", entity.class, entity.name())).unwrap_or_default();
    let surface = match simulation.rules().movement.surface(hit.normal) {
        Surface::Floor => "walkable",
        Surface::Ramp => "surfable",
        Surface::Wall => "a wall",
        Surface::Ceiling => "a ceiling",
    };
    let angle = hit.normal.z.clamp(-1.0, 1.0).acos().to_degrees();
    // Adding zero turns -0 into 0, which is printed without a sign.
    let normal = hit.normal + 0.0;
    Some(format!("brush {}{owner}\n{angle:.2}°, {surface}\nnormal {normal:.3}\nat {:.0}", part.id, trace.end))
}
