//! What a map needs and does not get.

use super::program::{Behaviour, ClassRole, Input, On, Program, Target};
use crate::map::scenery::is_shown;
use crate::map::{Entity, Map};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unsupported {
    pub count: usize,
    /// False only for a class that has been judged harmless.
    pub affects_run: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Support {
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
    "max_health",
    "ignite",
    "effects",
];

impl Support {
    pub(super) fn survey(map: &Map, program: &Program) -> Self {
        let mut unsupported = BTreeMap::<String, Unsupported>::new();
        let lacks_support =
            |(entity, role): &(&Entity, &ClassRole)| **role != ClassRole::Static && !is_shown(&entity.class);
        for (entity, &role) in map.entities.iter().zip(&program.roles).filter(lacks_support) {
            let listed = unsupported.entry(entity.class.clone()).or_default();
            listed.count += 1;
            listed.affects_run |= match role {
                ClassRole::Static | ClassRole::Harmless | ClassRole::NotInCss => false,
                ClassRole::PhysicsForce => moves_a_solid(entity, program),
                ClassRole::UnsupportedSolid | ClassRole::Unjudged => true,
            };
        }
        Self { unsupported, warnings: dropped_outputs(map, program), round_timers: program.round_timers.clone() }
    }
}

fn moves_a_solid(force: &Entity, program: &Program) -> bool {
    let attached = ["attach1", "attach2"]
        .into_iter()
        .filter_map(|key| program.first_named(program.symbols.find(force.text(key))?));
    attached
        .map(|actor| &program.actors[actor as usize].behaviour)
        .any(|behaviour| matches!(behaviour, Behaviour::Breakable(breakable) if breakable.solid))
}

/// The outputs to the player or to a supported entity whose event or input is not supported.
fn dropped_outputs(map: &Map, program: &Program) -> Vec<String> {
    let is_supported = |actor: &u32| !matches!(program.actors[*actor as usize].behaviour, Behaviour::Inert);
    let (mut warnings, mut reaches_supported) = (BTreeSet::new(), HashMap::new());
    for actor in &program.actors {
        let label = || map.entities[actor.entity as usize].label();
        let outputs = program.outputs[actor.outputs.clone()].iter();
        for output in outputs.filter(|output| output.input == Input::Unknown || output.on == On::Never) {
            let any_supported = || program.targets_at_start(output.target, actor.index).iter().any(is_supported);
            let matters = match output.target {
                Target::Activator | Target::Player => true,
                Target::Caller => any_supported(),
                Target::Named(pattern) => *reaches_supported.entry(pattern).or_insert_with(any_supported),
            };
            let source = output.source.to_lowercase();
            if matters && !COSMETIC.iter().any(|word| source.contains(word)) {
                warnings.insert(match output.input {
                    Input::Unknown => format!("{}: the input of `{}` is not supported", label(), output.source),
                    _ => format!("{}: nothing here fires `{}`", label(), output.source),
                });
            }
        }
    }
    warnings.into_iter().collect()
}
