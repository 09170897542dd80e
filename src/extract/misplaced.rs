//! Lists that stand where no pod has one, in values and in custom resources whose layout is otherwise not known.

use super::path::Hit;
use crate::syntax::yaml::Node;

/// Where the list at `hit` belongs, if it stands in a container, under a doubled `spec` or beside a pod's `spec`.
/// `kind` is that of its object.
pub(super) fn home_of(hit: &Hit, kind: &str) -> Option<String> {
    let above = hit.path.strip_suffix(".tolerations")?;
    let (outer, holder) = above.rsplit_once('.').unwrap_or(("", above));
    let is_container = ["containers[", "initContainers["].iter().any(|list| holder.starts_with(list));
    let is_pod_spec = |path: &str| path.to_lowercase().ends_with("template.spec") || path.ends_with("odSpec");
    // A kind that wraps another has the `spec` of that in its own.
    let wraps = ["Template", "Schedule", "Cron", "Set", "Federated"].iter().any(|word| kind.contains(word));
    let is_doubled = holder == "spec" && (is_pod_spec(outer) || outer == "spec" && !kind.is_empty() && !wraps);
    if is_container && (outer.ends_with("spec") || is_pod_spec(outer)) || is_doubled {
        Some(format!("{outer}.tolerations"))
    } else {
        let is_template =
            holder.to_lowercase().ends_with("template") && hit.map.at("spec.containers").is_some_and(Node::is_list);
        is_template.then(|| format!("{above}.spec.tolerations"))
    }
}
