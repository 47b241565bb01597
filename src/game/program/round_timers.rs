//! Finds the timed chains with which maps end a round, such as a jail teleport switched on after three minutes.

use super::{Behaviour, Effect, Input, Key, On, Output, Program, Target, Trigger};
use crate::collision::Vec3;
use crate::map::Map;
use crate::movement::STANDING_HULL;
use std::collections::HashSet;

/// A trigger that a timer switches at least this often, away from every spawn, is an obstacle and not a round's end.
const LONGEST_OBSTACLE_CYCLE: f32 = 20.0;

/// How long a chain of outputs that no player started has taken to reach an actor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Timing {
    AtOnce,
    Delayed,
    ShortCycle,
}

/// Follows every chain that starts by itself, and marks the outputs at which one would move or kill the player.
pub fn mark(program: &mut Program, map: &Map, spawns: &[Vec3]) {
    let starts_by_itself = |actor: &super::Actor| match actor.behaviour {
        Behaviour::Auto | Behaviour::Relay { .. } => true,
        Behaviour::Timer(_) => Behaviour::starts_enabled(&map.entities[actor.entity as usize]),
        _ => false,
    };
    let roots = (0..).zip(&program.actors).filter(|(_, actor)| starts_by_itself(actor));
    let mut pending: Vec<(u32, Option<Input>, Timing)> =
        roots.map(|(index, _)| (index, None, Timing::AtOnce)).collect();
    let (mut seen, mut sent) = (HashSet::new(), HashSet::new());
    while let Some((actor, input, timing)) = pending.pop() {
        let behaviour = program.actors[actor as usize].behaviour.clone();
        for index in program.actors[actor as usize].outputs.clone() {
            let output = &program.outputs[index];
            let timing = timing_after(&behaviour, output, timing);
            if !can_follow(&behaviour, input.as_ref(), &output.on) || !seen.insert((index, timing)) {
                continue;
            }
            let targets = program.targets_at_start(output.target, actor);
            // Many outputs can send the same input to the same many targets, and following one of them is enough.
            let user = if let Input::FireUser(number) = output.input { number } else { 0 };
            let caller = (output.target == Target::Caller).then_some(actor);
            if sent.insert((output.target, caller, std::mem::discriminant(&output.input), user, timing)) {
                pending.extend(targets.iter().map(|&target| (target, Some(output.input.clone()), timing)));
            }
            if timing != Timing::AtOnce && !output.ends_round && is_harmful(program, output, &targets, timing, spawns) {
                let entity = &map.entities[program.actors[actor as usize].entity as usize];
                program.round_timers.push(format!("{}: {}", entity.label(), output.source));
                program.outputs[index].ends_round = true;
            }
        }
    }
}

fn timing_after(behaviour: &Behaviour, output: &Output, timing: Timing) -> Timing {
    match behaviour {
        Behaviour::Timer(timer) => {
            let period = timer.random.map_or(timer.seconds, |(_, longest)| longest);
            let is_short = period + output.delay <= LONGEST_OBSTACLE_CYCLE;
            if is_short { Timing::ShortCycle } else { Timing::Delayed }
        }
        _ if output.delay > LONGEST_OBSTACLE_CYCLE => Timing::Delayed,
        _ if timing != Timing::AtOnce => timing,
        Behaviour::Mover(_) => Timing::Delayed,
        _ if output.delay > 0.0 => Timing::Delayed,
        _ => timing,
    }
}

/// Whether an actor that got `input`, or none at the map's start, can go on to fire `on` with nobody touching it.
fn can_follow(behaviour: &Behaviour, input: Option<&Input>, on: &On) -> bool {
    match (input, on) {
        (Some(Input::FireUser(fired)), On::User(number)) => fired == number,
        (Some(Input::FireUser(_) | Input::Disable | Input::Kill | Input::CancelPending), _) | (_, On::User(_)) => false,
        (None, On::Trigger) => false,
        (Some(input), On::Trigger) => *input == Input::Trigger && matches!(behaviour, Behaviour::Relay { .. }),
        _ => !matches!(behaviour, Behaviour::Trigger(_)),
    }
}

fn is_harmful(program: &Program, output: &Output, targets: &[u32], timing: Timing, spawns: &[Vec3]) -> bool {
    let removes_players = |actor: u32| {
        let actor = &program.actors[actor as usize];
        let at_a_spawn = || spawns.iter().any(|&spawn| actor.bounds.overlaps(&STANDING_HULL.at(spawn)));
        let is_dangerous = match actor.behaviour {
            Behaviour::Trigger(Trigger { effect: Effect::Hurt, amount, .. }) => amount > 0.0,
            Behaviour::Trigger(Trigger { effect, .. }) => matches!(effect, Effect::Teleport { .. }),
            _ => false,
        };
        is_dangerous && (timing == Timing::Delayed || at_a_spawn())
    };
    let is_player = |target: Target| match target {
        Target::Named(pattern) => pattern.text == super::Symbol::PLAYER,
        target => target != Target::Caller,
    };
    let any_target = |test: &dyn Fn(&Behaviour) -> bool| {
        targets.iter().any(|&target| test(&program.actors[target as usize].behaviour))
    };
    match output.input {
        Input::Enable | Input::Toggle => targets.iter().any(|&target| removes_players(target)),
        Input::SetKey(Key::Origin(_) | Key::Health(_)) | Input::SetHealth => is_player(output.target),
        Input::Teleport => {
            any_target(&|behaviour| matches!(behaviour, Behaviour::PointTeleport(target) if is_player(*target)))
        }
        Input::ForceSpawn => any_target(&|behaviour| match behaviour {
            Behaviour::Template { members, .. } => members
                .iter()
                .flat_map(|&member| program.targets_at_start(Target::Named(member), 0))
                .any(removes_players),
            _ => false,
        }),
        _ => false,
    }
}
