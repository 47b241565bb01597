//! How an entity looks and sounds. A map's logic can change all of it, and none of it moves a player.

use super::Entity;

/// The `rendermode` key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenderMode {
    /// Its alpha is ignored.
    Normal,
    Blended,
    Additive,
    NotDrawn,
}

impl RenderMode {
    pub(crate) const GLOW: i32 = 3;
    pub(crate) const WORLD_GLOW: i32 = 9;

    pub fn of(number: i32) -> Self {
        const ADDITIVE: [i32; 5] = [RenderMode::GLOW, 5, 7, 8, RenderMode::WORLD_GLOW];
        const NOT_DRAWN: i32 = 10;
        match number {
            0 => Self::Normal,
            NOT_DRAWN => Self::NotDrawn,
            _ if ADDITIVE.contains(&number) => Self::Additive,
            _ => Self::Blended,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appearance {
    /// In sRGB. It multiplies a material's colour, and is a fog's own.
    pub colour: [u8; 3],
    pub alpha: u8,
    pub mode: RenderMode,
    /// Whether a light, effect, fog or sound is on. Nothing for a class that has no such switch.
    pub switch: Option<bool>,
    /// A model's skin, or the frame that an `env_texturetoggle` shows.
    pub variant: u8,
    /// A sound's loudness, in percent.
    pub volume: u8,
    /// Counts, wrapping round, the times that a sound has been started.
    pub plays: u8,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            colour: [u8::MAX; 3],
            alpha: u8::MAX,
            mode: RenderMode::Normal,
            switch: None,
            variant: 0,
            volume: 0,
            plays: 0,
        }
    }
}

impl Appearance {
    /// As the map starts it.
    pub fn of(entity: &Entity) -> Self {
        let class = entity.class.as_str();
        let (colour_key, alpha_key) = match class {
            "func_dustmotes" | "func_dustcloud" => ("color", "alpha"),
            "func_smokevolume" => ("color1", "renderamt"),
            "env_fog_controller" => ("fogcolor", "renderamt"),
            _ => ("rendercolor", "renderamt"),
        };
        let colour = entity.vector(colour_key).to_array().map(|part| part as u8);
        // Old maps give black where they mean no colour.
        let has_colour = colour != [0; 3] || colour_key != "rendercolor";
        let mode = match class {
            "env_beam" | "env_laser" | "point_spotlight" | "env_lightglow" => RenderMode::Additive,
            "env_steam" | "env_smokestack" | "func_dustmotes" | "func_dustcloud" => RenderMode::Blended,
            _ => RenderMode::of(entity.number("rendermode") as i32),
        };
        Self {
            colour: if has_colour { colour } else { [u8::MAX; 3] },
            alpha: if entity.get(alpha_key).is_some() { entity.number(alpha_key) as u8 } else { u8::MAX },
            mode,
            switch: starts_on(entity),
            variant: entity.number("skin") as u8,
            volume: Self::volume_of(entity.number("health")),
            plays: 0,
        }
    }

    /// Maps give a sound's loudness from 0 to 10.
    pub fn volume_of(loudness: f32) -> u8 {
        (loudness.clamp(0.0, 10.0) * 10.0).round() as u8
    }

    pub fn is_on(&self) -> bool {
        self.switch != Some(false)
    }

    /// How much of it shows, of 255.
    pub fn opacity(&self) -> u8 {
        match self.mode {
            _ if !self.is_on() => 0,
            RenderMode::Normal => u8::MAX,
            RenderMode::NotDrawn => 0,
            RenderMode::Blended | RenderMode::Additive => self.alpha,
        }
    }
}

fn starts_on(entity: &Entity) -> Option<bool> {
    const STARTS_ON: u32 = 1;
    const STARTS_OFF: u32 = 1;
    const FIRE_STARTS_ON: u32 = 4;
    const SPARK_STARTS_ON: u32 = 64;
    const SOUND_STARTS_SILENT: u32 = 16;
    const SOUND_PLAYS_ONCE: u32 = 32;
    let is_set = |key| entity.number(key) != 0.0;
    // An entity without a name can never be switched on, so it starts on.
    let is_nameless = entity.name().is_empty();
    Some(match entity.class.as_str() {
        "light" | "light_spot" | "light_environment" | "env_bubbles" => !entity.has_flag(STARTS_OFF),
        "env_sprite" | "env_sprite_oriented" | "env_glow" | "env_beam" | "env_laser" | "env_embers" => {
            is_nameless || entity.has_flag(STARTS_ON)
        }
        "point_spotlight" => entity.has_flag(STARTS_ON),
        "env_fire" => entity.has_flag(FIRE_STARTS_ON) && !is_set("startdisabled"),
        "env_spark" => entity.has_flag(SPARK_STARTS_ON),
        "env_steam" | "env_smokestack" => is_set("initialstate"),
        "info_particle_system" => is_set("start_active"),
        "func_dustmotes" | "func_dustcloud" | "func_smokevolume" => !is_set("startdisabled"),
        "infodecal" => is_nameless,
        "env_fog_controller" => is_set("fogenable"),
        "ambient_generic" => !entity.has_flag(SOUND_STARTS_SILENT | SOUND_PLAYS_ONCE),
        _ => return None,
    })
}
