//! What loading keeps of one file.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString as Str;

use super::reading;
use crate::config::{FILE_NAME, Settings};
use crate::extract::{self, Facts, control_plane, loose_taints, may_have_commands, may_have_literals, mentions_lists};
use crate::kube::ControlPlane;
use crate::source::{Failure, File, Files, Language, is_binary};

/// What a program imports if it declares infrastructure, and what that is called.
const LIBRARIES: [(&str, &str); 8] = [
    ("pulumi", "Pulumi"),
    ("Pulumi", "Pulumi"),
    ("aws-cdk", "CDK"),
    ("aws_cdk", "CDK"),
    ("awscdk", "CDK"),
    ("Amazon.CDK", "CDK"),
    ("cdk8s", "cdk8s"),
    ("cdktf", "CDKTF"),
];

pub(super) struct LoadedFile {
    pub file: File,
    pub status: Status,
    /// `None` if it has nothing to judge. Its text is then not kept.
    pub facts: Option<Arc<Facts>>,
    /// It may have a ConfigMap or a Secret.
    pub has_data: bool,
    /// The API groups of its CustomResourceDefinitions.
    pub defined_groups: BTreeSet<Str>,
    /// What it shows of its platform.
    pub sign: Option<ControlPlane>,
    /// It has the effect of a taint outside a comment.
    pub names_an_effect: bool,
    /// The keys of the taints that it has as `key=value:Effect`, if it is no manifest.
    pub taint_keys: Vec<Str>,
    /// The root of its scope, if a work tree or a configuration gives it one.
    pub root: Option<Arc<Path>>,
    /// It has to do with the files around it.
    pub discovers: bool,
}

pub(super) enum Status {
    Read {
        documents: usize,
        definitions: usize,
    },
    /// It mentions taints or tolerations in this language, which is not read.
    Unevaluated(&'static str),
    /// It is a program that sets some, and they are not read for this reason.
    Unparsed(String),
    /// It is no manifest.
    Foreign,
    Excluded,
    /// A link that leads nowhere.
    Dangling,
    Failed(Failure),
}

impl LoadedFile {
    pub(super) fn unread(file: File, status: Status) -> Self {
        Self {
            file,
            status,
            facts: None,
            has_data: false,
            defined_groups: BTreeSet::new(),
            sign: None,
            names_an_effect: false,
            taint_keys: Vec::new(),
            root: None,
            discovers: false,
        }
    }

    pub(super) fn of_facts(facts: Facts) -> Self {
        let status = Status::Read { documents: facts.documents, definitions: facts.definitions };
        let mut empty = Self::unread(facts.source.file().clone(), status);
        // A schema lists the effects.
        if facts.definitions == 0 && facts.objects.iter().all(|object| object.lists.is_empty()) {
            empty.look_for_taints(facts.source.text());
        }
        Self {
            has_data: facts.has_data,
            defined_groups: facts.defined_groups.iter().cloned().collect(),
            sign: facts.control_plane,
            facts: (!facts.is_empty()).then(|| Arc::new(facts)),
            ..empty
        }
    }

    fn look_for_taints(&mut self, text: &str) {
        // A configuration, a baseline and a report only speak of taints.
        let is_our_own = || self.file.path.ends_with(FILE_NAME) || self.file.is_json() && text.contains("\"rule");
        if let Some(keys) = loose_taints(text).filter(|_| !is_our_own()) {
            (self.names_an_effect, self.taint_keys) = (true, keys);
        }
    }

    /// `root` is that of its repository.
    pub(super) fn read(file: &File, root: Option<&Path>, settings: &Arc<Settings>, files: &Files) -> Self {
        if !file.is_nameless() && settings.excludes(&file.path, false) {
            return Self::unread(file.clone(), if file.is_code() { Status::Foreign } else { Status::Excluded });
        }
        if let Some(language) = file.language() {
            let path = root.and_then(|root| file.path.strip_prefix(root).ok()).unwrap_or(&file.shown);
            return Self::read_code(file, language, path, settings, files);
        }
        let mut skipped = Self::unread(file.clone(), Status::Foreign);
        let look = |text: &str| {
            skipped.look_for_taints(text);
            skipped.sign = control_plane(text);
        };
        match reading::read_if(file, settings, files, look) {
            Ok(Some(facts)) => {
                // The builds must lead back into the very text that the file's own findings are in.
                if !facts.is_empty() {
                    files.keep(&facts.source);
                }
                Self::of_facts(facts)
            }
            Ok(None) => skipped,
            Err(failure) => Self::unread(file.clone(), Status::Failed(failure)),
        }
    }

    /// A program or a script is no manifest, so whatever keeps it from being read is no error.
    fn read_code(file: &File, language: Language, path: &Path, settings: &Arc<Settings>, files: &Files) -> Self {
        let mut skipped = Self::unread(file.clone(), Status::Foreign);
        if is_vendored(path) {
            return skipped;
        }
        let is_wanted = |text: &str| {
            skipped.sign = control_plane(text);
            if is_test(path, language) {
                return false;
            }
            skipped.look_for_taints(text);
            if language != Language::Script
                && !mentions_lists(text)
                && !text.contains("TOLERATION")
                && !text.contains("TAINT")
            {
                return false;
            }
            let library = LIBRARIES.iter().find(|(import, _)| text.contains(import)).map(|(_, name)| *name);
            skipped.status = match (language, language.is_declarative().then(|| language.name()).or(library)) {
                (Language::Other(_), Some(name)) if mentions_lists(text) => Status::Unevaluated(name),
                (Language::Parsed(_), Some(_)) if may_have_literals(text) => {
                    Status::Unparsed("its taints or tolerations are no literals of its own".into())
                }
                _ => Status::Foreign,
            };
            !is_binary(text)
                && match language {
                    Language::Parsed(_) => may_have_literals(text),
                    Language::Script => may_have_commands(text),
                    Language::Other(_) => false,
                }
        };
        let Ok(Some(source)) = files.read_if(file, is_wanted) else { return skipped };
        let facts = extract::read(&source, settings);
        match facts.unread.first() {
            Some(unread) => Self { status: Status::Unparsed(unread.obstacle.to_string()), ..skipped },
            None if facts.is_empty() => skipped,
            None => {
                files.keep(&facts.source);
                Self { taint_keys: skipped.taint_keys, ..Self::of_facts(facts) }
            }
        }
    }
}

/// Whether somebody else has written it, or a tool.
fn is_vendored(path: &Path) -> bool {
    const FOLDERS: [&str; 8] =
        ["node_modules", "vendor", "third_party", "site-packages", ".venv", "cdk.out", "dist", "imports"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.iter().any(|folder| FOLDERS.iter().any(|own| folder == *own))
        || name.ends_with(".d.ts")
        || name.ends_with(".min.js")
}

/// By a word of its name, as in `test_pools.py` or `pools.spec.ts`, or by its folder. In a language for configuration,
/// `test` is as often an environment.
fn is_test(path: &Path, language: Language) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_of_tests = |folder: &OsStr| {
        ["tests", "__tests__", "e2e", "testdata"].iter().any(|own| folder == *own)
            || folder == "test" && !language.is_declarative()
    };
    let has_word = name.split(['_', '-', '.']).any(|word| matches!(word, "test" | "tests" | "conftest" | "e2e"));
    path.iter().any(is_of_tests)
        || name.ends_with(".spec")
        || name.ends_with("_test")
        || has_word && !language.is_declarative()
}
