//! From the user's files to a class path.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{Error, Jdk, class_path, classes, descriptor, runtime};

/// Its compiled classes last as long as it does.
pub struct Built {
    pub jdk: Jdk,
    /// A folder with everypath's own classes. Natively, it comes first on the class path.
    pub runtime: PathBuf,
    /// The compiled sources, the other files, and then what `--classpath` names.
    pub class_path: Vec<PathBuf>,
    pub warnings: String,
    /// The classes among the files, and those that jars name as their main ones.
    pub(crate) own_classes: Vec<String>,
    pub(crate) sources: Vec<PathBuf>,
    /// For messages.
    pub(crate) searched: Vec<String>,
    _scratch: TempDir,
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["java", "class", "jar"].iter().any(|known| extension == *known))
}

/// Each of `libraries` is a jar, a folder of classes, or a folder and `*` for the jars in it.
pub fn build(files: &[PathBuf], libraries: &[PathBuf]) -> Result<Built, Error> {
    let (jdk, scratch) = (Jdk::find()?, tempfile::tempdir().map_err(Error::Scratch)?);
    let (mut sources, mut class_path, mut own_classes) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("java") => sources.push(file.clone()),
            Some("class") => {
                let bytes = fs::read(file).map_err(Error::unreadable(file))?;
                let name = classes::name_in(&bytes, &file.display().to_string(), jdk.version)?;
                class_path.push(root_of(file, &name)?);
                own_classes.push(name);
            }
            Some("jar") => {
                own_classes.extend(class_path::main_class(file)?);
                class_path.push(file.clone());
            }
            _ => return Err(Error::NotJava(file.clone())),
        }
    }
    for library in libraries {
        class_path.extend(expanded(library)?);
    }
    class_path.dedup();
    let searched = sources.iter().chain(&class_path).map(|path| path.display().to_string()).collect();
    let (runtime, mut warnings) = (runtime::classes(&jdk)?, String::new());
    if !sources.is_empty() {
        // javac takes a damaged jar for a missing class.
        class_path
            .iter()
            .filter(|path| path.is_file())
            .try_for_each(|jar| class_path::open(jar).map(drop))?;
        let out = scratch.path().join("classes");
        fs::create_dir(&out).map_err(Error::Scratch)?;
        let visible = [std::slice::from_ref(&runtime), &class_path].concat();
        warnings = compile(&jdk, &sources, &visible, scratch.path(), &out)?;
        list_classes(&out, "", &mut own_classes)?;
        class_path.insert(0, out);
    }
    Ok(Built { jdk, runtime, class_path, warnings, own_classes, sources, searched, _scratch: scratch })
}

/// javac refuses a byte order mark and bytes that are not UTF-8, so it gets a copy of such a file.
fn compile(
    jdk: &Jdk,
    sources: &[PathBuf],
    class_path: &[PathBuf],
    scratch: &Path,
    out: &Path,
) -> Result<String, Error> {
    let mut given = sources.to_vec();
    for (index, path) in given.iter_mut().enumerate() {
        let bytes = fs::read(&path).map_err(Error::unreadable(&*path))?;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        if text.as_bytes() != bytes {
            let folder = scratch.join(index.to_string());
            *path = folder.join(path.file_name().unwrap_or_default());
            fs::create_dir(folder).and_then(|()| fs::write(&path, text)).map_err(Error::Scratch)?;
        }
    }
    let with_own_names = |said: String| {
        given.iter().zip(sources).fold(said, |said, (copy, source)| {
            said.replace(&*copy.to_string_lossy(), &source.to_string_lossy())
        })
    };
    match jdk.compile(&given, class_path, &[], out) {
        Err(Error::Compiler(said)) => Err(Error::Compiler(with_own_names(said))),
        compiled => compiled.map(with_own_names),
    }
}

fn root_of(file: &Path, class: &str) -> Result<PathBuf, Error> {
    let absolute = std::path::absolute(file).map_err(Error::unreadable(file))?;
    let root = absolute
        .ancestors()
        .nth(class.split('/').count())
        .filter(|_| absolute.ends_with(format!("{class}.class")));
    root.map(Into::into)
        .ok_or_else(|| Error::Misplaced { path: file.into(), class: descriptor::source_name(class) })
}

fn expanded(library: &Path) -> Result<Vec<PathBuf>, Error> {
    let Some(folder) = library.parent().filter(|_| library.ends_with("*")) else {
        return fs::metadata(library).map(|_| vec![library.into()]).map_err(Error::unreadable(library));
    };
    let mut jars = listed(&Path::new(".").join(folder))?;
    jars.retain(|path| path.extension().is_some_and(|extension| extension == "jar"));
    Ok(jars)
}

pub(crate) fn list_classes(folder: &Path, package: &str, classes: &mut Vec<String>) -> Result<(), Error> {
    for path in listed(folder)? {
        let name = format!("{package}{}", path.file_name().unwrap_or_default().display());
        match name.strip_suffix(".class") {
            Some(class) => classes.push(class.into()),
            None => list_classes(&path, &format!("{name}/"), classes)?,
        }
    }
    Ok(())
}

pub(crate) fn listed(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.map_err(Error::unreadable(folder))?;
    paths.sort();
    Ok(paths)
}
