//! Moved bodies, shared props and clustered triangles, beside the plain way of working each out.

use crate::movement::trace::point;
use std::sync::Arc;
use wishdir::collision::{
    ActorId, Bodies, Bounds, Convex, EntityId, Instance, Motion, Mount, Neighbourhood, Part, Pose, Scene, Shape,
    TriangleMesh, Vec3, World, rotation_from_angles,
};
use wishdir::game::Random;
use wishdir::movement::STANDING_HULL;

fn rock(random: &mut Random, centre: Vec3) -> Convex {
    Convex::from_points(&[(); 8].map(|()| centre + point(random, 80.0))).unwrap()
}

fn move_with_children(bodies: &mut Bodies, mounts: &[Mount], motions: &[Motion], body: ActorId) {
    bodies.set_motion(body, motions[body.index()]);
    mounts[body.index()].children.iter().for_each(|&child| move_with_children(bodies, mounts, motions, child));
}

#[test]
fn a_body_that_moved_out_of_focus_is_found_and_posed_as_one_that_moved_in_it() {
    const COUNT: usize = 24;
    let random = &mut Random::new(5);
    // Chains of three.
    let (mut mounts, mut parts) = (Vec::<Mount>::new(), Vec::new());
    for body in 0..COUNT {
        let (parent, angles) = (body.checked_sub(1).filter(|_| body % 3 != 0), point(random, 180.0));
        let origin = parent.map_or(point(random, 2000.0), |it| mounts[it].origin + point(random, 150.0));
        let children = Some(body + 1).filter(|child| child % 3 != 0).map(ActorId::new).into_iter().collect();
        mounts.push(Mount {
            origin,
            angles,
            rotation: rotation_from_angles(angles),
            parent: parent.map(ActorId::new),
            children,
        });
        parts.push(Part {
            entity: Some(EntityId::new(body)),
            ..Part::solid(body as u32, Shape::Convex(rock(random, origin)))
        });
    }
    let world = World::new(parts, |entity| Some(ActorId::new(entity.index())));
    let [mut plain, mut focused] = [(); 2].map(|()| Bodies::new(&world, mounts.clone()));
    let (mut motions, mut put_off, mut hits) = ([Motion::default(); COUNT], 0, 0);
    for _ in 0..5000 {
        let [body, watched, aimed_at] = [(); 3].map(|()| random.below(COUNT));
        focused.focus_on(STANDING_HULL.at(mounts[watched].origin).grown(Vec3::splat(200.0)));
        let shift = point(random, 300.0) * f32::from(random.below(3) == 0);
        motions[body] = Motion { turn: (random.below(4) > 0).then(|| point(random, 180.0)), shift };
        move_with_children(&mut plain, &mounts, &motions, ActorId::new(body));
        if focused.move_out_of_focus(ActorId::new(body), motions[body]) {
            put_off += 1;
        } else {
            move_with_children(&mut focused, &mounts, &motions, ActorId::new(body));
        }
        assert!(ActorId::all(COUNT).all(|body| focused.pose(body) == plain.pose(body)));
        for aim in [body, watched, aimed_at].map(|body| plain.pose(ActorId::new(body)).apply(mounts[body].origin)) {
            let (start, end) = (aim + point(random, 200.0), aim + point(random, 60.0));
            let [ours, expected] = [&focused, &plain].map(|bodies| {
                Scene { world: &world, bodies, near: &mut Neighbourhood::default() }.trace(STANDING_HULL, start, end)
            });
            assert_eq!(ours, expected);
            hits += usize::from(ours.hit.is_some());
        }
    }
    assert!(put_off > 1000 && hits > 1000, "{put_off} were put off, and {hits} traces hit");
}

