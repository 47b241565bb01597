//! Where a picture is seen from, what lies in it, and where on the screen a point falls. Axes are Bevy's.

use super::axes::{from_bevy, to_bevy, view_transform};
use super::uniforms::ViewUniform;
use crate::movement::View;
use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;
use bevy::prelude::*;

/// Nearer than the hull's side at any usual field of view, so that walls are not cut open.
const NEAR: f32 = 3.0;
/// The screen in clip space, where Y is up.
const WHOLE_SCREEN: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub(super) position: Vec3,
    /// Its columns point right, up and back.
    rotation: Mat3,
    /// Turns a direction's slope across and up into clip space.
    focal: Vec2,
    near: f32,
    /// In pixels.
    pub(super) size: UVec2,
    /// The part of the screen that is drawn, in clip space.
    window: Rect,
    /// What lies behind this plane is not drawn.
    portal: Option<Plane>,
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    point: Vec3,
    normal: Vec3,
}

impl Eye {
    /// `eyes` is in Source's axes. `fov` is in degrees as CS:S measures it: horizontal on a 4:3 screen. A wider screen
    /// shows more at the sides.
    pub fn new(eyes: Vec3, view: View, fov: f32, size: UVec2) -> Self {
        let focal_up = 4.0 / 3.0 / (fov.to_radians() / 2.0).tan();
        let transform = view_transform(eyes, view.pitch, view.yaw);
        Self {
            position: transform.translation,
            rotation: Mat3::from_quat(transform.rotation),
            focal: Vec2::new(focal_up * size.y as f32 / size.x as f32, focal_up),
            near: NEAR,
            size,
            window: WHOLE_SCREEN,
            portal: None,
        }
    }

    /// Where a point in Source's axes is seen, as shares of the screen from its top left. Nothing for one behind.
    pub fn on_screen(&self, point: Vec3) -> Option<Vec2> {
        Some(share_of_screen(self.in_clip_space(to_bevy(point))?))
    }

    /// The ray, in Source's axes, that is seen at these shares of the screen.
    pub fn ray_through(&self, share: Vec2) -> Ray3d {
        let in_clip_space = Vec2::new(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y);
        let direction = self.rotation * (in_clip_space / self.focal).extend(-1.0);
        Ray3d::new(from_bevy(self.position), Dir3::new(from_bevy(direction)).unwrap_or(Dir3::X))
    }

    fn in_clip_space(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.rotation.transpose() * (point - self.position);
        let depth = -seen.z;
        if depth < self.near { None } else { Some(seen.truncate() * self.focal / depth) }
    }

    /// How far ahead a point lies.
    pub(super) fn depth_of(&self, point: Vec3) -> f32 {
        self.rotation.z_axis.dot(self.position - point)
    }

    /// The eye that sees the same of a 3D sky, which is built `scale` times too small about `origin`.
    pub(super) fn in_sky(&self, origin: Vec3, scale: f32) -> Self {
        Self { position: origin + self.position / scale, near: self.near / scale, portal: None, ..*self }
    }

    /// The eye that sees what a portal with these corners shows. `to_exit` carries its surroundings to its partner's.
    pub(super) fn through_portal(&self, corners: [Vec3; 4], normal: Vec3, to_exit: Affine3A) -> Self {
        let exit = Plane { point: to_exit.transform_point3(corners[0]), normal: to_exit.transform_vector3(-normal) };
        Self {
            position: to_exit.transform_point3(self.position),
            rotation: Mat3::from(to_exit.matrix3) * self.rotation,
            window: self.window_around(corners),
            portal: Some(exit),
            ..*self
        }
    }

    fn window_around(&self, corners: [Vec3; 4]) -> Rect {
        let mut window = Rect::EMPTY;
        for corner in corners {
            let Some(seen) = self.in_clip_space(corner) else { return WHOLE_SCREEN };
            window = window.union_point(seen);
        }
        window.intersect(WHOLE_SCREEN)
    }

    /// The pixels that are drawn.
    pub(super) fn pixels(&self) -> URect {
        let [a, b] = [self.window.min, self.window.max].map(|corner| share_of_screen(corner) * self.size.as_vec2());
        URect { min: a.min(b).floor().as_uvec2().min(self.size), max: a.max(b).ceil().as_uvec2().min(self.size) }
    }

    pub(super) fn frustum(&self) -> Frustum {
        let across = self.rotation.x_axis * self.focal.x;
        let up = self.rotation.y_axis * self.focal.y;
        let ahead = -self.rotation.z_axis;
        let Rect { min, max } = self.window;
        let through_eye = |normal| Plane { point: self.position, normal };
        let planes = [
            through_eye(across - ahead * min.x),
            through_eye(ahead * max.x - across),
            through_eye(up - ahead * min.y),
            through_eye(ahead * max.y - up),
            self.portal.unwrap_or(through_eye(ahead)),
        ];
        Frustum { planes: planes.map(|Plane { point, normal }| (normal.into(), normal.dot(point))) }
    }

    pub(super) fn uniform(&self) -> ViewUniform {
        let ahead = (-self.rotation.z_axis).extend(0.0);
        let rows = [
            (self.rotation.x_axis * self.focal.x).extend(0.0),
            (self.rotation.y_axis * self.focal.y).extend(0.0),
            self.depth_row(ahead),
            ahead,
        ];
        ViewUniform {
            clip_from_eye: Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
            axes: self.rotation,
            position: self.position,
            focal: self.focal,
            size: self.size.as_vec2(),
        }
    }

    /// The row of the projection that gives depth. That is 1 at the near plane, and falls towards 0 with distance.
    fn depth_row(&self, ahead: Vec4) -> Vec4 {
        /// From nearer to a portal than this, a slanted near plane would leave far depths too coarse.
        const NEAREST_TO_SLANT: f32 = 8.0;
        if let Some(Plane { point, normal }) = self.portal {
            let distance = normal.dot(point - self.position);
            if distance > NEAREST_TO_SLANT {
                // The portal is made the near plane. The scale keeps depth above 0 even in the screen's corners.
                let longest_ray = self.focal.recip().extend(1.0).length();
                return ahead - normal.extend(-distance) * (0.95 / longest_ray);
            }
        }
        Vec4::W * self.near
    }
}

fn share_of_screen(in_clip_space: Vec2) -> Vec2 {
    Vec2::new(1.0 + in_clip_space.x, 1.0 - in_clip_space.y) / 2.0
}

/// The space that an eye sees.
pub(super) struct Frustum {
    /// Each has a normal that points inwards, and its distance along that.
    planes: [(Vec3A, f32); 5],
}

impl Frustum {
    /// It errs towards yes.
    pub fn touches(&self, bounds: &Aabb) -> bool {
        let reaches = |&(normal, distance): &(Vec3A, f32)| {
            normal.dot(bounds.center) + normal.abs().dot(bounds.half_extents) >= distance
        };
        self.planes.iter().all(reaches)
    }
}

/// The box round a box that has been moved.
pub(super) fn moved_bounds(bounds: &Aabb, transform: &Affine3A) -> Aabb {
    Aabb {
        center: transform.transform_point3a(bounds.center),
        half_extents: transform.matrix3.abs() * bounds.half_extents,
    }
}
