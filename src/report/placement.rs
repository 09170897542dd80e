//! `taintlint place` in a terminal: a table where that fits, and else a list of the workloads that fare alike.

use std::io::{self, Write};

use super::{Screen, inline, padded, standing, width, workload_name};
use crate::clusters::Cluster;
use crate::commands::ClusterWorkloads;
use crate::commands::place::{PlacementRow, PlacementStatus};
use crate::kube::placement::Refusal;

pub(crate) fn write(stages: &[ClusterWorkloads], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    for (at, (cluster, rows)) in standing::in_use(stages).enumerate() {
        if stages.len() > 1 {
            let title = screen.wrap(&inline(&standing::title(cluster)), "");
            writeln!(out, "{}{}", if at == 0 { "" } else { "\n" }, screen.paint("1;4", &title))?;
        }
        match Table::of(&rows, cluster, screen.width) {
            Some(table) => table.write(screen, out)?,
            None => list(&rows, cluster, screen, out)?,
        }
    }
    Ok(())
}

/// A row for each workload and a column for each pool.
struct Table<'c> {
    /// Each cell with its style.
    lines: Vec<Vec<(&'static str, String)>>,
    widths: Vec<usize>,
    /// The reasons that the cells refer to by number.
    notes: Vec<Refusal<'c>>,
}

impl<'c> Table<'c> {
    /// `None` if it takes more `columns`.
    fn of(rows: &[PlacementRow<'c>], cluster: &Cluster, columns: usize) -> Option<Self> {
        let mut table = Self { lines: Vec::new(), widths: Vec::new(), notes: Vec::new() };
        let pools = cluster.nodes().pools.iter().map(|pool| inline(&standing::pool_name(pool, cluster.nodes())));
        let headings = ["WORKLOAD".into()].into_iter().chain(pools).chain(["FILE".into()]);
        table.add(headings.map(|heading| ("1", heading)).collect(), columns)?;
        for row in rows {
            let mark = if row.placement.assigned().is_guess { " (a guess)" } else { "" };
            let mut line = vec![("0", workload_name(row.placement.workload_ref()) + mark)];
            for fit in &row.fits {
                let color = if fit.fitting == 0 {
                    "31"
                } else if fit.fitting == fit.total {
                    "32"
                } else {
                    "33"
                };
                let note = fit.refusal.map(|refusal| format!(" [{}]", table.number_of(refusal))).unwrap_or_default();
                line.push((color, standing::answer(fit) + &note));
            }
            line.push(("2", inline(&row.placement.workload_ref().head().to_string())));
            table.add(line, columns)?;
        }
        Some(table)
    }

    fn add(&mut self, line: Vec<(&'static str, String)>, columns: usize) -> Option<()> {
        self.widths.resize(line.len(), 0);
        for (most, (_, text)) in self.widths.iter_mut().zip(&line) {
            *most = width(text).max(*most);
        }
        self.lines.push(line);
        (self.widths.iter().map(|own| own + 2).sum::<usize>() - 2 <= columns).then_some(())
    }

    fn number_of(&mut self, refusal: Refusal<'c>) -> usize {
        self.notes.iter().position(|note| *note == refusal).map_or_else(
            || {
                self.notes.push(refusal);
                self.notes.len()
            },
            |at| at + 1,
        )
    }

    fn write(&self, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
        for line in &self.lines {
            let Some(((style, file), others)) = line.split_last() else { continue };
            for ((style, text), columns) in others.iter().zip(&self.widths) {
                write!(out, "{}  ", screen.paint(style, &padded(text, *columns)))?;
            }
            writeln!(out, "{}", screen.paint(style, file))?;
        }
        for (reason, number) in self.notes.iter().zip(1..) {
            let note = screen.wrap(&format!("[{number}] {}", inline(&reason.to_string())), "");
            writeln!(out, "{}{note}", if number == 1 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

fn list(rows: &[PlacementRow], cluster: &Cluster, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    for (at, group) in standing::alike(rows).into_iter().enumerate() {
        let style = match group[0].status {
            _ if !group[0].is_problem() => "1",
            PlacementStatus::Stranded => "1;31",
            PlacementStatus::Gap => "1;33",
            PlacementStatus::Elsewhere | PlacementStatus::Placed => "1",
        };
        let account = standing::account(group[0], cluster);
        writeln!(
            out,
            "{}{}",
            if at == 0 { "" } else { "\n" },
            screen.paint(style, &screen.wrap(&inline(&account[0]), ""))
        )?;
        for reason in &account[1..] {
            writeln!(out, "{}", screen.paint("2", &screen.wrap(&inline(reason), "  ")))?;
        }
        standing::write_workloads(group.iter().map(|row| row.placement.workload_ref()), screen, out)?;
    }
    Ok(())
}
