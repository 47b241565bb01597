//! Every test, in one binary, a module a topic.

mod formats;
mod support;
