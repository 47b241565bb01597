//! No ramp bugs: seeded riders on ramps of many pieces, with their vertices rounded as Hammer saves them.
//!
//! `WISHDIR_RIDERS=100000 cargo test --release ramp_riders -- --nocapture` runs the full count.

use crate::support::{Ride, v};
use rayon::prelude::*;
use wishdir::collision::{Convex, Neighbourhood, Part, Plane, Shape, TriangleMesh, Vec3};
use wishdir::game::Random;
use wishdir::map::Map;
use wishdir::movement::{STANDING_HULL, Step, clip_velocity};
use wishdir::{Buttons, Level};

const RIDERS_A_RAMP: u64 = 50;
const HIGHEST_LIP: f32 = 4.0;
/// A rider this near to the ridge, the foot or an end is no longer clear of the ramp's outer edges.
const EDGE_MARGIN: f32 = 72.0;

#[derive(Clone, Copy, Debug)]
enum Build {
    /// Each face is the plane through three of its rounded corners, so neighbours do not quite meet.
    Brushes,
    Displacement,
    /// Each piece is the convex hull of its corners, a little oversize, as a model's collision pieces are.
    Prop,
}

/// A cut across the ramp: its ridge, the foot of its riding face, and the point under the ridge.
type Section = [Vec3; 3];

fn sections(random: &mut Random) -> Vec<Section> {
    let mut pick = |low: f32, high: f32| random.between(low, high);
    let (height, slope, length) = (pick(400.0, 900.0), pick(50.0, 68.0).to_radians(), pick(96.0, 320.0));
    let style = pick(0.0, 4.0) as u32;
    // Straight, turning, bending, or both.
    let turn = if style & 1 == 1 { pick(-5.0, 5.0).to_radians().clamp(-length / 2000.0, length / 2000.0) } else { 0.0 };
    let bend = if style & 2 == 2 { pick(-0.8, 1.6).to_radians() } else { 0.0 };
    let (mut yaw, mut pitch) = (pick(0.0, 360.0).to_radians(), pick(0.0, 0.15) + bend * 10.0);
    let (mut ridge, side) =
        (v(pick(-9000.0, 9000.0), pick(-9000.0, 9000.0), pick(-9000.0, 9000.0)), pick(-1.0, 1.0).signum());
    (0..=24)
        .map(|_| {
            let under = ridge - Vec3::Z * height;
            let section = [ridge, under + v(-yaw.sin(), yaw.cos(), 0.0) * (side * height / slope.tan()), under];
            let course = yaw + turn / 2.0;
            ridge += v(course.cos() * pitch.cos(), course.sin() * pitch.cos(), -pitch.sin()) * length;
            (yaw, pitch) = (yaw + turn, pitch - bend);
            section.map(Vec3::round)
        })
        .collect()
}

/// The plane through three corners that faces away from `inside`.
fn plane(corners: [Vec3; 3], inside: Vec3) -> Plane {
    let plane = Plane::through(corners.map(|corner| corner.as_dvec3())).unwrap();
    if plane.normal.dot(inside) < plane.dist { plane } else { Plane { normal: -plane.normal, dist: -plane.dist } }
}

fn piece(build: Build, a: Section, b: Section, random: &mut Random) -> Shape {
    let inside = (a.into_iter().chain(b).sum::<Vec3>()) / 6.0;
    match build {
        Build::Brushes => {
            let sides = (0..3).map(|side| {
                let (quad, first) = ([a[side], a[(side + 1) % 3], b[(side + 1) % 3], b[side]], random.below(4));
                [0, 1, 2].map(|corner| quad[(first + corner) % 4])
            });
            let faces: Vec<_> = sides.chain([a, b]).map(|corners| plane(corners, inside)).collect();
            Shape::Convex(Convex::new(faces).unwrap())
        }
        Build::Prop => {
            let corners: Vec<_> = a
                .into_iter()
                .chain(b)
                .map(|corner| corner + (corner - inside).normalize() * random.between(0.0, 0.5))
                .collect();
            Shape::Convex(Convex::from_points(&corners).unwrap())
        }
        Build::Displacement => {
            let grid = |index: u32| {
                a[0].lerp(b[0], (index % 5) as f32 / 4.0)
                    .lerp(a[1].lerp(b[1], (index % 5) as f32 / 4.0), (index / 5) as f32 / 4.0)
            };
            let cells = (0..20).filter(|cell| cell % 5 != 4);
            // A displacement is solid only from its front, which has to be the side that is ridden.
            let faces_up = (b[0] - a[0]).cross(a[1] - a[0]).z > 0.0;
            let facing_up = |[first, second, third]: [u32; 3]| {
                if faces_up { [first, second, third] } else { [first, third, second] }
            };
            Shape::Mesh(TriangleMesh {
                vertices: (0..25).map(grid).collect(),
                triangles: cells.flat_map(|at| [[at, at + 1, at + 6], [at, at + 6, at + 5]]).map(facing_up).collect(),
            })
        }
    }
}

