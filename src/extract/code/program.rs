//! The literals of a program that say where pods run, or which taints nodes have.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;

use super::constructor;
use super::script::read_manifests;
use crate::extract::document::Reader;
use crate::extract::facts::Relevance;
use crate::extract::names::{is_list_name, is_selecting, is_taints_name};
use crate::extract::object::Object;
use crate::extract::workload::Shape;
use crate::extract::{Facts, Obstacle, Unread, mentions_lists};
use crate::source::{Grammar, Span};
use crate::syntax::code::{self, Literal};
use crate::syntax::yaml::{Member, Type, Yaml};

/// A larger program is generated, or a bundle.
const MAX_BYTES: usize = 1 << 20;

/// Whether a program mentions taints or tolerations, and has a word that a literal of either would have. Code that only
/// handles them, as a controller does, need not be parsed.
pub(crate) fn may_have_literals(text: &str) -> bool {
    let is_key = |word: &str| {
        memchr::memmem::find_iter(text.as_bytes(), word).any(|at| {
            let after = text[at + word.len()..].trim_start_matches(['"', '\'', ' ', '+']);
            after.starts_with([':', '=']) && !after.starts_with("==")
        })
    };
    (mentions_lists(text) || text.contains("TOLERATION") || text.contains("TAINT"))
        && ["ffect", "aints", "olerations", "OLERATIONS", "AINTS", "Toleration"].into_iter().any(is_key)
}

/// Whether a literal in a part of a program may be a list, a selector, an object or a pool.
fn may_say_something(code: &str) -> bool {
    let lower = code.to_ascii_lowercase();
    ["tolerat", "taint", "selector", "affinity", "daemonset", "apiversion", "api_version"]
        .iter()
        .any(|word| lower.contains(word))
        || constructor::is_called_in(code)
}

pub(in crate::extract) fn read_program(grammar: Grammar, facts: &mut Facts) {
    let source = facts.source.clone();
    let mut skip = |span, why: &str| {
        let (obstacle, relevance) = (Obstacle::File(why.into()), Relevance::Placement);
        facts.unread.push(Unread { span, obstacle, relevance, template: None });
    };
    if source.text().len() > MAX_BYTES {
        return skip(Span::default(), "it is past the limit of 1 MiB for a program");
    }
    let program = match code::parse(source.text(), grammar, may_say_something) {
        Ok(program) => program,
        Err(span) => return skip(span, &format!("it does not parse at line {}", source.at(span).region().start.line)),
    };
    let Some(literals) = code::literals(&program, &source) else {
        return skip(Span::default(), "its constants multiply past the limit");
    };

    let (strings, literals): (Vec<_>, Vec<_>) =
        literals.into_iter().partition(|literal| literal.value.ty() == Type::String);
    let mut documents: Vec<_> = literals.iter().filter_map(|literal| Some((document_of(literal)?, literal))).collect();
    // A constant is read where it is used, since more is known there.
    documents.sort_by_cached_key(|((role, document), _)| (*role, Reverse(placing_parts(document).len())));
    let mut seen = HashSet::default();
    for ((role, mut document), literal) in documents {
        if role == Role::List {
            let list = &mut document.members_mut()[0].value;
            let is_new = |part: &Yaml| part.place.as_ref().is_some_and(|place| !seen.contains(&place.span));
            match list.ty() {
                Type::List => list.items_mut().retain(is_new),
                _ => list.members_mut().retain(|member| is_new(&member.value)),
            }
        }
        let known = seen.len();
        seen.extend(placing_parts(&document));
        if role == Role::Object || seen.len() > known {
            let first = facts.objects.len();
            let mut reader = Reader::new(facts, None);
            reader.reads_only_lists = role == Role::List;
            reader.read_value(&document, grammar != Grammar::Bicep);
            if role == Role::Values {
                name_components(&mut facts.objects[first..], literal);
            }
        }
    }
    share_defaults(facts);
    let has_format_call = source.text().contains(".format(");
    for Literal { value, mut holes, .. } in strings {
        if let Some(place) = value.place {
            holes.extend(format_fields(place.text(), has_format_call).map(|field| Span::of(field, source.text())));
            read_manifests(place.span, &holes, facts);
        }
    }
    facts.objects.sort_by_key(|object| object.span);
}

