//! The keys and flags of supported classes that can change a run and are not followed.

use super::spawnflags::{button, point_teleport, trigger};
use super::{Actor, Behaviour, Breakable, Mover, Program, Solidity};
use crate::collision::Vec3;
use crate::map::Entity;

/// A key or a flag, and the values of it that are not followed.
enum Variant {
    /// A number other than 0.
    Set(&'static str),
    Above(&'static str, f32),
    /// Any text.
    Named(&'static str),
    /// Angles other than 0 0 0.
    Turned,
    Flag(u32),
}

use Variant::{Above, Flag, Named, Set, Turned};

impl Variant {
    fn all_of(class: &str) -> &'static [Self] {
        match class {
            "trigger_teleport" => &[Set("teleportonendtouch"), Set("reorient_landmark")],
            "trigger_push" => &[Set("onlyfallingplayers"), Set("triggeronstarttouch"), Set("pushmode")],
            "trigger_momentum_push" => &[Set("increase")],
            "trigger_look" => &[Set("timeout"), Flag(trigger::LOOK_BY_VELOCITY)],
            "trigger_catapult" => &[Set("usethresholdcheck"), Set("useexactvelocity"), Set("onlyvelocitycheck")],
            "trigger_brush" => &[Set("inputfilter")],
            "func_door" | "func_door_rotating" => &[Named("chainstodoor"), Named("master")],
            "prop_door_rotating" => &[Set("spawnpos"), Named("slavename")],
            "momentary_rot_button" => &[Flag(button::USE_ACTIVATES)],
            "path_track" => &[Named("altpath")],
            "point_teleport" => &[Flag(point_teleport::TELEPORT_HOME), Flag(point_teleport::INTO_DUCK)],
            "env_entity_maker" => &[Turned],
            _ => &[],
        }
    }

    /// Those of a train change only how it moves, and so matter only if it takes along something that can be touched.
    const OF_TRAINS: [Self; 3] = [Above("orientationtype", 1.0), Set("bank"), Set("manualspeedchanges")];
    /// Any entity can be given a script file to run.
    const OF_ANY_CLASS: Self = Named("vscripts");

    fn is_in(&self, entity: &Entity) -> bool {
        match *self {
            Set(key) => entity.number(key) != 0.0,
            Above(key, usual) => entity.number(key) > usual,
            Named(key) => !entity.text(key).is_empty(),
            Turned => entity.angles() != Vec3::ZERO,
            Flag(flag) => entity.has_flag(flag),
        }
    }

    fn name(&self) -> String {
        match *self {
            Set(key) | Above(key, _) | Named(key) => key.to_owned(),
            Turned => "angles".to_owned(),
            Flag(flag) => format!("flag {flag}"),
        }
    }
}

impl Program {
    /// The names of the keys and flags of an entity that are not followed.
    pub fn unfollowed_variants(&self, entities: &[Entity], index: usize) -> Vec<String> {
        let entity = &entities[index];
        let mut variants: Vec<&Variant> = Variant::all_of(&entity.class).iter().collect();
        variants.push(&Variant::OF_ANY_CLASS);
        if matches!(entity.class.as_str(), "func_tracktrain" | "func_tanktrain")
            && let Some(train) = self.actor_of_entity[index]
            && self.can_be_touched(entities, &self.actors[train.index()])
        {
            variants.extend(&Variant::OF_TRAINS);
        }
        variants.into_iter().filter(|variant| variant.is_in(entity)).map(Variant::name).collect()
    }

    /// Errs towards yes: whether it matters to the player where an actor is, or anything that hangs from it.
    fn can_be_touched(&self, entities: &[Entity], actor: &Actor) -> bool {
        let entity = &entities[actor.entity.index()];
        let matters = match actor.behaviour {
            Behaviour::Mover(Mover { solid, .. }) | Behaviour::Breakable(Breakable { solid, .. }) => solid,
            Behaviour::Switched(Solidity::Never) => false,
            Behaviour::Switched(_) if entity.class.starts_with("prop_dynamic") => entity.number("solid") != 0.0,
            _ => !self.roles[actor.entity.index()].is_harmless(),
        };
        matters || actor.children.iter().any(|&child| self.can_be_touched(entities, &self.actors[child.index()]))
    }
}
