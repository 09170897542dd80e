//! A value, where it stands, and how it can be changed.

use crate::kube::Str;
use crate::source::Span;
use crate::syntax::yaml::edit::Change;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Node, Style, Type};

/// A value in the file.
#[derive(Clone, Debug)]
pub(crate) struct Datum {
    pub span: Span,
    pub text: Str,
    pub ty: Type,
    /// The part of the file that is exactly `text`, if that can be replaced.
    pub(super) content: Option<Span>,
}

impl Datum {
    pub(crate) fn of(node: Node) -> Self {
        Self { span: node.span(), ..Self::part(node, node.text(), node.ty()) }
    }

    /// A slice of a string, as a value of its own.
    pub(super) fn part(node: Node, text: &str, ty: Type) -> Self {
        let is_inline = matches!(node.style(), Style::Plain | Style::Quoted);
        let span = if is_inline && ty != Type::Template { node.span_of(text) } else { None };
        Self {
            span: span.unwrap_or(node.span()),
            text: text.into(),
            ty,
            content: if node.is_replaceable() { span } else { None },
        }
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        self.ty == Type::Template || has_placeholder(&self.text)
    }

    /// Puts `text` in its place, inside its quotes if it has any.
    pub(crate) fn reword(&self, text: &str) -> Option<Change> {
        Some(Change::replace(self.content?, text))
    }

    /// Puts `text` in its place, quotes and all.
    pub(crate) fn rewrite(&self, text: &str) -> Option<Change> {
        self.content.map(|_| Change::replace(self.span, text))
    }

    /// The number in `"300"`, if it is the same without the quotes.
    pub(crate) fn quoted_integer(&self) -> Option<i64> {
        self.text.parse::<i64>().ok().filter(|number| self.ty == Type::String && number.to_string() == self.text)
    }
}
