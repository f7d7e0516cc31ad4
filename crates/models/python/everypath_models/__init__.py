"""Fine-tunes and asks local language models for `everypath study`."""
