//! Portals: the rectangle that each is drawn as, and the eye that sees where it leads.

use super::axes::{pose_transform, to_bevy};
use super::batches::bare_geometry;
use super::draw_list::{Draw, DrawList};
use super::eye::Eye;
use super::face_search::FaceSearch;
use super::material::{Family, PipelineKey};
use super::surfaces::{MaterialKey, Surfaces};
use crate::collision::{Bounds, Pose};
use crate::game::DEEPEST_PORTAL;
use crate::map::scenery::{Face, Portal, Vertex};
use bevy::math::Affine3A;
use bevy::prelude::*;

/// So many of the nearest portals show where they lead. Each draws the map once more.
pub const MOST_OPEN_PORTALS: usize = 3;
/// Keeps a portal's rectangle clear of the wall that it lies on.
const CLEARANCE: f32 = 0.5;
/// The corners of the one mesh that all portals share, across and up. It faces +X in Source's axes.
const CORNERS: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];

pub fn add(list: &mut DrawList, surfaces: &Surfaces, search: &FaceSearch) {
    let scenery = surfaces.scenery;
    if scenery.portals.is_empty() {
        return;
    }
    let vertex = |corner: Vec2| Vertex { position: on_rectangle(corner), normal: Vec3::X, texel: corner, ..default() };
    let face = Face { vertices: CORNERS.map(vertex).into(), triangles: vec![[0, 1, 2], [0, 2, 3]], ..default() };
    let mesh = list.add_mesh(bare_geometry(&face));
    let material = MaterialKey { pipeline: PipelineKey { family: Family::Portal, ..default() }, ..default() };
    for portal in &scenery.portals {
        let pose = in_front_of_its_wall(portal, search);
        let corners = CORNERS.map(|corner| pose.apply(on_rectangle(corner * portal.half_size)));
        let scale = to_bevy(Vec3::new(1.0, portal.half_size.x, portal.half_size.y)).abs();
        let entity = Some(portal.entity);
        let transform = pose_transform(&pose).with_scale(scale);
        let clusters = scenery.space.clusters_in(Bounds::around(corners));
        list.draws.push(Draw { mesh, material, transform, entity, clusters, ..default() });
    }
}

fn on_rectangle(across_and_up: Vec2) -> Vec3 {
    Vec3::new(0.0, across_and_up.x, across_and_up.y)
}

/// A portal is often sunk in a wall, which would hide it.
fn in_front_of_its_wall(portal: &Portal, search: &FaceSearch) -> Pose {
    let Pose { rotation, shift } = portal.pose;
    let normal = rotation.x_axis;
    let reach = DEEPEST_PORTAL + CLEARANCE;
    let wall = search.first_hit(shift + normal * reach, -normal, reach, |_| true);
    let depth = wall.map_or(0.0, |(_, distance)| reach - distance);
    Pose { rotation, shift: shift + normal * (depth + CLEARANCE) }
}

/// What is seen through a portal.
pub struct ViewThrough {
    pub eye: Eye,
    /// A place just in front of the portal's partner. The eye itself is behind that, often in a wall.
    pub exit: Vec3,
}

/// For the portal whose mesh is placed by `transform`. `to_exit` carries a player who enters it to its partner.
/// Nothing from behind it.
pub fn view_through(eye: &Eye, transform: &Affine3A, to_exit: &Pose) -> Option<ViewThrough> {
    let middle = Vec3::from(transform.translation);
    let normal = Vec3::from(transform.x_axis);
    if normal.dot(eye.position - middle) <= 0.0 {
        return None;
    }
    let to_exit = pose_transform(to_exit).compute_affine();
    let corners = CORNERS.map(|corner| transform.transform_point3(to_bevy(on_rectangle(corner))));
    // Both portals may be sunk.
    let past_both_walls = middle - normal * (2.0 * DEEPEST_PORTAL + 4.0 * CLEARANCE);
    let eye = eye.through_portal(corners, normal, to_exit);
    if eye.pixels().is_empty() {
        return None;
    }
    Some(ViewThrough { eye, exit: to_exit.transform_point3(past_both_walls) })
}
