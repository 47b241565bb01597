//! Every test, in one binary, a module a topic.

mod client;
mod configs;
mod console;
mod formats;
mod fuzz;
mod support;
