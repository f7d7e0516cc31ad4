//! Copies the host's files that a program may see.

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_outcome::GivenFile;
use rustc_hash::FxHashMap;

const MOST_BYTES: u64 = 64 << 20;
const MOST_ENTRIES: usize = 100_000;
const STDIN_MODE: u32 = 0o100644;

#[derive(Default)]
pub struct Snapshot {
    files: Vec<GivenFile>,
    /// Each path that was copied, and whether it is a folder.
    known: FxHashMap<PathBuf, bool>,
    bytes: u64,
}

impl Snapshot {
    /// A pipe serves as well as a file.
    pub fn add_stdin(&mut self, file: &Path) -> Result<()> {
        let data = self.read(file).with_context(|| format!("cannot take --stdin {}", file.display()))?;
        self.files.push(GivenFile { path: Vec::new(), mode: STDIN_MODE, data });
        Ok(())
    }

    pub fn add_mount(&mut self, path: &Path) -> Result<()> {
        self.copy(path).with_context(|| format!("cannot take --mount {}", path.display()))
    }

    /// A link that is named is followed. The links inside a folder are kept as links.
    fn copy(&mut self, given: &Path) -> Result<()> {
        let path: PathBuf = given.components().filter(|part| *part != Component::CurDir).collect();
        let path = if path.as_os_str().is_empty() { ".".into() } else { path };
        if let Some(link) = path.ancestors().skip(1).find(|above| self.known.get(*above) == Some(&false)) {
            bail!("it leads through the mounted link {}; mount the link's target", link.display());
        }
        // All is listed before anything is read, so that a mount that is too large is refused at once.
        for (path, metadata) in self.list(path, fs::metadata(given)?)? {
            let data = match metadata.file_type() {
                kind if kind.is_dir() => Vec::new(),
                kind if kind.is_symlink() => fs::read_link(&path)?.into_os_string().into_vec(),
                _ => self.read(&path).with_context(|| cannot_read(&path))?,
            };
            self.files.push(GivenFile {
                path: path.as_os_str().as_bytes().into(),
                mode: metadata.mode(),
                data,
            });
        }
        Ok(())
    }

    pub fn has(&self, path: &str) -> bool {
        self.known.contains_key(Path::new(path))
    }

    pub fn into_files(self) -> Vec<GivenFile> {
        self.files
    }

    /// What is at `top` or below it and was not copied yet, parents first.
    fn list(&mut self, top: PathBuf, metadata: Metadata) -> Result<Vec<(PathBuf, Metadata)>> {
        let (mut waiting, mut listed, mut bytes) = (vec![(top, metadata)], Vec::new(), self.bytes);
        while let Some((path, metadata)) = waiting.pop() {
            if self.known.contains_key(&path) {
                continue;
            }
            self.known.insert(path.clone(), metadata.is_dir());
            if metadata.is_dir() {
                let first = waiting.len();
                for entry in fs::read_dir(&path).with_context(|| cannot_read(&path))? {
                    let entry = entry.with_context(|| cannot_read(&path))?;
                    let inner = if path == Path::new(".") { entry.file_name().into() } else { entry.path() };
                    waiting.push((inner, entry.metadata().with_context(|| cannot_read(&entry.path()))?));
                    if self.known.len() + waiting.len() > MOST_ENTRIES {
                        bail!("the mounts have over 100,000 entries; mount only what the program needs");
                    }
                }
                waiting[first..].sort_by(|a, b| b.0.cmp(&a.0));
            } else if metadata.is_file() {
                bytes += metadata.len();
                check_size(bytes)?;
            } else if !metadata.is_symlink() {
                bail!(
                    "{} is a device, pipe or socket; only files, folders and links can be copied",
                    path.display()
                );
            }
            listed.push((path, metadata));
        }
        Ok(listed)
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let mut data = Vec::new();
        self.bytes += File::open(path)?.take(MOST_BYTES + 1 - self.bytes).read_to_end(&mut data)? as u64;
        check_size(self.bytes)?;
        Ok(data)
    }
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MOST_BYTES {
        bail!("the given files hold over {} MiB; give only what the program needs", MOST_BYTES >> 20);
    }
    Ok(())
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
