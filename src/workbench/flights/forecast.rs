//! The flights of a RON map by arithmetic: riders keep to one line of each ramp, and steer for the next in the air.

use super::marks::{self, Flaw, Mark};
use super::way::{FaceBelow, WayPoint, approaches, way_onto};
use super::{Ending, Flight, Pace};
use crate::collision::{Bounds, Hull, Neighbourhood, Vec3};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::map::native::{Energy, LaidRamp, Layout, Role, Volume};
use crate::movement::{Parameters, Surface};
use bevy::math::{FloatExt, Vec2};

/// As shares of the speed that the flight rule gives.
const SLOW: f32 = 0.9;
const FAST: f32 = 1.1;
const STEP_SECONDS: f32 = 1.0 / 30.0;
/// A flight that meets nothing is followed for this long.
const LONGEST_FALL: f32 = 3.0;
const LONGEST_FLIGHT: f32 = 12.0;
/// A rider who comes this far under a face still gets onto it, by keeping a little farther out.
const LEEWAY: f32 = 8.0;
/// A booster on the ramp's last stretch counts towards the flight.
const RUN_OFF: f32 = 256.0;
/// The work grows with the product of these two.
const MOST_RAMPS: usize = 500;
const MOST_OBSTACLES: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forecast {
    /// Each with the index of the ramp that it leaves.
    pub flights: Vec<(usize, Flight)>,
    pub marks: Vec<Mark>,
    /// If so, it has no flights.
    pub is_too_large: bool,
}

/// `host` is the map that the layout's ramps have been added to, if there is one. Flights end on its solids too.
pub fn forecast(layout: &Layout, parameters: &Parameters, host: Option<&Level>) -> Forecast {
    let mut next_ramps: Vec<Option<usize>> = vec![None; layout.ramps.len()];
    for (index, ramp) in layout.ramps.iter().enumerate().rev() {
        if let Some(before) = ramp.follows {
            next_ramps[before] = Some(index);
        }
    }
    let obstacles = layout.volumes.iter().filter(|volume| can_change_a_flight(volume.role));
    let obstacles = obstacles.map(|volume| (volume.axes.pose.apply_to_bounds(volume.bounds), volume)).collect();
    let sky = Sky { obstacles, parameters, host };
    let is_too_large = layout.ramps.len() > MOST_RAMPS || sky.obstacles.len() > MOST_OBSTACLES;

    let mut forecast = Forecast { flights: Vec::new(), marks: marks::of_shapes(layout, parameters), is_too_large };
    if is_too_large {
        return forecast;
    }
    for pace in Pace::BOTH {
        forecast.follow_rider(pace, layout, &next_ramps, &sky);
    }
    forecast
}

fn can_change_a_flight(role: Role) -> bool {
    matches!(role, Role::Solid | Role::Teleport | Role::Booster(_) | Role::Zone(ZoneKind::End | ZoneKind::Teleport))
}

impl Forecast {
    fn follow_rider(&mut self, pace: Pace, layout: &Layout, next_ramps: &[Option<usize>], sky: &Sky) {
        let share = if pace == Pace::Slow { SLOW } else { FAST };
        // What the rider brings to each ramp, if they get there. It is measured against the rule's speed.
        let mut brought: Vec<Option<Energy>> = vec![None; layout.ramps.len()];
        for (index, ramp) in layout.ramps.iter().enumerate() {
            let energy = if ramp.has_own_speed { ramp.energy } else { brought[index].unwrap_or(ramp.energy) };
            let next = next_ramps[index];
            let from = ramp.end.ride_point();
            let speed = energy.speed_at(from.z) * share;
            if let Some(joined) = next.filter(|&next| layout.ramps[next].is_joined) {
                let boosted =
                    energy.with_speed_at(from.z, (ramp.end.direction() * speed + ramp.boost).length() / share);
                brought[joined] = Some(if ramp.boost == Vec3::ZERO { energy } else { boosted });
                continue;
            }
            if speed == 0.0 {
                self.mark(pace, Flaw::TooHigh, from);
                continue;
            }
            let velocity = sky.boosted_on_the_run_off(from, ramp.end.direction() * speed);
            let launch = Launch { pace, from, velocity, gravity: energy.gravity };
            let landing = next.and_then(|next| sky.fly_onto(&layout.ramps[next], launch));
            let Flown { flight, gained_speed } = landing.unwrap_or_else(|| sky.fly_straight(launch));
            match (flight.ending, next) {
                (Ending::Ramp(cost), Some(next)) => {
                    let leaving_speed = velocity.length() + gained_speed - cost;
                    brought[next] = Some(energy.with_speed_at(from.z, leaving_speed.max(0.0) / share));
                }
                (_, Some(next)) if !leads_on_to(&flight, &layout.ramps[next]) => {
                    let front = layout.ramps[next].start.ride_point();
                    let flaw = if passes_over(&flight, front) { Flaw::FlownOver } else { Flaw::LongGap };
                    self.mark(pace, flaw, front);
                }
                _ => {}
            }
            self.flights.push((index, flight));
        }
    }

