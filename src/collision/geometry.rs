//! Planes, boxes and rigid motions, in Source units with Z up.

use bevy::math::{DVec3, Mat3, Vec3};

/// The points `p` with `normal · p = dist`. A solid lies behind its planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub dist: f32,
}

impl Plane {
    /// The plane through three points that run clockwise as seen from its front, as Hammer lists them.
    pub fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (a - b).cross(c - b).try_normalize()?;
        Some(Self::facing(normal, a))
    }

    pub fn facing(normal: DVec3, point: DVec3) -> Self {
        // Adding zero turns -0 into 0, so that equal planes have equal bits.
        Self { normal: normal.as_vec3() + 0.0, dist: normal.dot(point) as f32 }
    }

    /// How far in front of the plane the nearest corner of a hull at `origin` is.
    pub fn clearance(&self, hull: Hull, origin: Vec3) -> f32 {
        self.normal.dot(origin + hull.centre) - (self.dist + self.normal.abs().dot(hull.reach))
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn between(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The middle of the bottom face.
    pub fn floor_centre(&self) -> Vec3 {
        self.centre().with_z(self.min.z)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let pick = |corner: usize, axis: usize| if corner >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] };
        std::array::from_fn(|corner| Vec3::new(pick(corner, 0), pick(corner, 1), pick(corner, 2)))
    }

    pub fn planes(&self) -> [Plane; 6] {
        std::array::from_fn(|side| match (side / 2, side % 2) {
            (axis, 0) => Plane { normal: -Vec3::AXES[axis] + 0.0, dist: -self.min[axis] },
            (axis, _) => Plane { normal: Vec3::AXES[axis], dist: self.max[axis] },
        })
    }
}

/// The box that a trace sweeps, placed relative to an origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    /// From the origin to the box's centre.
    pub centre: Vec3,
    /// Half the box's size.
    pub reach: Vec3,
}

impl Hull {
    pub const POINT: Self = Self { centre: Vec3::ZERO, reach: Vec3::ZERO };

    /// A hull whose origin is the middle of its bottom face.
    pub const fn upright(width: f32, height: f32) -> Self {
        Self { centre: Vec3::new(0.0, 0.0, height / 2.0), reach: Vec3::new(width / 2.0, width / 2.0, height / 2.0) }
    }

    pub fn at(&self, origin: Vec3) -> Bounds {
        Bounds { min: origin + self.centre - self.reach, max: origin + self.centre + self.reach }
    }
}

/// A rotation about the world's origin, then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub rotation: Mat3,
    pub shift: Vec3,
}

impl Pose {
    pub const HOME: Self = Self { rotation: Mat3::IDENTITY, shift: Vec3::ZERO };

    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.rotation * point + self.shift
    }

    pub fn undo(&self, point: Vec3) -> Vec3 {
        self.rotation.transpose() * (point - self.shift)
    }

    /// `inner` first, then this pose.
    pub fn after(&self, inner: &Self) -> Self {
        Self { rotation: self.rotation * inner.rotation, shift: self.apply(inner.shift) }
    }

    pub fn apply_to_plane(&self, plane: Plane) -> Plane {
        let normal = self.rotation * plane.normal;
        Plane { normal, dist: plane.dist + normal.dot(self.shift) }
    }

    pub fn apply_to_bounds(&self, bounds: Bounds) -> Bounds {
        Bounds::around(bounds.corners().map(|corner| self.apply(corner)))
    }
}

/// Sine and cosine from one portable source, so that a replay gives the same bits on every platform.
pub fn sin_cos_degrees(degrees: f32) -> (f32, f32) {
    libm::sincosf(degrees * (std::f32::consts::PI / 180.0))
}

/// The rotation of Source's (pitch, yaw, roll), in degrees. Its columns are forward, left and up.
pub fn rotation_from_angles(angles: Vec3) -> Mat3 {
    // Right angles come out exact, so that a turned box is still a box.
    let exact = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value as f32 };
    let sin_cos = |degrees: f32| {
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
        (exact(sin), exact(cos))
    };
    let (sp, cp) = sin_cos(angles.x);
    let (sy, cy) = sin_cos(angles.y);
    let (sr, cr) = sin_cos(angles.z);
    let yaw = Mat3::from_cols(Vec3::new(cy, sy, 0.0), Vec3::new(-sy, cy, 0.0), Vec3::Z);
    let pitch = Mat3::from_cols(Vec3::new(cp, 0.0, -sp), Vec3::Y, Vec3::new(sp, 0.0, cp));
    let roll = Mat3::from_cols(Vec3::X, Vec3::new(0.0, cr, sr), Vec3::new(0.0, -sr, cr));
    yaw * pitch * roll
}
