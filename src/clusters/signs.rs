//! The platform that a workspace shows near each of its files.

use std::ffi::OsString;
use std::path::Path;

use foldhash::HashMap;

use super::region::{Roots, test_data_around};
use crate::kube::ControlPlane;

/// For each folder, the strongest sign in it or below it. Those in a sample stay within that.
#[derive(Debug, Default)]
pub(crate) struct PlatformSigns(HashMap<OsString, ControlPlane>);

impl PlatformSigns {
    pub(crate) fn new<'p>(signs: impl Iterator<Item = (&'p Path, ControlPlane)>, roots: &Roots) -> Self {
        let mut by_folder = HashMap::<OsString, _>::default();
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
    /// A repository without any takes the strongest in its scope.
    pub(super) fn nearest(&self, file: &Path, roots: &Roots) -> Option<ControlPlane> {
        let (root, sign_of) = (roots.split(file).0, |folder: &Path| self.0.get(folder.as_os_str()).copied());
        let mut around = file.ancestors().take_while(|above| above.as_os_str().len() >= root.as_os_str().len());
        let test_data = test_data_around(file).map(Path::as_os_str);
        match around.find(|above| sign_of(above).is_some() || Some(above.as_os_str()) == test_data) {
            Some(nearest) => sign_of(nearest),
            None => roots
                .0
                .iter()
                .filter(|(_, scope)| Some(*scope) == roots.0.get(root))
                .filter_map(|(other, _)| sign_of(other))
                .max(),
        }
    }
}
