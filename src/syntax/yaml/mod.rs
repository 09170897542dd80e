//! Text to a tree with spans, read as kubectl reads it. The only user of the parser crate.

mod breaks;
mod build;
mod cursor;
pub(crate) mod edit;
mod from_value;
mod json;
mod load;
mod owned;
mod parse;
mod peek;
mod print;
mod prune;
mod scalar;
mod scan;
mod skim;
mod split;
pub(crate) mod template;
mod tree;

pub(crate) use build::Cause;
pub(crate) use owned::{Member, Yaml};
#[cfg(test)]
pub(crate) use parse::compare_readers;
pub(crate) use parse::{Error, parse, parse_first, trees};
pub(crate) use print::{escaped, is_odd, is_word, print, print_for};
pub(crate) use prune::{Pruning, parse_pruned};
pub(crate) use scalar::Type;
pub(crate) use skim::is_valid_and_unwanted;
pub(crate) use split::{Document, has_dashes, split};
pub(crate) use tree::{Node, Pair, Style, Tree};
