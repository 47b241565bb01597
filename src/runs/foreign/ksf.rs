//! KSF's `.rec` replays, versions 2 and 3. They state no map, time or tick rate, but mark where the player met each zone.

use super::cursor::{Cursor, course};
use super::surftimer::map_and_course;
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::movement::{Buttons, DUCKED_EYES, STANDING_EYES};
use crate::runs::{Course, Frame, Ghost};

const VERSIONS: [u32; 2] = [2, 3];
/// From this version the header says how long a frame is.
const FRAME_LENGTH_FROM: u32 = 3;
/// Lengths are counted in cells.
const CELL_BYTES: usize = 4;
/// The buttons, the origin, the angles and the velocity. Later versions add more after them.
const KNOWN_FRAME_CELLS: usize = 10;
const MARK_BYTES: usize = 524;

/// The types of mark.
const ENTERS: u32 = 2;
const LEAVES: u32 = 3;

/// The numbers of zones. A stage's zone has the stage's number.
const START_ZONE: u32 = 1;
const END_ZONE: u32 = 99;
/// Both the start and the end of bonus N have this number plus N.
const BONUS_ZONES_AFTER: u32 = 30;

const USUAL_TICK_INTERVAL: f64 = 0.015;
/// That of KSF's 100-tick servers.
const SHORT_TICK_INTERVAL: f64 = 0.01;

/// The player entered or left a zone.
struct Mark {
    frame: usize,
    kind: u32,
    zone: u32,
}

/// The part of a recording that the clock ran for.
struct TimedRun {
    course: Course,
    start_frame: usize,
    finish_frame: Option<usize>,
}

struct MovingFrame {
    frame: Frame,
    velocity: Vec3,
}

/// The format has no signature, so the version has to serve as one.
pub fn recognises(bytes: &[u8]) -> bool {
    VERSIONS.iter().any(|version| bytes.starts_with(&version.to_le_bytes()))
}

pub fn read(mut file: Cursor, file_name: &str) -> Result<Ghost> {
    let version = file.u32()?;
    let _unused = file.u32()?;
    let frame_count = file.u32()? as usize;
    let mark_count = file.u32()?;
    let mut frame_cells = KNOWN_FRAME_CELLS;
    if version >= FRAME_LENGTH_FROM {
        frame_cells = file.u32()? as usize;
        let cells_to_skip = file.u32()? as usize;
        file.take(cells_to_skip.saturating_mul(CELL_BYTES))?;
    }
    if frame_cells < KNOWN_FRAME_CELLS {
        return Err(Error::new(format!("its frames have {frame_cells} cells, and need {KNOWN_FRAME_CELLS}")));
    }
    let mut marks = Vec::new();
    for _ in 0..mark_count {
        marks.push(read_mark(Cursor(file.take(MARK_BYTES)?))?);
    }

    let run = timed_run(&marks)?;
    let last_marked_frame = run.finish_frame.unwrap_or(run.start_frame);
    if last_marked_frame >= frame_count {
        return Err(Error::new(format!("it marks frame {last_marked_frame}, and has only {frame_count} frames")));
    }
    // The frames after the finish end in positions that the player never had.
    let wanted_count = run.finish_frame.map_or(frame_count, |finish| finish + 1);
    let moving_frames = file.frames(wanted_count, frame_cells.saturating_mul(CELL_BYTES), read_frame)?;
    let tick_interval = tick_interval_of(&moving_frames);
    let mut frames: Vec<Frame> = moving_frames.iter().map(|moving| moving.frame).collect();
    replace_stray_frames(&mut frames);
    let (map, _) = map_and_course(file_name);
    Ok(Ghost {
        map: map.to_owned(),
        map_source: map.into(),
        course: run.course,
        seconds: run.finish_frame.map(|finish| (finish - run.start_frame) as f64 * tick_interval),
        tick_interval,
        clock_start: run.start_frame as f64,
        frames,
    })
}

fn read_mark(mut mark: Cursor) -> Result<Mark> {
    Ok(Mark { frame: mark.u32()? as usize, kind: mark.u32()?, zone: mark.u32()? })
}

fn read_frame(mut cells: Cursor) -> Result<MovingFrame> {
    let buttons = cells.buttons()?;
    let origin = cells.vec3()?;
    let view = cells.view()?;
    let _roll = cells.f32()?;
    let velocity = cells.vec3()?;
    // Nothing says whether the player is ducked, so the key stands for it.
    let eye_height = if buttons.has(Buttons::DUCK) { DUCKED_EYES } else { STANDING_EYES };
    Ok(MovingFrame { frame: Frame { origin, view, buttons, eye_height }, velocity })
}

/// The first zone that the player leaves says which course the run is of, and so which zone ends it.
fn timed_run(marks: &[Mark]) -> Result<TimedRun> {
    let Some(first_exit) = marks.iter().find(|mark| mark.kind == LEAVES) else {
        return Err(Error::new("it marks no start of a run"));
    };
    let zone = first_exit.zone;
    let entry_into = |goal: u32| {
        let entry = marks.iter().find(|mark| mark.kind == ENTERS && mark.zone == goal && mark.frame > first_exit.frame);
        entry.map(|mark| mark.frame)
    };
    let end = entry_into(END_ZONE);
    let (course, finish_frame) = if zone > BONUS_ZONES_AFTER {
        (course(zone - BONUS_ZONES_AFTER, 0_u32), end.or(entry_into(zone)))
    } else if zone <= START_ZONE && (end.is_some() || entry_into(START_ZONE + 1).is_none()) {
        (Course::default(), end)
    } else {
        (course(0_u32, zone), entry_into(zone + 1).or(end))
    };

    // Going back into the start zone starts the clock afresh.
    let is_before_finish = |mark: &Mark| finish_frame.is_none_or(|finish| mark.frame < finish);
    let last_exit = marks.iter().rfind(|mark| mark.kind == LEAVES && mark.zone == zone && is_before_finish(mark));
    Ok(TimedRun { course, start_frame: last_exit.unwrap_or(first_exit).frame, finish_frame })
}

/// Of the two intervals that KSF's servers run at, the one that better fits most frames' moves to their velocities.
fn tick_interval_of(frames: &[MovingFrame]) -> f64 {
    let halfway = USUAL_TICK_INTERVAL.midpoint(SHORT_TICK_INTERVAL) as f32;
    let mut short_moves = 0;
    let mut long_moves = 0;
    for [before, after] in frames.array_windows::<2>() {
        let distance = (after.frame.origin - before.frame.origin).truncate().length();
        let dividing_distance = after.velocity.truncate().length() * halfway;
        if distance < dividing_distance {
            short_moves += 1;
        } else if distance > dividing_distance {
            long_moves += 1;
        }
    }
    if short_moves > long_moves { SHORT_TICK_INTERVAL } else { USUAL_TICK_INTERVAL }
}

/// A teleport between stages is recorded with one frame at a made-up place. It becomes the frame of the arrival.
fn replace_stray_frames(frames: &mut [Frame]) {
    for index in 1..frames.len().saturating_sub(1) {
        let next = frames[index + 1];
        if frames[index - 1].teleports_to(&frames[index]) && frames[index].teleports_to(&next) {
            frames[index] = next;
        }
    }
}
