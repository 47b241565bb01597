//! Keeps the drawn world in step with the game: the camera, and the map's entities that move or vanish.

use super::axes::{pose_transform, view_transform};
use super::{MapEntity, SlopeTint};
use crate::client::play::camera::Viewpoint;
use crate::client::play::session::Session;
use crate::client::play::tick::{Clock, tick_share};
use crate::client::schedule::{AfterTick, FrameSet};
use crate::client::shell::config::Config;
use bevy::prelude::*;

/// An entity that moves further in a tick has been teleported, and is not slid there.
const LONGEST_SLIDE: f32 = 128.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, spawn_camera.before(bevy_egui::EguiStartupSet::InitContexts))
        .add_systems(FixedUpdate, remember_poses.in_set(AfterTick))
        .add_systems(Update, follow_settings.run_if(resource_changed::<Config>))
        .add_systems(Update, (aim_camera, pose_entities).after(FrameSet::Camera).run_if(resource_exists::<Session>));
}

fn spawn_camera(mut commands: Commands, config: Res<Config>) {
    commands.spawn(super::camera(config.fov));
}

fn follow_settings(config: Res<Config>, mut camera: Single<(&mut Projection, &mut Msaa)>, mut tint: ResMut<SlopeTint>) {
    *camera.0 = super::projection(config.fov);
    camera.1.set_if_neq(if config.mat_antialias > 1 { Msaa::Sample4 } else { Msaa::Off });
    tint.set_if_neq(SlopeTint(config.debug_view && config.debug_slopes));
}

fn aim_camera(viewpoint: Res<Viewpoint>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    **camera = view_transform(viewpoint.position, viewpoint.view.pitch, viewpoint.view.yaw);
}

/// On an entity that has moved: where it was after each of the last two ticks.
#[derive(Component)]
struct Moving([Transform; 2]);

fn remember_poses(
    session: Res<Session>,
    mut entities: Query<(Entity, &MapEntity, Option<&mut Moving>)>,
    mut commands: Commands,
) {
    for (entity, index, moving) in &mut entities {
        let Some(pose) = session.simulation().entity_pose(index.0) else { continue };
        match moving {
            Some(mut moving) => moving.0 = [moving.0[1], pose_transform(&pose)],
            None if pose != crate::collision::Pose::HOME => {
                commands.entity(entity).insert(Moving([pose_transform(&pose); 2]));
            }
            None => {}
        }
    }
}

fn pose_entities(
    mut entities: Query<(&MapEntity, Option<&Moving>, &mut Transform, &mut Visibility)>,
    (session, clock, fixed): (Res<Session>, Res<Clock>, Res<Time<Fixed>>),
) {
    let share = tick_share(&clock, &fixed);
    for (index, moving, mut transform, mut visibility) in &mut entities {
        let pose = session.simulation().entity_pose(index.0);
        visibility.set_if_neq(if pose.is_some() { Visibility::Visible } else { Visibility::Hidden });
        let Some(now) = pose.as_ref().map(pose_transform) else { continue };
        transform.set_if_neq(match moving {
            Some(Moving([before, last]))
                if *last == now && before.translation.distance(now.translation) < LONGEST_SLIDE =>
            {
                Transform::from_translation(before.translation.lerp(now.translation, share))
                    .with_rotation(before.rotation.slerp(now.rotation, share))
            }
            _ => now,
        });
    }
}
