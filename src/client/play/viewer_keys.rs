//! The keys of the replay viewer. While it is open they come before any bind, so every config has them.

use crate::settings::{Key, ViewerAction};

const SEEK_SECONDS: f64 = 2.0;

pub(super) fn viewer_action(key: Key) -> Option<ViewerAction> {
    Some(match key.name() {
        "SPACE" => ViewerAction::TogglePause,
        "LEFTARROW" => ViewerAction::Seek { seconds: -SEEK_SECONDS },
        "RIGHTARROW" => ViewerAction::Seek { seconds: SEEK_SECONDS },
        "," => ViewerAction::StepTicks(-1),
        "." => ViewerAction::StepTicks(1),
        "PGUP" => ViewerAction::StepStage(-1),
        "PGDN" => ViewerAction::StepStage(1),
        "UPARROW" => ViewerAction::ChangeSpeed(1),
        "DOWNARROW" => ViewerAction::ChangeSpeed(-1),
        "C" => ViewerAction::NextCamera,
        "ENTER" => ViewerAction::Practise,
        "BACKSPACE" => ViewerAction::Leave,
        _ => return None,
    })
}
