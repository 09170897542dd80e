//! Files that are no Kubernetes objects, and yet say which charts are installed.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use crate::source::{File, line_start};
use crate::syntax::yaml::{self, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    /// A state file of Helmfile, under any name.
    Helmfile,
    /// The `Chart.yaml` of a chart.
    Chart,
    /// The `fleet.yaml` of a bundle that installs a chart.
    Fleet,
}

impl Plan {
    /// By its text alone, since it may be a template.
    pub(crate) fn of(file: &File, text: &str) -> Option<Self> {
        static RELEASES: LazyLock<Finder> = LazyLock::new(|| Finder::new("releases"));
        let name = file.path.file_name().unwrap_or_default();
        if !file.is_written() {
            None
        } else if name == "Chart.yaml" {
            Some(Self::Chart)
        } else if name == "fleet.yaml" && text.contains("helm") && !text.contains("apiVersion") {
            Some(Self::Fleet)
        } else {
            let has_key = |key: &str| memmem::find_iter(text.as_bytes(), key).any(|at| is_key(text, at + key.len()));
            let starts: Vec<_> =
                RELEASES.find_iter(text.as_bytes()).filter(|at| is_key(text, at + "releases".len())).collect();
            if text.contains("helmfiles:") && text.lines().any(|line| line.trim_end() == "helmfiles:") {
                return Some(Self::Helmfile);
            } else if starts.is_empty() || !has_key("chart") && !has_key("inherit") {
                return None;
            }
            // A template cannot be parsed, but has the key at the margin. JSON and flow style have it anywhere.
            let is_at_margin = |at: &usize| matches!(&text[line_start(text, *at)..*at], "" | "\"" | "'");
            let lists_releases =
                |tree: Tree| tree.root().is_some_and(|root| root.items_at("releases").next().is_some());
            (starts.iter().any(is_at_margin) || yaml::trees(text).any(lists_releases)).then_some(Self::Helmfile)
        }
    }
}

/// Whether the word that ends at `end` is the key of a map.
fn is_key(text: &str, end: usize) -> bool {
    text[end..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
}
