//! Trains language models, and asks them.

mod endpoint;
mod local;
mod package;

pub use endpoint::{Endpoint, EndpointError, KEY_VARIABLE, Patience};
pub use local::{Event, Job, LocalError, Task, Worker};
pub use package::environment;
use serde::{Deserialize, Serialize};

/// One turn of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: String,
    pub content: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Answer {
    pub text: String,
    /// For this answer alone: without loading the model, failed tries or pauses.
    pub seconds: f64,
}
