//! `diff`.

use super::args::{Diff, Global};
use super::{present, requests};
use crate::commands::Simulation;
use crate::commands::diff::{self, Comparison};
use crate::report::Format;
use crate::source::Failure;

pub(super) fn run(args: Diff, global: &Global) -> Result<u8, Failure> {
    let workspace =
        &requests::workspace(args.rendering.over(requests::flags(args.surroundings, args.rules)), false, global);
    let paths = if args.paths.is_empty() && args.base.is_some() { vec![".".into()] } else { args.paths };
    let request = requests::request(paths, args.files, &args.rendering, workspace, global)?;
    let Comparison { outcome, new, selection } = match (&args.base, &request.paths[..]) {
        (Some(revision), _) => diff::with_base(revision, &request, workspace, &global.progress())?,
        (None, [old, new]) => diff::of_paths([old, new], &request, workspace, &global.progress())?,
        (None, _) => return Err(Failure("give two paths, OLD and NEW, or --base REV".into())),
    };
    global.spare_inputs(workspace)?;
    let stages =
        if args.reporting.format == Format::Html { Simulation::of_scope(&new, &selection).stages } else { Vec::new() };
    let code = present::findings(&outcome, &stages, None, &args.reporting, global)?;
    Ok(present::conclude(outcome, code, global))
}
