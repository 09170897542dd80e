//! The release of a `helm install` or `helm upgrade` in a script.

use std::path::{Path, PathBuf};

use super::release::by_alias;
use super::{ChartName, Release};
use crate::build::{BuildScope, Environment};
use crate::source::absolute;
use crate::syntax::yaml::{Member, Type, Yaml};

/// `command` has the values of each flag under its name. `None` if its chart is not known.
pub(crate) fn release(command: &Yaml, mut environment: Environment, scope: &BuildScope) -> Option<Release> {
    let flag = |names: &[&str]| names.iter().find_map(|name| command.items_at(name).first()).map(Yaml::text);
    let (name, chart) = match command.items_at("arguments") {
        [name, chart, ..] => (name, chart),
        [chart] => (chart, chart),
        [] => return None,
    };
    let script = environment.home.path().to_owned();
    let chart = match found(chart.text(), &script, |folder| scope.is_chart(folder)) {
        Some(folder) => ChartName::local(&folder),
        None if Yaml::string(chart.text().rsplit('/').next()?).is_unknown() || chart.text().starts_with(['.', '/']) => {
            return None;
        }
        None => {
            let alias = chart.text().split_once('/').map(|(alias, _)| alias).filter(|alias| !alias.ends_with(':'));
            let mut remote = ChartName::remote(chart.text(), flag(&["repo"]), flag(&["version"]));
            if let Some(alias) = alias.filter(|_| flag(&["repo"]).is_none()) {
                remote.repository = by_alias(alias).map(Into::into);
            }
            remote
        }
    };
    if flag(&["dry-run"]).is_some() {
        return None;
    }
    environment.cluster = flag(&["kube-context"]).filter(|context| !Yaml::string(context).is_unknown()).map(Into::into);
    let own_name = if name.is_unknown() { Yaml::string(&chart.name) } else { name.clone() };
    let mut release =
        Release::of_entry("Release", &own_name.placed(command.member("kind")?.key.as_ref()), chart, environment);
    release.move_to(flag(&["n", "namespace"]));
    if flag(&["reuse-values", "reset-then-reuse-values"]).is_some() {
        release.values.add_gap("it reuses the values in the cluster".into());
    }
    let flags = || command.items_at("flags").iter().flat_map(Yaml::members);
    for file in flags()
        .filter(|flag| matches!(flag.name.as_str(), "f" | "values"))
        .flat_map(|flag| flag.value.text().split(','))
    {
        let path = found(file, &script, |path| scope.read(path).is_some());
        match command.get("input").filter(|_| file == "-") {
            Some(input) => release.values.add(input),
            None => release.values.add_all(path.as_ref().and_then(|path| scope.documents(path)), file),
        }
        release.values.files.extend(path.and_then(|path| scope.read(&path)));
    }
    flags().for_each(|flag| set(flag, &mut release));
    if command.is_open() {
        release.values.add_gap("a variable may hold more flags".into());
    }
    // A `--set` may change one field of an entry whose others are in a layer that is not known.
    if !release.values.gaps.is_empty() {
        release.values.merged.visit_mut(&mut |map| {
            if map.get("tolerations").is_some_and(|list| list.ty() == Type::List) {
                let entries = map.at_mut("tolerations").items_mut().iter_mut();
                entries.filter(|entry| entry.ty() == Type::Map && entry.get("key").is_none()).for_each(Yaml::open);
            }
        });
    }
    Some(release)
}

/// Where a script runs is not known, so a path is tried from its folder and from each above it. So is what follows a
/// variable, as in `$(dirname "$0")/values.yaml`.
fn found(written: &str, script: &Path, is_there: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let rest = written.strip_prefix("${").map_or(Some(written), |rest| Some(rest.split_once("}/")?.1))?;
    let folders = script.ancestors().skip(1).filter(|_| !rest.contains("${") && !rest.starts_with('/') && rest != "-");
    folders.map(|folder| absolute(&folder.join(rest))).find(|path| is_there(path))
}

fn set(Member { name: flag, key, value }: &Member, release: &mut Release) {
    let part =
        |text: &str| match value.place.as_ref().filter(|place| place.text() == value.text()) {
            Some(place) => {
                let within = crate::source::Span::of(text, value.text());
                Some(place.source.at(crate::source::Span {
                    start: place.span.start + within.start,
                    end: place.span.start + within.end,
                }))
            }
            None => value.place.clone().or(key.clone()),
        };
    let settings = match flag.as_str() {
        "set" | "set-string" => value.text().split(',').collect(),
        "set-json" | "set-file" | "set-literal" => vec![value.text()],
        _ => Vec::new(),
    };
    for setting in settings {
        let Some((name, text)) = setting.split_once('=') else {
            // The rest of a list, or of a value with a comma in it.
            if Yaml::string(setting).is_unknown() {
                release.values.add_gap("a variable may set any value".into());
            }
            continue;
        };
        let value = match flag.as_str() {
            "set-json" => Yaml::of_printed(text, part(text).as_ref()),
            "set-file" => Yaml::unknown("it is in a file"),
            _ => Yaml::string(text).placed(part(text).as_ref()),
        };
        release.values.set(name, part(name).as_ref(), &value, flag == "set-string" || flag == "set-literal");
    }
}
