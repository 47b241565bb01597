//! Coloured lines and see-through faces laid over the world: zones, ghosts, findings and the debug view.

use super::axes::to_bevy;
use crate::collision::Bounds;
use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

/// Pulls lines towards the eye, so that those on a surface are not lost in it.
const LINE_DEPTH_BIAS: f32 = -0.002;
/// Lines are as many pixels wide as they ask in a window up to this high, and wider in a larger one.
const PLAIN_HEIGHT: f32 = 720.0;
/// Of the lines that are drawn afresh each frame, such as the ghost's.
const USUAL_LINE_WIDTH: f32 = 2.5;
/// The speed that the last colour of the scale stands for.
const FASTEST_COLOUR: f32 = 3_000.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_gizmo_config(DefaultGizmoConfigGroup, GizmoConfig { depth_bias: LINE_DEPTH_BIAS, ..default() });
    app.add_systems(PostUpdate, widen_lines);
    app.add_systems(PreStartup, |mut commands: Commands, mut materials: ResMut<Assets<StandardMaterial>>| {
        let material = StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, fog_enabled: false, ..default() };
        commands.insert_resource(SketchMaterial(materials.add(material)));
    });
}

#[derive(Resource)]
struct SketchMaterial(Handle<StandardMaterial>);

/// A drawing in Source's axes. It can be made on any thread.
#[derive(Default)]
pub(crate) struct Sketch {
    lines: GizmoAsset,
    corners: Vec<Vec3>,
    colours: Vec<[f32; 4]>,
    /// Whether its lines show through walls.
    is_x_ray: bool,
}

impl Sketch {
    pub fn x_ray() -> Self {
        Self { is_x_ray: true, ..default() }
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = (Vec3, Color)>) {
        self.lines.linestrip_gradient(points.into_iter().map(|(point, colour)| (to_bevy(point), colour)));
    }

    pub fn outline(&mut self, corners: &[Vec3], colour: Color) {
        self.path(corners.iter().chain(corners.first()).map(|&corner| (corner, colour)));
    }

    /// A convex face, seen from the side on which its corners run counter-clockwise.
    pub fn face(&mut self, corners: &[(Vec3, Color)]) {
        for (corner, colour) in (2..corners.len()).flat_map(|last| [corners[0], corners[last - 1], corners[last]]) {
            self.corners.push(to_bevy(corner));
            self.colours.push(colour.to_linear().to_f32_array());
        }
    }
}

/// The corners of a box at one height, counter-clockwise from above.
pub(crate) fn ring(bounds: Bounds, z: f32) -> [Vec3; 4] {
    let Bounds { min, max } = bounds;
    [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)].map(|(x, y)| Vec3::new(x, y, z))
}

pub(crate) fn box_edges(bounds: Bounds) -> impl Iterator<Item = [Vec3; 2]> {
    let (low, high) = (ring(bounds, bounds.min.z), ring(bounds, bounds.max.z));
    (0..4).flat_map(move |at| [[low[at], low[(at + 1) % 4]], [high[at], high[(at + 1) % 4]], [low[at], high[at]]])
}

/// Blue when slow, through green and yellow, to red.
pub(crate) fn speed_colour(speed: f32) -> Color {
    Color::hsl(230.0 * (1.0 - (speed / FASTEST_COLOUR).min(1.0).powf(0.7)), 0.95, 0.55)
}

#[derive(Component)]
struct LineWidth(f32);

fn widen_lines(
    window: Single<&Window>,
    mut configs: ResMut<GizmoConfigStore>,
    mut lines: Query<(&LineWidth, &mut Gizmo)>,
) {
    let scale = (window.physical_height() as f32 / PLAIN_HEIGHT).max(1.0);
    configs.config_mut::<DefaultGizmoConfigGroup>().0.line.width = USUAL_LINE_WIDTH * scale;
    for (width, lines) in &mut lines {
        lines.map_unchanged(|lines| &mut lines.line_config.width).set_if_neq(width.0 * scale);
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
        let depth_bias = if sketch.is_x_ray { -1.0 } else { LINE_DEPTH_BIAS };
        let lines = Gizmo { handle: self.lines.add(sketch.lines), depth_bias, ..default() };
        let mut entity = self.commands.spawn((lines, LineWidth(line_width), Transform::default()));
        if !sketch.corners.is_empty() {
            let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; sketch.corners.len()])
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, sketch.corners)
                .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, sketch.colours);
            entity.insert((Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.material.0.clone())));
        }
        *shown = Some(entity.id());
    }

    pub fn hide(&mut self, shown: &mut Option<Entity>) {
        shown.take().into_iter().for_each(|entity| self.commands.entity(entity).despawn());
    }

    /// A copy of the material that sketches share, for one whose opacity is to change.
    pub fn material_to_fade(&mut self) -> MeshMaterial3d<StandardMaterial> {
        let copy = self.materials.get(&self.material.0).cloned().unwrap_or_default();
        MeshMaterial3d(self.materials.add(copy))
    }

    /// Adds to the entity of a shown sketch.
    pub fn mark(&mut self, shown: Option<Entity>, marker: impl Bundle) {
        if let Some(entity) = shown {
            self.commands.entity(entity).insert(marker);
        }
    }
}
