//! Finds the items that an eye sees, and writes them into a frame's plan in the order in which they must be drawn.

use super::axes::to_bevy;
use super::effects::beam_transform;
use super::entities::DrawnEntity;
use super::eye::{Eye, Frustum, moved_bounds};
use super::frame_plan::{Batch, FramePlan};
use super::items::{Item, Style};
use super::material::{Family, Phase};
use super::pools::Pools;
use super::uniforms::{Cut, Placement};
use crate::collision::Pose;
use crate::game::Simulation;
use crate::map::Appearance;
use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;
use std::ops::Range;

/// An item as this frame has it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub item: &'a Item,
    pub style: Style,
    pub transform: Affine3A,
    bounds: Aabb,
    appearance: Appearance,
    /// The frame of its textures. For a portal, one more than the number of the picture that it shows.
    pub frame: u8,
    cut: Cut,
    /// How far ahead of the eye its middle is.
    pub depth: f32,
}

/// Looks for items from one eye.
pub struct Search<'a> {
    pub eye: &'a Eye,
    /// Nothing if what is out of view is to be drawn too.
    pub frustum: Option<Frustum>,
    pub entities: &'a [DrawnEntity],
    pub simulation: &'a Simulation,
}

impl Search<'_> {
    /// `is_in_sight` is what the map's visibility data says of the place where the item starts.
    pub fn see<'a>(&self, item: &'a Item, is_in_sight: bool) -> Option<Seen<'a>> {
        let Some(entity) = item.entity.map(|index| &self.entities[index]) else {
            return if is_in_sight { self.in_view(item, item.transform, item.bounds) } else { None };
        };
        let appearance = entity.appearance;
        let has_its_skin = item.skin.is_none_or(|skin| skin.shows(appearance.variant));
        if !entity.exists || appearance.opacity() == 0 || !has_its_skin {
            return None;
        }
        let seen = match self.moved_transform(item, entity) {
            Some(transform) => self.in_view(item, transform, moved_bounds(&item.own_bounds, &transform))?,
            None if is_in_sight => self.in_view(item, item.transform, item.bounds)?,
            None => return None,
        };
        Some(Seen { style: item.style(appearance), appearance, frame: entity.texture_frame, ..seen })
    }

    /// The same for the volume of a trigger or a clip, which takes nothing of its entity's colour.
    pub fn see_volume<'a>(&self, item: &'a Item) -> Option<Seen<'a>> {
        let entity = item.entity.map(|index| &self.entities[index]);
        if entity.is_some_and(|entity| !entity.exists || !entity.appearance.is_on()) {
            return None;
        }
        let transform = entity.and_then(|entity| entity.movement).unwrap_or(item.transform);
        self.in_view(item, transform, moved_bounds(&item.own_bounds, &transform))
    }

    /// Nothing if it is where the map starts it.
    fn moved_transform(&self, item: &Item, entity: &DrawnEntity) -> Option<Affine3A> {
        let Some(ends) = item.beam_ends else { return Some(entity.movement? * item.transform) };
        let poses = ends.map(|end| self.simulation.entity_pose(end.entity).unwrap_or(Pose::HOME));
        if poses == [Pose::HOME; 2] {
            return None;
        }
        let places = [0, 1].map(|end| to_bevy(poses[end].apply(ends[end].position)));
        Some(beam_transform(places).compute_affine())
    }

    #[inline]
    fn in_view<'a>(&self, item: &'a Item, transform: Affine3A, bounds: Aabb) -> Option<Seen<'a>> {
        if self.frustum.as_ref().is_some_and(|frustum| !frustum.touches(&bounds)) {
            return None;
        }
        Some(Seen {
            item,
            style: item.own_style,
            transform,
            bounds,
            appearance: Appearance::default(),
            frame: 0,
            cut: Cut::NONE,
            depth: self.eye.depth_of(bounds.center.into()),
        })
    }
}

/// Moves what is see-through and lies beyond the surface of water to before the water. Whatever crosses the surface is
/// drawn in two parts.
pub fn split_at_water(seen: &mut Vec<Seen>, pools: &Pools, eye: &Eye) {
    if !seen.iter().any(|seen| seen.item.family == Family::Water) {
        return;
    }
    let eye_height = eye.position.y;
    let mut near_parts = Vec::new();
    for whole in seen.iter_mut().filter(|seen| seen.style.phase == Phase::SeeThrough) {
        let Some(height) = pools.level_before(&whole.bounds, eye_height) else { continue };
        let eyes_side = (eye_height - height).signum();
        if (whole.bounds.min().y..=whole.bounds.max().y).contains(&height) {
            near_parts.push(Seen { cut: Cut { height, kept_side: eyes_side }, ..*whole });
            whole.cut = Cut { height, kept_side: -eyes_side };
        }
        whole.style.phase = Phase::BeyondWater;
    }
    seen.append(&mut near_parts);
}

/// Where a list of items went among a plan's batches.
pub struct Written {
    pub batches: Range<usize>,
    pub first_refracting: Option<usize>,
}

/// `seen` must be in the items' own order, which is right already for all that is opaque.
pub fn write(plan: &mut FramePlan, seen: &[Seen]) -> Written {
    let (mut blended, opaque): (Vec<&Seen>, Vec<&Seen>) = seen.iter().partition(|seen| seen.style.phase.is_blended());
    blended.sort_by(|a, b| {
        let by_phase = (a.style.phase, a.item.order).cmp(&(b.style.phase, b.item.order));
        if a.style.phase == Phase::LaidOn { by_phase } else { by_phase.then(b.depth.total_cmp(&a.depth)) }
    });
    let first_batch = plan.batches.len();
    let mut first_refracting = None;
    for seen in opaque.into_iter().chain(blended) {
        if seen.style.phase == Phase::Refracting {
            first_refracting.get_or_insert(plan.batches.len());
        }
        plan.blooms |= seen.item.may_glow;
        add(plan, seen, first_batch);
    }
    Written { batches: first_batch..plan.batches.len(), first_refracting }
}

/// Adds an item to the last batch, if that is of the same picture and differs only in its place.
fn add(plan: &mut FramePlan, seen: &Seen, first_batch: usize) {
    let Item { material, ref mesh, instance, .. } = *seen.item;
    let pipeline = seen.style.pipeline;
    let number = plan.placements.len() as u32;
    plan.placements.push(Placement::new(&seen.transform, instance, seen.appearance, seen.frame, seen.cut));
    match plan.batches[first_batch..].last_mut() {
        Some(last) if last.pipeline == pipeline && last.material == material && last.mesh == *mesh => {
            last.placements.end += 1;
        }
        _ => plan.batches.push(Batch { pipeline, material, mesh: mesh.clone(), placements: number..number + 1 }),
    }
}
