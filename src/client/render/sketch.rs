//! Coloured lines and see-through faces laid over the world: zones, ghosts, findings and the debug view.

use super::axes::to_bevy;
use crate::collision::Bounds;
use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

/// Pulls lines towards the eye, so that those on a surface are not lost in it.
const LINE_DEPTH_BIAS: f32 = -0.002;
/// Pulls lines in front of everything.
const X_RAY_DEPTH_BIAS: f32 = -1.0;
/// Lines are as many pixels wide as they ask in a window up to this high, and wider in a larger one.
const BASE_WINDOW_HEIGHT: f32 = 720.0;
/// The width of the lines that are drawn afresh each frame, such as the ghost's.
const USUAL_LINE_WIDTH: f32 = 2.5;
/// The speed that the last colour of the scale stands for.
const RED_SPEED: f32 = 3_000.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_gizmo_config(DefaultGizmoConfigGroup, GizmoConfig { depth_bias: LINE_DEPTH_BIAS, ..default() });
    app.add_systems(PostUpdate, widen_lines);
    app.add_systems(PreStartup, add_material);
}

/// The material of every sketch's faces.
#[derive(Resource)]
struct SketchMaterial {
    handle: Handle<StandardMaterial>,
}

fn add_material(mut commands: Commands, mut materials: ResMut<Assets<StandardMaterial>>) {
    let material = StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, fog_enabled: false, ..default() };
    commands.insert_resource(SketchMaterial { handle: materials.add(material) });
}

/// A drawing in Source's axes. It can be made on any thread.
#[derive(Default)]
pub(crate) struct Sketch {
    lines: GizmoAsset,
    /// Three for each triangle of its faces, in Bevy's axes.
    corners: Vec<Vec3>,
    /// One for each corner.
    colours: Vec<[f32; 4]>,
    /// Whether its lines show through walls.
    is_x_ray: bool,
}

impl Sketch {
    pub fn x_ray() -> Self {
        Self { is_x_ray: true, ..default() }
    }

    /// A line through the points, which blends from each one's colour to the next's.
    pub fn path(&mut self, points: impl IntoIterator<Item = (Vec3, Color)>) {
        self.lines.linestrip_gradient(points.into_iter().map(|(point, colour)| (to_bevy(point), colour)));
    }

    /// A closed line through the corners.
    pub fn outline(&mut self, corners: &[Vec3], colour: Color) {
        self.path(corners.iter().chain(corners.first()).map(|&corner| (corner, colour)));
    }

    /// A convex face, seen from the side on which its corners run counter-clockwise.
    pub fn face(&mut self, corners: &[(Vec3, Color)]) {
        for last in 2..corners.len() {
            for (corner, colour) in [corners[0], corners[last - 1], corners[last]] {
                self.corners.push(to_bevy(corner));
                self.colours.push(colour.to_linear().to_f32_array());
            }
        }
    }
}

/// The corners of a box at one height, counter-clockwise from above.
pub(crate) fn ring(bounds: Bounds, z: f32) -> [Vec3; 4] {
    let Bounds { min, max } = bounds;
    [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)].map(|(x, y)| Vec3::new(x, y, z))
}

/// The twelve edges of a box.
pub(crate) fn box_edges(bounds: Bounds) -> impl Iterator<Item = [Vec3; 2]> {
    let low = ring(bounds, bounds.min.z);
    let high = ring(bounds, bounds.max.z);
    (0..4).flat_map(move |corner| {
        let next = (corner + 1) % 4;
        [[low[corner], low[next]], [high[corner], high[next]], [low[corner], high[corner]]]
    })
}

/// Blue when slow, through green and yellow, to red.
pub(crate) fn speed_colour(speed: f32) -> Color {
    const BLUE_HUE: f32 = 230.0;
    // The power gives more of the scale to low speeds.
    let share_of_scale = (speed / RED_SPEED).min(1.0).powf(0.7);
    Color::hsl(BLUE_HUE * (1.0 - share_of_scale), 0.95, 0.55)
}

/// The width in pixels that a sketch asked for.
#[derive(Component)]
struct LineWidth(f32);

/// Scales all lines with the window's height.
fn widen_lines(
    window: Single<&Window>,
    mut configs: ResMut<GizmoConfigStore>,
    mut lines: Query<(&LineWidth, &mut Gizmo)>,
) {
    let scale = (window.physical_height() as f32 / BASE_WINDOW_HEIGHT).max(1.0);
    let (config, _) = configs.config_mut::<DefaultGizmoConfigGroup>();
    config.line.width = USUAL_LINE_WIDTH * scale;
    for (LineWidth(width), gizmo) in &mut lines {
        gizmo.map_unchanged(|gizmo| &mut gizmo.line_config.width).set_if_neq(width * scale);
    }
}

#[derive(SystemParam)]
pub(crate) struct Sketches<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    lines: ResMut<'w, Assets<GizmoAsset>>,
    material: Res<'w, SketchMaterial>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Sketches<'_, '_> {
    /// Shows a sketch in place of the one that `shown` holds.
    pub fn show(&mut self, shown: &mut Option<Entity>, sketch: Sketch, line_width: f32) {
        self.hide(shown);
        *shown = Some(self.spawn(sketch, line_width).id());
    }

    /// Shows a sketch as a new entity.
    pub fn spawn(&mut self, sketch: Sketch, line_width: f32) -> EntityCommands<'_> {
        let depth_bias = if sketch.is_x_ray { X_RAY_DEPTH_BIAS } else { LINE_DEPTH_BIAS };
        let lines = Gizmo { handle: self.lines.add(sketch.lines), depth_bias, ..default() };
        let mut entity = self.commands.spawn((lines, LineWidth(line_width), Transform::default()));
        if !sketch.corners.is_empty() {
            let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; sketch.corners.len()])
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, sketch.corners)
                .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, sketch.colours);
            entity.insert((Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.material.handle.clone())));
        }
        entity
    }

    pub fn hide(&mut self, shown: &mut Option<Entity>) {
        if let Some(entity) = shown.take() {
            self.commands.entity(entity).despawn();
        }
    }

    /// A copy of the material that sketches share, for one whose opacity is to change.
    pub fn material_to_fade(&mut self) -> MeshMaterial3d<StandardMaterial> {
        let copy = self.materials.get(&self.material.handle).cloned().unwrap_or_default();
        MeshMaterial3d(self.materials.add(copy))
    }
}
