//! The commands and the heredocs of a script, and the scripts in the strings of a workflow or of user data.

use std::sync::LazyLock;

use foldhash::HashSet;
use memchr::memmem::Finder;

use super::command::{self, COMMANDS};
use crate::extract::document::Reader;
use crate::extract::names::{looks_like_manifest, mentions_selector};
use crate::extract::{Facts, mentions_lists};
use crate::source::{Location, Span};
use crate::syntax::shell::{self, Command};
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{self, Document, Node, Style, Yaml};

/// How deep a heredoc may hold a script with heredocs.
const MAX_NESTING: usize = 3;

/// Whether a text installs a chart, or has a command or a flag for taints.
fn has_command(text: &str) -> bool {
    static FINDERS: LazyLock<[Finder; 3]> = LazyLock::new(|| ["helm", "HELM", "taint"].map(Finder::new));
    let [helm, variable, taint] = &*FINDERS;
    let after = |word: &'static Finder| word.find_iter(text.as_bytes()).map(|at| &text[at + word.needle().len()..]);
    let starts = |rest: &str, words: &[&str]| {
        words.iter().any(|word| rest.trim_start_matches([')', '}', '"', ' ']).starts_with(word))
    };
    let is_command_or_flag =
        |at: usize| text[..at].ends_with('-') || text[..at].ends_with(' ') && text[at..].starts_with("taint ");
    after(helm).chain(after(variable)).any(|rest| starts(rest, &["install", "upgrade", "--kube", "-n ", "--namespace"]))
        || taint.find_iter(text.as_bytes()).any(is_command_or_flag)
}

pub(crate) fn may_have_commands(text: &str) -> bool {
    has_command(text)
        || mentions_lists(text)
        || text.contains("<<") && (text.contains("DaemonSet") || mentions_selector(text))
}

/// Whether a text of YAML may hold a script that says something.
pub(in crate::extract) fn has_scripts(text: &str) -> bool {
    has_command(text) || text.contains("<<") && text.contains("apiVersion") && may_have_commands(text)
}

/// Reads each string below `node` that is a script.
pub(in crate::extract) fn read_scripts_in(node: Node, facts: &mut Facts) {
    if (node.text().contains(' ') || node.text().starts_with("register-with-taints=")) && has_scripts(node.text()) {
        let (span, quote) = (node.span(), u32::from(node.style() == Style::Quoted));
        let script = facts.source.at(Span { start: span.start + quote, end: span.end - quote });
        // With escapes, the script does not stand in the file.
        if node.style() != Style::Quoted || script.text() == node.text() {
            read_script(&script, node.style() != Style::Literal, 0, facts);
        }
    }
    let is_prose =
        |name: &str| matches!(name, "description" | "name" | "help" | "summary" | "message" | "msg" | "desc" | "notes");
    let values = node.pairs().into_iter().filter(|pair| !is_prose(pair.name())).map(|pair| pair.value);
    node.items().chain(values).filter(|inner| !inner.is_shared()).for_each(|inner| read_scripts_in(inner, facts));
}

