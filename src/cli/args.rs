//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::build::RenderOptions;
use crate::config::{self, LoadRestrictor, Rule};
use crate::kube::taint_spec::TaintChange;
use crate::kube::{Gate, Plugin, Version};
use crate::report::Format;
use crate::report::rule_pages::RuleListing;
use crate::source::Files;

/// An offline linter for Kubernetes taints and tolerations.
#[derive(Parser)]
#[command(name = "taintlint", version, max_term_width = 120)]
#[command(after_help = "Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 the run itself failed.")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub(super) struct Global {
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: clap::ColorChoice,
    /// Write the results to FILE instead of standard output
    #[arg(long, short, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print results and failures only: no summary, notes or progress
    #[arg(long, short, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Say on standard error what was done with each file
    #[arg(long, short, global = true)]
    pub verbose: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Lint files, folders or standard input
    Check(Check),
    /// Show the clusters, pools, releases and workloads that are found, and what is not read
    Inventory(Inventory),
    /// List the rules
    Rules {
        /// The output format
        #[arg(long, default_value = "human")]
        format: RuleListing,
    },
    /// Explain a rule, with a bad and a good example
    Explain {
        /// A name from `taintlint rules`
        rule: Rule,
    },
    /// Show which workload can run on which node or pool, and why not
    Place(Place),
    /// Plan a drain, or show what is evicted, and when, if its node gets some taints
    Evict(Evict),
    /// Show whom a change evicts, strands or moves, and whether Kubernetes takes it
    #[command(
        override_usage = "taintlint diff [OPTIONS] OLD NEW\n       taintlint diff [OPTIONS] --base REV [PATH]..."
    )]
    Diff(Diff),
    /// Find by experiment where a chart reads tolerations, and print a row for `known-charts:`
    DescribeChart(DescribeChart),
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted for clients that always pass it
        #[arg(long, hide = true)]
        stdio: bool,
        #[command(flatten)]
        surroundings: Surroundings,
        #[command(flatten)]
        rules: RuleChoice,
    },
    /// Print shell completions
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the JSON Schema of .taintlint.yaml
    Schema,
}

fn existing(path: &str) -> Result<PathBuf, &'static str> {
    let exists = !path.is_empty() && Files::default().exists(&crate::source::absolute(path.as_ref()));
    exists.then(|| path.into()).ok_or("there is no such file or folder")
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

fn formats_without_a_page() -> impl TypedValueParser<Value = Format> {
    let formats = Format::value_variants().iter().filter(|format| **format != Format::Html);
    PossibleValuesParser::new(formats.filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, false))
}

#[derive(Args)]
#[command(mut_arg("format", |format| format.value_parser(formats_without_a_page())))]
pub(super) struct Check {
    /// Files and folders; `-` is standard input
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// What to call standard input, and where to look for its configuration
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
    /// Accept all present findings by writing them to FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fix", "diff"])]
    pub write_baseline: Option<PathBuf>,
    #[command(flatten)]
    pub rules: RuleChoice,
    #[command(flatten)]
    pub files: FileChoice,
    #[command(flatten)]
    pub surroundings: Surroundings,

    /// Apply the safe fixes
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,
    /// Also apply, or show, the fixes that guess or that change where pods run
    #[arg(long, help_heading = "Fixes")]
    pub unsafe_fixes: bool,
    /// Print the fixes as a diff and write nothing
    #[arg(long, help_heading = "Fixes")]
    pub diff: bool,
    /// Render again with a marker in each tolerations value, and report what breaks; implies --render
    #[arg(long, help_heading = "Helm and Kustomize")]
    pub probe: bool,
    #[command(flatten)]
    pub rendering: Rendering,
}

#[derive(Args)]
#[command(next_help_heading = "Helm and Kustomize")]
pub(super) struct Rendering {
    /// Render releases, charts and overlays with helm and kustomize, and trace findings back
    #[arg(long)]
    pub render: bool,
    /// A folder with the charts of releases, as folders or archives; implies --render. May be repeated
    #[arg(long, value_name = "FOLDER")]
    pub chart_dir: Vec<PathBuf>,
    #[command(flatten)]
    pub helm: Helm,
    /// From where kustomize may load files [default: root-only]
    #[arg(long, value_name = "WHERE")]
    pub load_restrictor: Option<LoadRestrictor>,
}

#[derive(Args)]
pub(super) struct Helm {
    /// A values file for the charts; implies --render
    #[arg(long, short = 'f', value_name = "FILE")]
    pub values: Vec<PathBuf>,
    /// A value for the charts, as for helm; implies --render
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// An API that the cluster has, for helm's .Capabilities.APIVersions. May be repeated
    #[arg(long, value_name = "GROUP/VERSION", value_delimiter = ',')]
    pub api_versions: Vec<String>,
    /// The time limit for each run of helm or kustomize
    #[arg(long, value_name = "SECONDS", default_value_t = RenderOptions::USUAL_SECONDS)]
    pub render_timeout: u32,
}

