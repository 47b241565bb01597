//! Turns Bevy's panic over a missing GPU into an error.

use crate::files::{Error, Result};
use std::panic::{self, AssertUnwindSafe};

/// Runs `build`, which sets up an app's renderer. Bevy has no way to ask first whether that will work.
pub(super) fn start<T>(build: impl FnOnce() -> T) -> Result<T> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(AssertUnwindSafe(build));
    panic::set_hook(usual_hook);
    built.map_err(|_| {
        let hint = "install your card's Vulkan driver, or a software one such as mesa-vulkan-drivers";
        Error::new("cannot draw: no usable GPU was found").hint(hint.to_owned())
    })
}
