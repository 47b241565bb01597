//! Valve's KeyValues text, in which source maps, materials, entity lists and server fixes are written.

use crate::collision::Vec3;
use crate::files::{Error, Result, limits};

/// Parsed text. The nodes lie in one list in file order, so that a large map costs one allocation.
pub struct Document<'a> {
    text: &'a str,
    records: Vec<Record>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

struct Record {
    key: Span,
    /// A block has none.
    value: Option<Span>,
    line: u32,
    /// The index of the first record that is not inside this one.
    next: u32,
}

/// A key with its value, or a block with its name.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        match Self::read(text)? {
            (document, None) => Ok(document),
            (_, Some(fault)) => Err(fault),
        }
    }

    /// Keeps what comes before a stray or missing brace, as the engine does with a material.
    pub fn parse_leniently(text: &'a str) -> Result<Self> {
        Self::read(text).map(|(document, _)| document)
    }

    /// The block that holds the whole file.
    pub fn root(&self) -> Node<'_> {
        Node { document: self, index: 0 }
    }

    fn read(text: &'a str) -> Result<(Self, Option<Error>)> {
        if text.len() as u64 > limits::TEXT_FILE_BYTES {
            return Err(Error::new(format!("the text is over the limit of {} MiB", limits::TEXT_FILE_BYTES >> 20)));
        }
        let mut document = Self { text, records: vec![Record { key: Span::default(), value: None, line: 1, next: 0 }] };
        let mut lexer =
            Lexer { text: text.as_bytes(), at: 0, line: 1, first_long_quote: None, failed_condition: false };
        let mut open = Vec::new();
        let fault = loop {
            match document.read_node(&mut lexer, &mut open) {
                Ok(true) => {}
                Ok(false) => break None,
                Err(fault) => break Some(fault),
            }
            if open.len() > limits::NESTING {
                let message = format!("blocks are nested deeper than the limit of {}", limits::NESTING);
                return Err(Error::new(message).at_line(lexer.line as usize));
            }
            if document.records.len() >= limits::KEYS_PER_FILE {
                return Err(Error::new(format!("there are more keys than the limit of {}", limits::KEYS_PER_FILE)));
            }
        };
        for block in open.into_iter().chain([0]) {
            document.records[block].next = document.records.len() as u32;
        }
        let suspect = lexer.first_long_quote.map(|line| format!("is a quote missing on line {line}?"));
        Ok((document, fault.map(|fault| fault.hint(suspect))))
    }

    /// Reads a pair, or the start or end of a block. False at the end of the text.
    fn read_node(&mut self, lexer: &mut Lexer, open: &mut Vec<usize>) -> Result<bool> {
        let token = lexer.next()?;
        // What a platform condition rules out loses its key, so that nothing finds it.
        if lexer.take_failure()
            && let Some(pair) = self.records.last_mut()
            && pair.value.is_some()
        {
            pair.key = Span::default();
        }
        let line = lexer.line;
        let fault = |message: String| Err(Error::new(message).at_line(line as usize));
        let (key, value) = match (token, open.last()) {
            (Token::End, None) => return Ok(false),
            (Token::End, Some(&block)) => {
                let Record { key, line, .. } = self.records[block];
                return fault(format!("the file is cut off inside the `{}` block of line {line}", self.excerpt(key)));
            }
            (Token::Close, None) => return fault("this `}` closes no block".into()),
            (Token::Close, Some(&block)) => {
                self.records[block].next = self.records.len() as u32;
                open.pop();
                return Ok(true);
            }
            (Token::Open, _) => (Span::default(), None),
            (Token::Word(key), _) => match lexer.next()? {
                Token::Open => (key, None),
                Token::Word(value) => (key, Some(value)),
                Token::Close => return fault(format!("`{}` has no value", self.excerpt(key))),
                Token::End => return fault(format!("the file is cut off after `{}`", self.excerpt(key))),
            },
        };
        let key = if lexer.take_failure() { Span::default() } else { key };
        if value.is_none() {
            open.push(self.records.len());
        }
        self.records.push(Record { key, value, line, next: self.records.len() as u32 + 1 });
        Ok(true)
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.start as usize..span.end as usize]
    }

    fn excerpt(&self, span: Span) -> String {
        const LONGEST: usize = 40;
        self.slice(span).chars().take_while(|letter| !letter.is_control()).take(LONGEST).collect()
    }
}

impl<'a> Node<'a> {
    fn record(self) -> &'a Record {
        &self.document.records[self.index]
    }

    pub fn key(self) -> &'a str {
        self.document.slice(self.record().key).trim()
    }

    /// Nothing for a block.
    pub fn value(self) -> Option<&'a str> {
        self.record().value.map(|value| self.document.slice(value))
    }

    pub fn line(self) -> usize {
        self.record().line as usize
    }

    pub fn is(self, key: &str) -> bool {
        self.key().eq_ignore_ascii_case(key)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let at =
            move |index: usize| if index < self.record().next as usize { Some(Self { index, ..self }) } else { None };
        std::iter::successors(at(self.index + 1), move |child| at(child.record().next as usize))
    }

    pub fn pairs(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.children().filter_map(|child| Some((child.key(), child.value()?)))
    }

    /// The first value of a key, found in any letter case.
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.children().filter(|child| child.is(key)).find_map(Self::value).map(str::trim)
    }

    pub fn blocks(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.value().is_none() && child.is(name))
    }

    pub fn block(self, name: &'a str) -> Option<Self> {
        self.blocks(name).next()
    }
}

