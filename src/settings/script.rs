//! Splits text into commands and words as Source's console does.

/// One command: its name and then its arguments.
pub(super) struct Statement<'a> {
    pub line: usize,
    pub words: Vec<&'a str>,
}

/// Lines and semicolons end a command, `//` starts a comment, and quotes hold against all but a line's end.
pub(super) fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    for (index, mut rest) in text.lines().enumerate() {
        while !rest.is_empty() {
            let words = take_words(&mut rest);
            if !words.is_empty() {
                statements.push(Statement { line: index + 1, words });
            }
        }
    }
    statements
}

fn take_words<'a>(rest: &mut &'a str) -> Vec<&'a str> {
    let mut words = Vec::new();
    loop {
        let text = rest.trim_start();
        if text.is_empty() || text.starts_with("//") {
            *rest = "";
            return words;
        }
        if let Some(after) = text.strip_prefix(';') {
            *rest = after;
            return words;
        }
        let (word, after) = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => text.split_at(word_length(text)),
        };
        words.push(word);
        *rest = after;
    }
}

fn word_length(text: &str) -> usize {
    let ends = |&(at, letter): &(usize, char)| {
        letter.is_whitespace() || matches!(letter, ';' | '"') || text[at..].starts_with("//")
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// The same commands in one line, without their comments, for text that is pasted into the console.
pub fn in_one_line(text: &str) -> String {
    let quoted = |word: &&str| {
        if word.is_empty() || word_length(word) < word.len() { format!("\"{word}\"") } else { (*word).to_owned() }
    };
    let written = |statement: &Statement<'_>| statement.words.iter().map(quoted).collect::<Vec<_>>().join(" ");
    statements(text).iter().map(written).collect::<Vec<_>>().join("; ")
}
