//! How a course is put to a person.

use super::Course;

impl Course {
    /// As part of a sentence.
    pub(crate) fn in_words(self) -> String {
        match self {
            Self { track: 0, stage: None } => "the main track".to_owned(),
            Self { track, stage: None } => format!("bonus {track}"),
            Self { track: 0, stage: Some(stage) } => format!("stage {stage}"),
            Self { track, stage: Some(stage) } => format!("stage {stage} of bonus {track}"),
        }
    }
}
