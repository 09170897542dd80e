//! The keys that say where pods may run.

use crate::syntax::yaml::Yaml;

pub(crate) use crate::syntax::template::is_placing;

pub(crate) fn mentions_placing(text: &str) -> bool {
    ["olerations", "nodeSelector", "ffinity", "/taints", ".taints"].iter().any(|word| text.contains(word))
}

/// Whether such a key stands anywhere in it.
pub(crate) fn has_placing(value: &Yaml) -> bool {
    value.any(&|inner| inner.members().iter().any(|member| is_placing(&member.name)))
}
