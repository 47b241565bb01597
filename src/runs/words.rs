//! How a course, a date and a count are put to a person.

use super::Course;
use crate::game::Level;
use crate::map::Track;

impl Course {
    /// Each track of a level, followed by its stages if it has several.
    pub(crate) fn all_of(level: &Level) -> Vec<Self> {
        let mut courses = Vec::new();
        for track in level.tracks() {
            courses.push(Self { track, stage: None });
            if level.stages(track).count() > 1 {
                courses.extend(level.stages(track).map(|stage| Self { track, stage: Some(stage) }));
            }
        }
        courses
    }

    /// As a heading or a label.
    pub(crate) fn title(self) -> String {
        match self {
            Self { track: Track::MAIN, stage: None } => "Main".to_owned(),
            Self { track, stage: None } => format!("Bonus {track}"),
            Self { track: Track::MAIN, stage: Some(stage) } => format!("Stage {stage}"),
            Self { track, stage: Some(stage) } => format!("Bonus {track}, stage {stage}"),
        }
    }

    /// As part of a sentence.
    pub(crate) fn in_words(self) -> String {
        if self == Self::default() { "the main track".to_owned() } else { self.title().to_lowercase() }
    }
}

/// How long ago a moment was, given in seconds since 1970.
pub(crate) fn ago(moment: u64) -> String {
    let seconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().saturating_sub(moment);
    for (unit_seconds, unit) in [(86_400, "day"), (3_600, "hour"), (60, "minute")] {
        let count: u64 = seconds / unit_seconds;
        if count > 0 {
            return format!("{} ago", counted(count, unit));
        }
    }
    "just now".to_owned()
}

/// "1 seam", or "2 seams".
pub(crate) fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}
