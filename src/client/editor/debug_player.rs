//! The debug view of the player: hull, ground probe, contacts, velocity, the trail behind and the path ahead.

use super::debug_view::{DebugView, is_on, surface_colour};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::session::{MapOpened, Session};
use crate::client::render::sketch::{Sketch, Sketches, ring, speed_colour};
use crate::client::schedule::AfterTick;
use crate::client::shell::config::Config;
use crate::collision::Bounds;
use crate::movement::{Command, Contact, GROUND_PROBE, Player, Surface};
use bevy::prelude::*;
use std::collections::VecDeque;

const TRAIL_TICKS: usize = 2_000;
/// The ticks for which a contact stays lit.
const CONTACT_TICKS: usize = 60;
/// The velocity's arrow is as long as this many seconds of travel.
const ARROW_SECONDS: f32 = 0.15;
/// The length of an arrow that shows only a direction.
const DIRECTION_LENGTH: f32 = 40.0;
const MOST_PATH_TICKS: u32 = 1_000;
/// Lifts the trail and the path clear of the floor.
const LIFT: Vec3 = Vec3::Z;

const AIRBORNE_PROBE_COLOUR: Color = Color::srgb(0.5, 0.5, 0.55);
const VELOCITY_COLOUR: Color = Color::srgb(1.0, 0.9, 0.2);
const WISHDIR_COLOUR: Color = Color::srgb(0.2, 0.9, 1.0);
const SEAM_COLOUR: Color = Color::srgb(1.0, 0.3, 0.9);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Trail>()
        .add_observer(forget_trail)
        .add_systems(FixedUpdate, record.in_set(AfterTick))
        .add_systems(Update, (draw_body, draw_trail, draw_path).run_if(is_on).in_set(DebugView));
}

struct Footprint {
    origin: Vec3,
    speed: f32,
    /// Whether the player walked or flew here from the last one.
    is_joined: bool,
}

/// Kept while the view is off too, so that it can be switched on to see what just went wrong.
#[derive(Resource, Default)]
struct Trail {
    /// The newest first.
    footprints: VecDeque<Footprint>,
    contacts: Vec<PastContact>,
}

struct PastContact {
    contact: Contact,
    ticks_ago: usize,
}

fn forget_trail(_: On<MapOpened>, mut trail: ResMut<Trail>) {
    *trail = default();
}

fn record(mut trail: ResMut<Trail>, session: Res<Session>) {
    let player = session.simulation().player();
    let report = session.simulation().report();
    let teleported = session.simulation().teleported();
    let is_joined = !teleported && trail.footprints.front().is_some_and(|last| last.origin == report.start_origin);
    if trail.footprints.front().is_none_or(|last| last.origin != player.origin) {
        trail.footprints.push_front(Footprint { origin: player.origin, speed: player.speed(), is_joined });
        trail.footprints.truncate(TRAIL_TICKS);
    }
    for past in &mut trail.contacts {
        past.ticks_ago += 1;
    }
    trail.contacts.retain(|past| past.ticks_ago < CONTACT_TICKS);
    trail.contacts.extend(report.contacts.iter().map(|&contact| PastContact { contact, ticks_ago: 0 }));
}

fn draw_body(
    mut sketches: ResMut<Sketches>,
    session: Res<Session>,
    trail: Res<Trail>,
    config: Res<Config>,
    surfer: Res<Surfer>,
    viewpoint: Res<Viewpoint>,
) {
    if !config.debug_hull {
        return;
    }
    let player = session.simulation().player();
    let report = session.simulation().report();
    let hull = player.hull().at(surfer.origin);
    let sketch = &mut sketches.this_frame;
    if viewpoint.is_outside {
        let colour = report.contacts.last().map_or(Color::WHITE, |contact| surface_colour(contact.surface));
        sketch.box_edges(hull, colour);
    }
    draw_ground_probe(sketch, player, hull, surfer.origin);
    sketch.arrow(hull.centre(), player.velocity * ARROW_SECONDS, VELOCITY_COLOUR);
    sketch.arrow(hull.centre(), report.wishdir * DIRECTION_LENGTH, WISHDIR_COLOUR);
    for past in &trail.contacts {
        draw_contact(sketch, player, past);
    }
}

/// A crossed square under the feet: on the ground, or as far down as the mover looks for it.
fn draw_ground_probe(sketch: &mut Sketch, player: &Player, hull: Bounds, feet: Vec3) {
    const SIDES_AND_DIAGONALS: [usize; 8] = [0, 1, 2, 3, 0, 2, 1, 3];
    let depth = if player.on_ground() { 0.0 } else { GROUND_PROBE };
    let colour = if player.on_ground() { surface_colour(Surface::Floor) } else { AIRBORNE_PROBE_COLOUR };
    let corners = ring(hull, hull.min.z - depth);
    sketch.path(SIDES_AND_DIAGONALS.map(|corner| (corners[corner], colour)));
    if let Some(ground) = player.ground {
        sketch.arrow(feet, ground.normal * DIRECTION_LENGTH / 2.0, colour);
    }
}

/// The surface's normal where the hull touched it: an arrow for this tick's, and a fading line for an earlier one.
fn draw_contact(sketch: &mut Sketch, player: &Player, past: &PastContact) {
    let contact = past.contact;
    // The sign of each of the normal's parts, where a tiny one counts as 0. It picks the hull's corner, edge or face.
    let signs = (contact.normal * 1_000.0).round().clamp(-Vec3::ONE, Vec3::ONE);
    let touching = player.hull().at(contact.origin).centre() - player.hull().reach * signs;
    let colour = if contact.seam { SEAM_COLOUR } else { surface_colour(contact.surface) };
    if past.ticks_ago == 0 {
        sketch.arrow(touching, contact.normal * DIRECTION_LENGTH * 1.5, colour.lighter(0.3));
    } else {
        let faded = colour.with_alpha(1.0 - past.ticks_ago as f32 / CONTACT_TICKS as f32);
        sketch.line(touching, touching + contact.normal * DIRECTION_LENGTH / 3.0, faded);
    }
}

fn draw_trail(mut sketches: ResMut<Sketches>, trail: Res<Trail>, config: Res<Config>) {
    if !config.debug_trail {
        return;
    }
    let earlier_footprints = trail.footprints.iter().skip(1);
    for (to, from) in trail.footprints.iter().zip(earlier_footprints) {
        if to.is_joined {
            sketches.this_frame.line(from.origin + LIFT, to.origin + LIFT, speed_colour(to.speed));
        }
    }
}

/// Runs a copy of the game on with the keys as they are. Every other tick is drawn, which makes it a dashed line.
fn draw_path(mut sketches: ResMut<Sketches>, session: Res<Session>, controls: Res<Controls>, config: Res<Config>) {
    let mut ahead = session.simulation().clone();
    let command = Command::new(controls.view(0.0, &config), controls.buttons());
    let wanted_ticks = (config.debug_path / ahead.rules().movement.tick_interval) as u32;
    for tick in 0..wanted_ticks.min(MOST_PATH_TICKS) {
        let from = ahead.player().origin;
        ahead.step(command);
        if ahead.teleported() {
            return;
        }
        let colour =
            ahead.report().contacts.last().map_or(Color::WHITE, |contact| surface_colour(contact.surface).lighter(0.2));
        if tick % 2 == 0 {
            sketches.this_frame.line(from + LIFT, ahead.player().origin + LIFT, colour);
        }
    }
}
