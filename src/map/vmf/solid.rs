//! One `solid` block: its collision, and its drawn faces.

use super::instance::Placement;
use super::tools::{self, Role, Roles};
use crate::collision::{Bounds, Contents, Convex, Part, Plane, Shape, ShapeError, Vec3};
use crate::files::limits;
use crate::map::displacement::Displacement;
use crate::map::{BrokenBrush, Face, Vertex};
use crate::source::keyvalues::{Node, number_array, numbers};
use crate::source::vmt::asset_name;
use bevy::math::{DVec3, Vec2};

pub(super) struct Solid {
    pub parts: Vec<Part>,
    /// Each with its material's name.
    pub faces: Vec<(String, Face)>,
    pub bounds: Bounds,
    pub displacements: usize,
    pub is_clip: bool,
}

pub(super) fn read(solid: Node, placement: &Placement, roles: &Roles) -> Result<Solid, BrokenBrush> {
    let id = solid.get("id").and_then(|id| id.parse().ok()).unwrap_or(0);
    build(solid, id, placement, roles).map_err(|cause| {
        let points = solid.blocks("side").filter_map(|side| plane_points(side, placement)).flatten();
        let position = Bounds::around(points.map(|point| point.as_vec3())).centre();
        BrokenBrush { id, position: if position.is_finite() { position } else { Vec3::ZERO }, cause }
    })
}

fn build(solid: Node, id: u32, placement: &Placement, roles: &Roles) -> Result<Solid, String> {
    let sides: Vec<Node> = solid.blocks("side").take(limits::FACES_PER_BRUSH + 1).collect();
    let planes = sides.iter().map(|&side| plane(side, placement)).collect::<Result<_, _>>()?;
    let convex = Convex::new(planes).map_err(|cause: ShapeError| cause.to_string())?;
    let materials: Vec<String> = (sides.iter())
        .map(|side| asset_name(&placement.substitute(side.get("material").unwrap_or_default())))
        .collect();
    let roles: Vec<Role> = materials.iter().map(|material| roles.of(material)).collect();
    let contents = tools::contents(&roles);
    let displacements = sides.iter().filter(|side| side.block("dispinfo").is_some()).count();
    let is_clip = tools::is_clip(&roles);
    let mut built = Solid { parts: Vec::new(), faces: Vec::new(), bounds: convex.bounds, displacements, is_clip };
    for (index, material) in materials.into_iter().enumerate() {
        let side = sides[index];
        let normal = convex.faces[index].normal;
        let polygon = &convex.polygons[index];
        let is_drawn = match roles[index] {
            Role::Water => normal.z > 0.0,
            role => matches!(role, Role::Drawn | Role::Passable | Role::Sky) && contents != Contents::WATER,
        };
        if let Some(block) = side.block("dispinfo") {
            let displacement = displacement(block, normal, placement)?;
            let face = displacement.apply(&flat_face(side, normal, polygon, placement), Vec2::ZERO)?;
            built.parts.push(displacement.part(id, &face, Contents::SOLID));
            built.faces.push((material, face));
        } else if is_drawn && displacements == 0 && !polygon.is_empty() {
            built.faces.push((material, flat_face(side, normal, polygon, placement)));
        }
    }
    if displacements == 0 {
        built.parts.push(Part { contents, ..Part::solid(id, Shape::Convex(convex)) });
    }
    Ok(built)
}

fn plane_points(side: Node, placement: &Placement) -> Option<[DVec3; 3]> {
    let numbers: [f64; 9] = number_array(side.get("plane")?)?;
    Some([0, 3, 6].map(|first| placement.point(DVec3::from_slice(&numbers[first..]))))
}

fn plane(side: Node, placement: &Placement) -> Result<Plane, String> {
    let fault = |cause: &str| format!("the plane of the side on line {} {cause}", side.line());
    let points = plane_points(side, placement).ok_or_else(|| fault("is not three points of finite numbers"))?;
    Plane::through(points).ok_or_else(|| fault("has its three points in a line"))
}

fn flat_face(side: Node, normal: Vec3, polygon: &[Vec3], placement: &Placement) -> Face {
    let axes = ["uaxis", "vaxis"].map(|key| {
        let [x, y, z, shift, scale] = side.get(key).and_then(number_array).unwrap_or_default();
        let direction = placement.direction(DVec3::new(x, y, z)) / if scale == 0.0 { 0.25 } else { scale };
        (direction, shift - direction.dot(placement.point(DVec3::ZERO)))
    });
    let vertex = |&position: &Vec3| {
        let texel = axes.map(|(direction, shift)| (direction.dot(position.as_dvec3()) + shift) as f32);
        Vertex { position, normal, texel: texel.into(), ..Vertex::default() }
    };
    let id = side.get("id").and_then(|id| id.parse().ok()).unwrap_or(0);
    Face { id, ..Face::polygon(0, polygon.iter().map(vertex).collect()) }
}

fn displacement(block: Node, normal: Vec3, placement: &Placement) -> Result<Displacement, String> {
    let number = |key| block.get(key).and_then(number_array).map_or(0.0, |[number]| number);
    let side = Displacement::side_at(number("power") as i64)?;
    let start = block.get("startposition").and_then(number_array).ok_or("its displacement has no `startposition`")?;
    let directions = grid(block, "normals", side, 3)?;
    let offsets = grid(block, "offsets", side, 3)?;
    let distances = grid(block, "distances", side, 1)?;
    let alphas = grid(block, "alphas", side, 1)?;
    let raised = normal * number("elevation") as f32;
    let point = |index: usize| {
        let vector = |grid: &[f64]| DVec3::from_slice(&grid[3 * index..]);
        let offset = placement.direction(vector(&directions) * distances[index] + vector(&offsets));
        (offset.as_vec3() + raised, alphas[index] as f32)
    };
    let start = placement.point(start.into()).as_vec3();
    Ok(Displacement { start, side, points: (0..side * side).map(point).collect(), flags: number("flags") as u32 })
}

/// A block of rows with `width` numbers a point. What is left out is zero.
fn grid(displacement: Node, name: &'static str, side: usize, width: usize) -> Result<Vec<f64>, String> {
    let mut grid = vec![0.0; side * side * width];
    for row in displacement.block(name).into_iter().flat_map(Node::children) {
        let fault = || format!("the row of {name} on line {} is not {} finite numbers", row.line(), side * width);
        let index = row.key().get("row".len()..).and_then(|index| index.parse().ok());
        let Some(slots) = index.and_then(|index| grid.chunks_mut(side * width).nth(index)) else { continue };
        let mut numbers = numbers(row.value().unwrap_or_default());
        for slot in slots {
            *slot = numbers.next().flatten().ok_or_else(fault)?;
        }
    }
    Ok(grid)
}
