//! The bits of `spawnflags` that the game reads, by class, with the meanings that Hammer shows for them.

pub mod trigger {
    pub const CLIENTS: u32 = 1;
    pub const EVERYTHING: u32 = 64;
    /// `trigger_teleport` leaves the view as it is.
    pub const PRESERVE_ANGLES: u32 = 32;
    /// `trigger_push` adds its velocity once, and is then removed.
    pub const PUSH_ONCE: u32 = 128;
    pub const LOOK_ONCE: u32 = 128;
    pub const LOOK_BY_VELOCITY: u32 = 256;
}

/// `trigger_playermovement`.
pub mod player_movement {
    pub const AUTO_DUCK: u32 = 2048;
    pub const AUTO_WALK: u32 = 4096;
    pub const NO_JUMP: u32 = 8192;
}

pub mod point_teleport {
    pub const TELEPORT_HOME: u32 = 1;
    pub const INTO_DUCK: u32 = 2;
}

pub mod remap {
    pub const IGNORE_OUT_OF_RANGE: u32 = 1;
    pub const CLAMP: u32 = 2;
}

/// `env_global`.
pub mod global {
    pub const SET_INITIAL_STATE: u32 = 1;
}

pub mod phys_motor {
    pub const STARTS_ON: u32 = 1;
    /// What it turns is fixed to its axis.
    pub const HINGE: u32 = 4;
}

/// `prop_door_rotating`.
pub mod prop_door {
    pub const STARTS_LOCKED: u32 = 2048;
    pub const USE_CLOSES: u32 = 8192;
    pub const IGNORES_USE: u32 = 32_768;
}

/// `func_door` and `func_door_rotating`.
pub mod door {
    pub const STARTS_OPEN: u32 = 1;
    pub const REVERSE: u32 = 2;
    pub const NOT_SOLID_TO_PLAYER: u32 = 4;
    pub const PASSABLE: u32 = 8;
    pub const ONE_WAY: u32 = 16;
    pub const TOGGLE: u32 = 32;
    pub const X_AXIS: u32 = 64;
    pub const Y_AXIS: u32 = 128;
    pub const USE_OPENS: u32 = 256;
    pub const TOUCH_OPENS: u32 = 1024;
    pub const STARTS_LOCKED: u32 = 2048;
}

pub mod button {
    pub const DONT_MOVE: u32 = 1;
    pub const TOGGLE: u32 = 32;
    pub const TOUCH_ACTIVATES: u32 = 256;
    pub const USE_ACTIVATES: u32 = 1024;
    pub const STARTS_LOCKED: u32 = 2048;
}

/// `func_rot_button` and `momentary_rot_button`. Their other flags are a button's.
pub mod rotating_button {
    pub const NOT_SOLID: u32 = 1;
    pub const REVERSE: u32 = 2;
    pub const X_AXIS: u32 = 64;
    pub const Y_AXIS: u32 = 128;
}

pub mod move_linear {
    pub const NOT_SOLID: u32 = 8;
}

pub mod rotating {
    pub const STARTS_ON: u32 = 1;
    pub const REVERSE: u32 = 2;
    pub const X_AXIS: u32 = 4;
    pub const Y_AXIS: u32 = 8;
    pub const ACCELERATES: u32 = 16;
    pub const NOT_SOLID: u32 = 64;
}

pub mod train {
    pub const NO_PITCH: u32 = 1;
    pub const PASSABLE: u32 = 8;
    pub const FIXED_ORIENTATION: u32 = 16;
}

pub mod path_track {
    pub const DISABLED: u32 = 1;
    pub const TELEPORT_TO_THIS: u32 = 16;
}

pub mod conveyor {
    pub const NO_PUSH: u32 = 1;
    pub const NOT_SOLID: u32 = 2;
}

pub mod wall_toggle {
    pub const STARTS_INVISIBLE: u32 = 1;
}

pub mod relay {
    pub const ONLY_ONCE: u32 = 1;
    pub const FAST_RETRIGGER: u32 = 2;
}

pub mod timer {
    /// Fires `OnTimerLow` and `OnTimerHigh` in turn.
    pub const OSCILLATOR: u32 = 1;
}

pub mod template {
    pub const KEEP_ORIGINALS: u32 = 1;
}

pub mod speed_mod {
    pub const SUPPRESS_JUMP: u32 = 4;
    pub const SUPPRESS_DUCK: u32 = 8;
    pub const SUPPRESS_USE: u32 = 16;
    pub const SUPPRESS_WALK: u32 = 32;
}

pub mod breakable {
    pub const ONLY_BY_INPUT: u32 = 1;
    pub const ON_TOUCH: u32 = 2;
    pub const ON_PRESSURE: u32 = 4;
}

pub mod physbox {
    /// It does not collide with players.
    pub const DEBRIS: u32 = 16_384;
    pub const MOTION_DISABLED: u32 = 32_768;
}

pub mod dynamic_prop {
    pub const STARTS_WITHOUT_COLLISION: u32 = 256;
}

pub mod entity_maker {
    pub const SPAWNS_AT_START: u32 = 1;
}

pub mod game_ui {
    pub const FREEZE_PLAYER: u32 = 32;
    pub const USE_DEACTIVATES: u32 = 128;
    pub const JUMP_DEACTIVATES: u32 = 256;
}
