//! Seeded properties of the hull trace.

use crate::support::{Ride, v};
use bevy_rapier3d::parry::query::ShapeCastOptions;
use bevy_rapier3d::parry::shape::Cuboid;
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::rapier::prelude::QueryFilter;
use wishdir::Buttons;
use wishdir::collision::{Bodies, Bounds, Convex, Neighbourhood, Part, Scene, Shape, TriangleMesh, Vec3, World};
use wishdir::game::Random;
use wishdir::movement::STANDING_HULL;

pub fn point(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.between(-reach, reach)))
}

/// Boxes, hulls of random points, and loose triangles. Each of those faces both ways, as Rapier's do.
fn rubble(random: &mut Random) -> World {
    let part = |id: u32| {
        let centre = point(random, 1500.0);
        let corners: Vec<Vec3> = (0..8).map(|_| centre + point(random, 200.0)).collect();
        let shape = match id % 3 {
            0 => Shape::Convex(Convex::from_bounds(Bounds::around(corners)).unwrap()),
            1 => Shape::Convex(Convex::from_points(&corners).unwrap()),
            _ => Shape::Mesh(TriangleMesh {
                vertices: corners,
                triangles: vec![[0, 1, 2], [2, 1, 3], [2, 1, 0], [3, 1, 2]],
            }),
        };
        Part::solid(id, shape)
    };
    World::new((0..300).map(part).collect(), |_| None)
}

#[test]
fn the_trace_agrees_with_rapiers_shape_cast() {
    let random = &mut Random::new(1);
    let world = rubble(random);
    let scene =
        &mut Scene { world: &world, bodies: &Bodies::new(&world, Vec::new()), near: &mut Neighbourhood::default() };
    let (mut sweeps, mut hits, mut agreed) = (0, 0, 0);
    while sweeps < 20_000 {
        let (start, way) = (point(random, 1500.0), point(random, 400.0));
        let trace = scene.trace(STANDING_HULL, start, start + way);
        if trace.start_solid {
            continue;
        }
        let (pose, options) =
            (Pose::from_translation(start + STANDING_HULL.centre), ShapeCastOptions::with_max_time_of_impact(1.0));
        let cast =
            world.query_pipeline(QueryFilter::new()).cast_shape(&pose, way, &Cuboid::new(STANDING_HULL.reach), options);
        let rapier_end = start + way * cast.map_or(1.0, |(_, hit)| hit.time_of_impact);
        sweeps += 1;
        hits += u32::from(trace.hit.is_some());
        agreed += u32::from(rapier_end.distance(trace.end) <= 0.5);
    }
    println!("{agreed} of {sweeps} sweeps agree within 0.5, and {hits} hit something");
    assert!(hits > sweeps / 5 && agreed >= sweeps / 100 * 99);
}

#[test]
fn a_hit_stops_the_hull_a_32nd_off_the_face_and_gives_the_faces_own_normal() {
    let random = &mut Random::new(2);
    let world = rubble(random);
    let bodies = Bodies::new(&world, Vec::new());
    let scene = &mut Scene { world: &world, bodies: &bodies, near: &mut Neighbourhood::default() };
    let mut face_hits = 0;
    for _ in 0..20_000 {
        let start = point(random, 1500.0);
        let trace = scene.trace(STANDING_HULL, start, start + point(random, 400.0));
        if let Some(hit) = trace.hit.filter(|hit| !hit.bevel && trace.fraction > 0.0) {
            let face = bodies.faces_of(&world, hit.solid).find(|face| face.normal == hit.normal).unwrap();
            assert!((face.clearance(STANDING_HULL, trace.end) - 1.0 / 32.0).abs() < 0.002);
            face_hits += 1;
        }
    }
    assert!(face_hits > 1000);
}

#[test]
fn the_search_cache_changes_no_result() {
    let random = &mut Random::new(3);
    let world = rubble(random);
    let (bodies, kept) = (Bodies::new(&world, Vec::new()), &mut Neighbourhood::default());
    let mut start = Vec3::ZERO;
    for _ in 0..20_000 {
        let end = (start + point(random, 60.0)).clamp(Vec3::splat(-1500.0), Vec3::splat(1500.0));
        let trace_with =
            |near: &mut Neighbourhood| Scene { world: &world, bodies: &bodies, near }.trace(STANDING_HULL, start, end);
        assert_eq!(trace_with(kept), trace_with(&mut Neighbourhood::default()));
        start = end;
    }
}

#[test]
fn nothing_tunnels_through_a_wall_one_unit_thick_at_the_top_speed() {
    let random = &mut Random::new(4);
    for _ in 0..60 {
        // A slab through the origin, leaning anywhere from a floor to an overhang.
        let (yaw, lean) = (random.between(0.0, std::f32::consts::TAU), random.between(-0.5, 1.5));
        let normal = v(yaw.cos() * lean.cos(), yaw.sin() * lean.cos(), lean.sin());
        let (across, along) = normal.any_orthonormal_pair();
        let corners = Bounds { min: v(-9000.0, -9000.0, -1.0), max: v(9000.0, 9000.0, 0.0) }.corners();
        let points = corners
            .map(|corner| across * corner.x + along * corner.y + normal * corner.z)
            .map(|point| format!("({}, {}, {})", point.x, point.y, point.z));
        let level = crate::support::level_of(&format!("Brush(points: [{}]),", points.join(",")));
        for cvars in ["sv_ramp_fix=0", "sv_ramp_fix=1 sv_rng_fix=1"].repeat(20) {
            let velocity = (-normal * 1.5 + point(random, 0.8)).normalize() * 7000.0;
            let mut ride = Ride::on(level.clone(), cvars, normal * random.between(100.0, 200.0), velocity);
            for _ in 0..30 {
                ride.hold(1, if random.below(3) == 0 { Buttons::DUCK | Buttons::FORWARD } else { Buttons::LEFT });
                assert!(normal.dot(ride.origin + ride.hull().centre) > 15.0, "through a wall facing {normal}");
            }
        }
    }
}
