//! A file that is to be read, and how the run came by it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{absolute, slashed};

/// How the run came by a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrival {
    /// The walk met it.
    Walked,
    /// The user named it, or has it open in an editor.
    Named,
    /// It is standard input.
    Piped,
    /// Helm or Kustomize made it from the file at this path.
    Rendered,
    /// It is what an instance of the Terraform module in this folder declares.
    Evaluated,
    /// It is what a release, or Flux or Argo CD, comes to once its layers are put together.
    Assembled,
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    /// As the user would write it.
    pub shown: PathBuf,
    /// From the root.
    pub path: PathBuf,
    pub arrival: Arrival,
    /// It lies in a chart's `templates/`.
    pub in_templates: bool,
    /// For what Terraform declares: its workspace, or the folders that tell its Terragrunt unit from others.
    pub environment: Option<Arc<str>>,
}

pub(super) const TEMPLATE_ENDINGS: [&str; 8] = ["gotmpl", "tpl", "tftpl", "tmpl", "template", "j2", "jinja", "jinja2"];
pub(super) const TERRAFORM_ENDINGS: [&str; 4] = ["tf", "tofu", "tfvars", "hcl"];

/// A language besides YAML, JSON and HCL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    /// One whose literals are read.
    Parsed(Grammar),
    /// A shell script or a Makefile, whose commands are read.
    Script,
    /// One that is not read, by its name.
    Other(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    /// It takes JavaScript too.
    TypeScript,
    Python,
    Jsonnet,
    Bicep,
}

impl Language {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Parsed(Grammar::TypeScript) => "TypeScript or JavaScript",
            Self::Parsed(Grammar::Python) => "Python",
            Self::Parsed(Grammar::Jsonnet) => "Jsonnet",
            Self::Parsed(Grammar::Bicep) => "Bicep",
            Self::Script => "shell",
            Self::Other(name) => name,
        }
    }

    /// Whether it is for configuration, and not for any program.
    pub(crate) fn is_declarative(self) -> bool {
        matches!(self, Self::Parsed(Grammar::Jsonnet | Grammar::Bicep) | Self::Other("CUE"))
    }
}

pub(crate) fn language(path: &Path) -> Option<Language> {
    Some(match path.extension().or(path.file_name())?.to_str()? {
        "sh" | "bash" | "zsh" | "ps1" | "mk" | "Makefile" | "makefile" | "GNUmakefile" | "justfile" | "Justfile" => {
            Language::Script
        }
        "ts" | "mts" | "cts" | "js" | "mjs" | "cjs" => Language::Parsed(Grammar::TypeScript),
        "py" => Language::Parsed(Grammar::Python),
        "jsonnet" | "libsonnet" => Language::Parsed(Grammar::Jsonnet),
        "bicep" => Language::Parsed(Grammar::Bicep),
        "cue" => Language::Other("CUE"),
        "go" => Language::Other("Go"),
        "cs" => Language::Other("C#"),
        "java" => Language::Other("Java"),
        ending if TEMPLATE_ENDINGS.contains(&ending) && has_ending(Path::new(path.file_stem()?), &["sh"]) => {
            Language::Script
        }
        _ => return None,
    })
}

const STDIN: &str = "<stdin>";

impl File {
    pub(crate) fn new(shown: &Path, arrival: Arrival) -> Self {
        Self {
            shown: shown.strip_prefix(".").unwrap_or(shown).to_owned(),
            path: absolute(shown),
            arrival,
            in_templates: false,
            environment: None,
        }
    }

    /// Standard input with no name of its own.
    pub(crate) fn piped() -> Self {
        Self::new(Path::new(STDIN), Arrival::Piped)
    }

    /// For a text that is computed on the way to another, and that no finding names.
    pub(crate) fn computed() -> Self {
        Self {
            shown: PathBuf::new(),
            path: PathBuf::new(),
            arrival: Arrival::Assembled,
            in_templates: false,
            environment: None,
        }
    }

    /// For what a tool makes of it, which goes by its name and configuration.
    pub(crate) fn assembled(&self) -> Self {
        Self { arrival: Arrival::Assembled, in_templates: false, ..self.clone() }
    }

    /// What findings call it.
    pub(crate) fn name(&self) -> String {
        slashed(&self.shown)
    }

    /// Whether it is standard input with no name of its own, which no pattern is meant for.
    pub(crate) fn is_nameless(&self) -> bool {
        self.arrival == Arrival::Piped && self.shown == Path::new(STDIN)
    }

    /// Whether the user asked for this very text, so that every fault in it is our business.
    pub(crate) fn is_asked_for(&self) -> bool {
        self.arrival != Arrival::Walked
    }

    /// `None` for YAML, JSON and HCL, and for what this program prints in the name of any file.
    pub(crate) fn language(&self) -> Option<Language> {
        self.is_written().then(|| language(&self.path))?
    }

    pub(crate) fn is_code(&self) -> bool {
        self.language().is_some()
    }

    /// What may start a comment in it, the usual mark first.
    pub(crate) fn comment_marks(&self) -> &'static [&'static str] {
        match self.language() {
            Some(Language::Parsed(Grammar::TypeScript | Grammar::Bicep | Grammar::Jsonnet)) => &["//", "/*", "#"],
            Some(Language::Script) => &["#", "@#"],
            _ if self.is_terraform() => &["#", "//", "/*"],
            _ => &["#"],
        }
    }

    /// Whether it is in a language whose literals are read.
    pub(crate) fn is_program(&self) -> bool {
        matches!(self.language(), Some(Language::Parsed(_)))
    }

    /// Whether it is in the language of Terraform, or in the JSON form of that.
    pub(crate) fn is_terraform(&self) -> bool {
        !self.is_computed() && has_inner_ending(&self.path, &TERRAFORM_ENDINGS)
    }

    /// Whether it is HCL that is no part of a module, as the files of Terragrunt are.
    pub(crate) fn is_terragrunt(&self) -> bool {
        has_inner_ending(&self.path, &["hcl"])
    }

    /// Whether this program has written it, with the origin of each piece.
    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.arrival, Arrival::Evaluated | Arrival::Assembled)
    }

    /// Whether a person wrote it, rather than this program, Helm or Kustomize.
    pub(crate) fn is_written(&self) -> bool {
        !self.is_computed() && self.arrival != Arrival::Rendered
    }

    /// Whether it gives values to the variables of Terraform.
    pub(crate) fn holds_variables(&self) -> bool {
        has_inner_ending(&self.shown, &["tfvars"])
    }

    pub(crate) fn is_json(&self) -> bool {
        has_ending(&self.path, &["json"])
    }

    /// Whether its ending is that of a template, which may be for YAML or for anything else.
    pub(crate) fn is_template(&self) -> bool {
        has_ending(&self.path, &TEMPLATE_ENDINGS)
    }
}

/// Whether a path on the command line stands for standard input.
pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether the ending, or that before `.json`, is one of `endings`.
fn has_inner_ending(path: &Path, endings: &[&str]) -> bool {
    let inner = if has_ending(path, &["json"]) { path.file_stem().map(Path::new) } else { None };
    has_ending(inner.unwrap_or(path), endings)
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    // Most paths have another, and taking one apart is slow.
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_at_end =
        |ending: &&&str| bytes[bytes.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes());
    endings.iter().filter(is_at_end).any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
}
