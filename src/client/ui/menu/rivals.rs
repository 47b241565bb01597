//! The runs of others that one of the player's own can be compared with.

use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::RacedGhost;
use crate::client::replay::ghost_run::GhostRun;
use crate::runs::Course;
use std::sync::Arc;

pub(super) fn bot_run(bot: &Bot, course: Course) -> Option<Arc<GhostRun>> {
    bot.run.clone().filter(|run| run.ghost.course == course)
}

/// The raced ghost, if the player chose it and it is for this course.
pub(super) fn chosen_ghost(raced: &RacedGhost, course: Course) -> Option<Arc<GhostRun>> {
    if !raced.is_chosen() {
        return None;
    }
    raced.run.clone().filter(|run| run.ghost.course == course)
}
