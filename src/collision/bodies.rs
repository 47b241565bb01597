//! Groups of solids that move or are switched off as a map runs.
//!
//! Most that move are far from the player, and a pose takes as long as half a tick to work out. So a body outside the
//! *focus*, a box round the player, only notes its motion, and its pose is worked out if someone asks. One whose
//! whole [`Glide`] is outside the focus does not even do that: it *dozes*, and its motion is worked out from the time.

use super::solid::FastBounds;
use super::{ActorId, Bounds, Glide, Glides, Hull, Motion, Mount, Plane, Pose, SolidId, World};
use bevy::math::Vec3;
use std::sync::Arc;

/// How far the focus reaches past what is needed, so that it lasts for several ticks.
const FOCUS_MARGIN: f32 = 128.0;
/// How far a clearing reaches past the focus at most.
const WIDEST_CLEARING: f32 = 8192.0;
/// More than the rounding error that applying a pose adds to a corner.
const ROUNDING: f32 = 1.0;

/// The state of a group of solids that can move or be switched off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Body {
    pub present: bool,
    /// Whether it is in the list of those in focus.
    is_listed: bool,
    /// Its place among the moved bodies, if it is one.
    pub slot: Option<u32>,
    velocity: Vec3,
    /// The velocity of its surface, if it is a conveyor.
    conveyor_velocity: Vec3,
}

/// A body that has left the place where the map put it. The search tree has only that place, so traces test it apart.
#[derive(Clone, Copy, Debug)]
struct MovedBody {
    body: ActorId,
    /// Out of date while it dozes.
    motion: Motion,
    /// Nothing if it moved while out of focus.
    pose: Option<Pose>,
    /// A box around the body. It is a loose one while `pose` is unknown.
    bounds: FastBounds,
}

/// What never changes about a body.
#[derive(Debug)]
struct Member {
    /// Before it has moved.
    bounds: Bounds,
    solids: Vec<SolidId>,
    /// How far it and its children can reach from its mount by turning.
    reach: f32,
}

#[derive(Clone, Debug)]
pub struct Bodies {
    pub(super) states: Vec<Body>,
    moved: Vec<MovedBody>,
    focus: FastBounds,
    /// Every moved body whose bounds overlap the focus, and some that once did.
    in_focus: Vec<ActorId>,
    /// A box that no moved body overlaps, so that the focus can move about in it without a look at them all.
    clearing: FastBounds,
    pub glides: Glides,
    members: Arc<[Member]>,
    mounts: Arc<[Mount]>,
}

impl Bodies {
    pub fn new(world: &World, mounts: Vec<Mount>) -> Self {
        let empty = |_| Member { bounds: Bounds::EMPTY, solids: Vec::new(), reach: 0.0 };
        let mut members: Vec<Member> = mounts.iter().map(empty).collect();
        for (index, solid) in world.solids.iter().enumerate() {
            let Some(body) = solid.body else { continue };
            let member = &mut members[body.index()];
            let solid_bounds = Bounds { min: solid.bounds.min.into(), max: solid.bounds.max.into() };
            member.bounds = member.bounds.union(solid_bounds);
            member.solids.push(SolidId::new(index));
        }
        for (body, mount) in mounts.iter().enumerate() {
            if mount.parent.is_none() {
                measure_reach(body, &mounts, &mut members);
            }
        }
        Self {
            states: vec![Body { present: true, ..Body::default() }; mounts.len()],
            moved: Vec::new(),
            focus: Bounds::EMPTY.into(),
            in_focus: Vec::new(),
            clearing: Bounds::EMPTY.into(),
            glides: Glides::default(),
            members: members.into(),
            mounts: mounts.into(),
        }
    }

    /// Makes room for `count` bodies to move without allocating.
    pub fn reserve(&mut self, count: usize) {
        self.moved.reserve(count);
        self.in_focus.reserve(count);
    }

    pub fn set_present(&mut self, body: ActorId, present: bool) {
        self.states[body.index()].present = present;
    }

    pub fn velocity(&self, body: ActorId) -> Vec3 {
        self.states[body.index()].velocity
    }

    pub fn set_velocity(&mut self, body: ActorId, velocity: Vec3) {
        self.states[body.index()].velocity = velocity;
    }

    pub fn conveyor_velocity(&self, body: ActorId) -> Vec3 {
        self.states[body.index()].conveyor_velocity
    }

    pub fn set_conveyor_velocity(&mut self, body: ActorId, velocity: Vec3) {
        self.states[body.index()].conveyor_velocity = velocity;
    }

    #[inline]
    pub fn pose(&self, body: ActorId) -> Pose {
        self.pose_if_moved(body).unwrap_or(Pose::HOME)
    }

    #[inline]
    pub(super) fn pose_if_moved(&self, body: ActorId) -> Option<Pose> {
        let moved = self.moved_body(body)?;
        Some(moved.pose.unwrap_or_else(|| self.pose_out_of_focus(moved)))
    }

    fn pose_out_of_focus(&self, moved: &MovedBody) -> Pose {
        let motion = self.glides.motion_if_dozing(moved.body).unwrap_or(moved.motion);
        self.pose_after(moved.body, motion)
    }

