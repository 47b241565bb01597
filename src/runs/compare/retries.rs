//! Cuts failed tries out of two runs, so that what is left of each goes along the course once.

use super::motion::{Failure, Footing, Motion, Sample};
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
    sample: usize,
    from: Vec3,
    to: Vec3,
    /// Whether the run has not been teleported there before.
    is_first_arrival: bool,
}

pub fn cut(motions: &mut [Motion; 2]) -> Result<()> {
    let (mine, mut theirs) = (teleports(&motions[0])?, teleports(&motions[1])?);
    // A teleport that both runs take is part of the course, even one that leads back to a hub.
    let mut only_mine = Vec::new();
    for teleport in mine {
        let is_same = |other: &Teleport| {
            let both_arrive = teleport.is_first_arrival && other.is_first_arrival;
            teleport.to.distance(other.to) < SAME_DESTINATION
                && (both_arrive || teleport.from.distance(other.from) < SAME_TRIGGER)
        };
        match theirs.iter().position(is_same) {
            Some(shared) => drop(theirs.remove(shared)),
            None => only_mine.push(teleport),
        }
    }
    cut_at(&mut motions[0], &only_mine);
    cut_at(&mut motions[1], &theirs);
    Ok(())
}

fn teleports(motion: &Motion) -> Result<Vec<Teleport>> {
    let mut teleports: Vec<Teleport> = Vec::new();
    for (before, pair) in motion.samples.windows(2).enumerate().filter(|(_, pair)| pair[1].footing == Footing::Teleport)
    {
        if teleports.len() == limits::COMPARED_TELEPORTS {
            let limit = limits::COMPARED_TELEPORTS;
            return Err(Error::new(format!("a run has more than the limit of {limit} teleports for a comparison")));
        }
        let (from, to) = (pair[0].origin, pair[1].origin);
        let is_first_arrival = teleports.iter().all(|earlier| earlier.to.distance(to) >= SAME_DESTINATION);
        teleports.push(Teleport { sample: before + 1, from, to, is_first_arrival });
    }
    Ok(teleports)
}

fn cut_at(motion: &mut Motion, teleports: &[Teleport]) {
    let mut teleports = teleports.iter().peekable();
    let mut kept: Vec<Sample> = Vec::with_capacity(motion.samples.len());
    for (index, mut sample) in motion.samples.iter().copied().enumerate() {
        let teleport = teleports.next_if(|teleport| teleport.sample == index);
        if let Some(start) = teleport.and_then(|teleport| start_of_try(&kept, teleport.to)) {
            motion.failures.push(Failure { seconds: sample.seconds, place: last_foothold(&kept[start..]) });
            kept.truncate(start + 1);
            sample.footing = Footing::Retry;
        }
        kept.push(sample);
    }
    motion.samples = kept;
    motion.add_up();
}

/// The sample at which the run was last at `destination`, if it has been there and gone on.
fn start_of_try(kept: &[Sample], destination: Vec3) -> Option<usize> {
    let distance = |index: &usize| kept[*index].origin.distance(destination);
    let nearest =
        (kept.len().saturating_sub(LONGEST_TRY)..kept.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|index| distance(index) < BACK_ON_THE_LINE && index + 1 < kept.len())
}

/// The last ramp touched, since the floor under a failed ramp tells nothing. With no ramp, the last floor.
fn last_foothold(samples: &[Sample]) -> Vec3 {
    let last = |wanted: fn(Footing) -> bool| samples.iter().rfind(|sample| wanted(sample.footing));
    last(Footing::is_on_a_ramp).or(last(|footing| footing == Footing::Ground)).unwrap_or(&samples[0]).origin
}
