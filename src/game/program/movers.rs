//! Reads doors, buttons, sliding and rotating brushes, motors and trains from their keys.

use super::keys::{DEFAULT_SPEED, direction, or_default};
use super::spawnflags::{button, door, move_linear, phys_motor, prop_door, rotating, rotating_button, train};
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
    /// Only a `phys_motor`'s can be negative.
    pub speed: f32,
    pub solid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoverKind {
    Door(Door),
    Linear(Linear),
    Rotating(Rotating),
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
    /// Whether it swings to whichever side the player is not on.
    pub opens_away: bool,
    /// Whether it turns back from a player whom it would crush, and does not wait.
    pub gives_way: bool,
}

/// `func_rotating`, or a `phys_motor`, from which what it turns is hung.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotating {
    pub starts_on: bool,
    /// From rest to its top speed, and back. 0 for at once.
    pub seconds_to_start: f32,
    pub seconds_to_stop: f32,
    /// A `phys_motor`'s `SetSpeed` is in degrees a second, and not a share of the top speed.
    pub is_phys_motor: bool,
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
    /// Whether it then also tilts with the track.
    pub pitches: bool,
    pub speed_change: SpeedChange,
}

/// How a train goes from one `path_track`'s speed to the next one's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpeedChange {
    OnArrival,
    Linear,
    Eased,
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
            MoverKind::Rotating(_) | MoverKind::Train(_) => 0.0,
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
    let mover =
        |kind, travel, speed: f32, is_passable: bool| Mover { kind, travel, speed: speed.abs(), solid: !is_passable };
    Some(match entity.class.as_str() {
        "func_door" | "func_water" => {
            let kind = read_door(entity, slide_length(entity, bounds));
            mover(kind, Travel::slide(entity), speed, entity.has_flag(passable_door))
        }
        "func_door_rotating" => {
            let kind = read_door(entity, entity.number("distance"));
            let travel = Travel::turn(entity, door::X_AXIS, door::Y_AXIS, door::REVERSE);
            mover(kind, travel, speed, entity.has_flag(passable_door))
        }
        "prop_door_rotating" => {
            Mover { kind: read_prop_door(entity), travel: Travel::Turn(Travel::YAW), speed: speed.abs(), solid: true }
        }
        "phys_motor" => read_phys_motor(entity)?,
        "func_button" => {
            let depth = if entity.has_flag(button::DONT_MOVE) { 0.0 } else { slide_length(entity, bounds) };
            Mover { kind: read_button(entity, depth), travel: Travel::slide(entity), speed: speed.abs(), solid: true }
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
            mover(kind, travel, speed, entity.has_flag(rotating_button::NOT_SOLID))
        }
        "func_movelinear" | "func_water_analog" => {
            let stated = entity.number("movedistance");
            let length = if stated > 0.0 { stated } else { slide_length(entity, bounds) };
            mover(read_linear(entity, length), Travel::slide(entity), speed, entity.has_flag(move_linear::NOT_SOLID))
        }
        "func_rotating" => {
            let travel = Travel::turn(entity, rotating::X_AXIS, rotating::Y_AXIS, rotating::REVERSE);
            let top_speed = or_default(entity.number("maxspeed"), DEFAULT_SPEED);
            mover(read_rotating(entity), travel, top_speed, entity.has_flag(rotating::NOT_SOLID))
        }
        "func_tracktrain" | "func_tanktrain" => {
            // Despite the names, `startspeed` is a train's top speed, and `speed` the one that it starts with.
            let top_speed = or_default(entity.number("startspeed"), speed);
            mover(read_train(entity, symbols), Travel::Turn(Travel::YAW), top_speed, entity.has_flag(train::PASSABLE))
        }
        _ => return None,
    })
}

/// A sliding brush travels by its own size along its direction, less its `lip`.
fn slide_length(entity: &Entity, bounds: Bounds) -> f32 {
    let size = direction(entity.vector("movedir")).abs().dot(bounds.size());
    if bounds.is_empty() { 0.0 } else { size - entity.number("lip") }
}