    #[inline]
    fn moved_body(&self, body: ActorId) -> Option<&MovedBody> {
        self.states[body.index()].slot.map(|slot| &self.moved[slot as usize])
    }

    fn pose_after(&self, body: ActorId, motion: Motion) -> Pose {
        let mount = &self.mounts[body.index()];
        let own = mount.pose(motion);
        mount.parent.map_or(own, |parent| self.pose(parent).after(&own))
    }

    /// A quick test that errs towards yes: whether a hull at `origin` overlaps any of a body's solids.
    pub fn may_touch(&self, body: ActorId, hull: Hull, origin: Vec3) -> bool {
        let bounds = self.moved_body(body).map_or(self.members[body.index()].bounds.into(), |moved| moved.bounds);
        // A turned body sees the hull turned with it, which then reaches farther.
        bounds.overlaps(&hull.at(origin).grown(Vec3::splat(hull.reach.element_sum() + ROUNDING)).into())
    }

    /// A solid's faces where they are now, without its bevels.
    pub fn faces_of<'a>(&self, world: &'a World, solid: SolidId) -> impl Iterator<Item = Plane> + use<'a> {
        let solid = &world.solids[solid.index()];
        let pose = solid.body.and_then(|body| self.pose_if_moved(body));
        (0..solid.face_count as usize).map(move |index| {
            let plane = world.plane(solid, index);
            pose.map_or(plane, |pose| pose.apply_to_plane(plane))
        })
    }

    #[inline]
    pub fn any_moved(&self) -> bool {
        !self.moved.is_empty()
    }

    /// A quick test that errs towards yes: whether a moved body overlaps `region`.
    #[inline]
    pub(super) fn may_have_moved_into(&self, region: &FastBounds) -> bool {
        !(self.in_focus.is_empty() && self.focus.encloses(region))
    }

    /// Visits the pose and solids of each moved body that is present and whose bounds overlap `region`.
    pub(super) fn visit_moved(&self, region: &FastBounds, mut visit: impl FnMut(&Pose, &[SolidId])) {
        let mut visit_if_near = |&MovedBody { body, ref bounds, .. }: &MovedBody| {
            if bounds.overlaps(region) && self.states[body.index()].present {
                visit(&self.pose(body), &self.members[body.index()].solids);
            }
        };
        if self.focus.encloses(region) {
            for &body in &self.in_focus {
                if let Some(moved) = self.moved_body(body) {
                    visit_if_near(moved);
                }
            }
        } else {
            for moved in &self.moved {
                visit_if_near(moved);
            }
        }
    }

    /// Makes the focus hold `needed`, and says whether it had to move. If so, it may have reached bodies that doze.
    #[inline]
    pub fn focus_on(&mut self, needed: Bounds) -> bool {
        if self.focus.encloses(&needed.into()) {
            return false;
        }
        self.focus = needed.grown(Vec3::splat(FOCUS_MARGIN)).into();
        for body in self.in_focus.drain(..) {
            self.states[body.index()].is_listed = false;
        }
        if !self.clearing.encloses(&self.focus) {
            self.list_those_in_focus();
        }
        true
    }

    /// Also makes the clearing as wide as the nearest moved body allows.
    fn list_those_in_focus(&mut self) {
        let mut nearest_gap = WIDEST_CLEARING;
        for moved in &self.moved {
            let gap = moved.bounds.gap_to(&self.focus);
            if gap < nearest_gap {
                nearest_gap = gap;
            }
            if moved.bounds.overlaps(&self.focus) {
                self.in_focus.push(moved.body);
                self.states[moved.body.index()].is_listed = true;
            }
        }
        self.clearing =
            if nearest_gap > ROUNDING { self.focus.grown(nearest_gap - ROUNDING) } else { Bounds::EMPTY.into() };
    }

    /// Moves one body, after its parent and before its children. None of them may be dozing.
    pub fn set_motion(&mut self, body: ActorId, motion: Motion) {
        let pose = self.pose_after(body, motion);
        let unmoved = self.members[body.index()].bounds;
        let bounds = if unmoved.is_empty() { unmoved } else { pose.apply_to_bounds(unmoved) };
        let moved = MovedBody { body, motion, pose: Some(pose), bounds: bounds.into() };
        keep_clear(&mut self.clearing, &moved.bounds);
        let state = &mut self.states[body.index()];
        if !state.is_listed && moved.bounds.overlaps(&self.focus) {
            state.is_listed = true;
            self.in_focus.push(body);
        }
        let is_home = pose == Pose::HOME;
        match (state.slot, is_home) {
            (Some(slot), true) => {
                self.moved.swap_remove(slot as usize);
                state.slot = None;
                if let Some(swapped) = self.moved.get(slot as usize) {
                    self.states[swapped.body.index()].slot = Some(slot);
                }
            }
            (Some(slot), false) => self.moved[slot as usize] = moved,
            (None, false) => {
                state.slot = Some(self.moved.len() as u32);
                self.moved.push(moved);
            }
            (None, true) => {}
        }
    }

    /// Moves a body and its children if all of them stay out of focus, and says whether it did.
    #[inline(always)]
    pub fn move_out_of_focus(&mut self, body: ActorId, motion: Motion) -> bool {
        self.loosen_out_of_focus(body, motion, self.loose_bounds(body, motion))
    }

    /// Lets a gliding body doze if it and its children stay out of focus until the glide ends, and says whether it did.
    pub fn doze_out_of_focus(&mut self, body: ActorId) -> bool {
        let Some(glide) = self.glides.of(body) else { return false };
        let Some(&MovedBody { motion, .. }) = self.moved_body(body) else { return false };
        let now = self.loose_bounds(body, motion);
        let at_the_end = self.loose_bounds(body, Motion { shift: glide.last_shift(), ..motion });
        let dozes = self.loosen_out_of_focus(body, motion, now.union(&at_the_end));
        if dozes {
            self.glides.set_dozing(body, true);
        }
        dozes
    }

    /// The bodies in focus, and some that once were. Waking a body does not change the list.
    pub fn in_focus(&self) -> &[ActorId] {
        &self.in_focus
    }

    /// If a body dozes, leaves it where the clock has it. Returns its glide, and the tick that it has got to.
    #[inline]
    pub fn wake(&mut self, body: ActorId) -> Option<(Glide, u64)> {
        let motion = self.glides.motion_if_dozing(body)?;
        let slot = self.states[body.index()].slot?;
        self.moved[slot as usize].motion = motion;
        self.glides.set_dozing(body, false);
        Some((*self.glides.of(body)?, self.glides.tick_of(body)))
    }

    /// A box that holds a body and its children at the shift of `motion`, however they are turned.
    #[inline(always)]
    fn loose_bounds(&self, body: ActorId, motion: Motion) -> FastBounds {
        let mount = &self.mounts[body.index()];
        let pivot = match mount.parent.and_then(|parent| self.moved_body(parent)) {
            None => mount.origin + motion.shift,
            Some(MovedBody { pose: Some(pose), .. }) => pose.apply(mount.origin + motion.shift),
            Some(parent) => return after_shift(parent.bounds, motion),
        };
        FastBounds { min: pivot.into(), max: pivot.into() }.grown(self.members[body.index()].reach)
    }

    /// Gives a moved body and its children loose bounds in place of their poses, if that leaves them all out of focus.
    #[inline(always)]
    fn loosen_out_of_focus(&mut self, body: ActorId, motion: Motion, bounds: FastBounds) -> bool {
        let Some(slot) = self.states[body.index()].slot else { return false };
        let has_children = !self.mounts[body.index()].children.is_empty();
        if bounds.overlaps(&self.focus) || (has_children && !self.children_stay_out(body, bounds)) {
            return false;
        }
        let moved = &mut self.moved[slot as usize];
        moved.motion = motion;
        moved.pose = None;
        moved.bounds = bounds;
        keep_clear(&mut self.clearing, &bounds);
        if has_children {
            self.forget_poses(body, bounds);
        }
        true
    }

    /// Gives all that hangs from `parent` loose bounds in place of a pose.
    fn forget_poses(&mut self, parent: ActorId, parent_bounds: FastBounds) {
        for place in 0..self.mounts[parent.index()].children.len() {
            let child = self.mounts[parent.index()].children[place];
            let Some(slot) = self.states[child.index()].slot else { continue };
            let moved = &mut self.moved[slot as usize];
            let bounds = after_shift(parent_bounds, moved.motion);
            moved.pose = None;
            moved.bounds = bounds;
            keep_clear(&mut self.clearing, &bounds);
            self.forget_poses(child, bounds);
        }
    }

    /// Whether all that hangs from a body with these loose bounds is among the moved ones, and out of focus.
    fn children_stay_out(&self, parent: ActorId, bounds: FastBounds) -> bool {
        self.mounts[parent.index()].children.iter().all(|&child| {
            let bounds = self.moved_body(child).map(|moved| after_shift(bounds, moved.motion));
            bounds.is_some_and(|bounds| !bounds.overlaps(&self.focus) && self.children_stay_out(child, bounds))
        })
    }
}

/// Loose bounds for a child. Its parent's hold it however it turns, so they only have to grow by its shift.
#[inline]
fn after_shift(bounds: FastBounds, motion: Motion) -> FastBounds {
    bounds.grown(motion.shift.abs().element_sum())
}

/// Gives up a clearing that a body with these bounds has come into.
#[inline]
fn keep_clear(clearing: &mut FastBounds, bounds: &FastBounds) {
    if bounds.overlaps(clearing) {
        *clearing = Bounds::EMPTY.into();
    }
}

fn measure_reach(body: usize, mounts: &[Mount], members: &mut [Member]) {
    let Mount { origin, children, .. } = &mounts[body];
    let bounds = members[body].bounds;
    let mut reach = if bounds.is_empty() { 0.0 } else { (bounds.max - origin).max(origin - bounds.min).length() };
    for child in children.iter().map(|&child| child.index()) {
        measure_reach(child, mounts, members);
        reach = reach.max(origin.distance(mounts[child].origin) + members[child].reach);
    }
    members[body].reach = reach + ROUNDING;
}
