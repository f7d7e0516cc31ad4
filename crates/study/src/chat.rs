//! A line of a dataset, in the chat format that fine-tuning takes.

use serde::{Deserialize, Serialize};

const INSTRUCTIONS: &str = "Predict what symbolic execution finds in the C program. Answer in these lines:\n\
    files: the number of paths\n\
    constraints: the symbolic branches on the most constrained path\n\
    complexity: the conditions plus operations of its query\n\
    path: its condition in C, such as a[0] > n && n != 2\n\
    input: an input for it, such as a = {3, 1}; n = 1\n\
    More input lines may follow, for other paths.";

/// Hosted fine-tuning refuses any other key.
#[derive(Serialize, Deserialize)]
pub struct Chat {
    messages: [Message; 3],
}

#[derive(Serialize, Deserialize)]
struct Message {
    role: String,
    content: String,
}

impl Chat {
    pub fn new(prompt: String, answer: String) -> Self {
        let messages = [("system", INSTRUCTIONS.into()), ("user", prompt), ("assistant", answer)];
        Self { messages: messages.map(|(role, content)| Message { role: role.into(), content }) }
    }

    pub fn answer(&self) -> &str {
        &self.messages[2].content
    }

    /// What a `Prediction` for this line has as its `question`.
    pub fn question(&self) -> u32 {
        crc32fast::hash(&serde_json::to_vec(&self.messages[..2]).expect("messages are strings"))
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("messages are strings") + "\n"
    }

    pub fn parse_lines(file: &[u8]) -> serde_json::Result<Vec<Self>> {
        let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        serde_json::Deserializer::from_slice(file).into_iter().collect()
    }
}
