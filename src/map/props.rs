//! Props: where a map places its models, and the solids that those give it.

use super::budget::Budget;
use super::draft::{can_be_seen, pose_of};
use super::prop_collision::{CollisionSource, Collisions, Solidity};
use super::{Appearance, Entity, Map, Material, Prop, Scenery};
use crate::collision::{Bounds, Convex, EntityId, Instance, Part, Shape, ShapeError, Vec3};
use crate::files::{Result, check_count, limits};
use crate::source::vmt::asset_name;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Props without an id from Hammer are numbered from here, to tell them from brushes and displacements.
const FIRST_PROP_ID: u32 = 2_000_000;
/// The copies of a model share its pieces once they have more than this many in all.
const MOST_UNSHARED_PIECES: usize = 20_000;

pub(super) struct Placed {
    pub prop: Prop,
    pub solidity: Solidity,
    /// Of its collision. `modelscale` changes only how a prop looks.
    pub solid_scale: f32,
}

/// Adds the static props of a compiled map and those among the entities, each to be drawn and to be hit.
pub(super) fn add(
    map: &mut Map,
    scenery: &mut Scenery,
    mut placed: Vec<Placed>,
    sky_room: Option<Bounds>,
    served: Option<Collisions>,
    budget: &mut Budget,
) -> Result<()> {
    let mut ids: Vec<u32> = (FIRST_PROP_ID..).take(placed.len()).collect();
    for (index, entity) in EntityId::enumerate(&map.entities) {
        let Some(prop) = from_entity(entity, index) else { continue };
        ids.push(entity.text("hammerid").parse().unwrap_or(FIRST_PROP_ID + placed.len() as u32));
        placed.push(prop);
    }
    check_count(placed.len(), limits::PROPS, "props")?;
    for placed in &mut placed {
        if !sky_room.is_some_and(|room| room.contains(placed.prop.pose.shift)) {
            continue;
        }
        placed.prop.in_sky_3d = true;
        if scenery.sky_3d.is_some_and(|sky| !sky.is_played) {
            placed.solidity = Solidity::None;
        }
    }
    let mut users: BTreeMap<(&str, Solidity), Vec<(&Placed, u32)>> = BTreeMap::new();
    for (placed, id) in placed.iter().zip(ids).filter(|(placed, _)| placed.solidity != Solidity::None) {
        users.entry((&placed.prop.model, placed.solidity)).or_default().push((placed, id));
    }
    let is_served = served.is_some();
    let mut source = CollisionSource::new(&scenery.files, served);
    for ((model, solidity), props) in users {
        let pieces = source.pieces(model, solidity);
        if let Some(Err(error)) = &pieces {
            map.warnings.push(format!("a prop's collision is damaged: {}", error.in_one_line()));
        }
        let Some(Ok(pieces)) = pieces else {
            *map.missing_solid_props.entry(model.to_owned()).or_default() += props.len();
            continue;
        };
        let first_part = map.parts.len();
        add_copies(map, &props, pieces.into(), solidity, budget)?;
        if is_served && !scenery.files.has(model) {
            draw_pieces(&map.parts[first_part..], scenery, budget)?;
        }
    }
    map.unpacked_collisions = source.unpacked;
    for Placed { prop, solidity, .. } in &mut placed {
        prop.lacks_collision = *solidity != Solidity::None && map.missing_solid_props.contains_key(&prop.model);
    }
    map.warnings.extend(missing_warning(&map.missing_solid_props));
    let is_seen = |prop: &Prop| prop.entity.is_none_or(|entity| can_be_seen(&map.entities[entity.index()]));
    scenery.props = placed.into_iter().map(|placed| placed.prop).filter(is_seen).collect();
    Ok(())
}

fn from_entity(entity: &Entity, index: EntityId) -> Option<Placed> {
    let model = asset_name(entity.text("model"));
    if !entity.class.starts_with("prop_") || !model.ends_with(".mdl") {
        return None;
    }
    let is_static = entity.class == "prop_static";
    let solidity = match entity.class.as_str() {
        "prop_door_rotating" => Solidity::Pieces,
        class if is_static || class.starts_with("prop_dynamic") => Solidity::of(entity.number("solid") as i32),
        // Physics props are drawn, and stop no one.
        _ => Solidity::None,
    };
    let uniform_scale = entity.number("uniformscale");
    let scale = ["modelscale", "uniformscale"].map(|key| entity.number(key)).into_iter().find(|scale| *scale > 0.0);
    Some(Placed {
        prop: Prop {
            model,
            pose: pose_of(entity),
            scale: scale.unwrap_or(1.0),
            skin: entity.number("skin") as usize,
            tint: if is_static { Appearance::of(entity).colour } else { [u8::MAX; 3] },
            lighting_origin: None,
            vertex_light: None,
            entity: if is_static { None } else { Some(index) },
            in_sky_3d: false,
            lacks_collision: false,
        },
        solidity,
        solid_scale: if is_static && uniform_scale > 0.0 { uniform_scale } else { 1.0 },
    })
}