pub(in crate::extract) fn read_script(script: &Location, is_one_line: bool, depth: usize, facts: &mut Facts) {
    let commands = shell::commands(script, is_one_line);
    let of_command = |command: &Command| {
        let is_message = command
            .words
            .first()
            .is_some_and(|first| matches!(first.raw().trim_start_matches('@'), "echo" | "printf" | "grep" | "sed"))
            && command.words.iter().all(|word| !word.raw().starts_with('>'));
        let mut document = command::document(&command.words)
            .or_else(|| command::node_flags(&command.words).filter(|_| !is_message))?;
        document.place = document.place.take().map(|head| head.source.at(command::extent(&command.words, head.span)));
        Some(document)
    };
    let documents: Vec<_> = commands.iter().map(of_command).collect();
    let all = || documents.iter().flatten();
    // A script that only makes clusters for its tests would add many that say nothing.
    let has_taints = mentions_lists(script.text());
    let mut seen = HashSet::default();
    for (at, (command, document)) in commands.iter().zip(&documents).enumerate().rev() {
        let input = command.heredoc.as_ref().map(|heredoc| (heredoc.lines, &heredoc.holes));
        let document = document.as_ref().and_then(|document| match document.text_at("kind")? {
            "kubectl taint" => {
                of_tainting(document, all().filter(|other| is(other, "kubectl taint") || is(other, "kubectl label")))
            }
            "helm install" | "helm upgrade" => {
                let piped = commands[..at]
                    .last()
                    .and_then(|earlier| earlier.heredoc.as_ref())
                    .map(|heredoc| (heredoc.lines, &heredoc.holes));
                Some(of_release(
                    document.clone(),
                    all().filter(|other| is(other, "helm repo add")),
                    input.or(piped),
                    facts,
                ))
            }
            // Flags that a variable holds are read where it is used.
            "kubelet" => Some(document.clone())
                .filter(|own| seen.insert(own.items_at("taints").first().and_then(|first| first.place.clone()))),
            kind => Some(document.clone())
                .filter(|_| has_taints && COMMANDS.iter().any(|(own, row)| *own == kind && !row.pools.is_empty())),
        });
        let is_values = |own: Option<&Yaml>| {
            own.is_some_and(|own| own.items_at("f").iter().chain(own.items_at("values")).any(|file| file.text() == "-"))
        };
        let is_taken = is_values(document.as_ref()) || is_values(documents.get(at + 1).and_then(Option::as_ref));
        if let Some(document) = document {
            // A pool has the taints of the last command that gives it some, and the rest from the earlier ones.
            let is_namesake = |other: &&Yaml| {
                let has_taints = [other, &document].iter().all(|one| one.member("node-taints").is_some());
                let is_same = |path| {
                    other.at(path).map(serde_json::Value::from) == document.at(path).map(serde_json::Value::from)
                };
                has_taints && ["metadata.name", "cluster", "cluster-name"].into_iter().all(is_same)
            };
            let is_update = |one: &Yaml| one.text_at("kind").is_some_and(|kind| kind.ends_with("update"));
            let mut whole = document.clone();
            for member in documents[..at]
                .iter()
                .flatten()
                .filter(is_namesake)
                .filter(|_| is_update(&document))
                .flat_map(Yaml::members)
            {
                if whole.member(&member.name).is_none() {
                    whole.members_mut().push(member.clone());
                }
            }
            let mut reader = Reader::new(facts, None);
            reader.reads_only_lists = documents[at + 1..].iter().flatten().filter(is_namesake).any(is_update);
            reader.read_value(&whole, false);
        }
        if command.words.iter().any(|word| word.raw() == "patch") {
            let patches =
                command.words.iter().filter_map(|word| word.place().filter(|place| place.text() == word.raw()));
            patches
                .filter(|patch| patch.text().starts_with(['{', '[']))
                .for_each(|patch| read_manifests(patch.span, &[], facts));
        }
        match input.filter(|_| !is_taken) {
            Some((lines, holes))
                if !has_command(&script.source.text()[lines.range()])
                    || looks_like_manifest(&script.source.text()[lines.range()]) =>
            {
                let text = &script.source.text()[lines.range()];
                let replaced = commands.get(at + 1).into_iter().flat_map(|next| replaced_by(next, text));
                let replaced = replaced.map(|word| Span::of(word, script.source.text()));
                read_manifests(lines, &holes.iter().copied().chain(replaced).collect::<Vec<_>>(), facts);
            }
            Some((lines, _)) if depth < MAX_NESTING && command.words.len() > 1 => {
                read_script(&script.source.at(lines), false, depth + 1, facts)
            }
            _ => {}
        }
    }
    facts.objects.sort_by_key(|object| object.span);
}

/// The words of `text` that `command` replaces, if it is like `sed s/WORD/x/`.
fn replaced_by<'t>(command: &Command, text: &'t str) -> Vec<&'t str> {
    let arguments = match &command.words[..] {
        [program, arguments @ ..] if program.raw() == "sed" => arguments,
        _ => return Vec::new(),
    };
    let pattern = |expression: &str| {
        let rest = expression.trim().strip_prefix('s')?;
        let word = rest.split(rest.chars().next().filter(char::is_ascii_punctuation)?).nth(1)?;
        (word.len() > 2).then(|| word.to_owned())
    };
    let patterns = arguments.iter().flat_map(|word| word.raw().split(';')).filter_map(pattern);
    patterns.flat_map(|word| text.matches(word.as_str()).collect::<Vec<_>>()).collect()
}

fn is(command: &Yaml, kind: &str) -> bool {
    command.text_at("kind") == Some(kind)
}

/// The nodes of a `kubectl taint` or `kubectl label`: their names, or else their selector.
fn nodes_of(command: &Yaml) -> Option<&Yaml> {
    let names = command
        .items_at("arguments")
        .iter()
        .filter(|word| !word.text().contains([':', '=']) && !word.text().ends_with('-'));
    let mut names = names.filter(|word| !matches!(word.text(), "node" | "nodes" | "no"));
    selector_of(command).or(names.next())
}

fn selector_of(command: &Yaml) -> Option<&Yaml> {
    command.items_at("l").iter().chain(command.items_at("selector")).next()
}

