//! Regression tests that need no everypath.
