//! Finds the bytes of classes, and keeps those that were asked for, so that a run's folder needs no JDK.

mod names;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use memmap2::Mmap;
use serde::{Deserialize, Serialize};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub use self::names::hash_of_name;
use crate::build::listed;
use crate::{Built, Error, modules};

const FORMAT: u32 = 1;
const NOTES: &str = "everypath.json";
const STORED: &str = "the stored program";
const MOST_BYTES_OF_A_CLASS: u64 = 64 << 20;

/// Classes with these names may be in a module other than `java.base`.
const OF_THE_JDK: [&str; 7] = ["java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/"];
const USUAL_SOURCE_ROOTS: [&str; 4] = ["", "src/main/java", "src/test/java", "src"];

type Archive = ZipArchive<Cursor<Bytes>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Everypath,
    Jdk,
    User,
}

pub struct Found {
    pub bytes: Vec<u8>,
    pub owner: Owner,
    /// For messages.
    pub place: String,
}

/// All else that lowering depends on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Notes {
    format: u32,
    pub jdk_version: u16,
    /// Where the relative paths of sources start.
    pub directory: String,
    pub searched: Vec<String>,
    /// By a name such as `org/x/A.java`, where the source was found.
    sources: BTreeMap<String, String>,
}

pub struct ClassPath {
    pub notes: Notes,
    places: Vec<Place>,
    /// The JDK's other modules, which few programs need.
    unopened: Vec<PathBuf>,
    /// `None` for a stored program.
    sources: Option<Vec<PathBuf>>,
    kept: ZipWriter<Cursor<Vec<u8>>>,
}

#[derive(Clone)]
struct Place {
    owner: Owner,
    path: PathBuf,
    archive: Option<Archive>,
    prefix: &'static str,
}

impl Owner {
    fn prefix(self) -> &'static str {
        match self {
            Self::Everypath => "everypath/",
            Self::Jdk => "jdk/",
            Self::User => "user/",
        }
    }
}

impl ClassPath {
    pub fn new(built: &Built) -> Result<Self, Error> {
        let modules = modules::folder(&built.jdk)?;
        let base = modules.join(modules::BASE);
        let mut places = vec![Place::new(Owner::Everypath, &built.runtime)?, Place::new(Owner::Jdk, &base)?];
        for path in &built.class_path {
            places.push(Place::new(Owner::User, path)?);
        }
        let mut unopened = listed(&modules)?;
        unopened.retain(|module| {
            *module != base && module.extension().is_some_and(|extension| extension == "jmod")
        });
        let notes = Notes {
            format: FORMAT,
            jdk_version: built.jdk.version,
            directory: std::env::current_dir().unwrap_or_default().display().to_string(),
            searched: built.searched.clone(),
            sources: BTreeMap::new(),
        };
        Ok(Self {
            notes,
            places,
            unopened,
            sources: Some(built.sources.clone()),
            kept: ZipWriter::new(Cursor::default()),
        })
    }

    pub fn of_stored(bytes: &[u8]) -> Result<Self, Error> {
        let mut stored = Archive::new(Cursor::new(Bytes::copy_from_slice(bytes)))
            .map_err(|error| Error::damaged(STORED, error))?;
        let text =
            read(&mut stored, NOTES).map_err(|error| Error::damaged(STORED, error))?.unwrap_or_default();
        let notes: serde_json::Value =
            serde_json::from_slice(&text).map_err(|error| Error::damaged(STORED, error))?;
        if let Some(format) = notes["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(Error::NewerFormat(format as u32));
        }
        let notes = serde_json::from_value(notes).map_err(|error| Error::damaged(STORED, error))?;
        let place = |owner: Owner| Place {
            owner,
            path: STORED.into(),
            archive: Some(stored.clone()),
            prefix: owner.prefix(),
        };
        let places = [Owner::Everypath, Owner::Jdk, Owner::User].map(place).into();
        Ok(Self {
            notes,
            places,
            unopened: Vec::new(),
            sources: None,
            kept: ZipWriter::new(Cursor::default()),
        })
    }

    /// One that has kept nothing yet.
    pub fn fresh_copy(&self) -> Self {
        Self {
            notes: self.notes.clone(),
            places: self.places.clone(),
            unopened: self.unopened.clone(),
            sources: self.sources.clone(),
            kept: ZipWriter::new(Cursor::default()),
        }
    }

    /// Each name may be asked for once.
    pub fn find(&mut self, class: &str) -> Result<Option<Found>, Error> {
        let found = self.find_in(class, self.places.len())?;
        if found.is_some()
            || self.unopened.is_empty()
            || !OF_THE_JDK.iter().any(|prefix| class.starts_with(prefix))
        {
            return Ok(found);
        }
        for module in std::mem::take(&mut self.unopened) {
            self.places.push(Place::new(Owner::Jdk, &module)?);
        }
        self.find(class)
    }

