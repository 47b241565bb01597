//! Movement and collision.

mod allocation;
mod bodies;
mod check_values;
mod displacements;
mod ducking;
mod jumping;
mod other_builds;
mod ramp_riders;
mod recordings;
mod rng_fix;
mod slide;
mod trace;
mod walking;
mod water_and_ladders;