fn read_door(entity: &Entity, open_position: f32) -> MoverKind {
    let toggles = entity.has_flag(door::TOGGLE);
    let keeps_to_one_side = door::ONE_WAY | door::X_AXIS | door::Y_AXIS | door::STARTS_OPEN;
    MoverKind::Door(Door {
        is_button: false,
        open_position,
        wait: if toggles { STAYS_OPEN } else { entity.number("wait") },
        toggles,
        starts_open: entity.has_flag(door::STARTS_OPEN) || entity.number("spawnpos") != 0.0,
        starts_locked: entity.has_flag(door::STARTS_LOCKED),
        by_touch: entity.has_flag(door::TOUCH_OPENS),
        by_use: entity.has_flag(door::USE_OPENS),
        opens_away: entity.class == "func_door_rotating" && !entity.has_flag(keeps_to_one_side),
        gives_way: entity.number("forceclosed") == 0.0,
    })
}

fn read_prop_door(entity: &Entity) -> MoverKind {
    const RIGHT_ANGLE: f32 = 90.0;
    const CLOCKWISE_ONLY: f32 = 1.0;
    let degrees = or_default(entity.number("distance"), RIGHT_ANGLE).abs();
    MoverKind::Door(Door {
        is_button: false,
        open_position: if entity.number("opendir") == CLOCKWISE_ONLY { -degrees } else { degrees },
        wait: entity.number("returndelay"),
        toggles: entity.has_flag(prop_door::USE_CLOSES),
        starts_open: false,
        starts_locked: entity.has_flag(prop_door::STARTS_LOCKED),
        by_touch: false,
        by_use: !entity.has_flag(prop_door::IGNORES_USE),
        opens_away: entity.number("opendir") == 0.0,
        gives_way: entity.number("forceclosed") == 0.0,
    })
}

fn read_rotating(entity: &Entity) -> MoverKind {
    /// At this `fanfriction` it stops in a second. It always starts in half the time that it takes to stop.
    const FULL_FRICTION: f32 = 100.0;
    let friction = or_default(entity.number("fanfriction"), FULL_FRICTION).abs();
    let seconds_to_stop = if entity.has_flag(rotating::ACCELERATES) { FULL_FRICTION / friction } else { 0.0 };
    MoverKind::Rotating(Rotating {
        starts_on: entity.has_flag(rotating::STARTS_ON),
        seconds_to_start: seconds_to_stop / 2.0,
        seconds_to_stop,
        is_phys_motor: false,
    })
}

/// Without a hinge, what it turns also falls and tumbles, which is not simulated.
fn read_phys_motor(entity: &Entity) -> Option<Mover> {
    if !entity.has_flag(phys_motor::HINGE) {
        return None;
    }
    let seconds = entity.number("spinup").max(0.0);
    let rotating = Rotating {
        starts_on: entity.has_flag(phys_motor::STARTS_ON),
        seconds_to_start: seconds,
        seconds_to_stop: seconds,
        is_phys_motor: true,
    };
    // The motor is made to face along its axis, so its turn is a roll.
    let travel = Travel::Turn(Travel::ROLL);
    Some(Mover { kind: MoverKind::Rotating(rotating), travel, speed: entity.number("speed"), solid: false })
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
        opens_away: false,
        gives_way: false,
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
    let never_turns = entity.get("orientationtype") == Some("0");
    MoverKind::Train(Train {
        first_track: symbols.intern(entity.text("target")),
        starting_speed: entity.number("speed"),
        height: entity.number("height"),
        turns: !entity.has_flag(train::FIXED_ORIENTATION) && !never_turns,
        pitches: !entity.has_flag(train::NO_PITCH),
        speed_change: match entity.number("velocitytype") as i32 {
            1 => SpeedChange::Linear,
            2 => SpeedChange::Eased,
            _ => SpeedChange::OnArrival,
        },
    })
}
