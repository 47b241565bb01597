//! The map that is on show, and the one call that plans a frame of it.

use super::atmosphere::Atmosphere;
use super::axes::to_bevy;
use super::culling::{Culling, InSight};
use super::entities::DrawnEntities;
use super::eye::Eye;
use super::frame_plan::{FramePlan, Picture, SkyPart};
use super::items::Item;
use super::material::Family;
use super::planner::{self, Search, Seen};
use super::pools::Pools;
use super::portals::{self, MOST_OPEN_PORTALS, ViewThrough};
use super::volumes::Volumes;
use crate::game::Simulation;
use crate::settings::Preferences;
use bevy::prelude::*;

#[derive(Resource)]
pub struct ShownMap {
    /// Both lists are in drawing order.
    pub world_items: Vec<Item>,
    pub sky_items: Vec<Item>,
    pub entities: DrawnEntities,
    pub volumes: Volumes,
    pub atmosphere: Atmosphere,
    pub culling: Culling,
    pub pools: Pools,
    /// Set for a frame that hands over even what is out of view. A driver finishes its work on a shader or a texture
    /// when that is first drawn, and this must not happen in a run.
    pub is_rehearsing: bool,
}

/// What a frame shows.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub simulation: &'a Simulation,
    pub preferences: &'a Preferences,
    /// How far the frame is through the simulation's last tick, from 0 to 1.
    pub tick_share: f32,
    /// The clock of all that is animated.
    pub seconds: f32,
}

/// A portal that shows where it leads.
struct OpenPortal {
    /// Its place in the list of what is seen.
    index: usize,
    view: ViewThrough,
}

impl ShownMap {
    pub fn plan(&mut self, plan: &mut FramePlan, eye: &Eye, subject: Subject) {
        let Subject { simulation, preferences, .. } = subject;
        self.volumes.follow(simulation.level(), preferences, &mut self.entities, &mut plan.new_slabs);
        self.entities.follow(simulation, subject.tick_share);
        plan.clear();
        plan.frame = Some(self.atmosphere.frame(simulation, preferences, subject.seconds));
        plan.size = eye.size;
        plan.samples = samples_a_pixel(preferences);
        self.plan_pictures(plan, eye, subject);
        plan.blooms &= preferences.mat_bloom && !preferences.mat_lowdetail;
        self.is_rehearsing = false;
    }

    fn plan_pictures(&mut self, plan: &mut FramePlan, eye: &Eye, subject: Subject) {
        let uses_visibility = !subject.preferences.r_novis && !self.is_rehearsing;
        let in_sight = if uses_visibility { self.culling.in_sight_from(eye.position, &self.world_items) } else { None };
        let view = self.viewer(eye, subject);
        let mut seen = view.find(&self.world_items, in_sight);
        let open_portals = view.open_portals(&seen);

        for portal in &open_portals {
            let in_sight =
                if uses_visibility { self.culling.in_sight_from(portal.view.exit, &self.world_items) } else { None };
            let through = self.viewer(&portal.view.eye, subject);
            through.write(plan, through.find(&self.world_items, in_sight));
            seen[portal.index].frame = plan.pictures.len() as u8;
        }
        self.viewer(eye, subject).write(plan, seen);
    }

    fn viewer<'a>(&'a self, eye: &'a Eye, subject: Subject<'a>) -> Viewer<'a> {
        Viewer { map: self, eye, subject }
    }
}

pub fn samples_a_pixel(preferences: &Preferences) -> u32 {
    if preferences.mat_antialias > 1 { 4 } else { 1 }
}

/// Plans the picture of one eye.
struct Viewer<'a> {
    map: &'a ShownMap,
    eye: &'a Eye,
    subject: Subject<'a>,
}

impl Viewer<'_> {
    fn search<'a>(&'a self, eye: &'a Eye) -> Search<'a> {
        let frustum = if self.map.is_rehearsing { None } else { Some(eye.frustum()) };
        Search { eye, frustum, entities: &self.map.entities.list, simulation: self.subject.simulation }
    }

    fn find<'a>(&self, items: &'a [Item], in_sight: Option<InSight>) -> Vec<Seen<'a>> {
        let search = self.search(self.eye);
        let is_in_sight = |index: usize| in_sight.as_ref().is_none_or(|in_sight| in_sight[index]);
        items.iter().enumerate().filter_map(|(index, item)| search.see(item, is_in_sight(index))).collect()
    }

    /// The nearest of the portals that are seen from the front and lead somewhere.
    fn open_portals(&self, seen: &[Seen]) -> Vec<OpenPortal> {
        if self.subject.preferences.mat_lowdetail {
            return Vec::new();
        }
        let open = |(index, seen): (usize, &Seen)| {
            let entity = self.map.entities.list[seen.item.entity?].id;
            let to_exit = self.subject.simulation.way_through_portal(entity)?;
            Some(OpenPortal { index, view: portals::view_through(self.eye, &seen.transform, &to_exit)? })
        };
        let all_portals = seen.iter().enumerate().filter(|(_, seen)| seen.item.family == Family::Portal);
        let mut portals: Vec<OpenPortal> = all_portals.filter_map(open).collect();
        portals.sort_by(|a, b| seen[a.index].depth.total_cmp(&seen[b.index].depth));
        portals.truncate(MOST_OPEN_PORTALS);
        portals
    }

    fn write<'a>(&'a self, plan: &mut FramePlan, mut seen: Vec<Seen<'a>>) {
        let sky = self.write_sky(plan);
        let search = self.search(self.eye);
        seen.extend(self.map.volumes.shown().filter_map(|item| search.see_volume(item)));
        planner::split_at_water(&mut seen, &self.map.pools, self.eye);
        let written = planner::write(plan, &seen);
        let first_refracting = if self.subject.preferences.mat_lowdetail { None } else { written.first_refracting };
        let view = add_view(plan, self.eye);
        plan.pictures.push(Picture {
            pixels: self.eye.pixels(),
            sky,
            view,
            batches: written.batches,
            first_refracting,
        });
    }

    fn write_sky(&self, plan: &mut FramePlan) -> Option<SkyPart> {
        let sky = self.map.atmosphere.sky_3d?;
        let eye = self.eye.in_sky(to_bevy(sky.origin), sky.scale);
        let search = self.search(&eye);
        let seen: Vec<Seen> = self.map.sky_items.iter().filter_map(|item| search.see(item, true)).collect();
        Some(SkyPart { batches: planner::write(plan, &seen).batches, view: add_view(plan, &eye) })
    }
}

fn add_view(plan: &mut FramePlan, eye: &Eye) -> usize {
    plan.views.push(eye.uniform());
    plan.views.len() - 1
}
