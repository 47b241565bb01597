//! A mesh's triangles in clusters of eight neighbours, so that a hull among hundreds of small ones clips only a few.
//!
//! A cluster is passed over by its bounds, then its triangles by theirs, all at once, and then each by its *lid*:
//! copies of the four of its planes that face most nearly up. A hull on top of a mesh is clear of nearly every triangle
//! below it by one of those.

use super::solid::{FastBounds, PlaneQuad, ROUNDING_ROOM, SURFACE_GAP, Sweep, splat};
use super::{Bounds, Plane, SolidId};
use bevy::math::Vec3A;
use std::ops::Range;
use wide::{CmpGe, CmpGt, CmpLe, f32x4};

const LANES: usize = 4;
const CLUSTER_SIZE: usize = 2 * LANES;

#[derive(Clone, Copy, Debug)]
pub(super) struct ClusterId(u32);

/// A triangle on its way into a cluster.
pub(super) struct Triangle {
    /// A hull that is outside these bounds does not touch it.
    bounds: FastBounds,
    front: Plane,
    lid: PlaneQuad,
    /// Its place in its mesh.
    index: usize,
}

impl Triangle {
    /// The first of `planes` is its front.
    pub fn new(index: usize, bounds: Bounds, planes: &[Plane], is_physics_hull: bool) -> Self {
        let mut upward = planes.to_vec();
        upward.sort_by(|a, b| b.normal.z.total_cmp(&a.normal.z));
        // A physics hull can be hit by a move that ends in front of its planes, so they rule nothing out.
        let lid = PlaneQuad::of(if is_physics_hull { &[] } else { &upward });
        // A face that is nearly square to an axis takes the place of that side of the bounds.
        let ends_at_bounds = !is_physics_hull && bounds.planes().iter().all(|side| planes.contains(side));
        let room = if ends_at_bounds { 0.0 } else { ROUNDING_ROOM };
        Self { bounds: FastBounds::from(bounds).grown(room), front: planes[0], lid, index }
    }
}

/// A sweep, made ready to rule triangles out.
pub(super) struct Probe {
    pub region: FastBounds,
    /// Of a box round the sweep.
    centre: [f32x4; 3],
    reach: [f32x4; 3],
    /// A box that is farther than this in front of a plane is not stopped by what is behind it.
    safe_clearance: f32x4,
}

impl Probe {
    /// For all that a sweep touches.
    #[inline(always)]
    pub fn whole(sweep: &Sweep) -> Self {
        Self::with_gap(sweep, 0.0)
    }

    /// For all that stops a sweep at `fraction` or before.
    #[inline(always)]
    pub fn until(sweep: &Sweep, fraction: f32) -> Self {
        Self::with_gap(&sweep.until(fraction), SURFACE_GAP)
    }

    #[inline(always)]
    fn with_gap(sweep: &Sweep, gap: f32) -> Self {
        /// More than the rounding error of a clearance, as a share of the coordinates that went into it.
        const ROUNDING: f32 = 1e-6;
        let centre = (sweep.start + sweep.end) * 0.5;
        let reach = sweep.reach + (sweep.end - sweep.start).abs() * 0.5;
        let rounding = (centre.abs() + reach).element_sum() * ROUNDING;
        Self {
            region: FastBounds { min: centre - reach, max: centre + reach }.grown(gap + rounding),
            centre: splat(centre),
            reach: splat(reach),
            safe_clearance: f32x4::splat(gap + rounding),
        }
    }

    #[inline(always)]
    pub fn is_clear_of(&self, lid: &PlaneQuad) -> bool {
        (lid.along(&self.centre) - lid.pushed(&self.reach)).cmp_gt(self.safe_clearance).any()
    }
}

/// Four boxes, a lane each.
struct BoundsQuad {
    min: [f32x4; 3],
    max: [f32x4; 3],
}

impl BoundsQuad {
    /// Lanes that are left over overlap nothing.
    fn of(triangles: &[Triangle]) -> Self {
        let bounds = |lane: usize| triangles.get(lane).map_or(Bounds::EMPTY.into(), |triangle| triangle.bounds);
        Self {
            min: [0, 1, 2].map(|axis| f32x4::new(std::array::from_fn(|lane| bounds(lane).min[axis]))),
            max: [0, 1, 2].map(|axis| f32x4::new(std::array::from_fn(|lane| bounds(lane).max[axis]))),
        }
    }

    /// A bit for each box that overlaps `region`.
    #[inline(always)]
    fn overlapping(&self, region: &FastBounds) -> i32 {
        let on_axis = |axis: usize| {
            self.min[axis].cmp_le(f32x4::splat(region.max[axis]))
                & self.max[axis].cmp_ge(f32x4::splat(region.min[axis]))
        };
        (on_axis(0) & on_axis(1) & on_axis(2)).move_mask()
    }
}

