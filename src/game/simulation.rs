//! One player on one map: the state of a game, and all that can be asked of it or done to it.

use super::avatar::Avatar;
use super::entities::{Looks, SavedTouch};
use super::state::{Game, State, ZoneEffects};
use super::{Event, Level, Placement, Timer, spawn};
use crate::collision::{EntityId, Neighbourhood, Pose, Scene, Vec3};
use crate::map::{Appearance, Track};
use crate::movement::{Command, Mode, Player, Report, View};
use crate::settings::Rules;
use std::sync::Arc;

/// How a simulation begins. With the level and the rules, it decides everything up to the first command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub track: Track,
    pub stage: u32,
    /// In place of the stage's own start.
    pub placement: Option<Placement>,
    pub velocity: Vec3,
    pub seed: u64,
}

impl Default for Start {
    fn default() -> Self {
        Self { track: Track::MAIN, stage: 1, placement: None, velocity: Vec3::ZERO, seed: 0 }
    }
}

/// The whole state of a game. A clone shares the level, and goes on bit for bit as the original would.
#[derive(Clone)]
pub struct Simulation {
    pub(super) level: Arc<Level>,
    /// What it began with, before the map changed any rule.
    beginning: Arc<(Rules, Start)>,
    pub(super) state: State,
}

impl Simulation {
    /// A player at the level's spawn.
    pub fn new(level: Arc<Level>, rules: Rules) -> Self {
        Self::starting(level, rules, Start::default())
    }

    /// Takes the player and the map one tick on. Nothing else moves a player.
    pub fn step(&mut self, command: Command) {
        self.game().step(command.sanitised());
    }

    /// Puts the player, the map's entities and the timer back as they were when this simulation was made.
    pub fn restart(&mut self) {
        let (rules, start) = *self.beginning;
        *self = Self::starting(self.level.clone(), rules, start);
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.state.avatar.events
    }

    /// The number of ticks so far.
    pub fn tick(&self) -> u64 {
        self.state.avatar.tick
    }

    /// The middle of the bottom of the player's hull, in Source units with Z up.
    pub fn origin(&self) -> [f32; 3] {
        self.state.avatar.player.origin.to_array()
    }

    /// In units a second.
    pub fn velocity(&self) -> [f32; 3] {
        self.state.avatar.player.velocity.to_array()
    }

    /// The last command's view, unless a teleport has turned it since.
    pub fn view(&self) -> View {
        self.state.avatar.player.view
    }
}

#[doc(hidden)]
impl Simulation {
    pub fn starting(level: Arc<Level>, rules: Rules, start: Start) -> Self {
        let beginning = Arc::new((rules, start));
        let rules = level.rules_at_start(rules);
        let place = level.placement(&start);
        let mut player = Player::new(place.origin, place.view, rules.movement.size);
        player.velocity = start.velocity;
        let state = State {
            avatar: Avatar::new(player, rules),
            entities: level.entities.clone(),
            timer: Timer::new(start.track, start.stage),
            zones: ZoneEffects::default(),
        };
        let mut simulation = Self { level, beginning, state };
        let mut game = simulation.game();
        game.run_logic(|logic| logic.reset_player_entity());
        game.touch_zones_in_place();
        game.run_logic(|logic| logic.start_entities(start.seed));
        simulation
    }

