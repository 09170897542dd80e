//! The platform that a workspace shows near each of its files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use super::region::{Roots, is_test_data};
use crate::kube::ControlPlane;

/// For each folder, the strongest sign in it or below it. Those in a sample stay within that.
#[derive(Debug, Default)]
pub(crate) struct PlatformSigns(HashMap<OsString, ControlPlane>);

impl PlatformSigns {
    pub(crate) fn new<'p>(signs: impl Iterator<Item = (&'p Path, ControlPlane)>, roots: &Roots) -> Self {
        let mut by_folder = HashMap::<OsString, _>::new();
        for (file, sign) in signs {
            if by_folder.get(file.parent().unwrap_or(file).as_os_str()) >= Some(&sign) {
                continue;
            }
            let region = roots.region_of(file);
            for folder in file.ancestors().skip(1).take_while(|above| above.starts_with(&region)) {
                let strongest = by_folder.entry(folder.into()).or_insert(sign);
                *strongest = sign.max(*strongest);
            }
        }
        Self(by_folder)
    }

    /// The sign in the closest folder that encloses both it and `file`. Test data is for no platform but its own.
    pub(super) fn nearest(&self, file: &Path) -> Option<ControlPlane> {
        let last = file.ancestors().find(|above| self.0.contains_key(above.as_os_str()) || is_test_data(above))?;
        self.0.get(last.as_os_str()).copied()
    }
}
