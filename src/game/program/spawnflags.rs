//! The bits of `spawnflags` that the game reads, by class, with the meanings that Hammer shows for them.

pub mod trigger {
    pub const CLIENTS: u32 = 1;
    pub const EVERYTHING: u32 = 64;
    /// `trigger_teleport` leaves the view as it is.
    pub const PRESERVE_ANGLES: u32 = 32;
    /// `trigger_push` adds its velocity once, and is then removed.
    pub const PUSH_ONCE: u32 = 128;
}

/// `func_door` and `func_door_rotating`.
pub mod door {
    pub const STARTS_OPEN: u32 = 1;
    pub const REVERSE: u32 = 2;
    pub const NOT_SOLID_TO_PLAYER: u32 = 4;
    pub const PASSABLE: u32 = 8;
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

pub mod move_linear {
    pub const NOT_SOLID: u32 = 8;
}

pub mod rotating {
    pub const STARTS_ON: u32 = 1;
    pub const REVERSE: u32 = 2;
    pub const X_AXIS: u32 = 4;
    pub const Y_AXIS: u32 = 8;
    pub const NOT_SOLID: u32 = 64;
}

pub mod train {
    pub const PASSABLE: u32 = 8;
    pub const FIXED_ORIENTATION: u32 = 16;
}

pub mod path_track {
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
