//! Input tables: the CSV files that `sim` and `sweep` run, as people and spreadsheets save them.

mod columns;

use super::Replay;
use super::replay::MAGIC;
use crate::files::{Error, Result, check_count, decode_text, limits, read_bytes};
use crate::movement::{Buttons, Command, View};
use crate::settings::Rules;
use columns::{Columns, HEADER_SEARCH, find_header, no_header};
use std::borrow::BorrowMut;
use std::io::{BufRead, Read};
use std::path::Path;

/// The columns that `sim` prints.
pub const OUTPUT_HEADER: &str = "tick,x,y,z,vx,vy,vz,speed,yaw,pitch,on_ground,ducked,events,clock,stage";

/// In bytes, of a table that is read as it arrives.
const LONGEST_LINE: usize = 1 << 16;

/// The limit on a table's length counts a second as this many ticks.
const TICKS_A_SECOND: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Length {
    Ticks(u32),
    Seconds(f32),
}

impl Length {
    fn ticks_for_the_limit(self) -> usize {
        match self {
            Self::Ticks(ticks) => ticks as usize,
            Self::Seconds(seconds) => (seconds * TICKS_A_SECOND).ceil() as usize,
        }
    }
}

/// Turns seconds into ticks. What rounding takes from one row goes to the next, so that the error never adds up.
#[derive(Clone, Copy, Debug)]
pub struct TickCounter {
    tick_interval: f32,
    seconds_owed: f64,
}

impl TickCounter {
    pub fn new(tick_interval: f32) -> Self {
        Self { tick_interval, seconds_owed: 0.0 }
    }

    fn ticks(&mut self, length: Length) -> u32 {
        let seconds = match length {
            Length::Ticks(ticks) => return ticks,
            Length::Seconds(seconds) => seconds,
        };
        self.seconds_owed += f64::from(seconds);
        // However short a row is, its keys are pressed.
        let ticks = ((self.seconds_owed / f64::from(self.tick_interval)).round() as u32).max(u32::from(seconds > 0.0));
        self.seconds_owed -= f64::from(ticks) * f64::from(self.tick_interval);
        ticks
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
    length: Length,
    yaw: Option<f32>,
    pitch: Option<f32>,
    /// In degrees a tick.
    turn: f32,
    /// In degrees a second.
    turn_rate: f32,
    buttons: Buttons,
    /// Whether the simulation begins again before the row's first tick.
    pub restarts: bool,
    forward_move: Option<f32>,
    side_move: Option<f32>,
}

impl Row {
    /// For each of the row's ticks, a function from the view as it is to the command.
    pub fn ticks_by(
        self,
        counter: &mut TickCounter,
    ) -> impl ExactSizeIterator<Item = impl Fn(View) -> Command + use<>> + use<> {
        let turn = self.turn + self.turn_rate * counter.tick_interval;
        let ticks = counter.ticks(self.length);
        (0..ticks).map(move |tick| move |view: View| self.command(view, tick == 0, turn))
    }

    /// The command for one of the row's ticks. Its yaw and pitch are set on the first, and `turn` is added on each.
    fn command(&self, mut view: View, is_first_tick: bool, turn: f32) -> Command {
        if is_first_tick {
            view.pitch = self.pitch.unwrap_or(view.pitch);
            view.yaw = self.yaw.unwrap_or(view.yaw);
        }
        view.yaw += turn;
        let keyed = Command::new(view, self.buttons);
        Command {
            forward_move: self.forward_move.unwrap_or(keyed.forward_move),
            side_move: self.side_move.unwrap_or(keyed.side_move),
            ..keyed
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    rows: Vec<Row>,
    warnings: Vec<String>,
}

/// What `--input` names: a table, or a replay, which also knows its start and cvars.
pub enum Inputs {
    Table(Script),
    Replay(Box<Replay>),
}

impl Inputs {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path, limits::TEXT_FILE_BYTES)?;
        let inputs = if bytes.starts_with(MAGIC.as_bytes()) || super::foreign::format_of(&bytes).is_some() {
            Replay::from_bytes(&bytes).map(|replay| Self::Replay(replay.into()))
        } else {
            Script::parse(&decode_text(&bytes)).map(Self::Table)
        };
        inputs.map_err(|error| error.in_file(path))
    }

