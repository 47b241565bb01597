//! Announces each stage, checkpoint and finish, set against the run that is raced.

use super::records::{Records, SaveRuns, YOUR_BEST};
use super::session::{Relocated, Session};
use super::targets::{Finish, RacedTimes, Targets};
use crate::client::platform::synth::{Cue, Soundtrack};
use crate::client::schedule::AfterTick;
use crate::client::shell::notices::{LineKind, Notices};
use crate::client::words::{difference, practice_reason};
use crate::game::{Event, Split};
use crate::map::Track;
use crate::runs::{Course, format_time};
use bevy::prelude::*;
use std::time::Instant;

/// Differences in time are given to the millisecond.
const DECIMALS: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LatestSplit>()
        .add_systems(FixedUpdate, announce.in_set(AfterTick).before(SaveRuns))
        .add_observer(clear_banner);
}

#[derive(Resource, Default)]
pub(crate) struct LatestSplit(pub Option<SplitBanner>);

/// What the HUD shows of a stage, checkpoint or finish just reached.
pub(crate) struct SplitBanner {
    pub title: String,
    pub split: Split,
    pub against: Option<RacedSplit>,
    pub remarks: Vec<String>,
    pub is_finish: bool,
    pub is_best: bool,
    pub at: Instant,
}

/// The same moment of the raced run.
pub struct RacedSplit {
    pub split: Split,
    /// Whose run that is.
    pub title: String,
}

impl SplitBanner {
    fn new(title: String, split: Split) -> Self {
        Self { title, split, against: None, remarks: Vec::new(), is_finish: false, is_best: false, at: Instant::now() }
    }

    /// The banner of a stage or checkpoint. `raced` is the raced run's title, with its splits of the same kind.
    fn passing(kind: &str, split: Split, raced: Option<(&str, &[Split])>) -> Self {
        let mut banner = Self::new(format!("{kind} {}", split.number), split);
        if let Some((title, their_splits)) = raced
            && let Some(theirs) = their_splits.iter().find(|theirs| theirs.number == split.number)
        {
            banner.against = Some(RacedSplit { split: *theirs, title: title.to_owned() });
        }
        banner
    }

    /// Negative if the player is ahead.
    fn seconds_behind(&self) -> Option<f64> {
        let theirs = self.against.as_ref()?.split;
        Some(self.split.seconds - theirs.seconds)
    }

    fn cue(&self) -> Cue {
        if self.is_finish {
            Cue::Finish { best: self.is_best }
        } else {
            Cue::Split { ahead: self.seconds_behind().is_none_or(|behind| behind <= 0.0) }
        }
    }

    fn print(&self, notices: &mut Notices) {
        let mut line = format!("{}: {}", self.title, format_time(self.split.seconds));
        if let Some(behind) = self.seconds_behind() {
            line += &format!(" ({})", difference(behind, DECIMALS));
        }
        notices.print(LineKind::Plain, &line);
        for remark in &self.remarks {
            notices.print(LineKind::Plain, remark);
        }
    }
}

/// The raced run, if its clock and the player's both began at the start of this track.
fn raced_on_the_whole_track<'a>(session: &Session, targets: &'a Targets) -> Option<&'a RacedTimes> {
    targets.raced.as_ref().filter(|raced| raced.course == session.course() && raced.course.stage.is_none())
}

/// With `sm_repeat` on, a finish moves the player at once, and its time must still be seen.
fn clear_banner(_: On<Relocated>, session: Res<Session>, mut latest: ResMut<LatestSplit>) {
    if !session.repeats {
        latest.0 = None;
    }
}

fn finish_banner(records: &Records, session: &Session, targets: &Targets, split: Split, complete: bool) -> SplitBanner {
    let why_no_record = match session.attempt.practice() {
        Some(practice) => Some(practice_reason(practice)),
        None if !complete => Some("not every stage was run"),
        None => None,
    };
    let course = Course { track: Track(split.track), stage: None };
    let is_best = why_no_record.is_none() && records.store.is_new_best(session.attempt.key(), course, split.seconds);
    let title = if is_best { "New best" } else { "Finished" };
    let mut banner = SplitBanner { is_finish: true, is_best, ..SplitBanner::new(title.into(), split) };

    let own_best = if complete { records.best(session, course) } else { None };
    if let Some(raced) = raced_on_the_whole_track(session, targets)
        && let Some(Finish { seconds, speed }) = raced.finish
    {
        banner.against = Some(RacedSplit { split: Split { seconds, speed, ..split }, title: raced.title.clone() });
    } else if let Some(best) = own_best {
        banner.against = Some(RacedSplit {
            split: Split { seconds: best.seconds, speed: best.speed, ..split },
            title: YOUR_BEST.to_owned(),
        });
    }

    if let Some(why) = why_no_record {
        banner.remarks.push(format!("No record: {why}"));
    }
    // The player's best gets a remark only if it is not the run that the banner compares with.
    let compared_seconds = banner.against.as_ref().map(|theirs| theirs.split.seconds);
    if let Some(best) = own_best
        && compared_seconds != Some(best.seconds)
    {
        banner.remarks.push(format!("{} to your best", difference(split.seconds - best.seconds, DECIMALS)));
    }
    if why_no_record.is_none()
        && let Some(medals) = targets.medals
        && let Some(medal) = medals.won_by(split.seconds)
    {
        banner.remarks.push(format!("{} medal", medal.name()));
    }
    banner
}

fn remark_on_stage(records: &Records, session: &Session, stage: Split) -> String {
    let against = match records.best(session, Course { track: Track(stage.track), stage: Some(stage.number) }) {
        Some(best) => format!(" ({})", difference(stage.seconds - best.seconds, DECIMALS)),
        None => String::new(),
    };
    format!("Stage {} took {}{against}", stage.number, format_time(stage.seconds))
}

fn announce(
    session: Res<Session>,
    targets: Res<Targets>,
    sound: Res<Soundtrack>,
    records: Res<Records>,
    mut latest: ResMut<LatestSplit>,
    mut notices: ResMut<Notices>,
) {
    let raced = raced_on_the_whole_track(&session, &targets);
    let raced_stages = raced.map(|raced| (raced.title.as_str(), raced.splits.stages.as_slice()));
    let raced_checkpoints = raced.map(|raced| (raced.title.as_str(), raced.splits.checkpoints.as_slice()));
    // A stage's own time goes on the banner of the stage or finish that ends it.
    let mut stage_remark = None;
    for event in session.simulation().events() {
        let mut banner = match *event {
            Event::StageFinished(stage) => {
                stage_remark = Some(remark_on_stage(&records, &session, stage));
                continue;
            }
            Event::Stage(split) if split.seconds > 0.0 => SplitBanner::passing("Stage", split, raced_stages),
            Event::Checkpoint(split) => SplitBanner::passing("Checkpoint", split, raced_checkpoints),
            Event::Finish { split, complete } => finish_banner(&records, &session, &targets, split, complete),
            _ => continue,
        };
        if let Some(remark) = stage_remark.take() {
            banner.remarks.insert(0, remark);
        }
        sound.cue(banner.cue());
        banner.print(&mut notices);
        latest.0 = Some(banner);
    }
}
