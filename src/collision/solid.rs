//! One convex solid as the trace sees it, and the exact clip of a swept hull against it, four planes at a time.

use super::{ActorId, Bounds, Plane};
use bevy::math::{Vec3, Vec3A};
use wide::{CmpGe, CmpGt, f32x4};

/// A hit stops the hull this far off the surface.
pub const SURFACE_GAP: f32 = 1.0 / 32.0;
/// More than the rounding error of any coordinate in a map.
pub(super) const ROUNDING_ROOM: f32 = 0.125;

bitflags::bitflags! {
    /// What a solid is made of. A solid may be several things at once, and a query names the ones it cares about.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u8 {
        /// Stops the player.
        const SOLID = 1;
        const WATER = 2;
        const SLIME = 4;
        const LADDER = 8;
        const TRIGGER = 16;
        /// Marks a solid that is not drawn, such as a player clip.
        const CLIP = 32;
        /// A timer zone. Its part's id is the zone's index.
        const ZONE = 64;
        const LIQUID = Self::WATER.bits() | Self::SLIME.bits();
    }
}

/// Four planes, a lane each.
#[derive(Clone, Copy)]
pub(super) struct PlaneQuad {
    normal: [f32x4; 3],
    dist: f32x4,
}

impl PlaneQuad {
    pub fn pack(planes: &[Plane]) -> impl Iterator<Item = Self> + '_ {
        planes.chunks(4).map(Self::of)
    }

    /// The first four of `planes`, or as many as there are.
    pub fn of(planes: &[Plane]) -> Self {
        // Everything is behind the filler, so it neither starts nor ends a hit.
        const FILLER: Plane = Plane { normal: Vec3::ZERO, dist: 1e30 };
        let lanes = |pick: &dyn Fn(&Plane) -> f32| {
            f32x4::new(std::array::from_fn(|lane| pick(planes.get(lane).unwrap_or(&FILLER))))
        };
        Self { normal: [0, 1, 2].map(|axis| lanes(&|plane| plane.normal[axis])), dist: lanes(&|plane| plane.dist) }
    }

    pub fn plane(&self, lane: usize) -> Plane {
        let [x, y, z] = &self.normal;
        let pick = |lanes: &f32x4| lanes.as_array_ref()[lane];
        Plane { normal: Vec3::new(pick(x), pick(y), pick(z)), dist: pick(&self.dist) }
    }

    /// How far a vector goes along each normal.
    #[inline(always)]
    pub fn along(&self, vector: &[f32x4; 3]) -> f32x4 {
        Self::dot(self.normal, vector)
    }

    fn dot(normal: [f32x4; 3], vector: &[f32x4; 3]) -> f32x4 {
        normal[0] * vector[0] + normal[1] * vector[1] + normal[2] * vector[2]
    }

    /// The planes' distances once pushed out by a hull's reach.
    pub fn pushed(&self, reach: &[f32x4; 3]) -> f32x4 {
        let [x, y, z] = self.normal;
        self.dist + Self::dot([x.abs(), y.abs(), z.abs()], reach)
    }
}

/// [`Bounds`] in vector registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct FastBounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl FastBounds {
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// How far apart the boxes are, on the axis on which that is farthest. Negative if they overlap.
    pub fn gap_to(&self, other: &Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max_element()
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn encloses(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }
}

impl From<Bounds> for FastBounds {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

pub(super) struct Solid {
    pub bounds: FastBounds,
    /// Where its planes begin in the world's list: faces first, then bevels. If `quad_count` is 0, this is instead
    /// its index among the world's late pieces.
    pub first_quad: u32,
    pub quad_count: u32,
    pub face_count: u16,
    pub contents: Contents,
    /// Whether it is a displacement's triangle, whose first plane is its front.
    pub is_one_sided: bool,
    pub is_physics_hull: bool,
    pub friction: f32,
    pub part: u32,
    pub body: Option<ActorId>,
}

impl Solid {
    /// A displacement is solid only from its front: a move along a triangle's normal passes through it.
    #[inline(always)]
    pub fn lets_through(&self, quads: &[PlaneQuad], movement: Vec3A) -> bool {
        self.is_one_sided && Vec3A::from(quads[0].plane(0).normal).dot(movement) > SURFACE_GAP
    }
}

/// The path of a hull's centre.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub start: Vec3A,
    pub end: Vec3A,
    pub reach: Vec3A,
}

