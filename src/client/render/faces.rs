//! Sorts a map's faces, and the overlays on them, into meshes.

use super::batches::{self, Piece};
use super::draw_list::{Draw, DrawList, UNTINTED};
use super::edges::Seams;
use super::lightmaps::Slot;
use super::material::{Blending, Family, Light};
use super::overlays::LaidFace;
use super::surfaces::{Layer, MaterialKey, Surfaces};
use super::uniforms::InstanceData;
use crate::collision::Bounds;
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
    entity: Option<u32>,
    room: Option<u32>,
}

/// `slots` has one for each of the scenery's faces.
pub fn add(list: &mut DrawList, surfaces: &Surfaces, slots: &[Option<Slot>], laid: &[LaidFace]) {
    let scenery = surfaces.scenery;
    let (clusters, rooms) = (clusters_of_faces(scenery), scenery.space.rooms());
    let own = scenery.faces.iter().enumerate().map(|(index, face)| (face, index, None));
    let mut groups: BTreeMap<Group, Vec<Piece>> = BTreeMap::new();
    for (face, under, order) in own.chain(laid.iter().map(|laid| (&laid.face, laid.under, Some(laid.order)))) {
        let (index, slot) = (face.material as usize, slots[under]);
        let size = surfaces.texture_size(index).filter(|_| order.is_none());
        let piece = Piece {
            pattern: surfaces.surfaces[index].pattern,
            slot,
            texel_scale: size.map_or(Vec2::ONE, Vec2::recip),
            clusters: clusters[under].as_deref(),
            ..Piece::plain(face, &surfaces.materials[index])
        };
        for &layer in surfaces.layers(face.in_sky_3d) {
            let baked = slot.map(|_| Light::Lightmap);
            let Some(mut material) = surfaces.key(index, baked, layer, face.bounds().centre()) else { continue };
            material.lightmap = slot.filter(|_| material.pipeline.light == Light::Lightmap).map(|slot| slot.page);
            (material.pipeline.is_laid_on, material.order) = (order.is_some(), order.unwrap_or(0));
            let piece = Piece { clusters: piece.clusters.filter(|_| layer == Layer::World), ..piece };
            let room = piece.clusters.and_then(|clusters| rooms.get(clusters[0] as usize).copied());
            groups.entry(Group { material, entity: face.entity, room }).or_default().push(piece);
        }
    }
    add_groups(list, groups);
}

fn add_groups(list: &mut DrawList, mut groups: BTreeMap<Group, Vec<Piece>>) {
    let is_grid = |group: &Group| group.material.pipeline.family == Family::Grid;
    let gridded = groups.iter().filter(|(group, _)| is_grid(group)).flat_map(|(_, pieces)| pieces);
    let (seams, no_seams) = (Seams::of(gridded.map(|piece| piece.face)), Seams::default());
    let regions: Vec<_> = (groups.iter_mut())
        .flat_map(|(group, pieces)| {
            let pipeline = group.material.pipeline;
            let most = match group.room {
                _ if pipeline.blending == Blending::Translucent && !pipeline.is_laid_on => SEE_THROUGH_TRIANGLES,
                Some(_) => CULLED_REGION_TRIANGLES,
                None => REGION_TRIANGLES,
            };
            batches::regions(pieces, most).into_iter().map(move |region| (*group, region))
        })
        .collect();
    let built = regions.into_par_iter().map(|(group, region)| {
        (group, batches::geometry(region, if is_grid(&group) { &seams } else { &no_seams }), clusters_of_all(region))
    });
    for (Group { material, entity, .. }, geometry, clusters) in built.collect::<Vec<_>>() {
        let instance = if entity.is_some() { list.add_instance(UNTINTED, entity, &InstanceData::None) } else { 0 };
        let mesh = list.add_mesh(geometry);
        list.draws.push(Draw { mesh, material, instance, entity, clusters, ..default() });
    }
}

fn clusters_of_all(pieces: &[Piece]) -> Option<Vec<u32>> {
    let mut clusters = pieces.iter().map(|piece| piece.clusters).collect::<Option<Vec<_>>>()?.concat();
    clusters.sort_unstable();
    clusters.dedup();
    Some(clusters)
}

/// A face of the world lies in the clusters just in front of it. An entity is seen or hidden as a whole.
fn clusters_of_faces(scenery: &Scenery) -> Vec<Option<Vec<u32>>> {
    /// Less than the thinnest wall.
    const SKIN: f32 = 0.4;
    let mut entities: HashMap<u32, Bounds> = HashMap::new();
    for (entity, face) in scenery.faces.iter().filter_map(|face| Some((face.entity?, face))) {
        let bounds = entities.entry(entity).or_insert(Bounds::EMPTY);
        *bounds = face.bounds().union(*bounds);
    }
    let clusters_in = |bounds: Bounds| scenery.space.clusters_in(bounds.grown(Vec3::splat(SKIN)));
    let entities: HashMap<_, _> = entities.into_iter().map(|(entity, bounds)| (entity, clusters_in(bounds))).collect();
    let of_face = |face: &Face| face.entity.map_or_else(|| clusters_in(face.bounds()), |it| entities[&it].clone());
    scenery.faces.par_iter().map(of_face).collect()
}
