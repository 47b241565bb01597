//! Turns Bevy's panics at start-up, such as over a missing display or GPU, into errors.

use super::panics::catch_quietly;
use crate::files::{Error, Result};

/// Runs `build`, which sets up an app's window or renderer. Bevy has no way to ask first whether that will work.
pub fn start<T>(build: impl FnOnce() -> T) -> Result<T> {
    catch_quietly(build).map_err(|message| explain_panic(&message))
}

/// The error that tells the player what to do, judged by the words of the panic's message.
fn explain_panic(message: &str) -> Error {
    let names_a_library = |word: &&str| word.starts_with("lib") && word.contains(".so");
    if let Some(library) = message.split_whitespace().find(names_a_library) {
        return Error::new(format!("cannot open a window: the system library {library} is missing"));
    }
    if message.contains("event loop") {
        let hint = "run it on a desktop, or under `xvfb-run`; all commands but `play` and `watch` need no display";
        return Error::new("cannot open a window: no display was found").hint(hint.to_owned());
    }
    let is_about_the_gpu = ["GPU", "wgpu", "RequestDeviceError"].iter().any(|word| message.contains(word));
    if !is_about_the_gpu {
        return Error::new(format!("cannot start: {message}"));
    }
    let hint = if cfg!(target_os = "linux") {
        "install your card's Vulkan driver, or a software one such as mesa-vulkan-drivers"
    } else {
        "install the newest driver for your graphics card"
    };
    Error::new("cannot draw: no usable GPU was found").hint(hint.to_owned())
}
