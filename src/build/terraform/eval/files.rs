//! The functions that read files. They read nothing outside the scope.

use std::path::PathBuf;

use globset::GlobBuilder;

use super::Evaluator;
use crate::build::terraform::compare;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::value::{Attempt, MAX_BYTES, Stop, Value};
use crate::source::{self, Source, absolute, slashed};
use crate::syntax::text::Text;

const MAX_VARIABLES: usize = 1000;

impl Evaluator<'_> {
    /// `None` if it is no such function.
    pub(super) fn call_on_files(&mut self, name: &str, arguments: &[Value], scope: &Scope) -> Option<Attempt> {
        Some(match (name, arguments) {
            ("file", [path]) => self.open(path, scope).map(|file| Text::of_file(&file).into()),
            ("templatefile", [path, variables]) => {
                self.open(path, scope).and_then(|file| self.fill(&file, variables, scope))
            }
            ("fileset", [folder, pattern]) => self.list(folder, pattern, scope),
            ("templatestring", [text, variables]) => {
                text.text().and_then(|text| self.fill_text(&text, variables, scope))
            }
            ("fileexists", [path]) => self.open(path, scope).map(|_| true.into()),
            ("abspath", [path]) => self.resolve(path, scope).map(|path| slashed(&path).as_str().into()),
            _ => return None,
        })
    }

    /// OpenTofu runs in the folder of the root module. For Terragrunt, a path starts at the file that has it.
    fn resolve(&self, path: &Value, scope: &Scope) -> Attempt<PathBuf> {
        let start = self.module_of(if self.current_folder(scope.instance).is_some() { scope.instance } else { 0 });
        Ok(absolute(&start.folder.join(path.string()?.as_str())))
    }

    /// A file that is not there may be made before OpenTofu runs, so that is no error.
    fn open(&mut self, path: &Value, scope: &Scope) -> Attempt<Source> {
        self.spend(1000)?;
        let name = path.string()?;
        let file = self
            .files
            .read(&self.resolve(path, scope)?)
            .ok_or_else(|| Stop::unknown(&name, "it is no file of the workspace"))?;
        self.spend(file.text().len() / 8)?;
        if file.text().len() > MAX_BYTES { Err(Stop::too_large()) } else { Ok(file) }
    }

    fn fill(&mut self, file: &Source, variables: &Value, outer: &Scope) -> Attempt {
        let parts =
            self.library.template(file).ok_or_else(|| Stop::unknown(&file.file().name(), "it is no valid template"))?;
        let mut scope = Scope::new(outer.instance, Some(file));
        if let Ok(members) = variables.members() {
            self.spend(members.len() * parts.len() / 16)?;
            if members.len() > MAX_VARIABLES {
                return Err(Stop::past_limit(&format!("{MAX_VARIABLES} variables of a template")));
            }
            for name in members.keys() {
                scope = scope.with(
                    name,
                    variables.get(name).map_or_else(Value::from, |value| value.cloned().unwrap_or_else(Value::null)),
                );
            }
        }
        self.template(&parts, &scope)
    }

    /// A template that is a whole file is filled in where it stands. Any other is copied, with its places.
    fn fill_text(&mut self, text: &Text, variables: &Value, scope: &Scope) -> Attempt {
        if let Some(file) = text.place().map(|place| place.source).filter(|file| file.text() == text.raw()) {
            return self.fill(&file, variables, scope);
        }
        let (string, origins) = text.clone().into_parts();
        let copy = Source::computed(source::File::computed(), string, origins);
        Ok(self.fill(&copy, variables, scope)?.text()?.at_origins().into())
    }

    fn list(&mut self, folder: &Value, pattern: &Value, scope: &Scope) -> Attempt {
        let (top, pattern) = (self.resolve(folder, scope)?, pattern.string()?);
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        let glob = GlobBuilder::new(pattern).literal_separator(true).build().ok();
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.matches('/').count() + 1 };
        let (Some(glob), Some(paths)) = (glob, self.files.files_below(&top, depth).filter(|_| !pattern.contains("..")))
        else {
            return Err(Stop::unknown(&folder.string()?, "it is no folder of the workspace"));
        };
        let (glob, mut names) = (glob.compile_matcher(), Vec::new());
        for path in paths {
            self.spend(100)?;
            let name = path.strip_prefix(&top).unwrap_or(&path);
            if glob.is_match(name) {
                names.push(slashed(name).as_str().into());
            }
        }
        Ok(compare::into_set(names))
    }
}