    pub(super) fn game(&mut self) -> Game<'_> {
        Game { level: &self.level, state: &mut self.state }
    }

    pub(super) fn saved_touches(&self) -> Vec<SavedTouch> {
        self.state.entities.saved_touches(&self.level.program, &self.state.avatar)
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The rules in force, with whatever the map has set.
    pub fn rules(&self) -> &Rules {
        &self.state.avatar.rules
    }

    pub fn player(&self) -> &Player {
        &self.state.avatar.player
    }

    /// The steps and contacts of the last tick.
    pub fn report(&self) -> &Report {
        &self.state.avatar.report
    }

    /// Whether the last tick teleported the player.
    pub(crate) fn teleported(&self) -> bool {
        self.events().iter().any(|event| matches!(event, Event::Teleport { .. }))
    }

    pub fn timer(&self) -> &Timer {
        &self.state.timer
    }

    /// The time on the run's clock.
    pub fn run_seconds(&self) -> f64 {
        self.state.timer.run_ticks(self.state.avatar.tick as f64)
            * f64::from(self.state.avatar.rules.movement.tick_interval)
    }

    /// The time since the player left the stage's zone, if they have.
    pub fn stage_seconds(&self) -> Option<f64> {
        let ticks = self.state.timer.stage_ticks(self.state.avatar.tick as f64)?;
        Some(ticks * f64::from(self.state.avatar.rules.movement.tick_interval))
    }

    /// The world as it stands now, for traces of one's own.
    pub fn scene<'a>(&'a self, near: &'a mut Neighbourhood) -> Scene<'a> {
        Scene { world: self.level.world(), bodies: &self.state.entities.bodies, near }
    }

    /// How an entity has moved from where the map put it, or `None` while it is not drawn.
    pub fn entity_pose(&self, entity: EntityId) -> Option<Pose> {
        let program = &self.level.program;
        let entities = &self.state.entities;
        match program.actor_of_entity.get(entity.index()).copied().flatten() {
            _ if program.is_absent(entity) => None,
            Some(actor) if entities.is_drawn(program, actor) => Some(entities.bodies.pose(actor)),
            Some(_) => None,
            None => Some(Pose::HOME),
        }
    }

    /// How an entity looks and sounds now. Nothing for one that the map's logic cannot reach.
    pub fn entity_appearance(&self, entity: EntityId) -> Option<Appearance> {
        self.state.entities.appearance(&self.level.program, entity)
    }

    /// What carries the space behind a portal to where it leads. Nothing if it leads nowhere.
    pub fn way_through_portal(&self, portal: EntityId) -> Option<Pose> {
        let program = &self.level.program;
        let actor = program.actor_of_entity.get(portal.index()).copied().flatten()?;
        self.state.entities.way_through_portal(program, actor)
    }

    pub fn looks(&self) -> &Looks {
        &self.state.entities.looks
    }

    /// Takes the values of the cvars that differ between `old` and `new`, and leaves what the map has set otherwise.
    pub fn change_rules(&mut self, old: &Rules, new: &Rules) {
        self.state.avatar.rules.follow(old, new);
    }

    pub fn set_noclip(&mut self, noclip: bool) {
        let player = &mut self.state.avatar.player;
        player.mode = if noclip { Mode::Noclip } else { Mode::Walk };
        player.relocate(player.origin);
    }

    /// Puts the player somewhere, lifted out of a floor if need be.
    pub fn place(&mut self, placement: Placement, velocity: Vec3) {
        let mut game = self.game();
        let origin = if game.state.avatar.player.mode == Mode::Noclip {
            placement.origin
        } else {
            spawn::lifted_clear(&mut game.scene(), placement.origin)
        };
        game.state.avatar.teleport(origin, Some(placement.view));
        game.state.avatar.player.velocity = velocity;
    }

    /// The same player on a new version of the map, lifted out of any new solid. The map's entities start afresh.
    pub fn moved_to(&self, level: Arc<Level>, rules: Rules) -> Self {
        /// Higher than any slab that a mapper draws over a player.
        const HIGHEST_LIFT: u16 = 8192;
        let timer = self.state.timer;
        let mut moved =
            Self::starting(level, rules, Start { track: timer.track, stage: timer.stage, ..Start::default() });
        let mut player = self.state.avatar.player;
        let mut game = moved.game();
        let hull = player.hull();
        let origin = player.origin;
        let is_free = |place: &Vec3| player.mode == Mode::Noclip || !game.scene().is_blocked(hull, *place);
        let free = (0..=HIGHEST_LIFT).map(|lift| origin + Vec3::Z * f32::from(lift)).find(is_free);
        player.relocate(free.unwrap_or(origin));
        moved.state.avatar.player = player;
        moved.state.timer = timer.shifted(-(self.state.avatar.tick as f64));
        let touches = self.saved_touches();
        moved.game().run_logic(|logic| logic.restore_touches(&touches));
        moved
    }
}
