//! A list of tolerations that takes the place of another.

use std::sync::Arc;

use crate::extract::Object;
use crate::kube::Toleration;

pub(crate) struct Replacement {
    /// The patch or the values that hold the new list.
    pub object: Arc<Object>,
    /// Its position in that object's lists.
    pub list: usize,
    pub old: Vec<Toleration>,
    /// Whose list the old one was, in words.
    pub whose: String,
    /// An object that gets the new list.
    pub rendered: Option<Arc<Object>>,
}
