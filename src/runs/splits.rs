//! The splits of a run that holds only positions, found by taking it through the level's zones.

use super::Ghost;
use crate::collision::{Contents, Neighbourhood};
use crate::game::{Level, Split};
use crate::map::ZoneKind;
use crate::movement::{Player, View};
use crate::settings::Rules;

/// When a run reached each stage and checkpoint, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Splits {
    pub stages: Vec<Split>,
    pub checkpoints: Vec<Split>,
}

impl Splits {
    pub fn of(ghost: &Ghost, level: &Level) -> Self {
        let mut splits = Self::default();
        let track = ghost.course.track;
        let first_stage = ghost.course.stage.unwrap_or(1);
        let size = level.rules_at_start(Rules::default()).movement.size;
        let mut near = Neighbourhood::default();
        let mut scene = level.scene_at_start(&mut near);
        let mut player = Player::new(Default::default(), View::default(), size);
        let mut speed = 0.0;
        for (index, pair) in ghost.frames.windows(2).enumerate().skip(ghost.clock_start as usize) {
            let is_teleport = pair[0].teleports_to(&pair[1]);
            let to = pair[1].origin;
            let from = if is_teleport { to } else { pair[0].origin };
            if !is_teleport {
                speed = (to - from).truncate().length() / ghost.tick_interval as f32;
            }
            player.ducked = pair[1].eye_height <= size.ducked_eyes;
            scene.crossed(player.hull(), from, to, Contents::ZONE, |solid, span| {
                let zone = &level.zones()[level.world().part_of(solid).id as usize];
                let (reached, number_at_start) = match zone.kind {
                    ZoneKind::Stage => (&mut splits.stages, first_stage),
                    ZoneKind::Checkpoint => (&mut splits.checkpoints, 0),
                    _ => return,
                };
                let frame = index as f64 + if is_teleport { 1.0 } else { f64::from(span.enter) };
                let seconds = (frame - ghost.clock_start) * ghost.tick_interval;
                let last_number = reached.last().map_or(number_at_start, |last| last.number);
                let is_progress = zone.track == track && zone.number > last_number;
                if is_progress && ghost.seconds.is_none_or(|total| seconds <= total) {
                    reached.push(Split { track: track.0, number: zone.number, seconds, speed });
                }
            });
        }
        splits
    }
}
