//! What a map needs and does not get.

use super::program::{Actor, Behaviour, ClassRole, Input, On, Output, Program, Symbol, Target};
use crate::map::scenery::is_shown;
use crate::map::{Entity, Map};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::discriminant;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unsupported {
    pub count: usize,
    /// False only for a class that has been judged harmless.
    pub affects_run: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Support {
    /// By class. A supported class with a key or flag that is not followed is here as `CLASS with KEY`.
    pub unsupported: BTreeMap<String, Unsupported>,
    /// Outputs that are not carried out, worded for the user.
    pub warnings: Vec<String>,
    /// The timed chains that are left off unless `sv_round_timers` is 1.
    pub round_timers: Vec<String>,
}

/// Inputs and keys that change only how something looks, sounds or takes damage.
const COSMETIC: &[&str] = &[
    "render",
    "color",
    "alpha",
    "skin",
    "setanimation",
    "setdefaultanimation",
    "setplaybackrate",
    "setbodygroup",
    "shadow",
    "setdamagefilter",
    "sethudvisibility",
    "setfogcontroller",
    "hidehudhint",
    "modelscale",
    "modelindex",
    "setcamera",
    "max_health",
    "ignite",
    "effects",
];

impl Support {
    pub(super) fn survey(map: &Map, program: &Program) -> Self {
        let mut unsupported = BTreeMap::<String, Unsupported>::new();
        for (entity, &role) in map.entities.iter().zip(&program.roles) {
            if role == ClassRole::Static || is_shown(&entity.class) {
                continue;
            }
            let listed = unsupported.entry(entity.class.clone()).or_default();
            listed.count += 1;
            listed.affects_run |= match role {
                ClassRole::Static | ClassRole::Harmless | ClassRole::NotInCss => false,
                ClassRole::PhysicsForce => moves_a_solid(entity, program),
                ClassRole::UnsupportedSolid | ClassRole::Unjudged => true,
            };
        }
        for variant in unfollowed_variants(map, program) {
            let listed = unsupported.entry(variant).or_default();
            listed.count += 1;
            listed.affects_run = true;
        }
        Self { unsupported, warnings: dropped_outputs(map, program), round_timers: program.round_timers.clone() }
    }
}

/// One for each entity and each of its keys or flags that is not followed.
fn unfollowed_variants(map: &Map, program: &Program) -> Vec<String> {
    let mut variants = Vec::new();
    for (index, entity) in map.entities.iter().enumerate() {
        // Such a class is already listed as a whole.
        if matches!(program.roles[index], ClassRole::Unjudged | ClassRole::UnsupportedSolid) {
            continue;
        }
        let names = program.unfollowed_variants(&map.entities, index);
        variants.extend(names.into_iter().map(|name| format!("{} with {name}", entity.class)));
    }
    variants
}

fn moves_a_solid(force: &Entity, program: &Program) -> bool {
    let attached = ["attach1", "attach2"].into_iter().filter_map(|key| program.actor_named(force.text(key)));
    attached
        .map(|actor| &program.actors[actor.index()].behaviour)
        .any(|behaviour| matches!(behaviour, Behaviour::Breakable(breakable) if breakable.solid))
}

/// What becomes of an output at its targets.
#[derive(Clone, Copy, PartialEq)]
enum Reception {
    /// It goes to nothing that a run depends on.
    Irrelevant,
    Taken,
    Ignored,
}

/// The outputs to the player or to a supported entity whose event or input is not supported.
fn dropped_outputs(map: &Map, program: &Program) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    // Thousands of outputs can send one input to one name, which thousands of entities can have.
    let mut known = HashMap::new();
    for actor in &program.actors {
        let label = || map.entities[actor.entity.index()].label();
        for output in &program.outputs[actor.outputs.clone()] {
            let reception = match output.target {
                Target::Named(pattern) => {
                    let key = if let Input::SetKey(key) = &output.input { Some(discriminant(key)) } else { None };
                    let message = (pattern, discriminant(&output.input), key, output.look_input.is_some());
                    *known.entry(message).or_insert_with(|| reception(program, output, actor))
                }
                _ => reception(program, output, actor),
            };
            let fault = match reception {
                Reception::Ignored => format!("the input of `{}` is not supported", output.source),
                Reception::Taken if output.on == On::Never => format!("nothing here fires `{}`", output.source),
                Reception::Taken | Reception::Irrelevant => continue,
            };
            let source = output.source.to_lowercase();
            if !COSMETIC.iter().any(|word| source.contains(word)) {
                warnings.insert(format!("{}: {fault}", label()));
            }
        }
    }
    warnings.into_iter().collect()
}

fn reception(program: &Program, output: &Output, caller: &Actor) -> Reception {
    let taken_if = |is_taken| if is_taken { Reception::Taken } else { Reception::Ignored };
    match output.target {
        Target::Player => return taken_if(output.input.is_taken_by_the_player()),
        Target::Named(pattern) if pattern.text == Symbol::PLAYER => {
            return taken_if(output.input.is_taken_by_the_player());
        }
        // What a trigger sets off is the player. Elsewhere it may be a train or a door.
        Target::Activator if matches!(caller.behaviour, Behaviour::Trigger(_)) => {
            return taken_if(output.input.is_taken_by_the_player());
        }
        Target::Activator => return taken_if(output.input != Input::Unknown),
        Target::Caller | Target::Named(_) => {}
    }
    let mut reception = Reception::Irrelevant;
    for &target in program.targets_at_start(output.target, caller.index) {
        let target = &program.actors[target.index()];
        if program.roles[target.entity.index()] != ClassRole::Static {
            // A brush often shares its name with the light or sound that the input is meant for.
            if output.look_input.is_some() {
                return Reception::Irrelevant;
            }
        } else if target.behaviour.takes(&output.input) {
            return Reception::Taken;
        } else {
            reception = Reception::Ignored;
        }
    }
    reception
}
