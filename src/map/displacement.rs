//! A displacement: a four-sided face cut into a grid, with each point of the grid moved.

use super::{Face, Vertex};
use crate::collision::{Contents, Part, Shape, TriangleMesh, Vec3};
use crate::files::limits;
use bevy::math::Vec2;

/// Set by the mapper on a displacement that players pass through.
const NO_HULL_COLLISION: u32 = 4;

pub(super) struct Displacement {
    /// The corner nearest to this comes first.
    pub start: Vec3,
    /// Points along one side.
    pub side: usize,
    /// Row by row, each point's offset and its blend from 0 to 255.
    pub points: Vec<(Vec3, f32)>,
    pub flags: u32,
}

impl Displacement {
    /// How many points a side has when it is cut into 2 to the `power` cells.
    pub fn side_at(power: i64) -> Result<usize, String> {
        if (1..=4).contains(&power) { Ok((1 << power) + 1) } else { Err(format!("its power is {power}, not 1 to 4")) }
    }

    /// Displaces a flat face. Its luxels run from 0 to `luxels` along the grid.
    pub fn apply(&self, flat: &Face, luxels: Vec2) -> Result<Face, String> {
        let Ok(mut corners) = <[Vertex; 4]>::try_from(&flat.vertices[..]) else {
            return Err(format!("its displacement is on a face with {} corners, not 4", flat.vertices.len()));
        };
        // The engine counts them clockwise.
        corners.reverse();
        let distance = |corner: usize| corners[corner].position.distance_squared(self.start);
        let first = (0..4).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        corners.rotate_left(first);
        let mut vertices = Vec::with_capacity(self.points.len());
        for (index, &(offset, blend)) in self.points.iter().enumerate() {
            let at = Vec2::new((index % self.side) as f32, (index / self.side) as f32) / (self.side - 1) as f32;
            let row_start = between(corners[0], corners[1], at.y);
            let row_end = between(corners[3], corners[2], at.y);
            let unmoved = between(row_start, row_end, at.x);
            vertices.push(Vertex {
                position: unmoved.position + offset,
                luxel: at * luxels,
                blend: blend / 255.0,
                ..unmoved
            });
        }
        if !vertices.iter().all(|vertex| vertex.position.abs().cmple(Vec3::splat(limits::COORDINATE)).all()) {
            return Err(format!("its displacement reaches past the limit of {} units", limits::COORDINATE));
        }
        let triangles = grid_triangles(self.side as u32);
        smooth_normals(&mut vertices, &triangles);
        Ok(Face { vertices, triangles, ..flat.clone() })
    }

    /// The solid of a face that `apply` gave.
    pub fn part(&self, id: u32, face: &Face, contents: Contents) -> Part {
        let vertices = face.vertices.iter().map(|vertex| vertex.position).collect();
        let contents = if self.flags & NO_HULL_COLLISION == 0 { contents } else { Contents::empty() };
        Part { contents, ..Part::solid(id, Shape::Mesh(TriangleMesh { vertices, triangles: face.triangles.clone() })) }
    }
}

fn between(a: Vertex, b: Vertex, share: f32) -> Vertex {
    let position = a.position + (b.position - a.position) * share;
    Vertex { position, texel: a.texel.lerp(b.texel, share), ..Vertex::default() }
}

/// The cells' diagonals alternate, as the squares of a chessboard do.
fn grid_triangles(side: u32) -> Vec<[u32; 3]> {
    let cells = (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
    cells
        .flat_map(|here| {
            let next = here + 1;
            let above = here + side;
            let across = here + side + 1;
            if here % 2 == 0 {
                [[here, next, across], [here, across, above]]
            } else {
                [[here, next, above], [next, across, above]]
            }
        })
        .collect()
}

fn smooth_normals(vertices: &mut [Vertex], triangles: &[[u32; 3]]) {
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position);
        let normal = (b - a).cross(c - a);
        for &corner in triangle {
            vertices[corner as usize].normal += normal;
        }
    }
    for vertex in vertices {
        vertex.normal = vertex.normal.normalize_or(Vec3::Z);
    }
}
