//! The SDK's sources are embedded here, and compiled once for each toolchain.

use std::fs;
use std::path::PathBuf;

use crate::toolchain::{Toolchain, digest, joined, locked, succeed};
use crate::{Error, Request, toolchain};

include!(concat!(env!("OUT_DIR"), "/sdk_files.rs"));

/// Each has its folder, its crate's name and its file, and uses those before it.
const CRATES: [[&str; 3]; 3] = [
    ["everypath-macros", "everypath_macros", "libeverypath_macros.so"],
    ["everypath-sdk", "everypath_sdk", "libeverypath_sdk.rlib"],
    ["everypath-kani", "kani", "libkani.rlib"],
];

/// The three crates as Cargo packages that belong to no workspace: each file's name and text.
pub fn sdk_packages() -> Vec<(String, String)> {
    let manifest = |(index, [folder, name, _]): (usize, [&str; 3])| {
        let (version, license) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
        let mut text = format!(
            "[package]\nname = \"{folder}\"\nversion = \"{version}\"\nedition = \"2024\"\nlicense = \"{license}\"\n\
             publish = false\n\n[lib]\nname = \"{name}\"\nproc-macro = {}\ntest = false\ndoctest = false\n\n\
             [lints.rust]\nunexpected_cfgs = {{ level = \"warn\", check-cfg = [\"cfg(everypath)\"] }}\n\n[dependencies]\n",
            index == 0
        );
        text.extend(
            CRATES[..index].iter().map(|[used, ..]| format!("{used} = {{ path = \"../{used}\" }}\n")),
        );
        (format!("{folder}/{}", crate::MANIFEST), text)
    };
    let sources = FILES.iter().map(|&(name, text)| (name.into(), text.into()));
    sources.chain(CRATES.into_iter().enumerate().map(manifest)).collect()
}

pub struct Sdk {
    pub folder: PathBuf,
}

impl Sdk {
    pub fn build(toolchain: &Toolchain, request: &Request) -> Result<Self, Error> {
        let flags = toolchain::code_flags(&Request { optimization: None, ..request.clone() });
        let folder = request.cache.join(format!("rust-sdk-{}", digest((FILES, &toolchain.version, &flags))));
        let (_lock, done) = (locked(&folder)?, folder.join("done"));
        if done.exists() {
            return Ok(Self { folder });
        }
        for (name, text) in FILES {
            let path = folder.join(name);
            let write =
                || fs::create_dir_all(path.parent().unwrap_or(&folder)).and_then(|()| fs::write(&path, text));
            write().map_err(Error::at(&path))?;
        }
        for (index, [source, name, _]) in CRATES.into_iter().enumerate() {
            let mut command = toolchain.rustc();
            command.arg(folder.join(source).join("src/lib.rs")).args([
                "--edition=2024",
                "--crate-name",
                name,
            ]);
            command.arg("--out-dir").arg(&folder).arg(joined("-Ldependency=", &folder));
            match index {
                0 => command.args(["--crate-type=proc-macro", "--extern=proc_macro", "--cap-lints=allow"]),
                _ => command.args(["--crate-type=rlib", "-Cmetadata=embedded"]).args(&flags),
            };
            for [_, name, file] in &CRATES[..index] {
                command.arg(joined(&format!("--extern={name}="), folder.join(file)));
            }
            succeed(&mut command, "everypath's SDK, which needs Rust 1.88 or newer,")?;
        }
        fs::write(&done, "").map_err(Error::at(&done))?;
        Ok(Self { folder })
    }

    /// The flags that let a crate use it. A build that has a crate of one of its names keeps its own.
    pub fn flags(&self, is_taken: impl Fn(&str) -> bool) -> Vec<String> {
        let free = CRATES[1..].iter().filter(|[_, name, _]| !is_taken(name));
        let externs =
            free.map(|[_, name, file]| format!("--extern={name}={}", self.folder.join(file).display()));
        externs.chain([format!("-Ldependency={}", self.folder.display())]).collect()
    }
}
