//! A sound that the map plays itself: an `ambient_generic`.

use crate::collision::{EntityId, Vec3};
use crate::map::Entity;
use crate::source::vmt::asset_name;

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// The index of the entity that starts, stops and moves it.
    pub entity: EntityId,
    pub path: String,
    pub origin: Vec3,
    /// Nothing for a sound that is heard everywhere.
    pub radius: Option<f32>,
    /// 1 is as it was recorded.
    pub speed: f32,
    /// Whether it starts from its beginning each time that it is played, and not only when it was off.
    pub starts_again: bool,
}

impl Sound {
    pub(super) fn of(entity: &Entity, index: EntityId) -> Option<Self> {
        const HEARD_EVERYWHERE: u32 = 1;
        const PLAYS_ONCE: u32 = 32;
        const USUAL_RADIUS: f32 = 1250.0;
        /// Marks before a file's name that tell the engine how to mix it.
        const MIXING_MARKS: &str = "*#@><^)}$!?&~`+%(";
        let name = asset_name(entity.text("message").trim_start_matches(|mark| MIXING_MARKS.contains(mark)));
        if entity.class != "ambient_generic" || name.is_empty() {
            return None;
        }
        let or_usual = |key, usual: f32| {
            let stated = entity.number(key);
            if stated > 0.0 { stated } else { usual }
        };
        Some(Self {
            entity: index,
            path: format!("sound/{}", name.trim_start_matches('/')),
            origin: entity.origin(),
            radius: if entity.has_flag(HEARD_EVERYWHERE) { None } else { Some(or_usual("radius", USUAL_RADIUS)) },
            speed: or_usual("pitch", 100.0).clamp(1.0, 255.0) / 100.0,
            starts_again: entity.has_flag(PLAYS_ONCE),
        })
    }

    /// The share of its loudness that is heard at a distance: all of it within a tenth of its radius.
    pub fn share_heard(&self, distance: f32) -> f32 {
        const FAINTEST: f32 = 0.01;
        let share = self.radius.map_or(1.0, |radius| (radius / 10.0 / distance).min(1.0));
        if share < FAINTEST { 0.0 } else { share }
    }
}
