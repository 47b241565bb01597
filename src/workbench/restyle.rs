//! Riders hold A and D and look ahead. Under a style that limits the keys, they make the same pushes with its keys.

use super::steering::keys_by_direction;
use crate::movement::{Buttons, Command, Style, View, turn_between};
use crate::settings::Rules;

/// The rules to search under. A run that is found there finishes under `rules` too, once it is [`restyled`].
pub fn with_free_keys(mut rules: Rules) -> Rules {
    if rules.style != Style::LowGravity {
        rules.style = Style::Normal;
    }
    rules
}

/// A command that pushes the same way, with keys that the style allows.
pub fn restyled(command: Command, style: Style) -> Command {
    // How far left of their way such a surfer looks, and the directions of their keys, in eighths of a turn.
    let (look, directions): (f32, &[usize]) = match style {
        Style::Normal | Style::LowGravity => return command,
        Style::Sideways => (90.0, &[0, 4]),
        Style::WOnly => (0.0, &[0]),
        Style::AOrD => (0.0, &[2]),
        Style::HalfSideways => (45.0, &[1, 5]),
        Style::Backwards => (180.0, &[0, 1, 2, 3, 4, 5, 6, 7]),
    };
    if command.buttons.has(Buttons::USE) {
        return command;
    }
    let facing = |yaw: f32| View { yaw: turn_between(0.0, yaw), ..command.view };
    let usual_yaw = command.view.yaw + look;
    let other_buttons = command.buttons & (Buttons::JUMP | Buttons::DUCK);
    if command.forward_move == 0.0 && command.side_move == 0.0 {
        return Command::new(facing(usual_yaw), other_buttons);
    }
    let push = command.view.yaw + libm::atan2f(-command.side_move, command.forward_move).to_degrees();
    let yaw_with = |direction: usize| push - 45.0 * direction as f32;
    let strain = |direction: &usize| turn_between(usual_yaw, yaw_with(*direction)).abs();
    let direction = directions.iter().copied().min_by(|a, b| strain(a).total_cmp(&strain(b))).unwrap_or_default();
    Command::new(facing(yaw_with(direction)), keys_by_direction()[direction] | other_buttons)
}
