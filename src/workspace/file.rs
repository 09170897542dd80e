//! What loading keeps of one file.

use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString as Str;

use super::reading;
use crate::config::{FILE_NAME, Settings};
use crate::extract::{Facts, control_plane, loose_taints, mentions_lists};
use crate::kube::ControlPlane;
use crate::source::{Failure, File, Files, Language, language};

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
    /// It mentions taints or tolerations in this language, which is not evaluated.
    Unevaluated(&'static str),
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

    pub(super) fn read(file: &File, settings: &Arc<Settings>, files: &Files) -> Self {
        if !file.is_nameless() && settings.excludes(&file.path, false) {
            return Self::unread(file.clone(), if file.is_code() { Status::Foreign } else { Status::Excluded });
        }
        let mut skipped = Self::unread(file.clone(), Status::Foreign);
        if file.is_code() {
            if !file.shown.iter().any(|folder| folder == "node_modules" || folder == "vendor") {
                let _ = files.read_if(file, |text| {
                    (skipped.sign, skipped.status) = (control_plane(text), status_of_code(file, text));
                    if !file.path.file_stem().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("test"))
                    {
                        skipped.look_for_taints(text);
                    }
                    false
                });
            }
            return skipped;
        }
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
}

fn status_of_code(file: &File, text: &str) -> Status {
    let name = match language(&file.path).filter(|_| mentions_lists(text)) {
        Some(Language::Declarative(name)) => Some(name),
        Some(Language::General) => LIBRARIES.iter().find(|(import, _)| text.contains(import)).map(|(_, name)| *name),
        Some(Language::Script) | None => None,
    };
    name.map_or(Status::Foreign, Status::Unevaluated)
}
