//! Picks places from which a map's route is seen as a surfer sees it.

use super::screenshot::Shot;
use crate::collision::{Bounds, Contents, Hull, Neighbourhood};
use crate::game::Level;
use crate::map::scenery::{Face, Scenery};
use crate::movement::View;
use bevy::math::Vec3;

/// The Z of the normal of a ramp that is meant to be surfed.
const RAMP_NORMAL_Z: std::ops::Range<f32> = 0.35..0.7;
/// Only so many of the longest faces of ramps are considered.
const MAX_CANDIDATES: usize = 400;
const HEIGHT_OVER_RAMP: f32 = 140.0;
/// Each view looks down by so many degrees.
const PITCH: f32 = 14.0;
/// A view that meets a wall within this distance is not used.
const CLEAR_AHEAD: f32 = 512.0;

/// A view along one face of a ramp.
struct Candidate {
    shot: Shot,
    /// How far the face reaches back from its middle, which is about half of its length.
    reach: f32,
}

/// Up to `count` views along the map's ramps, each as far as can be from `first` and from those before it.
pub fn views_along_ramps(level: &Level, scenery: &Scenery, first: Vec3, count: usize) -> Vec<Shot> {
    let mut shots = views_along_longest_ramps(scenery);
    let mut neighbourhood = Neighbourhood::default();
    let mut scene = level.scene_at_start(&mut neighbourhood);
    shots.retain(|&Shot { eyes, view }| {
        let trace = scene.trace_contents(Hull::POINT, eyes, eyes + view.forward() * CLEAR_AHEAD, Contents::SOLID);
        !trace.start_solid && trace.hit.is_none()
    });
    pick_spread_out(shots, first, count)
}

fn views_along_longest_ramps(scenery: &Scenery) -> Vec<Shot> {
    let ramps: Vec<&Face> = scenery.faces.iter().filter(|face| is_ramp(face, scenery)).collect();
    let map_middle = ramps.iter().map(|face| face.bounds()).fold(Bounds::EMPTY, Bounds::union).centre();
    let mut candidates: Vec<Candidate> = ramps.iter().filter_map(|face| view_along(face, map_middle)).collect();
    candidates.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    candidates.iter().take(MAX_CANDIDATES).map(|candidate| candidate.shot).collect()
}

fn is_ramp(face: &Face, scenery: &Scenery) -> bool {
    let is_sky = face.in_sky_3d || scenery.materials[face.material as usize].is_sky();
    !is_sky && face.vertices.iter().all(|vertex| RAMP_NORMAL_Z.contains(&vertex.normal.z))
}

/// A view along a face from above one of its ends, in the direction that has `map_middle` ahead.
fn view_along(face: &Face, map_middle: Vec3) -> Option<Candidate> {
    let normal = face.vertices.first()?.normal;
    let middle = face.bounds().centre();
    let horizontal = normal.cross(Vec3::Z).try_normalize()?;
    let forward = horizontal * horizontal.dot(map_middle - middle).signum();
    let reach = face.vertices.iter().map(|vertex| forward.dot(middle - vertex.position)).fold(0.0, f32::max);
    let eyes = middle - forward * reach + (normal + Vec3::Z).normalize() * HEIGHT_OVER_RAMP;
    let view = View { pitch: PITCH, yaw: forward.y.atan2(forward.x).to_degrees() };
    Some(Candidate { shot: Shot { eyes, view }, reach })
}

/// Picks up to `count` shots, each time the one that is farthest from `first` and from those already picked.
fn pick_spread_out(mut shots: Vec<Shot>, first: Vec3, count: usize) -> Vec<Shot> {
    let mut taken_places = vec![first];
    let mut picked = Vec::new();
    while picked.len() < count {
        let gap = |shot: &Shot| taken_places.iter().map(|place| place.distance(shot.eyes)).fold(f32::MAX, f32::min);
        let farthest = shots.iter().enumerate().max_by(|(_, a), (_, b)| gap(a).total_cmp(&gap(b)));
        let Some((index, _)) = farthest else { break };
        let shot = shots.swap_remove(index);
        taken_places.push(shot.eyes);
        picked.push(shot);
    }
    picked
}
