//! Sorts a map's faces, and the overlays on them, into meshes.

use super::batches::{self, Piece};
use super::draw_list::{Draw, DrawList};
use super::edges::Seams;
use super::lightmaps::Slot;
use super::material::{Blending, Family, Light};
use super::overlays::LaidFace;
use super::ramps;
use super::surfaces::{Layer, MaterialKey, Surfaces};
use crate::collision::{Bounds, EntityId};
use crate::map::scenery::{Face, Scenery};
use bevy::prelude::*;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// Triangles in one mesh: few enough to cull, and many enough that a map needs few draws.
const REGION_TRIANGLES: usize = 4096;
/// Where the map says what can be seen, smaller meshes let more be left out.
const CULLED_REGION_TRIANGLES: usize = 1024;
/// See-through meshes are sorted by their middles, which only works for small ones.
const SEE_THROUGH_TRIANGLES: usize = 32;

/// What the faces of one mesh have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    material: MaterialKey,
    entity: Option<EntityId>,
    /// The part of the map that they are in, as `Space::rooms` numbers it. Nothing if they are drawn from everywhere.
    room: Option<u32>,
}

impl Group {
    fn is_grid(&self) -> bool {
        self.material.pipeline.family == Family::Grid
    }

    /// The most triangles that one of its meshes should hold.
    fn max_triangles(&self) -> usize {
        let pipeline = self.material.pipeline;
        if pipeline.blending == Blending::Translucent && !pipeline.is_laid_on {
            SEE_THROUGH_TRIANGLES
        } else if self.room.is_some() {
            CULLED_REGION_TRIANGLES
        } else {
            REGION_TRIANGLES
        }
    }
}

/// A face to draw: one of the map's own, or part of an overlay.
struct DrawnFace<'a> {
    face: &'a Face,
    /// The index of the map's face whose lightmap and clusters it has: itself, or the one that it lies on.
    base: usize,
    /// Nothing for one of the map's own faces.
    overlay_order: Option<u8>,
}

/// Adds the map's faces and overlays. `slots` has an entry for each of the scenery's faces.
pub fn add(list: &mut DrawList, surfaces: &Surfaces, slots: &[Option<Slot>], laid: &[LaidFace]) {
    let scenery = surfaces.scenery;
    let face_clusters = clusters_of_faces(scenery);
    let rooms = scenery.space.rooms();
    let ramps = ramps::find(scenery);
    let own_faces = scenery.faces.iter().enumerate().map(|(base, face)| DrawnFace { face, base, overlay_order: None });
    let overlays =
        laid.iter().map(|laid| DrawnFace { face: &laid.face, base: laid.under, overlay_order: Some(laid.order) });

    let mut groups: BTreeMap<Group, Vec<Piece>> = BTreeMap::new();
    for drawn in own_faces.chain(overlays) {
        let face = drawn.face;
        let slot = slots[drawn.base];
        for &layer in surfaces.layers(face.in_sky_3d) {
            let Some(material) = material_key(&drawn, slot, layer, surfaces) else { continue };
            let clusters = if layer == Layer::World { face_clusters[drawn.base].as_deref() } else { None };
            let room = clusters.and_then(|clusters| rooms.get(clusters[0] as usize).copied());
            let piece = Piece {
                face,
                material: surfaces.material(face.material),
                pattern: surfaces.surface(face.material).pattern,
                slot,
                texel_scale: texel_scale(&drawn, surfaces),
                clusters,
                may_be_ramp: ramps[drawn.base],
            };
            groups.entry(Group { material, entity: face.entity, room }).or_default().push(piece);
        }
    }
    add_groups(list, groups, &scenery.faces);
}

/// Nothing for a face that is not drawn in this layer.
fn material_key(drawn: &DrawnFace, slot: Option<Slot>, layer: Layer, surfaces: &Surfaces) -> Option<MaterialKey> {
    let baked_light = if slot.is_some() { Some(Light::Lightmap) } else { None };
    let mut key =
        surfaces.material_key(drawn.face.material as usize, baked_light, layer, drawn.face.bounds().centre())?;
    if key.pipeline.light == Light::Lightmap {
        key.lightmap = slot.map(|slot| slot.page);
    }
    if let Some(order) = drawn.overlay_order {
        key.pipeline.is_laid_on = true;
        key.order = order;
    }
    Some(key)
}

/// What turns the face's texels into shares of its texture. An overlay's are shares already.
fn texel_scale(drawn: &DrawnFace, surfaces: &Surfaces) -> Vec2 {
    if drawn.overlay_order.is_some() {
        return Vec2::ONE;
    }
    surfaces.texture_size(drawn.face.material as usize).map_or(Vec2::ONE, Vec2::recip)
}

/// Splits each group into regions, and adds a mesh and a draw for each region.
fn add_groups(list: &mut DrawList, mut groups: BTreeMap<Group, Vec<Piece>>, all_faces: &[Face]) {
    // Only the grid has lines along its edges.
    let grid_pieces = groups.iter().filter(|(group, _)| group.is_grid()).flat_map(|(_, pieces)| pieces);
    let grid_seams = Seams::of(grid_pieces.map(|piece| piece.face)).with_overlaps_among(all_faces);
    let no_seams = Seams::default();

    let mut regions = Vec::new();
    for (group, pieces) in &mut groups {
        for region in batches::regions(pieces, group.max_triangles()) {
            regions.push((*group, region));
        }
    }
    let meshes: Vec<_> = regions
        .par_iter()
        .map(|(group, region)| {
            let seams = if group.is_grid() { &grid_seams } else { &no_seams };
            (batches::geometry(region, seams), clusters_of_all(region))
        })
        .collect();
    for ((group, _), (geometry, clusters)) in regions.into_iter().zip(meshes) {
        let Group { material, entity, .. } = group;
        let mesh = list.add_mesh(geometry);
        list.draws.push(Draw { mesh, material, entity, clusters, ..default() });
    }
}

/// The clusters that any of the pieces lies in. Nothing if one of them is drawn from everywhere.
fn clusters_of_all(pieces: &[Piece]) -> Option<Vec<u32>> {
    let mut clusters = Vec::new();
    for piece in pieces {
        clusters.extend_from_slice(piece.clusters?);
    }
    clusters.sort_unstable();
    clusters.dedup();
    Some(clusters)
}

/// The clusters of each face. A face of the world lies in those just in front of it. An entity's faces all have the
/// clusters of the whole entity, so that it is seen or hidden as one.
fn clusters_of_faces(scenery: &Scenery) -> Vec<Option<Vec<u32>>> {
    /// Reaches the space in front of a face, and is less than the thinnest wall.
    const MARGIN: f32 = 0.4;
    let clusters_in = |bounds: Bounds| scenery.space.clusters_in(bounds.grown(Vec3::splat(MARGIN)));

    let mut entity_bounds: HashMap<EntityId, Bounds> = HashMap::new();
    for face in &scenery.faces {
        if let Some(entity) = face.entity {
            let bounds = entity_bounds.entry(entity).or_insert(Bounds::EMPTY);
            *bounds = face.bounds().union(*bounds);
        }
    }
    let entity_clusters: HashMap<EntityId, Option<Vec<u32>>> =
        entity_bounds.into_iter().map(|(entity, bounds)| (entity, clusters_in(bounds))).collect();
    let clusters_of_face = |face: &Face| match face.entity {
        Some(entity) => entity_clusters[&entity].clone(),
        None => clusters_in(face.bounds()),
    };
    scenery.faces.par_iter().map(clusters_of_face).collect()
}
