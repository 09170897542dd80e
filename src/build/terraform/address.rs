//! The parts of a module's `source`.

use std::path::Path;

use crate::source::RepositoryName;

/// A source that is no path: in a registry, a git repository or an archive.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Address {
    /// For a module of a registry, the repository `terraform-PROVIDER-NAME` that it is published from.
    pub repository: RepositoryName,
    /// `owner/name/provider` in lower case, if it is in a registry or its repository is called as for one.
    package: String,
    pub is_in_registry: bool,
    /// What follows `//`.
    pub folder: String,
    /// The `ref` of a git source.
    pub revision: Option<String>,
}

/// A `module` block or a unit of Terragrunt, whose source is an address.
pub(super) struct RemoteCall<'a> {
    pub address: Address,
    pub label: &'a str,
    pub file: &'a Path,
}

pub(super) fn is_local(source: &str) -> bool {
    source.starts_with(['.', '/'])
}

impl Address {
    pub(super) fn of(source: &str) -> Option<Self> {
        let (location, query) = source.split_once('?').filter(|_| !is_local(source)).unwrap_or((source, ""));
        let (scheme, rest) = location.rsplit_once("://").unwrap_or(("", location));
        let (package, folder) = rest.split_once("//").unwrap_or((rest, ""));
        let package = package.to_lowercase();
        let steps: Vec<_> =
            package.trim_end_matches(".git").split(['/', ':']).filter(|step| !step.is_empty()).collect();
        let is_host = |step: &str| step.contains('.');
        let in_registry = match steps[..] {
            _ if is_local(source) || !matches!(scheme, "" | "tfr") || package.contains(['@', ':']) => None,
            [owner, name, provider] if !is_host(owner) => Some([owner, name, provider]),
            [host, owner, name, provider] if !["github.com", "gitlab.com", "bitbucket.org"].contains(&host) => {
                Some([owner, name, provider])
            }
            _ => None,
        };
        let repository = match in_registry {
            _ if is_local(source) => None,
            Some([owner, name, provider]) => RepositoryName::of_url(&format!("{owner}/terraform-{provider}-{name}")),
            None => RepositoryName::of_url(&package),
        }?;
        let package = match (in_registry, &steps[..]) {
            (Some(parts), _) => parts.join("/"),
            (None, [.., owner, name]) => match name.strip_prefix("terraform-").and_then(|rest| rest.split_once('-')) {
                Some((provider, name)) => [owner, name, provider].join("/"),
                None => [*owner, name].join("/"),
            },
            (None, _) => String::new(),
        };
        Some(Self {
            repository,
            package,
            is_in_registry: in_registry.is_some(),
            folder: folder.trim_matches('/').trim_end_matches('.').to_owned(),
            revision: query.split('&').find_map(|pair| pair.strip_prefix("ref=")).map(String::from),
        })
    }

    /// What the table of modules calls it: `owner/name/provider//folder`.
    pub(super) fn label(&self) -> String {
        if self.folder.is_empty() {
            self.package.clone()
        } else {
            format!("{}//{}", self.package, self.folder.to_lowercase())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn a_module_has_one_label_and_one_repository_whatever_its_source() {
        let sources = [
            "terraform-aws-modules/eks/aws//modules/karpenter",
            "registry.terraform.io/terraform-aws-modules/eks/aws//modules/karpenter/",
            "tfr:///terraform-aws-modules/eks/aws//modules/karpenter?version=20.1.0",
            "github.com/terraform-aws-modules/terraform-aws-eks//modules/karpenter",
            "git::https://example.com/terraform-aws-modules/terraform-aws-eks.git//modules/karpenter?ref=v20",
            "git@example.com:terraform-aws-modules/terraform-aws-eks.git//modules/karpenter",
        ];
        for address in sources.map(|source| Address::of(source).unwrap()) {
            assert_eq!(address.label(), "terraform-aws-modules/eks/aws//modules/karpenter");
            assert_eq!(address.repository, Address::of(sources[0]).unwrap().repository);
        }
        assert_eq!(Address::of("../modules/eks"), None);
    }
}
