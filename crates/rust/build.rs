//! Embeds the sources of the SDK.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../sdk/rust");
    let mut files = Vec::new();
    for name in ["everypath-macros", "everypath-sdk", "everypath-kani"] {
        let folder = root.join(name).join("src");
        println!("cargo::rerun-if-changed={}", folder.display());
        collect(&folder, &mut files)?;
    }
    files.sort();
    let mut code = String::from("const FILES: &[(&str, &str)] = &[\n");
    for file in &files {
        writeln!(code, "    ({:?}, include_str!({file:?})),", file.strip_prefix(&root)?)?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("sdk_files.rs"), code + "];\n")?;
    Ok(())
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
