//! The Python package that trains and asks local models.

use everypath_python::{Environment, EnvironmentError, Package};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../python/", $name)))),*] };
}

const PACKAGE: Package = Package {
    project: include_str!("../python/pyproject.toml"),
    files: embedded![
        "everypath_models/__init__.py",
        "everypath_models/__main__.py",
        "everypath_models/answering.py",
        "everypath_models/channel.py",
        "everypath_models/loading.py",
        "everypath_models/tokens.py",
        "everypath_models/training.py",
    ],
    dependencies: "PyTorch and its companions",
    secrets: &[crate::KEY_VARIABLE],
    without_python: "local models need Python 3.11 or newer; install python3, or use `study predict --endpoint`",
};

/// Calls `announce` before anything that takes long.
pub fn environment(announce: impl Fn(&str)) -> Result<Environment, EnvironmentError> {
    Environment::prepare(&PACKAGE, announce)
}
