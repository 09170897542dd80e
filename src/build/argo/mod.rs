//! Argo CD: Applications and ApplicationSets.

mod application;
mod application_set;

pub(crate) use application::Application;
pub(crate) use application_set::applications;
