//! A map whose brush entities are not yet in place, so that a server's patches can still move, copy or remove them.

use super::budget::Budget;
use super::prop_collision::Collisions;
use super::props::{self, Placed};
use super::{Appearance, Entity, Face, Format, Map, Scenery, physics_hull, scenery};
use crate::collision::{
    Bounds, EntityId, Instance, Part, Pose, Shape, ShapeError, TriangleMesh, Vec3, rotation_from_angles,
};
use crate::files::{Result, check_count, limits};
use std::borrow::Cow;
use std::collections::HashSet;

/// The solids and faces that an entity names with `"model" "*N"`.
#[derive(Clone)]
pub(super) struct BrushModel {
    /// The point of them that an entity's `origin` stands for, and that its `angles` turn them about.
    pub origin: Vec3,
    pub parts: Vec<Part>,
    pub faces: Vec<Face>,
    /// Its physics hull as a compiled map holds it. Empty if the file has none.
    pub compiled_hull: Vec<u8>,
    /// In a source map, which of the parts are clip brushes, in order. The hull has them at their full size.
    pub clips: Vec<usize>,
}

impl BrushModel {
    pub const EMPTY: Self =
        Self { origin: Vec3::ZERO, parts: Vec::new(), faces: Vec::new(), compiled_hull: Vec::new(), clips: Vec::new() };
}

/// How much of a map to load.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// Of the scenery, only what decides how the map plays: the faces, of which displacements and the 3D sky's room are
    /// made, and the files that props are found in.
    PlayOnly,
    SceneryToo,
}

#[derive(Default)]
pub(super) struct Draft {
    /// Holds the world's solids, and all the entities.
    pub map: Map,
    /// Holds the world's faces.
    pub scenery: Scenery,
    /// Model `*1` first.
    pub models: Vec<BrushModel>,
    /// The props that are not among the entities.
    pub static_props: Vec<Placed>,
    /// The space that holds the 3D sky, where the file says so.
    pub sky_room: Option<Bounds>,
    /// A server's, in place of the player's own models.
    pub served_collisions: Option<Collisions>,
}

/// Brush entities that mark out a space, and are not drawn whatever their material.
const VOLUMES: [&str; 17] = [
    "trigger_",
    "game_zone_player",
    "func_areaportal",
    "func_occluder",
    "func_viscluster",
    "func_buyzone",
    "func_bomb_target",
    "func_hostage_rescue",
    "func_no_defusing",
    "func_nobuild",
    "func_dust",
    "func_smokevolume",
    "func_precipitation",
    "func_clip_vphysics",
    "func_vehicleclip",
    "env_bubbles",
    "env_embers",
];

impl Draft {
    /// Puts each brush entity's model where its `origin` and `angles` say, and adds the props and the sky.
    pub fn finish(mut self, wanted: Wanted) -> Result<(Map, Scenery)> {
        let is_live = |entity: &&Entity| !matches!(entity.class.as_str(), "func_detail" | "prop_static");
        check_count(self.map.entities.iter().filter(is_live).count(), limits::ENTITIES, "entities")?;
        let mut budget = Budget::default();
        let covers = window_covers(&self.map.entities);
        budget.add_parts(&self.map.parts)?;
        for index in 0..self.map.entities.len() {
            let entity = &self.map.entities[index];
            let Some(number) = entity.text("model").strip_prefix('*') else { continue };
            let model = number.parse::<usize>().ok().and_then(|number| self.models.get(number.checked_sub(1)?));
            let Some(model) = model else {
                if entity.class != "worldspawn" {
                    let warning = format!("a {} names the brush model *{number}, which the map lacks", entity.class);
                    self.map.warnings.push(warning);
                }
                continue;
            };
            let parts = if physics_hull::is_used_by(entity) {
                Cow::Owned(physics_hull::parts_with_hull(model, &entity.label(), &mut self.map.warnings))
            } else {
                Cow::Borrowed(&model.parts[..])
            };
            budget.add_parts(&parts)?;
            for face in &model.faces {
                budget.add_face(face)?;
            }
            let is_drawn = can_be_seen(entity) && !covers.contains(&entity.name().to_lowercase());
            place(model, &parts, index, is_drawn, &mut self.map, &mut self.scenery);
        }
        if wanted == Wanted::SceneryToo {
            self.scenery.appearances = self.map.entities.iter().map(Appearance::of).collect();
            scenery::add_decoration(&mut self.scenery, &mut self.map);
        }
        if self.map.format != Format::Ron {
            let sky_room = scenery::describe(&mut self.scenery, &self.map.entities, self.sky_room);
            props::add(
                &mut self.map,
                &mut self.scenery,
                self.static_props,
                sky_room,
                self.served_collisions,
                &mut budget,
            )?;
            if wanted == Wanted::SceneryToo {
                self.map.missing_files = scenery::missing_files(&self.scenery);
            }
        }
        Ok((self.map, self.scenery))
    }
}

