//! Reads documents as [`Yaml`]. Of a template it takes what is literal, and marks what the actions may change.

use super::template::{self, Literal};
use super::{Document, Type, Yaml, parse};
use crate::source::{Location, Source, Span, line_start};

/// The keys below which a value that only a condition writes is not relied on. Elsewhere it is taken to be written.
const PLACING: [&str; 3] = ["olerations", "nodeSelector", "affinity"];

impl Yaml {
    /// The values of the documents in a string. One that cannot be read is unknown.
    pub(crate) fn documents(&self) -> Vec<Self> {
        if self.text().starts_with("${") && !self.text().contains('\n') {
            return vec![self.clone()];
        }
        let Some(Location { source, .. }) = &self.place else { return vec![Self::unknown("it is in no file")] };
        self.embedded().iter().filter_map(|document| Self::of_document(document, source)).collect()
    }

    /// What YAML reads where a template or a substitution has printed `text` without quotes.
    pub(crate) fn of_printed(text: &str, place: Option<&Location>) -> Self {
        let plain = Self::plain(text).placed(place);
        let parsed = if text.starts_with(['[', '{', '"', '\'']) { plain.documents().pop() } else { None };
        parsed.filter(|parsed| parsed.ty() != Type::Null).unwrap_or(plain)
    }

    /// The last document of a file that is meant to have one.
    pub(crate) fn read(source: &Source) -> Option<Self> {
        Self::of_file(source).documents().pop()
    }

    /// `None` if it is empty.
    pub(crate) fn of_document(document: &Document, source: &Source) -> Option<Self> {
        let literal = if source.file().is_template() { template::literal(document) } else { None };
        if let Some(literal) = literal {
            return Some(of_template(&literal, source));
        }
        match parse(document) {
            Ok(tree) if tree.template.is_none() => tree.root().map(|root| Self::of(root, source)),
            _ => Some(
                template::literal(document)
                    .map_or_else(|| Self::unknown("it is not valid YAML"), |literal| of_template(&literal, source)),
            ),
        }
    }
}

fn of_template(literal: &Literal, source: &Source) -> Yaml {
    let Ok(tree) = parse(&literal.document()) else { return Yaml::unknown("a template writes it") };
    let mut root = tree.root().map_or_else(|| Yaml::fields([]), |root| Yaml::of(root, source));
    let (mut open, mut conditional) = (Vec::new(), Vec::new());
    for &action in &literal.actions {
        let inside = source.text()[action.range()].trim_start_matches(['{', '%', '~', '-', ' ']);
        match inside.split([' ', '}', '-']).next().unwrap_or_default() {
            "if" | "range" | "with" | "define" | "for" => open.push(action),
            "end" | "endif" | "endfor" => conditional.extend(open.pop().map(|start| start.to(action))),
            "else" => {}
            _ if inside.starts_with("/*") || inside.starts_with('$') && inside.contains(":=") => {}
            _ if literal.has_line_to_itself(action) => open_at(&mut root, action, source.text()),
            _ => {}
        }
    }
    unmask(&mut root, &literal.actions, &conditional, false);
    root
}

fn column(span: Span, text: &str) -> usize {
    span.start as usize - line_start(text, span.start as usize)
}

/// An action on a line of its own writes into whatever it is indented under.
fn open_at(node: &mut Yaml, action: Span, text: &str) {
    let start =
        |place: &Option<Location>| place.as_ref().map(|place| place.span).filter(|span| span.start < action.start);
    let is_above = |span: Span| column(span, text) < column(action, text);
    match node.ty() {
        Type::Map => {
            let last =
                node.members().iter().enumerate().filter_map(|(at, member)| Some((start(&member.key)?, at))).max();
            match last {
                Some((key, at)) if is_above(key) || node.members()[at].value.ty() == Type::Null => {
                    open_at(&mut node.members_mut()[at].value, action, text);
                }
                _ => node.open(),
            }
        }
        Type::List => match node.items().iter().rposition(|item| start(&item.place).is_some()) {
            Some(at)
                if start(&node.items()[at].place).is_some_and(|item| column(item, text) <= column(action, text)) =>
            {
                open_at(&mut node.items_mut()[at], action, text);
            }
            _ => node.items_mut().push(Yaml::unknown("a template writes it")),
        },
        // It writes the whole value, which Helmfile's environment may tell.
        Type::Null
            if node
                .place
                .as_ref()
                .is_some_and(|place| place.source.path().extension().is_some_and(|own| own == "gotmpl")) =>
        {
            *node = Yaml::string(&text[action.range()]).placed(node.place.as_ref());
        }
        _ => *node = Yaml::unknown("a template writes it"),
    }
}

/// Gives each scalar its actions back.
fn unmask(node: &mut Yaml, actions: &[Span], conditional: &[Span], is_placing: bool) {
    let has_action = |place: &Location| {
        let next = actions.get(actions.partition_point(|action| action.end <= place.span.start));
        next.is_some_and(|action| action.start < place.span.end)
    };
    match (node.ty(), node.place.clone()) {
        (Type::List, _) => node.items_mut().iter_mut().for_each(|item| unmask(item, actions, conditional, is_placing)),
        (Type::Map, _) => {
            for member in node.members_mut() {
                if let Some(key) = member.key.as_ref().filter(|key| has_action(key)) {
                    member.name = key.text().into();
                }
                let is_placing = is_placing || PLACING.iter().any(|name| member.name.ends_with(name));
                unmask(&mut member.value, actions, conditional, is_placing);
            }
        }
        (Type::String, Some(place)) if has_action(&place) && !node.text().contains('\n') => {
            *node = Yaml::string(place.text().trim_matches(['"', '\''])).placed(Some(&place));
        }
        (ty, Some(place))
            if (is_placing || matches!(ty, Type::Bool(_)))
                && conditional.iter().any(|region| region.contains(place.span)) =>
        {
            *node = Yaml::unknown("a template writes it").placed(Some(&place));
        }
        _ => {}
    }
}