/// The largest step between two pieces' riding faces, along the cut that they share.
fn lip(a: &Shape, b: &Shape, [ridge, foot, under]: Section) -> f32 {
    let (Shape::Convex(a), Shape::Convex(b)) = (a, b) else { return 0.0 };
    let outward = (ridge - under).reject_from(foot - ridge);
    let height = |piece: &Convex, point: Vec3| {
        let riding = piece.faces.iter().filter(|face| face.normal.dot(outward.normalize()) > 0.8);
        riding.map(|face| face.normal.dot(point) - face.dist).fold(f32::MIN, f32::max)
    };
    [ridge, foot].map(|point| (height(a, point) - height(b, point)).abs()).into_iter().fold(0.0, f32::max)
}

#[derive(Default, Debug)]
struct Tally {
    riders: u64,
    lost_speed: u64,
    in_solid: u64,
    seams_crossed: u64,
    /// Generated ramps that no rider was sent down, because of a step above `HIGHEST_LIP`.
    ramps_left_out: u64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            riders: self.riders + other.riders,
            lost_speed: self.lost_speed + other.lost_speed,
            in_solid: self.in_solid + other.in_solid,
            seams_crossed: self.seams_crossed + other.seams_crossed,
            ramps_left_out: self.ramps_left_out + other.ramps_left_out,
        }
    }
}

struct Course {
    sections: Vec<Section>,
    level: std::sync::Arc<Level>,
    ramps_left_out: u64,
}

impl Course {
    fn new(build: Build, random: &mut Random) -> Self {
        let mut ramps_left_out = 0;
        loop {
            let sections = sections(random);
            let parts: Vec<Part> = (0..)
                .zip(sections.windows(2))
                .map(|(id, pair)| Part::solid(id, piece(build, pair[0], pair[1], random)))
                .collect();
            // A ramp that both turns and falls steeply has twisted faces, whose steps are walls by the definition.
            if parts
                .windows(2)
                .zip(&sections[1..])
                .all(|(pair, &section)| lip(&pair[0].shape, &pair[1].shape, section) <= HIGHEST_LIP)
            {
                return Self { level: Level::new(Map { parts, ..Map::default() }), sections, ramps_left_out };
            }
            ramps_left_out += 1;
        }
    }

    fn outward(&self, piece: usize) -> Vec3 {
        let (a, b) = (self.sections[piece], self.sections[piece + 1]);
        plane([a[0], a[1], b[0]], a[2]).normal
    }

    /// The piece that a point is over, and how far down its face, from 0 to 1, unless it is near an outer edge.
    fn locate(&self, point: Vec3) -> Option<(usize, f32)> {
        let ahead_of = |[ridge, foot, _]: Section, next: Vec3| {
            (next - ridge).reject_from((foot - ridge).with_z(0.0)).with_z(0.0).dot(point - ridge) >= 0.0
        };
        let piece = self.sections.windows(2).take_while(|pair| ahead_of(pair[0], pair[1][0])).count().checked_sub(1)?;
        let [ridge, foot, _] = self.sections[piece];
        let down = (foot - ridge).reject_from(self.sections[piece + 1][0] - ridge);
        let depth = (point - ridge).dot(down.normalize());
        (piece < 22 && depth > EDGE_MARGIN && depth < down.length() - EDGE_MARGIN)
            .then_some((piece, depth / down.length()))
    }

