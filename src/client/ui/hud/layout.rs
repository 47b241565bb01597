//! Where the HUD's parts are, and how far the player has moved each.

use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::files::Error;
use bevy::prelude::{Local, Res, ResMut};
use bevy_egui::egui::{Align2, Rect, Vec2, pos2, vec2};

const CLOCK_SIZE: Vec2 = vec2(224.0, 72.0);
const SIDE_PANEL_SIZE: Vec2 = vec2(128.0, 72.0);
const SPACING: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Clock,
    Keys,
    Strafe,
    Trainer,
    /// With the start speed, the gap and a landing's cost around it.
    Speed,
    Split,
    Stage,
}

/// The value of `hud_layout`, such as `speed:0,-190 keys:300,0`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Layout([Vec2; Part::ALL.len()]);

impl Part {
    pub const ALL: [Self; 7] =
        [Self::Clock, Self::Keys, Self::Strafe, Self::Trainer, Self::Speed, Self::Split, Self::Stage];

    pub fn name(self) -> &'static str {
        ["clock", "keys", "strafe", "trainer", "speed", "split", "stage"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Clock", "Keys", "Sync and gain", "Strafe trainer", "Speed and gap", "Splits", "Map and stage"][self as usize]
    }

    /// None is in the middle of the screen, where a surfer looks for the next ramp.
    fn usual_place(self, screen: Rect) -> Rect {
        let clock = Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, MARGIN), CLOCK_SIZE);
        let above_the_clock =
            |height: f32, size| Align2::CENTER_BOTTOM.anchor_size(clock.center_top() - vec2(0.0, height), size);
        match self {
            Self::Clock => clock,
            Self::Keys => Rect::from_min_size(clock.right_top() + vec2(SPACING, 0.0), SIDE_PANEL_SIZE),
            Self::Strafe => Align2::RIGHT_TOP.anchor_size(clock.left_top() - vec2(SPACING, 0.0), SIDE_PANEL_SIZE),
            Self::Trainer => Rect::from_min_size(
                clock.right_top() + vec2(SIDE_PANEL_SIZE.x + 2.0 * SPACING, 32.0),
                vec2(224.0, 40.0),
            ),
            Self::Speed => above_the_clock(SPACING, vec2(330.0, 40.0)),
            Self::Split => Rect::from_min_size(pos2(MARGIN, 150.0), vec2(270.0, 110.0)),
            Self::Stage => Rect::from_min_size(pos2(MARGIN, MARGIN), vec2(220.0, 60.0)),
        }
    }
}

impl Layout {
    /// A word that is not understood moves nothing. [`report_mistakes`] tells of it.
    pub fn parse(text: &str) -> Self {
        let mut layout = Self::default();
        for (part, offset) in text.split_whitespace().filter_map(parse_word) {
            layout.0[part as usize] = offset;
        }
        layout
    }

    pub fn text(&self) -> String {
        let moved = Part::ALL.into_iter().zip(self.0).filter(|(_, offset)| *offset != Vec2::ZERO);
        moved.map(|(part, offset)| format!("{}:{},{}", part.name(), offset.x, offset.y)).collect::<Vec<_>>().join(" ")
    }

    /// It is kept on the screen, whatever size that has now.
    pub fn place_of(&self, part: Part, canvas: &Canvas) -> Rect {
        let place = part.usual_place(canvas.screen).translate(self.0[part as usize]);
        let corner = place.min.min(canvas.screen.max - place.size()).max(canvas.screen.min);
        Rect::from_min_size(corner, place.size())
    }

    pub fn put(&mut self, part: Part, place: Rect, canvas: &Canvas) {
        self.0[part as usize] = (place.min - part.usual_place(canvas.screen).min).round();
    }
}

pub(super) fn report_mistakes(config: Res<Config>, mut notices: ResMut<Notices>, mut checked: Local<String>) {
    if *checked == config.hud_layout {
        return;
    }
    checked.clone_from(&config.hud_layout);
    if let Some(word) = checked.split_whitespace().find(|word| parse_word(word).is_none()) {
        let hint = format!("each word is PART:RIGHT,DOWN, and the parts are {}", Part::ALL.map(Part::name).join(", "));
        notices.error(&Error::new(format!("`hud_layout` has `{word}`, which moves nothing")).hint(hint));
    }
}

fn parse_word(word: &str) -> Option<(Part, Vec2)> {
    let (name, offset) = word.split_once(':')?;
    let (right, down) = offset.split_once(',')?;
    let offset = vec2(right.parse().ok()?, down.parse().ok()?);
    Some((Part::ALL.into_iter().find(|part| part.name() == name)?, Some(offset).filter(|offset| offset.is_finite())?))
}
