//! Input tables: the CSV files that `sim` and `sweep` run, as people and spreadsheets save them.

use super::Replay;
use super::replay::MAGIC;
use crate::files::{Error, Result, check_count, decode_text, limits, read_bytes, suggestion};
use crate::movement::{Buttons, Command, View};
use crate::settings::Rules;
use std::borrow::BorrowMut;
use std::io::{BufRead, Read};
use std::path::Path;

const COLUMNS: [&str; 9] = ["ticks", "yaw", "pitch", "turn", "keys", "forwardmove", "sidemove", "seconds", "turn_rate"];
const KEYS: [(&str, Buttons); 9] = [
    ("forward", Buttons::FORWARD),
    ("back", Buttons::BACK),
    ("left", Buttons::LEFT),
    ("right", Buttons::RIGHT),
    ("jump", Buttons::JUMP),
    ("duck", Buttons::DUCK),
    ("walk", Buttons::WALK),
    ("use", Buttons::USE),
    ("stage_back", Buttons::STAGE_BACK),
];
/// A title or notes may stand above the header, within this many lines.
const HEADER_SEARCH: usize = 50;
/// In bytes, of a table that is read as it arrives.
const LONGEST_LINE: usize = 1 << 16;
const LARGEST_VALUE: f32 = 1e6;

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
struct Row {
    length: Length,
    yaw: Option<f32>,
    pitch: Option<f32>,
    /// In degrees a tick, and in degrees a second.
    turn: f32,
    turn_rate: f32,
    buttons: Buttons,
    forward_move: Option<f32>,
    side_move: Option<f32>,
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
        let (mut rows, mut ticks) = (Vec::new(), 0);
        for record in records {
            let record = record.map_err(|cause| Error::new(format!("the table cannot be read: {cause}")))?;
            // The reader's position is that of any blank lines before the row.
            let (line, byte) =
                record.position().map_or((0, 0), |position| (position.line() as usize, position.byte() as usize));
            let blank_lines = || table.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
            let row = columns.read(&record).map_err(|error| error.at_line(header_line + line + blank_lines()))?;
            ticks += row.map_or(0, |row| row.length.ticks_for_the_limit());
            if ticks.max(rows.len()) > limits::REPLAY_TICKS {
                let message = format!("the table is longer than the limit of {} ticks", limits::REPLAY_TICKS);
                return Err(Error::new(message).at_line(header_line + line + blank_lines()));
            }
            rows.extend(row);
        }
        Ok(Self { rows, warnings: columns.near_misses(&header) })
    }

    /// Reads a table a line at a time, and hands each over as a script of its own before it waits for the next.
    /// The header is the first line that names a column. It stops once `each` gives false.
    pub(crate) fn stream(mut input: impl BufRead, mut each: impl FnMut(&Self) -> Result<bool>) -> Result<()> {
        let (mut table, mut number) = (None, 0);
        loop {
            let mut bytes = Vec::new();
            let read = (&mut input).take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes);
            if read.map_err(|cause| Error::new(format!("the table cannot be read: {cause}")))? == 0 {
                return table.map(drop).ok_or_else(no_header);
            }
            check_count(bytes.len(), LONGEST_LINE, "bytes in a line").map_err(|error| error.at_line(number + 1))?;
            for line in decode_text(&bytes).lines() {
                number += 1;
                let script = Self::of_line(line, &mut table).map_err(|error| error.at_line(number))?;
                if table.is_none() && number >= HEADER_SEARCH {
                    return Err(no_header());
                }
                if !each(&script).map_err(|error| error.at_line(number))? {
                    return Ok(());
                }
            }
        }
    }

    /// `table` holds the columns and the delimiter, once a line has named them.
    fn of_line(line: &str, table: &mut Option<(Columns, u8)>) -> Result<Self> {
        let cells = |delimiter| csv_reader(line, delimiter).into_records().flatten().next();
        let mut script = Self::default();
        if let Some((columns, delimiter)) = table {
            script.rows.extend(cells(*delimiter).map_or(Ok(None), |record| columns.read(&record))?);
        } else if let Ok((_, delimiter)) = find_header(line) {
            let header = cells(delimiter).unwrap_or_default();
            let (columns, _) = table.insert((Columns::find(&header, delimiter)?, delimiter));
            script.warnings = columns.near_misses(&header);
        }
        check_count(
            script.rows.iter().map(|row| row.length.ticks_for_the_limit()).sum(),
            limits::REPLAY_TICKS,
            "ticks in a row",
        )?;
        Ok(script)
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn of_commands(commands: &[Command]) -> Self {
        let row = |command: &Command| Row {
            length: Length::Ticks(1),
            yaw: Some(command.view.yaw),
            pitch: Some(command.view.pitch),
            turn: 0.0,
            turn_rate: 0.0,
            buttons: command.buttons,
            forward_move: Some(command.forward_move),
            side_move: Some(command.side_move),
        };
        Self { rows: commands.iter().map(row).collect(), warnings: Vec::new() }
    }

    /// For each tick, a function from the view as it is, which a teleport may have turned, to the command.
    /// Seconds count at the default tick interval.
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
        self.rows.iter().flat_map(move |&row| {
            let counter = counter.borrow_mut();
            let turn = row.turn + row.turn_rate * counter.tick_interval;
            (0..counter.ticks(row.length)).map(move |tick| {
                move |view: View| {
                    let set = |angle: Option<f32>| angle.filter(|_| tick == 0);
                    let view = View {
                        pitch: set(row.pitch).unwrap_or(view.pitch),
                        yaw: set(row.yaw).unwrap_or(view.yaw) + turn,
                    };
                    let keyed = Command::new(view, row.buttons);
                    Command {
                        forward_move: row.forward_move.unwrap_or(keyed.forward_move),
                        side_move: row.side_move.unwrap_or(keyed.side_move),
                        ..keyed
                    }
                }
            })
        })
    }
}

fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes())
}

/// A cell without the quotes that a space before them leaves in it.
fn unquoted(cell: &str) -> &str {
    cell.trim_matches('"').trim()
}

/// Which of [`COLUMNS`] a header's cell names. `Turn Rate` and `forward_move` will do.
fn column_named(cell: &str) -> Option<usize> {
    let plain = |name: &str| name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    let wanted = plain(unquoted(cell.trim()));
    COLUMNS.into_iter().position(|name| plain(name) == wanted)
}

/// The line, from 0, and the delimiter that give the most known column names.
fn find_header(text: &str) -> Result<(usize, u8)> {
    let known = |line: &str, delimiter: u8| line.split(char::from(delimiter)).filter_map(column_named).count();
    let lines = text.split('\n').take(HEADER_SEARCH).enumerate();
    let candidates = lines
        .flat_map(|(number, line)| [b',', b';', b'\t'].map(|delimiter| (known(line, delimiter), number, delimiter)));
    match candidates.min_by_key(|&(count, ..)| std::cmp::Reverse(count)) {
        Some((1.., line, delimiter)) => Ok((line, delimiter)),
        _ if text.trim().is_empty() => Err(Error::new("the input file is empty")),
        _ => Err(no_header()),
    }
}

fn no_header() -> Error {
    Error::new("the input has no header row").at_line(1).hint(format!("its columns may be: {}", COLUMNS.join(", ")))
}

struct Columns {
    /// Where each of [`COLUMNS`] is.
    places: [Option<usize>; COLUMNS.len()],
    count: usize,
    decimal_commas: bool,
}

impl Columns {
    fn find(header: &csv::StringRecord, delimiter: u8) -> Result<Self> {
        let mut places = [None; COLUMNS.len()];
        for (place, cell) in header.iter().enumerate() {
            let column = column_named(cell);
            if column.is_some_and(|column| places[column].replace(place).is_some()) {
                return Err(Error::new(format!("the header has the column `{cell}` twice")));
            }
        }
        Ok(Self { places, count: header.len(), decimal_commas: delimiter != b',' })
    }

