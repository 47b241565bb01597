//! A map's text in a form that does not depend on the code page that it was read in.

use std::collections::HashMap;

/// What stands between the words of a key, an output or a zone. No code page uses these as half of a letter.
const SEPARATORS: [char; 5] = [' ', ',', ':', '"', '*'];

/// All that a map does with a name is compare it with others. So a word outside ASCII is given a number, which it
/// keeps wherever it comes again.
#[derive(Default)]
pub(super) struct PortableText {
    numbers: HashMap<String, usize>,
}

impl PortableText {
    pub fn of(&mut self, text: &str) -> String {
        let mut portable = String::with_capacity(text.len());
        for piece in text.to_lowercase().split_inclusive(SEPARATORS) {
            let word = piece.trim_end_matches(SEPARATORS);
            if word.is_ascii() {
                portable.push_str(piece);
                continue;
            }
            let next = self.numbers.len();
            let number = *self.numbers.entry(word.to_owned()).or_insert(next);
            // The mark is outside ASCII too, so no plain word can be taken for a numbered one.
            portable.push_str(&format!("№{number}{}", &piece[word.len()..]));
        }
        portable
    }
}
