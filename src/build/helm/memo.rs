//! What Helm has answered already in this run.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use crate::source::lock;

type Answer = Result<String, String>;

/// Its clones share what it holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo(Arc<Mutex<HashMap<String, Arc<OnceLock<Answer>>>>>);

impl Memo {
    /// Only the first to put a `question` has to `ask`. The others wait for its answer.
    pub(crate) fn answer(&self, question: String, ask: impl FnOnce() -> Answer) -> Answer {
        let slot = lock(&self.0).entry(question).or_default().clone();
        slot.get_or_init(ask).clone()
    }
}
