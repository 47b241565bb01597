//! Portals' volumes, and where the map's teleports lead, for tools that do not simulate them.

use super::{Actor, Behaviour, Effect, Program, Symbol, Trigger};
use crate::collision::{ActorId, Bounds, Contents, Convex, EntityId, Part, Pose, Shape, Vec3, rotation_from_angles};
use crate::map::Entity;
use crate::movement::STANDING_HULL;

/// Mappers sink a portal a few units into its wall. One that is any deeper cannot be entered.
pub const DEEPEST_PORTAL: f32 = 16.0;

/// Where a teleport or a portal leads when the map starts.
#[derive(Clone, Debug, PartialEq)]
pub struct TeleportLink {
    pub entity: EntityId,
    pub bounds: Bounds,
    /// `None` if no entity has the target's name.
    pub destination: Option<Vec3>,
    /// Whether it has a destination, and no filter, name or parent by which it could spare a player.
    pub always_acts: bool,
}

/// A portal is a point entity. A thin trigger around its rectangle lets the usual search for triggers find it.
pub fn portal_parts(entities: &[Entity]) -> Vec<Part> {
    let portals = EntityId::enumerate(entities).filter(|(_, entity)| entity.class == "linked_portal_door");
    let part = |(index, portal): (EntityId, &Entity)| {
        let reach = Vec3::new(DEEPEST_PORTAL, portal.number("width"), portal.number("height"));
        let pose = Pose { rotation: rotation_from_angles(portal.angles()), shift: portal.origin() };
        let slab = Convex::from_bounds(Bounds::between(-reach, reach)).and_then(|slab| slab.posed(&pose)).ok()?;
        let id = portal.number("hammerid") as u32;
        Some(Part { contents: Contents::TRIGGER, entity: Some(index), ..Part::solid(id, Shape::Convex(slab)) })
    };
    portals.filter_map(part).collect()
}

impl Program {
    pub fn is_portal(&self, actor: ActorId) -> bool {
        matches!(
            self.actors[actor.index()].behaviour,
            Behaviour::Trigger(Trigger { effect: Effect::Portal { .. }, .. })
        )
    }

    pub fn teleport_links(&self) -> impl Iterator<Item = TeleportLink> + '_ {
        self.actors.iter().filter_map(|actor| {
            let Behaviour::Trigger(trigger) = &actor.behaviour else { return None };
            let target = self.first_named(trigger.target).map(|target| &self.actors[target.index()]);
            let is_plain = trigger.filter == Symbol::NONE && actor.name == Symbol::NONE && actor.parent.is_none();
            let (destination, is_sure) = match trigger.effect {
                Effect::Teleport(_) => (target.map(|target| target.origin), is_plain),
                Effect::RelativeTeleport { offset } => (Some(actor.bounds.centre() + offset), is_plain),
                Effect::Portal { .. } => (target.map(in_front_of), actor.starts_enabled),
                _ => return None,
            };
            let always_acts = destination.is_some() && trigger.acts_on_players && is_sure;
            Some(TeleportLink { entity: actor.entity, bounds: actor.bounds, destination, always_acts })
        })
    }
}

/// An origin at which a player is just clear of a portal's trigger.
fn in_front_of(portal: &Actor) -> Vec3 {
    let normal = portal.rotation.x_axis;
    portal.origin + normal * (DEEPEST_PORTAL + normal.abs().dot(STANDING_HULL.reach) + 1.0) - STANDING_HULL.centre
}
