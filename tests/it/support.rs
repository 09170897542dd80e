//! What the tests share.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_taintlint");

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// The files in a folder of the repository, sorted.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(repo(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.is_file());
    files.sort();
    files
}

/// The recorded cases of `fixtures/oracle/NAME.jsonl`.
pub fn cases(name: &str) -> Vec<Value> {
    read(repo(&format!("fixtures/oracle/{name}.jsonl")))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

pub fn indent(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}\n", "")).collect()
}

/// A Pod whose tolerations start on line 7.
pub fn pod(tolerations: &str) -> String {
    let head = "apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec:\n  containers: [{name: app, image: app}]\n";
    format!("{head}  tolerations:\n{}", indent(tolerations, 4))
}

/// A workload of the `apps` group, with more lines for its pod spec from line 10.
pub fn workload(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec:\n  selector: {{matchLabels: {{app: {name}}}}}\n  \
         template:\n    metadata: {{labels: {{app: {name}}}}}\n    spec:\n      containers: [{{name: app, image: app}}]\n{}",
        indent(spec, 6)
    )
}

/// A Pod with `invalid-effect` on line 7.
pub fn faulty() -> String {
    pod("- {key: a, operator: Exists, effect: NoExecut}")
}

pub const SELECTS_GPU: &str = "nodeSelector: {pool: gpu}";

/// A NodePool of EKS whose taint, if it has one, is on line 9.
pub fn pool(name: &str, taint: Option<&str>) -> String {
    let taints = taint.map(|value| format!("      taints: [{{key: dedicated, value: {value}, effect: NoSchedule}}]\n"));
    format!(
        "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: {name}}}\nspec:\n  template:\n    \
         metadata: {{labels: {{pool: {name}}}}}\n    spec:\n      nodeClassRef: {{kind: EC2NodeClass, name: a}}\n{}",
        taints.unwrap_or_default()
    )
}

pub fn gpu_pool() -> String {
    pool("gpu", Some("gpu"))
}

pub fn stranded() -> String {
    workload("Deployment", "train", SELECTS_GPU)
}

