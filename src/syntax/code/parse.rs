//! The trees of four grammars to one small tree of expressions.

use tree_sitter::{Node, Parser, Point, Range};

use super::functions::unwanted_functions;

use crate::source::{Grammar, Span};

/// What lies deeper than this is not known.
const MAX_DEPTH: usize = 150;

pub(crate) struct Program(pub(super) Expr);

#[derive(Clone)]
pub(super) struct Expr {
    pub form: Form,
    pub span: Span,
    pub parts: Vec<Expr>,
}

/// Each names the parts that it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The expressions that are put into it.
    String,
    /// A number, a boolean or null; or a key without quotes.
    Word,
    Name,
    /// Items and spreads.
    List,
    /// Entries and spreads.
    Map,
    /// A key and a value. As an argument, a keyword and a value.
    Entry,
    /// The same, for Jsonnet's `key+: value`.
    Addition,
    /// What is spread.
    Spread,
    /// A value and a key.
    Index,
    /// What is called, then the arguments.
    Call,
    /// The operands of `+`, or of Python's `|`.
    Sum,
    /// An item, a name, what that runs through, and any conditions or further loops.
    Comprehension,
    /// A name or a pattern, and a value if that is certain.
    Binding,
    /// What is changed, and the new value.
    Change,
    /// The names that are bound in it hold only there.
    Scope,
    Other,
}

/// `Err` holds the first place that does not parse. A function may be left out unless `is_wanted` holds for its text.
pub(crate) fn parse(text: &str, grammar: Grammar, is_wanted: impl Fn(&str) -> bool) -> Result<Program, Span> {
    let unwanted = if grammar == Grammar::Python { unwanted_functions(text, is_wanted) } else { Vec::new() };
    let shortened = (!unwanted.is_empty()).then(|| parse_without(&unwanted, text, grammar).ok()).flatten();
    shortened.map_or_else(|| parse_without(&[], text, grammar), Ok)
}

/// Each of `gaps` is whole lines.
fn parse_without(gaps: &[Span], text: &str, grammar: Grammar) -> Result<Program, Span> {
    let language = match grammar {
        Grammar::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Grammar::Python => tree_sitter_python::LANGUAGE,
        Grammar::Jsonnet => tree_sitter_jsonnet::LANGUAGE,
        Grammar::Bicep => tree_sitter_bicep::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammars are made for this version");
    let starts = [0].into_iter().chain(gaps.iter().map(|gap| gap.end as usize));
    let ends = gaps.iter().map(|gap| gap.start as usize).chain([text.len()]);
    // Only offsets are read from the tree, so a row need only grow with its offset.
    let range = |(start_byte, end_byte)| {
        let [start_point, end_point] = [start_byte, end_byte].map(|row| Point { row, column: 0 });
        Range { start_byte, end_byte, start_point, end_point }
    };
    let ranges: Vec<_> = starts.zip(ends).map(range).collect();
    parser.set_included_ranges(&ranges).expect("the gaps are in order");
    let tree = parser.parse(text, None).ok_or_else(Span::default)?;
    let mut node = tree.root_node();
    if node.has_error() {
        while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error).filter(|_| !node.is_error()) {
            node = inner;
        }
        let start = text.floor_char_boundary(node.start_byte());
        return Err(Span::new(start, start));
    }
    Ok(Program(Expr { form: Form::Scope, span: Span::new(0, text.len()), parts: Lowering { text }.parts(node, 0) }))
}

struct Lowering<'t> {
    text: &'t str,
}

fn expr(form: Form, span: Span, parts: Vec<Expr>) -> Expr {
    Expr { form, span, parts }
}

fn span_of(node: Node) -> Span {
    Span::new(node.start_byte(), node.end_byte())
}

/// Where a name is a key, it stands for itself.
fn as_key(key: Expr) -> Expr {
    if key.form == Form::Name { Expr { form: Form::Word, ..key } } else { key }
}

/// A name whose value is not known, such as a parameter. What follows it is only searched.
fn unknown_binding(span: Span, mut parts: Vec<Expr>) -> Expr {
    let name = parts.drain(..parts.len().min(1)).collect();
    parts.insert(0, expr(Form::Binding, span, name));
    expr(Form::Other, span, parts)
}

