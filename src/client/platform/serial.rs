//! Runs every schedule on the main thread. A frame is hundreds of tiny systems, and handing each to a thread pool
//! takes longer than running them all in turn.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

pub struct SerialSchedules;

impl Plugin for SerialSchedules {
    fn build(&self, _: &mut App) {}

    /// By now every plugin has made its schedules.
    fn cleanup(&self, app: &mut App) {
        for app in app.sub_apps_mut().iter_mut() {
            for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
    }
}
