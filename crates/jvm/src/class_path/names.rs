//! The names of all classes that a JVM could find, so that a program is told that one is missing only if it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{ClassPath, Owner, Place, STORED, keep, manifest_value, open, read};
use crate::Error;
use crate::build::listed;

const HASHES: &str = "hashes-of-names";

/// That of the `String` with its name, as in `java.util.Map$Entry`.
pub fn hash_of_name(class: &str) -> i32 {
    let units = class.replace('/', ".").encode_utf16().collect::<Vec<_>>();
    units.into_iter().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

impl ClassPath {
    /// One for each class, in order. It may be asked for once.
    pub fn hashes_of_names(&mut self) -> Result<Vec<i32>, Error> {
        if let (None, Some(Place { archive: Some(stored), .. })) = (&self.sources, self.places.first_mut()) {
            let bytes = read(stored, HASHES).map_err(|error| Error::damaged(STORED, error))?;
            let bytes = bytes.ok_or_else(|| Error::damaged(STORED, "it lacks the names of classes"))?;
            return Ok(bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect());
        }
        let (mut names, mut seen) = (BTreeSet::new(), BTreeSet::new());
        for path in self.places.iter().map(|place| &place.path).chain(&self.unopened) {
            add_names(path, "", &mut names, &mut seen)?;
        }
        let mut hashes: Vec<_> = names.iter().map(|name| hash_of_name(name)).collect();
        hashes.sort_unstable();
        let bytes: Vec<_> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        keep(&mut self.kept, HASHES, &bytes).map_err(|error| Error::damaged(STORED, error))?;
        Ok(hashes)
    }

    /// Those that are not nested, in order. A stored program has the ones that were loaded.
    pub fn classes_of_java_lang(&self) -> BTreeSet<String> {
        let places = self.places.iter().filter(|place| place.owner == Owner::Jdk);
        let names = places.flat_map(|place| {
            let files = place.archive.iter().flat_map(|archive| archive.file_names());
            files.filter_map(|file| file.strip_prefix(place.prefix)?.strip_suffix(".class"))
        });
        let is_wanted =
            |name: &&str| name.strip_prefix("java/lang/").is_some_and(|rest| !rest.contains(['/', '$', '-']));
        names.filter(is_wanted).map(String::from).collect()
    }
}

/// Takes an archive, or a folder with its package.
fn add_names(
    path: &Path,
    package: &str,
    names: &mut BTreeSet<String>,
    seen: &mut BTreeSet<(PathBuf, bool)>,
) -> Result<(), Error> {
    // Links and manifests may lead in a circle.
    if !path.canonicalize().is_ok_and(|real| seen.insert((real, package.is_empty()))) {
        return Ok(());
    }
    if path.is_dir() {
        for entry in listed(path)? {
            let name = format!("{package}{}", entry.file_name().unwrap_or_default().display());
            if entry.is_dir() && !name.contains('.') {
                add_names(&entry, &format!("{name}/"), names, seen)?;
            }
            names.extend(name.strip_suffix(".class").map(String::from));
        }
        return Ok(());
    }
    let is_module = path.extension().is_some_and(|extension| extension == "jmod");
    for class in open(path)?.file_names().filter_map(|file| file.strip_suffix(".class")) {
        let versioned = || Some(class.strip_prefix("META-INF/versions/")?.split_once('/')?.1);
        let name = if is_module { class.strip_prefix("classes/") } else { versioned() };
        names.insert(name.unwrap_or(class).into());
    }
    let further = if is_module { None } else { manifest_value(path, "Class-Path:")? };
    for other in further.unwrap_or_default().split_whitespace() {
        add_names(&path.with_file_name(other.strip_prefix("file:").unwrap_or(other)), "", names, seen)?;
    }
    Ok(())
}
