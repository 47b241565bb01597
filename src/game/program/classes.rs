//! What each class of entity means to a run, before any of its keys are read.

use crate::collision::Contents;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassRole {
    /// Geometry or a marker that needs no behaviour.
    Static,
    /// Known to change nothing about a run, even as the target of an output.
    Decoration,
    Other,
}

const STATIC_CLASSES: &[&str] = &[
    "worldspawn",
    "func_detail",
    "func_wall",
    "func_lod",
    "func_illusionary",
    "func_ladder",
    "func_instance",
    "func_instance_parms",
    "func_instance_io_proxy",
    "info_ladder",
    "info_target",
    "info_landmark",
    "info_null",
    "info_teleport_destination",
    "info_player_start",
    "info_player_terrorist",
    "info_player_counterterrorist",
    "prop_static",
    "sky_camera",
    "env_fog_controller",
    "light_environment",
    "trigger_momentum_timer_start",
    "trigger_momentum_timer_stage",
    "trigger_momentum_timer_checkpoint",
    "trigger_momentum_timer_stop",
];

/// Volumes for sound, visibility and the rules of a round.
const EMPTY_VOLUMES: &[&str] = &[
    "func_buyzone",
    "func_bomb_target",
    "func_hostage_rescue",
    "func_no_defuse",
    "func_precipitation",
    "func_areaportal",
    "func_areaportalwindow",
    "func_occluder",
    "func_viscluster",
    "func_dustmotes",
    "func_dustcloud",
    "func_smokevolume",
    "func_clip_vphysics",
    "func_vehicleclip",
    "func_nav_blocker",
    "func_fish_pool",
    "trigger_soundscape",
    "parallax_obb",
];

const DECORATION_PREFIXES: &[&str] = &[
    "light",
    "env_",
    "ambient_",
    "weapon_",
    "item_",
    "info_overlay",
    "infodecal",
    "info_particle",
    "info_lighting",
    "prop_physics",
    "prop_ragdoll",
    "prop_detail",
    "point_spotlight",
    "point_viewcontrol",
    "point_camera",
    "point_tesla",
    "point_clientcommand",
    "game_player_equip",
    "game_score",
    "player_weapon",
    "filter_damage_type",
    "water_lod_control",
    "shadow_control",
    "color_correction",
    "material_modify_control",
    "move_rope",
    "keyframe_rope",
    "hostage_entity",
    "info_map_parameters",
];

/// Entities that make or launch things, among the harmless `env_` ones.
const NOT_DECORATION: &[&str] = &["env_entity_maker", "env_physexplosion"];

pub fn class_role(class: &str) -> ClassRole {
    if STATIC_CLASSES.contains(&class) {
        ClassRole::Static
    } else if NOT_DECORATION.contains(&class) {
        ClassRole::Other
    } else if EMPTY_VOLUMES.contains(&class) || DECORATION_PREFIXES.iter().any(|prefix| class.starts_with(prefix)) {
        ClassRole::Decoration
    } else {
        ClassRole::Other
    }
}

impl super::Behaviour {
    /// What an entity's part is made of, given what its materials say.
    pub fn contents(&self, class: &str, by_material: Contents) -> Contents {
        match (self, class) {
            (Self::Trigger(_), _) => Contents::TRIGGER,
            (_, "func_water" | "func_water_analog") if by_material.has(Contents::SLIME) => Contents::SLIME,
            (_, "func_water" | "func_water_analog") => Contents::WATER,
            (_, "func_ladder") => Contents::SOLID.with(Contents::LADDER).with(Contents::CLIP),
            (Self::Mover(super::Mover { solid: false, .. }) | Self::Conveyor { solid: false, .. }, _) => Contents::NONE,
            (_, "func_illusionary") => Contents::NONE,
            _ if class.starts_with("trigger_") || class_role(class) == ClassRole::Decoration => Contents::NONE,
            _ => by_material,
        }
    }
}
