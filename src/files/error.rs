//! The one error type: what went wrong, where, and what to do.

use std::fmt;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the user's input or surroundings, worded for the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    message: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    column: Option<usize>,
    hint: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, line: None, column: None, hint: None }
    }

    /// An operating system error met while trying to `verb` a file.
    pub(crate) fn io(verb: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::new(format!("cannot {verb} the file: {cause}")).in_file(path)
    }

    /// Names the file, unless a deeper call already named one.
    pub(crate) fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }

    /// Names the line, counted from 1, unless a deeper call already named a place.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    pub(crate) fn at(mut self, (line, column): (usize, usize)) -> Self {
        if self.line.is_none() {
            self.line = Some(line);
            self.column = Some(column);
        }
        self
    }

    /// The file, line and message in one line, for a list of warnings.
    pub(crate) fn in_one_line(&self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let file = self.file.as_ref().map(|file| format!("{}{line}: ", file.display())).unwrap_or_default();
        file + &self.message
    }

    /// Says what the fault was part of, before its own words.
    pub(crate) fn within(mut self, what: &str) -> Self {
        self.message = format!("{what}: {}", self.message);
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.hint = hint.into();
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.message)?;
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "\n  {}:{line}", file.display())?,
            (Some(file), None) => write!(f, "\n  {}", file.display())?,
            (None, Some(line)) => write!(f, "\n  line {line}")?,
            (None, None) => {}
        }
        if let Some(column) = self.column {
            write!(f, ":{column}")?;
        }
        if let Some(hint) = &self.hint {
            write!(f, "\n  {hint}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// "did you mean …?" for the known name closest to a mistyped one, if any is close.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST_NAME: usize = 128;
    const CLOSE_ENOUGH: f64 = 0.6;
    let typed: String = typed.to_lowercase().chars().take(LONGEST_NAME).collect();
    known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= CLOSE_ENOUGH)
        .max_by(|(first, _), (second, _)| first.total_cmp(second))
        .map(|(_, name)| format!("did you mean `{name}`?"))
}

/// Refuses a count that is past its limit.
pub fn check_count(count: usize, limit: usize, things: &str) -> Result<()> {
    if count > limit { Err(Error::new(format!("there are more {things} than the limit of {limit}"))) } else { Ok(()) }
}