#[derive(Args)]
#[command(mut_arg("values", |values| values.help("A values file that the chart needs to render")))]
#[command(mut_arg("set", |set| set.help("A value that the chart needs to render, as for helm")))]
pub(super) struct DescribeChart {
    /// The folder or the archive of a chart
    pub chart: PathBuf,
    /// A word in the address of its repository, which tells it from other charts of its name. May be repeated
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    pub from: Vec<String>,
    /// The add-on of EKS that takes the same values
    #[arg(long, value_name = "NAME")]
    pub add_on: Option<String>,
    /// The version of Kubernetes, for helm
    #[arg(long, value_name = "VERSION")]
    pub kube_version: Option<Version>,
    #[command(flatten)]
    pub helm: Helm,
}

#[derive(Args)]
pub(super) struct Inventory {
    /// Files and folders; `-` is standard input
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The output format
    #[arg(long, default_value = "human")]
    pub format: Table,
    #[command(flatten)]
    pub files: FileChoice,
    #[command(flatten)]
    pub surroundings: Surroundings,
    #[command(flatten)]
    pub rendering: Rendering,
}

#[derive(Args)]
pub(super) struct Diff {
    /// The file or folder as it is applied now, and as it is to be; with --base, the paths to report on [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Compare the work tree with its merge base with this git revision
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub rules: RuleChoice,
    #[command(flatten)]
    pub files: FileChoice,
    #[command(flatten)]
    pub surroundings: Surroundings,
    #[command(flatten)]
    pub rendering: Rendering,
}

#[derive(Args)]
pub(super) struct Place {
    /// The output format
    #[arg(long, default_value = "human")]
    pub format: Matrix,
    #[command(flatten)]
    pub simulate: Simulate,
}

#[derive(Args)]
#[command(mut_arg("taint", |taint| taint.required_unless_present("node")))]
#[command(mut_arg("node", |node| node.help("The known node or pool to drain, or that gets the taints. May be repeated")))]
pub(super) struct Evict {
    /// The output format
    #[arg(long, default_value = "human")]
    pub format: Table,
    #[command(flatten)]
    pub simulate: Simulate,
}

#[derive(Args)]
pub(super) struct Simulate {
    /// Files and folders with workloads and nodes; `-` is standard input
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub question: Question,
    #[command(flatten)]
    pub files: FileChoice,
    #[command(flatten)]
    pub surroundings: Surroundings,
    #[command(flatten)]
    pub rendering: Rendering,
}

#[derive(Args)]
pub(super) struct Question {
    /// A taint to add, as for `kubectl taint`; a final `-` removes one. May be repeated
    #[arg(long, value_name = "KEY[=VALUE]:EFFECT", value_delimiter = ',')]
    pub taint: Vec<TaintChange>,
    /// The known node or pool that gets the taints; by default any. May be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub node: Vec<String>,
    /// Only the workloads of this kind. May be repeated
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub kind: Vec<String>,
    /// Only the workloads of this name, in which `*` stands for any text. May be repeated
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    pub name: Vec<String>,
    /// Only the workloads in this namespace, or pattern of them. May be repeated
    #[arg(long, short, value_name = "PATTERN", value_delimiter = ',')]
    pub namespace: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Matrix {
    Human,
    Json,
    Markdown,
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Table {
    Human,
    Json,
}

#[derive(Args)]
pub(super) struct Reporting {
    /// The output format
    #[arg(long, default_value = "human")]
    pub format: Format,
    /// The lowest severity that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning")]
    pub fail_on: FailOn,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum FailOn {
    Error,
    Warning,
    Info,
    Never,
}

#[derive(Args, Default)]
pub(super) struct RuleChoice {
    /// Run only these rules
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    pub select: Vec<Rule>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    pub ignore: Vec<Rule>,
    /// Do not report the findings that FILE accepts
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct FileChoice {
    /// Leave out the paths that match, in .gitignore syntax. May be repeated
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Also read what .gitignore ignores
    #[arg(long)]
    pub no_ignore: bool,
}

#[derive(Args)]
pub(super) struct Surroundings {
    /// Use FILE instead of the nearest .taintlint.yaml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Read this clone, or folder of generated files, too; report only what bears on the paths. May be repeated
    #[arg(long, value_name = "PATH", value_parser = existing, conflicts_with = "isolated")]
    pub with: Vec<PathBuf>,
    /// All the cluster's nodes: a list of Nodes, NodePools or eksctl files, RuntimeClasses and Namespaces. May be repeated
    #[arg(long, value_name = "PATH")]
    pub cluster: Vec<PathBuf>,
    /// Judge only by this cluster, and leave out what goes to others
    #[arg(long, value_name = "NAME")]
    pub cluster_name: Option<String>,
    /// Evaluate Terraform with this file of values, and not once for each that is found. May be repeated
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<PathBuf>,
    /// A value for a variable of Terraform, as for `terraform -var`. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub var: Vec<(String, String)>,
    /// Look for no pools or overlays around the files
    #[arg(long)]
    pub isolated: bool,
    /// A feature gate that the cluster has on, such as TaintTolerationComparisonOperators
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = config::gate)]
    pub feature_gate: Vec<Gate>,
    /// An admission plugin that the cluster has on: ExtendedResourceToleration or PodTolerationRestriction
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = config::plugin)]
    pub admission_plugin: Vec<Plugin>,
    /// The cluster's version of Kubernetes: it sets the gates that are on by default, and goes to helm
    #[arg(long, value_name = "VERSION")]
    pub kube_version: Option<Version>,
}
