//! The simple commands of a shell script, a Makefile or a step of a workflow. It is lenient, since all three put their
//! own syntax around the shell's. A variable is filled in if the text sets it once. Nothing is executed.

use foldhash::HashMap;

use super::text::Text;
use crate::source::{Location, Span, line_end};

/// How long a word may grow through variables.
const MAX_WORD: usize = 10_000;

#[derive(Default)]
pub(crate) struct Command {
    /// What is not known stands in them as `${NAME}`.
    pub words: Vec<Text>,
    pub heredoc: Option<Heredoc>,
}

#[derive(Clone)]
pub(crate) struct Heredoc {
    pub lines: Span,
    /// Where the shell fills something in.
    pub holes: Vec<Span>,
}

#[derive(Clone, Copy)]
enum Piece {
    Literal(Span),
    /// Where it stands, and whether that is in quotes.
    Expansion(Span, bool),
}

type Word = Vec<Piece>;

/// With `is_one_line`, a line break is a space, as in a folded string of YAML.
pub(crate) fn commands(script: &Location, is_one_line: bool) -> Vec<Command> {
    let text = &script.source.text()[..script.span.end as usize];
    let (done, words, word, pending) = Default::default();
    let lexer = Lexer { text, at: script.span.start as usize, done, words, word, pending };
    let commands = lexer.run(is_one_line);
    let mut variables = Variables { script, values: HashMap::default(), counts: HashMap::default() };
    for (name, _) in commands.iter().filter_map(|(words, _)| assignment(words, text)) {
        *variables.counts.entry(name).or_default() += 1;
    }
    let expand = |(words, heredoc): &(Vec<Word>, Option<Heredoc>)| {
        if let Some((name, Some(value))) = assignment(words, text).filter(|(name, _)| variables.counts[name] == 1) {
            let value = variables.expand(&value, false).pop().unwrap_or_default();
            variables.values.insert(name, value);
        }
        Command {
            words: words.iter().flat_map(|word| variables.expand(word, true)).collect(),
            heredoc: heredoc.clone(),
        }
    };
    commands.iter().map(expand).collect()
}

fn is_of_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The variable that a command sets, and its value if that is one word: `A=b`, `export A=b`, Make's `A ?= b`,
/// PowerShell's `$a = b`, `for A in` and `read A`.
fn assignment<'t>(words: &[Word], text: &'t str) -> Option<(&'t str, Option<Word>)> {
    let start =
        |word: &Word| word.first().map_or("", |(Piece::Literal(span) | Piece::Expansion(span, _))| &text[span.range()]);
    let is_prefix = |word: &&Word| {
        matches!(start(word), "export" | "local" | "readonly" | "declare" | "then" | "else" | "do" | "-r")
    };
    let words = &words[words.iter().take_while(is_prefix).count()..];
    let first = start(words.first()?).trim_start_matches('$');
    let (name, rest) = first.split_at(first.find(|letter| !is_of_name(letter)).unwrap_or(first.len()));
    match (words, words.get(1).map(start)) {
        (_, Some(variable)) if name == "for" => Some((variable, None)),
        ([_, .., variable], _) if name == "read" => Some((start(variable), None)),
        ([_, _, value @ ..], Some(sign @ ("=" | ":=" | "?=" | "+="))) if rest.is_empty() => {
            Some((name, (sign != "+=" && value.len() == 1).then(|| value[0].clone())))
        }
        ([word, more @ ..], _) => {
            let (sign, value) = rest.split_once('=').filter(|(sign, _)| matches!(*sign, "" | ":" | "?" | "+"))?;
            let pieces = [Piece::Literal(Span::of(value, text))].into_iter().chain(word[1..].iter().copied());
            Some((name, (sign != "+" && more.is_empty()).then(|| pieces.collect())))
        }
        _ => None,
    }
}

struct Variables<'t> {
    script: &'t Location,
    values: HashMap<&'t str, Text>,
    counts: HashMap<&'t str, usize>,
}

impl Variables<'_> {
    /// With `splits`, a variable outside quotes may give several words.
    fn expand(&self, word: &[Piece], splits: bool) -> Vec<Text> {
        let (source, mut words, mut last) = (&self.script.source, Vec::new(), Text::default());
        for piece in word {
            let (span, is_quoted) = match *piece {
                Piece::Literal(span) => {
                    last.push(&source.text()[span.range()], Some(&source.at(span)));
                    continue;
                }
                Piece::Expansion(span, is_quoted) => (span, is_quoted),
            };
            let inside = source.text()[span.range()].trim_start_matches(['$', '{', '(']).trim_end_matches(['}', ')']);
            let (name, rest) = inside.split_at(inside.find(|letter| !is_of_name(letter)).unwrap_or(inside.len()));
            let default =
                rest.strip_prefix(":-").or(rest.strip_prefix(":=")).map(|default| default.trim_matches(['"', '\'']));
            match (self.values.get(name).filter(|_| rest.is_empty() || default.is_some()), default) {
                (Some(value), _) if last.raw().len() + value.raw().len() < MAX_WORD => {
                    for (at, part) in value.raw().split(|letter| letter == ' ' && splits && !is_quoted).enumerate() {
                        words.extend((at > 0).then(|| std::mem::take(&mut last)));
                        last.append_part(value, part);
                    }
                }
                (None, Some(default)) if !default.contains('$') && !default.is_empty() => {
                    last.push(default, Some(&source.at(Span::of(default, source.text()))));
                }
                _ => last
                    .push(&format!("${{{}}}", if name.is_empty() { "unknown" } else { name }), Some(&source.at(span))),
            }
        }
        words.push(last);
        words.retain(|word| !word.raw().is_empty() || !splits);
        words
    }
}

