//! A run's results as a page, and in the formats of other tools.
