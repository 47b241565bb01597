//! Finds the timed chains with which maps end a round, such as a jail teleport switched on after three minutes.

use super::{Actor, Behaviour, Effect, Input, Key, Mover, MoverKind, On, Output, Program, Symbol, Target, Trigger};
use crate::collision::{ActorId, Vec3};
use crate::map::Map;
use crate::movement::STANDING_HULL;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

/// A trigger that a timer switches at least this often, away from every spawn, is an obstacle and not a round's end.
const LONGEST_OBSTACLE_CYCLE: f32 = 20.0;
/// What comes this long after a touch is the round's end, and not an answer to the touch.
pub const LONG_AFTER_A_TOUCH: f32 = 30.0;

/// How long a chain of outputs has taken to come to one of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Timing {
    /// These three are for a chain that starts by itself.
    AtOnce,
    Delayed,
    ShortCycle,
    LongAfterTouch,
}

/// An output, by index, and the actor that fires it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    output: usize,
    actor: ActorId,
}

/// What an output sends, and to whom. Many outputs can send the same, and it is enough to follow one of them.
#[derive(PartialEq, Eq, Hash)]
struct Message {
    target: Target,
    /// The sender, if it is also the target.
    caller: Option<ActorId>,
    input: std::mem::Discriminant<Input>,
    /// The number of a `FireUser`, or 0.
    user: u32,
}

/// Where the chains that a touch sets off lead.
struct TouchChains {
    /// The links at which a chain first passes [`LONG_AFTER_A_TOUCH`].
    late: Vec<Link>,
    /// By output, whether a chain reaches it sooner than that.
    prompt: Vec<bool>,
}

/// Marks the outputs at which a chain that starts by itself, or long after a touch, would move or kill the player.
pub fn mark(program: &mut Program, map: &Map, spawns: &[Vec3]) {
    let TouchChains { late, prompt } = follow_touches(program);
    let starts_by_itself = |actor: &&Actor| match actor.behaviour {
        Behaviour::Auto | Behaviour::Relay { .. } => true,
        Behaviour::Timer(_) => actor.starts_enabled,
        _ => false,
    };
    let roots =
        program.actors.iter().filter(starts_by_itself).flat_map(|actor| links_after(program, actor.index, None));
    let mut pending: Vec<(Link, Timing)> =
        roots.map(|link| (link, timing_after(program, link, Timing::AtOnce))).collect();
    pending.extend(late.into_iter().map(|link| (link, Timing::LongAfterTouch)));
    let mut seen = HashSet::new();
    let mut harm_of = HashMap::new();
    let mut marked = Vec::new();
    while let Some((link, timing)) = pending.pop() {
        let output = &program.outputs[link.output];
        // A door or a timer forgets who set it off, so one that also answers a touch at once cannot be told apart.
        let forgets = matches!(program.actors[link.actor.index()].behaviour, Behaviour::Mover(_) | Behaviour::Timer(_));
        let may_answer_a_touch = timing == Timing::LongAfterTouch && forgets && prompt[link.output];
        let is_new = seen.insert((link.output, timing));
        if !is_new || may_answer_a_touch {
            continue;
        }
        let harms_by_targets = *harm_of.entry((message(program, link), timing)).or_insert_with(|| {
            pending.extend(next_links(program, link).map(|next| (next, timing_after(program, next, timing))));
            sets_off_harm(program, link, timing, spawns)
        });
        if timing != Timing::AtOnce && (harms_by_targets || harms_directly(output)) {
            marked.push(link);
        }
    }
    marked.sort_unstable();
    marked.dedup();
    for Link { output, actor } in marked {
        let entity = &map.entities[program.actors[actor.index()].entity.index()];
        program.round_timers.push(format!("{}: {}", entity.label(), program.outputs[output].source));
        program.outputs[output].ends_round = true;
    }
}

/// Follows each touch by its quickest way.
fn follow_touches(program: &Program) -> TouchChains {
    let is_touched = |actor: &&Actor| match &actor.behaviour {
        Behaviour::Mover(Mover { kind: MoverKind::Door(door), .. }) => door.by_touch || door.by_use,
        behaviour => matches!(behaviour, Behaviour::Trigger(_)),
    };
    // The bits of floats that are not negative sort as the floats do.
    let arriving = |link: Link, after: f32| Reverse(((after + seconds_taken(program, link)).to_bits(), link));
    let links_of = |actor: &Actor| actor.outputs.clone().zip(std::iter::repeat(actor.index));
    let roots = program.actors.iter().filter(is_touched).flat_map(links_of);
    let mut soonest: BinaryHeap<_> = roots.map(|(output, actor)| arriving(Link { output, actor }, 0.0)).collect();
    let mut late = Vec::new();
    let mut prompt = vec![false; program.outputs.len()];
    let mut sent = HashSet::new();
    while let Some(Reverse((bits, link))) = soonest.pop() {
        let seconds = f32::from_bits(bits);
        if prompt[link.output] {
            continue;
        } else if seconds >= LONG_AFTER_A_TOUCH {
            late.push(link);
        } else {
            prompt[link.output] = true;
            if sent.insert(message(program, link)) {
                soonest.extend(next_links(program, link).map(|next| arriving(next, seconds)));
            }
        }
    }
    TouchChains { late, prompt }
}

