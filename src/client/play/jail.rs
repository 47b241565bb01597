//! Old maps send a player who falls to a jail until the round ends. There are no rounds here, so that would be for good.

use super::practice::Teleporter;
use super::session::Session;
use crate::client::schedule::BetweenTicks;
use crate::client::shell::config::Config;
use crate::game::Simulation;
use crate::map::{Entity, Track, ZoneKind};
use crate::runs::Attempt;
use bevy::prelude::*;

/// What mappers call the place.
const JAIL_WORDS: [&str; 3] = ["jail", "prison", "knast"];
/// A teleport puts the player this near to its destination, or nearer.
const AT_THE_DESTINATION: f32 = 96.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, leave_the_jail.in_set(BetweenTicks).run_if(has_been_jailed));
}

fn has_been_jailed(session: Option<Res<Session>>, config: Res<Config>) -> bool {
    config.cl_nojail && session.is_some_and(|session| is_in_jail(session.simulation()))
}

/// A timed map's zones and patches say what a fall does.
fn is_in_jail(simulation: &Simulation) -> bool {
    let level = simulation.level();
    if !simulation.teleported() || level.has_zone(ZoneKind::Start, Track::MAIN) {
        return false;
    }
    let origin = simulation.player().origin;
    let targets: Vec<&str> = level
        .map()
        .entities
        .iter()
        .filter(|entity| entity.class == "trigger_teleport")
        .filter_map(|teleport| teleport.get("target"))
        .collect();
    let is_a_destination = |entity: &Entity| targets.iter().any(|target| target.eq_ignore_ascii_case(entity.name()));
    let mut nearby = level.map().entities.iter().filter(|entity| entity.origin().distance(origin) < AT_THE_DESTINATION);
    nearby.any(|entity| names_a_jail(entity.name()) && is_a_destination(entity))
}

fn names_a_jail(name: &str) -> bool {
    let name = name.to_lowercase();
    // A cellar is no cell.
    let is_a_cell = name.split(|letter: char| !letter.is_alphabetic()).any(|word| matches!(word, "cell" | "cells"));
    is_a_cell || JAIL_WORDS.iter().any(|word| name.contains(word))
}

fn leave_the_jail(mut player: Teleporter) {
    player.teleport(Attempt::restart);
    player.notices.flash("Back to the start, and not to this map's jail");
}
