//! The numbers in a row of a timer's table.

use super::sql::Row;
use std::str::FromStr;

/// What a row gives, or why it is left out.
pub type Read<T> = Result<T, String>;

impl Row<'_> {
    /// Nothing for a column that is missing or `NULL`.
    pub(super) fn stated_number<T: FromStr>(&self, column: &str) -> Read<Option<T>> {
        let text = self.get(column).unwrap_or_default().trim();
        if text.is_empty() {
            return Ok(None);
        }
        // SQLite writes a whole number as `2.0` if its column is for real ones.
        let whole = text.strip_suffix(".0").unwrap_or(text);
        whole.parse().map(Some).map_err(|_| format!("its `{column}` cannot be `{text:.40}`"))
    }

    /// A column that is missing or `NULL` counts as 0.
    pub(super) fn number<T: FromStr + Default>(&self, column: &str) -> Read<T> {
        Ok(self.stated_number(column)?.unwrap_or_default())
    }

    /// The columns `STEM_x`, `STEM_y` and `STEM_z`.
    pub(super) fn point(&self, stem: &str) -> Read<[f32; 3]> {
        let part = |axis| self.number(&format!("{stem}_{axis}"));
        Ok([part('x')?, part('y')?, part('z')?])
    }
}
