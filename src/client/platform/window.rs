//! The window: its mode, the cursor, and the pace and timing of frames.

use crate::client::screen::{Focus, Screen, ViewerCamera};
use crate::client::shell::config::Config;
use bevy::prelude::*;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy::window::{CursorGrabMode, CursorOptions, PresentMode, PrimaryWindow, WindowMode};
use std::num::NonZero;
use std::time::{Duration, Instant};

/// Frames a second behind another window.
const AWAY_FPS: f32 = 30.0;
/// As in Source. Any slower, and the player could hardly use the game to raise the limit again.
const LOWEST_FPS_LIMIT: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_settings.run_if(resource_changed::<Config>), capture_cursor));
    #[cfg(windows)]
    app.add_systems(Update, set_icon.run_if(on_message::<bevy::window::WindowCreated>));
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        // Waiting after the frame is drawn, not before the next is run, keeps that frame's input fresh.
        render
            .insert_resource(Pace { frame: Duration::ZERO, due: Instant::now() })
            .add_systems(ExtractSchedule, extract_pace)
            .add_systems(Render, wait_out_the_frame.in_set(RenderSystems::PostCleanup));
    }
}

/// The title bar does not take the program's icon by itself. A build that `.ci/archive` did not make has none.
#[cfg(windows)]
fn set_icon(_: bevy::ecs::system::NonSendMarker) {
    use winit::platform::windows::IconExtWindows;
    let icon = winit::window::Icon::from_resource(1, None).ok();
    bevy::winit::WINIT_WINDOWS.with_borrow(|windows| {
        for window in windows.windows.values() {
            window.set_window_icon(icon.clone());
        }
    });
}

pub(crate) fn primary_window(config: &Config) -> Window {
    Window {
        title: "Wishdir".into(),
        name: Some("wishdir".into()),
        resolution: (config.mat_width, config.mat_height).into(),
        mode: mode(config),
        present_mode: present_mode(config),
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    }
}

fn mode(config: &Config) -> WindowMode {
    if config.mat_fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    }
}

fn present_mode(config: &Config) -> PresentMode {
    if config.mat_vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync }
}

fn follow_settings(
    config: Res<Config>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut last_size: Local<Option<UVec2>>,
) {
    window.mode = mode(&config);
    window.present_mode = present_mode(&config);
    // Only a change of the cvars resizes the window, so that a size dragged by hand stays.
    let size = UVec2::new(config.mat_width, config.mat_height);
    if last_size.is_some_and(|last| last != size) {
        window.resolution.set(size.x as f32, size.y as f32);
    }
    *last_size = Some(size);
}

/// Whether each motion and wheel notch may be reported twice, as X11 does while the pointer is grabbed.
#[derive(Resource, Default)]
pub struct MouseEcho(pub bool);

fn capture_cursor(
    screen: Screen,
    viewer_camera: Option<Res<State<ViewerCamera>>>,
    mut cursor: Single<&mut CursorOptions>,
    mut echo: ResMut<MouseEcho>,
) {
    // A grab that failed has been set back to none, and is tried again.
    echo.0 = cursor.grab_mode != CursorGrabMode::None && is_x11();
    // The pointer is free for the viewer's buttons, except while it steers the free camera.
    let is_steering = screen.is_steering() && viewer_camera.is_none_or(|camera| **camera == ViewerCamera::Free);
    let grab = if is_steering { CursorGrabMode::Locked } else { CursorGrabMode::None };
    if cursor.grab_mode != grab {
        cursor.grab_mode = grab;
        cursor.visible = !is_steering;
        echo.0 = is_steering && is_x11();
    }
}

/// Whether winit chose X11, judged by the variables that it reads.
fn is_x11() -> bool {
    static X11: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        cfg!(all(unix, not(target_os = "macos"))) && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET")
    });
    *X11
}

#[derive(Resource)]
struct Pace {
    /// The shortest time that a frame may take.
    frame: Duration,
    /// When the last frame was allowed to end.
    due: Instant,
}

fn extract_pace(mut pace: ResMut<Pace>, config: Extract<Res<Config>>, focus: Extract<Res<State<Focus>>>) {
    let mut fps_limit = if config.fps_max > 0.0 { config.fps_max.max(LOWEST_FPS_LIMIT) } else { f32::INFINITY };
    if *focus.get() == Focus::AnotherWindow {
        fps_limit = fps_limit.min(AWAY_FPS);
    }
    pace.frame = Duration::from_secs_f32(fps_limit.recip());
}

fn wait_out_the_frame(mut pace: ResMut<Pace>) {
    let now = Instant::now();
    pace.due = (pace.due + pace.frame).max(now);
    // A plain sleep overshoots by a different amount each time, which at 300 frames a second shows as judder.
    spin_sleep::sleep(pace.due - now);
}
