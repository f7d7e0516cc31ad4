//! The folder that a run writes into.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use everypath_artifacts::{RunDescription, Summary, file_names};
use rustix::fs::{AtFlags, FlockOperation, Mode, OFlags};

const NUMBERED_PREFIX: &str = "everypath-out-";
const LINK_TO_LAST: &str = "everypath-last";
/// Room for the shortened summary of a run with some hundreds of bugs.
const SUMMARY_RESERVE: usize = 64 << 10;

pub struct OutFolder {
    path: PathBuf,
    handle: OwnedFd,
}

impl OutFolder {
    pub fn claim(requested: Option<&Path>) -> Result<Self> {
        let path = match requested {
            Some(path) if path.exists() && !path.is_dir() => {
                bail!("--out {} is a file; name a new or empty folder", path.display())
            }
            Some(path) => {
                fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
                path.to_owned()
            }
            None => make_numbered().context("cannot make a folder for results here; name one with --out")?,
        };
        let Some(folder) = Self::locked(&path, FlockOperation::NonBlockingLockExclusive)? else {
            bail!("another run is writing to {}; name another folder with --out", path.display());
        };
        remove_earlier_run(&path)?;
        Ok(folder)
    }

    /// Many can read a folder at once, unless one writes.
    pub fn existing(path: &Path, will_write: bool) -> Result<Self> {
        let lock = if will_write {
            FlockOperation::NonBlockingLockExclusive
        } else {
            FlockOperation::NonBlockingLockShared
        };
        Self::locked(path, lock)?.with_context(|| {
            format!("another everypath is using {}; wait for it, or stop it", path.display())
        })
    }

    /// `None` if another process has the lock.
    fn locked(path: &Path, lock: FlockOperation) -> Result<Option<Self>> {
        let handle = rustix::fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())
            .with_context(|| format!("cannot open {}", path.display()))?;
        let is_taken = rustix::fs::flock(&handle, lock) == Err(rustix::io::Errno::WOULDBLOCK);
        Ok((!is_taken).then(|| Self { path: path.into(), handle }))
    }

    /// The two share one lock.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { path: self.path.clone(), handle: self.handle.try_clone()? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn create(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.handle, name, flags, Mode::from_raw_mode(0o666))?.into())
    }

    /// Opens a file that exists, for writing.
    pub fn reopen(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.handle, name, flags, Mode::empty())?.into())
    }

    pub fn rename(&self, old: &str, new: &str) -> io::Result<()> {
        Ok(rustix::fs::renameat(&self.handle, old, &self.handle, new)?)
    }

    /// The file need not exist.
    pub fn remove(&self, name: &str) -> Result<()> {
        match rustix::fs::unlinkat(&self.handle, name, AtFlags::empty()) {
            Err(rustix::io::Errno::NOENT) => Ok(()),
            removed => removed.with_context(|| format!("cannot remove {}", self.path.join(name).display())),
        }
    }

    pub fn make_folder(&self, name: &str) -> Result<()> {
        rustix::fs::mkdirat(&self.handle, name, Mode::from_raw_mode(0o777))
            .with_context(|| self.cannot_write(name))
    }

    /// Writes a whole file, or none.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        let written = self.create(name).and_then(|mut file| {
            file.write_all(content).inspect_err(|_| {
                rustix::fs::unlinkat(&self.handle, name, AtFlags::empty()).ok();
            })
        });
        written.with_context(|| self.cannot_write(name))
    }

    pub fn cannot_write(&self, name: &str) -> String {
        format!("cannot write {}", self.path.join(name).display())
    }

    /// Writes the summary of an unfinished run, padded so that a full disk has room for the final one.
    pub fn reserve_summary(&self) -> Result<SummaryFile> {
        let mut text = Summary::default().to_bytes();
        text.resize(SUMMARY_RESERVE, b' ');
        let file =
            self.create(file_names::SUMMARY).and_then(|file| file.write_all_at(&text, 0).map(|()| file));
        Ok(SummaryFile(file.with_context(|| self.cannot_write(file_names::SUMMARY))?))
    }
}

pub struct SummaryFile(File);

impl SummaryFile {
    pub fn write(&self, summary: &Summary) -> io::Result<()> {
        let replace = |summary: &Summary| {
            let text = summary.to_bytes();
            self.0.write_all_at(&text, 0)?;
            self.0.set_len(text.len() as u64)
        };
        replace(summary).or_else(|_| replace(&summary.shortened()))
    }
}

