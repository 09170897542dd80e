//! The type of a plain scalar, as kubectl's YAML 1.1 reader and its conversion to JSON see it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Bool(bool),
    /// A number that is a 64-bit integer once in JSON, as `3e2` and `0454` are.
    Integer(i64),
    /// Any other number.
    Number,
    String,
    List,
    Map,
    /// `{{ … }}` without quotes, which YAML reads as a mapping with a mapping for its key.
    Template,
}

impl Type {
    /// The type in words, after "is".
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Integer(_) | Self::Number => "a number",
            Self::String => "a string",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Template => "a template",
        }
    }

    /// What `text` is without quotes.
    pub(crate) fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Self::Bool(true),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Self::Bool(false),
            ".nan" | ".NaN" | ".NAN" => Self::Number,
            _ if !text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) => Self::String,
            _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => Self::Number,
            _ if text.starts_with("._") => Self::String,
            _ => {
                let plain = text.replace('_', "");
                integer(&plain).or_else(|| float(&plain)).unwrap_or(Self::String)
            }
        }
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// Mirrors Go's `ParseInt` and `ParseUint` with base 0.
fn integer(text: &str) -> Option<Type> {
    let number = unsigned(text);
    let (radix, digits) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &number[2..]),
        [b'0', b'o' | b'O', ..] => (8, &number[2..]),
        [b'0', b'b' | b'B', ..] => (2, &number[2..]),
        [b'0', ..] => (8, number),
        _ => (10, number),
    };
    if digits.starts_with('+') {
        return None;
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    match i64::try_from(if text.starts_with('-') { -size } else { size }) {
        Ok(integer) => Some(Type::Integer(integer)),
        Err(_) => (number == text).then_some(Type::Number),
    }
}

/// A float that overflows, such as `123e4567`, stays a string.
fn float(text: &str) -> Option<Type> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    Some(if whole { Type::Integer(number as i64) } else { Type::Number })
}
