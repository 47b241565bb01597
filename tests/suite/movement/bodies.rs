//! Moved bodies and shared props, beside the plain way of working each out.

use crate::movement::trace::point;
use std::sync::Arc;
use wishdir::collision::{
    ActorId, Bodies, Bounds, Convex, EntityId, Instance, Motion, Mount, Neighbourhood, Part, Pose, Scene, Shape, Vec3,
    World, rotation_from_angles,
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
