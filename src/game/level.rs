//! The parts of a map that never change while it is played. Simulations share one.

use super::entities::Entities;
use super::program::{Behaviour, Input, Program, Symbol, TeleportLink};
use super::spawn::{self, Placement, Starts};
use super::{Start, Support, course, zones};
use crate::collision::{ActorId, Contents, Neighbourhood, Part, Scene, SolidId, Vec3, World};
use crate::files::{Error, Result};
use crate::map::{Format, Map, Track, Zone, ZoneKind};
use crate::settings::{RuleChange, Rules};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A map made ready to play.
pub struct Level {
    map: Map,
    world: World,
    zones: Vec<Zone>,
    pub(super) starts: Starts,
    support: Support,
    course_id: OnceLock<String>,
    /// For each of the world's last parts, which are the zones' pieces, the trigger whose shape it has.
    zone_triggers: Vec<Option<ActorId>>,
    pub(super) program: Program,
    /// As they are before the map starts.
    pub(super) entities: Entities,
    pub(super) cvars: Vec<RuleChange>,
    pub(super) has_liquid: bool,
    pub(super) has_ladders: bool,
}

#[doc(hidden)]
impl Level {
    pub fn new(map: Map) -> Arc<Self> {
        super::zone_fit::level_with_fitting_zones(map, Self::build)
    }

    /// For adding warnings to a level that has just been built, and is not yet shared.
    pub(super) fn map_mut(level: &mut Arc<Self>) -> &mut Map {
        &mut Arc::get_mut(level).expect("the level has only just been built").map
    }

    fn build(mut map: Map) -> Arc<Self> {
        let portals = super::program::portal_parts(&map.entities);
        map.parts.extend(portals);
        let (zones, pieces) = zones::resolve(&map, &map.parts, &map.zones);
        let mut spawns: Vec<Vec3> = spawn::spawn_entities(&map.entities).map(|spawn| spawn.origin).collect();
        for zone in &zones {
            if matches!(zone.kind, ZoneKind::Start | ZoneKind::Stage) {
                spawns.push(zone.bounds.floor_centre());
            }
        }
        let program = Program::compile(&map, &zones, &spawns);
        let support = Support::survey(&map, &program);

        let mut parts = std::mem::take(&mut map.parts);
        for part in &mut parts {
            let Some(entity) = part.entity.map(|entity| entity.index()) else { continue };
            let behaviour = program.actor_of_entity[entity]
                .map_or(&Behaviour::Inert, |actor| &program.actors[actor.index()].behaviour);
            part.contents = behaviour.contents(&map.entities[entity], program.roles[entity], part.contents);
        }
        let zone_triggers = pieces.iter().map(|piece| program.actor_of_entity[piece.entity?.index()]).collect();
        parts.extend(pieces.into_iter().map(|piece| piece.part));
        let has = |contents| parts.iter().any(|part| part.contents.intersects(contents));
        let has_liquid = has(Contents::LIQUID);
        let has_ladders = has(Contents::LADDER);
        let world = World::new(parts, |entity| program.actor_of_entity[entity.index()]);

        let entities = Entities::new(&program, &world, &map);
        let cvars = read_cvars(&mut map);
        let mut level = Self {
            map,
            world,
            zones,
            starts: Starts::default(),
            support,
            course_id: OnceLock::new(),
            zone_triggers,
            program,
            entities,
            cvars,
            has_liquid,
            has_ladders,
        };
        level.starts = Starts(level.find_starts());
        Arc::new(level)
    }

    fn find_starts(&self) -> BTreeMap<(Track, u32), Placement> {
        let mut starts = BTreeMap::new();
        let near = &mut Neighbourhood::default();
        let scene = &mut self.scene_at_start(near);
        let entities = &self.map.entities;
        let custom_spawns = self.zones.iter().rev().filter(|zone| zone.kind == ZoneKind::CustomSpawn);
        let custom_spawns: BTreeMap<Track, Vec3> = custom_spawns.map(|zone| (zone.track, zone.bounds.min)).collect();
        for (index, zone) in (0..).zip(&self.zones) {
            let (stage, destination) = match zone.kind {
                ZoneKind::Start => (1, custom_spawns.get(&zone.track).copied().or(zone.destination)),
                ZoneKind::Stage if zone.number > 1 => (zone.number, zone.destination),
                _ => continue,
            };
            let zone = Zone { destination, ..zone.clone() };
            starts
                .entry((zone.track, stage))
                .or_insert_with(|| spawn::in_zone(scene, index, &zone, entities, stage > 1));
        }
        starts.entry((Track::MAIN, 1)).or_insert_with(|| {
            let first = spawn::first_free(scene, entities);
            let origin = custom_spawns.get(&Track::MAIN).copied().unwrap_or(first.origin);
            Placement { origin: spawn::lifted_clear(scene, origin), ..first }
        });
        starts
    }

    /// The map as loaded. Its parts have moved into the [`world`](Self::world).
    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world with every entity where the map put it.
    pub fn scene_at_start<'a>(&'a self, near: &'a mut Neighbourhood) -> Scene<'a> {
        Scene { world: &self.world, bodies: &self.entities.bodies, near }
    }

