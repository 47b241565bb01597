//! Finding the triggers and zones that the player met in a tick.

use super::Level;
use super::entities::{Entities, TouchedTriggers};
use super::state::{Game, MOST_ZONES, State};
use super::zone_effects::ZoneSpans;
use crate::collision::{Contents, Scene, SolidId, Span, Vec3};
use crate::map::{Zone, ZoneKind};
use crate::movement::GROUND_PROBE;
use arrayvec::ArrayVec;

impl Game<'_> {
    pub fn touch_triggers_and_zones(&mut self) {
        let mut triggers = TouchedTriggers::default();
        let mut zones = ZoneSpans::new();
        self.collect(self.state.avatar.report.start_origin, &mut triggers, &mut zones);
        if self.state.avatar.rules.movement.rng_fix {
            self.collect_along_the_path(&mut triggers);
        }
        self.touch_zones(&zones);
        if !self.state.avatar.was_sent_back {
            self.run_logic(|logic| logic.touch_triggers(&triggers));
        }
    }

    /// Enters the zones at a place that the player has just been teleported to, as of the end of the tick.
    pub fn touch_zones_in_place(&mut self) {
        self.state.avatar.was_sent_back = false;
        let mut zones = ZoneSpans::new();
        self.collect(self.state.avatar.player.origin, &mut TouchedTriggers::default(), &mut zones);
        for (_, span) in &mut zones {
            span.enter = 1.0;
        }
        self.touch_zones(&zones);
    }

    /// Triggers count only where the move ends, as in CS:S. Zones count anywhere along it, so that no finish is missed.
    fn collect(&mut self, from: Vec3, triggers: &mut TouchedTriggers, zones: &mut ZoneSpans) {
        let State { avatar, entities, zones: effects, .. } = &mut *self.state;
        let player = &avatar.player;
        let level = self.level;
        let world = self.level.world();
        let mut scene = Scene { world, bodies: &entities.bodies, near: &mut avatar.near };
        scene.crossed(player.hull(), from, player.origin, Contents::TRIGGER.union(Contents::ZONE), |solid, span| {
            match world.body_of(solid) {
                Some(actor) if span.ends_inside || level.program.is_portal(actor) => triggers.add(actor),
                Some(_) => {}
                None => {
                    let zone = world.part_of(solid).id;
                    let is_kept = effects.inside.contains(&zone) && keeps_who_entered(&level.zones()[zone as usize]);
                    if is_kept || admits_player(level, entities, zone, solid) {
                        add_span(zones, zone, span);
                    }
                }
            }
        });
    }

    /// With `sv_rng_fix`, triggers count along every straight stretch of the move, and in the gap under a landing
    /// player's feet.
    fn collect_along_the_path(&mut self, triggers: &mut TouchedTriggers) {
        let world = self.level.world();
        let player = self.state.avatar.player;
        let mut corners: ArrayVec<Vec3, 16> =
            self.state.avatar.report.contacts.iter().map(|contact| contact.origin).collect();
        corners.push(player.origin);
        if self.state.avatar.report.landed.is_some() {
            corners.push(self.scene().trace(player.hull(), player.origin, player.origin - Vec3::Z * GROUND_PROBE).end);
        }
        let mut from = self.state.avatar.report.start_origin;
        for to in corners {
            self.scene().crossed(player.hull(), from, to, Contents::TRIGGER, |solid, span| {
                // A trigger that the hull is already in at `from` was counted on the stretch or the tick before.
                if span.enter > 0.0
                    && let Some(actor) = world.body_of(solid)
                {
                    triggers.add(actor);
                }
            });
            from = to;
        }
    }
}

/// Whether a zone goes on holding a player whose name changes inside it. A new name must not start the clock, nor put
/// the player out of the very zone that gave it.
fn keeps_who_entered(zone: &Zone) -> bool {
    matches!(zone.kind, ZoneKind::Start | ZoneKind::Stage)
        || zone.server_rules.as_ref().is_some_and(|rules| rules.rename.is_some())
}

/// Whether the player passes a zone's name test, and the filter of the trigger that `solid` was copied from.
fn admits_player(level: &Level, entities: &Entities, zone: u32, solid: SolidId) -> bool {
    let rules = level.zones()[zone as usize].server_rules.as_ref();
    let player = &entities.player_entity;
    let passes_test = rules.and_then(|rules| rules.name_test.as_ref()).is_none_or(|test| {
        let tested = if test.is_class { player.class } else { player.name };
        (tested == level.program.zone_names[zone as usize].to_test) == test.must_match
    });
    let ignores_filter = rules.is_some_and(|rules| rules.ignores_filter);
    let trigger = if ignores_filter { None } else { level.trigger_of_zone_solid(solid) };
    passes_test && trigger.is_none_or(|trigger| entities.trigger_admits_player(&level.program, trigger))
}

/// Keeps the list in order of zone, and merges the pieces of one zone.
fn add_span(zones: &mut ZoneSpans, zone: u32, span: Span) {
    match zones.binary_search_by_key(&zone, |(known, _)| *known) {
        Ok(place) => {
            let (_, known) = &mut zones[place];
            *known = Span {
                enter: known.enter.min(span.enter),
                exit: known.exit.max(span.exit),
                ends_inside: known.ends_inside || span.ends_inside,
            };
        }
        Err(place) => {
            zones.truncate((MOST_ZONES - 1).max(place));
            _ = zones.try_insert(place, (zone, span));
        }
    }
}
