//! Reads doors, buttons, sliding and rotating brushes and trains from their keys.

use super::keys::{DEFAULT_SPEED, direction, or_default};
use super::spawnflags::{button, door, move_linear, rotating, rotating_button, train};
use super::{Symbol, Symbols};
use crate::collision::{Bounds, Vec3};
use crate::map::Entity;

/// The `wait` of a door or button that never returns by itself.
const STAYS_OPEN: f32 = -1.0;

/// A brush entity that travels from position 0, where the map put it.
#[derive(Clone, Copy, Debug)]
pub struct Mover {
    pub kind: MoverKind,
    pub travel: Travel,
    pub speed: f32,
    pub solid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoverKind {
    Door(Door),
    Linear(Linear),
    Rotating { starts_on: bool },
    Train(Train),
}

/// A door or a button: both travel to an open position, wait there and return.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    pub is_button: bool,
    pub open_position: f32,
    /// Seconds until it closes again; negative for never.
    pub wait: f32,
    /// Whether a second press or use closes it.
    pub toggles: bool,
    pub starts_open: bool,
    pub starts_locked: bool,
    pub by_touch: bool,
    pub by_use: bool,
}

/// `func_movelinear` or `momentary_rot_button`, which the map may have put part of the way along its travel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    pub closed_position: f32,
    pub open_position: f32,
    /// A `momentary_rot_button` fires `OnFullyClosed` at the end of its travel, and `OnFullyOpen` at the start.
    pub swaps_events: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Train {
    /// The `path_track` that it starts on.
    pub first_track: Symbol,
    pub starting_speed: f32,
    /// How far above its track it rides.
    pub height: f32,
    /// Whether it turns to face along its track.
    pub turns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Travel {
    /// Along a direction; positions are units.
    Slide(Vec3),
    /// In pitch, yaw or roll; positions are degrees.
    Turn(Vec3),
}

impl Mover {
    /// From one end of its travel to the other, or 0 if it has no ends.
    pub fn seconds_to_travel(&self) -> f32 {
        let length = match self.kind {
            MoverKind::Door(door) => door.open_position,
            MoverKind::Linear(linear) => linear.open_position - linear.closed_position,
            MoverKind::Rotating { .. } | MoverKind::Train(_) => 0.0,
        };
        length.abs() / self.speed
    }
}

impl Travel {
    const PITCH: Vec3 = Vec3::X;
    const YAW: Vec3 = Vec3::Y;
    const ROLL: Vec3 = Vec3::Z;

    fn slide(entity: &Entity) -> Self {
        Self::Slide(direction(entity.vector("movedir")))
    }

    /// A turn about the X axis is a roll, and one about the Y axis is a pitch.
    fn turn(entity: &Entity, x_axis_flag: u32, y_axis_flag: u32, reverse_flag: u32) -> Self {
        let angle = match (entity.has_flag(x_axis_flag), entity.has_flag(y_axis_flag)) {
            (true, _) => Self::ROLL,
            (false, true) => Self::PITCH,
            (false, false) => Self::YAW,
        };
        Self::Turn(if entity.has_flag(reverse_flag) { -angle } else { angle })
    }
}

pub fn read_mover(entity: &Entity, bounds: Bounds, symbols: &mut Symbols) -> Option<Mover> {
    let speed = or_default(entity.number("speed"), DEFAULT_SPEED);
    let passable_door = door::NOT_SOLID_TO_PLAYER | door::PASSABLE;
    let (kind, travel, speed, is_passable) = match entity.class.as_str() {
        "func_door" | "func_water" => (
            read_door(entity, slide_length(entity, bounds)),
            Travel::slide(entity),
            speed,
            entity.has_flag(passable_door),
        ),
        "func_door_rotating" => {
            let travel = Travel::turn(entity, door::X_AXIS, door::Y_AXIS, door::REVERSE);
            (read_door(entity, entity.number("distance")), travel, speed, entity.has_flag(passable_door))
        }
        "func_button" => {
            let depth = if entity.has_flag(button::DONT_MOVE) { 0.0 } else { slide_length(entity, bounds) };
            (read_button(entity, depth), Travel::slide(entity), speed, false)
        }
        "func_rot_button" | "momentary_rot_button" => {
            let degrees = entity.number("distance");
            let kind = if entity.class == "func_rot_button" {
                read_button(entity, degrees)
            } else {
                read_linear(entity, degrees)
            };
            let travel =
                Travel::turn(entity, rotating_button::X_AXIS, rotating_button::Y_AXIS, rotating_button::REVERSE);
            (kind, travel, speed, entity.has_flag(rotating_button::NOT_SOLID))
        }
        "func_movelinear" | "func_water_analog" => {
            let stated = entity.number("movedistance");
            let length = if stated > 0.0 { stated } else { slide_length(entity, bounds) };
            (read_linear(entity, length), Travel::slide(entity), speed, entity.has_flag(move_linear::NOT_SOLID))
        }
        "func_rotating" => (
            MoverKind::Rotating { starts_on: entity.has_flag(rotating::STARTS_ON) },
            Travel::turn(entity, rotating::X_AXIS, rotating::Y_AXIS, rotating::REVERSE),
            or_default(entity.number("maxspeed"), DEFAULT_SPEED),
            entity.has_flag(rotating::NOT_SOLID),
        ),
        // Despite the names, `startspeed` is a train's top speed, and `speed` the one that it starts with.
        "func_tracktrain" | "func_tanktrain" => (
            read_train(entity, symbols),
            Travel::Turn(Travel::YAW),
            or_default(entity.number("startspeed"), speed),
            entity.has_flag(train::PASSABLE),
        ),
        _ => return None,
    };
    Some(Mover { kind, travel, speed: speed.abs(), solid: !is_passable })
}

/// A sliding brush travels by its own size along its direction, less its `lip`.
fn slide_length(entity: &Entity, bounds: Bounds) -> f32 {
    let size = direction(entity.vector("movedir")).abs().dot(bounds.size());
    if bounds.is_empty() { 0.0 } else { size - entity.number("lip") }
}

fn read_door(entity: &Entity, open_position: f32) -> MoverKind {
    let toggles = entity.has_flag(door::TOGGLE);
    MoverKind::Door(Door {
        is_button: false,
        open_position,
        wait: if toggles { STAYS_OPEN } else { entity.number("wait") },
        toggles,
        starts_open: entity.has_flag(door::STARTS_OPEN) || entity.number("spawnpos") != 0.0,
        starts_locked: entity.has_flag(door::STARTS_LOCKED),
        by_touch: entity.has_flag(door::TOUCH_OPENS),
        by_use: entity.has_flag(door::USE_OPENS),
    })
}

fn read_button(entity: &Entity, open_position: f32) -> MoverKind {
    let toggles = entity.has_flag(button::TOGGLE);
    MoverKind::Door(Door {
        is_button: true,
        open_position,
        wait: if toggles { STAYS_OPEN } else { entity.number("wait") },
        toggles,
        starts_open: false,
        starts_locked: entity.has_flag(button::STARTS_LOCKED),
        by_touch: entity.has_flag(button::TOUCH_ACTIVATES),
        by_use: entity.has_flag(button::USE_ACTIVATES),
    })
}

fn read_linear(entity: &Entity, length: f32) -> MoverKind {
    let closed_position = -length * entity.number("startposition");
    MoverKind::Linear(Linear {
        closed_position,
        open_position: closed_position + length,
        swaps_events: entity.class == "momentary_rot_button",
    })
}

fn read_train(entity: &Entity, symbols: &mut Symbols) -> MoverKind {
    MoverKind::Train(Train {
        first_track: symbols.intern(entity.text("target")),
        starting_speed: entity.number("speed"),
        height: entity.number("height"),
        turns: !entity.has_flag(train::FIXED_ORIENTATION),
    })
}
