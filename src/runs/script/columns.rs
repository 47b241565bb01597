//! The columns of an input table: finding its header, and reading a row's cells by it.

use super::{Length, Row};
use crate::files::{Error, Result, suggestion};
use crate::movement::Buttons;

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
pub(super) const HEADER_SEARCH: usize = 50;
const LARGEST_VALUE: f32 = 1e6;

/// The columns, in the order of their names in [`COLUMNS`].
#[derive(Clone, Copy)]
enum Column {
    Ticks,
    Yaw,
    Pitch,
    Turn,
    Keys,
    ForwardMove,
    SideMove,
    Seconds,
    TurnRate,
}

/// A cell without the quotes that a space before them leaves in it.
fn unquoted(cell: &str) -> &str {
    cell.trim_matches('"').trim()
}

/// The index in [`COLUMNS`] of the column that a header's cell names. `Turn Rate` and `forward_move` will do.
fn column_named(cell: &str) -> Option<usize> {
    let plain = |name: &str| name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    let wanted = plain(unquoted(cell.trim()));
    COLUMNS.into_iter().position(|name| plain(name) == wanted)
}

/// The line, from 0, and the delimiter that give the most known column names.
pub(super) fn find_header(text: &str) -> Result<(usize, u8)> {
    let mut best = None;
    let mut most_names = 0;
    for (number, line) in text.split('\n').take(HEADER_SEARCH).enumerate() {
        for delimiter in *b",;\t" {
            let names = line.split(char::from(delimiter)).filter_map(column_named).count();
            if names > most_names {
                most_names = names;
                best = Some((number, delimiter));
            }
        }
    }
    match best {
        Some(header) => Ok(header),
        None if text.trim().is_empty() => Err(Error::new("the input file is empty")),
        None => Err(no_header()),
    }
}

pub(super) fn no_header() -> Error {
    Error::new("the input has no header row").at_line(1).hint(format!("its columns may be: {}", COLUMNS.join(", ")))
}

/// What a table's header says.
pub(super) struct Columns {
    /// Where each of [`COLUMNS`] is.
    places: [Option<usize>; COLUMNS.len()],
    /// The number of the header's cells, known or not.
    count: usize,
    pub delimiter: u8,
}

impl Columns {
    pub fn find(header: &csv::StringRecord, delimiter: u8) -> Result<Self> {
        let mut places: [Option<usize>; COLUMNS.len()] = [None; COLUMNS.len()];
        for (place, cell) in header.iter().enumerate() {
            let Some(column) = column_named(cell) else { continue };
            if places[column].is_some() {
                return Err(Error::new(format!("the header has the column `{cell}` twice")));
            }
            places[column] = Some(place);
        }
        Ok(Self { places, count: header.len(), delimiter })
    }

    /// Unknown columns are ignored, so one that looks meant for a column that is absent is pointed out.
    pub fn near_misses(&self, header: &csv::StringRecord) -> Vec<String> {
        // The output of `sim` is a fair input, and its `tick` is no slip.
        if header.iter().any(|cell| cell == "on_ground") {
            return Vec::new();
        }
        let absent = || COLUMNS.into_iter().zip(self.places).filter(|(_, place)| place.is_none()).map(|(name, _)| name);
        let mut warnings = Vec::new();
        for (place, cell) in header.iter().enumerate() {
            if self.places.contains(&Some(place)) {
                continue;
            }
            let mut words = cell.split(|letter: char| !letter.is_alphabetic());
            let Some(first_word) = words.find(|word| !word.is_empty()) else { continue };
            if let Some(hint) = suggestion(cell, absent()).or_else(|| suggestion(first_word, absent())) {
                warnings.push(format!("the column `{cell}` is ignored: {hint}"));
            }
        }
        warnings
    }

    /// Nothing for a blank line.
    pub fn read(&self, record: &csv::StringRecord) -> Result<Option<Row>> {
        // A row of empty cells is a tick with no keys, unless a `ticks` or `seconds` column would have said so.
        let has_lengths = self.place_of(Column::Ticks).is_some() || self.place_of(Column::Seconds).is_some();
        if record.iter().all(str::is_empty) && (has_lengths || record.len() < self.count) {
            return Ok(None);
        }
        if record.iter().skip(self.count).any(|cell| !cell.is_empty()) {
            let message = format!("the row has {} cells, and the header {}", record.len(), self.count);
            let hint = "split keys by spaces; with decimal commas, split the columns by semicolons or tabs".to_owned();
            return Err(Error::new(message).hint(hint));
        }
        Ok(Some(Row {
            length: self.length(record)?,
            yaw: self.number(record, Column::Yaw)?,
            pitch: self.number(record, Column::Pitch)?,
            turn: self.number(record, Column::Turn)?.unwrap_or(0.0),
            turn_rate: self.number(record, Column::TurnRate)?.unwrap_or(0.0),
            buttons: read_keys(self.cell(record, Column::Keys))?,
            forward_move: self.number(record, Column::ForwardMove)?,
            side_move: self.number(record, Column::SideMove)?,
        }))
    }

    fn place_of(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    /// Empty if the table or the row lacks the column.
    fn cell<'a>(&self, record: &'a csv::StringRecord, column: Column) -> &'a str {
        self.place_of(column).and_then(|place| record.get(place)).map_or("", unquoted)
    }

    /// `ticks` wins over `seconds`, and a row with neither lasts one tick.
    fn length(&self, record: &csv::StringRecord) -> Result<Length> {
        let ticks = self.cell(record, Column::Ticks);
        if ticks.is_empty()
            && let Some(seconds) = self.number(record, Column::Seconds)?
        {
            if seconds < 0.0 {
                return Err(Error::new(format!("`seconds` must be 0 or more, not `{seconds}`")));
            }
            return Ok(Length::Seconds(seconds));
        }
        read_ticks(ticks).map(Length::Ticks)
    }

    fn number(&self, record: &csv::StringRecord, column: Column) -> Result<Option<f32>> {
        let name = COLUMNS[column as usize];
        let cell = self.cell(record, column);
        if cell.is_empty() {
            return Ok(None);
        }
        // In a comma-split table only quotes can hold a comma, and there three digits after it could be thousands.
        let is_decimal = self.delimiter != b',' || cell.rsplit(',').next().is_some_and(|digits| digits.len() != 3);
        let plain = cell.replace(',', if is_decimal { "." } else { "," }).replace('\u{2212}', "-");
        match plain.parse::<f32>() {
            Ok(number) if number.abs() <= LARGEST_VALUE => Ok(Some(number)),
            _ => Err(Error::new(format!(
                "`{name}` must be a number from -{LARGEST_VALUE} to {LARGEST_VALUE}, not `{cell}`"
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

fn read_keys(cell: &str) -> Result<Buttons> {
    let mut buttons = Buttons::NONE;
    for word in cell.split_whitespace() {
        buttons |= read_key(word)?;
    }
    Ok(buttons)
}

fn read_key(word: &str) -> Result<Buttons> {
    if let Some(&(_, button)) = KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        return Ok(button);
    }
    let names = KEYS.map(|(name, _)| name);
    let hint = suggestion(word, names).unwrap_or_else(|| format!("the keys are: {}", names.join(" ")));
    Err(Error::new(format!("unknown key `{word}`")).hint(hint))
}