fn make_numbered() -> io::Result<PathBuf> {
    let number_of = |entry: io::Result<fs::DirEntry>| {
        entry.ok()?.file_name().to_str()?.strip_prefix(NUMBERED_PREFIX)?.parse::<u32>().ok()
    };
    let mut number = fs::read_dir(".")?.filter_map(number_of).max().map_or(0, |last| u64::from(last) + 1);
    loop {
        let path = PathBuf::from(format!("{NUMBERED_PREFIX}{number}"));
        match fs::create_dir(&path) {
            Ok(()) => {
                // The link is a convenience: some file systems have none, and a real file of its name stays.
                if Path::new(LINK_TO_LAST).is_symlink() {
                    fs::remove_file(LINK_TO_LAST).ok();
                }
                std::os::unix::fs::symlink(&path, LINK_TO_LAST).ok();
                return Ok(path);
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}

/// Empties the folder if all that it holds is an earlier run, or the runs of several proofs.
fn remove_earlier_run(folder: &Path) -> Result<()> {
    let summary = folder.join(file_names::SUMMARY);
    let is_overview = !holds_a_run(folder)
        && summary.is_file()
        && fs::read(&summary).is_ok_and(|text| Summary::parse(&text).is_ok());
    let mut paths = Vec::new();
    let page = Some(folder.join(file_names::PAGE)).filter(|page| page.is_file());
    let mut inner: Vec<_> = list(folder)?.iter().map(fs::DirEntry::path).collect();
    inner.retain(|path| *path != summary && Some(path) != page.as_ref());
    if is_overview && inner.iter().all(|path| !path.is_symlink() && holds_a_run(path)) {
        for run in inner {
            paths.extend(files_of_run(&run)?.into_iter().chain([run]));
        }
        paths.extend(page.into_iter().chain([summary]));
    } else {
        paths = files_of_run(folder)?;
    }
    paths.iter().try_for_each(|path| {
        let removed = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        removed.with_context(|| format!("cannot remove {}", path.display()))
    })
}

fn list(folder: &Path) -> Result<Vec<fs::DirEntry>> {
    fs::read_dir(folder)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot read {}", folder.display()))
}

fn holds_a_run(folder: &Path) -> bool {
    let description = folder.join(file_names::DESCRIPTION);
    description.is_file() && fs::read(&description).is_ok_and(|text| RunDescription::is_one(&text))
}

/// All that the folder holds, in an order in which it can be removed. It is an error if a run did not write it.
fn files_of_run(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut entries, corpus) = (list(folder)?, folder.join(file_names::CORPUS));
    let (description, holds_a_run) = (folder.join(file_names::DESCRIPTION), holds_a_run(folder));
    let has_corpus = holds_a_run && corpus.is_dir() && !corpus.is_symlink();
    if has_corpus {
        entries.retain(|entry| entry.path() != corpus);
        entries.extend(list(&corpus)?);
    }
    let is_ours = |entry: &fs::DirEntry| {
        let is_known = if entry.path().starts_with(&corpus) && has_corpus {
            file_names::is_raw_test
        } else {
            file_names::is_written_by_a_run
        };
        holds_a_run
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && entry.file_name().to_str().is_some_and(is_known)
    };
    if let Some(other) = entries.iter().find(|entry| !is_ours(entry)) {
        bail!(
            "{} holds {:?}, which everypath did not write; name a new or empty folder with --out",
            folder.display(),
            other.path().strip_prefix(folder)?
        );
    }
    // The description goes last, so that a half-emptied folder is still known as ours.
    let mut paths: Vec<_> = entries.iter().map(fs::DirEntry::path).collect();
    paths.extend(has_corpus.then_some(corpus));
    paths.sort_by_key(|path| *path == description);
    Ok(paths)
}

/// A folder that was claimed early, to write a harness into, and that waits for its run.
pub struct HeldFolder(Mutex<Option<OutFolder>>);

impl HeldFolder {
    pub fn new(folder: OutFolder) -> Self {
        Self(Mutex::new(Some(folder)))
    }

    pub fn take(&self) -> Result<OutFolder> {
        self.0.lock().ok().and_then(|mut folder| folder.take()).context("the folder for results is taken")
    }
}
