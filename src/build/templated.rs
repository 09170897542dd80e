//! Manifests with the blocks of Jinja, or of another template language, that keep them from being YAML. One whose
//! placement is literal is a workload, whatever fills in its other lines.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::definition::{Build, Fidelity, Output, Tool};
use super::environment::Environment;
use super::scope::BuildScope;
use crate::extract::{self, Facts, Object};
use crate::syntax::template::{Printed, Reader, Template, Value};
use crate::syntax::text::Text;

pub(super) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let is_candidate = |facts: &&Arc<Facts>| {
        facts.plan.is_none()
            && facts.unread.iter().any(|unread| unread.is_template())
            && facts.source.text().contains("kind:")
    };
    let mut files: Vec<_> = scope.all.facts.iter().copied().filter(is_candidate).collect();
    let filled_in = earlier.iter().filter(|_| !files.is_empty()).flat_map(|build| &build.fills_in);
    let filled_in: HashSet<_> = filled_in.map(|place| &place.source).collect();
    files.retain(|facts| !filled_in.contains(&facts.source));
    let of_file = |facts: &&Arc<Facts>| {
        let (key, input) = ((facts.source.path(), "templated"), (vec![facts.source.clone()], ()));
        scope
            .cached(&scope.all.caches.builds, key, input, |_| build(facts).map(Arc::new).into_iter().collect())
            .to_vec()
    };
    files.par_iter().flat_map_iter(of_file).collect()
}

fn build(written: &Facts) -> Option<Build> {
    let mut reader = Reader::strict();
    reader.assumes_objects = true;
    let template = Arc::new(Template::of_any_language(Text::of_file(&written.source)));
    let text = reader.render(&template, &Value::unknown("a template writes it"));
    let mut facts = extract::read(&Printed::of(text, written.source.file().assembled()).source, &written.settings);
    // A document that is YAML as it stands is an object of its file already.
    let is_new = |object: &Object| {
        let kind = object.source.at(object.kind).origin();
        written.object_at(kind.span).is_none_or(|own| own.resource.is_none())
    };
    facts.objects.retain(|object| {
        object.resource.is_some() && is_new(object) && object.declares.len() + object.workloads.len() > 0
    });
    facts.unread.clear();
    if facts.objects.is_empty() {
        return None;
    }
    let facts = Arc::new(facts);
    let environment =
        Environment { pools: facts.has_pools().then(|| facts.clone()), ..Environment::of(&written.source) };
    let mut build = Build::new(Tool::Template, written.source.start(), environment);
    let mut workloads = facts.objects.iter().flat_map(|object| &object.workloads);
    let is_known = workloads.all(|workload| workload.is_fully_known());
    // Under any other name, somebody may have forgotten to render it.
    if is_known && written.source.file().is_template() {
        build.fills_in.push(written.source.at(crate::source::Span::new(0, written.source.text().len())));
    }
    build.outputs.push(Output::new(facts, Fidelity::Evaluated));
    Some(build)
}