    pub fn script(&self) -> Script {
        match self {
            Self::Table(script) => script.clone(),
            Self::Replay(replay) => Script::of_commands(&replay.commands),
        }
    }
}

impl Script {
    pub fn parse(text: &str) -> Result<Self> {
        let (header_line, delimiter) = find_header(text)?;
        let table = text.splitn(header_line + 1, '\n').last().unwrap_or_default();
        let mut reader = csv_reader(table, delimiter);
        let mut records = reader.records();
        let header = records.next().and_then(std::result::Result::ok).unwrap_or_default();
        let columns = Columns::find(&header, delimiter).map_err(|error| error.at_line(header_line + 1))?;
        let mut rows = Vec::new();
        let mut ticks = 0;
        for record in records {
            let record = record.map_err(unreadable)?;
            let at_its_line = |error: Error| error.at_line(header_line + line_of(&record, table));
            let row = columns.read(&record).map_err(at_its_line)?;
            ticks += row.map_or(0, |row| row.length.ticks_for_the_limit());
            if ticks.max(rows.len()) > limits::REPLAY_TICKS {
                let message = format!("the table is longer than the limit of {} ticks", limits::REPLAY_TICKS);
                return Err(at_its_line(Error::new(message)));
            }
            rows.extend(row);
        }
        Ok(Self { rows, warnings: columns.warnings(&header) })
    }

    /// Reads a table a line at a time, and hands each over as a script of its own before it waits for the next.
    /// The header is the first line that names a column. It stops once `each` gives false.
    pub(crate) fn stream(mut input: impl BufRead, mut each: impl FnMut(&Self) -> Result<bool>) -> Result<()> {
        let mut columns = None;
        let mut line_number = 0;
        loop {
            let mut bytes = Vec::new();
            (&mut input).take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes).map_err(unreadable)?;
            if bytes.is_empty() {
                return if columns.is_some() { Ok(()) } else { Err(no_header()) };
            }
            check_count(bytes.len(), LONGEST_LINE, "bytes in a line")
                .map_err(|error| error.at_line(line_number + 1))?;
            for line in decode_text(&bytes).lines() {
                line_number += 1;
                let script = Self::of_line(line, &mut columns).map_err(|error| error.at_line(line_number))?;
                if columns.is_none() && line_number >= HEADER_SEARCH {
                    return Err(no_header());
                }
                let goes_on = each(&script).map_err(|error| error.at_line(line_number))?;
                if !goes_on {
                    return Ok(());
                }
            }
        }
    }

    /// Reads a row if the columns are known. Otherwise it fills them in, if the line is a header.
    fn of_line(line: &str, known_columns: &mut Option<Columns>) -> Result<Self> {
        let cells = |delimiter| csv_reader(line, delimiter).into_records().flatten().next();
        let mut script = Self::default();
        if let Some(columns) = known_columns {
            if let Some(record) = cells(columns.delimiter)
                && let Some(row) = columns.read(&record)?
            {
                check_count(row.length.ticks_for_the_limit(), limits::REPLAY_TICKS, "ticks in a row")?;
                script.rows.push(row);
            }
        } else if let Ok((_, delimiter)) = find_header(line) {
            let header = cells(delimiter).unwrap_or_default();
            let columns = Columns::find(&header, delimiter)?;
            script.warnings = columns.warnings(&header);
            *known_columns = Some(columns);
        }
        Ok(script)
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn of_commands(commands: &[Command]) -> Self {
        let row = |command: &Command| Row {
            length: Length::Ticks(1),
            yaw: Some(command.view.yaw),
            pitch: Some(command.view.pitch),
            turn: 0.0,
            turn_rate: 0.0,
            buttons: command.buttons,
            restarts: false,
            forward_move: Some(command.forward_move),
            side_move: Some(command.side_move),
        };
        Self { rows: commands.iter().map(row).collect(), warnings: Vec::new() }
    }

    /// For each tick, a function from the view as it is, which a teleport may have turned, to the command.
    /// Seconds count at the default tick interval, and `restart` is passed over.
    pub fn ticks(&self) -> impl Iterator<Item = impl Fn(View) -> Command> + '_ {
        self.ticks_by(TickCounter::new(Rules::default().movement.tick_interval))
    }

    /// Whether another tick interval would make it another run.
    pub(crate) fn counts_in_ticks(&self) -> bool {
        self.rows.iter().any(|row| row.turn != 0.0 || matches!(row.length, Length::Ticks(2..)))
            || self.rows.iter().all(|row| matches!(row.length, Length::Ticks(_)))
    }

    /// As [`ticks`](Self::ticks), at the counter's tick interval.
    pub(crate) fn ticks_by(
        &self,
        mut counter: impl BorrowMut<TickCounter>,
    ) -> impl Iterator<Item = impl Fn(View) -> Command> {
        self.rows.iter().flat_map(move |row| row.ticks_by(counter.borrow_mut()))
    }
}

fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes())
}

/// The line of `table`, from 1, on which a record is.
fn line_of(record: &csv::StringRecord, table: &str) -> usize {
    let Some(position) = record.position() else { return 0 };
    // The reader's position is that of any blank lines before the row.
    let rest = &table.as_bytes()[position.byte() as usize..];
    let blank_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
    position.line() as usize + blank_lines
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the table cannot be read: {cause}"))
}
