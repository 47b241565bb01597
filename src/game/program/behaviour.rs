//! What each supported class does.

use super::{Mover, Pattern, Symbol, Target};
use crate::collision::Vec3;
use crate::movement::Buttons;

#[derive(Clone, Debug)]
pub enum Behaviour {
    Inert,
    Trigger(Trigger),
    Filter {
        test: FilterTest,
        negated: bool,
    },
    /// `func_brush` and the other classes that are drawn while enabled.
    Switched(Solidity),
    Breakable(Breakable),
    Conveyor {
        velocity: Vec3,
        solid: bool,
    },
    Mover(Mover),
    PathTrack {
        next: Symbol,
        speed: f32,
        teleports: bool,
    },
    Auto,
    Relay {
        once: bool,
        /// Whether it ignores `Trigger` until its longest delay has passed.
        locks: bool,
    },
    Timer(Timer),
    /// Each case's number and value.
    Case(Vec<(u32, Symbol)>),
    Compare {
        value: f32,
        against: f32,
    },
    Branch {
        value: f32,
    },
    Counter {
        value: f32,
        min: f32,
        max: f32,
    },
    Remap(Remap),
    PointTeleport(Target),
    Text {
        message: Symbol,
        seconds: f32,
    },
    Template {
        members: Vec<Pattern>,
        keeps_originals: bool,
    },
    EntityMaker {
        template: Symbol,
        spawns_at_start: bool,
    },
    GameUi {
        /// Whether the movement keys stop moving the player.
        freezes: bool,
        ended_by: Buttons,
        /// The cosine within which the view must stay on it, if any.
        field_of_view: Option<f32>,
    },
    SpeedMod {
        blocks: Buttons,
    },
    ServerCommand,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solidity {
    WhileEnabled,
    Never,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct Trigger {
    pub effect: Effect,
    pub acts_on_players: bool,
    pub filter: Symbol,
    pub target: Symbol,
    /// Its speed, damage or gravity.
    pub amount: f32,
    pub direction: Vec3,
    pub wait: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Teleport(Teleport),
    RelativeTeleport {
        offset: Vec3,
    },
    /// Its half width and half height are in Y and Z.
    Portal {
        half_size: Vec3,
    },
    /// The trigger's `amount` is the cosine that the view must reach, and its `wait` the time that it must stay there.
    Look {
        once: bool,
    },
    /// Momentum Mod's teleport to the stage's start.
    StageBack,
    Push {
        once: bool,
    },
    Gravity,
    Multiple,
    Hurt,
    Catapult,
    /// `trigger_playermovement`: keys that do not work inside it, and keys that are held for the player.
    Keys {
        blocked: Buttons,
        held: Buttons,
    },
    /// `trigger_brush`, which only fires outputs, on a touch or on `Use`.
    Brush,
    /// `game_zone_player`, which does nothing until it is asked whether the player is inside.
    Count,
}

#[derive(Clone, Debug)]
pub enum FilterTest {
    Name(Pattern),
    Class(Pattern),
    Team(u8),
    All(Vec<Symbol>),
    Any(Vec<Symbol>),
}

#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub seconds: f32,
    pub random: Option<(f32, f32)>,
    pub oscillates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleport {
    pub landmark: Target,
    pub turns_view: bool,
    /// What decides the view in CS:GO.
    pub uses_landmark_angles: bool,
    /// Whether, in CS:GO, it spares a player who would not fit at the destination.
    pub needs_room: bool,
    pub velocity: VelocityMode,
}

/// What a teleport of Momentum Mod does to the velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VelocityMode {
    Keep,
    Stop,
    KeepFall,
    /// Turns it to the target's angles. A `speed` above 0 takes the place of the player's own.
    Redirect {
        speed: f32,
    },
}

/// `math_remap`: maps one range of numbers onto another.
#[derive(Clone, Copy, Debug)]
pub struct Remap {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub ignores_outside: bool,
    pub clamps: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Breakable {
    pub solid: bool,
    pub by_touch: bool,
    /// If it breaks under a player who stands on it, the seconds that that takes.
    pub pressure_delay: Option<f32>,
}