    /// Looks only among everypath's own classes.
    pub fn find_own(&mut self, class: &str) -> Result<Option<Found>, Error> {
        self.find_in(class, 1)
    }

    fn find_in(&mut self, class: &str, places: usize) -> Result<Option<Found>, Error> {
        for Place { owner, path, archive, prefix } in &mut self.places[..places] {
            let (file, kept_name) =
                (format!("{prefix}{class}.class"), format!("{}{class}.class", owner.prefix()));
            let (bytes, place) = if let Some(archive) = archive {
                let place = || format!("{file} in {}", path.display());
                let Some(bytes) = read(archive, &file).map_err(|error| Error::damaged(place(), error))?
                else {
                    continue;
                };
                let entry =
                    archive.by_name(&file).and_then(|entry| self.kept.raw_copy_file_rename(entry, kept_name));
                entry.map_err(|error| Error::damaged(place(), error))?;
                (bytes, place())
            } else {
                let path = path.join(file);
                if !path.is_file() {
                    continue;
                }
                let bytes = fs::read(&path).map_err(Error::unreadable(&path))?;
                keep(&mut self.kept, &kept_name, &bytes)
                    .map_err(|error| Error::damaged(path.display(), error))?;
                (bytes, path.display().to_string())
            };
            return Ok(Some(Found { bytes, owner: *owner, place }));
        }
        Ok(None)
    }

    /// The path of the user's source with a name such as `org/x/A.java`, or that name.
    pub fn source(&mut self, name: &str) -> String {
        if let Some(given) = &self.sources {
            let ending_in = |end: &Path| given.iter().find(|path| path.ends_with(end)).cloned();
            let usual = || {
                USUAL_SOURCE_ROOTS.iter().map(|root| Path::new(root).join(name)).find(|path| path.is_file())
            };
            let found = ending_in(name.as_ref())
                .or_else(|| ending_in(Path::new(name).file_name()?.as_ref()))
                .or_else(usual);
            self.notes.sources.extend(found.map(|path| (name.into(), path.display().to_string())));
        }
        self.notes.sources.get(name).map_or(name, String::as_str).into()
    }

    pub fn into_stored(mut self) -> Vec<u8> {
        let notes = serde_json::to_vec_pretty(&self.notes).expect("they are plain data");
        keep(&mut self.kept, NOTES, &notes)
            .and_then(|()| self.kept.finish())
            .expect("a vector takes any bytes")
            .into_inner()
    }
}

impl Place {
    fn new(owner: Owner, path: &Path) -> Result<Self, Error> {
        let archive = (!path.is_dir()).then(|| open(path)).transpose()?;
        Ok(Self {
            owner,
            path: path.into(),
            archive,
            prefix: if owner == Owner::Jdk { "classes/" } else { "" },
        })
    }
}

pub fn open(path: &Path) -> Result<Archive, Error> {
    let file = File::open(path).map_err(Error::unreadable(path))?;
    // Reading the index of a large archive from a file takes a seek for each entry.
    // SAFETY: The bytes are only parsed, with every bound checked, and build tools replace a jar as a whole.
    let mapped = unsafe { Mmap::map(&file) }.map_err(Error::unreadable(path))?;
    Archive::new(Cursor::new(Bytes::from_owner(mapped)))
        .map_err(|error| Error::damaged(path.display(), error))
}

pub fn main_class(jar: &Path) -> Result<Option<String>, Error> {
    Ok(manifest_value(jar, "Main-Class:")?.map(|name| name.replace('.', "/")))
}

fn manifest_value(jar: &Path, key: &str) -> Result<Option<String>, Error> {
    let manifest = read(&mut open(jar)?, "META-INF/MANIFEST.MF")
        .map_err(|error| Error::damaged(jar.display(), error))?;
    // A long value goes on after a line break and a space.
    let manifest =
        String::from_utf8_lossy(&manifest.unwrap_or_default()).replace('\r', "").replace("\n ", "");
    Ok(manifest.lines().find_map(|line| line.strip_prefix(key)).map(|value| value.trim().into()))
}

fn read(archive: &mut Archive, name: &str) -> Result<Option<Vec<u8>>, ZipError> {
    let Some(index) = archive.index_for_name(name) else { return Ok(None) };
    let mut bytes = Vec::new();
    if archive.by_index(index)?.take(MOST_BYTES_OF_A_CLASS).read_to_end(&mut bytes)? as u64
        == MOST_BYTES_OF_A_CLASS
    {
        return Err(io::Error::other("it unpacks to 64 MiB or more").into());
    }
    Ok(Some(bytes))
}

fn keep(kept: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, bytes: &[u8]) -> Result<(), ZipError> {
    kept.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
    Ok(kept.write_all(bytes)?)
}
