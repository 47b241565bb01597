//! The debug view of the player: hull, ground probe, contacts, velocity, the trail behind and the path ahead.

use super::debug_view::{DebugView, is_on, surface_colour};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::session::Session;
use crate::client::render::axes::to_bevy;
use crate::client::render::sketch::{box_edges, ring, speed_colour};
use crate::client::schedule::AfterTick;
use crate::client::shell::config::Config;
use crate::movement::{Command, Contact, GROUND_PROBE, Surface};
use bevy::prelude::*;
use std::collections::VecDeque;

const TRAIL_TICKS: usize = 2_000;
/// The ticks for which a contact stays lit.
const CONTACT_TICKS: usize = 60;
/// The velocity's arrow is as long as this many seconds of travel.
const ARROW_SECONDS: f32 = 0.15;
const DIRECTION_LENGTH: f32 = 40.0;
const MOST_PATH_TICKS: u32 = 1_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Trail>()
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
    /// Each with its age in ticks.
    contacts: Vec<(usize, Contact)>,
}

fn record(mut trail: ResMut<Trail>, session: Res<Session>) {
    let (player, report) = (session.simulation().player(), session.simulation().report());
    let teleported = session.simulation().teleported();
    let is_joined = !teleported && trail.footprints.front().is_some_and(|last| last.origin == report.start_origin);
    if trail.footprints.front().is_none_or(|last| last.origin != player.origin) {
        trail.footprints.push_front(Footprint { origin: player.origin, speed: player.speed(), is_joined });
        trail.footprints.truncate(TRAIL_TICKS);
    }
    trail.contacts.retain_mut(|(age, _)| {
        *age += 1;
        *age < CONTACT_TICKS
    });
    trail.contacts.extend(report.contacts.iter().map(|&contact| (0, contact)));
}

fn arrow(gizmos: &mut Gizmos, from: Vec3, along: Vec3, colour: Color) {
    if along.length() > 1.0 {
        gizmos.arrow(to_bevy(from), to_bevy(from + along), colour).with_tip_length(6.0);
    }
}

fn draw_body(
    mut gizmos: Gizmos,
    session: Res<Session>,
    trail: Res<Trail>,
    (config, surfer, viewpoint): (Res<Config>, Res<Surfer>, Res<Viewpoint>),
) {
    if !config.debug_hull {
        return;
    }
    let (player, report) = (session.simulation().player(), session.simulation().report());
    let hull = player.hull().at(surfer.origin);
    if viewpoint.is_outside {
        let colour = report.contacts.last().map_or(Color::WHITE, |contact| surface_colour(contact.surface));
        box_edges(hull).for_each(|[from, to]| gizmos.line(to_bevy(from), to_bevy(to), colour));
    }
    let probe = ring(hull, hull.min.z - if player.on_ground() { 0.0 } else { GROUND_PROBE }).map(to_bevy);
    let probe_colour = if player.on_ground() { surface_colour(Surface::Floor) } else { Color::srgb(0.5, 0.5, 0.55) };
    gizmos.linestrip([0, 1, 2, 3, 0, 2, 1, 3].map(|corner| probe[corner]), probe_colour);
    if let Some(ground) = player.ground {
        arrow(&mut gizmos, surfer.origin, ground.normal * DIRECTION_LENGTH / 2.0, probe_colour);
    }
    arrow(&mut gizmos, hull.centre(), player.velocity * ARROW_SECONDS, Color::srgb(1.0, 0.9, 0.2));
    arrow(&mut gizmos, hull.centre(), report.wishdir * DIRECTION_LENGTH, Color::srgb(0.2, 0.9, 1.0));
    for &(age, contact) in &trail.contacts {
        let touching = player.hull().at(contact.origin).centre()
            - player.hull().reach * (contact.normal * 1_000.0).round().clamp(-Vec3::ONE, Vec3::ONE);
        let colour = if contact.seam { Color::srgb(1.0, 0.3, 0.9) } else { surface_colour(contact.surface) };
        if age == 0 {
            arrow(&mut gizmos, touching, contact.normal * DIRECTION_LENGTH * 1.5, colour.lighter(0.3));
        } else {
            let faded = colour.with_alpha(1.0 - age as f32 / CONTACT_TICKS as f32);
            gizmos.ray(to_bevy(touching), to_bevy(contact.normal * DIRECTION_LENGTH / 3.0), faded);
        }
    }
}

fn draw_trail(mut gizmos: Gizmos, trail: Res<Trail>, config: Res<Config>) {
    let steps = trail.footprints.iter().zip(trail.footprints.iter().skip(1));
    for (to, from) in steps.filter(|(to, _)| config.debug_trail && to.is_joined) {
        gizmos.line(to_bevy(from.origin + Vec3::Z), to_bevy(to.origin + Vec3::Z), speed_colour(to.speed));
    }
}

/// Runs a copy of the game on with the keys as they are. Every other tick is drawn, which makes it a dashed line.
fn draw_path(mut gizmos: Gizmos, session: Res<Session>, controls: Res<Controls>, config: Res<Config>) {
    let mut ahead = session.simulation().clone();
    let command = Command::new(controls.view(0.0, &config), controls.buttons());
    for tick in 0..((config.debug_path / ahead.rules().movement.tick_interval) as u32).min(MOST_PATH_TICKS) {
        let from = ahead.player().origin;
        ahead.step(command);
        if ahead.teleported() {
            return;
        }
        let colour =
            ahead.report().contacts.last().map_or(Color::WHITE, |contact| surface_colour(contact.surface).lighter(0.2));
        if tick % 2 == 0 {
            gizmos.line(to_bevy(from + Vec3::Z), to_bevy(ahead.player().origin + Vec3::Z), colour);
        }
    }
}
