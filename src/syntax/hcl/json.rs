//! The JSON form of HCL. Only a schema tells a nested block from an object, so both are read as objects.

use super::parse::Lowering;
use super::{Attribute, Block, Body, Error, Expr, Form};
use crate::kube::Str;
use crate::source::Span;
use crate::syntax::offset::Offset;
use crate::syntax::yaml::{self, Node, Pair, Type};

/// What a string stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strings {
    Texts,
    Templates,
}

/// The top-level blocks, each with its span. With `is_values`, each key is an attribute, in a block of its name.
pub(super) fn blocks(text: &str, is_values: bool) -> Result<Vec<(Block, Span)>, Error> {
    let documents = yaml::split(text);
    let Some(document) = documents.first() else { return Ok(Vec::new()) };
    let tree = yaml::parse(document).map_err(|error| Error { message: error.cause.to_string(), span: error.span })?;
    let mut blocks = Vec::new();
    for pair in tree.root().into_iter().flat_map(pairs) {
        if is_values {
            let body = Body { attributes: vec![attribute(pair, Strings::Texts)?], blocks: Vec::new() };
            blocks.push((
                Block { kind: pair.name().into(), labels: Vec::new(), head: pair.key.span(), body },
                pair.value.span(),
            ));
        } else {
            let labels = match pair.name() {
                "resource" | "data" => 2,
                "module" | "variable" | "output" | "provider" => 1,
                _ => 0,
            };
            collect(pair.name(), pair, Vec::new(), labels, &mut blocks)?;
        }
    }
    Ok(blocks)
}

/// A key `//` is a comment.
fn pairs(object: Node<'_>) -> impl Iterator<Item = Pair<'_>> {
    object.written_pairs().filter(|pair| pair.name() != "//")
}

/// Each level of labels is an object, or a list of objects.
fn collect(
    kind: &str,
    pair: Pair,
    labels: Vec<Str>,
    wanted: usize,
    blocks: &mut Vec<(Block, Span)>,
) -> Result<(), Error> {
    for object in pair.value.items().chain([pair.value]).filter(|node| node.is_map()) {
        if labels.len() == wanted {
            let block =
                Block { kind: kind.into(), labels: labels.clone(), head: pair.key.span(), body: body(kind, object)? };
            blocks.push((block, object.span()));
            continue;
        }
        for inner in pairs(object) {
            collect(kind, inner, [&labels[..], &[inner.name().into()]].concat(), wanted, blocks)?;
        }
    }
    Ok(())
}

fn body(kind: &str, object: Node) -> Result<Body, Error> {
    let (mut attributes, mut blocks) = (Vec::new(), Vec::new());
    for pair in pairs(object) {
        match (kind, pair.name()) {
            (_, "dynamic") => collect("dynamic", pair, Vec::new(), 1, &mut blocks)?,
            ("dynamic", "content") => collect("content", pair, Vec::new(), 0, &mut blocks)?,
            ("variable", "type") => {
                let value = lowering(pair.value).expression()?;
                attributes.push(Attribute { name: pair.name().into(), key: pair.key.span(), value });
            }
            ("variable", _) => attributes.push(attribute(pair, Strings::Texts)?),
            _ => attributes.push(attribute(pair, Strings::Templates)?),
        }
    }
    Ok(Body { attributes, blocks: blocks.into_iter().map(|(block, _)| block).collect() })
}

fn attribute(pair: Pair, strings: Strings) -> Result<Attribute, Error> {
    Ok(Attribute { name: pair.name().into(), key: pair.key.span(), value: expr(pair.value, strings)? })
}

fn lowering(string: Node<'_>) -> Lowering<'_> {
    let verbatim = string.span_of(string.text());
    Lowering::new(string.text(), verbatim.map_or(Offset::Inside(string.span()), |span| Offset::At(span.start)))
}

fn expr(node: Node, strings: Strings) -> Result<Expr, Error> {
    let form = match node.ty() {
        Type::Null => Form::Null,
        Type::Bool(value) => Form::Bool(value),
        Type::Integer(_) | Type::Number => Form::Number(node.text().parse().unwrap_or_default()),
        Type::List => Form::List(node.items().map(|item| expr(item, strings)).collect::<Result<_, _>>()?),
        Type::Map if strings == Strings::Templates && node.get("dynamic").is_some_and(Node::is_map) => {
            Form::Body(body("", node)?)
        }
        Type::Map => {
            let member = |pair: Pair| Ok((expr(pair.key, strings)?, expr(pair.value, strings)?));
            Form::Object(pairs(node).map(member).collect::<Result<_, _>>()?)
        }
        _ if strings == Strings::Templates && node.text().contains('{') => Form::Template(lowering(node).template()?),
        _ => return Ok(Expr::text(node.text(), node.span(), node.span_of(node.text()).unwrap_or(node.span()))),
    };
    Ok(Expr { span: node.span(), form })
}
