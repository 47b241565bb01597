//! Names the typing slip for which RON was refused. The parser's own message tells only what it expected there.

use super::{Error, line_and_column};
use regex::{Captures, Regex};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

const CURLY_QUOTES: [char; 9] = ['“', '”', '„', '‘', '’', '‚', '«', '»', '″'];

/// A comment, a raw text, or a text, which may lack its end.
static COMMENT_OR_TEXT: LazyLock<Regex> =
    LazyLock::new(|| regex(r##"(?s)//[^\n]*|/\*.*?\*/|\br"[^"]*"|\br#+".*?"#+|"(?:[^"\\]|\\.)*"?"##));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?s)\\(?:[\\"'nrt0]|x[0-9a-fA-F]{2}|u\{|(.))"#));

/// A pattern for the code outside texts and comments, whose first group is the slip, and what to say of it.
struct Slip {
    pattern: &'static str,
    /// `{}` stands for the slip.
    message: &'static str,
    /// Otherwise it can also be sound RON, and is blamed only on a line that was refused.
    is_always_wrong: bool,
}

const fn always(pattern: &'static str, message: &'static str) -> Slip {
    Slip { pattern, message, is_always_wrong: true }
}

const fn where_refused(pattern: &'static str, message: &'static str) -> Slip {
    Slip { pattern, message, is_always_wrong: false }
}

const DECIMAL_COMMA: &str = "`{}` has a decimal comma or a thousands separator: write numbers as 2.5 and 3500";

const SLIPS: [Slip; 17] = [
    always("([“”„‘’‚«»″])", "`{}` is a curly quote: write text in straight quotes, \"like this\""),
    always(r"([0-9]+'[0-9]{3})", "`{}` has a thousands separator: write numbers as 3500"),
    always("(['`])", "{} is a single quote: write text in double quotes, \"like this\""),
    always(r":\s*(-?[0-9][0-9.]*,[0-9][0-9.]*)", DECIMAL_COMMA),
    always("([−–—‐‑])", "`{}` is a typographic dash: write a minus as `-`"),
    always(
        r"(\b[0-9][0-9.]*[ \u{a0}\u{202f}]-?[0-9][0-9.]*)",
        "`{}` has a space in it: put a comma between two numbers, and nothing within one",
    ),
    always(
        r"([\u{a0}\u{2000}-\u{200d}\u{202f}\u{2060}\u{3000}\u{feff}])",
        "here is a non-breaking or invisible space, as in text that was pasted: type an ordinary one",
    ),
    always(r"([\u{ff01}-\u{ff5e}、。])", "`{}` is a full-width character: type the plain one"),
    always("(=)", "`=` cannot give a value: write `name: value`"),
    always("(;)", "`;` cannot end a value: write a comma"),
    always(r"(#)(?:[^!]|$)", "`#` means nothing here: a comment starts with `//`, and a colour is three numbers"),
    always(r"(,\s*,)", "there are two commas in a row"),
    always("([°%])", "`{}` is a unit: write the number alone"),
    // Among numbers that have a space after each comma, or as the fourth of three.
    where_refused(r"(?:, (-?[0-9]+,[0-9]+)|(-?[0-9]+,[0-9]+), -?[0-9])", DECIMAL_COMMA),
    where_refused(r"(\((?:-?[0-9]+,){3,}-?[0-9]+\))", DECIMAL_COMMA),
    where_refused(r"\b([0-9][0-9.]* ?[a-df-zA-DF-Z][a-zA-Z/]*)\s*[,)\n]", "`{}` has a unit: write the number alone"),
    where_refused(r":\s*(True|False|TRUE|FALSE|(?i:yes|no|on|off))\b", "`{}` is no flag: write `true` or `false`"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| SLIPS.iter().map(|slip| regex(slip.pattern)).collect());

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

struct Found {
    offset: usize,
    message: String,
}

/// The first slip in a text that was refused at `refused_lines`, which count from 1.
pub(super) fn first_slip(text: &str, refused_lines: RangeInclusive<usize>) -> Option<Error> {
    let code = COMMENT_OR_TEXT.replace_all(text, blanked);
    let start_of = |line: usize| text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum::<usize>();
    let refused = start_of(*refused_lines.start())..start_of(refused_lines.end() + 1);
    let in_code = SLIPS.iter().zip(PATTERNS.iter()).filter_map(|(slip, pattern)| {
        let searched = if slip.is_always_wrong { 0..code.len() } else { refused.clone() };
        let groups = pattern.captures(&code[searched.clone()])?;
        let typed = groups.iter().skip(1).flatten().next()?;
        let message = slip.message.replace("{}", &format!("{:.40}", typed.as_str()));
        Some(Found { offset: searched.start + typed.start(), message })
    });
    let mut texts = COMMENT_OR_TEXT.find_iter(text).filter(|found| found.as_str().starts_with('"'));
    let in_text = texts.find_map(|quoted| slip_in_text(text, quoted));
    let first = in_code.chain(in_text).min_by_key(|found| found.offset)?;
    Some(Error::new(first.message).at(line_and_column(text, first.offset)))
}

/// As many bytes of filler, so that places stay as they are.
fn blanked(found: &Captures) -> String {
    let filler = if found[0].starts_with('/') { " " } else { "_" };
    filler.repeat(found[0].len())
}

fn slip_in_text(text: &str, quoted: regex::Match) -> Option<Found> {
    let found = |at: usize, message: &str| Some(Found { offset: quoted.start() + at, message: message.to_owned() });
    let inside = quoted.as_str();
    let is_closed = inside.len() > 1 && inside.ends_with('"');
    // Where a text runs on, the quote that seems to end it opens the next one, whose first letter follows at once.
    let runs_on = text[quoted.end()..].starts_with(|next: char| next.is_alphanumeric() || "+-!*".contains(next));
    if !is_closed || runs_on {
        let first_line = inside.lines().next().unwrap_or_default();
        if let Some(at) = first_line.rfind(CURLY_QUOTES) {
            return found(at, "this text ends with a curly quote: write a straight one, \"like this\"");
        }
        if is_closed && !inside.contains('\n') {
            return found(
                inside.len() - 1,
                "a quote is missing before this one, or one inside a text needs a backslash",
            );
        }
        return found(0, "this text has no closing quote");
    }
    let stray = ESCAPE.captures_iter(inside).find_map(|escape| escape.get(1))?;
    found(stray.start() - 1, "a backslash in a text starts an escape: write a path with `/`, or with `\\\\`")
}
