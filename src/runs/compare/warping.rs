//! Dynamic time warping: the pairing of two lines' points, in order, with the least sum of distances.
//!
//! The best match of two halved lines says where to look for that of the whole ones, so the cost grows only with
//! their length. A match never goes back, so a line that crosses itself or laps a circuit is no trouble.

use crate::collision::Vec3;
use std::ops::Range;

/// Lines of up to this many points are matched in full.
const SHORT_LINE: usize = 512;
/// Longer ones are matched within this many points of the halved lines' match.
const LEEWAY: usize = 12;

/// Which of the lines moved on by a point.
#[derive(Clone, Copy, PartialEq)]
enum Advance {
    Both,
    Mine,
    Theirs,
}

/// For each of my points, the points of theirs that the best match gives it.
pub fn warp(mine: &[Vec3], theirs: &[Vec3]) -> Vec<Range<usize>> {
    let is_short = mine.len().min(theirs.len()) <= LEEWAY || mine.len().max(theirs.len()) <= SHORT_LINE;
    let windows = if is_short { vec![0..theirs.len(); mine.len()] } else { windows_from_halves(mine, theirs) };
    let advances = cheapest_advances(mine, theirs, &windows);
    trace_back(&advances, &windows, theirs.len())
}

/// For each of my points, the points of theirs that are worth trying.
fn windows_from_halves(mine: &[Vec3], theirs: &[Vec3]) -> Vec<Range<usize>> {
    let coarse = warp(&halved(mine), &halved(theirs));
    let window_of = |index: usize| {
        let earlier = &coarse[(index / 2).saturating_sub(LEEWAY)];
        let later = &coarse[(index / 2 + LEEWAY).min(coarse.len() - 1)];
        let start = 2 * earlier.start.saturating_sub(LEEWAY);
        let end = 2 * (later.end + LEEWAY);
        start..end.min(theirs.len())
    };
    (0..mine.len()).map(window_of).collect()
}

/// A line with every two points merged into one.
fn halved(line: &[Vec3]) -> Vec<Vec3> {
    line.chunks(2).map(|chunk| chunk[0].midpoint(chunk[chunk.len() - 1])).collect()
}

/// Fills a table with a row for each of my points and a column for each of theirs, but only within each row's window.
/// Returns the advance by which each entry is reached most cheaply, row after row.
fn cheapest_advances(mine: &[Vec3], theirs: &[Vec3], windows: &[Range<usize>]) -> Vec<Advance> {
    let mut advances = Vec::with_capacity(windows.iter().map(Range::len).sum());
    // One row of costs, overwritten as it goes. Column n is at n + 1, so that the first has a neighbour to its left.
    let mut costs = vec![f64::INFINITY; theirs.len() + 1];
    costs[0] = 0.0;
    for (point, window) in mine.iter().zip(windows) {
        let mut diagonal = costs[window.start];
        costs[window.start] = f64::INFINITY;
        for column in window.clone() {
            let distance = f64::from(point.distance(theirs[column]));
            let above = costs[column + 1];
            let left = costs[column];
            // An advance of both counts twice, or else it would be favoured and would pair ticks rather than places.
            let mut cost = diagonal + distance;
            let mut advance = Advance::Both;
            if above < cost {
                cost = above;
                advance = Advance::Mine;
            }
            if left < cost {
                cost = left;
                advance = Advance::Theirs;
            }
            costs[column + 1] = cost + distance;
            advances.push(advance);
            diagonal = above;
        }
    }
    advances
}

/// Follows the cheapest path back from the table's last entry, and gives the columns that it takes in each row.
fn trace_back(advances: &[Advance], windows: &[Range<usize>], column_count: usize) -> Vec<Range<usize>> {
    let mut matches = vec![0..0; windows.len()];
    let mut column = column_count - 1;
    let mut row_start = advances.len();
    for (row, window) in windows.iter().enumerate().rev() {
        row_start -= window.len();
        let advance_at = |column: usize| advances[row_start + column - window.start];
        column = column.clamp(window.start, window.end - 1);
        let end = column + 1;
        while column > window.start && advance_at(column) == Advance::Theirs {
            column -= 1;
        }
        matches[row] = column..end;
        if advance_at(column) == Advance::Both {
            column = column.saturating_sub(1);
        }
    }
    matches
}
