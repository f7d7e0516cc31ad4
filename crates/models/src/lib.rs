//! Trains language models, and asks them.
