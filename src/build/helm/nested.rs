//! The releases and folders that the Applications of an app of apps install.

use std::sync::Arc;

use crate::build::definition::Build;
use crate::build::loose::declared_in;
use crate::build::scope::BuildScope;

/// How many releases deep an app of apps is followed.
pub(super) const MAX_NESTING: usize = 4;

/// How many it may lead to. Levels multiply.
const MAX_RELEASES: usize = 5000;

/// An app of apps often lists itself.
pub(super) fn is_itself(inner: &Build, outer: &Build) -> bool {
    let identity =
        |build: &Build| build.release.as_ref().map(|release| (release.name().map(String::from), release.chart.clone()));
    inner.release.is_some() && identity(inner) == identity(outer)
}

/// Those that the chart of `outer` declares, and those that these declare in turn.
pub(super) fn builds(outer: &Arc<Build>, scope: &BuildScope) -> Vec<Arc<Build>> {
    let mut all = Vec::new();
    add(&mut vec![outer.clone()], scope, &mut all);
    all
}

fn add(chain: &mut Vec<Arc<Build>>, scope: &BuildScope, all: &mut Vec<Arc<Build>>) {
    let Some((outer, facts)) = chain.last().and_then(|outer| Some((outer.clone(), outer.declarations.clone()?))) else {
        return;
    };
    if all.len() > MAX_RELEASES {
        return scope.note_limit(facts.source.path(), &format!("{MAX_RELEASES} releases under an app of apps"));
    } else if chain.len() > MAX_NESTING {
        return scope.note_limit(facts.source.path(), &format!("{MAX_NESTING} levels in an app of apps"));
    }
    let key =
        (facts.source.path(), ("nested", facts.source.text(), &outer.environment.paths, &outer.environment.cluster));
    let declare = |scope: &BuildScope| declared_in(&facts, &outer.environment, &outer.map, false, scope).into();
    for inner in scope.cached(&scope.all.caches.builds, key, (vec![facts.source.clone()], ()), declare).iter() {
        if !chain.iter().any(|above| is_itself(inner, above)) {
            all.push(inner.clone());
            chain.push(inner.clone());
            add(chain, scope, all);
            chain.pop();
        }
    }
}