    /// One mark serves for both riders.
    fn mark(&mut self, pace: Pace, flaw: Flaw, position: Vec3) {
        match self.marks.iter_mut().find(|mark| mark.flaw == flaw && mark.position == position) {
            Some(mark) => mark.only_for = None,
            None => self.marks.push(Mark { flaw, position, only_for: Some(pace) }),
        }
    }
}

/// A floor or a teleport is a way on, unless it is a catch under the next ramp.
fn leads_on_to(flight: &Flight, next: &LaidRamp) -> bool {
    matches!(flight.ending, Ending::Floor | Ending::Exit) && flight.to().z > next.start.ridge.z - next.start.height
}

fn passes_over(flight: &Flight, place: Vec3) -> bool {
    let ahead = flight.velocity.with_z(0.0);
    let level_with_it = flight.path.iter().find(|&&point| (point - place).dot(ahead) >= 0.0);
    level_with_it.is_some_and(|point| point.z > place.z) && (place - flight.from()).dot(ahead) > 0.0
}

#[derive(Clone, Copy)]
struct Launch {
    pace: Pace,
    from: Vec3,
    velocity: Vec3,
    gravity: f32,
}

struct Flown {
    flight: Flight,
    /// From boosters on the way.
    gained_speed: f32,
}

/// What there is to meet between the ramps.
struct Sky<'a> {
    /// Each with the box around it in the map's axes.
    obstacles: Vec<(Bounds, &'a Volume)>,
    parameters: &'a Parameters,
    host: Option<&'a Level>,
}

impl Sky<'_> {
    fn boosted_on_the_run_off(&self, end: Vec3, mut velocity: Vec3) -> Vec3 {
        let start = end - velocity.normalize_or_zero() * RUN_OFF;
        for (_, volume) in &self.obstacles {
            if let Role::Booster(boost) = volume.role
                && volume.share_to(start, end).is_some()
            {
                velocity += boost;
            }
        }
        velocity
    }

    fn fly_onto(&self, ramp: &LaidRamp, launch: Launch) -> Option<Flown> {
        let from = launch.from.truncate();
        let heading = launch.velocity.truncate().normalize_or_zero();
        let flights = approaches(ramp, from, heading).into_iter();
        let mut flights = flights.map(|approach| self.fly(launch, way_onto(ramp, approach, from, heading)));
        flights.find(|flown| matches!(flown.flight.ending, Ending::Ramp(_) | Ending::Exit))
    }

    fn fly_straight(&self, launch: Launch) -> Flown {
        let place = (launch.from + launch.velocity * LONGEST_FALL).truncate();
        self.fly(launch, [WayPoint { place, face: None }].into_iter())
    }

    fn fly(&self, launch: Launch, way: impl Iterator<Item = WayPoint>) -> Flown {
        let Launch { pace, from, velocity, gravity } = launch;
        let flight = Flight { pace, path: vec![from], velocity, seconds: 0.0, ending: Ending::Fall };
        let mut flyer = Flyer { flight, velocity, gravity, gained_speed: 0.0, near: Neighbourhood::default() };
        let mut face_before = None;
        for point in way {
            if let Some(ending) = flyer.fly_to(point.place, face_before.zip(point.face), self) {
                flyer.flight.ending = ending;
                break;
            }
            let hits_the_front = face_before.is_none() && point.face.is_some_and(|face| flyer.is_under(face));
            if hits_the_front || flyer.flight.seconds > LONGEST_FLIGHT {
                break;
            }
            face_before = point.face;
        }
        Flown { flight: flyer.flight, gained_speed: flyer.gained_speed }
    }
}

