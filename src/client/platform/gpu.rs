//! Starts Bevy's renderer, with a window or without. Its panics over a missing display or GPU become errors.

use super::panics::catch_quietly;
use crate::files::{Error, Result};
use bevy::app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::camera::RenderTarget;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::winit::WinitPlugin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Those of Bevy's plugins that the game needs.
pub fn plugins(window: WindowPlugin) -> PluginGroupBuilder {
    // The grab of the cursor fails whenever the window manager has it, and is simply tried again.
    let log = LogPlugin { level: Level::ERROR, filter: "bevy_winit=off".into(), ..default() };
    // Pipelined rendering would show each frame one frame late.
    DefaultPlugins.set(window).set(log).disable::<PipelinedRenderingPlugin>()
}

/// The same with no display. A process may have any number of such apps.
pub fn windowless_plugins(window: WindowPlugin) -> PluginGroupBuilder {
    static HAS_LOGGER: AtomicBool = AtomicBool::new(false);
    let plugins = plugins(window)
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    if HAS_LOGGER.swap(true, Relaxed) { plugins.disable::<LogPlugin>() } else { plugins }
}

/// Points a camera at a new image, and gives that.
pub fn draw_into_image(world: &mut World, camera: Entity, size: UVec2) -> Handle<Image> {
    let image = world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
    world.entity_mut(camera).insert(RenderTarget::Image(image.clone().into()));
    image
}

/// Waits until the GPU has drawn all that it has been given.
pub fn wait_for_frame(app: &App) -> Result<()> {
    let polled = app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
    if polled.is_err() || app.should_exit().is_some() { Err(stopped_drawing()) } else { Ok(()) }
}

/// Bevy's renderer ends the app when it loses its device.
pub fn stopped_drawing() -> Error {
    Error::new("the GPU stopped drawing")
}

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
