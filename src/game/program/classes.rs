//! What each class with no behaviour of its own means to a run. A class that is in none of these lists may affect one.

use super::{Behaviour, Mover};
use crate::collision::Contents;
use crate::map::Entity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassRole {
    /// Geometry or a marker that needs no behaviour.
    Static,
    /// Judged to change nothing about a run, even as the target of an output.
    Harmless,
    /// Another game's. CS:S does not create it, so it is neither solid nor drawn.
    NotInCss,
    /// Moves the physics object that it is attached to, which matters only if the player can touch that.
    PhysicsForce,
    /// A brush entity of CS:S whose behaviour is not supported. It stays solid and still.
    UnsupportedSolid,
    Unjudged,
}

impl ClassRole {
    pub fn is_harmless(self) -> bool {
        matches!(self, Self::Harmless | Self::NotInCss)
    }
}

/// Each list is of classes split by spaces. A trailing `*` stands for any ending.
const ROLES: [(ClassRole, &str); 12] = [
    (
        ClassRole::Static,
        "worldspawn func_detail func_wall func_lod func_illusionary func_ladder \
         func_simpleladder func_instance func_instance_parms func_instance_io_proxy info_ladder info_target \
         info_landmark info_null info_teleport_destination info_player_start info_player_terrorist \
         info_player_counterterrorist prop_static sky_camera env_fog_controller light_environment \
         trigger_momentum_timer_start trigger_momentum_timer_stage trigger_momentum_timer_checkpoint \
         trigger_momentum_timer_stop",
    ),
    // Only seen.
    (
        ClassRole::Harmless,
        "light light_spot light_dynamic light_directional point_spotlight beam_spotlight env_cascade_light \
         env_ambient_light env_particlelight env_projectedtexture env_lightglow env_sun env_sprite \
         env_sprite_oriented env_spritetrail env_glow env_cubemap parallax_obb env_spark env_steam env_smokestack \
         env_smoketrail env_embers env_bubbles env_splash env_blood env_muzzleflash env_fire_trail env_shooter \
         gibshooter env_wind env_fade env_shake env_zoom env_screenoverlay env_message env_credits \
         env_texturetoggle env_tonemap_controller env_detail_controller env_dof_controller postprocess_controller \
         color_correction color_correction_volume fog_volume shadow_control water_lod_control \
         material_modify_control math_colorblend info_overlay info_overlay_accessor info_overlay_transition \
         infodecal info_projecteddecal info_particle_system info_lighting info_lighting_relative \
         info_no_dynamic_shadow info_camera_link point_camera point_viewcontrol point_tesla point_worldtext \
         move_rope keyframe_rope prop_detail prop_dynamic_ornament func_precipitation func_precipitation_blocker \
         func_dustmotes func_dustcloud func_smokevolume func_fish_pool",
    ),
    // Only heard.
    (
        ClassRole::Harmless,
        "ambient_generic env_soundscape env_soundscape_proxy env_soundscape_triggerable trigger_soundscape \
         env_microphone",
    ),
    // For the compiler, the renderer's culling, bots and map tools.
    (
        ClassRole::Harmless,
        "func_areaportal func_areaportalwindow func_occluder func_viscluster func_detail_blocker func_nav_blocker \
         info_node info_node_hint point_devshot_camera ai_changetarget tar_config tar_min tar_max",
    ),
    // Weapons, pickups, scores and the rules of a round, none of which a timer's server has.
    (
        ClassRole::Harmless,
        "weapon_* item_* ammo_* game_player_equip game_weapon_manager player_weaponstrip game_score hostage_entity \
         info_map_parameters func_buyzone func_bomb_target func_hostage_rescue func_no_defuse env_global \
         point_clientcommand",
    ),
    // They do no more than damage, and surf servers make the player immortal.
    (
        ClassRole::Harmless,
        "env_fire env_firesource env_firesensor env_laser env_beam env_explosion point_hurt filter_damage_type",
    ),
    // Loose objects, which a player pushes aside, and what acts on them alone.
    (
        ClassRole::Harmless,
        "prop_physics prop_physics_multiplayer prop_physics_override prop_physics_respawnable prop_ragdoll \
         func_clip_vphysics func_vehicleclip trigger_vphysics_motion env_entity_dissolver",
    ),
    // Team Fortress 2's, left in the maps that were ported from it.
    (
        ClassRole::NotInCss,
        "func_respawnroom func_respawnroomvisualizer func_regenerate func_nobuild func_nogrenades func_capturezone \
         func_flagdetectionzone func_changeclass trigger_capture_area dispenser_touch_trigger \
         mapobj_cart_dispenser filter_activator_tfteam info_player_teamspawn info_observer_point \
         team_control_point team_control_point_master team_control_point_round team_round_timer tf_*",
    ),
    // Half-Life's, and `entity`, which no game has.
    (ClassRole::NotInCss, "multi_manager entity"),
    // CS:GO's.
    (ClassRole::NotInCss, "filter_activator_model"),
    (
        ClassRole::PhysicsForce,
        "phys_motor phys_thruster phys_torque phys_keepupright phys_constraint phys_hinge phys_ballsocket \
         phys_lengthconstraint phys_slideconstraint phys_spring",
    ),
    (
        ClassRole::UnsupportedSolid,
        "func_train func_plat func_platrot func_pushable func_guntarget func_trackchange func_trackautochange \
         func_weight_button func_lookdoor",
    ),
];

pub fn class_role(class: &str) -> ClassRole {
    let matches = |listed: &str| listed.strip_suffix('*').map_or(listed == class, |start| class.starts_with(start));
    let found = ROLES.iter().find(|(_, classes)| classes.split(' ').any(matches));
    found.map_or(ClassRole::Unjudged, |(role, _)| *role)
}

impl Behaviour {
    /// What an entity's part is made of, given what its materials say.
    pub fn contents(&self, entity: &Entity, role: ClassRole, by_material: Contents) -> Contents {
        match (self, entity.class.as_str()) {
            (Self::Trigger(_), _) => Contents::TRIGGER,
            (_, "func_water" | "func_water_analog") if by_material.intersects(Contents::SLIME) => Contents::SLIME,
            (_, "func_water" | "func_water_analog") => Contents::WATER,
            (_, "func_ladder" | "func_simpleladder") => Contents::SOLID.union(Contents::LADDER).union(Contents::CLIP),
            (_, "func_illusionary") => Contents::empty(),
            // On this class, 1 means not solid.
            (_, "func_lod") if entity.number("solid") == 1.0 => Contents::empty(),
            (Self::Mover(Mover { solid: false, .. }) | Self::Conveyor { solid: false, .. }, _) => Contents::empty(),
            (Self::Breakable(breakable), _) if !breakable.solid => Contents::empty(),
            (Self::Inert, class) if class.starts_with("trigger_") => Contents::empty(),
            (Self::Inert, _) if !matches!(role, ClassRole::Static | ClassRole::UnsupportedSolid) => Contents::empty(),
            _ => by_material,
        }
    }
}
