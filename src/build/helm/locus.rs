//! A place in rendered output, and the place that it came from.

use crate::config::Blame;
use crate::extract::{Entry, Field, List, Object};
use crate::source::{Location, Span, line_end, line_start};
use crate::syntax::yaml::Type;

/// What a finding in rendered output is about.
pub(crate) struct Locus<'r> {
    /// All of the output.
    pub(crate) text: &'r str,
    pub(crate) span: Span,
    pub(crate) blame: Blame,
    pub(crate) object: Option<&'r Object>,
    /// The path of the field or the list in that object.
    pub(crate) path: Option<&'r str>,
    /// Helm's `# Source:` path.
    pub(crate) template: Option<&'r str>,
    pub(crate) entry: Option<&'r Entry>,
    pub(crate) field: Option<&'r Field>,
}

/// Where a locus came from.
pub(crate) struct Trace {
    pub place: Location,
    /// It came from somewhere near `place`.
    pub is_guess: bool,
    /// It is a scalar outside any list of tolerations, which something copies into one.
    pub is_copied_scalar: bool,
    /// The `--set` that has the faulty text.
    pub set: Option<String>,
}

impl Trace {
    pub(crate) fn sure(place: Location) -> Self {
        Self { place, is_guess: false, is_copied_scalar: false, set: None }
    }

    pub(crate) fn copied(place: Location) -> Self {
        Self { is_copied_scalar: true, ..Self::sure(place) }
    }

    pub(crate) fn guess(place: Location) -> Self {
        Self { is_guess: true, ..Self::sure(place) }
    }
}

/// Whether two fields say the same, though a renderer may have spelt one anew or filled it in.
pub(crate) fn is_same(one: &Field, other: &Field) -> bool {
    one.name.text == other.name.text
        && (one.value.is_placeholder()
            || other.value.is_placeholder()
            || one.value.ty == other.value.ty && (one.value.ty != Type::String || one.value.text == other.value.text))
}

impl<'r> Locus<'r> {
    pub(crate) fn new(
        place: &'r Location,
        blame: Blame,
        object: Option<&'r Object>,
        path: Option<&'r str>,
        template: Option<&'r str>,
    ) -> Self {
        let span = place.span;
        let holding = |list: &'r List| {
            let after = list.entries.partition_point(|entry| entry.whole.span.start <= span.start);
            list.entries[..after].last().filter(|entry| entry.whole.span.contains(span))
        };
        let entry = object.and_then(|object| object.lists.iter().find_map(holding));
        let field = entry.and_then(|entry| entry.fields.iter().find(|field| field.span().contains(span)));
        Self { text: place.source.text(), span, blame, object, path, template, entry, field }
    }

    /// The rendered line that it starts on.
    pub(crate) fn line(&self) -> &'r str {
        let at = self.span.start as usize;
        self.text[line_start(self.text, at)..line_end(self.text, at)].trim()
    }

    /// The place in `list` that its entry was copied from, if it has the same entry.
    pub(crate) fn span_in(&self, list: &List) -> Option<Span> {
        let rendered = self.entry?;
        let has_all = |one: &Entry, other: &Entry| {
            one.fields
                .iter()
                .all(|own| own.value.ty == Type::Null || other.fields.iter().any(|field| is_same(own, field)))
        };
        let is_copy = |entry: &&Entry| {
            (entry.whole.ty, &entry.whole.text) == (rendered.whole.ty, &rendered.whole.text)
                && has_all(entry, rendered)
                && has_all(rendered, entry)
        };
        let at_same_position = list.entries.get(rendered.index).filter(is_copy);
        at_same_position.or_else(|| list.entries.iter().find(is_copy)).map(|entry| self.span_of(entry))
    }

    /// The part of `entry` that answers to its place in its own entry.
    pub(crate) fn span_of(&self, entry: &Entry) -> Span {
        let twin =
            self.field.and_then(|own| Some((own, entry.fields.iter().find(|field| field.name.text == own.name.text)?)));
        let is_of_list = |path| self.object.is_some_and(|object| object.lists.iter().any(|list| list.path == path));
        let is_about_field = self.path.is_some_and(|path| !path.ends_with(']') && !is_of_list(path));
        if !is_about_field {
            return entry.head();
        }
        match twin {
            Some((own, twin)) if self.span == own.value.span => twin.value.span,
            Some((own, twin)) if self.span == own.name.span => twin.name.span,
            Some((_, twin)) => twin.span(),
            None => entry.head(),
        }
    }
}
