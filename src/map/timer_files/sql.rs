//! The rows of a SQL dump. Nothing is run: only the values of its `INSERT` statements are read.

use crate::files::{Error, Result, check_count, limits};
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// A comment, a text or name in quotes, a number, a word, or any other sign.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"--.*|#.*|/\*(?s:.)*?\*/";
    let quoted = r#"'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"|`[^`]*`"#;
    let bare = r"-?[0-9.]+(?:[eE][-+]?[0-9]+)?|[A-Za-z_][A-Za-z_0-9]*|/\*|[^ \t\n]";
    Regex::new(&[comment, quoted, bare].join("|")).expect("the pattern is valid")
});

const MOST_COLUMNS: usize = 256;
/// Words with which a part of `CREATE TABLE` that is no column starts.
const CONSTRAINTS: [&str; 7] = ["primary", "unique", "key", "index", "constraint", "foreign", "check"];

pub struct Row<'a> {
    pub line: usize,
    /// In lower case.
    columns: &'a [String],
    values: Vec<String>,
}

impl Row<'_> {
    /// Nothing if the table has no such column. `NULL` is empty.
    pub fn get(&self, column: &str) -> Option<&str> {
        self.columns.iter().position(|name| name == column).map(|index| self.values[index].as_str())
    }
}

pub fn for_each_sql_row(text: &str, mut each: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    if text.len() as u64 > limits::LIST_BYTES {
        return Err(Error::new(format!("the SQL file is larger than the limit of {} MiB", limits::LIST_BYTES >> 20)));
    }
    let mut reader = Reader { text, at: 0, line: 1, tables: HashMap::new() };
    while let Some(token) = reader.next()? {
        let read = match token.to_ascii_lowercase().as_str() {
            "create" => reader.create_table(),
            "insert" | "replace" => reader.insert(&mut each),
            _ => Ok(()),
        };
        read.map_err(|error| error.at_line(reader.line))?;
    }
    Ok(())
}

/// A token without its quotes and escapes. Nothing for a sign.
fn content(token: &str) -> Option<String> {
    let first = token.chars().next()?;
    if !matches!(first, '\'' | '"' | '`') {
        return token.contains(|letter: char| letter.is_ascii_alphanumeric()).then(|| token.to_owned());
    }
    let mut letters = token[1..token.len() - 1].chars();
    let unescaped = || letters.next().and_then(|it| if it == '\\' || it == first { letters.next() } else { Some(it) });
    Some(std::iter::from_fn(unescaped).collect())
}

fn name(token: &str) -> Option<String> {
    content(token).map(|name| name.to_lowercase())
}

struct Reader<'a> {
    text: &'a str,
    /// The place and the line at which the last token ended.
    at: usize,
    line: usize,
    /// The columns of each table that the dump has made.
    tables: HashMap<String, Vec<String>>,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Option<&'a str>> {
        while let Some(found) = TOKEN.find_at(self.text, self.at) {
            self.line += self.text[self.at..found.end()].matches('\n').count();
            self.at = found.end();
            match found.as_str() {
                "'" | "\"" | "`" | "/*" => {
                    return Err(Error::new("the SQL is cut off inside a quote or a comment").at_line(self.line));
                }
                comment if ["--", "#", "/*"].iter().any(|start| comment.starts_with(start)) => {}
                token => return Ok(Some(token)),
            }
        }
        Ok(None)
    }

    fn next_in_statement(&mut self) -> Result<&'a str> {
        self.next()?.ok_or_else(|| Error::new("the SQL is cut off inside a statement"))
    }

    /// Reads up to a bracket, `VALUES` or the statement's end. Gives the last name before it, and whether it is a bracket.
    fn table_name(&mut self) -> Result<(String, bool)> {
        let mut table = String::new();
        loop {
            match self.next_in_statement()? {
                "(" => return Ok((table, true)),
                token if token == ";" || token.eq_ignore_ascii_case("values") => return Ok((table, false)),
                token => table = name(token).unwrap_or(table),
            }
        }
    }

    /// The first word of each part of a list whose opening bracket has been taken.
    fn columns(&mut self) -> Result<Vec<String>> {
        let (mut columns, mut depth, mut starts_part) = (Vec::new(), 1, true);
        while depth > 0 {
            let token = self.next_in_statement()?;
            if starts_part && !CONSTRAINTS.iter().any(|word| word.eq_ignore_ascii_case(token)) {
                columns.extend(name(token));
                check_count(columns.len(), MOST_COLUMNS, "columns")?;
            }
            depth += i32::from(token == "(") - i32::from(token == ")");
            starts_part = depth == 1 && token == ",";
        }
        Ok(columns)
    }

    fn create_table(&mut self) -> Result<()> {
        if let (table, true) = self.table_name()? {
            let columns = self.columns()?;
            self.tables.entry(table).or_insert(columns);
        }
        Ok(())
    }

    fn insert(&mut self, each: &mut impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let (table, names_columns) = self.table_name()?;
        let named = names_columns.then(|| self.columns().and_then(|columns| self.table_name().map(|_| columns)));
        let columns = named.transpose()?.or_else(|| self.tables.get(&table).cloned()).ok_or_else(|| {
            Error::new(format!("the columns of `{table}` are not named"))
                .hint("export the table with its column names, or with its CREATE TABLE".to_owned())
        })?;
        while self.next_in_statement()? == "(" {
            let (line, values) = (self.line, self.values()?);
            if values.len() != columns.len() {
                return Err(Error::new(format!("the row has {} values for {} columns", values.len(), columns.len())));
            }
            each(&Row { line, columns: &columns, values })?;
            match self.next()? {
                Some(",") => {}
                Some(token) if token.eq_ignore_ascii_case("insert") || token == "(" => {
                    return Err(Error::new("a comma or a semicolon is missing after the row before this"));
                }
                _ => return Ok(()),
            }
        }
        Err(Error::new("expected a row of values in brackets"))
    }

    fn values(&mut self) -> Result<Vec<String>> {
        let mut values = Vec::new();
        loop {
            let token = self.next_in_statement()?;
            let value = if token.eq_ignore_ascii_case("null") { Some(String::new()) } else { content(token) };
            values.push(value.ok_or_else(|| Error::new(format!("expected a number, a text or NULL, not `{token}`")))?);
            match self.next_in_statement()? {
                "," => check_count(values.len(), MOST_COLUMNS, "values in a row")?,
                ")" => return Ok(values),
                token => return Err(Error::new(format!("expected a comma or a bracket, not `{token:.40}`"))),
            }
        }
    }
}
