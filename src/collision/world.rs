//! The fixed geometry of a map: Rapier colliders in a Rapier tree, beside the planes that the trace clips against.

use super::convex::triangle_planes;
use super::solid::{FastBounds, PlaneQuad, Solid, Sweep};
use super::{Bounds, Contents, Convex, Plane};
use bevy::math::{Vec3, Vec3A};
use bevy_rapier3d::geometry::Collider;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use bevy_rapier3d::parry::query::DefaultQueryDispatcher;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, ColliderSet, QueryFilter, QueryPipeline, RigidBodySet};
use rayon::prelude::*;
use std::ops::Range;

/// Triangles that run counter-clockwise as seen from their front.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A brush, or one piece of a prop.
    Convex(Convex),
    /// A displacement.
    Mesh(TriangleMesh),
}

impl Shape {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(convex) => convex.bounds,
            Self::Mesh(mesh) => Bounds::around(mesh.vertices.iter().copied()),
        }
    }
}

/// One collider's worth of a map, in world space, where it stands when the map starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The number by which a mapper finds it: Hammer's solid id, or its position in the file.
    pub id: u32,
    pub shape: Shape,
    pub contents: Contents,
    /// The index of the entity that it belongs to, which may move it or switch it off.
    pub entity: Option<u32>,
    /// The friction of its material: 0.8 for ordinary ones.
    pub friction: f32,
}

impl Part {
    pub const ORDINARY_FRICTION: f32 = 0.8;

    /// An ordinary solid brush of the world.
    pub fn solid(id: u32, shape: Shape) -> Self {
        Self { id, shape, contents: Contents::SOLID, entity: None, friction: Self::ORDINARY_FRICTION }
    }
}

/// The solids that one collider stands for: one, or a triangle each.
struct Member {
    solids: Range<u32>,
    is_mesh: bool,
}

pub struct World {
    parts: Vec<Part>,
    pub(super) solids: Vec<Solid>,
    quads: Vec<PlaneQuad>,
    /// By collider index, which is also the leaf's number in `tree`.
    members: Vec<Member>,
    colliders: ColliderSet,
    no_rigid_bodies: RigidBodySet,
    tree: Bvh,
}

/// A part's collider and solids, before they take their places in the world's lists.
struct Prepared {
    collider: Collider,
    solids: Vec<(Bounds, usize, Vec<PlaneQuad>)>,
}

impl World {
    /// `body_of` gives the body that controls an entity's parts, if one does.
    pub fn new(parts: Vec<Part>, body_of: impl Fn(u32) -> Option<u32>) -> Self {
        // Batches bound the memory that prepared parts hold.
        const BATCH: usize = 512;
        let mut world = Self {
            parts: Vec::new(),
            solids: Vec::new(),
            quads: Vec::new(),
            members: Vec::new(),
            colliders: ColliderSet::new(),
            no_rigid_bodies: RigidBodySet::new(),
            tree: Bvh::new(),
        };
        let mut leaves = Vec::new();
        for (batch_index, batch) in parts.chunks(BATCH).enumerate() {
            let prepared: Vec<_> = batch.par_iter().map(prepare).collect();
            for (offset, (part, prepared)) in batch.iter().zip(prepared).enumerate() {
                let Some(prepared) = prepared else { continue };
                world.add(part, (batch_index * BATCH + offset) as u32, part.entity.and_then(&body_of), prepared);
                let bounds = part.shape.bounds();
                leaves.push(Aabb::new(bounds.min, bounds.max));
            }
        }
        world.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        world.parts = parts;
        world
    }

