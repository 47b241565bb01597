//! Picks places from which a map's route is seen as a surfer sees it.

use super::screenshot::Shot;
use crate::collision::{Bounds, Contents, Hull, Neighbourhood};
use crate::game::Level;
use crate::map::scenery::{Face, Scenery};
use crate::movement::View;
use bevy::math::Vec3;

/// How far the normal of a ramp that is meant to be surfed rises.
const RAMP_RISES: std::ops::Range<f32> = 0.35..0.7;
/// Of the ramps' faces, only so many of the longest are weighed.
const CANDIDATES: usize = 400;
const HEIGHT_OVER_RAMP: f32 = 140.0;
const PITCH: f32 = 14.0;

/// Up to `count` views along the map's ramps, each as far as can be from `first` and from those before it.
pub fn views_along_ramps(level: &Level, scenery: &Scenery, first: Vec3, count: usize) -> Vec<Shot> {
    let is_ramp = |face: &&Face| {
        let is_seen = !face.in_sky_3d && !scenery.materials[face.material as usize].is_sky();
        is_seen && face.vertices.iter().all(|vertex| RAMP_RISES.contains(&vertex.normal.z))
    };
    let ramps = || scenery.faces.iter().filter(is_ramp);
    let heart = ramps().map(Face::bounds).fold(Bounds::EMPTY, Bounds::union).centre();
    let mut candidates: Vec<(f32, Shot)> = ramps().filter_map(|face| view_along(face, heart)).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    candidates.truncate(CANDIDATES);
    let near = &mut Neighbourhood::default();
    let mut scene = level.scene_at_start(near);
    candidates.retain(|(_, Shot { eyes, view })| {
        const CLEAR_AHEAD: f32 = 512.0;
        let trace = scene.trace_contents(Hull::POINT, *eyes, eyes + view.forward() * CLEAR_AHEAD, Contents::SOLID);
        !trace.start_solid && trace.hit.is_none()
    });
    let (mut taken, mut shots) = (vec![first], Vec::new());
    while shots.len() < count && !candidates.is_empty() {
        let gap =
            |index: &usize| taken.iter().map(|eyes| eyes.distance(candidates[*index].1.eyes)).fold(f32::MAX, f32::min);
        let farthest = (0..candidates.len()).max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        let (_, shot) = candidates.swap_remove(farthest);
        taken.push(shot.eyes);
        shots.push(shot);
    }
    shots
}

/// The length of a face along its level lines, and a view along it that has `heart` ahead.
fn view_along(face: &Face, heart: Vec3) -> Option<(f32, Shot)> {
    let (normal, middle) = (face.vertices.first()?.normal, face.bounds().centre());
    let level = normal.cross(Vec3::Z).try_normalize()?;
    let along = level * level.dot(heart - middle).signum();
    let reach = face.vertices.iter().map(|vertex| along.dot(middle - vertex.position)).fold(0.0, f32::max);
    let eyes = middle - along * reach + (normal + Vec3::Z).normalize() * HEIGHT_OVER_RAMP;
    Some((reach, Shot { eyes, view: View { pitch: PITCH, yaw: along.y.atan2(along.x).to_degrees() } }))
}
