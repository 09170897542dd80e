//! Runs the parser, and turns its tree into ours.

use std::borrow::Cow;
use std::cell::RefCell;

use foldhash::HashMap;
use hcl_edit::expr::{Expression, ForExpr, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::{Span as _, parser, structure, template};

use super::prepare::{Prepared, prepare};
use super::template::{Layout, Token, assemble};
use super::{Attribute, Block, Body, Expr, For, Form, Literal, Part, Step};
use crate::kube::Str;
use crate::source::Span;
use crate::syntax::offset::Offset;

/// Each repeated key of an object takes another run of the parser.
const MAX_REPEATED_KEYS: usize = 100;
/// As in the parser.
const MAX_NESTING: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub message: String,
    pub span: Span,
}

impl Error {
    /// Whether the text may be valid, and only nests deeper than the parser goes.
    pub(crate) fn is_past_limit(&self) -> bool {
        ["nested levels", "chained binary operators", "past the limit"].iter().any(|words| self.message.contains(words))
    }
}

/// The body of the one block at `span` of `file`, or a body with the one attribute there.
pub(super) fn item(file: &str, span: Span) -> Result<Body, Error> {
    let mut body = body(&file[span.range()], span.start, 0)?;
    Ok(body.blocks.pop().map_or(body, |block| block.body))
}

/// `text` stands at `offset` of its file, within so many large objects.
fn body(text: &str, offset: u32, depth: usize) -> Result<Body, Error> {
    /// Stands before a part of an object, to make an attribute of it.
    const OPENING: &str = "a={";

    let (Prepared { text: prepared, large_objects }, members) = (prepare(text), RefCell::new(HashMap::default()));
    let lowering = Lowering { large_objects: Some(&members), ..Lowering::new(text, Offset::At(offset)) };
    for parts in large_objects {
        if depth >= MAX_NESTING {
            let message = format!("objects nest past the limit of {MAX_NESTING} levels");
            return Err(Error { message, span: lowering.span(Some(parts[0].range())) });
        }
        let mut all = Vec::new();
        for part in &parts {
            let wrapped = [OPENING, &text[part.range()], "}\n"].concat();
            let parsed = body(&wrapped, (offset + part.start).saturating_sub(OPENING.len() as u32), depth + 1)?;
            for attribute in parsed.attributes {
                if let Form::Object(members) = attribute.value.form {
                    all.extend(members);
                }
            }
        }
        members.borrow_mut().insert(parts[0].start as usize - 1, all);
    }
    Ok(lowering.body(&with_repeated_keys(&prepared).map_err(|error| lowering.error(&error))?))
}

/// A whole text as a template, as for `templatefile`.
pub(crate) fn template(text: &str) -> Result<Vec<Part>, Error> {
    Lowering::new(text, Offset::At(0)).template()
}

/// Whether a template can be read by lines. It panics if the parser has something else to say of the whole.
#[cfg(test)]
pub(crate) fn compare_template_readers(text: &str) -> bool {
    let lowering = Lowering::new(text, Offset::At(0));
    let by_lines = lowering.template_by_lines();
    by_lines
        .iter()
        .for_each(|parts| assert_eq!(format!("{parts:?}"), format!("{:?}", lowering.whole_template().unwrap())));
    by_lines.is_some()
}

/// OpenTofu lets the last of two equal keys count, where the parser refuses. So the parser gets a text in which the
/// later one starts with another letter, and [`Lowering::key`] reads keys from the true text.
fn with_repeated_keys(text: &str) -> Result<structure::Body, parser::Error> {
    let mut text = Cow::Borrowed(text);
    for letter in ('A'..='Z').chain('a'..='z').cycle().take(MAX_REPEATED_KEYS) {
        let error = match parser::parse_body(&text) {
            Err(error) if error.message().contains("redefined object key") => error,
            result => return result,
        };
        let start = error.location().offset();
        let at = start + usize::from(text[start..].starts_with('"'));
        if !text[at..].starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_') {
            return Err(error);
        }
        text.to_mut().replace_range(at..=at, letter.encode_utf8(&mut [0; 4]));
    }
    parser::parse_body(&text)
}

#[derive(Clone, Copy)]
pub(super) struct Lowering<'t> {
    text: &'t str,
    offset: Offset,
    /// The members of the objects that were parsed in parts, by the position of their opening brace.
    large_objects: Option<&'t RefCell<HashMap<usize, Members>>>,
}

type Members = Vec<(Expr, Expr)>;

impl<'t> Lowering<'t> {
    pub(super) fn new(text: &'t str, offset: Offset) -> Self {
        Self { text, offset, large_objects: None }
    }