    fn add(&mut self, part: &Part, part_index: u32, body: Option<u32>, prepared: Prepared) {
        let (first, is_mesh) = (self.solids.len() as u32, matches!(part.shape, Shape::Mesh(_)));
        for (bounds, face_count, quads) in prepared.solids {
            let first_quad = self.quads.len() as u32;
            self.quads.extend(quads);
            self.solids.push(Solid {
                bounds: bounds.into(),
                quads: first_quad..self.quads.len() as u32,
                face_count: face_count as u16,
                contents: part.contents,
                is_one_sided: is_mesh,
                friction: part.friction,
                part: part_index,
                body,
            });
        }
        let collider = ColliderBuilder::new(prepared.collider.raw).sensor(!part.contents.has(Contents::SOLID));
        self.colliders.insert(collider.user_data(self.members.len() as u128));
        self.members.push(Member { solids: first..self.solids.len() as u32, is_mesh });
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The brush, prop piece or displacement that a solid came from.
    pub fn part_of(&self, solid: u32) -> &Part {
        &self.parts[self.part_index_of(solid)]
    }

    pub fn part_index_of(&self, solid: u32) -> usize {
        self.solids[solid as usize].part as usize
    }

    pub fn contents_of(&self, solid: u32) -> Contents {
        self.solids[solid as usize].contents
    }

    pub fn body_of(&self, solid: u32) -> Option<u32> {
        self.solids[solid as usize].body
    }

    pub fn friction_of(&self, solid: u32) -> f32 {
        self.solids[solid as usize].friction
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

    pub(super) fn quads(&self, solid: &Solid) -> &[PlaneQuad] {
        &self.quads[solid.quads.start as usize..solid.quads.end as usize]
    }

    pub(super) fn plane(&self, solid: &Solid, index: usize) -> Plane {
        self.quads(solid)[index / 4].plane(index % 4)
    }

    /// Visits every solid whose bounds overlap `region`, in no fixed order.
    pub(super) fn search_region(&self, region: &FastBounds, mut visit: impl FnMut(u32)) {
        let aabb = Aabb::new(region.min.into(), region.max.into());
        let pipeline = self.query_pipeline(QueryFilter::new());
        for (_, collider) in pipeline.intersect_aabb_conservative(aabb) {
            self.visit_member(collider.user_data as u32, &|node| node_bounds(node).overlaps(region), &mut visit);
        }
    }

    /// Visits every solid whose bounds a sweep crosses, which for a long diagonal one is far fewer than its box holds.
    pub(super) fn search_along(&self, sweep: &Sweep, mut visit: impl FnMut(u32)) {
        let region = sweep.bounds();
        let half = (sweep.end - sweep.start) * 0.5;
        let (middle, span, margin) = (sweep.start + half, half.abs(), sweep.reach + 0.5);
        let crosses = |node: &BvhNode| {
            let bounds = node_bounds(node);
            bounds.overlaps(&region) && {
                // The separating axes that are left: the path crossed with each of the world's axes.
                let reach = (bounds.max - bounds.min) * 0.5 + margin;
                let offset = middle - (bounds.max + bounds.min) * 0.5;
                let (yzx, zxy) = (|v: Vec3A| Vec3A::new(v.y, v.z, v.x), |v: Vec3A| Vec3A::new(v.z, v.x, v.y));
                half.cross(offset).abs().cmple(yzx(reach) * zxy(span) + zxy(reach) * yzx(span)).all()
            }
        };
        for leaf in self.tree.leaves(&crosses) {
            self.visit_member(leaf, &crosses, &mut visit);
        }
    }

    fn visit_member(&self, leaf: u32, test: &impl Fn(&BvhNode) -> bool, visit: &mut impl FnMut(u32)) {
        let member = &self.members[leaf as usize];
        if !member.is_mesh {
            visit(member.solids.start);
        } else if let Some(mesh) = self.colliders.get_unknown_gen(leaf).and_then(|(mesh, _)| mesh.shape().as_trimesh())
        {
            mesh.bvh().leaves(test).for_each(|triangle| visit(member.solids.start + triangle));
        }
    }
}

fn node_bounds(node: &BvhNode) -> FastBounds {
    FastBounds { min: node.mins().into(), max: node.maxs().into() }
}

fn prepare(part: &Part) -> Option<Prepared> {
    if part.contents == Contents::NONE {
        return None;
    }
    match &part.shape {
        Shape::Convex(convex) => {
            let planes = [&convex.faces[..], &convex.bevels[..]].concat();
            let solid = (convex.bounds, convex.faces.len(), PlaneQuad::pack(&planes).collect());
            Some(Prepared { collider: convex_collider(convex), solids: vec![solid] })
        }
        Shape::Mesh(mesh) => {
            let (triangles, solids): (Vec<_>, Vec<_>) = (mesh.triangles.iter())
                .filter_map(|&triangle| {
                    let corners = mesh.corners(triangle);
                    let quads = PlaneQuad::pack(&triangle_planes(corners)?).collect();
                    Some((triangle, (Bounds::around(corners), 2, quads)))
                })
                .unzip();
            Some(Prepared { collider: Collider::trimesh(mesh.vertices.clone(), triangles).ok()?, solids })
        }
    }
}

/// Built from the polygons, which are already known. Rapier's own hull builder is slower, and panics on slivers.
fn convex_collider(convex: &Convex) -> Collider {
    const WELD: f32 = 0.02;
    let mut vertices: Vec<Vec3> = Vec::new();
    let mut triangles = Vec::new();
    for polygon in &convex.polygons {
        let mut indices: Vec<u32> = (polygon.iter())
            .map(|&corner| {
                vertices.iter().position(|known| known.abs_diff_eq(corner, WELD)).unwrap_or_else(|| {
                    vertices.push(corner);
                    vertices.len() - 1
                }) as u32
            })
            .collect();
        indices.dedup();
        let fan = indices.windows(2).skip(1).map(|pair| [indices[0], pair[0], pair[1]]);
        triangles.extend(fan.filter(|[a, b, c]| a != b && a != c));
    }
    let surface = || Collider::trimesh(vertices.clone(), triangles.clone()).ok();
    let speck = || Collider::triangle(convex.bounds.min, convex.bounds.max, convex.bounds.floor_centre());
    Collider::convex_mesh(vertices.clone(), &triangles).or_else(surface).unwrap_or_else(speck)
}