    /// Unknown columns are ignored, so one that looks meant for a column that is absent is pointed out.
    fn near_misses(&self, header: &csv::StringRecord) -> Vec<String> {
        let absent =
            || COLUMNS.into_iter().zip(self.places).filter_map(|(name, place)| place.is_none().then_some(name));
        // The output of `sim` is a fair input, and its `tick` is no slip.
        let is_output = header.iter().any(|cell| cell == "on_ground");
        let unknown = header.iter().enumerate().filter(|(place, _)| !is_output && !self.places.contains(&Some(*place)));
        let warning = |(_, cell): (usize, &str)| {
            let first_word = cell.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty())?;
            let hint = suggestion(cell, absent()).or_else(|| suggestion(first_word, absent()))?;
            Some(format!("the column `{cell}` is ignored: {hint}"))
        };
        unknown.filter_map(warning).collect()
    }

    fn read(&self, record: &csv::StringRecord) -> Result<Option<Row>> {
        // A row of empty cells is a tick with no keys, unless a `ticks` or `seconds` column would have said so.
        let has_lengths = self.places[0].or(self.places[7]).is_some();
        if record.iter().all(str::is_empty) && (has_lengths || record.len() < self.count) {
            return Ok(None);
        }
        if record.iter().skip(self.count).any(|cell| !cell.is_empty()) {
            let hint = "split keys by spaces; with decimal commas, split the columns by semicolons or tabs".to_owned();
            return Err(
                Error::new(format!("the row has {} cells, and the header {}", record.len(), self.count)).hint(hint)
            );
        }
        let cell = |column: usize| self.places[column].and_then(|place| record.get(place)).map_or("", unquoted);
        let number = |column: usize| self.number(COLUMNS[column], cell(column));
        let seconds = if cell(0).is_empty() { number(7)? } else { None };
        if let Some(seconds) = seconds.filter(|seconds| *seconds < 0.0) {
            return Err(Error::new(format!("`seconds` must be 0 or more, not `{seconds}`")));
        }
        Ok(Some(Row {
            length: seconds.map_or_else(|| read_ticks(cell(0)).map(Length::Ticks), |it| Ok(Length::Seconds(it)))?,
            yaw: number(1)?,
            pitch: number(2)?,
            turn: number(3)?.unwrap_or(0.0),
            turn_rate: number(8)?.unwrap_or(0.0),
            buttons: cell(4)
                .split_whitespace()
                .map(read_key)
                .try_fold(Buttons::NONE, |all, key| key.map(|key| all | key))?,
            forward_move: number(5)?,
            side_move: number(6)?,
        }))
    }

    fn number(&self, column: &str, cell: &str) -> Result<Option<f32>> {
        if cell.is_empty() {
            return Ok(None);
        }
        // In a comma-split table only quotes can hold a comma, and there three digits after it could be thousands.
        let is_decimal = self.decimal_commas || cell.rsplit(',').next().is_some_and(|digits| digits.len() != 3);
        let plain = cell.replace(',', if is_decimal { "." } else { "," }).replace('\u{2212}', "-");
        match plain.parse::<f32>() {
            Ok(number) if number.abs() <= LARGEST_VALUE => Ok(Some(number)),
            _ => Err(Error::new(format!(
                "`{column}` must be a number from -{LARGEST_VALUE} to {LARGEST_VALUE}, not `{cell}`"
            ))),
        }
    }
}

fn read_ticks(cell: &str) -> Result<u32> {
    // Spreadsheets add ".0" or ",00" to whole numbers. Three zeros could be thousands, and are refused.
    let whole = match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ if cell.is_empty() => "1",
        _ => cell,
    };
    whole.parse().map_err(|_| Error::new(format!("`ticks` must be a whole number in plain digits, not `{cell}`")))
}

fn read_key(word: &str) -> Result<Buttons> {
    KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, button)| button).ok_or_else(|| {
        let names = KEYS.map(|(name, _)| name);
        Error::new(format!("unknown key `{word}`"))
            .hint(suggestion(word, names).or_else(|| Some(format!("the keys are: {}", names.join(" ")))))
    })
}
