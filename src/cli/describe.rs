//! `describe-chart`.

use std::path::Path;
use std::sync::Arc;

use super::args::{DescribeChart, Global};
use super::present::CLEAN;
use crate::build::helm::{ChartFolder, describe};
use crate::build::{RenderOptions, Renderer};
use crate::config::catalogue::KnownChart;
use crate::config::{Config, Flags, Settings};
use crate::kube::Features;
use crate::report;
use crate::source::{Failure, Files, absolute};

pub(super) fn run(args: DescribeChart, global: &Global) -> Result<u8, Failure> {
    let (options, features) = (
        RenderOptions { skips_schema: true, ..args.helm.options() },
        Features { version: args.kube_version, ..Features::default() },
    );
    let flags = Flags { features, api_versions: args.helm.api_versions, ..Flags::default() };
    let settings = Arc::new(Settings::new(Config::default(), Path::new(""), &flags));
    let files = &Files::default();
    let folder = ChartFolder::open(&absolute(&args.chart), files)?;
    let row = describe(&folder.path, Renderer { options: &options, files, settings: &settings })?;
    global
        .results(|_, out| report::chart_row::write(&KnownChart { from: args.from, add_on: args.add_on, ..row }, out))?;
    Ok(CLEAN)
}
