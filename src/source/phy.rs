//! Physics hulls, of a model's `.phy` file or of a compiled map's brush entity: convex pieces, each a list of triangles.

use crate::collision::{Convex, Plane, Vec3};
use crate::files::{Error, Result, check_count, limits};
use crate::source::Bytes;
use bevy::math::DVec3;
use std::collections::BTreeSet;

const UNITS_PER_METRE: f64 = 1.0 / 0.0254;
/// Triangles whose corners are this close to a larger one's plane are part of its face.
const FLAT: f64 = 0.01;

mod header {
    pub const OWN_SIZE: usize = 0;
    pub const SOLID_COUNT: usize = 8;
}

/// A solid is its length, then in newer files a header, then its surface.
mod solid {
    pub const LENGTH_SIZE: usize = 4;
    pub const HEADER_SIZE: usize = 28;
    /// Within the surface.
    pub const ROOT_NODE: usize = 32;
}

/// A node of the tree of pieces. Its left child follows it, and its offsets count from itself.
mod node {
    pub const SIZE: usize = 28;
    /// 0 in a leaf.
    pub const RIGHT_CHILD: usize = 0;
    pub const PIECE: usize = 4;
}

mod piece {
    pub const POINTS: usize = 0;
    pub const BRUSH: usize = 4;
    pub const TRIANGLE_COUNT: usize = 12;
    pub const TRIANGLES: usize = 16;
    pub const TRIANGLE_SIZE: usize = 16;
    /// Within a triangle, the index of each corner's point.
    pub const CORNERS: [usize; 3] = [4, 8, 12];
    pub const POINT_SIZE: usize = 16;
}

pub struct Piece {
    pub convex: Convex,
    /// In a compiled map, the number of the brush that it was made from.
    pub brush: u32,
}

/// The pieces of a file's first solid, which is all that a prop has.
pub fn pieces(file: &[u8]) -> Result<Vec<Convex>> {
    let file = Bytes(file);
    if file.u32(header::SOLID_COUNT)? == 0 {
        return Ok(Vec::new());
    }
    let pieces = pieces_of_solid(file.from(file.u32(header::OWN_SIZE)?)?)?;
    Ok(pieces.into_iter().map(|piece| piece.convex).collect())
}

/// The pieces of the solid that `bytes` start with. A piece with no volume is left out.
pub fn pieces_of_solid(bytes: Bytes) -> Result<Vec<Piece>> {
    let solid = bytes.slice(solid::LENGTH_SIZE, bytes.u32(0)?)?;
    let surface = if solid.0.starts_with(b"VPHY") { solid.from(solid::HEADER_SIZE)? } else { solid };
    let mut pieces = Vec::new();
    let mut triangle_count = 0;
    let mut waiting = vec![surface.u32(solid::ROOT_NODE)?];
    for _ in 0..=surface.0.len() / node::SIZE {
        let Some(node) = waiting.pop() else { return Ok(pieces) };
        match surface.i32(node + node::RIGHT_CHILD)? {
            0 => {
                let start = offset_by(node, surface.i32(node + node::PIECE)?);
                let triangles = triangles(surface, start)?;
                triangle_count += triangles.len().max(1);
                check_count(triangle_count, limits::COLLISION_TRIANGLES, "triangles")?;
                if let Ok(convex) = Convex::new(face_planes(triangles)) {
                    pieces.push(Piece { convex, brush: surface.u32(start + piece::BRUSH)? as u32 });
                }
            }
            right => waiting.extend([offset_by(node, right), node + node::SIZE]),
        }
    }
    Err(Error::new("it is damaged: its tree loops back on itself"))
}

/// An offset before the start comes out too large for any file.
fn offset_by(from: usize, offset: i32) -> usize {
    from.checked_add_signed(offset as isize).unwrap_or(u32::MAX as usize)
}

fn triangles(surface: Bytes, piece: usize) -> Result<Vec<[DVec3; 3]>> {
    const MOST_PER_PIECE: usize = 8192;
    let points = surface.from(offset_by(piece, surface.i32(piece + piece::POINTS)?))?;
    let count = surface.u16(piece + piece::TRIANGLE_COUNT)?;
    check_count(count, MOST_PER_PIECE, "triangles in one piece")?;
    let corner = |triangle: Bytes, corner: usize| {
        // The physics engine counts in metres, with Y pointing down.
        let Vec3 { x, y, z } = points.vec3(piece::POINT_SIZE * triangle.u16(piece::CORNERS[corner])?)?;
        Ok(Vec3::new(x, z, -y).as_dvec3() * UNITS_PER_METRE)
    };
    let triangles = surface.records(piece + piece::TRIANGLES, count, piece::TRIANGLE_SIZE)?;
    triangles.map(|triangle| Ok([corner(triangle, 0)?, corner(triangle, 1)?, corner(triangle, 2)?])).collect()
}

/// One plane a face. The largest triangles come first, since a sliver's normal is mostly rounding.
/// A piece with more faces than a brush may have keeps its largest.
fn face_planes(mut triangles: Vec<[DVec3; 3]>) -> Vec<Plane> {
    let area = |&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a);
    triangles.sort_by(|a, b| area(b).length_squared().total_cmp(&area(a).length_squared()));
    let distinct: BTreeSet<_> = triangles.iter().flatten().map(|point| point.to_array().map(f64::to_bits)).collect();
    let points: Vec<DVec3> = distinct.into_iter().map(|bits| bits.map(f64::from_bits).into()).collect();
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let mut planes: Vec<(DVec3, DVec3)> = Vec::new();
    for triangle in &triangles {
        let lies_in =
            |&(normal, on): &(DVec3, DVec3)| triangle.iter().all(|&corner| normal.dot(corner - on).abs() < FLAT);
        let Some(normal) = area(triangle).try_normalize() else { continue };
        if planes.iter().any(lies_in) {
            continue;
        }
        let normal = if normal.dot(triangle[0] - middle) < 0.0 { -normal } else { normal };
        let outermost = points.iter().copied().max_by(|a, b| normal.dot(*a).total_cmp(&normal.dot(*b)));
        if let Some(point) = outermost {
            planes.push((normal, point));
        }
        if planes.len() == limits::FACES_PER_BRUSH {
            break;
        }
    }
    planes.into_iter().map(|(normal, point)| Plane::facing(normal, point)).collect()
}