/// A scratch folder to run in.
pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// `path:line rule` for each finding of a JSON report.
    pub fn places(&self) -> Vec<String> {
        let place = |it: &Value| format!("{}:{} {}", text(&it["path"]), it["line"], text(&it["rule"]));
        items(&self.json()["findings"]).iter().map(place).collect()
    }

    pub fn rules(&self) -> Vec<String> {
        items(&self.json()["findings"]).iter().map(|it| text(&it["rule"]).to_owned()).collect()
    }

    #[track_caller]
    pub fn assert_failed(&self, cause: &str) {
        assert!(self.code == 2 && self.stderr.contains(cause), "expected a failure with {cause:?}: {self:?}");
    }
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("taintlint").tempdir().unwrap())
    }

    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::new();
        for entry in
            walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file())
        {
            project
                .write(entry.path().strip_prefix(folder).unwrap().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn git(&self, arguments: &str) {
        let output = finish(Command::new("git").args(arguments.split_whitespace()).current_dir(self.0.path()));
        assert_eq!(output.code, 0, "{output:?}");
    }

    pub fn in_git(self) -> Self {
        self.git("init --quiet");
        self
    }

    /// Makes each of `folders` a repository, with all its files in one commit.
    pub fn with_clones(self, folders: &[&str]) -> Self {
        for folder in folders {
            self.git(&format!("init --quiet --initial-branch=main {folder}"));
            self.git(&format!("-C {folder} add --all"));
            self.git(&format!("-C {folder} -c user.name=test -c user.email=test@example.invalid commit --quiet --allow-empty --message=first"));
        }
        self
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Output {
        finish(self.command(arguments).current_dir(self.path(folder)))
    }

    /// A repository with all its files in one commit.
    pub fn committed(self) -> Self {
        self.git("init --quiet --initial-branch=main");
        self.commit();
        self
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("-c user.name=test -c user.email=test@example.invalid commit --quiet --allow-empty --message=change");
    }

    #[cfg(unix)]
    pub fn with_link(self, path: &str, target: impl AsRef<Path>) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        read(self.path(path))
    }

    /// `arguments` are separated by spaces. The time limit only turns a hang into a failure.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).timeout(Duration::from_secs(300));
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        finish(&mut self.command(arguments))
    }

    pub fn pipe(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Output {
        finish(self.command(arguments).write_stdin(input))
    }

    /// In `script`, `$0` is the binary.
    pub fn shell(&self, script: &str) -> Output {
        finish(
            Command::new("sh")
                .args(["-c", script, BINARY])
                .current_dir(self.0.path())
                .timeout(Duration::from_secs(120)),
        )
    }

    pub fn inventory(&self, arguments: &str) -> Value {
        self.run(&format!("inventory --format json {arguments}")).json()
    }

    /// `cluster/name toleration…` for each workload, in order.
    pub fn workloads(&self, arguments: &str) -> Vec<String> {
        tolerating(&self.inventory(arguments))
    }

    /// `cluster/pool taint…` for each pool, with a final `?` if something of it is unknown.
    pub fn pools(&self, arguments: &str) -> Vec<String> {
        let mut pools = Vec::new();
        for cluster in items(&self.inventory(arguments)["clusters"]) {
            for pool in items(&cluster["pools"]) {
                let name = format!("{}/{}", text(&cluster["name"]), text(&pool["name"]));
                let doubt = (!items(&pool["unknown"]).is_empty()).then_some("?");
                let words = [name.as_str()].into_iter().chain(items(&pool["taints"]).iter().map(text)).chain(doubt);
                pools.push(words.collect::<Vec<_>>().join(" "));
            }
        }
        pools
    }

    pub fn check(&self, arguments: &str) -> Output {
        self.run(&format!("check --format json {arguments}"))
    }
}

pub fn finish(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output { code: output.status.code().unwrap_or(-1), stdout: lossy(&output.stdout), stderr: lossy(&output.stderr) }
}

/// `line rule` for each finding of a text under the default settings.
pub fn lint(text: &str) -> Vec<String> {
    taintlint::check(text).iter().map(|finding| format!("{} {}", finding.line, finding.rule)).collect()
}

pub const NONE: [&str; 0] = [];

/// The same as [`Project::workloads`] for any report of `inventory`. The cluster is left out where there is none.
pub fn tolerating(inventory: &Value) -> Vec<String> {
    let line = |workload: &Value| {
        let name: Vec<_> = items(&workload["clusters"]).iter().chain([&workload["name"]]).map(text).collect();
        let name = name.join("/");
        [name.as_str()]
            .into_iter()
            .chain(items(&workload["tolerations"]).iter().map(text))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut lines: Vec<_> = items(&inventory["workloads"]).iter().map(line).collect();
    lines.sort();
    lines
}

/// A list with one entry, which tolerates `key` whatever its value and effect.
pub fn list(key: &str) -> String {
    format!("[{{key: {key}, operator: Exists}}]")
}

/// A HelmRelease called `logs`, with more of its `spec` in flow style.
pub fn helm_release(chart: &str, more: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: logs}}\n\
         spec: {{chart: {{spec: {{chart: {chart}}}}},\n  {more}}}\n"
    )
}

/// An Application called `logs`, with its `spec` in flow style.
pub fn application(spec: &str) -> String {
    format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: logs}}\nspec: {{{spec}}}\n")
}

/// An EKS node group `gpu` of the cluster `shop`, whose taint has the `effect` on line 8.
pub fn node_group(effect: &str) -> String {
    format!(
        "resource \"aws_eks_node_group\" \"gpu\" {{\n  cluster_name = \"shop\"\n  node_group_name = \"gpu\"\n  \
         labels = {{ pool = \"gpu\" }}\n  taint {{\n    key = \"dedicated\"\n    value = \"gpu\"\n    effect = {effect}\n  }}\n}}\n"
    )
}

/// A `helm_release` of the agent fluent-bit, with more attributes from line 4.
pub fn terraform_release(more: &str) -> String {
    format!("resource \"helm_release\" \"logs\" {{\n  name = \"logs\"\n  chart = \"fluent-bit\"\n  {more}\n}}\n")
}

/// A Flux Kustomization that applies `path`, with more of its `spec` in flow style.
pub fn flux_kustomization(path: &str, more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: apps}}\nspec: {{path: {path}, {more}}}\n"
    )
}
