//! A study of language models that predict a program's paths.

mod folder;
mod records;

pub use folder::{Folder, FolderError};
pub use records::{Collection, Dataset, Deepest, Input, LeftOut, MostConstrained, Prediction, Program};
