//! Editing a map's timer zones in the game. They are saved as the player's own zone file for the map.

use super::debug_view::aim;
use crate::client::maps::loading::ReloadMap;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::camera::Viewpoint;
use crate::client::play::session::{MapOpened, Session};
use crate::client::render::zones::ZonePreview;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::{Awaiting, Page, Screen};
use crate::client::shell::commands::Order;
use crate::client::shell::notices::Notices;
use crate::collision::Bounds;
use crate::map::{Track, Zone, ZoneKind, save_zones};
use crate::settings::Action;
use bevy::prelude::*;
use std::path::PathBuf;

/// A zone marked on a floor is this tall, as on most servers.
const HEIGHT: f32 = 128.0;
/// Corners snap to this grid.
const GRID: f32 = 8.0;
/// How far ahead a corner is put when the crosshair is on the sky.
const SKY_CORNER_DISTANCE: f32 = 256.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ZoneEditor>()
        .add_observer(forget_draft)
        .add_systems(Update, follow_crosshair.after(FrameSet::Camera).in_set(InAMap))
        .add_systems(OnExit(Awaiting::ZoneCorner), stop_marking);
}

pub(super) fn drawing(app: &mut App) {
    app.add_systems(Update, show_preview.after(follow_crosshair).in_set(InAMap));
}

/// A new zone whose corners the player is marking.
struct Marking {
    zone: Zone,
    first_corner: Option<Vec3>,
}

#[derive(Resource, Default)]
pub(crate) struct ZoneEditor {
    /// The zones with the changes that are not yet saved.
    pub draft: Option<Vec<Zone>>,
    marking: Option<Marking>,
    /// The order that would lose the draft, while the player is asked about it or it is being saved.
    pub held_order: Option<Action>,
    /// The player answered that the draft is to be saved, and `held_order` then followed.
    pub leaves_once_saved: bool,
}

impl ZoneEditor {
    pub fn zones(&self, session: &Session) -> Vec<Zone> {
        self.draft.clone().unwrap_or_else(|| session.level().zones().to_vec())
    }

    /// Lets the player mark the corners of a new zone, numbered after the last of its kind.
    pub fn begin_marking(&mut self, kind: ZoneKind, track: Track, session: &Session, screen: &mut Screen) {
        let zones = self.zones(session);
        let last = zones.iter().filter(|zone| zone.kind == kind && zone.track == track).map(|zone| zone.number).max();
        let number = match kind {
            // Stage 1 begins in the start zone.
            ZoneKind::Stage => last.unwrap_or(1).saturating_add(1),
            ZoneKind::Checkpoint => last.unwrap_or(0).saturating_add(1),
            _ => 0,
        };
        let destination = (kind == ZoneKind::Teleport).then(|| session.level().spawn().origin);
        let zone = Zone { destination, ..Zone::new(kind, track, number, Bounds::EMPTY) };
        self.marking = Some(Marking { zone, first_corner: None });
        screen.resume();
        screen.awaiting.set(Awaiting::ZoneCorner);
    }

    pub fn save(&self, session: &Session, saver: &Saver, folder: &DataFolder) {
        let path = folder.own_zones(&session.level().map().name);
        let zones = self.zones(session);
        saver.save_then(
            "your zones were not saved",
            move || save_zones(&path, &zones).map(|()| path),
            reload_after_saving,
        );
    }

    /// What to draw in place of the map's zones while they are being changed.
    fn preview(&self, session: &Session) -> Option<Vec<Zone>> {
        if let Some(marking) = &self.marking
            && !marking.zone.bounds.is_empty()
        {
            return Some(self.zones_with(marking.zone.clone(), session));
        }
        self.draft.clone()
    }

    fn zones_with(&self, new_zone: Zone, session: &Session) -> Vec<Zone> {
        let mut zones = self.zones(session);
        zones.push(new_zone);
        zones
    }

    pub fn instruction(&self) -> Option<String> {
        let marking = self.marking.as_ref()?;
        let which = if marking.first_corner.is_some() { "the opposite corner" } else { "one corner" };
        Some(format!("Aim at {which} of the {} zone, and click. Escape cancels.", marking.zone.kind.name()))
    }
}

impl Marking {
    /// Stretches the zone to where the crosshair points, and returns that corner.
    fn stretch(&mut self, session: &Session, viewpoint: &Viewpoint) -> Vec3 {
        let trace = aim(session.simulation(), viewpoint);
        let in_the_air = viewpoint.position + viewpoint.view.forward() * SKY_CORNER_DISTANCE;
        let point = if trace.hit.is_some() { trace.end } else { in_the_air };
        let corner = ((point / GRID).round() * GRID).with_z(point.z.round());
        let Bounds { min, max } = Bounds::between(self.first_corner.unwrap_or(corner), corner);
        self.zone.bounds = Bounds { min, max: max.max(min + Vec3::new(GRID, GRID, HEIGHT)) };
        corner
    }
}

fn forget_draft(_: On<MapOpened>, mut editor: ResMut<ZoneEditor>, mut screen: Screen) {
    if editor.marking.is_some() {
        screen.awaiting.set(Awaiting::Nothing);
    }
    *editor = default();
}

fn follow_crosshair(mut editor: ResMut<ZoneEditor>, session: Res<Session>, viewpoint: Res<Viewpoint>) {
    if let Some(marking) = &mut editor.marking {
        marking.stretch(&session, &viewpoint);
    }
}

pub(crate) fn mark_corner(
    mut editor: ResMut<ZoneEditor>,
    mut screen: Screen,
    session: Res<Session>,
    viewpoint: Res<Viewpoint>,
) {
    let Some(marking) = &mut editor.marking else { return };
    let corner = marking.stretch(&session, &viewpoint);
    if marking.first_corner.is_none() {
        marking.first_corner = Some(corner);
        return;
    }
    let zone = marking.zone.clone();
    editor.draft = Some(editor.zones_with(zone, &session));
    screen.awaiting.set(Awaiting::Nothing);
    screen.open(Page::Zones);
}

/// Holds back an order that would lose the draft, and asks the player.
pub(crate) fn ask_before(In(order): In<Action>, mut editor: ResMut<ZoneEditor>, mut screen: Screen) {
    editor.held_order = Some(order);
    screen.open(Page::Zones);
    screen.awaiting.set(Awaiting::ZonesAnswer);
}

fn stop_marking(mut editor: ResMut<ZoneEditor>) {
    editor.marking = None;
}

fn show_preview(editor: Res<ZoneEditor>, session: Res<Session>, mut preview: ResMut<ZonePreview>) {
    preview.0 = editor.preview(&session);
}

fn reload_after_saving(
    In(file): In<PathBuf>,
    mut editor: ResMut<ZoneEditor>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    notices.show(format!("Zones saved to {}", file.display()));
    editor.draft = None;
    commands.trigger(ReloadMap::ZonesSaved);
    // The player may have been asked to save on their way out of the map.
    if let Some(order) = editor.held_order.take()
        && editor.leaves_once_saved
    {
        commands.write_message(Order(order));
    }
    editor.leaves_once_saved = false;
}
