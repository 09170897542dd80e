//! Evaluates the root modules of a scope.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::eval::Inputs;
use super::library::Library;
use super::readers::ModuleCode;
use super::roots::{self, Root};
use super::stream;
use super::table::TableRow;
use super::text::Text;
use super::value::PAST_LIMIT;
use crate::source::{Arrival, File, Location, Source, relative, shown, slashed};
use crate::syntax::hcl;

/// What one instance of a root module declares. Each place in it has an [origin](Location::origin).
pub(crate) struct ModuleStream {
    pub source: Source,
    /// A file of the root module, whose configuration holds for the stream.
    pub module: Source,
    pub standing: Standing,
    /// The files of the modules that it is made of.
    pub code: ModuleCode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Applied,
    /// Its module is meant to be called, but nothing in the scope calls it.
    Uncalled,
    /// Its blocks have no instance.
    Dormant,
}

#[derive(Default)]
pub(crate) struct Evaluation {
    pub streams: Vec<ModuleStream>,
    /// The blocks that may hold a pool or a workload which is not known, and why.
    pub unknown: Vec<(Location, String)>,
    /// Where a manifest or a layer of values stops being YAML, and why.
    pub broken_yaml: Vec<(Location, String)>,
    /// Each limit that has left something unknown, after the module.
    pub limits: Vec<String>,
}

/// `chosen` are the files of `--var-file`.
pub(crate) fn evaluate<'a>(library: &'a Library<'a>, chosen: &'a [Arc<hcl::File>]) -> Evaluation {
    let of_interest = roots::of_interest(library);
    let roots = roots::find(library, &of_interest, &chosen.iter().map(Arc::as_ref).collect::<Vec<_>>());
    let declares_cluster =
        |definition| TableRow::of(definition).is_some_and(|row| row.yields().any(|list| list.name == "clusters"));
    let mut with_karpenter = library.modules.values().filter(|module| module.mentions_karpenter);
    let has_loose_karpenter = with_karpenter.any(|module| !module.definitions().any(declares_cluster));
    let of_root = |root: &Root<'a>| {
        let written = stream::write(root, library, &of_interest, has_loose_karpenter);
        let standing = if matches!(root.inputs, Inputs::Unknown) { Standing::Uncalled } else { Standing::Applied };
        let reasons = written.unknown.iter().map(|(_, reason)| reason.as_str()).chain([written.active.raw()]);
        let met =
            reasons.flat_map(|text| text.split(PAST_LIMIT).skip(1)).filter_map(|rest| rest.split(['}', '\n']).next());
        let note = |limit| {
            format!(
                "{}: a value is unknown, since it is past the limit of {limit}",
                shown(root.module.folder).display()
            )
        };
        let limits = BTreeSet::from_iter(met).into_iter().map(note).collect();
        let texts = [(written.active, standing), (written.dormant, Standing::Dormant)]
            .into_iter()
            .filter(|(text, _)| !text.raw().is_empty());
        let code = ModuleCode::of(root.module, library);
        let stream = |(text, standing)| ModuleStream {
            source: source_of(text, root),
            module: root.module.files[0].source.clone(),
            standing,
            code: code.clone(),
        };
        Evaluation {
            streams: texts.map(stream).collect(),
            unknown: written.unknown,
            broken_yaml: written.broken_yaml,
            limits,
        }
    };
    let mut all = Evaluation::default();
    let mut seen = HashSet::new();
    for (root, own) in roots.iter().zip(roots.par_iter().map(of_root).collect::<Vec<_>>()) {
        // A file of values that changes nothing here makes no other cluster.
        let is_new = |stream: &ModuleStream| {
            let has_say = root.variant.is_some_and(|file| stream.source.origins().any(|source| *source == file.source));
            seen.insert((root.module.folder, stream.source.text().to_owned())) || has_say
        };
        all.streams.extend(own.streams.into_iter().filter(is_new));
        all.unknown.extend(own.unknown);
        all.limits.extend(own.limits);
        all.broken_yaml.extend(own.broken_yaml);
    }
    all
}

/// It is shown as its file of values, or else its folder. Its path is one in that folder, with the words of the former.
fn source_of(text: Text, root: &Root) -> Source {
    let folder = root.module.folder;
    let (shown, name) = match root.variant {
        Some(file) => {
            (file.source.file().shown.clone(), slashed(&relative(file.source.path(), folder)).replace('/', " "))
        }
        None => (shown(folder).to_owned(), "-".into()),
    };
    let (text, origins) = text.into_parts();
    Source::computed(
        File { shown, path: folder.join(name), arrival: Arrival::Evaluated, in_templates: false },
        text,
        origins,
    )
}
