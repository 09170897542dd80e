//! What a text in HCL says. Every span is one of its file.

use crate::kube::Str;
use crate::source::Span;

#[derive(Debug, Default)]
pub(crate) struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
pub(crate) struct Attribute {
    pub name: Str,
    pub key: Span,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub kind: Str,
    pub labels: Vec<Str>,
    /// Its kind and its labels.
    pub head: Span,
    pub body: Body,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub form: Form,
}

#[derive(Debug)]
pub(crate) enum Form {
    Null,
    Bool(bool),
    Number(f64),
    /// Any string: quoted or a heredoc, with or without interpolations.
    Template(Vec<Part>),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// An object of JSON that has `dynamic` blocks.
    Body(Body),
    Variable(Str),
    Traversal(Box<Expr>, Vec<Step>),
    /// With `...` after the last argument, that is a list of arguments.
    Call {
        name: Str,
        arguments: Vec<Expr>,
        expands_last: bool,
    },
    /// The condition, then what it gives if true and if false.
    Conditional(Box<[Expr; 3]>),
    Not(Box<Expr>),
    Negative(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    For(Box<For>),
}

pub(crate) type Operator = hcl_edit::expr::BinaryOperator;

#[derive(Debug)]
pub(crate) enum Step {
    Attribute(Str),
    Index(Expr),
    /// `[*]`, which takes all the steps after it along.
    Splat,
    /// `.*`, which takes only the attributes after it along.
    AttributeSplat,
}

/// `[for key_name, name in collection : value if condition]`, or in braces with `key =>`.
#[derive(Debug)]
pub(crate) struct For {
    pub key_name: Option<Str>,
    pub name: Str,
    pub collection: Expr,
    pub key: Option<Expr>,
    pub value: Expr,
    /// The values of one key are collected in a list.
    pub groups: bool,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Part {
    Literal(Literal),
    Value(Expr),
    If { condition: Expr, then: Vec<Part>, otherwise: Vec<Part> },
    For { key_name: Option<Str>, name: Str, collection: Expr, parts: Vec<Part> },
}

/// At most one line of a template. If its span is as long as its text, the text stands there as it is.
#[derive(Debug)]
pub(crate) struct Literal {
    pub text: Str,
    pub span: Span,
}

impl Body {
    pub(crate) fn get(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }
}

impl Expr {
    pub(super) fn text(text: &str, span: Span, content: Span) -> Self {
        Self { span, form: Form::Template(vec![Part::Literal(Literal { text: text.into(), span: content })]) }
    }

    /// The text of a string of one line without interpolations, or of a bare word.
    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.form {
            Form::Variable(name) => Some(name),
            Form::Template(parts) => match &parts[..] {
                [Part::Literal(literal)] => Some(&literal.text),
                _ => None,
            },
            _ => None,
        }
    }
}
