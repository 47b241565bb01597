//! The rows of a dump from MySQL or SQLite. Nothing is run: only the values of its `INSERT` statements are read.

use super::sql_tokens::{Dialect, Tokens, is_any_of};
use crate::files::{Error, Result, check_count, limits};
use std::borrow::Cow;
use std::collections::HashMap;

/// More than MySQL's usual engine allows.
const MOST_COLUMNS: usize = 1024;
/// Words with which a part of `CREATE TABLE` that is no column starts.
const CONSTRAINTS: [&str; 9] =
    ["primary", "unique", "key", "index", "constraint", "foreign", "check", "fulltext", "spatial"];
/// Words that may stand between `INSERT` and `INTO`.
const INSERT_OPTIONS: [&str; 9] =
    ["ignore", "delayed", "low_priority", "high_priority", "or", "replace", "abort", "fail", "rollback"];

/// The table that an `INSERT` fills. All of its names are in lower case.
pub struct Table<'a> {
    pub name: &'a str,
    /// Those that the rows have values for. Empty if the dump does not name them.
    columns: &'a [String],
    /// Those of its `CREATE TABLE`, if the dump has one.
    declared_columns: &'a [String],
}

impl Table<'_> {
    pub fn has_column(&self, column: &str) -> bool {
        self.columns.iter().chain(self.declared_columns).any(|name| name == column)
    }
}

pub struct Row<'a> {
    pub table: &'a Table<'a>,
    pub line: usize,
    values: &'a [Cow<'a, str>],
}

impl Row<'_> {
    /// Nothing if the row has no such column. `NULL` is empty.
    pub fn get(&self, column: &str) -> Option<&str> {
        let index = self.table.columns.iter().position(|name| name == column)?;
        Some(&self.values[index])
    }
}

/// Calls `each` with the rows of the tables that are wanted. A host's dump holds many others.
pub fn for_each_sql_row(
    text: &str,
    is_wanted: fn(&Table) -> bool,
    mut each: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader { tokens: Tokens::new(text), is_wanted, rows: 0 };
    let mut tables = HashMap::new();
    while let Some(token) = reader.tokens.take()? {
        let read = reader.statement(token, &mut tables, &mut each);
        read.map_err(|error| error.at_line(reader.tokens.line))?;
    }
    Ok(())
}

/// The columns of each table that the dump has made.
type Tables = HashMap<String, Vec<String>>;

struct Reader<'a> {
    tokens: Tokens<'a>,
    is_wanted: fn(&Table) -> bool,
    /// Of wanted tables, so far.
    rows: usize,
}

impl<'a> Reader<'a> {
    /// Reads the statement that `word` begins. The words of any other kind of statement are passed over one by one.
    fn statement(&mut self, word: &str, tables: &mut Tables, each: &mut impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let is = |known: &str| word.eq_ignore_ascii_case(known);
        // A dump from SQLite opens with one of these, which MySQL does not have.
        if is("pragma") || (is("begin") && self.tokens.take_any_of(&["transaction"])?) {
            self.tokens.dialect = Dialect::Sqlite;
        } else if is("delimiter") && self.tokens.take_any_of(&[";"])? && self.tokens.take_any_of(&[";"])? {
            // mysqldump puts its triggers and procedures between `DELIMITER ;;` and `DELIMITER ;`.
            self.tokens.skip_past("\nDELIMITER ;");
        } else if is("create") {
            self.create(tables)?;
        } else if is("insert") || is("replace") {
            while self.tokens.take_any_of(&INSERT_OPTIONS)? {}
            if self.tokens.take_any_of(&["into"])? {
                self.insert(tables, each)?;
            }
        }
        Ok(())
    }

    fn create(&mut self, tables: &mut Tables) -> Result<()> {
        while self.tokens.take_any_of(&["or", "replace", "temp", "temporary"])? {}
        if self.tokens.dialect == Dialect::Sqlite && self.tokens.take_any_of(&["trigger"])? {
            return self.skip_trigger();
        }
        if !self.tokens.take_any_of(&["table"])? {
            return Ok(());
        }
        while self.tokens.take_any_of(&["if", "not", "exists"])? {}
        let name = self.table_name()?;
        if self.tokens.take_any_of(&["("])? {
            tables.insert(name, self.columns()?);
        }
        check_count(tables.len(), limits::SQL_TABLES, "tables")
    }

    /// The `INSERT`s in a trigger's body add no rows.
    fn skip_trigger(&mut self) -> Result<()> {
        while !(self.tokens.take_in_statement()? == ";" && self.tokens.take_any_of(&["end"])?) {}
        Ok(())
    }

    /// Without the name of its database.
    fn table_name(&mut self) -> Result<String> {
        loop {
            let token = self.tokens.take_in_statement()?;
            if !self.tokens.take_any_of(&["."])? {
                return Ok(self.tokens.unquoted(token).to_lowercase());
            }
        }
    }