fn missing_warning(missing: &BTreeMap<String, usize>) -> Option<String> {
    const NAMED: usize = 4;
    let names: Vec<&str> = missing.keys().take(NAMED).map(String::as_str).collect();
    let more = if missing.len() > NAMED { format!(" and {} more", missing.len() - NAMED) } else { String::new() };
    let count = missing.values().sum::<usize>();
    let names = names.join(", ");
    if count == 0 {
        return None;
    }
    Some(format!("the player passes through {count} of the solid props, whose models are not found: {names}{more}"))
}

/// A server can have a model that the player lacks. Its pieces are drawn then, so that nothing unseen stops them.
fn draw_pieces(parts: &[Part], scenery: &mut Scenery, budget: &mut Budget) -> Result<()> {
    let first_face = scenery.faces.len();
    for part in parts {
        if let Shape::Convex(convex) = &part.shape {
            scenery.add_convex(convex, Material::default(), part.entity);
        }
    }
    for face in &scenery.faces[first_face..] {
        budget.add_face(face)?;
    }
    Ok(())
}

/// Adds a model's copies in the map's order, on which ties and the course's id depend. Many copies share the model, but
/// one that is scaled or out of bounds is placed in full.
fn add_copies(
    map: &mut Map,
    props: &[(&Placed, u32)],
    model: Arc<[Convex]>,
    solidity: Solidity,
    budget: &mut Budget,
) -> Result<()> {
    let are_many = solidity == Solidity::Pieces && props.len() > 1 && props.len() * model.len() > MOST_UNSHARED_PIECES;
    let bounds = Bounds::around(model.iter().flat_map(Convex::corners));
    let sides = model.iter().map(|piece| piece.faces.len() + piece.bevels.len()).sum::<usize>();
    let shares = |(Placed { prop, solid_scale, .. }, _): &(&Placed, u32)| {
        let is_in_bounds = |corner: Vec3| prop.pose.apply(corner).abs().cmplt(Vec3::splat(limits::COORDINATE)).all();
        are_many && *solid_scale == 1.0 && bounds.corners().into_iter().all(is_in_bounds)
    };
    let shared = props.iter().filter(|copy| shares(copy)).count();
    budget.add_shared_pieces(shared * model.len())?;
    budget.add_solids((props.len() - shared) * model.len(), (props.len() - shared) * sides)?;
    for alike in props.chunk_by(|a, b| shares(a) == shares(b)) {
        if shares(&alike[0]) {
            map.parts.extend(alike.iter().map(|&(Placed { prop, .. }, id)| {
                let shape = Shape::Instance(Instance::new(model.clone(), bounds, prop.pose));
                Part { entity: prop.entity, ..Part::solid(id, shape) }
            }));
        } else {
            add_parts(map, alike, &model);
        }
    }
    Ok(())
}

fn add_parts(map: &mut Map, props: &[(&Placed, u32)], pieces: &[Convex]) {
    let copies = props.par_iter().flat_map_iter(|&(placed, id)| pieces.iter().map(move |piece| (placed, id, piece)));
    let copies: Vec<_> = copies.map(|(placed, id, piece)| (&placed.prop, id, place(piece, placed))).collect();
    for (prop, id, convex) in copies {
        match convex {
            Ok(convex) => map.parts.push(Part { entity: prop.entity, ..Part::solid(id, Shape::Convex(convex)) }),
            Err(cause) => map.warnings.push(format!("a piece of prop {id} ({}) was left out: {cause}", prop.model)),
        }
    }
}

/// A box stays upright, and grows to hold the turned model.
fn place(piece: &Convex, Placed { prop, solidity, solid_scale }: &Placed) -> std::result::Result<Convex, ShapeError> {
    if *solidity == Solidity::Box {
        let corners = piece.corners().map(|corner| prop.pose.apply(corner * *solid_scale));
        return Convex::from_bounds(Bounds::around(corners));
    }
    piece.placed(&prop.pose, *solid_scale)
}
