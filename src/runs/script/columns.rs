//! The columns of an input table: finding its header, and reading a row's cells by it.

use super::{Length, OUTPUT_HEADER, Row};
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
/// Among the keys, though it is no button: it begins the simulation again.
const RESTART: &str = "restart";
/// Columns for the table's author, which are ignored without a warning.
const NOTE_COLUMNS: [&str; 4] = ["note", "notes", "comment", "comments"];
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

    /// Points out the columns that nothing acts on.
    pub fn warnings(&self, header: &csv::StringRecord) -> Vec<String> {
        // The output of `sim` is a fair input, and its `tick` is no slip.
        let is_from_sim = header.iter().any(|cell| cell == "on_ground");
        let mut warnings = Vec::new();
        let mut unknown_names = Vec::new();
        for (place, cell) in header.iter().enumerate() {
            let name = unquoted(cell);
            let is_note = NOTE_COLUMNS.iter().any(|note| name.eq_ignore_ascii_case(note));
            let is_output = is_from_sim && OUTPUT_HEADER.split(',').any(|output| output == name);
            if self.places.contains(&Some(place)) || name.is_empty() || is_note || is_output {
                continue;
            }
            match self.hint_for(name) {
                Some(hint) => warnings.push(format!("the column `{name}` is ignored: {hint}")),
                None => unknown_names.push(format!("`{name}`")),
            }
        }
        match unknown_names.as_slice() {
            [] => {}
            [name] => warnings.push(format!("the column {name} is ignored")),
            names => warnings.push(format!("the columns {} are ignored", names.join(", "))),
        }
        warnings
    }

    /// What an unknown column may be meant for: a key, or a column that the table lacks.
    fn hint_for(&self, name: &str) -> Option<String> {
        let key = if name.eq_ignore_ascii_case("reset") { RESTART } else { name };
        if let Some(key) = key_names().into_iter().find(|known| known.eq_ignore_ascii_case(key)) {
            return Some(format!("write `{key}` in the column `keys`"));
        }
        let absent = || COLUMNS.into_iter().zip(self.places).filter(|(_, place)| place.is_none()).map(|(name, _)| name);
        let first_word = name.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty())?;
        suggestion(name, absent()).or_else(|| suggestion(first_word, absent()))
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
        let keys = self.cell(record, Column::Keys);
        Ok(Some(Row {
            length: self.length(record)?,
            yaw: self.number(record, Column::Yaw)?,
            pitch: self.number(record, Column::Pitch)?,
            turn: self.number(record, Column::Turn)?.unwrap_or(0.0),
            turn_rate: self.number(record, Column::TurnRate)?.unwrap_or(0.0),
            buttons: read_buttons(keys)?,
            restarts: keys.split_whitespace().any(is_restart),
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
    if cell.is_empty() {
        return Ok(1);
    }
    let not_whole = || Error::new(format!("`ticks` must be a whole number in plain digits, not `{cell}`"));
    // Numerical libraries write 10 as 1.0e+01.
    if cell.contains(['e', 'E']) {
        let number: f64 = cell.replace(',', ".").parse().map_err(|_| not_whole())?;
        let ticks = number as u32;
        return if f64::from(ticks) == number { Ok(ticks) } else { Err(not_whole()) };
    }
    // Spreadsheets add ".0" or ",00" to whole numbers. Three zeros could be thousands, and are refused.
    let digits = match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    digits.parse().map_err(|_| not_whole())
}

fn is_restart(word: &str) -> bool {
    word.eq_ignore_ascii_case(RESTART)
}

fn key_names() -> Vec<&'static str> {
    KEYS.iter().map(|&(name, _)| name).chain([RESTART]).collect()
}

fn read_buttons(cell: &str) -> Result<Buttons> {
    let mut buttons = Buttons::NONE;
    for word in cell.split_whitespace() {
        if !is_restart(word) {
            buttons |= read_key(word)?;
        }
    }
    Ok(buttons)
}

fn read_key(word: &str) -> Result<Buttons> {
    if let Some(&(_, button)) = KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        return Ok(button);
    }
    let names = key_names();
    let hint = suggestion(word, names.iter().copied()).unwrap_or_else(|| format!("the keys are: {}", names.join(" ")));
    Err(Error::new(format!("unknown key `{word}`")).hint(hint))
}
