//! The clusters that the pools of a repository make up, and those that a file may go to.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Cluster, Extent};
use crate::extract::{Declared, Manifest};
use crate::kube::Str;
use crate::source::slashed;

/// Folders whose subfolders each stand by themselves.
const SAMPLES: [&str; 8] = ["examples", "example", "samples", "testdata", "tests", "e2e", "fixtures", "docs"];

#[derive(Debug, Default)]
pub(crate) struct Atlas {
    /// The folders at which scopes end.
    roots: HashSet<PathBuf>,
    /// By the [region](Self::regions_of) that they lie in.
    sites: BTreeMap<PathBuf, Vec<Site>>,
}

/// A cluster, and where it is declared.
#[derive(Debug)]
struct Site {
    cluster: Cluster,
    folder: PathBuf,
    files: HashSet<PathBuf>,
    /// The name that its pools give it, in lower case and without punctuation.
    plain_name: Option<String>,
}

/// The clusters that a file may go to. There is at least one, of which nothing need be known.
pub(crate) enum Destination {
    Each(Vec<Cluster>),
    /// It is not known which.
    OneOf(Vec<Cluster>),
}

/// A pool, with the file that declares it.
#[derive(Clone, Copy)]
struct Member<'a> {
    file: &'a Path,
    declared: &'a Declared,
    name: &'a Str,
    cluster: Option<&'a Str>,
}

impl Atlas {
    /// `manifests` are in the order of their paths.
    pub(crate) fn new<'m>(roots: HashSet<PathBuf>, manifests: impl Iterator<Item = &'m Manifest>) -> Self {
        let mut by_folder: BTreeMap<&Path, Vec<Member>> = BTreeMap::new();
        for manifest in manifests {
            let file = manifest.source.path();
            for declared in manifest.declared() {
                if let (Declared::Node(pool), Some(folder)) = (declared, file.parent()) {
                    let member = Member { file, declared, name: &pool.node.name, cluster: pool.home.name.as_ref() };
                    by_folder.entry(folder).or_default().push(member);
                }
            }
        }
        let mut atlas = Self { roots, sites: BTreeMap::new() };
        for (folder, members) in by_folder {
            for members in into_clusters(&members) {
                let site = atlas.site(folder, &members);
                atlas.sites.entry(atlas.regions_of(members[0].file).remove(0)).or_default().push(site);
            }
        }
        atlas
    }

    pub(crate) fn roots(&self) -> &HashSet<PathBuf> {
        &self.roots
    }

    fn site(&self, folder: &Path, members: &[Member]) -> Site {
        let given_name = members.iter().find_map(|member| member.cluster);
        let files: HashSet<_> = members.iter().map(|member| member.file.to_owned()).collect();
        let place = if files.len() == 1 { members[0].file } else { folder };
        let (_, from_root) = self.split(place);
        let by_place = || if from_root.as_os_str().is_empty() { ".".into() } else { slashed(from_root).into() };
        let mut cluster = Cluster::new(Extent::Part, &members.iter().map(|member| member.declared).collect::<Vec<_>>());
        cluster.name = Some(given_name.cloned().unwrap_or_else(by_place));
        let plain_name = given_name.map(|name| words(name).concat()).filter(|name| !name.is_empty());
        Site { cluster, folder: folder.to_owned(), files, plain_name }
    }

    /// The root of the scope of `path`, and the rest of it.
    fn split<'p>(&self, path: &'p Path) -> (&'p Path, &'p Path) {
        let root = path.ancestors().find(|above| self.roots.contains(*above)).unwrap_or(path);
        (root, path.strip_prefix(root).unwrap_or(path))
    }

    /// The samples that `file` lies in, the innermost first, and then its scope. A pool is seen only within the first of
    /// its regions, and a workload looks in the first of its own that has any.
    fn regions_of(&self, file: &Path) -> Vec<PathBuf> {
        let (root, rest) = self.split(file);
        let folders: Vec<_> = rest.parent().into_iter().flat_map(Path::components).collect();
        // Further down, `test` is as often the name of an environment.
        let holds_samples = |depth: &usize| {
            let name = folders[*depth].as_os_str();
            SAMPLES.iter().any(|sample| name == *sample) || *depth == 0 && name == "test"
        };
        let sample = |depth: usize| root.join(folders.iter().take(depth + 2).collect::<PathBuf>());
        (0..folders.len()).rev().filter(holds_samples).map(sample).chain([root.to_owned()]).collect()
    }

    /// By the first of these that says something: the pools in `file` itself, a cluster's name in its path, nearness.
    pub(super) fn destination_of(&self, file: &Path) -> Option<Destination> {
        let sites = self.regions_of(file).iter().find_map(|region| self.sites.get(region))?;
        let own = best(sites, |site| site.files.contains(file).then_some(0));
        if !own.is_empty() {
            return Some(Destination::OneOf(own));
        }
        let path = words(&slashed(self.split(file).1));
        let named = best(sites, |site| site.plain_name.as_ref().filter(|name| spells(&path, name)).map(String::len));
        let shared = |site: &Site| site.folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
        Some(match named.len() {
            0 => Destination::OneOf(best(sites, |site| Some(shared(site)))),
            _ if has_namesakes(&named) => Destination::OneOf(named),
            _ => Destination::Each(named),
        })
    }
}

/// Sorts the pools of one folder into clusters. One that names no cluster joins the only one that is named there.
/// Where two files have a pool of the same name, each file is a cluster.
fn into_clusters<'a>(members: &[Member<'a>]) -> Vec<Vec<Member<'a>>> {
    let names: HashSet<_> = members.iter().filter_map(|member| member.cluster).collect();
    let only_name = names.iter().next().copied().filter(|_| names.len() == 1);
    let mut by_name: BTreeMap<_, Vec<Member>> = BTreeMap::new();
    for member in members {
        by_name.entry(member.cluster.or(only_name)).or_default().push(*member);
    }
    let mut clusters = Vec::new();
    for members in by_name.into_values() {
        let mut seen = HashSet::new();
        if members.iter().all(|member| seen.insert(member.name)) {
            clusters.push(members);
        } else {
            clusters.extend(members.chunk_by(|one, other| one.file == other.file).map(<[_]>::to_vec));
        }
    }
    clusters
}

/// The clusters with the highest score, among those that have one.
fn best(sites: &[Site], score: impl Fn(&Site) -> Option<usize>) -> Vec<Cluster> {
    let highest = sites.iter().filter_map(&score).max();
    sites.iter().filter(|site| highest.is_some() && score(site) == highest).map(|site| site.cluster.clone()).collect()
}

fn has_namesakes(clusters: &[Cluster]) -> bool {
    clusters.iter().map(|cluster| &cluster.name).collect::<HashSet<_>>().len() < clusters.len()
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether some whole words in a row make up `name`, so that `dev` is not found in `device-plugin`.
fn spells(words: &[String], name: &str) -> bool {
    (0..words.len()).any(|first| {
        let mut rests = words[first..].iter().scan(name, |rest, word| {
            *rest = rest.strip_prefix(word.as_str())?;
            Some(*rest)
        });
        rests.any(str::is_empty)
    })
}
