//! A state file with its bases, as it is in one environment.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::helm::{Release, merge_maps};
use crate::build::scope::BuildScope;
use crate::source::{Location, Source, absolute};
use crate::syntax::template::{Printed, Reader, Surroundings, Syntax, Template, Value};
use crate::syntax::text::Text;
use crate::syntax::yaml::{self, Type, Yaml};

/// How deep bases, and states within states, are followed.
const MAX_NESTING: usize = 4;
/// How many of either one state may lead to.
const MAX_PARTS: usize = 500;

pub(super) struct State<'a> {
    pub file: &'a Source,
    pub body: Yaml,
    pub bases: Vec<PathBuf>,
    /// The lines that stand under a condition that cannot be told.
    pub undecided: Vec<Location>,
    pub scope: &'a BuildScope<'a>,
    /// `None` while the environments are being looked for.
    environment: Option<&'a str>,
    /// The values that a parent state hands down.
    inherited: &'a Yaml,
    is_past_limit: Cell<bool>,
}

/// Those of each environment of `file`.
pub(super) fn releases(file: &Source, scope: &BuildScope) -> Vec<Release> {
    let nothing = Yaml::default();
    let outline = State::read(file, None, &nothing, scope);
    let mut names = outline.environments();
    if names.is_empty() {
        let nested = outline.nested();
        names = nested.iter().flat_map(|(inner, _)| State::read(inner, None, &nothing, scope).environments()).collect();
        names.sort();
        names.dedup();
    }
    names.extend(names.is_empty().then(|| "default".to_owned()));
    names.iter().flat_map(|name| State::read(file, Some(name), &nothing, scope).releases(0, &mut 0)).collect()
}

/// A template reads files from its own folder.
struct Beside<'a>(&'a Source, &'a BuildScope<'a>);

impl Surroundings for Beside<'_> {
    fn file(&self, path: &str) -> Option<Source> {
        self.1.read(&absolute(&self.0.path().parent()?.join(path)))
    }
}

impl<'a> State<'a> {
    pub(super) fn read(
        file: &'a Source,
        environment: Option<&'a str>,
        inherited: &'a Yaml,
        scope: &'a BuildScope<'a>,
    ) -> Self {
        let (bases, undecided, is_past_limit) = Default::default();
        let mut state =
            Self { file, body: Yaml::fields([]), bases, undecided, scope, environment, inherited, is_past_limit };
        state.add(file, 0);
        state
    }

    pub(super) fn path_of(&self, path: &str) -> PathBuf {
        absolute(&self.file.path().parent().unwrap_or(Path::new("")).join(path))
    }

    fn environments(&self) -> Vec<String> {
        let all = self.body.get("environments").map_or(&[][..], Yaml::members);
        all.iter().filter(|own| !Yaml::string(&own.name).is_unknown()).map(|own| own.name.to_string()).collect()
    }

    /// Each part of a file sees the values of the parts before it.
    fn add(&mut self, file: &Source, depth: usize) {
        // Version 1 renders only a file with that ending, and leaves the actions of any other to each release.
        let is_for_releases =
            !file.file().is_template() && file.text().contains(".Release.") && !file.text().contains("{{`");
        let whole = Text::of_file(file);
        for part in yaml::split(file.text()) {
            let (documents, undecided) = if is_for_releases || !part.text.contains("{{") {
                (Vec::from_iter(Yaml::of_document(&part, file)), Vec::new())
            } else {
                let start = crate::source::Span::of(part.text, file.text());
                let template = Arc::new(Template::of(whole.slice(&whole.raw()[start.range()])));
                let mut printed = self.print(&template, file, &self.context());
                // Version 0 renders a part twice, so that it sees the values that it declares itself.
                if printed.source.text().contains("$(") {
                    let before = self.body.clone();
                    self.join_all(printed.documents(), depth);
                    printed = self.print(&template, file, &self.context());
                    self.body = before;
                }
                (printed.documents(), printed.doubtful.iter().map(|span| printed.source.at(*span)).collect())
            };
            self.undecided.extend(undecided);
            self.join_all(documents, depth);
        }
    }

    fn join_all(&mut self, documents: Vec<Yaml>, depth: usize) {
        for document in documents.iter().filter(|document| document.ty() == Type::Map) {
            for base in document.items_at("bases").iter().filter(|_| depth < MAX_NESTING) {
                let path = self.path_of(base.text());
                if self.bases.len() > MAX_PARTS {
                    return self.scope.note_limit(self.file.path(), &format!("{MAX_PARTS} bases"));
                } else if let Some(base) = self.scope.read(&path).filter(|base| base != self.file) {
                    self.add(&base, depth + 1);
                    self.bases.push(path);
                }
            }
            join(&mut self.body, document);
        }
    }

