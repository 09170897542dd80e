//! Reads names and taints from YAML, with errors that give the position and the nearest name.

use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use super::Rule;
use crate::kube::{Gate, Plugin, Taint, Version};
use crate::syntax::spelling;

/// An error starts with its line and column.
pub(super) fn from_yaml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_yaml::from_str(text).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
        let message = error.to_string().replacen(&format!(" at line {line} column {column}"), "", 1);
        format!("{line}:{column}: {}", with_nearest(&message).unwrap_or(message))
    })
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a message with the nearest name.
fn with_nearest(message: &str) -> Option<String> {
    let nouns = [("unknown field `", "key"), ("unknown variant `", "value")];
    let (place, rest, noun) =
        nouns.iter().find_map(|(start, noun)| message.split_once(start).map(|(place, rest)| (place, rest, noun)))?;
    let (written, expected) = rest.rsplit_once("`, expected")?;
    let names: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    Some(format!("{place}{}", spelling::unknown(noun, written, &names)))
}

/// Parses a string while the deserializer stands on it, so that an error has that string's position.
struct Parsed<T>(fn(&str) -> Result<T, String>);

impl<T> de::Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }
}

macro_rules! deserialize_by {
    ($($type:ty => $parse:expr,)*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parsed($parse))
            }
        }
    )*};
}

deserialize_by! {
    Rule => str::parse,
    Taint => |text| text.parse::<Taint>().map_err(|error| error.to_string()),
    Version => str::parse,
    Gate => gate,
    Plugin => plugin,
}

/// `NAME`, or `NAME=true` as the API server takes it.
pub(crate) fn gate(text: &str) -> Result<Gate, String> {
    spelling::look_up("feature gate", text.strip_suffix("=true").unwrap_or(text), Gate::NAMES)
}

pub(crate) fn plugin(text: &str) -> Result<Plugin, String> {
    spelling::look_up("admission plugin", text, Plugin::NAMES)
}
