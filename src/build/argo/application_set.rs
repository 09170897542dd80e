//! The Applications that an ApplicationSet makes. A generator that asks a cluster or a service makes one, in which its
//! parameters are unknown.

use std::path::Path;

use globset::GlobBuilder;

use std::cell::RefCell;

use crate::build::helm::{merge, merge_maps};
use crate::build::scope::BuildScope;
use crate::source::{FileKind, is_hidden, slashed};
use crate::syntax::template::{Reader, Syntax};
use crate::syntax::yaml::{Type, Yaml};

/// How many Applications one set may make.
const MAX_APPLICATIONS: usize = 5000;

/// `file` holds the set.
pub(crate) fn applications(set: &Yaml, file: &Path, scope: &BuildScope) -> Vec<Yaml> {
    let mut template = set.at("spec.template").cloned().unwrap_or_default();
    template
        .members_mut()
        .extend(set.members().iter().filter(|own| own.name == "apiVersion" || own.name == "kind").cloned());
    let syntax = if set.is_true_at("spec.goTemplate") { Syntax::Go } else { Syntax::Names };
    let generators = Generators { file, scope, reader: Reader::strict().into(), syntax };
    let with_template = |generator| {
        let template = with_own_template(&template, generator);
        generators.parameters(generator).into_iter().map(move |parameters| (template.clone(), parameters))
    };
    let all = set.items_at("spec.generators").iter().flat_map(with_template);
    let application = |(mut application, parameters): (Yaml, Yaml)| {
        generators.fill(&mut application, &parameters);
        if application.at("metadata.name").is_none_or(Yaml::is_unknown) {
            *application.at_mut("metadata.name") = set.at("metadata.name").cloned().unwrap_or_default();
        }
        if let Some(own) = set.at("metadata.annotations") {
            merge(application.at_mut("metadata.annotations"), own);
        }
        let mut patch = set.at("spec.templatePatch").cloned().unwrap_or_else(|| Yaml::string(""));
        generators.fill(&mut patch, &parameters);
        let is_unknown = patch.is_unknown();
        if !is_unknown && !patch.text().is_empty() {
            merge_maps(&mut application, &patch.documents());
        } else if is_unknown && set.text_at("spec.templatePatch").is_some_and(|patch| patch.contains("helm")) {
            application.visit_mut(&mut |map| {
                if map.get("repoURL").is_some() && map.get("ref").is_none() {
                    map.at_mut("helm.parameters")
                        .items_mut()
                        .push(Yaml::fields([("name", Yaml::unknown("a generator gives it"))]));
                }
            });
        }
        application
    };
    let mut applications: Vec<_> = all.take(MAX_APPLICATIONS + 1).map(application).collect();
    if applications.len() > MAX_APPLICATIONS {
        applications.pop();
        scope.note_limit(file, &format!("{MAX_APPLICATIONS} Applications in an ApplicationSet"));
    }
    generators.reader.borrow().passed_limit().iter().for_each(|limit| scope.note_limit(file, limit));
    applications
}

/// The template of a generator wins over that of the set, where it is not empty.
fn with_own_template(template: &Yaml, generator: &Yaml) -> Yaml {
    let mut all = template.clone();
    for mut own in generator.children().filter_map(|kind| kind.get("template")).cloned() {
        own.visit_mut(&mut |map| {
            if map.ty() == Type::Map {
                map.members_mut()
                    .retain(|member| !member.value.text().is_empty() || member.value.children().next().is_some());
            }
        });
        merge(&mut all, &own);
    }
    all
}

/// Whether the `selector` of a generator keeps one set of its `parameters`. One that is not known may.
fn is_selected(selector: &Yaml, parameters: &Yaml) -> bool {
    let value = |key: &str| parameters.get(key).or_else(|| parameters.at(key)).map(Yaml::text);
    let labels = selector.get("matchLabels").map_or(&[][..], Yaml::members);
    let holds = |expression: &Yaml| {
        let own = value(expression.text_at("key").unwrap_or_default());
        let is_listed = expression.items_at("values").iter().any(|listed| Some(listed.text()) == own);
        match expression.text_at("operator") {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("DoesNotExist") => own.is_none(),
            _ => own.is_some(),
        }
    };
    parameters.is_open()
        || labels.iter().all(|label| value(&label.name) == Some(label.value.text()))
            && selector.items_at("matchExpressions").iter().all(holds)
}

struct Generators<'a> {
    file: &'a Path,
    scope: &'a BuildScope<'a>,
    reader: RefCell<Reader<'a>>,
    syntax: Syntax,
}

