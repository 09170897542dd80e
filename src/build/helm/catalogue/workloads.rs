//! The workloads that a row of the catalogue says a chart makes of some values.

use std::borrow::Cow;

use foldhash::HashSet;
use serde_json::Value;

use super::unread;
use crate::build::helm::values::merge;
use crate::config::catalogue::{KnownChart, KnownWorkload, ValuePath};
use crate::config::kinds;
use crate::source::Location;
use crate::syntax::yaml::{Member, Type, Yaml};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

/// A known chart with the values that it sees.
pub(crate) struct Known<'a> {
    pub row: Cow<'a, KnownChart>,
    /// The release may have other workloads than the row, so only the main ones and those that its values name count.
    pub is_approximate: bool,
    pub values: Yaml,
    /// A layer is not known.
    pub has_gaps: bool,
}

/// The pods of one workload.
pub(crate) struct Pods<'a> {
    pub row: &'a KnownWorkload,
    pub spec: Yaml,
    /// The value that has given it tolerations, or else that would.
    pub list: Option<&'a str>,
    /// That value has taken the place of some default.
    pub replaces_default: bool,
    /// The keys and values of those of the user's entries that are among the chart's defaults.
    pub restated: Vec<Location>,
}

impl Known<'_> {
    pub(crate) fn pods(&self) -> Vec<Pods<'_>> {
        // Either of two switches may bring the same one.
        let mut seen = HashSet::default();
        let mut installed: Vec<_> = self.row.workloads.iter().filter(|workload| self.is_installed(workload)).collect();
        installed.retain(|workload| seen.insert((&workload.kind, &workload.name)));
        if self.is_approximate {
            let depth = |workload: &&KnownWorkload| {
                workload.proper_lists().next().map_or(usize::MAX, |path| path.split('.').count())
            };
            let agent = installed.iter().copied().filter(|workload| workload.kind == "DaemonSet").min_by_key(depth);
            let is_namesake = |workload: &KnownWorkload| workload.name == "*" || workload.name == self.row.name;
            let main = match self.row.workloads.iter().any(is_namesake) {
                true => installed.iter().copied().find(|workload| is_namesake(workload)),
                false => agent.or_else(|| {
                    installed.iter().copied().min_by_key(|workload| (depth(workload), workload.name.len()))
                }),
            };
            let is_named = |workload: &KnownWorkload| {
                workload.paths().any(|path| !path.starts_with("global.") && self.look_up(path).0.is_some())
            };
            installed.retain(|workload| main == Some(*workload) || is_named(workload));
        }
        installed.into_iter().map(|workload| self.pods_of(workload)).collect()
    }

    /// The entry at `path`, and whether something unknown may set it.
    fn look_up(&self, path: &str) -> (Option<&Member>, bool) {
        let (mut map, mut found, mut is_open) = (Some(&self.values), None, false);
        for name in path.split('.') {
            is_open |= map.is_some_and(Yaml::is_open);
            found = map.and_then(|map| map.member(name));
            map = found.map(|member| &member.value);
        }
        (found, is_open)
    }

    /// One whose switch is unknown may not be, so it is left out.
    fn is_installed(&self, workload: &KnownWorkload) -> bool {
        let given = |path: &str| self.look_up(path).0.map(|member| Value::from(&member.value));
        workload.switched_on.iter().all(|(path, wanted)| given(path).as_ref() == Some(wanted))
            && workload.left_alone.iter().all(|(path, usual)| given(path).is_none_or(|own| own == *usual))
    }

    /// The values that count, of those that the user has set.
    fn given<'a>(&self, value_paths: &'a [ValuePath]) -> Vec<(&'a ValuePath, &Member)> {
        let mut given = Vec::new();
        for value_path in value_paths {
            let Some(member) = self.look_up(&value_path.path).0 else { continue };
            let is_empty = member.value.children().next().is_none() && member.value.text().is_empty();
            if (!is_empty || value_path.clears) && (given.is_empty() || !value_path.fallback) {
                given.push((value_path, member));
            }
        }
        given
    }

    fn pods_of<'a>(&self, row: &'a KnownWorkload) -> Pods<'a> {
        let mut spec: Yaml = row
            .defaults
            .iter()
            .map(|(name, value)| Member { name: name.into(), key: None, value: value.into() })
            .collect();
        *spec.at_mut("containers") = [Yaml::fields([("image", Yaml::string(&self.row.name))])].into_iter().collect();
        for (_, selector) in self.given(&row.node_selector) {
            merge(spec.at_mut("nodeSelector"), &selector.value);
        }
        if spec.get("nodeSelector").is_some_and(|selector| selector.ty() == Type::Map) {
            spec.at_mut("nodeSelector").members_mut().retain(|label| label.value.ty() != Type::Null);
        }
        for (_, Member { value, .. }) in self.given(&row.affinity) {
            let is_required = value.get("nodeAffinity").is_some_and(|of_nodes| of_nodes.get(REQUIRED).is_some());
            if value.ty() != Type::Map || is_required || value.any(&Yaml::is_open) {
                *spec.at_mut("affinity") = value.clone();
            }
        }

        // Some charts take it without `affinity` around it, beside their tolerations.
        let beside =
            |list: &ValuePath| self.values.at(&format!("{}nodeAffinity", list.path.strip_suffix("tolerations")?));
        if let Some(bare) = row.tolerations.iter().find_map(beside).filter(|bare| bare.get(REQUIRED).is_some()) {
            *spec.at_mut("affinity.nodeAffinity") = bare.clone();
        }

        let (given, defaults) = (self.given(&row.tolerations), spec.items_at("tolerations").to_vec());
        let is_kept = |at: &usize| given.iter().all(|(value_path, _)| value_path.keeps.contains(at));
        let mut entries: Vec<_> = (0..defaults.len()).filter(is_kept).map(|at| defaults[at].clone()).collect();
        let replaces_default = entries.len() < defaults.len();
        entries.extend(given.iter().flat_map(|(_, list)| list.value.items()).cloned());
        let is_open = row.tolerations.iter().any(|value_path| self.look_up(&value_path.path).1);
        let has_own_shape = given.iter().any(|(_, list)| !matches!(list.value.ty(), Type::List | Type::Null));
        let is_undescribed =
            |(path, _): &(String, _)| !unread::lacks(&self.row, path) && self.row.lists().all(|list| list != path);
        let may_read_another = row.tolerations.is_empty() && unread::lists(&self.values, "").iter().any(is_undescribed);
        if is_open || may_read_another || has_own_shape || self.has_gaps && given.is_empty() {
            entries.push(Yaml::unknown("the chart may add more"));
        }
        let list = spec.member_mut("tolerations");
        (list.key, list.value) = (given.first().and_then(|(_, list)| list.key.clone()), entries.into_iter().collect());
        let list = given.first().map(|(value_path, _)| value_path.path.as_str()).or(row.proper_lists().next());
        let is_default = |entry: &&Yaml| defaults.iter().any(|default| Value::from(default) == Value::from(*entry));
        let fields = given.iter().flat_map(|(_, list)| list.value.items()).filter(is_default).flat_map(Yaml::members);
        let restated =
            fields.flat_map(|field| field.key.iter().chain(&field.value.place)).map(Location::origin).collect();
        Pods { row, spec, list, replaces_default, restated }
    }
}

impl Pods<'_> {
    /// As an object of its kind. `metadata` has all but its name.
    pub(crate) fn object(&self, release: &str, metadata: &Yaml) -> Yaml {
        let kind = self.row.kind.as_str();
        let built_in = ["apps", "batch", ""]
            .into_iter()
            .find_map(|group| Some((group, kinds::rows(&[], Some(group), kind).0.first()?.pod.as_deref()?)));
        let (group, path) = built_in.unwrap_or(("operated.taintlint", "spec"));
        let version = if group.is_empty() { "v1".into() } else { format!("{group}/v1") };
        let mut object = Yaml::fields([
            ("apiVersion", Yaml::string(&version)),
            ("kind", Yaml::string(kind)),
            ("metadata", metadata.clone()),
        ]);
        *object.at_mut("metadata.name") = Yaml::string(&self.row.name.replace('*', release));
        *object.at_mut(path) = self.spec.clone();
        if group == "apps" {
            *object.at_mut("spec.selector") = Yaml::fields([]);
        }
        object
    }
}
