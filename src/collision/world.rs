//! The fixed geometry of a map: Rapier colliders in a Rapier tree, beside the planes that the trace clips against.

use super::collider::{Prepared, PreparedSolid, SharedShapes, prepare, quads_of};
use super::solid::{FastBounds, PlaneQuad, Solid, Sweep};
use super::{ActorId, Bounds, Contents, EntityId, Part, Plane, Shape, SolidId};
use bevy::math::{Vec3, Vec3A};
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, TraversalAction};
use bevy_rapier3d::parry::query::DefaultQueryDispatcher;
use bevy_rapier3d::rapier::prelude::{ColliderSet, QueryFilter, QueryPipeline, RigidBodySet};
use rayon::prelude::*;
use std::sync::OnceLock;

/// The solids that one collider stands for: one, or one for each of its triangles or pieces.
struct Member {
    first_solid: usize,
    solid_count: usize,
}

/// An instance's piece, whose planes are worked out when a trace first comes near it.
struct LatePiece {
    index: u32,
    quads: OnceLock<Box<[PlaneQuad]>>,
}

pub struct World {
    parts: Vec<Part>,
    pub(super) solids: Vec<Solid>,
    quads: Vec<PlaneQuad>,
    late_pieces: Vec<LatePiece>,
    /// By collider index, which is also the leaf's number in `tree`.
    members: Vec<Member>,
    colliders: ColliderSet,
    no_rigid_bodies: RigidBodySet,
    tree: Bvh,
}

impl World {
    /// `body_of` gives the body that controls an entity's parts, if one does.
    pub fn new(parts: Vec<Part>, body_of: impl Fn(EntityId) -> Option<ActorId>) -> Self {
        // Batches bound the memory that prepared parts hold.
        const BATCH: usize = 512;
        let mut world = Self {
            parts: Vec::new(),
            solids: Vec::new(),
            quads: Vec::new(),
            late_pieces: Vec::new(),
            members: Vec::new(),
            colliders: ColliderSet::new(),
            no_rigid_bodies: RigidBodySet::new(),
            tree: Bvh::new(),
        };
        let mut leaves = Vec::new();
        let shared = SharedShapes::of(&parts);
        for (batch_index, batch) in parts.chunks(BATCH).enumerate() {
            let prepared: Vec<_> = batch.par_iter().map(|part| prepare(part, &shared)).collect();
            for (offset, (part, prepared)) in batch.iter().zip(prepared).enumerate() {
                let Some(prepared) = prepared else { continue };
                let part_index = (batch_index * BATCH + offset) as u32;
                world.add(part, part_index, part.entity.and_then(&body_of), prepared);
                let bounds = part.shape.bounds();
                leaves.push(Aabb::new(bounds.min, bounds.max));
            }
        }
        world.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        world.parts = parts;
        world
    }

    fn add(&mut self, part: &Part, part_index: u32, body: Option<ActorId>, prepared: Prepared) {
        let first_solid = self.solids.len();
        let is_mesh = matches!(part.shape, Shape::Mesh(_));
        for (index, PreparedSolid { bounds, face_count, quads, lid }) in (0..).zip(prepared.solids) {
            self.quads.extend(lid);
            let quad_count = quads.len();
            let first_quad = if quads.is_empty() { self.late_pieces.len() } else { self.quads.len() };
            if quads.is_empty() {
                self.late_pieces.push(LatePiece { index, quads: OnceLock::new() });
            }
            self.quads.extend(quads);
            self.solids.push(Solid {
                bounds: bounds.into(),
                first_quad: first_quad as u32,
                quad_count: quad_count as u32,
                face_count: face_count as u16,
                contents: part.contents,
                is_one_sided: is_mesh,
                has_lid: lid.is_some(),
                is_physics_hull: part.is_physics_hull,
                friction: part.friction,
                part: part_index,
                body,
            });
        }
        let collider = prepared.collider.sensor(!part.contents.intersects(Contents::SOLID));
        self.colliders.insert(collider);
        self.members.push(Member { first_solid, solid_count: self.solids.len() - first_solid });
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The brush, prop piece or displacement that a solid came from.
    pub fn part_of(&self, solid: SolidId) -> &Part {
        &self.parts[self.part_index_of(solid)]
    }

    pub fn part_index_of(&self, solid: SolidId) -> usize {
        self.solids[solid.index()].part as usize
    }

    pub fn contents_of(&self, solid: SolidId) -> Contents {
        self.solids[solid.index()].contents
    }

    pub fn body_of(&self, solid: SolidId) -> Option<ActorId> {
        self.solids[solid.index()].body
    }

    pub fn friction_of(&self, solid: SolidId) -> f32 {
        self.solids[solid.index()].friction
    }

    pub fn bounds(&self) -> Bounds {
        let root = self.tree.root_aabb();
        Bounds { min: root.mins, max: root.maxs }
    }

    /// Rapier's view of the world. Parts that do not stop the player are sensors.
    pub fn query_pipeline<'a>(&'a self, filter: QueryFilter<'a>) -> QueryPipeline<'a> {
        QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh: &self.tree,
            bodies: &self.no_rigid_bodies,
            colliders: &self.colliders,
            filter,
        }
    }

    #[inline(always)]
    pub(super) fn quads(&self, solid: &Solid) -> &[PlaneQuad] {
        let first = solid.first_quad as usize;
        if solid.quad_count == 0 {
            self.late_quads(solid)
        } else {
            &self.quads[first..first + solid.quad_count as usize]
        }
    }

