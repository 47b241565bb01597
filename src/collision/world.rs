//! The fixed geometry of a map: Rapier colliders in a Rapier tree, beside the planes that the trace clips against.

use super::clusters::{ClusterId, Clusters};
use super::collider::{Prepared, PreparedSolid, SharedShapes, prepare, quads_of};
use super::solid::{FastBounds, PlaneQuad, Solid, Sweep};
use super::{ActorId, Bounds, Contents, EntityId, Part, Plane, Shape, SolidId};
use bevy::math::{Vec3, Vec3A};
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, TraversalAction};
use bevy_rapier3d::parry::query::DefaultQueryDispatcher;
use bevy_rapier3d::rapier::prelude::{ColliderSet, QueryFilter, QueryPipeline, RigidBodySet};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::OnceLock;

/// The solids that one collider stands for.
enum Member {
    Convex(SolidId),
    Mesh {
        clusters: Range<u32>,
    },
    /// A solid for each of its pieces, in their order.
    Instance {
        first_solid: usize,
    },
}

/// What a search of the tree comes upon.
#[derive(Clone, Copy)]
pub(super) enum Found {
    Solid(SolidId),
    Cluster(ClusterId),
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
    pub(super) clusters: Clusters,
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
            clusters: Clusters::default(),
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

    fn add(&mut self, part: &Part, part_index: u32, body: Option<ActorId>, mut prepared: Prepared) {
        let first_solid = self.solids.len();
        let is_mesh = matches!(part.shape, Shape::Mesh(_));
        for (index, PreparedSolid { bounds, face_count, quads }) in (0..).zip(prepared.solids) {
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
                is_physics_hull: part.is_physics_hull,
                friction: part.friction,
                part: part_index,
                body,
            });
        }
        let collider = prepared.collider.sensor(!part.contents.intersects(Contents::SOLID));
        self.colliders.insert(collider);
        self.members.push(match part.shape {
            Shape::Convex(_) => Member::Convex(SolidId::new(first_solid)),
            Shape::Mesh(_) => Member::Mesh { clusters: self.clusters.add_mesh(first_solid, &mut prepared.triangles) },
            Shape::Instance(_) => Member::Instance { first_solid },
        });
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

    /// Visits every solid and cluster whose bounds overlap `region`, in no fixed order.
    pub(super) fn search_region(&self, region: &FastBounds, visit: impl FnMut(Found)) {
        self.search(region, |bounds| bounds.overlaps(region), visit);
    }

    /// Visits every solid and cluster whose bounds a sweep crosses. A long diagonal one's box holds far more.
    pub(super) fn search_along(&self, sweep: &Sweep, visit: impl FnMut(Found)) {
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
        let crosses = |bounds: &FastBounds| {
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

    /// Visits what is under the nodes whose bounds pass `test`, which must fail all that are outside `region`.
    #[inline(always)]
    fn search(&self, region: &FastBounds, test: impl Fn(&FastBounds) -> bool, mut visit: impl FnMut(Found)) {
        self.tree.traverse(
            #[inline(always)]
            |node| {
                if !test(&node_bounds(node)) {
                    return TraversalAction::Prune;
                }
                if let Some(leaf) = node.leaf_data() {
                    self.visit_collider(leaf, region, &test, &mut visit);
                }
                TraversalAction::Continue
            },
        );
    }

    /// Out of line, so that the step from node to node stays small enough for the compiler to inline it.
    #[inline(never)]
    fn visit_collider(
        &self,
        leaf: u32,
        region: &FastBounds,
        test: &impl Fn(&FastBounds) -> bool,
        visit: &mut impl FnMut(Found),
    ) {
        match &self.members[leaf as usize] {
            Member::Convex(solid) => visit(Found::Solid(*solid)),
            Member::Mesh { clusters } => {
                self.clusters.search(clusters.clone(), test, |cluster| visit(Found::Cluster(cluster)))
            }
            Member::Instance { first_solid } => {
                self.search_pieces(leaf, region, |piece| visit(Found::Solid(SolidId::new(first_solid + piece))));
            }
        }
    }

    /// Visits the pieces of an instance that may overlap `region`, by their places in its model.
    #[inline(never)]
    fn search_pieces(&self, leaf: u32, region: &FastBounds, mut visit: impl FnMut(usize)) {
        /// Covers the rounding of a turn into a model's frame, far from the origin.
        const SLACK: f32 = 1.0;
        let Some((collider, _)) = self.colliders.get_unknown_gen(leaf) else { return };
        let Some(model) = collider.shape().as_compound() else { return };
        let reach = Aabb::new((region.min - SLACK).into(), (region.max + SLACK).into());
        let local_reach = reach.transform_by(&collider.position().inverse());
        for piece in model.bvh().intersect_aabb(&local_reach) {
            visit(piece as usize);
        }
    }
}

#[inline(always)]
fn node_bounds(node: &BvhNode) -> FastBounds {
    FastBounds { min: node.mins().into(), max: node.maxs().into() }
}
