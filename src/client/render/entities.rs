//! Makes what is drawn of the map's entities move, vanish and change colour as a simulation has them.

use super::axes::pose_transform;
use crate::collision::{EntityId, Pose};
use crate::game::Simulation;
use crate::map::{Appearance, Scenery};
use bevy::math::Affine3A;
use bevy::prelude::*;
use std::collections::HashMap;

/// An entity that moves further than this in a tick has been teleported, so it is not interpolated.
const TELEPORT_DISTANCE: f32 = 128.0;

/// The map's entities of which anything is drawn.
pub struct DrawnEntities {
    pub list: Vec<DrawnEntity>,
    indices: HashMap<EntityId, usize>,
    /// How each of the map's entities starts.
    starts: Vec<Appearance>,
    /// The `env_texturetoggle` that picks the frame of an entity's textures.
    texture_toggles: HashMap<EntityId, EntityId>,
}

pub struct DrawnEntity {
    pub id: EntityId,
    start: Appearance,
    texture_toggle: Option<EntityId>,
    /// Its last two samples, the older first. Nothing until it has moved.
    samples: Option<[Sample; 2]>,
    /// False once it has been removed.
    pub exists: bool,
    pub appearance: Appearance,
    pub texture_frame: u8,
    /// How it has moved from where the map starts it. Nothing until it has.
    pub movement: Option<Affine3A>,
}

/// Where an entity was at one tick.
#[derive(Clone, Copy, PartialEq)]
struct Sample {
    tick: u64,
    transform: Transform,
}

impl DrawnEntities {
    pub fn of(scenery: &Scenery) -> Self {
        Self {
            list: Vec::new(),
            indices: HashMap::new(),
            starts: scenery.appearances.clone(),
            texture_toggles: scenery.texture_toggles.iter().copied().collect(),
        }
    }

    /// An entity's place in the list, to which it is added on first use.
    pub fn index_of(&mut self, id: EntityId) -> usize {
        *self.indices.entry(id).or_insert_with(|| {
            let start = self.starts.get(id.index()).copied().unwrap_or_default();
            self.list.push(DrawnEntity {
                id,
                start,
                texture_toggle: self.texture_toggles.get(&id).copied(),
                samples: None,
                exists: true,
                appearance: start,
                texture_frame: 0,
                movement: None,
            });
            self.list.len() - 1
        })
    }

    /// `tick_share` is how far the frame is through the simulation's last tick.
    pub fn follow(&mut self, simulation: &Simulation, tick_share: f32) {
        for entity in &mut self.list {
            entity.follow(simulation, tick_share);
        }
    }
}

impl DrawnEntity {
    fn follow(&mut self, simulation: &Simulation, tick_share: f32) {
        let pose = simulation.entity_pose(self.id);
        self.exists = pose.is_some();
        let Some(pose) = pose else { return };
        self.appearance = simulation.entity_appearance(self.id).unwrap_or(self.start);
        let toggle = self.texture_toggle.and_then(|toggle| simulation.entity_appearance(toggle));
        self.texture_frame = toggle.map_or(0, |toggle| toggle.variant);
        if self.samples.is_some() || pose != Pose::HOME {
            let transform = self.interpolate(simulation.tick(), pose_transform(&pose), tick_share);
            self.movement = Some(transform.compute_affine());
        }
    }

    /// Records that it is at `now` at `tick`, and gives where it was `tick_share` of the way through that tick.
    fn interpolate(&mut self, tick: u64, now: Transform, tick_share: f32) -> Transform {
        let sample = Sample { tick, transform: now };
        let [older, newer] = self.samples.get_or_insert([sample; 2]);
        if *newer != sample {
            *older = *newer;
            *newer = sample;
        }
        let before = older.transform;
        // A slow frame spans several ticks.
        let ticks = tick.saturating_sub(older.tick) as f32;
        if before.translation.distance(now.translation) >= TELEPORT_DISTANCE * ticks {
            return now;
        }
        let share = 1.0 - (1.0 - tick_share) / ticks;
        Transform::from_translation(before.translation.lerp(now.translation, share))
            .with_rotation(before.rotation.slerp(now.rotation, share))
    }
}
