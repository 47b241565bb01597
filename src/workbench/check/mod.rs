//! The checker: finds the faults that a mapper would otherwise find by compiling the map and riding it.

mod accepted;
mod course;
mod falls;
mod finding;
mod inspect;
mod lips;
mod rides;
mod seams;
mod slopes;
mod zones;

pub use accepted::accept_line;
pub use finding::{Finding, Severity};

use super::Job;
use super::faces::{self, Face};
use super::navigation::Relevance;
use crate::collision::{Bounds, Vec3};
use crate::files::Result;
use crate::game::Level;
use crate::runs::Frame;
use crate::settings::Rules;
use accepted::Accepted;
use course::{Course, GivenLine};
use falls::Fall;
use finding::FindingKind;
use std::cmp::Ordering;
use std::sync::Arc;

/// Sloped faces of less area in all are trim, which no run rides.
const SMALLEST_RAMP_AREA: f32 = 128.0 * 128.0;
/// Ramps this near the checked region are ridden too, because a seam on its edge is met from just outside it.
const REGION_MARGIN: Vec3 = Vec3::splat(64.0);
const EVERYWHERE: Bounds = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// Check only this part of the map.
    pub region: Option<Bounds>,
    /// Check only along this run. Its line then says which way the course goes.
    pub along: Option<Vec<Frame>>,
    /// Also list the seams that no run would meet, as warnings.
    pub lists_every_seam: bool,
}

/// How many seams were found that no run would meet, by the reason.
#[derive(Clone, Copy, Debug, Default)]
pub struct OtherSeams {
    pub wrong_way: usize,
    pub off_the_route: usize,
    pub unreachable: usize,
}

impl OtherSeams {
    fn count(&mut self, relevance: Relevance) {
        match relevance {
            Relevance::OnTheRoute => {}
            Relevance::WrongWay => self.wrong_way += 1,
            Relevance::OffTheRoute => self.off_the_route += 1,
            Relevance::Unreachable => self.unreachable += 1,
        }
    }
}

pub struct CheckReport {
    /// Errors first, and the most harmful first.
    pub findings: Vec<Finding>,
    pub other_seams: OtherSeams,
    /// How many findings the author has accepted. They are left out of `findings`.
    pub accepted: usize,
}

/// The results of the work that does not need to know which way the course goes.
struct Survey<'a> {
    /// The faces to ride, a list for each ramp.
    ramps: Vec<Vec<Face<'a>>>,
    falls: Vec<Fall>,
    /// The faults that can be seen without riding.
    findings: Vec<Finding>,
}

/// Checks the whole map, or the part of it in `region`. Errors come first. A stopped job returns what it has found.
pub fn check(level: &Arc<Level>, rules: Rules, region: Option<Bounds>, job: &Job) -> Vec<Finding> {
    let options = CheckOptions { region, ..CheckOptions::default() };
    match check_with(level, rules, &options, job) {
        Ok(report) => report.findings,
        Err(error) => vec![Finding::new(FindingKind::AcceptFile, level.spawn().origin, error.in_one_line())],
    }
}

/// Like `check`, with every option. Fails if the map's file of accepted findings cannot be read.
pub fn check_with(level: &Arc<Level>, rules: Rules, options: &CheckOptions, job: &Job) -> Result<CheckReport> {
    let accepted = Accepted::load_beside(level.map())?;
    let region = options.region.unwrap_or(EVERYWHERE);
    // The map's own cvars may change the player's size, or what can be surfed.
    let mut rules = level.rules_at_start(rules);
    // Riders are put down anywhere, start zones included, at any speed.
    rules.set("sv_start_speed_limit", "0")?;
    // The fix would carry riders over the very lips that stop them in CS:S.
    let mut seam_rules = rules;
    seam_rules.set("sv_ramp_fix", "0")?;
    let line = GivenLine::new(options.along.as_deref());

    let flooded = Course::flood(level, rules, job);
    // A stage's distances are worked out on one core, so the other cores survey the map meanwhile.
    let (course, survey) = rayon::join(|| Course::new(flooded, &line), || survey_map(level, rules, region, &line, job));
    let Survey { ramps, falls, mut findings } = survey;
    let (uncaught_falls, seams) = rayon::join(
        || falls::findings(level, &course, falls, job),
        || seams::find(level, seam_rules, &ramps, &course, job),
    );

    findings.extend(course.unreachable_stages());
    findings.retain(|finding| line.passes_near(Bounds::around([finding.position])));
    findings.extend(uncaught_falls);
    findings.retain(|finding| region.contains(finding.position));

    let mut other_seams = OtherSeams::default();
    for seam in seams {
        if !region.contains(seam.finding.position) {
            continue;
        }
        other_seams.count(seam.relevance);
        if seam.relevance == Relevance::OnTheRoute || options.lists_every_seam {
            findings.push(seam.finding);
        }
    }

    // Only a check of the whole map can tell that an accepted finding is gone.
    let checked_whole_map = options.region.is_none() && options.along.is_none() && !job.is_stopped();
    let unused_entries = if checked_whole_map { accepted.warn_of_unused_entries(&findings) } else { Vec::new() };
    let accepted_count = findings.extract_if(.., |finding| accepted.covers(finding)).count();
    findings.extend(unused_entries);
    findings.sort_by(most_serious_first);
    Ok(CheckReport { findings, other_seams, accepted: accepted_count })
}

fn survey_map<'a>(level: &'a Arc<Level>, rules: Rules, region: Bounds, line: &GivenLine, job: &Job) -> Survey<'a> {
    let around_region = region.grown(REGION_MARGIN);
    let mut ramps = faces::ramps(level, &rules.movement);
    for ramp in &mut ramps {
        ramp.retain(|face| {
            let bounds = face.bounds();
            bounds.overlaps(&around_region) && line.passes_near(bounds)
        });
    }
    let is_checked = |place: Vec3| region.contains(place) && line.passes_near(Bounds::around([place]));
    let mut findings = inspect::broken_brushes(level);
    findings.extend(slopes::walkable_ramps(level, &rules.movement));
    findings.extend(inspect::arrivals_in_solid(level, rules.movement.size.standing_hull()));
    findings.extend(inspect::teleports_without_target(level, is_checked));
    findings.extend(zones::missing_zones(level));
    findings.extend(zones::zones_in_solid(level, rules.movement.size));
    let falls = falls::drop_riders(level, rules, &ramps, line, job);
    Survey { ramps, falls, findings }
}

fn most_serious_first(a: &Finding, b: &Finding) -> Ordering {
    let errors_first = a.severity.cmp(&b.severity);
    let most_harm_first = b.harm.total_cmp(&a.harm);
    errors_first.then(most_harm_first).then(a.kind.cmp(&b.kind))
}
