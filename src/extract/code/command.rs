//! A command as a document, whose kind is the words that name the command and whose keys are its flags. The kind table
//! says what each means.

use std::sync::LazyLock;

use super::constructor::GROUP;
use crate::config::kinds::{self, Row};
use crate::source::Span;
use crate::syntax::text::Text;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Member, Type, Yaml};

/// What may stand before a program.
const PREFIXES: [&str; 16] = [
    "!", "{", "command", "do", "elif", "else", "env", "exec", "if", "k3s", "microk8s", "minikube", "sudo", "then",
    "time", "until",
];
/// The flags that take no value, besides those that start with one of [`SWITCH_STARTS`].
const SWITCHES: [&str; 27] = [
    "all",
    "async",
    "atomic",
    "cleanup-on-fail",
    "create-namespace",
    "debug",
    "dependency-update",
    "devel",
    "dry-run",
    "force",
    "force-conflicts",
    "g",
    "generate-name",
    "hide-notes",
    "i",
    "install",
    "overwrite",
    "plain-http",
    "preemptible",
    "quiet",
    "replace",
    "reset-values",
    "reuse-values",
    "rollback-on-failure",
    "spot",
    "take-ownership",
    "wait",
];
const SWITCH_STARTS: [&str; 6] = ["disable-", "enable-", "insecure-", "no-", "skip-", "wait-"];
/// The flags of the kubelet, k3s and RKE2, which stand in the arguments of anything that starts those.
/// k3s and RKE2 pass those of the kubelet on without dashes.
const NODE_FLAGS: [(&str, &str); 5] = [
    ("--register-with-taints", "taints"),
    ("register-with-taints=", "taints"),
    ("--node-taint", "taints"),
    ("--node-labels", "labels"),
    ("--node-label", "labels"),
];

/// Each kind that is a command, with its row.
pub(super) static COMMANDS: LazyLock<Vec<(&str, &Row)>> = LazyLock::new(|| {
    let rows = kinds::of_group(GROUP).flat_map(|row| row.kinds.iter().map(move |kind| (kind.as_str(), row)));
    rows.filter(|(kind, _)| kind.contains(' ')).collect()
});

fn scalar(word: &Text) -> Yaml {
    Yaml::string(word.raw()).placed(word.place().as_ref())
}

/// `None` if no row knows it. Each flag has the list of its values, `arguments` has the other words, and `flags` has
/// all in their order.
pub(super) fn document(words: &[Text]) -> Option<Yaml> {
    let is_prefix = |word: &&Text| PREFIXES.contains(&word.raw().trim_start_matches('@')) || word.raw().contains('=');
    let [program, words @ ..] = &words[words.iter().take_while(is_prefix).count()..] else { return None };
    // It may be a variable that is called after it, as in `$(HELM)`.
    let name = program.raw().rsplit('/').next()?.trim_matches(['@', '-', '$', '{', '}']).to_lowercase();
    let name = if name == "oc" { "kubectl" } else { name.trim_end_matches(".exe") };
    COMMANDS.iter().find(|(kind, _)| kind.split(' ').next() == Some(name))?;

    let (mut flags, mut arguments) = (Vec::<(Text, Vec<Text>)>::new(), Vec::new());
    let mut wanted = 0;
    for word in words.iter().take_while(|word| !word.raw().trim_start_matches(['1', '2']).starts_with('>')) {
        let flag =
            word.raw().strip_prefix('-').filter(|flag| !flag.is_empty()).map(|flag| flag.trim_start_matches('-'));
        match (flag.map(|flag| (flag, flag.split_once('='))), flags.last_mut()) {
            (Some((_, Some((flag, value)))), _) => {
                (wanted, _) = (0, flags.push((word.slice(flag), vec![word.slice(value)])))
            }
            (Some((flag, None)), _) => {
                let is_switch = SWITCHES.contains(&flag) && name != "az"
                    || SWITCH_STARTS.iter().any(|start| flag.starts_with(start));
                wanted = if is_switch {
                    0
                } else if matches!(name, "az" | "aws") && arguments.len() > 1 {
                    usize::MAX
                } else {
                    1
                };
                flags.push((word.slice(flag), Vec::new()));
            }
            (None, Some((_, values))) if wanted > 0 => (wanted, _) = (wanted - 1, values.push(word.clone())),
            (None, _) => arguments.extend(
                Some(word).filter(|word| !matches!(word.raw(), "adm" | "alpha" | "beta") || arguments.len() > 1),
            ),
        }
    }
    let names_it = |kind: &str| {
        kind.split(' ')
            .eq([name].into_iter().chain(arguments.iter().map(|word| word.raw())).take(kind.split(' ').count()))
    };
    let (kind, row) = COMMANDS.iter().find(|(kind, _)| names_it(kind))?;
    let arguments = &arguments[kind.split(' ').count() - 1..];

    let mut document = headed(kind, program);
    for (flag, values) in &flags {
        let is_of_taints = row.taints.iter().any(|path| path == flag.raw());
        let values = values.iter().flat_map(|value| parsed(value, is_of_taints, name == "aws"));
        let values: Vec<_> = values.collect();
        let member = document.member_mut(flag.raw());
        member.key = member.key.take().or(flag.place());
        member.value.items_mut().extend(if values.is_empty() && !is_of_taints {
            vec![Yaml::plain("true")]
        } else {
            values.clone()
        });
        let in_order = values
            .into_iter()
            .map(|value| Yaml::from_iter([Member { name: flag.raw().into(), key: flag.place(), value }]));
        document.at_mut("flags").items_mut().extend(in_order);
    }
    *document.at_mut("arguments") = arguments.iter().map(|word| scalar(word)).collect();
    let own_name = arguments.first().map(|word| scalar(word));
    let flag = ["name", "n", "nodegroup-name"].iter().find_map(|flag| document.items_at(flag).first().cloned());
    *document.at_mut("metadata.name") =
        if matches!(name, "az" | "aws" | "eksctl") { flag } else { own_name }.unwrap_or_default();
    // A variable that stands by itself may hold any flags.
    let named = match name {
        "helm" => 2,
        "gcloud" => 1,
        "kubectl" => usize::MAX,
        _ => 0,
    };
    let is_unknown = |word: &Text| word.raw().starts_with("${") && word.raw().ends_with('}');
    if arguments.iter().skip(named).any(|word| is_unknown(word))
        || flags.iter().flat_map(|(_, values)| values.iter().skip(1)).any(is_unknown)
    {
        document.open();
    }
    Some(document)
}