    #[inline(always)]
    pub(super) fn lid(&self, solid: &Solid) -> Option<&PlaneQuad> {
        if solid.has_lid { Some(&self.quads[solid.first_quad as usize - 1]) } else { None }
    }

    #[cold]
    fn late_quads(&self, solid: &Solid) -> &[PlaneQuad] {
        /// Everything is in front of it, so a sliver that has no volume where it stands is never met.
        const NOTHING: Plane = Plane { normal: Vec3::Z, dist: -1e30 };
        let late = &self.late_pieces[solid.first_quad as usize];
        late.quads.get_or_init(|| match &self.parts[solid.part as usize].shape {
            Shape::Instance(instance) if let Ok(piece) = instance.piece(late.index as usize) => quads_of(&piece).into(),
            _ => PlaneQuad::pack(&vec![NOTHING; solid.face_count.into()]).collect(),
        })
    }

    pub(super) fn plane(&self, solid: &Solid, index: usize) -> Plane {
        self.quads(solid)[index / 4].plane(index % 4)
    }

    /// Visits every solid whose bounds overlap `region`, in no fixed order.
    pub(super) fn search_region(&self, region: &FastBounds, visit: impl FnMut(SolidId)) {
        self.search(region, |node| node_bounds(node).overlaps(region), visit);
    }

    /// Visits every solid whose bounds a sweep crosses, which for a long diagonal one is far fewer than its box holds.
    pub(super) fn search_along(&self, sweep: &Sweep, visit: impl FnMut(SolidId)) {
        /// The box of a shorter sweep holds little more than the sweep does.
        const SHORT: f32 = 64.0;
        let region = sweep.bounds();
        let half = (sweep.end - sweep.start) * 0.5;
        if half.abs().max_element() < SHORT / 2.0 {
            return self.search_region(&region, visit);
        }
        let middle = sweep.start + half;
        let span = half.abs();
        let margin = sweep.reach + 0.5;
        let crosses = |node: &BvhNode| {
            let bounds = node_bounds(node);
            bounds.overlaps(&region) && {
                // The separating axes that are left: the path crossed with each of the world's axes.
                let reach = (bounds.max - bounds.min) * 0.5 + margin;
                let offset = middle - (bounds.max + bounds.min) * 0.5;
                let yzx = |v: Vec3A| Vec3A::new(v.y, v.z, v.x);
                let zxy = |v: Vec3A| Vec3A::new(v.z, v.x, v.y);
                half.cross(offset).abs().cmple(yzx(reach) * zxy(span) + zxy(reach) * yzx(span)).all()
            }
        };
        self.search(&region, crosses, visit);
    }

    /// Visits the solids under the nodes that pass `test`, which must fail every node outside `region`.
    #[inline(always)]
    fn search(&self, region: &FastBounds, test: impl Fn(&BvhNode) -> bool, mut visit: impl FnMut(SolidId)) {
        for_each_leaf(&self.tree, &test, |leaf| self.visit_collider(leaf, region, &test, &mut visit));
    }

    /// Out of line, so that the step from node to node stays small enough for the compiler to inline it.
    #[inline(never)]
    fn visit_collider(
        &self,
        leaf: u32,
        region: &FastBounds,
        test: &impl Fn(&BvhNode) -> bool,
        visit: &mut impl FnMut(SolidId),
    ) {
        /// Up to this many solids, testing each one's bounds in turn is quicker than a search of their tree.
        const MOST_SCANNED: usize = 128;
        let Member { first_solid, solid_count } = self.members[leaf as usize];
        if solid_count == 1 {
            visit(SolidId::new(first_solid));
        } else if solid_count <= MOST_SCANNED {
            for (index, solid) in (first_solid..).zip(&self.solids[first_solid..][..solid_count]) {
                if solid.bounds.overlaps(region) {
                    visit(SolidId::new(index));
                }
            }
        } else {
            self.search_within(leaf, region, test, |index| visit(SolidId::new(first_solid + index as usize)));
        }
    }

    /// Visits the triangles or pieces of one collider, by their places in it.
    #[inline(never)]
    fn search_within(
        &self,
        leaf: u32,
        region: &FastBounds,
        test: &impl Fn(&BvhNode) -> bool,
        mut visit: impl FnMut(u32),
    ) {
        /// Covers the rounding of a turn into a model's frame, far from the origin.
        const SLACK: f32 = 1.0;
        let Some((collider, _)) = self.colliders.get_unknown_gen(leaf) else { return };
        if let Some(mesh) = collider.shape().as_trimesh() {
            for_each_leaf(mesh.bvh(), test, visit);
        } else if let Some(model) = collider.shape().as_compound() {
            let reach = Aabb::new((region.min - SLACK).into(), (region.max + SLACK).into());
            let local_reach = reach.transform_by(&collider.position().inverse());
            for piece in model.bvh().intersect_aabb(&local_reach) {
                visit(piece);
            }
        }
    }
}

/// Visits the leaves that pass a test, as do all the nodes above them.
#[inline(always)]
fn for_each_leaf(tree: &Bvh, test: &impl Fn(&BvhNode) -> bool, mut visit: impl FnMut(u32)) {
    tree.traverse(
        #[inline(always)]
        |node| {
            if !test(node) {
                return TraversalAction::Prune;
            }
            if let Some(leaf) = node.leaf_data() {
                visit(leaf);
            }
            TraversalAction::Continue
        },
    );
}

#[inline(always)]
fn node_bounds(node: &BvhNode) -> FastBounds {
    FastBounds { min: node.mins().into(), max: node.maxs().into() }
}
