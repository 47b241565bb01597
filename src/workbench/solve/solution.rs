//! What a search found, as its caller gets it.

use super::SolveOptions;
use super::skipped::{self, Skipped, Trail};
use crate::collision::Vec3;
use crate::game::{Level, Random, Simulation, Start};
use crate::movement::{Command, Surface};
use crate::runs::{Course, Recorder, Replay};
use crate::settings::Rules;
use crate::workbench::navigation::Stage;
use crate::workbench::restyle::restyled;
use crate::workbench::rider::{Lesson, Skill, Trials};
use crate::workbench::{Job, format_place};
use std::sync::Arc;

pub struct Solution {
    /// The run, or else the attempt that got farthest, whose header has no outcome.
    pub replay: Replay,
    /// The stage that it ended on, and where.
    pub stage: u32,
    pub reached: Vec3,
    /// The last place where it was on a floor or a ramp.
    pub last_foothold: Vec3,
    /// The share of that stage's way that it covered.
    pub share_of_stage: f32,
    /// The share of the rider's tries that finish. The perfect rider has only one.
    pub finish_share: f32,
    pub ticks_simulated: u64,
    pub skipped: Skipped,
}

impl Solution {
    /// For one that is no run.
    pub fn how_far_it_got(&self) -> String {
        format!(
            "no run found ({:.1} million ticks searched): the bot got {:.0}% of the way through stage {}, to {}, and last touched a floor or ramp at {}",
            self.ticks_simulated as f64 / 1e6,
            self.share_of_stage * 100.0,
            self.stage,
            format_place(self.reached),
            format_place(self.last_foothold),
        )
    }
}

pub struct Found {
    pub stages: Vec<Stage>,
    pub start: Start,
    pub best_try: BestTry,
    /// If the search was for people, and finished.
    pub lesson: Option<Lesson>,
    pub ticks_simulated: u64,
}

pub struct BestTry {
    pub commands: Vec<Command>,
    /// Above 0 if this one finished.
    pub finish_share: f32,
    pub share_of_stage: f32,
}

impl Found {
    /// Replaces the bot's run with that of a person who follows its lesson, or with their try that got farthest.
    pub fn take_a_persons_run(&mut self, lesson: &Lesson, skill: Skill, options: &SolveOptions, job: &Job) {
        let mut trials = self.send_riders(lesson, skill, options.seed, job);
        if trials.runs().is_empty() && skill.with_care() != skill {
            trials = self.send_riders(lesson, skill.with_care(), options.seed, job);
        }
        let run = if options.improve { trials.runs().into_iter().next() } else { trials.usual_run() };
        self.best_try = match run {
            Some(run) => BestTry {
                commands: run.commands,
                finish_share: trials.share_finishing().max(f32::MIN_POSITIVE),
                share_of_stage: 1.0,
            },
            None => {
                let (commands, point) = trials.farthest_try();
                BestTry { commands, finish_share: 0.0, share_of_stage: lesson.line.share_of_stage_at(point) }
            }
        };
    }

    fn send_riders(&mut self, lesson: &Lesson, skill: Skill, seed: u64, job: &Job) -> Trials {
        const RIDERS_A_WAVE: usize = 16;
        /// Only one has to get through, so a hard section gets many tries.
        const MOST_WAVES: usize = 64;
        let mut trials = Trials::new(skill, RIDERS_A_WAVE, MOST_WAVES);
        trials.ride_all(lesson, &mut Random::new(seed), job);
        self.ticks_simulated += trials.crossings.iter().map(|crossing| crossing.ticks_simulated).sum::<u64>();
        trials
    }

    /// Plays the best try again, to record it and to see what it left out.
    pub fn solution(&self, level: &Arc<Level>, rules: Rules, course: Course) -> Solution {
        let mut trail = Trail::default();
        let mut last_foothold = level.placement(&self.start).origin;
        let mut stage = self.start.stage;
        let finished = (self.best_try.finish_share > 0.0).then_some(course);
        let replay = record_run(level, rules, self.start, &self.best_try.commands, finished, |simulation| {
            trail.note(simulation);
            stage = simulation.timer().stage;
            if simulation.player().on_ground() || simulation.report().touched(Surface::Ramp) {
                last_foothold = simulation.player().origin;
            }
        });
        let outcome = replay.header.outcome.as_ref();
        let skipped = outcome.map(|outcome| skipped::find(level, &rules.movement, &self.stages, outcome, &trail));
        Solution {
            stage,
            reached: trail.origins.last().copied().unwrap_or(last_foothold),
            last_foothold,
            share_of_stage: self.best_try.share_of_stage,
            finish_share: self.best_try.finish_share,
            ticks_simulated: self.ticks_simulated,
            skipped: skipped.unwrap_or_default(),
            replay,
        }
    }
}

/// The replay of a rider's commands, whose last tick has `finished` a course or not. `watch` sees each tick.
pub fn record_run(
    level: &Arc<Level>,
    rules: Rules,
    start: Start,
    commands: &[Command],
    finished: Option<Course>,
    mut watch: impl FnMut(&Simulation),
) -> Replay {
    let mut recorder = Recorder::new(level, rules, start);
    recorder.mark_as_bots();
    let mut simulation = Simulation::starting(level.clone(), rules, start);
    let mut last_outcomes = Vec::new();
    for &command in commands {
        last_outcomes = recorder.step(&mut simulation, restyled(command, rules.style));
        watch(&simulation);
    }
    // A linear track's only stage is the whole track, and has no outcome of its own.
    let outcome_of = |course| last_outcomes.iter().find(|outcome| outcome.course == course).or(last_outcomes.first());
    recorder.replay(finished.and_then(outcome_of).cloned())
}
