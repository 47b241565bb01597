//! Runs a long job behind a progress bar, and turns Ctrl-C into a request that it stop with what it has.

use super::output;
use crate::workbench::Job;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const STEPS: u64 = 1000;
const REFRESH: Duration = Duration::from_millis(100);
/// Where there is no terminal for a bar, a line is written this often.
const BETWEEN_LINES: Duration = Duration::from_secs(5);
/// What shells report for a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Returns the job's result, and whether it was cut short.
pub fn with_progress<T>(title: &str, work: impl FnOnce(&Job) -> T) -> (T, bool) {
    let job = Job::default();
    let interrupted = job.clone();
    // If the handler cannot be set, Ctrl-C just ends the program. So does a second press.
    _ = ctrlc::set_handler(
        move || if interrupted.is_stopped() { std::process::exit(INTERRUPTED) } else { interrupted.stop() },
    );
    let result = with_bar(title, &job, work);
    if job.is_stopped() {
        output::tell("stopped early: this is the result so far");
    }
    (result, job.is_stopped())
}

/// For a job that Ctrl-C may simply end.
pub fn with_bar<T>(title: &str, job: &Job, work: impl FnOnce(&Job) -> T) -> T {
    let (running, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || show_progress(title, job, &ended));
        // Dropping the sender ends the bar, whether the work returns or panics.
        let _running = running;
        work(job)
    })
}

/// Draws the job's progress until the sender of `ended` is dropped.
fn show_progress(title: &str, job: &Job, ended: &Receiver<()>) {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}% {elapsed}").expect("the template is valid");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> ")).with_message(title.to_owned());
    let mut last_line = Instant::now();
    while ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
        bar.set_position((job.share_done() * STEPS as f32) as u64);
        if bar.is_hidden() && last_line.elapsed() >= BETWEEN_LINES {
            output::tell(format_args!("{title}: {:.0}%", job.share_done() * 100.0));
            last_line = Instant::now();
        }
    }
    bar.finish_and_clear();
}
