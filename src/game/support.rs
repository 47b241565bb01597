//! What a map needs and does not get.

use super::program::{Behaviour, ClassRole, FilterTest, Input, On, Program, Target, class_role};
use crate::map::Map;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unsupported {
    pub count: usize,
    /// Whether one is a trigger, a solid or the target of an output. Otherwise it is decoration.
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
        let mut wired = vec![false; map.entities.len()];
        let mut mark =
            |entities: &mut dyn Iterator<Item = u32>| entities.for_each(|entity| wired[entity as usize] = true);
        let mut warnings = BTreeSet::new();
        let is_supported = |actor: u32| !matches!(program.actors[actor as usize].behaviour, Behaviour::Inert);
        for (index, actor) in (0..).zip(&program.actors) {
            let label = || map.entities[actor.entity as usize].label();
            for output in &program.outputs[actor.outputs.clone()] {
                let targets = program.targets_at_start(output.target, index);
                let on_player = matches!(output.target, Target::Activator | Target::Player);
                let matters = on_player || targets.iter().any(|&target| is_supported(target));
                let source = output.source.to_lowercase();
                if matters && !COSMETIC.iter().any(|word| source.contains(word)) {
                    if output.input == Input::Unknown {
                        warnings.insert(format!("{}: the input of `{}` is not supported", label(), output.source));
                    } else if output.on == On::Never {
                        warnings.insert(format!("{}: nothing here fires `{}`", label(), output.source));
                    }
                }
                mark(&mut targets.iter().map(|&target| program.actors[target as usize].entity));
            }
            let filters = match &actor.behaviour {
                Behaviour::Trigger(trigger) => std::slice::from_ref(&trigger.filter),
                Behaviour::Filter { test: FilterTest::All(members) | FilterTest::Any(members), .. } => members,
                _ => &[],
            };
            mark(
                &mut filters
                    .iter()
                    .filter_map(|&name| program.first_named(name))
                    .map(|filter| program.actors[filter as usize].entity),
            );
        }
        mark(&mut map.parts.iter().filter_map(|part| part.entity));

        let mut unsupported = BTreeMap::<String, Unsupported>::new();
        for (index, entity) in (0..).zip(&map.entities) {
            let role = class_role(&entity.class);
            if role != ClassRole::Static && !program.actor_of_entity[index as usize].is_some_and(is_supported) {
                let listed = unsupported.entry(entity.class.clone()).or_default();
                listed.count += 1;
                listed.affects_run |=
                    role == ClassRole::Other && (wired[index as usize] || entity.class.starts_with("trigger_"));
            }
        }
        Self { unsupported, warnings: warnings.into_iter().collect(), round_timers: program.round_timers.clone() }
    }
}
