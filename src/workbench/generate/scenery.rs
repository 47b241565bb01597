//! Things to look at beside a course, which give a sense of its speed. Riders pass through all of them.

use super::course::Course;
use crate::collision::{Bounds, Vec3, rotation_from_angles};
use crate::files::Result;
use crate::game::Random;
use crate::map::native::{Role, Volume};
use crate::workbench::editing::{parts, triple_text};

const PIECES_A_RAMP: usize = 2;
const MOST_PIECES: usize = 28;
/// Between a piece and any ramp.
const CLEARANCE: f32 = 1100.0;
const GRID: f32 = 64.0;
/// How far a piece that stands on the ground reaches down.
const DEPTH: f32 = 7000.0;

#[derive(Clone, Copy)]
enum Style {
    Towers,
    Islands,
    Crystals,
    Pyramids,
    Arches,
}

const STYLES: [Style; 5] = [Style::Towers, Style::Islands, Style::Crystals, Style::Pyramids, Style::Arches];

pub fn add(course: &mut Course) -> Result<()> {
    let styles = [(); 2].map(|()| STYLES[course.random.below(STYLES.len())]);
    let mut taken: Vec<Bounds> = course.layout.volumes.iter().filter_map(solid_bounds).collect();
    for ramp in &course.layout.ramps {
        // From the end of the ramp before, so that the flight is kept clear too.
        let approach = ramp.follows.map(|before| [course.layout.ramps[before].sections.last(), ramp.sections.first()]);
        taken.extend(approach.map(|ends| Bounds::around(ends.into_iter().flatten().flatten().copied())));
        taken.extend(ramp.sections.windows(2).map(|piece| Bounds::around(piece.as_flattened().iter().copied())));
    }
    let mut pieces = Vec::new();
    for _ in 0..MOST_PIECES.min(course.layout.ramps.len() * PIECES_A_RAMP) * 2 {
        let random = &mut course.random;
        let end = course.layout.ramps[random.below(course.layout.ramps.len())].end;
        let beside = random.between(2200.0, 5200.0) * [-1.0, 1.0][random.below(2)];
        let offset = Vec3::new(random.between(-2500.0, 2500.0), beside, random.between(-900.0, 1300.0));
        let place = ((end.ridge + rotation_from_angles(Vec3::Y * end.yaw) * offset) / GRID).round() * GRID;
        // The first style is the commoner.
        let (shapes, extent) = styles[random.below(4) / 3].shapes(random, course.theme.glow);
        let bounds = Bounds { min: place + extent.min, max: place + extent.max };
        let kept_clear = bounds.grown(Vec3::splat(CLEARANCE));
        if pieces.len() < MOST_PIECES && !taken.iter().any(|other| other.overlaps(&kept_clear)) {
            pieces.push(parts::group(&format!("at: {}", triple_text(place)), &shapes));
            taken.push(bounds.grown(Vec3::splat(-CLEARANCE / 2.0)));
        }
    }
    // The theme would colour their steep faces as ramps.
    course.add(vec![parts::group(&format!("made_of: Air, colour: {}", course.theme.stone), &pieces)])
}

fn solid_bounds(volume: &Volume) -> Option<Bounds> {
    (volume.role == Role::Solid).then(|| Bounds::around(volume.corners()))
}

impl Style {
    /// A piece about the origin, and the box around it.
    fn shapes(self, random: &mut Random, glow: &str) -> (Vec<String>, Bounds) {
        let size = (random.between(256.0, 576.0) / 32.0).round() * 32.0;
        let glowing = format!(", colour: {glow}, glow: true");
        let extent = |reach: f32, low: f32, high: f32| Bounds {
            min: Vec3::new(-reach, -reach, low),
            max: Vec3::new(reach, reach, high),
        };
        match self {
            Self::Towers => {
                let band = block(extent(size + 16.0, -224.0, -160.0), &glowing);
                let crown = block(extent(size / 2.0, 0.0, size), "");
                (vec![block(extent(size, -DEPTH, 0.0), ""), band, crown], extent(size, -DEPTH, size))
            }
            Self::Islands => {
                let tree = spike(size / 4.0, 0.0, size * 1.5, &glowing);
                (vec![spike(size * 1.5, 0.0, -size * 2.5, ""), tree], extent(size * 1.5, -size * 2.5, size * 1.5))
            }
            Self::Crystals => {
                let halves = [size * 3.0, -size * 3.0].map(|tip| spike(size, tip.signum() * 48.0, tip, ""));
                let core = block(extent(size - 32.0, -48.0, 48.0), &glowing);
                ([&halves[..], &[core]].concat(), extent(size, -size * 3.0, size * 3.0))
            }
            Self::Pyramids => {
                let cap = spike(size / 2.0, 64.0, size + 64.0, &glowing);
                (vec![spike(size * 3.0, -size * 9.0, 0.0, ""), cap], extent(size * 3.0, -size * 9.0, size + 64.0))
            }
            Self::Arches => {
                let leg = |side: f32| {
                    let middle = Vec3::X * side * size * 2.0;
                    let post = extent(size / 4.0, -DEPTH, 0.0);
                    block(Bounds { min: post.min + middle, max: post.max + middle }, "")
                };
                let beam = |low: f32, high: f32, look: &str| {
                    block(
                        Bounds::between(
                            Vec3::new(-size * 3.0, -size / 2.0, low),
                            Vec3::new(size * 3.0, size / 2.0, high),
                        ),
                        look,
                    )
                };
                let shapes = vec![leg(-1.0), leg(1.0), beam(0.0, 48.0, &glowing), beam(48.0, size / 2.0, "")];
                (shapes, extent(size * 3.0, -DEPTH, size))
            }
        }
    }
}

fn block(bounds: Bounds, look: &str) -> String {
    format!("Box(from: {}, to: {}{look})", triple_text(bounds.min), triple_text(bounds.max))
}

/// A square that narrows to a point above or below it.
fn spike(reach: f32, base: f32, tip: f32, look: &str) -> String {
    let square =
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| Vec3::new(x * reach, y * reach, base));
    let points: Vec<String> = square.into_iter().chain([Vec3::Z * tip]).map(triple_text).collect();
    format!("Brush(points: [{}]{look})", points.join(", "))
}