    pub(super) fn template(self) -> Result<Vec<Part>, Error> {
        self.template_by_lines().map_or_else(|| self.whole_template(), Ok)
    }

    /// The parser is slow on literal text, which most lines are. `None` if a line is no template by itself, as one that
    /// opens a directive is not.
    fn template_by_lines(self) -> Option<Vec<Part>> {
        let mut tokens = Vec::new();
        for line in self.text.split_inclusive('\n') {
            let span = Span::of(line, self.text);
            if line.contains('{') {
                let parsed = parser::parse_template(line).ok()?;
                Self::new(line, self.offset.advanced(span.start)).tokens(&parsed, Layout::Lines, &mut tokens);
            } else {
                let literal = Literal { text: line.into(), span: self.offset.locate(span) };
                tokens.push((Token::Literal(literal), template::Strip::None));
            }
        }
        Some(assemble(tokens, Layout::Lines))
    }

    fn whole_template(self) -> Result<Vec<Part>, Error> {
        let parsed = parser::parse_template(self.text).map_err(|error| self.error(&error))?;
        Ok(self.parts(&parsed, Layout::Lines))
    }

    pub(super) fn expression(self) -> Result<Expr, Error> {
        Ok(self.expr(&parser::parse_expr(self.text).map_err(|error| self.error(&error))?))
    }

    fn error(self, error: &parser::Error) -> Error {
        let start = self.text.floor_char_boundary(error.location().offset());
        Error { message: error.message().into(), span: self.span(Some(start..self.text.ceil_char_boundary(start + 1))) }
    }

    fn span(self, range: Option<std::ops::Range<usize>>) -> Span {
        let range = range.unwrap_or_default();
        self.offset.locate(Span::new(range.start, range.end))
    }

    fn body(self, body: &structure::Body) -> Body {
        let attribute = |attribute: &structure::Attribute| Attribute {
            name: attribute.key.as_str().into(),
            key: self.span(attribute.key.span()),
            value: self.expr(&attribute.value),
        };
        let block = |block: &structure::Block| Block {
            kind: block.ident.as_str().into(),
            labels: block.labels.iter().map(|label| label.as_str().into()).collect(),
            head: self.span(block.ident.span()),
            body: self.body(&block.body),
        };
        Body { attributes: body.attributes().map(attribute).collect(), blocks: body.blocks().map(block).collect() }
    }

    fn expr(self, expr: &Expression) -> Expr {
        let span = self.span(expr.span());
        let form = match expr {
            Expression::Null(_) => Form::Null,
            Expression::Bool(value) => Form::Bool(*value.value()),
            Expression::Number(number) => Form::Number(number.value().as_f64().unwrap_or_default()),
            // It is an empty heredoc.
            Expression::String(_) if expr.span().is_some_and(|range| self.text[range.start..].starts_with("<<")) => {
                return Expr::text("", span, Span { end: span.start, ..span });
            }
            Expression::String(text) => {
                let content = expr.span().map(|range| range.start + 1..range.end - 1);
                return Expr::text(text.value(), span, self.span(content));
            }
            Expression::StringTemplate(quoted) => Form::Template(self.parts(quoted, Layout::Quoted)),
            Expression::HeredocTemplate(heredoc) => {
                let is_indented = expr.span().is_some_and(|range| self.text[range].starts_with("<<-"));
                Form::Template(
                    self.parts(&heredoc.template, if is_indented { Layout::Indented } else { Layout::Lines }),
                )
            }
            Expression::Array(items) => Form::List(items.iter().map(|item| self.expr(item)).collect()),
            Expression::Object(object) => {
                let large =
                    self.large_objects.zip(expr.span()).and_then(|(all, span)| all.borrow_mut().remove(&span.start));
                let members = || object.iter().map(|(key, value)| (self.key(key), self.expr(value.expr()))).collect();
                Form::Object(large.unwrap_or_else(members))
            }
            Expression::Parenthesis(inner) => return self.expr(inner.inner()),
            Expression::Variable(name) => Form::Variable(name.as_str().into()),
            Expression::Conditional(choice) => {
                let parts = [&choice.cond_expr, &choice.true_expr, &choice.false_expr];
                Form::Conditional(Box::new(parts.map(|part| self.expr(part))))
            }
            Expression::FuncCall(call) => Form::Call {
                name: call.name.name.as_str().into(),
                arguments: call.args.iter().map(|argument| self.expr(argument)).collect(),
                expands_last: call.args.expand_final(),
            },
            Expression::Traversal(traversal) => {
                let steps = traversal.operators.iter().map(|step| self.step(step.value(), span)).collect();
                Form::Traversal(Box::new(self.expr(&traversal.expr)), steps)
            }
            Expression::UnaryOp(unary) => match unary.operator.value() {
                UnaryOperator::Not => Form::Not(Box::new(self.expr(&unary.expr))),
                UnaryOperator::Neg => Form::Negative(Box::new(self.expr(&unary.expr))),
            },
            Expression::BinaryOp(binary) => {
                let operands = [&binary.lhs_expr, &binary.rhs_expr].map(|operand| self.expr(operand));
                Form::Binary(*binary.operator.value(), Box::new(operands))
            }
            Expression::ForExpr(each) => Form::For(Box::new(self.each(each))),
        };
        Expr { span, form }
    }