pub(super) fn headed(kind: &str, head: &Text) -> Yaml {
    let place = head.place();
    let mut document = Yaml::fields([
        ("apiVersion", Yaml::string(&format!("{GROUP}/v1"))),
        ("kind", Yaml::string(kind).placed(place.as_ref())),
    ]);
    document.member_mut("kind").key.clone_from(&place);
    document.placed(place.as_ref())
}

/// The items in the value of a flag. AWS takes JSON, or `key=a,value=b` for a map.
fn parsed(value: &Text, is_of_taints: bool, is_of_aws: bool) -> Vec<Yaml> {
    // gcloud takes another separator, as in `^;^a;b`.
    let (separator, items) =
        value.raw().strip_prefix('^').and_then(|rest| rest.split_once('^')).unwrap_or((",", value.raw()));
    let parts = || items.split(separator).flat_map(|part| part.split(' ')).filter(|part| !part.is_empty());
    if is_of_aws && value.raw().starts_with("file://") {
        vec![Yaml::unknown("it is in a file").placed(value.place().as_ref())]
    } else if is_of_aws && value.raw().starts_with(['[', '{']) {
        let whole = value.place().filter(|place| place.text() == value.raw());
        let json = whole.and_then(|place| {
            Yaml::of_document(
                &crate::syntax::yaml::Document::whole(place.source.text()).part(place.text()),
                &place.source,
            )
        });
        let json = json.unwrap_or_else(|| Yaml::unknown("it is put together").placed(value.place().as_ref()));
        if json.ty() == Type::List { json.items().to_vec() } else { vec![json] }
    } else if is_of_aws && is_of_taints && value.raw().contains('=') {
        let field = |(name, text): (&str, &str)| Member {
            name: name.into(),
            key: value.slice(name).place(),
            value: scalar(&value.slice(text.trim_matches(['"', '\'']))),
        };
        vec![
            parts().filter_map(|part| part.split_once('=')).map(field).collect::<Yaml>().placed(value.place().as_ref()),
        ]
    } else if is_of_taints {
        parts().map(|part| scalar(&value.slice(part))).collect()
    } else {
        vec![scalar(value)]
    }
}

/// The taints and labels that some words give to the kubelet, k3s or RKE2, at any depth of quotes.
pub(super) fn node_flags(words: &[Text]) -> Option<Yaml> {
    if !words.iter().any(|word| word.raw().contains("-taint")) {
        return None;
    }
    let parts = words.iter().flat_map(|word| {
        word.raw().split([' ', '\n', '\'', '"', '\\']).filter(|part| !part.is_empty()).map(|part| word.slice(part))
    });
    let (parts, mut found) = (parts.collect::<Vec<_>>(), Vec::new());
    for (at, part) in parts.iter().enumerate() {
        let value_of = |(flag, key): (&str, &'static str)| match part.raw().split_once(flag)?.1 {
            "" | "=" => Some((key, parts.get(at + 1)?.clone())),
            rest => Some((key, part.slice(if flag.ends_with('=') { rest } else { rest.strip_prefix('=')? }))),
        };
        // `printf` fills in a `%s`. After an `@`, k3d has the nodes that it is for.
        if let Some((key, value)) =
            NODE_FLAGS.into_iter().find_map(value_of).filter(|(_, value)| !value.raw().contains("%s"))
        {
            found.push((part, key, value.slice(value.raw().split('@').next().unwrap_or_default())));
        }
    }
    let (head, ..) = found.iter().find(|(_, key, value)| {
        *key == "taints"
            && !(value.raw().starts_with('$') && has_placeholder(value.raw()) && !value.raw().contains(':'))
    })?;
    let mut document = headed("kubelet", head);
    for (flag, key, value) in &found {
        let member = document.member_mut(key);
        member.key = member.key.take().or(flag.place());
        member.value.items_mut().extend(parsed(value, true, false));
    }
    Some(document)
}

/// From the first of some words to the last, where they are written in this order.
pub(super) fn extent(words: &[Text], start: Span) -> Span {
    let ends = words.iter().filter_map(Text::place).map(|place| place.span.end);
    Span { start: start.start, end: ends.fold(start.end, u32::max) }
}
