//! Real work for the benchmarks: as many ticks of surfing as of running, found on any map.

use std::sync::Arc;
use wishdir::collision::{Contents, Neighbourhood, Shape, Vec3};
use wishdir::game::{Placement, Random, Start};
use wishdir::movement::{STANDING_HULL, Surface};
use wishdir::{Buttons, Command, Level, Rules, Simulation, View};

const TICKS_OF_EACH_KIND: usize = 10_000;
/// Some maps have nothing to surf.
const MOST_TRIES: usize = 10_000;
const SHORTEST_RIDE: usize = 40;
const LONGEST_RIDE: usize = 200;
/// A ride ends when it has not touched its kind of surface for this many ticks.
const LONGEST_FLIGHT: usize = 2;

pub struct Ride {
    pub start: Start,
    pub commands: Vec<Command>,
    /// Each tick's origin, and the move that it tried.
    pub moves: Vec<(Vec3, Vec3)>,
}

pub fn find(level: &Arc<Level>) -> Vec<Ride> {
    let random = &mut Random::new(1);
    let mut rides = Vec::new();
    for surface in [Surface::Ramp, Surface::Floor] {
        let faces = faces(level, surface);
        let (mut ticks, mut tries) = (0, 0..MOST_TRIES);
        while ticks < TICKS_OF_EACH_KIND && !faces.is_empty() && tries.next().is_some() {
            let (centre, normal) = faces[random.below(faces.len())];
            let ride = ride(level, surface, centre, normal, random).filter(|ride| ride.commands.len() >= SHORTEST_RIDE);
            ticks += ride.as_ref().map_or(0, |ride| ride.commands.len());
            rides.extend(ride);
        }
    }
    rides
}

/// The middle and normal of each drawn face or triangle of a kind.
fn faces(level: &Level, surface: Surface) -> Vec<(Vec3, Vec3)> {
    let mut faces = Vec::new();
    for part in level.world().parts().iter().filter(|part| part.contents == Contents::SOLID) {
        let middle = |corners: &[Vec3]| corners.iter().sum::<Vec3>() / corners.len() as f32;
        match &part.shape {
            Shape::Convex(convex) => {
                let polygons = convex.polygons.iter().zip(&convex.faces).filter(|(corners, _)| !corners.is_empty());
                faces.extend(polygons.map(|(corners, face)| (middle(corners), face.normal)));
            }
            Shape::Mesh(mesh) => {
                let [a, b, c] = mesh.corners(mesh.triangles[mesh.triangles.len() / 2]);
                faces.push((middle(&[a, b, c]), (b - a).cross(c - a).normalize_or_zero()));
            }
            Shape::Instance(_) => {}
        }
    }
    faces.retain(|(_, normal)| Rules::default().movement.surface(*normal) == surface);
    faces
}

fn ride(level: &Arc<Level>, surface: Surface, centre: Vec3, normal: Vec3, random: &mut Random) -> Option<Ride> {
    let above = centre + normal * 48.0;
    let drop = level.scene_at_start(&mut Neighbourhood::default()).trace(STANDING_HULL, above, centre - normal * 64.0);
    drop.hit.filter(|_| !drop.start_solid)?;
    let along = Vec3::Z.cross(normal).normalize_or(Vec3::X) * random.between(-1.0, 1.0).signum();
    let velocity = along * if surface == Surface::Ramp { random.between(500.0, 1500.0) } else { 250.0 };
    let start =
        Start { placement: Some(Placement { origin: drop.end, view: View::default() }), velocity, ..Start::default() };
    let mut simulation = Simulation::starting(level.clone(), Rules::default(), start);
    let (mut ride, mut flight, turn) =
        (Ride { start, commands: Vec::new(), moves: Vec::new() }, 0, random.between(-2.0, 2.0));
    while ride.commands.len() < LONGEST_RIDE && flight <= LONGEST_FLIGHT {
        let player = *simulation.player();
        let heading = player.velocity.y.atan2(player.velocity.x).to_degrees();
        let (yaw, keys) = match surface {
            Surface::Ramp if player.velocity.z > 0.0 => (heading, Buttons::NONE),
            Surface::Ramp if player.velocity.cross(normal).z < 0.0 => (heading, Buttons::LEFT),
            Surface::Ramp => (heading, Buttons::RIGHT),
            _ => (heading + turn * 8.0, Buttons::FORWARD),
        };
        let command = *ride.commands.push_mut(Command::new(View { pitch: 0.0, yaw }, keys));
        simulation.step(command);
        let tried = simulation.report().unobstructed_velocity.unwrap_or(simulation.player().velocity);
        ride.moves.push((player.origin, tried * simulation.rules().movement.tick_interval));
        let is_on_it = if surface == Surface::Ramp {
            simulation.report().touched(surface)
        } else {
            simulation.player().on_ground()
        };
        flight = if is_on_it && simulation.player().speed() > 100.0 { 0 } else { flight + 1 };
    }
    Some(ride)
}
