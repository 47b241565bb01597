//! Whether zones that may have been drawn on another build of a map fit this one, as it is when a player starts on it.

use super::{Level, Simulation, on_foot};
use crate::collision::{Bounds, Hull, Neighbourhood, Scene, Vec3};
use crate::map::{Map, Track, Zone, ZoneKind, ZoneOrigin, ZoneSet};
use crate::movement::Surface;
use crate::settings::Rules;
use std::path::Path;
use std::sync::Arc;

/// A player, ducked: a start zone may be drawn low.
const PROBE: Hull = Hull::upright(32.0, 45.0);
/// Zones are drawn by hand, and some float a little above their floor.
const DEEPEST_FLOOR: f32 = 64.0;
/// The floor is looked for at this many places along each side, from each of as many heights.
const PROBES: u8 = 5;

/// Makes a level of a map with exactly the zones that the map has.
type Build = fn(Map) -> Arc<Level>;

/// The level with those of the map's zones that fit it, and a word to the player about the rest.
pub(super) fn level_with_fitting_zones(mut map: Map, build: Build) -> Arc<Level> {
    match std::mem::take(&mut map.zone_origin) {
        ZoneOrigin::Settled => build(map),
        ZoneOrigin::ZoneList(file) => with_zone_list(map, &file, build),
        ZoneOrigin::TimerFile(file) => with_timer_file(map, &file, build),
        ZoneOrigin::Library(sets) => with_best_set(map, &sets, build),
    }
}

/// A list is made for one map, and is how the player has the last word. So it is used as it is.
fn with_zone_list(map: Map, file: &Path, build: Build) -> Arc<Level> {
    let mut level = build(map);
    let walkable_ends = on_foot::walkable_ends(&level, |_| true);
    let walk = walkable_ends.first().map(|&end| walkable_end_note(&level.zones()[end]));
    if let Some(why) = misfit(&level).or(walk) {
        Level::map_mut(&mut level).warnings.push(other_build_note(file, &why));
    }
    level
}

/// The player has named the file, so only what would give a false time is taken out of it.
fn with_timer_file(map: Map, file: &Path, build: Build) -> Arc<Level> {
    let level = build(map.clone());
    let mut notes = Vec::new();
    if let Some(why) = misfit(&level) {
        notes.push(other_build_note(file, &why));
    }
    let walkable_ends = on_foot::walkable_ends(&level, |_| true);
    notes.extend(walkable_ends.iter().map(|&end| no_finish_note(&level.zones()[end], &file.display().to_string())));
    with_notes(without_ends(level, &walkable_ends, map, build), notes)
}

/// The first set that can time a run here. With none, the map's own zone triggers are left, if it has any.
fn with_best_set(mut map: Map, sets: &[ZoneSet], build: Build) -> Arc<Level> {
    let mut notes = Vec::new();
    for set in sets {
        let level = build(with_zones_of(set, map.clone()));
        match walkable_ends_of_set(&level, set) {
            Ok(ends) => {
                notes.extend(ends.iter().map(|&end| no_finish_note(&level.zones()[end], &set.from)));
                return with_notes(without_ends(level, &ends, with_zones_of(set, map), build), notes);
            }
            Err(why) => notes.push(format!("the zones from {} do not fit this map: {why}", set.from)),
        }
    }
    map.zones.clear();
    with_notes(build(map), notes)
}

fn with_zones_of(set: &ZoneSet, mut map: Map) -> Map {
    map.zones.clone_from(&set.zones);
    map.zones_from = Some(set.from.clone());
    map.warnings.extend(set.faults.iter().map(|fault| format!("{}: {fault}", set.from)));
    map
}

/// The ends that the set is used without, or why it cannot be used at all.
fn walkable_ends_of_set(level: &Arc<Level>, set: &ZoneSet) -> Result<Vec<usize>, String> {
    if !set.can_time_a_run() {
        return Err("their main track lacks a start or an end".into());
    }
    if !set.is_for_listed_build
        && let Some(why) = misfit(level)
    {
        return Err(why);
    }
    // The list may name another build than its publishers play, so even their main end is checked. Their bonuses are
    // taken on trust, since some are mazes and climbs, and so is an end that counts only after a track's stages.
    let is_linear = level.stages(Track::MAIN).count() == 1;
    let ends = on_foot::walkable_ends(level, |track| !set.is_for_listed_build || (track.is_main() && is_linear));
    let is_main_end = |zone: &Zone| zone.kind == ZoneKind::End && zone.track.is_main();
    let is_finish = |(index, zone)| is_main_end(zone) && !ends.contains(&index);
    if !ends.is_empty() && !level.zones().iter().enumerate().any(is_finish) {
        return Err("their end can be reached from the start on foot".into());
    }
    Ok(ends)
}

/// `level`, made again from `map` if it has to lose some of its zones.
fn without_ends(level: Arc<Level>, ends: &[usize], mut map: Map, build: Build) -> Arc<Level> {
    if ends.is_empty() {
        return level;
    }
    let kept = level.zones().iter().enumerate().filter(|(index, _)| !ends.contains(index));
    map.zones = kept.map(|(_, zone)| zone.clone()).collect();
    drop(level);
    build(map)
}

fn with_notes(mut level: Arc<Level>, notes: Vec<String>) -> Arc<Level> {
    for note in notes {
        Level::map_mut(&mut level).tell_the_player(note);
    }
    level
}

fn other_build_note(file: &Path, why: &str) -> String {
    format!("the zones of {} may be for another build of this map: {why}", file.display())
}

fn walkable_end_note(end: &Zone) -> String {
    let Vec3 { x, y, z } = end.bounds.floor_centre().round() + 0.0;
    format!("the end at {x},{y},{z} can be reached from the start on foot")
}

fn no_finish_note(end: &Zone, source: &str) -> String {
    format!("in the zones from {source}, {}, so it is no finish", walkable_end_note(end))
}

/// What shows that the level's zones are for another build, if anything does.
fn misfit(level: &Arc<Level>) -> Option<String> {
    let map = level.map();
    let lacks_trigger = |zone: &&Zone| {
        zone.target.as_ref().is_some_and(|target| !map.entities.iter().any(|entity| target.names(entity)))
    };
    if let Some(zone) = map.zones.iter().find(lacks_trigger) {
        return Some(format!("it has no trigger for their {} zone", zone.kind.name()));
    }
    if !level.has_zone(ZoneKind::Start, Track::MAIN) {
        return None;
    }
    let simulation = Simulation::new(level.clone(), Rules::default());
    let near = &mut Neighbourhood::default();
    let scene = &mut simulation.scene(near);
    let mut starts = level.zones().iter().filter(|zone| zone.kind == ZoneKind::Start && zone.track.is_main());
    let can_stand = starts.any(|start| has_floor(scene, simulation.rules(), start.bounds));
    if can_stand { None } else { Some("their start has no floor".into()) }
}

fn has_floor(scene: &mut Scene, rules: &Rules, zone: Bounds) -> bool {
    let shares = || (0..PROBES).map(|step| (f32::from(step) + 0.5) / f32::from(PROBES));
    let mut places = shares().flat_map(|x| shares().flat_map(move |y| shares().map(move |z| Vec3::new(x, y, z))));
    places.any(|share| {
        let from = zone.min + zone.size() * share + Vec3::Z;
        let trace = scene.trace(PROBE, from, from.with_z(zone.min.z - DEEPEST_FLOOR));
        !trace.start_solid && trace.hit.is_some_and(|hit| rules.movement.surface(hit.normal) == Surface::Floor)
    })
}
