//! Cuts failed tries out of two runs, so that what is left of each goes along the course once.

use super::motion::{Failure, Motion};
use super::samples::{Footing, Sample};
use crate::collision::Vec3;
use crate::files::{Error, Result, limits};

/// Teleports that end this near each other have one destination, and those that begin this near have one trigger.
const SAME_DESTINATION: f32 = 256.0;
const SAME_TRIGGER: f32 = 1024.0;
/// A teleport leads back if it ends this near the way already come. A stage's start can be that far off the line.
const BACK_ON_THE_LINE: f32 = 640.0;
/// The longest try that is looked back over, in ticks.
const LONGEST_TRY: usize = 30_000;

struct Teleport {
    /// The index of the sample at which it arrives.
    sample: usize,
    from: Vec3,
    to: Vec3,
    /// Whether the run has not been teleported there before.
    is_first_arrival: bool,
}

impl Teleport {
    /// Whether the other run's teleport is the same one of the map's.
    fn is_same_as(&self, other: &Self) -> bool {
        let has_same_destination = self.to.distance(other.to) < SAME_DESTINATION;
        let has_same_trigger = self.from.distance(other.from) < SAME_TRIGGER;
        let both_arrive_first = self.is_first_arrival && other.is_first_arrival;
        has_same_destination && (both_arrive_first || has_same_trigger)
    }
}

pub fn cut(motions: &mut [Motion; 2]) -> Result<()> {
    let [mine, theirs] = motions;
    let my_teleports = teleports_of(mine)?;
    // A teleport that both runs take is part of the course, even one that leads back to a hub.
    let mut only_theirs = teleports_of(theirs)?;
    let mut only_mine = Vec::new();
    for teleport in my_teleports {
        if let Some(shared) = only_theirs.iter().position(|other| teleport.is_same_as(other)) {
            only_theirs.remove(shared);
        } else {
            only_mine.push(teleport);
        }
    }
    cut_failed_tries(mine, &only_mine);
    cut_failed_tries(theirs, &only_theirs);
    Ok(())
}

fn teleports_of(motion: &Motion) -> Result<Vec<Teleport>> {
    let mut teleports: Vec<Teleport> = Vec::new();
    for (index, [before, after]) in motion.samples.array_windows::<2>().enumerate() {
        if after.footing != Footing::Teleport {
            continue;
        }
        if teleports.len() == limits::COMPARED_TELEPORTS {
            let limit = limits::COMPARED_TELEPORTS;
            return Err(Error::new(format!("a run has more than the limit of {limit} teleports for a comparison")));
        }
        let is_first_arrival = teleports.iter().all(|earlier| earlier.to.distance(after.origin) >= SAME_DESTINATION);
        teleports.push(Teleport { sample: index + 1, from: before.origin, to: after.origin, is_first_arrival });
    }
    Ok(teleports)
}

/// Wherever one of `teleports` leads back to the way already come, takes out the samples since the run was there.
fn cut_failed_tries(motion: &mut Motion, teleports: &[Teleport]) {
    let mut teleports = teleports.iter().peekable();
    let mut kept: Vec<Sample> = Vec::with_capacity(motion.samples.len());
    for (index, mut sample) in motion.samples.iter().copied().enumerate() {
        if let Some(teleport) = teleports.next_if(|teleport| teleport.sample == index)
            && let Some(start) = start_of_try(&kept, teleport.to)
        {
            motion.failures.push(Failure { seconds: sample.seconds, place: last_foothold(&kept[start..]) });
            kept.truncate(start + 1);
            sample.footing = Footing::Retry;
        }
        kept.push(sample);
    }
    motion.samples = kept;
    motion.fill_in_totals();
}

/// The sample at which the run was last at `destination`, if it has been there and gone on.
fn start_of_try(kept: &[Sample], destination: Vec3) -> Option<usize> {
    let distance = |index: usize| kept[index].origin.distance(destination);
    let recent = kept.len().saturating_sub(LONGEST_TRY)..kept.len();
    let nearest = recent.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
    let has_gone_on = nearest + 1 < kept.len();
    if distance(nearest) < BACK_ON_THE_LINE && has_gone_on { Some(nearest) } else { None }
}

/// The last ramp touched, since the floor under a failed ramp tells nothing. With no ramp, the last floor.
fn last_foothold(samples: &[Sample]) -> Vec3 {
    let last_on_a_ramp = samples.iter().rfind(|sample| sample.footing.is_on_a_ramp());
    let last_on_a_floor = samples.iter().rfind(|sample| sample.footing == Footing::Ground);
    last_on_a_ramp.or(last_on_a_floor).unwrap_or(&samples[0]).origin
}