impl Generators<'_> {
    fn fill(&self, document: &mut Yaml, parameters: &Yaml) {
        self.reader.borrow_mut().fill(document, parameters, self.syntax);
    }

    fn parameters(&self, generator: &Yaml) -> Vec<Yaml> {
        let mut found = if let Some(list) = generator.get("list") {
            let more = list.get("elementsYaml").map(Yaml::documents).unwrap_or_default();
            list.items_at("elements").iter().chain(more.iter().flat_map(Yaml::items)).cloned().collect()
        } else if let Some(git) = generator.get("git") {
            self.of_git(git)
        } else if let [first, second] = generator.items_at("matrix.generators") {
            self.product(first, second)
        } else if let [first, others @ ..] = generator.items_at("merge.generators") {
            self.merged(first, others, generator.items_at("merge.mergeKeys"))
        } else {
            Vec::new()
        };
        if found.is_empty() {
            found.push(Yaml::fields([]));
            found[0].open();
        }
        found.retain(|parameters| generator.get("selector").is_none_or(|selector| is_selected(selector, parameters)));
        found
    }

    fn product(&self, first: &Yaml, second: &Yaml) -> Vec<Yaml> {
        let with_each = |outer: Yaml| {
            let mut second = second.clone();
            self.fill(&mut second, &outer);
            self.parameters(&second).into_iter().map(move |mut both| {
                merge(&mut both, &outer);
                both
            })
        };
        self.parameters(first).into_iter().flat_map(with_each).take(MAX_APPLICATIONS + 1).collect()
    }

    fn merged(&self, first: &Yaml, others: &[Yaml], keys: &[Yaml]) -> Vec<Yaml> {
        let mut all = self.parameters(first);
        for more in others.iter().flat_map(|other| self.parameters(other)) {
            let is_same = |own: &&mut Yaml| keys.iter().all(|key| own.text_at(key.text()) == more.text_at(key.text()));
            all.iter_mut().filter(is_same).for_each(|own| merge(own, &more));
        }
        all
    }

    fn of_git(&self, git: &Yaml) -> Vec<Yaml> {
        let (mut all, url) = (Vec::new(), git.text_at("repoURL"));
        for (key, are_files) in [("directories", false), ("files", true)] {
            let matching = |is_excluded| -> Vec<_> {
                let items = git.items_at(key).iter().filter(|item| item.is_true_at("exclude") == is_excluded);
                items.filter_map(|item| self.matching(url, item.text_at("path")?, are_files)).flatten().collect()
            };
            let excluded = matching(true);
            for path in matching(false).into_iter().filter(|path| !excluded.contains(path)) {
                let content = self.scope.locate(url, &path, self.file).and_then(|file| self.scope.documents(&file));
                let content = content.and_then(|mut documents| documents.pop()).unwrap_or_else(|| Yaml::fields([]));
                let sets = if content.ty() == Type::List { content.items().to_vec() } else { vec![content] };
                for mut parameters in sets {
                    merge(&mut parameters, &self.of_path(&path, are_files, git.text_at("pathParamPrefix")));
                    let mut values = git.get("values").cloned().unwrap_or_default();
                    self.fill(&mut values, &parameters);
                    *parameters.at_mut("values") = values;
                    all.push(parameters);
                }
            }
        }
        all
    }

    /// The paths from the top of the repository that fit `pattern`. In one for files, a `*` crosses folders.
    fn matching(&self, url: Option<&str>, pattern: &str, are_files: bool) -> Option<Vec<String>> {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        let fixed: Vec<_> = pattern.split('/').take_while(|name| !name.contains(['*', '?', '[', '{'])).collect();
        let start = self.scope.locate(url, &fixed.join("/"), self.file)?;
        let (top, glob) = (
            start.ancestors().nth(fixed.len())?,
            GlobBuilder::new(pattern).literal_separator(!are_files).build().ok()?,
        );
        let depth =
            if are_files || pattern.contains("**") { usize::MAX } else { pattern.split('/').count() - fixed.len() };
        let is_shown = |folder: &Path| !is_hidden(folder) && self.scope.holds(folder);
        let mut entries = self.scope.files.descendants(&start, depth, is_shown);
        entries.retain(|(path, kind)| *kind == FileKind::File || is_shown(path));
        entries.insert(0, (start.clone(), self.scope.files.kind(&start)?));
        let paths = entries.iter().filter(|(_, kind)| (*kind == FileKind::File) == are_files);
        let paths = paths.filter_map(|(path, _)| path.strip_prefix(top).ok().map(slashed));
        let glob = glob.compile_matcher();
        Some(paths.filter(|path| glob.is_match(path)).collect())
    }

    fn of_path(&self, path: &str, is_file: bool, prefix: Option<&str>) -> Yaml {
        let (folder, file) = if is_file { path.rsplit_once('/').unwrap_or((".", path)) } else { (path, "") };
        let (name, normal) =
            (folder.rsplit('/').next().unwrap_or(folder), |text: &str| text.to_lowercase().replace(['_', ' '], "-"));
        let mut own = Yaml::fields([
            ("path", Yaml::string(folder)),
            ("basename", Yaml::string(name)),
            ("basenameNormalized", Yaml::string(&normal(name))),
            ("filename", Yaml::string(file)),
            ("filenameNormalized", Yaml::string(&normal(file))),
            ("segments", folder.split('/').map(Yaml::string).collect()),
        ]);
        let (mut all, start) = (Yaml::fields([]), prefix.map_or("path".to_owned(), |prefix| format!("{prefix}.path")));
        if self.syntax == Syntax::Go {
            *all.at_mut(&start) = own;
            return all;
        }
        // Without Go's templates, each parameter has one flat name.
        for member in own.members_mut().drain(..) {
            for (at, segment) in member.value.items().iter().enumerate() {
                all.member_mut(&format!("{start}[{at}]")).value = segment.clone();
            }
            let name = if member.name == "path" { start.clone() } else { format!("{start}.{}", member.name) };
            all.member_mut(&name).value = member.value;
        }
        all
    }
}