impl Lowering<'_> {
    /// The named children of `node`, without comments and types. In Jsonnet a suffix is a sibling of what it follows.
    fn parts(&self, node: Node, depth: usize) -> Vec<Expr> {
        let (mut parts, mut suffixes) = (Vec::<Expr>::new(), 0);
        if node.named_child_count() == 0 {
            return parts;
        }
        for child in node.named_children(&mut node.walk()).filter(|_| depth < MAX_DEPTH) {
            let form = match child.kind() {
                "type" | "type_annotation" | "type_arguments" | "visibility" | "decorators" => continue,
                "string_start" | "string_end" | "string_content" | "string_fragment" | "escape_sequence" => continue,
                _ if child.is_extra() => continue,
                "suffix_index" | "suffix_index_expr" => Form::Index,
                "suffix_apply" => Form::Call,
                "suffix_object_apply" => Form::Sum,
                "suffix_slice" => Form::Other,
                _ => {
                    parts.push(self.lower(child, depth + 1));
                    continue;
                }
            };
            suffixes += 1;
            let Some(first) = parts.pop().filter(|_| depth + suffixes < MAX_DEPTH) else { continue };
            let more = self.parts(child, depth + suffixes).into_iter();
            let more = more.map(|part| if child.kind() == "suffix_index" { as_key(part) } else { part });
            parts.push(expr(form, first.span.to(span_of(child)), [first].into_iter().chain(more).collect()));
        }
        parts
    }

    fn lower(&self, node: Node, depth: usize) -> Expr {
        let (span, mut parts) = (span_of(node), self.parts(node, depth));
        let has = |token: &str| node.children(&mut node.walk()).any(|child| child.kind() == token);
        let form = match node.kind() {
            _ if depth >= MAX_DEPTH => Form::Other,
            "string" | "template_string" | "string_block" => Form::String,
            // A docstring.
            "expression_statement" if parts.len() == 1 && parts[0].form == Form::String => {
                parts.clear();
                Form::Other
            }
            "interpolation" | "template_substitution" => Form::Spread,
            "number" | "integer" | "float" | "true" | "false" | "boolean" | "null" | "none" | "undefined" => Form::Word,
            "literal" if !matches!(&self.text[span.range()], "self" | "super") => Form::Word,
            "property_identifier" => Form::Word,
            "unary_expression" | "unary_operator" | "unary_expr"
                if has("-") && parts.iter().all(|part| part.form == Form::Word) =>
            {
                Form::Word
            }
            "identifier" | "ident" | "shorthand_property_identifier_pattern" => Form::Name,
            "shorthand_property_identifier" => {
                parts = vec![expr(Form::Word, span, Vec::new()), expr(Form::Name, span, Vec::new())];
                Form::Entry
            }
            "field_name" if parts.len() == 1 && !has("[") => return as_key(parts.remove(0)),
            "as_expression" | "satisfies_expression" if !parts.is_empty() => return parts.remove(0),
            "parenthesized_expression"
            | "parened"
            | "non_null_expression"
            | "ident_ref"
            | "member"
            | "member_local"
            | "arg"
            | "field_name"
            | "computed_property_name"
            | "object_property"
            | "if_statement"
                if parts.len() == 1 =>
            {
                return parts.remove(0);
            }
            "array" | "list_comprehension" if has("for_spec") || has("for_in_clause") => {
                let clause = parts.drain(1..2).flat_map(|clause| clause.parts).collect::<Vec<_>>();
                parts.splice(1..1, clause);
                Form::Comprehension
            }
            "for_in_clause" | "for_spec" if !parts.is_empty() => {
                parts[0] = expr(Form::Binding, parts[0].span, vec![parts[0].clone()]);
                Form::Other
            }
            // Bicep's loop makes a list.
            "for_statement" if node.child_by_field_name("initializer").is_some() && has("[") && parts.len() == 3 => {
                parts[0] = expr(Form::Binding, parts[0].span, vec![parts[0].clone()]);
                parts.rotate_right(1);
                Form::Comprehension
            }
            "array" | "list" | "tuple" => Form::List,
            "object" | "dictionary" if !has("for_spec") => Form::Map,
            "pair" if parts.len() == 2 => Form::Entry,
            "field" if parts.len() == 2 => {
                if has("+") {
                    Form::Addition
                } else {
                    Form::Entry
                }
            }
            "keyword_argument" | "arg" | "object_property" | "public_field_definition" | "enum_assignment"
                if parts.len() == 2 =>
            {
                parts[0] = as_key(parts[0].clone());
                Form::Entry
            }
            "spread_element" | "dictionary_splat" | "list_splat" => Form::Spread,
            "member_expression" | "attribute" if parts.len() == 2 => {
                parts[1] = as_key(parts[1].clone());
                Form::Index
            }
            "subscript_expression" | "subscript" if parts.len() == 2 => Form::Index,
            "call_expression" | "new_expression" | "call" if parts.len() == 2 && parts[1].form == Form::Other => {
                let arguments = parts.remove(1).parts;
                parts.extend(arguments);
                Form::Call
            }
            // A resource of Bicep is its type, called with its name and its body.
            "resource_declaration" | "module_declaration" if parts.len() == 3 && !has("existing") => {
                let mut body = parts.remove(2);
                while body.form == Form::Other
                    && let Some(inner) = body.parts.pop()
                {
                    body = inner;
                }
                let name = parts.remove(0);
                parts.extend([as_key(name), body]);
                Form::Call
            }
            "binary_expression" | "binary_operator" | "binary_expr" if parts.len() == 2 && (has("+") || has("|")) => {
                Form::Sum
            }
            "variable_declarator" | "assignment" | "bind" | "parameter_declaration" if !has("params") => {
                let is_name = parts.first().is_some_and(|target| target.form != Form::Index);
                if is_name { Form::Binding } else { Form::Change }
            }
            "variable_declaration" if has("=") => Form::Binding,
            "enum_declaration" if parts.len() == 2 => {
                parts[1].form = Form::Map;
                Form::Binding
            }
            "assignment_expression" | "augmented_assignment_expression" | "augmented_assignment" => Form::Change,
            "parameters" | "lambda_parameters" | "formal_parameters" | "params" => {
                let name = |parameter: Expr| match parameter.form {
                    Form::Other => unknown_binding(parameter.span, parameter.parts),
                    _ => unknown_binding(parameter.span, vec![parameter]),
                };
                parts = parts.into_iter().map(name).collect();
                Form::Other
            }
            "for_statement" | "for_in_statement" | "as_pattern_target" | "named_expression" => {
                return unknown_binding(span, parts);
            }
            "arrow_function" if parts.first().is_some_and(|first| first.form == Form::Name) => {
                parts[0] =
                    expr(Form::Other, parts[0].span, vec![unknown_binding(parts[0].span, vec![parts[0].clone()])]);
                Form::Scope
            }
            "arrow_function"
            | "function_declaration"
            | "function_expression"
            | "method_definition"
            | "statement_block"
            | "function_definition"
            | "lambda"
            | "class_definition"
            | "local_expr"
            | "function_expr"
            | "bind"
            | "field" => Form::Scope,
            _ => Form::Other,
        };
        expr(form, span, parts)
    }
}