    /// The first word of each part of a list whose opening bracket has been taken.
    fn columns(&mut self) -> Result<Vec<String>> {
        let mut columns = Vec::new();
        let mut depth = 1;
        let mut starts_part = true;
        while depth > 0 {
            let token = self.tokens.take_in_statement()?;
            if starts_part && !is_any_of(token, &CONSTRAINTS) {
                columns.push(self.tokens.unquoted(token).to_lowercase());
                check_count(columns.len(), MOST_COLUMNS, "columns")?;
            }
            depth += depth_change(token);
            starts_part = depth == 1 && token == ",";
        }
        Ok(columns)
    }

    fn insert(&mut self, tables: &Tables, each: &mut impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let name = self.table_name()?;
        let declared_columns = tables.get(&name).map_or(&[][..], Vec::as_slice);
        let named_columns = if self.tokens.take_any_of(&["("])? { Some(self.columns()?) } else { None };
        let columns = named_columns.as_deref().unwrap_or(declared_columns);
        let table = Table { name: &name, columns, declared_columns };
        let has_values = is_any_of(self.tokens.take_in_statement()?, &["values", "value"]);
        if !(self.is_wanted)(&table) {
            return if has_values { self.skip_rows() } else { Ok(()) };
        }
        if columns.is_empty() {
            let hint = "export the table with its column names, or with its CREATE TABLE".to_owned();
            return Err(Error::new(format!("the columns of `{name}` are not named")).hint(hint));
        }
        if !has_values {
            return Err(Error::new(format!("expected VALUES and the rows of `{name}`")));
        }
        self.read_rows(&table, each)
    }

    /// They are followed only so that a dump that is cut off among them is noticed.
    fn skip_rows(&mut self) -> Result<()> {
        loop {
            let mut depth = depth_change(self.tokens.take_in_statement()?);
            while depth > 0 {
                depth += depth_change(self.tokens.take_in_statement()?);
            }
            if !self.tokens.take_any_of(&[","])? {
                return Ok(());
            }
        }
    }

    fn read_rows(&mut self, table: &Table, each: &mut impl FnMut(&Row) -> Result<()>) -> Result<()> {
        while self.tokens.take_in_statement()? == "(" {
            let line = self.tokens.line;
            let values = self.values()?;
            if values.len() != table.columns.len() {
                let values = values.len();
                let columns = table.columns.len();
                return Err(Error::new(format!("the row has {values} values for {columns} columns")));
            }
            self.rows += 1;
            check_count(self.rows, limits::SQL_ROWS, "rows")?;
            each(&Row { table, line, values: &values })?;
            if self.tokens.peek()?.is_some_and(|token| is_any_of(token, &["insert", "("])) {
                return Err(Error::new("a comma or a semicolon is missing after the row before this"));
            }
            if !self.tokens.take_any_of(&[","])? {
                return Ok(());
            }
        }
        Err(Error::new("expected a row of values in brackets"))
    }

    /// The values of a row whose opening bracket has been taken.
    fn values(&mut self) -> Result<Vec<Cow<'a, str>>> {
        let mut values = Vec::new();
        loop {
            values.push(self.value()?);
            match self.tokens.take_in_statement()? {
                "," => check_count(values.len(), MOST_COLUMNS, "values in a row")?,
                ")" => return Ok(values),
                token => return Err(Error::new(format!("expected a comma or a bracket, not `{token:.40}`"))),
            }
        }
    }

    fn value(&mut self) -> Result<Cow<'a, str>> {
        let token = self.tokens.take_in_statement()?;
        if is_any_of(token, &[",", "(", ")", ";"]) {
            return Err(Error::new(format!("expected a number, a text or NULL, not `{token}`")));
        }
        if is_any_of(token, &["null"]) {
            return Ok("".into());
        }
        if is_any_of(token, &["replace", "unistr"]) {
            return self.text_in_call();
        }
        // Bytes are written as `X'00'`, and a text may be marked with its encoding, as in `_binary 'a'`.
        let is_prefix = is_any_of(token, &["x", "b", "n"]) || token.starts_with('_');
        let token = if is_prefix { self.tokens.take_in_statement()? } else { token };
        Ok(self.tokens.unquoted(token))
    }

    /// SQLite writes a text that has a line end as `replace('a\nb','\n',char(10))`. Its marks are left in it.
    fn text_in_call(&mut self) -> Result<Cow<'a, str>> {
        let mut text = None;
        let mut depth = depth_change(self.tokens.take_in_statement()?);
        while depth > 0 {
            let token = self.tokens.take_in_statement()?;
            depth += depth_change(token);
            if text.is_none() && token.starts_with('\'') {
                text = Some(self.tokens.unquoted(token));
            }
        }
        text.ok_or_else(|| Error::new("expected a text in the brackets"))
    }
}

fn depth_change(token: &str) -> i32 {
    i32::from(token == "(") - i32::from(token == ")")
}
