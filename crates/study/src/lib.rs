//! A study of language models that predict a program's paths.

mod answer;
mod chat;
mod condition;
mod folder;
mod input_line;
mod judge;
mod path;
mod records;
mod reference;
mod scalars;
mod score;
mod source;
mod split;
mod tables;
mod tokens;
mod views;

pub use answer::Answer;
pub use chat::Chat;
pub use folder::{Folder, FolderError};
pub use judge::{Judge, JudgeError};
pub use records::{Collection, Dataset, Deepest, Input, LeftOut, MostConstrained, Prediction, Program};
pub use reference::Reference;
pub use score::{Score, Verdict};
pub use source::Source;
pub use split::Split;
pub use tables::{Contender, ContenderKind, Entry, Tables};
pub use views::View;