    fn with_reader<T>(&self, file: &Source, work: impl FnOnce(&mut Reader) -> T) -> T {
        let files = Beside(file, self.scope);
        let mut reader = Reader::new(&files);
        reader.is_strict = true;
        let result = work(&mut reader);
        if let Some(limit) = reader.passed_limit().filter(|_| !self.is_past_limit.replace(true)) {
            self.scope.note_limit(self.file.path(), &limit);
        }
        result
    }

    fn print(&self, template: &Arc<Template>, file: &Source, context: &Yaml) -> Printed {
        let is_cut_off = self.is_past_limit.get();
        let text = if is_cut_off {
            Text::default()
        } else {
            self.with_reader(file, |reader| reader.render(template, &Value::of(context)))
        };
        Printed::of(text, file.file().assembled())
    }

    pub(super) fn fill(&self, value: &mut Yaml, context: &Yaml) {
        if !self.is_past_limit.get() {
            self.with_reader(self.file, |reader| reader.fill(value, context, Syntax::Go));
        }
    }

    pub(super) fn filled(&self, value: &Yaml, context: &Yaml) -> Yaml {
        let mut value = value.clone();
        self.fill(&mut value, context);
        value
    }

    /// What its templates see.
    pub(super) fn context(&self) -> Yaml {
        let mut context = Yaml::fields([]);
        let declared = self.environment.and_then(|name| self.body.get("environments")?.get(name));
        *context.at_mut("Environment.Name") =
            self.environment.map_or_else(|| Yaml::unknown("it is chosen later"), Yaml::string);
        *context.at_mut("Environment.KubeContext") =
            declared.and_then(|own| own.get("kubeContext")).cloned().unwrap_or_default();
        let mut values = Yaml::fields([]);
        for item in self.body.items_at("values").iter().chain(declared.iter().flat_map(|own| own.items_at("values"))) {
            merge_maps(&mut values, &self.layers(item, &context).unwrap_or_default());
        }
        merge_maps(&mut values, [self.inherited]);
        for path in ["Values", "StateValues", "Environment.Values"] {
            *context.at_mut(path) = values.clone();
        }
        context
    }

    /// The documents of an item that is a map or names a file. `None` if there is no such file.
    pub(super) fn layers(&self, item: &Yaml, context: &Yaml) -> Option<Vec<Yaml>> {
        if item.ty() != Type::String {
            return Some(vec![item.clone()]);
        }
        let name = self.filled(item, context);
        let path = self.path_of(name.text());
        if !name.text().ends_with(".gotmpl") {
            return self.scope.documents(&path);
        }
        let file = self.scope.read(&path)?;
        Some(self.print(&Arc::new(Template::of_file(&file)), &file, context).documents())
    }

    /// The states in its `helmfiles` that it hands values to, with those.
    pub(super) fn nested(&self) -> Vec<(Source, Yaml)> {
        let with_values = |entry: &Yaml| {
            let (file, context) = (self.scope.read(&self.path_of(entry.text_at("path")?))?, self.context());
            let mut values = Yaml::fields([]);
            for item in entry.get("values")?.items() {
                merge_maps(&mut values, &self.layers(item, &context).unwrap_or_default());
            }
            merge_maps(&mut values, [self.inherited]);
            Some((file, values)).filter(|(file, _)| file != self.file)
        };
        self.body.items_at("helmfiles").iter().filter_map(with_values).collect()
    }

    /// `states` counts the nested ones that have been read.
    fn releases(&self, depth: usize, states: &mut usize) -> Vec<Release> {
        let context = self.context();
        let mut all: Vec<_> =
            self.body.items_at("releases").iter().filter_map(|entry| self.release(entry, context.clone())).collect();
        for (file, values) in self.nested().iter().filter(|_| depth < MAX_NESTING) {
            *states += 1;
            if *states > MAX_PARTS {
                self.scope.note_limit(self.file.path(), &format!("{MAX_PARTS} nested states"));
                break;
            }
            all.extend(State::read(file, self.environment, values, self.scope).releases(depth + 1, states));
        }
        all
    }
}

/// Maps merge, and lists are joined.
pub(super) fn join(base: &mut Yaml, over: &Yaml) {
    match (base.ty(), over.ty()) {
        (Type::List, Type::List) => base.items_mut().extend_from_slice(over.items()),
        (Type::Map, Type::Map) => {
            for member in over.members() {
                let own = base.member_mut(&member.name);
                own.key.clone_from(&member.key);
                join(&mut own.value, &member.value);
            }
        }
        (_, Type::Null) => {}
        _ => base.clone_from(over),
    }
}
