//! Sliding along whatever is in the way.

use super::ramp_fix::MOST_FIXES;
use super::tick::Mover;
use super::{Contact, Mode, Step};
use crate::collision::{Hit, Vec3};
use arrayvec::ArrayVec;
use std::ops::ControlFlow;

const MOST_BUMPS: usize = 4;
/// Steeper surfaces than this can bounce the player, whatever `sv_standable_normal` is.
const FLOOR_NORMAL: f32 = 0.7;
/// Losing more horizontal speed than this in one slide is a slam.
const SLAM_LOSS: f32 = 580.0;
/// The strength of a slam, and of one that costs twice `SLAM_LOSS`.
const SLAM_STRENGTH: f32 = 0.85;
const HARD_SLAM_STRENGTH: f32 = 1.0;

/// Removes the part of `velocity` that goes into a plane. An `overbounce` above 1 removes more, and so bounces.
pub fn clip_velocity(velocity: Vec3, normal: Vec3, overbounce: f32) -> Vec3 {
    let clipped = velocity - normal * (velocity.dot(normal) * overbounce);
    let left_by_rounding = clipped.dot(normal);
    if left_by_rounding < 0.0 { clipped - normal * left_by_rounding } else { clipped }
}

/// One slide in progress.
pub(super) struct Slide {
    pub time_left: f32,
    entry_velocity: Vec3,
    /// The velocity as of the last advance.
    pub remembered: Vec3,
    /// The normals met since the last advance.
    pub planes: ArrayVec<Vec3, MOST_BUMPS>,
    pub advanced: bool,
    bumps_left: usize,
    pub fixes_left: usize,
}

impl Mover<'_, '_> {
    /// Moves along the velocity for `time`, turning at up to four surfaces.
    pub fn try_player_move(&mut self, time: f32) {
        let entry_velocity = self.player.velocity;
        let mut slide = Slide {
            time_left: time,
            entry_velocity,
            remembered: entry_velocity,
            planes: ArrayVec::new(),
            advanced: false,
            bumps_left: MOST_BUMPS,
            fixes_left: if self.parameters.ramp_fix { MOST_FIXES } else { 0 },
        };
        while slide.bumps_left > 0 && self.player.velocity != Vec3::ZERO && self.bump(&mut slide).is_continue() {}
        if !slide.advanced && self.player.velocity != Vec3::ZERO {
            _ = self.stop_dead();
        }
        if self.player.velocity != entry_velocity {
            self.report_slam(entry_velocity.truncate().length() - self.player.speed());
        }
    }

    fn bump(&mut self, slide: &mut Slide) -> ControlFlow<()> {
        let origin = self.player.origin;
        let trace = self.trace(origin, origin + self.player.velocity * slide.time_left);
        if trace.all_solid {
            return if self.nudge_out_of_solid(slide, origin) { ControlFlow::Continue(()) } else { self.stop_dead() };
        }
        let Some(hit) = trace.hit else {
            if !self.is_blocked_in_passing(trace.end, trace.end - origin) {
                self.player.origin = trace.end;
            } else if !self.nudge_out_of_solid(slide, trace.end) {
                return self.stop_dead();
            }
            slide.advanced = true;
            return ControlFlow::Break(());
        };
        if trace.fraction > 0.0 {
            self.player.origin = trace.end;
            slide.remembered = self.player.velocity;
            slide.planes.clear();
            slide.advanced = true;
        }
        slide.time_left -= slide.time_left * trace.fraction;
        if self.ride_over_fault(slide, hit) {
            return ControlFlow::Continue(());
        }
        self.report_contact(hit, false);
        slide.bumps_left -= 1;
        slide.planes.push(hit.normal);
        if slide.planes.len() == 1 && self.is_walking_in_the_air() {
            self.clip_to_plane(slide, hit.normal);
            ControlFlow::Continue(())
        } else {
            self.follow_planes(slide)
        }
    }

    /// Today's CS:S also pushes the player off the plane, by `sv_clip_push`.
    fn clip_velocity(&self, velocity: Vec3, normal: Vec3, overbounce: f32) -> Vec3 {
        match self.parameters.clip_push {
            0.0 => clip_velocity(velocity, normal, overbounce),
            push => velocity + normal * ((-velocity.dot(normal) * overbounce).max(0.0) + push),
        }
    }

    /// Clips against a single plane in the air: the heart of surfing.
    pub fn clip_to_plane(&mut self, slide: &mut Slide, normal: Vec3) {
        let bounce =
            if normal.z > FLOOR_NORMAL { 0.0 } else { self.parameters.bounce * (1.0 - self.player.surface_friction) };
        slide.remembered = self.clip_velocity(slide.remembered, normal, 1.0 + bounce);
        self.player.velocity = slide.remembered;
        self.log_step(Step::Clip);
    }

    /// Finds a way along every listed plane: along one of them, along the crease of two, or none.
    fn follow_planes(&mut self, slide: &Slide) -> ControlFlow<()> {
        let planes = &slide.planes[..];
        let along = |index: usize| self.clip_velocity(slide.remembered, planes[index], 1.0);
        let clears_the_others = |index: &usize| {
            let velocity = along(*index);
            planes.iter().enumerate().all(|(other, normal)| other == *index || velocity.dot(*normal) >= 0.0)
        };
        let velocity = match ((0..planes.len()).find(clears_the_others), planes) {
            (Some(index), _) => along(index),
            (None, [first, second]) => {
                let crease = first.cross(*second).normalize_or_zero();
                crease * crease.dot(along(1))
            }
            (None, _) => return self.stop_dead(),
        };
        // Turning back would make the player shiver in a corner.
        if velocity.dot(slide.entry_velocity) <= 0.0 {
            return self.stop_dead();
        }
        self.player.velocity = velocity;
        self.log_step(Step::Clip);
        ControlFlow::Continue(())
    }

    fn stop_dead(&mut self) -> ControlFlow<()> {
        self.player.velocity = Vec3::ZERO;
        self.log_step(Step::Stop);
        ControlFlow::Break(())
    }

    pub fn is_walking_in_the_air(&self) -> bool {
        self.player.mode == Mode::Walk && !self.player.on_ground()
    }

    pub fn report_contact(&mut self, hit: Hit, seam: bool) {
        let origin = self.player.origin;
        let velocity = self.player.velocity;
        let surface = self.parameters.surface(hit.normal);
        _ = self.report.contacts.try_push(Contact {
            origin,
            normal: hit.normal,
            surface,
            solid: hit.solid,
            velocity,
            seam,
        });
    }

    fn report_slam(&mut self, loss: f32) {
        if loss > SLAM_LOSS {
            self.report.slam = Some(if loss > 2.0 * SLAM_LOSS { HARD_SLAM_STRENGTH } else { SLAM_STRENGTH });
        }
    }
}