    /// From the zone file or the map's entities, each with the bounds of its real shape.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    pub fn support(&self) -> &Support {
        &self.support
    }

    /// Names the course: all that can change how a run goes. Records, replays and boards compare it.
    pub fn course_id(&self) -> &str {
        self.course_id.get_or_init(|| course::course_id(self))
    }

    /// Each convex piece of a zone, whose `id` is the zone's index, with the actor whose shape it has.
    pub(super) fn zone_pieces(&self) -> impl Iterator<Item = (&Part, Option<ActorId>)> {
        let first_piece = self.world.parts().len() - self.zone_triggers.len();
        self.world.parts()[first_piece..].iter().zip(self.zone_triggers.iter().copied())
    }

    /// The actor whose shape a solid of a zone has.
    pub(super) fn trigger_of_zone_solid(&self, solid: SolidId) -> Option<ActorId> {
        let first_piece = self.world.parts().len() - self.zone_triggers.len();
        self.zone_triggers[self.world.part_index_of(solid).checked_sub(first_piece)?]
    }

    pub fn spawn(&self) -> Placement {
        self.starts.spawn()
    }

    /// Where a stage begins, if the track has it. A track's start is its stage 1.
    pub fn start_of(&self, track: Track, stage: u32) -> Option<Placement> {
        self.starts.of(track, stage)
    }

    /// Fails, and says why, if the level has no such track or stage.
    pub(crate) fn check_has_start(&self, track: Track, stage: u32) -> Result<()> {
        if self.start_of(track, stage).is_some() {
            Ok(())
        } else if self.start_of(track, 1).is_some() {
            Err(Error::new(format!("there is no stage {stage}")))
        } else {
            Err(Error::new(format!("there is no bonus {track}")))
        }
    }

    /// Where a simulation with this start puts the player.
    pub fn placement(&self, start: &Start) -> Placement {
        start.placement.or(self.start_of(start.track, start.stage)).unwrap_or(self.spawn())
    }

    /// `rules` with the map's own cvars laid over those that are not pinned.
    pub fn rules_at_start(&self, mut rules: Rules) -> Rules {
        for &change in &self.cvars {
            rules.suggest(change);
        }
        rules
    }

    /// Whatever the map needs and does not get, but for decoration, worded for the user.
    pub fn warnings(&self) -> impl Iterator<Item = String> + '_ {
        let mut warnings = self.map.warnings.clone();
        for (class, listed) in &self.support.unsupported {
            if listed.affects_run {
                warnings.push(format!("`{class}` is not supported and may affect a run ({} in the map)", listed.count));
            }
        }
        warnings.extend_from_slice(&self.support.warnings);
        for chain in &self.support.round_timers {
            warnings.push(format!("a round timer is left off (see sv_round_timers): {chain}"));
        }
        warnings.into_iter()
    }

    /// The main track, 0, and each bonus that has a start.
    pub fn tracks(&self) -> impl Iterator<Item = Track> + '_ {
        self.starts.0.keys().filter(|(_, stage)| *stage == 1).map(|(track, _)| *track)
    }

    /// A track's stage numbers in order. A linear track has only stage 1.
    pub fn stages(&self, track: Track) -> impl DoubleEndedIterator<Item = u32> + '_ {
        self.starts.0.range((track, 0)..=(track, u32::MAX)).map(|((_, stage), _)| *stage)
    }

    pub fn has_zone(&self, kind: ZoneKind, track: Track) -> bool {
        self.zones.iter().any(|zone| zone.kind == kind && zone.track == track)
    }

    /// The words of an [`Event::Text`](super::Event::Text).
    pub fn text(&self, id: u32) -> &str {
        self.program.symbols.text(Symbol(id))
    }

    pub fn teleport_links(&self) -> impl Iterator<Item = TeleportLink> + '_ {
        self.program.teleport_links()
    }

    /// Every change of cvar that the map's logic can make.
    pub(crate) fn scripted_changes(&self) -> impl Iterator<Item = RuleChange> + '_ {
        let changes = self.program.outputs.iter().filter_map(|output| match &output.input {
            Input::Command(command) => Some(&command.changes),
            _ => None,
        });
        changes.flatten().copied()
    }
}

/// The cvars that a map sets. One that cannot be read becomes a warning of the map.
fn read_cvars(map: &mut Map) -> Vec<RuleChange> {
    // A server's patch may give any value, which the engine clamps. A RON map's author is told of a wrong one.
    let parse = if map.format == Format::Ron { RuleChange::parse } else { RuleChange::parse_clamped };
    let mut cvars = Vec::new();
    for (name, value) in &map.cvars {
        match parse(name, value) {
            Ok(change) => cvars.push(change),
            Err(fault) => {
                let reason = fault.to_string().replace("\n  ", "; ");
                map.warnings.push(format!("a cvar of the map is left out: {reason}"));
            }
        }
    }
    cvars
}