pub(super) fn pose_of(entity: &Entity) -> Pose {
    Pose { rotation: rotation_from_angles(entity.angles()), shift: entity.origin() }
}

/// Whether the map ever shows an entity. One with a name may be faded in later.
pub(super) fn can_be_seen(entity: &Entity) -> bool {
    let is_volume = VOLUMES.iter().any(|class| entity.class.starts_with(class));
    !is_volume && (Appearance::of(entity).opacity() > 0 || !entity.name().is_empty())
}

/// The lower-case names of the brushes that cover a `func_areaportalwindow` when it is far away. Windows never close
/// here, so their covers are not drawn.
fn window_covers(entities: &[Entity]) -> HashSet<String> {
    let windows = entities.iter().filter(|entity| entity.class == "func_areaportalwindow");
    windows.map(|window| window.text("target").to_lowercase()).filter(|name| !name.is_empty()).collect()
}

fn place(model: &BrushModel, parts: &[Part], index: usize, is_drawn: bool, map: &mut Map, scenery: &mut Scenery) {
    let entity = &map.entities[index];
    let owner = Some(EntityId::new(index));
    let mut pose = pose_of(entity);
    // To Quake's editors, a brush entity's angles are only a direction.
    if map.format == Format::Map {
        pose.rotation = Pose::HOME.rotation;
    }
    let is_in_place = pose == Pose { shift: model.origin, ..Pose::HOME };
    let to_own_origin = Pose { shift: -model.origin, ..Pose::HOME };
    let motion = if is_in_place { None } else { Some(pose.after(&to_own_origin)) };
    for part in parts {
        let shape = match &motion {
            Some(motion) => moved_shape(&part.shape, motion),
            None => Ok(part.shape.clone()),
        };
        match shape {
            Ok(shape) => map.parts.push(Part { shape, entity: owner, ..*part }),
            Err(cause) => map.warnings.push(format!("brush {} of a {} was left out: {cause}", part.id, entity.class)),
        }
    }
    if !is_drawn || entity.origin().abs().max_element() > limits::COORDINATE {
        return;
    }
    for face in &model.faces {
        let mut face = Face { entity: owner, ..face.clone() };
        if let Some(motion) = &motion {
            for vertex in &mut face.vertices {
                vertex.position = motion.apply(vertex.position);
                vertex.normal = motion.rotation * vertex.normal;
            }
        }
        scenery.faces.push(face);
    }
}

fn moved_shape(shape: &Shape, pose: &Pose) -> std::result::Result<Shape, ShapeError> {
    match shape {
        Shape::Convex(convex) => convex.posed(pose).map(Shape::Convex),
        Shape::Mesh(_) if pose.shift.abs().max_element() > limits::COORDINATE => Err(ShapeError::Unbounded),
        Shape::Mesh(mesh) => {
            let vertices = mesh.vertices.iter().map(|&vertex| pose.apply(vertex)).collect();
            Ok(Shape::Mesh(TriangleMesh { vertices, triangles: mesh.triangles.clone() }))
        }
        Shape::Instance(instance) => Ok(Shape::Instance(Instance {
            model: instance.model.clone(),
            pose: pose.after(&instance.pose),
            bounds: pose.apply_to_bounds(instance.bounds),
        })),
    }
}