/// From the input that sets an actor off until one of its outputs is delivered.
fn seconds_taken(program: &Program, link: Link) -> f32 {
    let output = &program.outputs[link.output];
    let own = match (&program.actors[link.actor.index()].behaviour, &output.on) {
        (Behaviour::Timer(timer), _) => timer.random.map_or(timer.seconds, |(shortest, _)| shortest),
        (Behaviour::Mover(mover), On::FullyOpen | On::FullyClosed | On::In | On::Out) => mover.seconds_to_travel(),
        _ => 0.0,
    };
    own.max(0.0) + output.delay
}

fn message(program: &Program, link: Link) -> Message {
    let output = &program.outputs[link.output];
    let user = if let Input::FireUser(number) = output.input { number } else { 0 };
    let caller = if output.target == Target::Caller { Some(link.actor) } else { None };
    Message { target: output.target, caller, input: std::mem::discriminant(&output.input), user }
}

fn next_links(program: &Program, link: Link) -> impl Iterator<Item = Link> + '_ {
    let output = &program.outputs[link.output];
    let targets = program.targets_at_start(output.target, link.actor);
    targets.iter().flat_map(move |&target| links_after(program, target, Some(&output.input)))
}

/// What an actor that got `input`, or none at the map's start, can go on to fire with nobody touching it.
fn links_after<'p>(program: &'p Program, actor: ActorId, input: Option<&'p Input>) -> impl Iterator<Item = Link> + 'p {
    let Actor { behaviour, outputs, .. } = &program.actors[actor.index()];
    let can_follow = move |output: &usize| match (input, &program.outputs[*output].on) {
        (Some(Input::FireUser(fired)), On::User(number)) => fired == number,
        (Some(Input::FireUser(_) | Input::Disable | Input::Kill | Input::CancelPending), _) | (_, On::User(_)) => false,
        (None, On::Trigger) => false,
        (Some(input), On::Trigger) => *input == Input::Trigger && matches!(behaviour, Behaviour::Relay { .. }),
        (Some(input), On::Use) => *input == Input::Use,
        (Some(input), On::Touching | On::NotTouching) => *input == Input::TouchTest,
        (Some(input), On::PlayerInZone | On::PlayerOutZone | On::PlayersInCount | On::PlayersOutCount) => {
            *input == Input::CountPlayersInZone
        }
        _ => !matches!(behaviour, Behaviour::Trigger(_)),
    };
    outputs.clone().filter(can_follow).map(move |output| Link { output, actor })
}

fn timing_after(program: &Program, link: Link, timing: Timing) -> Timing {
    let delay = program.outputs[link.output].delay;
    match &program.actors[link.actor.index()].behaviour {
        _ if timing == Timing::LongAfterTouch => timing,
        Behaviour::Timer(timer) => {
            let period = timer.random.map_or(timer.seconds, |(_, longest)| longest);
            if period + delay <= LONGEST_OBSTACLE_CYCLE { Timing::ShortCycle } else { Timing::Delayed }
        }
        _ if delay > LONGEST_OBSTACLE_CYCLE => Timing::Delayed,
        _ if timing != Timing::AtOnce => timing,
        Behaviour::Mover(_) => Timing::Delayed,
        _ if delay > 0.0 => Timing::Delayed,
        _ => timing,
    }
}

fn is_player(target: Target) -> bool {
    match target {
        Target::Named(pattern) => pattern.text == Symbol::PLAYER,
        target => target != Target::Caller,
    }
}

fn harms_directly(output: &Output) -> bool {
    matches!(output.input, Input::SetKey(Key::Origin(_) | Key::Health(_)) | Input::SetHealth)
        && is_player(output.target)
}

/// Whether an output switches on or spawns a teleport or a hurt, or teleports the player through a `point_teleport`.
fn sets_off_harm(program: &Program, link: Link, timing: Timing, spawns: &[Vec3]) -> bool {
    let output = &program.outputs[link.output];
    let actors_of =
        |target| program.targets_at_start(target, link.actor).iter().map(|&actor| &program.actors[actor.index()]);
    let removes_players = |actor: &Actor| {
        let at_a_spawn = || spawns.iter().any(|&spawn| actor.bounds.overlaps(&STANDING_HULL.at(spawn)));
        let is_dangerous = match actor.behaviour {
            Behaviour::Trigger(Trigger { effect: Effect::Hurt, amount, .. }) => amount > 0.0,
            Behaviour::Trigger(Trigger { effect, .. }) => matches!(effect, Effect::Teleport(_)),
            _ => false,
        };
        is_dangerous && (timing != Timing::ShortCycle || at_a_spawn())
    };
    actors_of(output.target).any(|target| match (&output.input, &target.behaviour) {
        // A touch that switches a teleport off for a while must be able to switch it back on.
        (Input::Enable | Input::Toggle, _) if timing == Timing::LongAfterTouch && target.starts_enabled => false,
        (Input::Enable | Input::Toggle, _) => removes_players(target),
        (Input::Teleport, Behaviour::PointTeleport(moved)) => is_player(*moved),
        (Input::ForceSpawn, Behaviour::Template { members, .. }) => {
            members.iter().flat_map(|&member| actors_of(Target::Named(member))).any(removes_players)
        }
        _ => false,
    })
}