/// A flight in the making.
struct Flyer {
    flight: Flight,
    velocity: Vec3,
    gravity: f32,
    gained_speed: f32,
    near: Neighbourhood,
}

impl Flyer {
    fn is_under(&self, face: FaceBelow) -> bool {
        self.flight.to().z < face.height - LEEWAY
    }

    /// Flies straight to a place, over a face that runs between two heights if there is one.
    fn fly_to(&mut self, place: Vec2, face: Option<(FaceBelow, FaceBelow)>, sky: &Sky) -> Option<Ending> {
        let start = self.flight.to().truncate();
        let length = start.distance(place);
        let heading = (place - start).try_normalize()?;
        let mut covered = 0.0;
        while covered < length && self.flight.seconds <= LONGEST_FLIGHT {
            let speed = self.velocity.truncate().length().max(1.0);
            let step = (speed * STEP_SECONDS).min(length - covered);
            let seconds = step / speed;
            let before = self.flight.to();
            let rise = self.velocity.z * seconds - self.gravity * seconds * seconds / 2.0;
            let after = before + (heading * step).extend(rise);
            self.velocity = (heading * speed).extend(self.velocity.z - self.gravity * seconds);

            let on_the_face = face.and_then(|(near, far)| {
                let clearance = |point: Vec3, along: f32| point.z - near.height.lerp(far.height, along / length);
                let above = clearance(before, covered).max(0.0);
                let below = -clearance(after, covered + step);
                (below > 0.0).then(|| (above / (above + below), Ending::on_a_ramp(self.velocity, far.normal)))
            });
            let met = on_the_face.or_else(|| self.meet_obstacles(before, after, sky));
            let share = met.map_or(1.0, |(share, _)| share);
            self.flight.path.push(before.lerp(after, share));
            self.flight.seconds += seconds * share;
            if let Some((_, ending)) = met {
                return Some(ending);
            }
            covered = if step < speed * STEP_SECONDS { length } else { covered + step };
        }
        None
    }

    /// How far through a step the flight ends, if it does.
    fn meet_obstacles(&mut self, before: Vec3, after: Vec3, sky: &Sky) -> Option<(f32, Ending)> {
        let step = Bounds::between(before, after);
        for (_, volume) in sky.obstacles.iter().filter(|(bounds, _)| bounds.overlaps(&step)) {
            let Some(share) = volume.share_to(before, after) else { continue };
            match volume.role {
                // It acts once, on entering.
                Role::Booster(_) if share == 0.0 => {}
                Role::Booster(boost) => {
                    self.gained_speed += (self.velocity + boost).length() - self.velocity.length();
                    self.velocity += boost;
                }
                Role::Solid if volume.axes.pose.undo(before).z >= volume.bounds.max.z => {
                    return Some((share, Ending::Floor));
                }
                Role::Solid => return Some((share, Ending::Wall)),
                _ => return Some((share, Ending::Exit)),
            }
        }
        self.meet_the_host(before, after, sky)
    }

    fn meet_the_host(&mut self, before: Vec3, after: Vec3, sky: &Sky) -> Option<(f32, Ending)> {
        let host = sky.host?;
        let trace = host.scene_at_start(&mut self.near).trace(Hull::POINT, before, after);
        let hit = trace.hit?;
        // The added ramps are in the level too, but as they were last saved.
        let part = host.world().part_index_of(hit.solid);
        if host.map().ramps.iter().any(|ramp| ramp.parts.iter().any(|&(_, own)| own == part)) {
            return None;
        }
        let ending = match sky.parameters.surface(hit.normal) {
            Surface::Ramp => Ending::on_a_ramp(self.velocity, hit.normal),
            Surface::Floor => Ending::Floor,
            _ => Ending::Wall,
        };
        Some((trace.fraction, ending))
    }
}