enum Token {
    Word(Span),
    Open,
    Close,
    End,
}

struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    line: u32,
    /// A quote may span lines, but the first that does is the likely cause of a later fault.
    first_long_quote: Option<u32>,
    /// Whether a platform condition that does not hold came before the last token.
    failed_condition: bool,
}

impl Lexer<'_> {
    fn next(&mut self) -> Result<Token> {
        loop {
            let rest = &self.text[self.at..];
            match rest {
                [] => return Ok(Token::End),
                [byte @ ..=b' ', ..] => {
                    self.line += u32::from(*byte == b'\n');
                    self.at += 1;
                }
                [b'/', b'/', ..] => drop(self.take_until(|byte| byte == b'\n')),
                [b'[', b'$' | b'!', ..] => {
                    let Span { start, end } = self.take_bracketed();
                    self.failed_condition = !holds_on_windows(&self.text[start as usize..end as usize]);
                }
                [b'[', ..] => return Ok(Token::Word(self.take_bracketed())),
                [brace @ (b'{' | b'}'), ..] => {
                    self.at += 1;
                    return Ok(if *brace == b'{' { Token::Open } else { Token::Close });
                }
                [b'"', ..] => return self.take_quoted().map(Token::Word),
                _ => return Ok(Token::Word(self.take_until(|byte| matches!(byte, 0..=b' ' | b'"' | b'{' | b'}')))),
            }
        }
    }

    fn take_failure(&mut self) -> bool {
        std::mem::take(&mut self.failed_condition)
    }

    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        let rest = &self.text[self.at..];
        self.at += rest.iter().position(|&byte| stops(byte)).unwrap_or(rest.len());
        Span { start: start as u32, end: self.at as u32 }
    }

    fn take_bracketed(&mut self) -> Span {
        let span = self.take_until(|byte| matches!(byte, b']' | b'\n'));
        self.at += usize::from(self.text.get(self.at) == Some(&b']'));
        Span { end: self.at as u32, ..span }
    }

    fn take_quoted(&mut self) -> Result<Span> {
        let start = self.at as u32 + 1;
        let line = self.line;
        loop {
            self.at += 1;
            let end = self.take_until(|byte| matches!(byte, b'"' | b'\n')).end;
            match self.text.get(self.at) {
                None => return Err(Error::new("the file is cut off inside a quoted text").at_line(line as usize)),
                Some(b'"') => {
                    self.at += 1;
                    return Ok(Span { start, end });
                }
                Some(_) => {
                    self.first_long_quote.get_or_insert(line);
                    self.line += 1;
                }
            }
        }
    }
}

/// Whether a platform condition such as `[$WIN32 || !$X360]` holds where maps are made and played.
fn holds_on_windows(condition: &[u8]) -> bool {
    let holds = |term: &str| {
        let name = term.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
        term.contains('!') != ["win32", "windows"].iter().any(|ours| name.eq_ignore_ascii_case(ours))
    };
    String::from_utf8_lossy(condition).split("||").any(|choice| choice.split("&&").all(holds))
}

/// The numbers of a value such as `(1 2 3) (4 5 6)` or `[1 0 0 8] 0.25`. A word that is no finite number gives nothing.
pub fn numbers(value: &str) -> impl Iterator<Item = Option<f64>> {
    (value.split(|letter: char| letter.is_ascii_whitespace() || matches!(letter, '(' | ')' | '[' | ']' | '{' | '}')))
        .filter(|word| !word.is_empty())
        .map(|word| word.parse::<f64>().ok().filter(|number| number.is_finite()))
}

/// The numbers of a value that must hold exactly `N`.
pub fn number_array<const N: usize>(value: &str) -> Option<[f64; N]> {
    let mut numbers = numbers(value);
    let mut array = [0.0; N];
    for slot in &mut array {
        *slot = numbers.next()??;
    }
    if numbers.next().is_none() { Some(array) } else { None }
}

/// Reads a number as the engine does: as much of the text's start as makes one, and 0 if none does.
pub fn leading_number(text: &str) -> f32 {
    const LONGEST_NUMBER: usize = 48;
    let text = text.trim_start();
    let length = text.bytes().take(LONGEST_NUMBER).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    (1..=length)
        .rev()
        .find_map(|end| text[..end].parse::<f32>().ok())
        .filter(|number| number.is_finite())
        .unwrap_or(0.0)
}

/// Three numbers split by spaces, each read as [`leading_number`] does.
pub fn leading_vector(text: &str) -> Vec3 {
    let mut numbers = text.split_whitespace().map(leading_number);
    Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
}