/// How a sweep meets one solid.
pub(super) enum Clip {
    Miss,
    Enters { fraction: f32, plane: usize },
    Leaves,
    StaysInside,
}

/// The fractions of a move between which a hull overlaps a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub enter: f32,
    pub exit: f32,
    pub ends_inside: bool,
}

/// Written without `array::map`, which is not always inlined and then makes a tick a fifth slower.
pub(super) fn splat(vector: Vec3A) -> [f32x4; 3] {
    [f32x4::splat(vector.x), f32x4::splat(vector.y), f32x4::splat(vector.z)]
}

impl Sweep {
    /// Covers the sweep with room for rounding, so that skipping solids outside it never changes a result.
    pub fn bounds(&self) -> FastBounds {
        let margin = self.reach + ROUNDING_ROOM;
        FastBounds { min: self.start.min(self.end) - margin, max: self.start.max(self.end) + margin }
    }

    /// The part of the sweep up to `fraction`.
    pub fn until(&self, fraction: f32) -> Self {
        Self { end: self.start + (self.end - self.start) * fraction, ..*self }
    }

    #[inline(always)]
    pub fn starts_inside(&self, quads: &[PlaneQuad]) -> bool {
        let start = splat(self.start);
        let reach = splat(self.reach);
        quads.iter().all(|quad| (PlaneQuad::dot(quad.normal, &start) - quad.pushed(&reach)).cmp_gt(f32x4::ZERO).none())
    }

    pub fn may_meet_level_plane(&self, quads: &[PlaneQuad], level: f32) -> bool {
        let start = splat(self.start);
        let end = splat(self.end);
        let reach = splat(self.reach);
        // The slice that is farthest from a plane is an upright line at the hull's opposite corner.
        let far_corner = splat(self.reach * Vec3A::new(-1.0, -1.0, 1.0));
        let slack = f32x4::splat(ROUNDING_ROOM);
        let level = f32x4::splat(level);
        quads.iter().any(|quad| {
            let starts_out = (PlaneQuad::dot(quad.normal, &start) + slack).cmp_gt(quad.pushed(&far_corner));
            let ends_in = (quad.pushed(&reach) + slack).cmp_gt(PlaneQuad::dot(quad.normal, &end));
            (starts_out & ends_in & quad.normal[2].cmp_ge(level)).any()
        })
    }

    /// How far the start is in front of the plane that it is farthest in front of, and that plane's normal.
    pub fn nearest_plane(&self, quads: &[PlaneQuad]) -> (f32, Vec3) {
        let start = splat(self.start);
        let reach = splat(self.reach);
        let mut largest_clearance = f32::NEG_INFINITY;
        let mut normal = Vec3::ZERO;
        for quad in quads {
            let clearances = PlaneQuad::dot(quad.normal, &start) - quad.pushed(&reach);
            for (lane, clearance) in clearances.to_array().into_iter().enumerate() {
                if clearance > largest_clearance {
                    largest_clearance = clearance;
                    normal = quad.plane(lane).normal;
                }
            }
        }
        (largest_clearance, normal)
    }