    fn key(self, key: &ObjectKey) -> Expr {
        let range = key.span().unwrap_or_default();
        let written = &self.text[range.clone()];
        match key {
            ObjectKey::Expression(Expression::String(_)) if !written.contains(['\\', '$', '%']) => {
                let content = self.span(Some(range.start + 1..range.end - 1));
                Expr::text(written.trim_matches('"'), self.span(Some(range)), content)
            }
            ObjectKey::Ident(_) | ObjectKey::Expression(Expression::Null(_) | Expression::Bool(_)) => {
                Expr::text(written, self.span(key.span()), self.span(key.span()))
            }
            ObjectKey::Expression(expr) => self.expr(expr),
        }
    }

    fn step(self, step: &TraversalOperator, span: Span) -> Step {
        match step {
            TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().into()),
            TraversalOperator::Index(index) => Step::Index(self.expr(index)),
            TraversalOperator::LegacyIndex(index) => {
                Step::Index(Expr { span, form: Form::Number(*index.value() as f64) })
            }
            TraversalOperator::FullSplat(_) => Step::Splat,
            TraversalOperator::AttrSplat(_) => Step::AttributeSplat,
        }
    }

    fn each(self, each: &ForExpr) -> For {
        For {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
            name: each.intro.value_var.as_str().into(),
            collection: self.expr(&each.intro.collection_expr),
            key: each.key_expr.as_ref().map(|key| self.expr(key)),
            value: self.expr(&each.value_expr),
            groups: each.grouping,
            condition: each.cond.as_ref().map(|condition| self.expr(&condition.expr)),
        }
    }

    fn parts(self, template: &template::Template, layout: Layout) -> Vec<Part> {
        let mut tokens = Vec::new();
        self.tokens(template, layout, &mut tokens);
        assemble(tokens, layout)
    }

    fn tokens(self, template: &template::Template, layout: Layout, tokens: &mut Vec<(Token, template::Strip)>) {
        use template::{Directive, Element, Strip};
        for element in template.iter() {
            match element {
                Element::Literal(literal) if layout == Layout::Quoted => {
                    let literal = Literal { text: literal.as_str().into(), span: self.span(literal.span()) };
                    tokens.push((Token::Literal(literal), Strip::None));
                }
                // The parser has taken the indentation off its text, though not as OpenTofu does.
                Element::Literal(literal) => {
                    for line in self.text[literal.span().unwrap_or_default()].split_inclusive('\n') {
                        let span = self.span(Some(Span::of(line, self.text).range()));
                        tokens.push((Token::Literal(Literal { text: unescaped(line), span }), Strip::None));
                    }
                }
                Element::Interpolation(value) => tokens.push((Token::Value(self.expr(&value.expr)), value.strip)),
                Element::Directive(directive) => match &**directive {
                    Directive::If(choice) => {
                        tokens.push((Token::If(self.expr(&choice.if_expr.cond_expr)), choice.if_expr.strip));
                        self.tokens(&choice.if_expr.template, layout, tokens);
                        if let Some(otherwise) = &choice.else_expr {
                            tokens.push((Token::Else, otherwise.strip));
                            self.tokens(&otherwise.template, layout, tokens);
                        }
                        tokens.push((Token::End, choice.endif_expr.strip));
                    }
                    Directive::For(each) => {
                        let head = &each.for_expr;
                        let key_name = head.key_var.as_ref().map(|name| name.as_str().into());
                        let start =
                            Token::For(key_name, head.value_var.as_str().into(), self.expr(&head.collection_expr));
                        tokens.push((start, head.strip));
                        self.tokens(&head.template, layout, tokens);
                        tokens.push((Token::End, each.endfor_expr.strip));
                    }
                },
            }
        }
    }
}

fn unescaped(line: &str) -> Str {
    if line.contains('{') { line.replace("$${", "${").replace("%%{", "%{").into() } else { line.into() }
}
