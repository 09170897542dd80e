//! A template as a tree. gotmpl parses those of Go; one of Jinja or another language gets the same tree, in which
//! every action is unknown.

use gotmpl::parse::{
    ActionNode, BranchNode, CommandNode, DefineNode, Expr, ListNode, Node, Parser, PipeNode, Pos, TextNode,
};

use crate::source::{Source, Span};
use crate::syntax::text::Text;
use crate::syntax::yaml::template::{self, Control};

/// How deep the blocks of a template that is not Go's may nest.
const MAX_NESTING: usize = 50;
/// The parser goes one level down for each `else if`, without a limit of its own.
const MAX_BRANCHES: usize = 200;

pub(crate) struct Template {
    pub(super) text: Text,
    pub(super) root: ListNode,
    pub(super) definitions: Vec<DefineNode>,
}

impl Template {
    pub(crate) fn of_file(file: &Source) -> Self {
        Self::of(Text::of_file(file))
    }

    pub(crate) fn of(text: Text) -> Self {
        let is_jinja = text.raw().contains("{%") && text.raw().contains("%}") && !text.raw().contains("{{-");
        let is_chained = |rest: &&str| ["if", "with"].iter().any(|word| rest.trim_start().starts_with(word));
        let is_too_deep = text.raw().split("else").filter(is_chained).count() > MAX_BRANCHES;
        let parsed = (!is_jinja && !is_too_deep)
            .then(|| Parser::new(text.raw(), "{{", "}}").and_then(Parser::parse).ok())
            .flatten();
        let (root, definitions) = parsed.unwrap_or_else(|| (outline(text.raw()), Vec::new()));
        Self { text, root, definitions }
    }

    /// One of which nothing but the literal text is known, in whichever language.
    pub(crate) fn of_any_language(text: Text) -> Self {
        if text.raw().contains("{{") {
            Self::of(text)
        } else {
            Self { root: outline(text.raw()), text, definitions: Vec::new() }
        }
    }

    /// One whose actions only name a parameter, as in `{{path.basename}}`. Its data has each under that whole name.
    pub(super) fn of_names(text: Text) -> Self {
        let mut root = outline(text.raw());
        let mut template = Self { text, root: ListNode { pos: root.pos, nodes: Vec::new() }, definitions: Vec::new() };
        for node in &mut root.nodes {
            if let Node::Action(ActionNode { pos, pipe }) = node {
                let name = template.text.raw()[template.action_at(*pos).range()].trim_matches(['{', '}', ' ']);
                pipe.commands.push(CommandNode { pos: *pos, args: vec![Expr::Field(*pos, vec![name.into()])] });
            }
        }
        template.root = root;
        template
    }

    /// Where the action stands that has `position` in it.
    pub(super) fn action_at(&self, position: Pos) -> Span {
        let text = self.text.raw();
        let inside = text.floor_char_boundary(position.offset);
        let start = text[..text.ceil_char_boundary(inside + 2)].rfind("{{").unwrap_or(inside);
        Span::new(start, text[inside..].find("}}").map_or(inside, |distance| inside + distance + 2))
    }
}

/// The text and the blocks of a template. A block that is not closed ends with the text.
fn outline(text: &str) -> ListNode {
    let list = |nodes| ListNode { pos: Pos::new(0, 0), nodes };
    let unknown = |at: Span| PipeNode {
        pos: Pos::new(at.start as usize, 0),
        decl: Vec::new(),
        commands: Vec::new(),
        is_assign: false,
    };
    // For each open block, its head and its finished branches with the one that is being read. The first is the whole.
    let mut open: Vec<(Span, Vec<Vec<Node>>)> = vec![(Span::default(), vec![Vec::new()])];
    let add = |open: &mut Vec<(Span, Vec<Vec<Node>>)>, node| {
        open.last_mut().and_then(|(_, branches)| branches.last_mut()).map(|nodes| nodes.push(node))
    };
    let close = |open: &mut Vec<(Span, Vec<Vec<Node>>)>| {
        let Some((head, branches)) = open.pop() else { return };
        let chain = branches.into_iter().take(MAX_NESTING).rev().fold(None, |otherwise: Option<Node>, nodes| {
            Some(Node::If(BranchNode {
                pos: unknown(head).pos,
                pipe: unknown(head),
                body: list(nodes),
                else_body: otherwise.map(|node| list(vec![node])),
            }))
        });
        chain.and_then(|node| add(open, node));
    };
    let mut done = 0;
    for action in template::action_spans(text).into_iter().chain([Span::new(text.len(), text.len())]) {
        let (control, mut taken) = (template::control(&text[action.range()]), action.range());
        let (before, after) = (
            text[done..taken.start].trim_end_matches([' ', '\t']),
            text[taken.end..].trim_start_matches([' ', '\t', '\r']),
        );
        let starts_line = text[..done + before.len()].chars().next_back().is_none_or(|last| last == '\n');
        if control.is_some() && starts_line && (after.is_empty() || after.starts_with('\n')) {
            taken = done + before.len()..text.len() - after.len().saturating_sub(1);
        }
        add(&mut open, Node::Text(TextNode { pos: Pos::new(done, 0), text: text[done..taken.start].into() }));
        done = taken.end;
        match control {
            None if !taken.is_empty() => {
                _ = add(&mut open, Node::Action(ActionNode { pos: unknown(action).pos, pipe: unknown(action) }))
            }
            Some(Control::Open) if open.len() < MAX_NESTING => open.push((action, vec![Vec::new()])),
            Some(Control::Else) if open.len() > 1 => {
                open.last_mut().into_iter().for_each(|(_, branches)| branches.push(Vec::new()))
            }
            Some(Control::End) if open.len() > 1 => close(&mut open),
            _ => {}
        }
    }
    while open.len() > 1 {
        close(&mut open);
    }
    list(open.pop().and_then(|(_, mut branches)| branches.pop()).unwrap_or_default())
}