struct Lexer<'t> {
    text: &'t str,
    at: usize,
    done: Vec<(Vec<Word>, Option<Heredoc>)>,
    words: Vec<Word>,
    word: Word,
    /// For each heredoc that starts on the next line: its command, the word that ends it, and whether that is quoted.
    pending: Vec<(usize, &'t str, bool)>,
}

impl<'t> Lexer<'t> {
    fn run(mut self, is_one_line: bool) -> Vec<(Vec<Word>, Option<Heredoc>)> {
        let mut is_quoted = false;
        while let Some(first) = self.text[self.at..].chars().next() {
            let rest = &self.text[self.at..];
            let after = &rest[first.len_utf8()..];
            if let Some(length) = expansion(rest).or_else(|| alternatives(rest).filter(|_| !is_quoted)) {
                self.word.push(Piece::Expansion(Span::new(self.at, self.at + length), is_quoted));
                self.at += length;
                continue;
            }
            self.at += first.len_utf8();
            match first {
                // PowerShell goes on after a backtick.
                '\\' | '`' if after.starts_with(['\r', '\n']) => {
                    self.at += if after.starts_with("\r\n") { 2 } else { 1 }
                }
                '\\' if is_quoted && !after.starts_with(['"', '\\', '$']) => self.literal(self.at - 1, self.at),
                '\\' => {
                    self.at += after.chars().next().map_or(0, char::len_utf8);
                    self.literal(self.text.len() - after.len(), self.at);
                }
                '"' => is_quoted = !is_quoted,
                _ if is_quoted => self.literal(self.at - first.len_utf8(), self.at),
                '\'' => {
                    let end = self.at + after.find('\'').unwrap_or(0);
                    self.literal(self.at, end);
                    self.at = end + usize::from(self.text[end..].starts_with('\''));
                }
                '#' if self.word.is_empty() => self.at = line_end(self.text, self.at),
                // Make's silent comment, and PowerShell's block comment.
                '@' if self.word.is_empty() && after.starts_with('#') => {}
                '<' if self.word.is_empty() && after.starts_with('#') => {
                    self.at += after.find("#>").map_or(after.len(), |end| end + 2);
                }
                '<' if after.starts_with('<') && !after.starts_with("<<") => self.heredoc(),
                '\n' if !is_one_line => self.end_line(),
                ' ' | '\t' | '\r' | '\n' => self.end_word(),
                ';' | '|' | '&' | '(' | ')' => self.end_command(),
                _ => self.literal(self.at - first.len_utf8(), self.at),
            }
        }
        self.end_command();
        self.done
    }

    fn literal(&mut self, start: usize, end: usize) {
        match self.word.last_mut() {
            Some(Piece::Literal(span)) if span.end as usize == start => span.end = end as u32,
            _ => self.word.push(Piece::Literal(Span::new(start, end))),
        }
    }

    fn end_word(&mut self) {
        if !self.word.is_empty() {
            self.words.push(std::mem::take(&mut self.word));
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        if !self.words.is_empty() {
            self.done.push((std::mem::take(&mut self.words), None));
        }
    }

    /// The cursor is between the two `<`.
    fn heredoc(&mut self) {
        self.end_word();
        let written = self.text[self.at + 1..].trim_start_matches(['-', ' ']);
        let name = written.trim_start_matches(['\'', '"', '\\']);
        let end = &name[..name.find(|letter| !is_of_name(letter) && letter != '-').unwrap_or(name.len())];
        self.at = self.text.len() - name[end.len()..].trim_start_matches(['\'', '"']).len();
        if end.starts_with(|first: char| !first.is_ascii_digit()) && !self.words.is_empty() {
            self.pending.push((self.done.len(), end, name.len() < written.len()));
        }
    }

    fn end_line(&mut self) {
        self.end_command();
        for (command, end, is_quoted) in std::mem::take(&mut self.pending) {
            let rest = &self.text[self.at..];
            let last = rest.split_inclusive('\n').find(|line| line.trim() == end).unwrap_or(&rest[rest.len()..]);
            let lines = Span::new(self.at, Span::of(last, self.text).start as usize);
            self.at = lines.end as usize + last.len();
            let (mut holes, body) = (Vec::<Span>::new(), &self.text[..lines.end as usize]);
            for (at, _) in body[lines.range()].match_indices('$').filter(|_| !is_quoted) {
                let start = lines.start as usize + at;
                if holes.last().is_none_or(|hole| hole.end as usize <= start) {
                    holes.extend(expansion(&body[start..]).map(|length| Span::new(start, start + length)));
                }
            }
            self.done[command].1 = Some(Heredoc { lines, holes });
        }
    }
}

/// The length of the `{a,b}` or `{1..3}` that `text` starts with.
fn alternatives(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('{')?;
    let inside = &rest[..rest.find(|letter: char| !is_of_name(letter) && !",.-".contains(letter))?];
    (rest[inside.len()..].starts_with('}') && (inside.contains(',') || inside.contains("..")))
        .then_some(inside.len() + 2)
}

/// The length of the `$NAME`, `${…}`, `$(…)` or `{{…}}` that `text` starts with.
fn expansion(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("$$").or(text.strip_prefix('$')).or(text.starts_with("{{").then_some(text))?;
    let (open, close) = match rest.chars().next()? {
        '{' => (b'{', b'}'),
        '(' => (b'(', b')'),
        '@' | '*' => return Some(text.len() - rest.len() + 1),
        first => return is_of_name(first).then(|| text.len() - rest.trim_start_matches(is_of_name).len()),
    };
    let mut depth = 0;
    let end = rest.bytes().take(MAX_WORD).position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })?;
    Some(text.len() - rest.len() + end + 1)
}