pub(super) struct Cluster {
    bounds: [BoundsQuad; 2],
    fronts: [PlaneQuad; 2],
    pub lids: [PlaneQuad; CLUSTER_SIZE],
    pub solids: [SolidId; CLUSTER_SIZE],
}

impl Cluster {
    fn of(first_solid: usize, triangles: &[Triangle]) -> Self {
        let (first, second) = triangles.split_at(triangles.len().min(LANES));
        let at = |place: usize| triangles.get(place).unwrap_or(&triangles[0]);
        let fronts: [Plane; CLUSTER_SIZE] = std::array::from_fn(|place| at(place).front);
        Self {
            bounds: [BoundsQuad::of(first), BoundsQuad::of(second)],
            fronts: [PlaneQuad::of(&fronts[..LANES]), PlaneQuad::of(&fronts[LANES..])],
            lids: std::array::from_fn(|place| at(place).lid),
            solids: std::array::from_fn(|place| SolidId::new(first_solid + at(place).index)),
        }
    }

    /// The places of the triangles whose bounds overlap `region`, but for those that plainly let `passage` through.
    #[inline(always)]
    pub fn candidates(&self, region: &FastBounds, passage: Vec3A) -> impl Iterator<Item = usize> + use<> {
        /// Twice what `Solid::lets_through` asks for, so that rounding cannot make the two disagree.
        const PLAINLY_THROUGH: f32 = 2.0 * SURFACE_GAP;
        let bits_of = |half: usize| {
            let lets_through = self.fronts[half].along(&splat(passage)).cmp_gt(f32x4::splat(PLAINLY_THROUGH));
            self.bounds[half].overlapping(region) & !lets_through.move_mask()
        };
        let mut bits = bits_of(0) | (bits_of(1) << LANES);
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let place = bits.trailing_zeros() as usize % CLUSTER_SIZE;
            bits &= bits - 1;
            Some(place)
        })
    }
}

#[derive(Default)]
pub(super) struct Clusters {
    clusters: Vec<Cluster>,
    /// Of each whole cluster. They are kept apart so that a search reads little memory.
    bounds: Vec<FastBounds>,
}

impl Clusters {
    /// Adds one mesh's triangles, and returns the numbers of its clusters.
    pub fn add_mesh(&mut self, first_solid: usize, triangles: &mut [Triangle]) -> Range<u32> {
        let first = self.clusters.len() as u32;
        order_by_place(triangles);
        for members in triangles.chunks(CLUSTER_SIZE) {
            self.clusters.push(Cluster::of(first_solid, members));
            self.bounds.push(members.iter().fold(members[0].bounds, |all, member| all.union(&member.bounds)));
        }
        first..self.clusters.len() as u32
    }

    /// Visits those of a mesh's clusters whose bounds pass `test`.
    #[inline(always)]
    pub fn search(&self, mesh: Range<u32>, test: impl Fn(&FastBounds) -> bool, mut visit: impl FnMut(ClusterId)) {
        let all_bounds = &self.bounds[mesh.start as usize..mesh.end as usize];
        for (number, bounds) in mesh.zip(all_bounds) {
            if test(bounds) {
                visit(ClusterId(number));
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, cluster: ClusterId) -> &Cluster {
        &self.clusters[cluster.0 as usize]
    }

    #[inline(always)]
    pub fn bounds(&self, cluster: ClusterId) -> &FastBounds {
        &self.bounds[cluster.0 as usize]
    }
}

/// Halves the triangles again and again, so that each run of a cluster's size lies together. Higher ones come first,
/// because a probe for the ground can pass over all that is below its first hit.
fn order_by_place(triangles: &mut [Triangle]) {
    if triangles.len() <= CLUSTER_SIZE {
        return;
    }
    let axis = best_axis_to_split(triangles);
    let middle = triangles.len().div_ceil(CLUSTER_SIZE) / 2 * CLUSTER_SIZE;
    triangles.select_nth_unstable_by(middle, |a, b| b.bounds.max[axis].total_cmp(&a.bounds.max[axis]));
    let (upper, lower) = triangles.split_at_mut(middle);
    order_by_place(upper);
    order_by_place(lower);
}

/// The axis along which the triangles are most spread out, beside their own size and a hull's.
fn best_axis_to_split(triangles: &[Triangle]) -> usize {
    /// A hull is 32 wide, but meets the ground with its base alone.
    const HULL_SIZE: Vec3A = Vec3A::new(32.0, 32.0, 4.0);
    let mut least = Vec3A::INFINITY;
    let mut most = Vec3A::NEG_INFINITY;
    let mut total_size = Vec3A::ZERO;
    for Triangle { bounds, .. } in triangles {
        least = least.min(bounds.max);
        most = most.max(bounds.max);
        total_size += bounds.max - bounds.min;
    }
    let mean_size = total_size / triangles.len() as f32;
    ((most - least) / (mean_size + HULL_SIZE)).max_position()
}