#[test]
fn props_that_share_a_model_stop_a_trace_bit_for_bit_as_those_placed_in_full() {
    let random = &mut Random::new(6);
    let centres = [(); 6].map(|()| point(random, 200.0));
    let model: Arc<[Convex]> = centres.map(|centre| rock(random, centre)).into();
    let bounds = Bounds::around(model.iter().flat_map(Convex::corners));
    let poses = [(); 40]
        .map(|()| Pose { rotation: rotation_from_angles(point(random, 180.0)), shift: point(random, 15_000.0) });
    let shared = poses.map(|pose| Part::solid(0, Shape::Instance(Instance::new(model.clone(), bounds, pose))));
    let in_full = poses.iter().flat_map(|pose| model.iter().map(|piece| piece.placed(pose, 1.0).unwrap()));
    let in_full = in_full.map(|piece| Part::solid(0, Shape::Convex(piece))).collect();
    let worlds = [shared.into(), in_full].map(|parts| World::new(parts, |_| None));
    let (bodies, mut hits) = (Bodies::new(&worlds[0], Vec::new()), 0);
    for _ in 0..10_000 {
        let start = poses[random.below(poses.len())].shift + point(random, 300.0);
        let reach = random.between(1.0, 500.0);
        let end = start + point(random, reach);
        let [ours, expected] = worlds.each_ref().map(|world| {
            Scene { world, bodies: &bodies, near: &mut Neighbourhood::default() }.trace(STANDING_HULL, start, end)
        });
        assert_eq!(ours, expected);
        hits += usize::from(ours.hit.is_some());
    }
    assert!(hits > 500, "{hits}");
}

/// Small triangles in terraces, so that a hull is over dozens of them, and many are hit at once.
fn rough_ground(random: &mut Random, corner: Vec3) -> TriangleMesh {
    const SIDE: u32 = 25;
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for row in 0..SIDE {
        for column in 0..SIDE {
            let bump = if random.below(6) == 0 { random.between(-6.0, 1.0) } else { 0.0 };
            vertices.push(corner + Vec3::new(column as f32 * 5.0, row as f32 * 5.0, (row / 8) as f32 * 3.0 + bump));
            if row > 0 && column > 0 {
                let last = row * SIDE + column;
                triangles.push([last, last - 1, last - SIDE]);
                triangles.push([last - 1, last - SIDE - 1, last - SIDE]);
            }
        }
    }
    TriangleMesh { vertices, triangles }
}

#[test]
fn a_trace_among_small_triangles_ends_bit_for_bit_as_if_each_were_clipped() {
    let random = &mut Random::new(7);
    let mut hits = 0;
    for corner in [Vec3::splat(10.0), Vec3::new(-15_000.0, 14_000.0, 9_000.0)] {
        let ground =
            Part { entity: Some(EntityId::new(0)), ..Part::solid(0, Shape::Mesh(rough_ground(random, corner))) };
        let body = ActorId::new(0);
        let world = World::new(vec![ground], |_| Some(body));
        let rotation = Pose::HOME.rotation;
        let mount = Mount { origin: corner, angles: Vec3::ZERO, rotation, parent: None, children: Vec::new() };
        let fixed = Bodies::new(&world, vec![mount]);
        // A moved body's solids are tested one by one. This move is too small to change any coordinate.
        let mut one_by_one = fixed.clone();
        one_by_one.set_motion(body, Motion { turn: None, shift: Vec3::X * 1e-30 });
        let near = &mut Neighbourhood::default();
        let mut start = corner;
        for step in 0..1500 {
            if step % 15 == 0 {
                start = corner + Vec3::new(60.0, 60.0, 12.0) + point(random, 60.0) * Vec3::new(1.0, 1.0, 0.3);
            }
            let ways = [
                Vec3::NEG_Z * 20.0,
                Vec3::NEG_Z * 2.0,
                Vec3::Z * 2.0,
                point(random, 5.0).with_z(0.0),
                point(random, 30.0),
            ];
            let end = start + ways[random.below(ways.len())];
            let mut ours = Scene { world: &world, bodies: &fixed, near };
            let mut plain = Scene { world: &world, bodies: &one_by_one, near: &mut Neighbourhood::default() };
            let trace = ours.trace(STANDING_HULL, start, end);
            assert_eq!(trace, plain.trace(STANDING_HULL, start, end));
            assert_eq!(ours.is_blocked(STANDING_HULL, end), plain.is_blocked(STANDING_HULL, end));
            hits += usize::from(trace.hit.is_some());
            start = trace.end;
        }
    }
    assert!(hits > 500, "{hits}");
}
