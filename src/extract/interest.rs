//! Tells the documents and the parts that need no tree, which most are. To skip one takes a proof that reading it gives
//! nothing.
//!
//! Reading finds something in three ways only. The sweep and the search for components go by the names of keys. A row
//! of the kind table leads along a path, whose last name must then stand in the text, or into a string, which is read
//! only if it mentions tolerations, taints or a selector. And a row makes a workload or a pool of its kind.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::metadata::group_of;
use super::names::{is_of_interest, is_selecting, may_hold_list, mentions_lists, mentions_selector};
use super::path;
use crate::config::Settings;
use crate::config::kinds::{self, Row};
use crate::syntax::yaml::{self, Document, Member, Pruning, Tree, Yaml};

/// Whether a document is valid, and reading it would give nothing.
pub(super) fn can_skip(document: &Document, settings: &Settings) -> bool {
    let text = document.text;
    let rows = |group, kind| kinds::rows(&settings.kinds, group, kind).0;
    // The sweep leaves a schema alone.
    if let Some(keys) = document.json_schema_keys() {
        return !keys.iter().any(|key| key == "kind" || rows(None, "").iter().any(|row| row.starts_with(key)));
    }
    let may_find =
        |row: &&Row| !row.ignore && (row.counts_by_kind() || telling_names(row).any(|name| text.contains(name)));
    let may_be_kindless_row = || match settings.kinds.is_empty() {
        true => KINDLESS_NAMES.iter().any(|name| text.contains(name)),
        false => rows(None, "").iter().any(may_find),
    };
    let is_wanted_object = |version: &str, kind: &str| {
        let kinds = [Some(kind), kind.strip_suffix("List")].into_iter().flatten();
        kinds.flat_map(|kind| kinds::rows(&settings.kinds, Some(group_of(version)), kind).0).any(|row| may_find(&row))
    };

    yaml::is_valid_and_unwanted(text, is_wanted_key, is_wanted_object)
        && !mentions_lists(text)
        && !mentions_selector(text)
        && !may_be_kindless_row()
}

/// A document must hold one of these for `row` to find anything. A name such as `tolerations` is left out, since it is
/// searched for in any case.
fn telling_names(row: &Row) -> impl Iterator<Item = &str> {
    let paths = row.list_paths().chain(row.when.keys().map(String::as_str));
    paths.map(path::telling_name).filter(|name| !mentions_lists(name))
}

/// Those of our own rows for documents without a kind, which every document is tried against.
static KINDLESS_NAMES: LazyLock<BTreeSet<&str>> =
    LazyLock::new(|| kinds::rows(&[], None, "").0.into_iter().flat_map(telling_names).collect());

/// Whether the sweep or the search for components goes by it.
fn is_wanted_key(key: &str) -> bool {
    is_of_interest(key) || is_selecting(key)
}

/// The bulk of a built-in workload or a Node. No row and no reader goes below these keys, but for the sweep and the
/// search for strings.
const UNREAD: [&str; 16] = [
    "args",
    "command",
    "conditions",
    "env",
    "envFrom",
    "images",
    "lifecycle",
    "livenessProbe",
    "managedFields",
    "podAffinity",
    "podAntiAffinity",
    "ports",
    "readinessProbe",
    "securityContext",
    "startupProbe",
    "topologySpreadConstraints",
];

/// The tree of a document without what is [`UNREAD`], if reading that gives the same.
pub(super) fn pruned<'t>(document: &Document<'t>, settings: &Settings) -> Option<Tree<'t>> {
    let pruning = Pruning {
        is_for_kind: has_unread_keys,
        is_unread: is_unread_key,
        is_wanted_key,
        is_wanted_value: may_hold_list,
    };
    let is_worth_it =
        || document.written_kind().is_some_and(|kind| PRUNED_KINDS.contains(&kind) || kind.ends_with("List"));
    (reads_only_known_keys(settings) && is_worth_it()).then(|| yaml::parse_pruned(document, pruning))?
}

/// Whether what a template prints of `values` under an [unread key](is_unread_key) can give nothing.
pub(crate) fn may_omit_unread_keys(values: &Yaml, settings: &Settings) -> bool {
    let is_wanted = |value: &Yaml| {
        let has_entries = |member: &Member| member.value.children().next().is_some() || !member.value.text().is_empty();
        value.members().iter().any(|member| is_of_interest(&member.name) && has_entries(member))
            || may_hold_list(value.text())
    };
    reads_only_known_keys(settings) && !values.any(&is_wanted)
}

fn reads_only_known_keys(settings: &Settings) -> bool {
    settings.kinds.is_empty() && settings.agents.is_empty()
}

pub(crate) fn has_unread_keys(kind: &str) -> bool {
    PRUNED_KINDS.contains(&kind)
}

/// For an object of a kind that [has some](has_unread_keys).
pub(crate) fn is_unread_key(key: &str) -> bool {
    UNREAD.contains(&key)
}

const PRUNED_KINDS: [&str; 7] = ["CronJob", "DaemonSet", "Deployment", "Job", "Node", "Pod", "StatefulSet"];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_row_for_a_pruned_kind_leads_into_what_is_unread() {
        let is_for_one =
            |row: &&Row| row.kinds.is_empty() || row.kinds.iter().any(|kind| PRUNED_KINDS.contains(&&**kind));
        for row in kinds::all().filter(|row| row.group.is_some()).filter(is_for_one) {
            let all = format!("{row:?}");
            assert!(row.deploys.is_none() && all.split(['"', '.', '[']).all(|step| !UNREAD.contains(&step)), "{all}");
        }
    }

    #[test]
    fn each_row_for_documents_without_a_kind_needs_a_name_to_find_anything() {
        assert!(kinds::rows(&[], None, "").0.iter().all(|row| !row.counts_by_kind()));
    }

    #[test]
    fn a_part_is_left_out_unless_something_in_it_is_wanted() {
        let env = |inside: &str| {
            let text = format!("kind: Pod\nspec:\n  env:\n    - {inside}\n\n# end\n");
            let tree = pruned(&yaml::split(&text)[0], &Settings::default())?;
            let env = tree.root()?.at("spec.env")?;
            Some((env.items().len(), text[env.span().range()].to_owned()))
        };
        assert_eq!(env("a: [b]"), Some((0, "- a: [b]".into())));
        assert_eq!([env("tolerations: []"), env("'tolerations: []'"), env("[&a b, *a]")], [None, None, None]);
    }
}
