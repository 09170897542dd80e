//! What an editor needs: a workspace that follows its buffers, and what is written at a position.

mod live;
mod lookup;

pub(crate) use live::{LiveSnapshot, LiveWorkspace, rendered_findings};
pub(crate) use lookup::Mention;
