//! `inventory`.

use super::args::{self, Global, RuleChoice, Table};
use super::present::{self, CLEAN};
use super::requests;
use crate::commands::inventory::Inventory;
use crate::report;
use crate::source::Failure;

pub(super) fn run(args: args::Inventory, global: &Global) -> Result<u8, Failure> {
    let workspace = &requests::workspace(
        args.rendering.over(requests::flags(args.surroundings, RuleChoice::default())),
        false,
        global,
    );
    let request = requests::request(args.paths, args.files, &args.rendering, workspace, global)?;
    workspace.configurations.of_path(&request.paths[0])?;
    let (snapshot, selection) = workspace.load(&request, &global.progress());
    global.spare_inputs(workspace)?;
    let inventory = Inventory::with_others(&snapshot, &selection);
    let outcome = inventory.outcome();
    global.results(|screen, out| match args.format {
        Table::Human => report::inventory::text(&inventory, &outcome, screen, out),
        Table::Json => report::inventory::json(&inventory, &outcome, out),
    })?;
    Ok(present::conclude(outcome, CLEAN, global))
}
