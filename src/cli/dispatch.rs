//! From the command line to a command, and from that to the exit code.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::args::{Cli, Command, Global};
use super::present::{CLEAN, FAILED};
use super::{check, console, describe, diff, inventory, requests, simulate};
use crate::config::Config;
use crate::report::rule_pages;
use crate::source::{Failure, Files, absolute, cleanup};

pub(crate) fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    ExitCode::from(run(command, &global).unwrap_or_else(|failure| {
        console::fail(&failure);
        FAILED
    }))
}

fn run(command: Command, global: &Global) -> Result<u8, Failure> {
    // A run on files may need no threads. One on a folder does, and is quicker if this thread is among them.
    let has_folder = matches!(&command, Command::Check(args) if args.paths.iter().any(|path| Files::default().is_folder(&absolute(path))));
    if global.jobs.is_some() || has_folder {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(global.jobs.unwrap_or(0).into()).use_current_thread();
        pool.build_global().map_err(|error| Failure(format!("cannot start threads: {error}")))?;
    }
    let print = |text: &[u8]| global.results(|_, out| out.write_all(text)).map(|()| CLEAN);
    match command {
        Command::Check(args) => check::check(args, global),
        Command::Inventory(args) => inventory::run(args, global),
        Command::Diff(args) => diff::run(args, global),
        Command::Place(args) => simulate::place(args, global),
        Command::Evict(args) => simulate::evict(args, global),
        Command::DescribeChart(args) => describe::run(args, global),
        Command::Rules { format } => global.results(|_, out| rule_pages::list(format, out)).map(|()| CLEAN),
        Command::Explain { rule } => print(rule_pages::text(rule).as_bytes()),
        Command::Schema => print(Config::schema().as_bytes()),
        Command::Lsp { surroundings, rules, .. } => {
            let code = crate::lsp::serve(requests::flags(surroundings, rules));
            cleanup::before_exit();
            Ok(code)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "taintlint", &mut script);
            print(&script)
        }
    }
}
