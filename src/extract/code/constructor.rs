//! The object that a constructor or a type of resource makes, by the rows of `rules/data/constructors.yaml`.

use std::sync::LazyLock;

use crate::config::kinds::{self, Effects};
use crate::syntax::code::camel_case;
use crate::syntax::yaml::{Member, Type, Yaml};

/// The group of the kinds that only stand for a constructor or a command.
pub(super) const GROUP: &str = "code.taintlint";
/// The maps whose keys are the user's own.
const FREE_FORM: [&str; 9] =
    ["annotations", "labels", "limits", "matchLabels", "nodeLabels", "nodeSelector", "requests", "tags", "values"];

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Constructor {
    names: Vec<String>,
    has: Option<String>,
    api_version: Option<String>,
    kind: String,
}

static ALL: LazyLock<Vec<Constructor>> =
    LazyLock::new(|| serde_json::from_str(embedded!("constructors")).expect("a test reads the constructors"));

/// Whether `code` may call any of them.
pub(super) fn is_called_in(code: &str) -> bool {
    let is_known = |callee: &str| ALL.iter().flat_map(|row| &row.names).any(|name| name == callee);
    let is_of_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut callees =
        code.split('(').filter_map(|before| before.trim_end().rsplit(|letter| !is_of_name(letter)).next());
    callees.any(|callee| is_known(callee) || callee.contains('_') && is_known(&camel_case(callee)))
}

/// What `callee` makes of `arguments`, if a row knows it. `id` is what the program calls that.
pub(super) fn object(callee: &str, id: Option<&Yaml>, arguments: &Yaml) -> Option<Yaml> {
    let is_called = |name: &String| match name.contains(['/', ':']) {
        true => {
            callee.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
                && !callee[name.len()..].starts_with('/')
        }
        false => callee
            .split('@')
            .next()
            .and_then(|path| path.rsplit('.').next())
            .is_some_and(|last| last == name || camel_case(last) == *name && last.contains('_')),
    };
    let has = |key: &String| arguments.members().iter().any(|member| camel_case(&member.name) == *key);
    let row = ALL.iter().find(|row| row.names.iter().any(is_called) && row.has.iter().all(has))?;

    let mut object = arguments.clone();
    in_camel_case(&mut object, row.api_version.is_none());
    for inner in ["properties", "params"] {
        let members = object.get(inner).map(|inner| inner.members().to_vec()).unwrap_or_default();
        object.members_mut().retain(|member| member.name != inner);
        object.members_mut().extend(members);
    }
    let head = id.and_then(|id| id.place.as_ref()).or(arguments.members().first().and_then(|first| first.key.as_ref()));
    let version = row.api_version.clone().unwrap_or_else(|| format!("{GROUP}/v1"));
    *object.at_mut("apiVersion") = Yaml::string(&version);
    *object.member_mut("kind") =
        Member { name: "kind".into(), key: head.cloned(), value: Yaml::string(&row.kind).placed(head) };
    if object.at("metadata.name").is_none_or(Yaml::is_unknown)
        && let Some(id) = id
    {
        *object.at_mut("metadata.name") = id.clone();
    }
    // An enum is right in the dialect of its library.
    if kinds::rows(&[], Some(GROUP), &row.kind).0.iter().any(|row| row.effects == Effects::Upper) {
        object.visit_mut(&mut |value| {
            let is_enum = value
                .place
                .as_ref()
                .is_some_and(|place| place.text().contains('.') && !place.text().contains(['"', '\'']));
            let mut names = Effects::Upper.names().iter().filter(|_| is_enum);
            if let Some((name, _)) = names.find(|(_, effect)| effect.name() == value.text()) {
                *value = Yaml::string(name).placed(value.place.as_ref());
            }
        });
    }
    Some(object)
}

/// With `is_of_cloud`, keys may start with a capital, and taints may be a map of maps, as in Pulumi's EKS library.
fn in_camel_case(value: &mut Yaml, is_of_cloud: bool) {
    match value.ty() {
        Type::List => value.items_mut().iter_mut().for_each(|item| in_camel_case(item, is_of_cloud)),
        Type::Map => {
            for member in value.members_mut() {
                if is_of_cloud || member.name.contains('_') {
                    member.name = camel_case(&member.name).into();
                }
                if member.name == "taints" && member.value.ty() == Type::Map {
                    let entry = |taint: &Member| {
                        let mut entry = taint.value.clone();
                        if entry.ty() == Type::Map {
                            *entry.at_mut("key") = Yaml::string(&taint.name).placed(taint.key.as_ref());
                        }
                        entry
                    };
                    member.value = member.value.members().iter().map(entry).collect();
                } else if !FREE_FORM.contains(&member.name.as_str()) {
                    in_camel_case(&mut member.value, is_of_cloud);
                }
            }
        }
        _ => {}
    }
}
