//! Announces each stage, checkpoint and finish, set against the run that is raced.

use super::records::{Records, SaveRuns, YOUR_BEST};
use super::session::{Relocated, Session};
use super::targets::{RacedTimes, Targets};
use crate::client::platform::synth::{Cue, Soundtrack};
use crate::client::schedule::AfterTick;
use crate::client::shell::notices::{LineKind, Notices};
use crate::client::words::{difference, practice_reason};
use crate::game::{Event, Split};
use crate::runs::{Course, Medal, Splits, format_time};
use bevy::prelude::*;
use std::time::Instant;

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
    /// The same moment of the raced run, and whose that is.
    pub against: Option<(Split, String)>,
    pub remarks: Vec<String>,
    pub is_finish: bool,
    pub is_best: bool,
    pub at: Instant,
}

impl SplitBanner {
    fn new(title: String, split: Split) -> Self {
        Self { title, split, against: None, remarks: Vec::new(), is_finish: false, is_best: false, at: Instant::now() }
    }

    fn passing(name: &str, split: Split, raced: Option<&RacedTimes>, of: fn(&Splits) -> &[Split]) -> Self {
        let same = |raced: &RacedTimes| of(&raced.splits).iter().find(|theirs| theirs.number == split.number).copied();
        let against = raced.and_then(|raced| Some((same(raced)?, raced.title.clone())));
        Self { against, ..Self::new(format!("{name} {}", split.number), split) }
    }
}

/// The raced run, if its clock and the player's both began at the start of this track.
fn raced_on_the_whole_track<'a>(session: &Session, targets: &'a Targets) -> Option<&'a RacedTimes> {
    targets.raced.as_ref().filter(|raced| raced.course == session.course() && raced.course.stage.is_none())
}

/// With `sm_repeat` on, a finish moves the player at once, and its time must still be seen.
fn clear_banner(_: On<Relocated>, session: Res<Session>, mut latest: ResMut<LatestSplit>) {
    latest.0.take_if(|_| !session.repeats);
}

fn finish(records: &Records, session: &Session, targets: &Targets, split: Split, complete: bool) -> SplitBanner {
    let skipped = (!complete).then_some("not every stage was run");
    let why_no_record = session.attempt.practice().map(practice_reason).or(skipped);
    let course = Course { track: split.track, stage: None };
    let is_best = why_no_record.is_none() && records.store.is_new_best(session.attempt.key(), course, split.seconds);
    let own = records.best(session, course).filter(|_| complete).map(|best| (best.seconds, best.speed));
    let raced = raced_on_the_whole_track(session, targets).and_then(|raced| Some((raced.finish?, raced.title.clone())));
    let (finish, against) = raced.or(own.map(|own| (own, YOUR_BEST.to_owned()))).unzip();
    let own_remark = own.filter(|own| Some(own.0) != finish.map(|finish| finish.0));
    let medal =
        targets.medal_basis.filter(|_| why_no_record.is_none()).and_then(|bot| Medal::won_by(split.seconds, bot));
    let remarks = [
        why_no_record.map(|why| format!("No record: {why}")),
        own_remark.map(|(seconds, _)| format!("{} to your best", difference(split.seconds - seconds, 3))),
        medal.map(|medal| format!("{} medal", medal.name())),
    ];
    SplitBanner {
        against: finish.map(|(seconds, speed)| Split { seconds, speed, ..split }).zip(against),
        remarks: remarks.into_iter().flatten().collect(),
        is_finish: true,
        is_best,
        ..SplitBanner::new(if is_best { "New best" } else { "Finished" }.into(), split)
    }
}

fn remark_on_stage(records: &Records, session: &Session, stage: Split) -> String {
    let against = match records.best(session, Course { track: stage.track, stage: Some(stage.number) }) {
        Some(best) => format!(" ({})", difference(stage.seconds - best.seconds, 3)),
        None => String::new(),
    };
    format!("Stage {} took {}{against}", stage.number, format_time(stage.seconds))
}

fn announce(
    (session, targets, sound): (Res<Session>, Res<Targets>, Res<Soundtrack>),
    records: Res<Records>,
    mut latest: ResMut<LatestSplit>,
    mut notices: ResMut<Notices>,
) {
    let (mut stage_remark, raced) = (None, raced_on_the_whole_track(&session, &targets));
    for event in session.simulation().events() {
        let mut banner = match *event {
            Event::StageFinished(stage) => {
                stage_remark = Some(remark_on_stage(&records, &session, stage));
                continue;
            }
            Event::Stage(split) if split.seconds > 0.0 => {
                SplitBanner::passing("Stage", split, raced, |all| &all.stages)
            }
            Event::Checkpoint(split) => SplitBanner::passing("Checkpoint", split, raced, |all| &all.checkpoints),
            Event::Finish { split, complete } => finish(&records, &session, &targets, split, complete),
            _ => continue,
        };
        banner.remarks.splice(..0, stage_remark.take());
        let behind = banner.against.as_ref().map(|(theirs, _)| banner.split.seconds - theirs.seconds);
        let ahead = behind.is_none_or(|behind| behind <= 0.0);
        sound.cue(if banner.is_finish { Cue::Finish { best: banner.is_best } } else { Cue::Split { ahead } });
        let behind = behind.map(|behind| format!(" ({})", difference(behind, 3))).unwrap_or_default();
        notices.print(LineKind::Plain, &format!("{}: {}{behind}", banner.title, format_time(banner.split.seconds)));
        banner.remarks.iter().for_each(|remark| notices.print(LineKind::Plain, remark));
        latest.0 = Some(banner);
    }
}
