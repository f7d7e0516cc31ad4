//! The JDK's class library, as a zip file for each module.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::build::{list_classes, listed};
use crate::{Error, Jdk};

pub const BASE: &str = "java.base.jmod";

/// The folder that has them. Many builds of newer JDKs leave it out, and it is then made once from their image.
pub fn folder(jdk: &Jdk) -> Result<PathBuf, Error> {
    let (own, image) = (jdk.home.join("jmods"), jdk.home.join("lib/modules"));
    if own.join(BASE).exists() {
        return Ok(own);
    }
    let metadata = fs::metadata(&image).map_err(Error::unreadable(&image))?;
    let made = everypath_cache::path("java-modules", (&image, metadata.len(), metadata.modified().ok()));
    if !made.is_dir() {
        everypath_cache::publish_made(&made, |draft| unpack(jdk, &image, draft))?;
    }
    Ok(made)
}

fn unpack(jdk: &Jdk, image: &Path, out: &Path) -> Result<(), Error> {
    let (program, scratch) = (jdk.home.join("bin/jimage"), tempfile::tempdir().map_err(Error::Scratch)?);
    let mut jimage = Command::new(&program);
    jimage.args(["extract", "--include", r"regex:.*\.class", "--dir"]).arg(scratch.path()).arg(image);
    let output =
        jimage.stdin(Stdio::null()).output().map_err(|reason| Error::CannotRun { program, reason })?;
    if !output.status.success() {
        return Err(Error::damaged(image.display(), String::from_utf8_lossy(&output.stdout).trim()));
    }
    for module in listed(scratch.path())? {
        let mut classes = Vec::new();
        list_classes(&module, "", &mut classes)?;
        let path = out.join(format!("{}.jmod", module.file_name().unwrap_or_default().display()));
        pack(&module, &classes, &path).map_err(|reason| everypath_cache::Error { path, reason })?;
    }
    Ok(())
}

fn pack(module: &Path, classes: &[String], path: &Path) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    for class in classes {
        zip.start_file(
            format!("classes/{class}.class"),
            SimpleFileOptions::default().compression_level(Some(1)),
        )?;
        zip.write_all(&fs::read(module.join(format!("{class}.class")))?)?;
    }
    zip.finish()?.flush()
}