/// What `format` or `%` would fill in: `{name}`, `%s` and `%(name)s`. A `{}` is an empty map, unless `has_format_call`.
fn format_fields(string: &str, has_format_call: bool) -> impl Iterator<Item = &str> {
    string.match_indices(['{', '%']).filter_map(move |(at, opener)| {
        let rest = string[at + 1..].trim_start_matches(|letter: char| opener == "%" && letter == '(');
        let after_name = rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || "_.".contains(letter));
        let after = match opener {
            "{" if string[..at].ends_with(['{', '$']) || rest.starts_with('}') && !has_format_call => None,
            "{" => after_name.strip_prefix('}'),
            _ if string[at + 1..].starts_with('(') => after_name.strip_prefix(')')?.strip_prefix(['s', 'd']),
            _ => rest.strip_prefix(['s', 'd']),
        }?;
        Some(&string[at..string.len() - after.len()])
    })
}

/// After what the literal is given to, as in `KubernetesPodOperator`.
fn name_components(objects: &mut [Arc<Object>], literal: &Literal) {
    let name = literal.call.as_ref().map_or(literal.name, |(callee, _)| callee).rsplit('.').next().unwrap_or_default();
    for component in objects.iter_mut().flat_map(|object| &mut Arc::make_mut(object).components) {
        if component.title.is_none()
            && !name.is_empty()
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            component.title = Some([name, &component.path].join(".").trim_end_matches('.').into());
        }
        component.shape = Shape::Operated;
    }
}

/// A program may give tolerations that stand by themselves to any pod that has none, as Airflow's `default_args` do.
fn share_defaults(facts: &mut Facts) {
    let is_loose = |object: &&Arc<Object>| {
        object.resource.is_none() && object.components.iter().all(|pod| pod.selecting.is_empty())
    };
    let defaults: Vec<_> =
        facts.objects.iter().filter(is_loose).flat_map(|object| object.pod_lists()).cloned().collect();
    for object in facts.objects.iter_mut().filter(|object| object.resource.is_none() && !defaults.is_empty()) {
        for component in Arc::make_mut(object).components.iter_mut().filter(|component| component.list.is_none()) {
            defaults.iter().for_each(|list| component.inherit(list));
        }
    }
}

/// How much is known of what a literal is for, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Object,
    Values,
    List,
}

fn document_of(Literal { value, name, call, .. }: &Literal) -> Option<(Role, Yaml)> {
    let mut value = value.clone();
    value.visit_mut(&mut |map| {
        if map.member("toleration_seconds").is_some() {
            map.member_mut("toleration_seconds").name = "tolerationSeconds".into();
        }
    });
    let is_entry = value.get("effect").is_some() || value.get("operator").is_some();
    if value.text_at("apiVersion").and(value.text_at("kind")).is_some() {
        return Some((Role::Object, value));
    } else if let Some(object) = call.as_ref().and_then(|(callee, id)| constructor::object(callee, id.as_ref(), &value))
    {
        return Some((Role::Object, object));
    } else if !is_entry && !placing_parts(&value).is_empty() {
        // The items of a list may be whole objects.
        let is_of_objects = value.items().iter().any(|item| item.get("apiVersion").is_some());
        let list = || {
            Yaml::fields([("apiVersion", Yaml::string("v1")), ("kind", Yaml::string("List")), ("items", value.clone())])
        };
        return Some(if is_of_objects { (Role::Object, list()) } else { (Role::Values, value) });
    }
    let names = [call.as_ref().map_or("", |(callee, _)| callee), name].map(str::to_lowercase);
    let key = names.iter().find_map(|name| match name.replace("maintain", "").replace("constraint", "") {
        name if name.contains("toleration") => Some("tolerations"),
        name => name.contains("taint").then_some("taints"),
    })?;
    let place = value.place.clone().or_else(|| value.children().next()?.place.clone());
    let list = if is_entry { Yaml::from_iter([value]) } else { value };
    Some((
        Role::List,
        Yaml::from_iter([Member { name: key.into(), key: place.clone(), value: list }]).placed(place.as_ref()),
    ))
}

/// Where the entries of its lists and its selectors are written.
fn placing_parts(value: &Yaml) -> Vec<Span> {
    let mut parts: Vec<_> = value.children().flat_map(placing_parts).collect();
    for Member { name, value, .. } in value.members() {
        if is_list_name(name) || is_selecting(name) || is_taints_name(name) {
            parts.extend(value.children().filter_map(|part| Some(part.place.as_ref()?.span)));
        }
    }
    parts
}