    /// The part of the sweep that is inside the solid, with no gap kept.
    pub fn span(&self, quads: &[PlaneQuad]) -> Option<Span> {
        let start = splat(self.start);
        let end = splat(self.end);
        let reach = splat(self.reach);
        let mut enter = f32x4::ZERO;
        let mut exit = f32x4::ONE;
        let mut ends_inside = true;
        for quad in quads {
            let pushed = quad.pushed(&reach);
            let start_clearance = PlaneQuad::dot(quad.normal, &start) - pushed;
            let end_clearance = PlaneQuad::dot(quad.normal, &end) - pushed;
            let starts_out = start_clearance.cmp_gt(f32x4::ZERO);
            let ends_out = end_clearance.cmp_gt(f32x4::ZERO);
            if (starts_out & ends_out).any() {
                return None;
            }
            let crossing = start_clearance / (start_clearance - end_clearance);
            enter = starts_out.blend(enter.fast_max(crossing), enter);
            exit = ends_out.blend(exit.fast_min(crossing), exit);
            ends_inside &= ends_out.none();
        }
        let enter = enter.to_array().into_iter().fold(0.0, f32::max);
        let exit = exit.to_array().into_iter().fold(1.0, f32::min);
        if enter <= exit { Some(Span { enter, exit, ends_inside }) } else { None }
    }

    /// Whether the sweep comes to one of four planes from the front, at `fraction` or later. If so,
    /// [`clip`](Self::clip), which does the same sums, gives no earlier hit for a brush with those planes.
    #[inline(always)]
    pub fn enters_no_sooner(&self, quad: &PlaneQuad, fraction: f32) -> bool {
        let pushed = quad.pushed(&splat(self.reach));
        let start_clearance = PlaneQuad::dot(quad.normal, &splat(self.start)) - pushed;
        let end_clearance = PlaneQuad::dot(quad.normal, &splat(self.end)) - pushed;
        let distance_to_stop = (start_clearance - f32x4::splat(SURFACE_GAP)).fast_max(f32x4::ZERO);
        let crossing = distance_to_stop / (start_clearance - end_clearance);
        (start_clearance.cmp_gt(f32x4::ZERO) & crossing.cmp_ge(f32x4::splat(fraction))).any()
    }

    /// A brush is hit only if one of its planes is crossed. A physics hull is also hit by a move that ends in the gap.
    #[inline(always)]
    pub fn clip(&self, quads: &[PlaneQuad], is_physics_hull: bool) -> Clip {
        let start = splat(self.start);
        let end = splat(self.end);
        let reach = splat(self.reach);
        let gap = f32x4::splat(SURFACE_GAP);
        let mut entry = -1.0;
        let mut entry_plane = 0;
        let mut exit = f32x4::ONE;
        let mut leaves = false;
        for (index, quad) in quads.iter().enumerate() {
            let pushed = quad.pushed(&reach);
            let start_clearance = PlaneQuad::dot(quad.normal, &start) - pushed;
            let end_clearance = PlaneQuad::dot(quad.normal, &end) - pushed;
            let starts_out = start_clearance.cmp_gt(f32x4::ZERO);
            let mut ends_out = end_clearance.cmp_gt(f32x4::ZERO);
            if is_physics_hull {
                // A move along a face stays at the gap's edge, and rounding must not make that a hit.
                let runs_along = gap.cmp_ge(start_clearance - end_clearance);
                ends_out &= end_clearance.cmp_ge(gap) | runs_along;
            }
            // A bit for each of the four planes.
            let mut entering = starts_out.move_mask();
            let leaving = ends_out.move_mask();
            if entering & leaving != 0 {
                return Clip::Miss;
            }
            if entering | leaving == 0 {
                continue;
            }
            let distance_to_stop =
                starts_out.blend((start_clearance - gap).fast_max(f32x4::ZERO), start_clearance + gap);
            let crossing = distance_to_stop / (start_clearance - end_clearance);
            exit = ends_out.blend(exit.fast_min(crossing), exit);
            leaves |= leaving != 0;
            while entering != 0 {
                let lane = entering.trailing_zeros() as usize & 3;
                entering &= entering - 1;
                if crossing.as_array_ref()[lane] > entry {
                    entry = crossing.as_array_ref()[lane];
                    entry_plane = index * 4 + lane;
                }
            }
        }
        if entry < 0.0 {
            if leaves { Clip::Leaves } else { Clip::StaysInside }
        } else if exit.cmp_gt(f32x4::splat(entry)).all() {
            Clip::Enters { fraction: entry, plane: entry_plane }
        } else {
            Clip::Miss
        }
    }
}
