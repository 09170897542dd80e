//! Finds the functions of a Python module that need not be parsed. tree-sitter takes a thousand instructions for a
//! byte, and a long module has its tolerations in one or two functions.

use crate::source::Span;

/// The functions at the top level for whose text `is_wanted` does not hold, and which cannot change a constant of the
/// module. None are found in a text with carriage returns.
pub(super) fn unwanted_functions(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Span> {
    let statements = if text.contains('\r') { Vec::new() } else { top_level_statements(text) };
    let collections: Vec<_> = statements.iter().filter_map(|statement| name_of_collection(statement)).collect();
    let is_decorated = |at: usize| at > 0 && statements[at - 1].starts_with('@');
    let is_unwanted = |(at, statement): &(usize, &&str)| {
        (statement.starts_with("def ") || statement.starts_with("async def "))
            && !is_decorated(*at)
            && !is_wanted(statement)
            && !collections.iter().chain(&["global "]).any(|name| statement.contains(name))
    };
    statements.iter().enumerate().filter(is_unwanted).map(|(_, statement)| Span::of(statement, text)).collect()
}

/// Each starts at the margin, outside any string of several lines.
fn top_level_statements(text: &str) -> Vec<&str> {
    let (mut statements, mut start, mut open_quotes) = (Vec::new(), 0, None);
    for line in text.split_inclusive('\n') {
        let at = Span::of(line, text).start as usize;
        if open_quotes.is_none() && line.starts_with(|first: char| first.is_alphabetic() || "_@".contains(first)) {
            statements.push(&text[std::mem::replace(&mut start, at)..at]);
        }
        for quotes in line.as_bytes().windows(3).filter(|three| matches!(*three, b"\"\"\"" | b"'''")) {
            open_quotes = open_quotes.map_or(Some(quotes), |open| Some(open).filter(|open| *open != quotes));
        }
    }
    statements.push(&text[start..]);
    statements
}

/// The name that `statement` assigns to, unless it gets a string, a number or what a function returns.
fn name_of_collection(statement: &str) -> Option<&str> {
    let (target, value) = statement.lines().next()?.split_once('=')?;
    let is_of_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let callee = value.trim().split_once('(').and_then(|(callee, _)| callee.rsplit('.').next());
    let is_result = callee.is_some_and(|callee| {
        callee.starts_with(char::is_lowercase) && callee.chars().all(is_of_name) && callee != "dict"
    });
    let is_scalar = value.trim().starts_with(|first: char| first.is_ascii_digit() || "\"'".contains(first));
    let name = target.split(':').next()?.trim();
    (!name.is_empty() && name.chars().all(is_of_name) && !is_result && !is_scalar).then_some(name)
}