/// All that a script does to the nodes of `command`, unless an earlier one of `all` has them too. A taint that the script
/// also takes off is checked, and makes no pool.
fn of_tainting<'y>(command: &'y Yaml, all: impl Iterator<Item = &'y Yaml> + Clone) -> Option<Yaml> {
    let own = all.clone().filter(|other| nodes_of(other).map(Yaml::text) == nodes_of(command).map(Yaml::text));
    let tainting = own.clone().filter(|other| is(other, "kubectl taint"));
    if tainting.clone().next()?.place != command.place {
        return None;
    }
    let words = |command: &'y Yaml| {
        command
            .items_at("arguments")
            .iter()
            .filter(|word| word.text().contains([':', '=']) && !word.text().ends_with('-'))
    };
    let key_of = |word: &'y Yaml| word.text().trim_end_matches('-').split([':', '=']).next();
    let removals = all.filter(|other| is(other, "kubectl taint")).flat_map(|other| other.items_at("arguments"));
    let removed: Vec<_> = removals.filter(|word| word.text().ends_with('-')).map(key_of).collect();
    let (passing, lasting): (Vec<_>, Vec<_>) =
        tainting.flat_map(words).partition(|taint| removed.contains(&key_of(taint)));
    let labels = own.filter(|other| is(other, "kubectl label")).flat_map(words).chain(selector_of(command));

    let mut document: Yaml = command.members()[..2].iter().cloned().collect();
    for (key, list) in [
        ("taints", lasting),
        ("removed", passing),
        ("labels", labels.filter(|label| !label.text().contains(['!', '('])).collect()),
    ] {
        let member = document.member_mut(key);
        member.key = list.first().and_then(|first| first.place.clone());
        member.value = if list.is_empty() { Yaml::default() } else { list.into_iter().cloned().collect() };
    }
    let name = nodes_of(command).map_or(Yaml::string("all"), |nodes| {
        Yaml::string(nodes.text().trim_start_matches("node/")).placed(nodes.place.as_ref())
    });
    *document.at_mut("host") = if selector_of(command).is_none() && nodes_of(command).is_some() {
        Yaml::string(&format!("kubernetes.io/hostname={}", name.text()))
    } else {
        Yaml::default()
    };
    *document.at_mut("metadata.name") = name;
    Some(document.placed(command.place.as_ref()))
}

/// Adds the address that the script gives the repository of its chart, and the values that it gets from a heredoc.
fn of_release<'y>(
    mut command: Yaml,
    mut added: impl Iterator<Item = &'y Yaml>,
    input: Option<(Span, &Vec<Span>)>,
    facts: &Facts,
) -> Yaml {
    let alias =
        command.items_at("arguments").last().and_then(|chart| chart.text().split_once('/')).map(|(alias, _)| alias);
    let address = added.find_map(|added| match added.items_at("arguments") {
        [name, address, ..] if Some(name.text()) == alias => Some(address.clone()),
        _ => None,
    });
    command.at_mut("repo").items_mut().extend(address);
    if let Some((lines, holes)) = input {
        let text = masked(facts.source.text(), lines, holes);
        *command.at_mut("input") =
            Yaml::of_document(&Document::at(&text, lines.start), &facts.source).unwrap_or_default();
    }
    command
}

/// The text at `lines`, with a placeholder of the same length for each hole.
fn masked(text: &str, lines: Span, holes: &[Span]) -> String {
    let (mut result, mut done) = (String::new(), lines.start as usize);
    let mut holes: Vec<_> = holes.iter().filter(|hole| lines.contains(**hole)).collect();
    holes.sort();
    holes.dedup_by(|later, earlier| later.start < earlier.end);
    for hole in holes {
        // It keeps as much of its name as it can, and has no bracket that YAML would mind.
        let written = &text[hole.range()];
        let name =
            written.trim_start_matches(['$', '{', '(']).replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let mask = match written.len() {
            _ if has_placeholder(written) && !written.contains(['{', '(']) => written.into(),
            ..3 => "$("[..written.len()].into(),
            length => format!("$({name:_<0$.0$})", length - 3),
        };
        result.extend([&text[done..hole.start as usize], &mask]);
        done = hole.end as usize;
    }
    result + &text[done..lines.end as usize]
}

/// The YAML in a heredoc or in a string of a program. That may be any text, so one that is no YAML is no fault.
pub(super) fn read_manifests(lines: Span, holes: &[Span], facts: &mut Facts) {
    let written = &facts.source.text()[lines.range()];
    if !["olerations:", "olerations\"", "/tolerations", "aints:", "DaemonSet", "node-taint"]
        .iter()
        .any(|word| written.contains(word))
        && !mentions_selector(written)
    {
        return;
    }
    // A backslash after the quotes of Python drops the first line break.
    let lines = Span { start: lines.start + u32::from(written.starts_with("\\\n")), ..lines };
    let text = masked(facts.source.text(), lines, holes);
    for document in Document::at(&text, lines.start).parts() {
        Reader::new(facts, None).read_foreign(&document, &yaml::parse(&document));
    }
}
