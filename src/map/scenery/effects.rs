//! Visual effects: sprites, beams, spotlights and particles.

use crate::collision::{Bounds, EntityId, Vec3, rotation_from_angles};
use crate::map::{Entity, RenderMode};
use bevy::math::Vec2;

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The index of the entity that moves, tints or hides it.
    pub entity: EntityId,
    pub origin: Vec3,
    pub angles: Vec3,
    pub shape: EffectShape,
    pub in_sky_3d: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EffectShape {
    /// Its size is that of its texture, times `scale`.
    Sprite {
        material: u32,
        scale: f32,
        frame_rate: f32,
        glow: Glow,
    },
    /// A soft round light that needs no texture.
    Halo {
        size: Vec2,
    },
    Beam {
        material: u32,
        ends: [BeamEnd; 2],
        width: f32,
        scroll: f32,
    },
    /// A cone of light in the air, along its angles.
    Spotlight {
        length: f32,
        width: f32,
    },
    Particles(Particles),
}

/// A glow stands for the glare of a lamp, so the wall that the lamp hangs on does not cut it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glow {
    None,
    SizedInWorld,
    SizedOnScreen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeamEnd {
    pub entity: EntityId,
    /// Where the map starts it.
    pub position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParticleKind {
    Fire,
    Smoke,
    Sparks,
    /// Stands where the map has a particle system, whose own definition is not read.
    Mark,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particles {
    pub kind: ParticleKind,
    /// Half the size of the box in which they are born.
    pub reach: Vec3,
    pub velocity: Vec3,
    /// The most speed that each gets in a direction of its own.
    pub scatter: f32,
    /// The width of each when it is born, and when it dies.
    pub widths: [f32; 2],
    pub seconds: f32,
    /// How many there are at once.
    pub count: f32,
}

/// What an effect needs of the rest of the map.
pub(super) trait Surroundings {
    fn material(&mut self, name: &str) -> u32;
    fn named(&self, name: &str) -> Option<BeamEnd>;
    fn bounds_of(&self, entity: EntityId) -> Option<Bounds>;
}

impl Effect {
    pub(super) fn of(entity: &Entity, index: EntityId, map: &mut impl Surroundings) -> Option<Self> {
        let own = BeamEnd { entity: index, position: entity.origin() };
        let volume = map.bounds_of(index);
        let shape = match entity.class.as_str() {
            "env_sprite" | "env_sprite_oriented" | "env_glow" => sprite(entity, map),
            "env_lightglow" => {
                let half = ["horizontalglowsize", "verticalglowsize"].map(|key| positive(entity, key, 30.0));
                EffectShape::Halo { size: Vec2::from(half) * 2.0 }
            }
            // A beam with a `life` only flashes now and then, at random, and is not drawn.
            "env_beam" if entity.number("life") == 0.0 => {
                let start = map.named(entity.text("lightningstart")).unwrap_or(own);
                beam(entity, [start, map.named(entity.text("lightningend"))?], "boltwidth", map)
            }
            "env_laser" => beam(entity, [own, map.named(entity.text("lasertarget"))?], "width", map),
            "point_spotlight" => EffectShape::Spotlight {
                length: positive(entity, "spotlightlength", 500.0),
                width: positive(entity, "spotlightwidth", 10.0).min(WIDEST_SPOTLIGHT),
            },
            _ => EffectShape::Particles(particles(entity, volume.map_or(Vec3::ZERO, |bounds| bounds.size() / 2.0))?),
        };
        let origin = volume.map_or(own.position, |volume| volume.centre());
        Some(Self { entity: index, origin, angles: entity.angles(), shape, in_sky_3d: false })
    }
}

/// The engine's own limits.
const WIDEST_SPOTLIGHT: f32 = 102.3;
const LARGEST_SPRITE_SCALE: f32 = 64.0;

/// A size, speed or time from a key, capped. It is `usual` if the key is missing or not above 0.
fn positive(entity: &Entity, key: &str, usual: f32) -> f32 {
    const LARGEST: f32 = 32_768.0;
    let stated = entity.number(key);
    let number = if stated > 0.0 { stated } else { usual };
    number.min(LARGEST)
}

fn sprite(entity: &Entity, map: &mut impl Surroundings) -> EffectShape {
    let name = entity.text("model").to_lowercase().replace('\\', "/");
    EffectShape::Sprite {
        material: map.material(name.trim_start_matches("materials/")),
        scale: positive(entity, "scale", 1.0).min(LARGEST_SPRITE_SCALE),
        frame_rate: positive(entity, "framerate", 0.0),
        glow: match entity.number("rendermode") as i32 {
            RenderMode::GLOW => Glow::SizedOnScreen,
            RenderMode::WORLD_GLOW => Glow::SizedInWorld,
            _ => Glow::None,
        },
    }
}

fn beam(entity: &Entity, ends: [BeamEnd; 2], width_key: &str, map: &mut impl Surroundings) -> EffectShape {
    // The key is half the width, and the scroll is in tenths of the texture a second.
    let width = 2.0 * positive(entity, width_key, 1.0);
    let scroll = entity.number("texturescroll") / 10.0;
    EffectShape::Beam { material: map.material(entity.text("texture")), ends, width, scroll }
}

fn particles(entity: &Entity, reach: Vec3) -> Option<Particles> {
    let number = |key, usual| positive(entity, key, usual);
    let facing = rotation_from_angles(entity.angles());
    let jet = |direction: Vec3, reach: Vec3| {
        let speed = number("speed", 100.0);
        let seconds = number("jetlength", 100.0) / speed;
        let widths = [number("startsize", 10.0), number("endsize", 25.0)];
        let count = number("rate", 20.0) * seconds;
        let velocity = direction * speed;
        let scatter = number("spreadspeed", 0.0);
        Particles {
            kind: ParticleKind::Smoke,
            reach,
            velocity,
            scatter,
            widths: widths.map(|radius| 2.0 * radius),
            seconds,
            count,
        }
    };
    let drift = |kind, width: f32, seconds: f32, rate: f32| {
        let scatter = number("speedmax", 10.0);
        Particles { kind, reach, velocity: Vec3::ZERO, scatter, widths: [width; 2], seconds, count: rate * seconds }
    };
    let dust = |kind, width| drift(kind, width, number("lifetimemax", 5.0), number("spawnrate", 40.0));
    Some(match entity.class.as_str() {
        "env_steam" => jet(facing.x_axis, Vec3::ZERO),
        "env_smokestack" => jet(facing.z_axis, Vec3::new(1.0, 1.0, 0.0) * number("basespread", 0.0)),
        "env_fire" => {
            let height = number("firesize", 64.0);
            let reach = Vec3::new(0.15, 0.15, 0.0) * height;
            let widths = [0.6 * height, 0.2 * height];
            let velocity = Vec3::Z * height;
            let scatter = 0.1 * height;
            Particles { kind: ParticleKind::Fire, reach, velocity, scatter, widths, seconds: 1.0, count: 24.0 }
        }
        // A mote's size is given for the screen, and not in units.
        "func_dustmotes" => dust(ParticleKind::Sparks, number("sizemax", 20.0) / 2.0),
        "func_dustcloud" => dust(ParticleKind::Smoke, 2.0 * number("sizemax", 200.0)),
        "func_smokevolume" => drift(ParticleKind::Smoke, 2.0 * number("particledrawwidth", 120.0), 8.0, 3.0),
        "env_embers" | "env_bubbles" => Particles {
            velocity: if entity.class == "env_embers" { facing.x_axis } else { Vec3::Z } * number("speed", 32.0),
            ..drift(ParticleKind::Sparks, 4.0, number("lifetime", 4.0), number("density", 20.0))
        },
        "env_spark" => Particles { scatter: 120.0, ..drift(ParticleKind::Sparks, 3.0, 0.4, 30.0) },
        "info_particle_system" => Particles {
            reach: Vec3::splat(20.0),
            velocity: Vec3::Z * 16.0,
            ..drift(ParticleKind::Mark, 14.0, 2.0, 16.0)
        },
        _ => return None,
    })
}