    /// Whether a tick left over 1% less speed than clipping against the riding faces of the pieces touched.
    fn lost_speed(&self, ride: &Ride) -> bool {
        let (report, world) = (ride.simulation.report(), self.level.world());
        let entering = report.steps.iter().find(|(step, _)| *step == Step::AirAccelerate).unwrap().1;
        let near = &mut Neighbourhood::default();
        let bodies = ride.simulation.scene(near).bodies;
        let smooth = report.contacts.iter().fold(entering, |velocity, contact| {
            let outward = self.outward(world.part_of(contact.solid).id as usize);
            let riding = bodies
                .faces_of(world, contact.solid)
                .map(|face| face.normal)
                .filter(|normal| normal.dot(outward) > 0.9);
            let nearest = riding.max_by(|a, b| a.dot(contact.normal).total_cmp(&b.dot(contact.normal))).unwrap();
            if velocity.dot(nearest) < 0.0 { clip_velocity(velocity, nearest, 1.0) } else { velocity }
        });
        ride.on_ground() || (ride.velocity + Vec3::Z * 6.0).length() < 0.99 * smooth.length()
    }

    fn ride(&self, cvars: &str, random: &mut Random) -> Tally {
        let (first, goal_depth) = (random.below(4), random.between(0.3, 0.7));
        let (a, b, normal) = (self.sections[first], self.sections[first + 1], self.outward(first));
        let touching = |normal: Vec3| STANDING_HULL.centre - STANDING_HULL.reach * normal.signum();
        let on_face = |section: Section| section[0].lerp(section[1], goal_depth);
        let origin = on_face(a).midpoint(on_face(b)) + normal * random.between(8.0, 16.0) - touching(normal);
        let velocity = ((on_face(b) - on_face(a)).normalize() + (a[1] - a[0]).normalize() * random.between(-0.1, 0.1))
            .normalize()
            * random.between(300.0, 3500.0);
        let mut ride = Ride::on(self.level.clone(), &format!("sv_maxvelocity=10000 {cvars}"), origin, velocity);
        let (mut tally, mut piece) = (Tally { riders: 1, ..Tally::default() }, first);
        while let Some((now, depth)) =
            self.locate(ride.origin + touching(self.outward(piece))).filter(|_| ride.speed() >= 250.0)
        {
            (tally.seams_crossed, piece) = (tally.seams_crossed + now.abs_diff(piece) as u64, now);
            let [ridge, foot, _] = self.sections[piece];
            let down = (foot - ridge).reject_from(self.sections[piece + 1][0] - ridge).normalize();
            let into_ramp =
                if ride.velocity.cross(self.outward(piece)).z < 0.0 { Buttons::LEFT } else { Buttons::RIGHT };
            let is_sinking = ride.velocity.dot(down) > (goal_depth - depth) * 600.0;
            ride.view.yaw = ride.velocity.y.atan2(ride.velocity.x).to_degrees() + random.between(-0.5, 0.5);
            ride.hold(1, if is_sinking { into_ramp } else { Buttons::NONE });
            tally.in_solid =
                ride.simulation.scene(&mut Neighbourhood::default()).is_blocked(ride.hull(), ride.origin).into();
            tally.lost_speed =
                (self.locate(ride.origin + touching(self.outward(piece))).is_some() && self.lost_speed(&ride)).into();
            if tally.lost_speed + tally.in_solid > 0 {
                break;
            }
        }
        tally
    }
}

fn send_riders(build: Build, cvars: &str) -> Tally {
    let riders = std::env::var("WISHDIR_RIDERS").map_or(5000, |count| count.parse().unwrap());
    let on_ramp = |seed: u64| {
        let random = &mut Random::new(seed);
        let course = Course::new(build, random);
        (0..RIDERS_A_RAMP)
            .map(|rider| course.ride(cvars, &mut Random::new(seed << 32 | rider)))
            .fold(Tally { ramps_left_out: course.ramps_left_out, ..Tally::default() }, Tally::plus)
    };
    let tally = (0..riders / RIDERS_A_RAMP).into_par_iter().map(on_ramp).reduce(Tally::default, Tally::plus);
    println!("{build:?} {cvars}: {tally:?}");
    tally
}

fn assert_no_ramp_bugs(build: Build) {
    let (stock, fixed) = (send_riders(build, "sv_ramp_fix=0"), send_riders(build, ""));
    assert!(stock.lost_speed > 0, "the test cannot fail");
    assert!(fixed.seams_crossed > 8 * fixed.riders, "the riders fell off too soon");
    assert_eq!((fixed.lost_speed, fixed.in_solid), (0, 0));
}

#[test]
fn no_rider_loses_speed_at_a_seam_between_brushes() {
    assert_no_ramp_bugs(Build::Brushes);
}

#[test]
fn no_rider_loses_speed_on_a_displacement() {
    assert_no_ramp_bugs(Build::Displacement);
}

#[test]
fn no_rider_loses_speed_on_a_prop() {
    assert_no_ramp_bugs(Build::Prop);
}
