//! Whether a run that holds could have been made by a player on the verifier's own copy of the map.

use super::verify::Fault;
use super::{Header, RecordKey};
use crate::collision::{Neighbourhood, Vec3};
use crate::files::Result;
use crate::game::{Level, Phase, Simulation, Start};
use crate::movement::{GROUND_PROBE, Surface};
use crate::settings::{Layer, PRESETS, Rules};
use std::sync::{Arc, LazyLock};

/// Why a run is not ranked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unranked {
    #[error("{0}")]
    DoesNotHold(Fault),
    #[error("it does not finish")]
    Unfinished,
    #[error("it begins with a speed of {0:.0}, and not at rest")]
    MovingStart(f32),
    #[error("it begins neither at the start of its track or stage, nor standing in that zone")]
    ForeignStart,
    #[error("its cvars are neither the defaults nor a preset's: it has {0}")]
    Cvars(String),
    #[error("the name or class that it gives the player is not this map's")]
    StartingName,
    #[error("the cvars that it says the map sets are not those of this copy of the map")]
    MapCvars,
}

/// The defaults, and each preset both under the map's cvars, as a player's config has it, and over them, as `--config` does.
static STANDARD_RULES: LazyLock<Vec<Rules>> = LazyLock::new(|| {
    let presets =
        PRESETS.iter().flat_map(|preset| [Layer::UserConfig, Layer::ConfigFlag].map(|layer| preset.rules(layer)));
    [Rules::default()].into_iter().chain(presets).collect()
});

/// `rules` are the replay's, and `key` is theirs on `level`.
pub(super) fn why_unranked(header: &Header, level: &Arc<Level>, rules: Rules, key: &RecordKey) -> Option<Unranked> {
    let start = header.start();
    if start.velocity != Vec3::ZERO {
        Some(Unranked::MovingStart(start.velocity.length()))
    } else if !are_standard(level, rules, key) {
        Some(Unranked::Cvars(key.cvars_in_words()))
    } else if !is_fair_start(level, rules, start) {
        Some(Unranked::ForeignStart)
    } else {
        None
    }
}

/// What can be told without simulating a tick. A start that is foreign to `level` is left for the simulation to explain,
/// since it may come of other zones.
pub(crate) fn unranked_by_header(header: &Header, level: &Arc<Level>) -> Result<Option<Unranked>> {
    let rules = header.rules()?;
    Ok(match why_unranked(header, level, rules, &RecordKey::new(level, rules)) {
        _ if header.outcome.is_none() => Some(Unranked::Unfinished),
        Some(Unranked::ForeignStart) if !header.is_for(level) => None,
        reason => reason,
    })
}

/// Whether they are the defaults or a preset's, with any style and with the map's own cvars.
fn are_standard(level: &Arc<Level>, rules: Rules, key: &RecordKey) -> bool {
    STANDARD_RULES.iter().any(|standard| RecordKey::new(level, standard.with_style_of(&rules)) == *key)
}

fn is_fair_start(level: &Arc<Level>, rules: Rules, start: Start) -> bool {
    let Some(own) = level.start_of(start.track, start.stage) else { return false };
    let origin = level.placement(&start).origin;
    if origin == own.origin {
        return true;
    }
    let simulation = Simulation::starting(level.clone(), rules, start);
    let timer = simulation.timer();
    let hull = simulation.player().hull();
    let below = simulation.scene(&mut Neighbourhood::default()).trace(hull, origin, origin - Vec3::Z * GROUND_PROBE);
    let is_floor = below.hit.is_some_and(|hit| simulation.rules().movement.surface(hit.normal) == Surface::Floor);
    let is_in_the_zone = timer.phase == Phase::Waiting && timer.track == start.track && timer.stage == start.stage;
    is_in_the_zone && is_floor && !below.start_solid
}
