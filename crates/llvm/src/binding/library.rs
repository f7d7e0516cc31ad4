//! Finds and loads libLLVM, once for the process.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs};

use libloading::Library;

use crate::Error;

const OLDEST_VERSION: u32 = 18;
/// This version's C API has no way to tell the names and types of local variables.
const VERSION_WITHOUT_LOCALS: u32 = 21;

static OPEN: OnceLock<(Library, u32)> = OnceLock::new();

/// Which of the libraries that are new enough to prefer.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Quickest,
    /// What a newer one writes, the compiler that made the input could not build natively.
    SameVersion,
}

/// Opens a library of major version `wanted` or newer, or else the newest, and returns its version.
pub fn open_library(wanted: u32, fit: Fit) -> Result<u32, Error> {
    // Two copies of LLVM in one process would clash over their global state.
    static OPENING: Mutex<()> = Mutex::new(());
    let _alone = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, version)) = OPEN.get() {
        return Ok(*version);
    }
    let opened = match env::var_os("EVERYPATH_LIBLLVM").filter(|path| !path.is_empty()) {
        Some(path) => open(Path::new(&path))?,
        None => search(wanted, fit)?,
    };
    Ok(OPEN.get_or_init(|| opened).1)
}

/// The major version of the open library.
pub fn library_version() -> u32 {
    opened().1
}

/// What the user loses by the choice of library, ready to print.
pub fn library_warning() -> &'static str {
    match library_version() {
        VERSION_WITHOUT_LOCALS => {
            "warning: libLLVM 21 hides the names and types of local variables, so reports will lack them; \
             set EVERYPATH_LIBLLVM to another version\n"
        }
        _ => "",
    }
}

/// Whether the open library has a function that only some versions have.
pub(super) fn has_function(name: &str) -> bool {
    // SAFETY: the address is never used.
    unsafe { opened().0.get::<*const ()>(name.as_bytes()) }.is_ok()
}

/// `Signature` must be the type of the function.
pub(super) fn function<Signature: Copy>(name: &str) -> Signature {
    // SAFETY: the caller names the type, and the library is never unloaded.
    match unsafe { opened().0.get::<Signature>(name.as_bytes()) } {
        Ok(function) => *function,
        Err(_) => super::guard::abandon(format!("libLLVM {} has no function {name}", library_version())),
    }
}

fn opened() -> &'static (Library, u32) {
    OPEN.get().expect("libLLVM is opened before it is used")
}

fn open(path: &Path) -> Result<(Library, u32), Error> {
    let unusable = |reason: String| Error::UnusableLibrary { path: path.into(), reason };
    // SAFETY: libLLVM's initialisers only set up its own state.
    let library = unsafe { Library::new(path) }.map_err(|error| unusable(error.to_string()))?;
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: this is the signature of `LLVMGetVersion`, which writes to its three arguments.
    unsafe {
        if let Ok(get) = library.get::<unsafe extern "C" fn(&mut u32, &mut u32, &mut u32)>(b"LLVMGetVersion")
        {
            get(&mut major, &mut minor, &mut patch);
        }
    }
    if major < OLDEST_VERSION {
        return Err(unusable("it is too old, or it is not libLLVM".into()));
    }
    Ok((library, major))
}

fn search(wanted: u32, fit: Fit) -> Result<(Library, u32), Error> {
    // Rust's builds of LLVM load several times faster than those of distributions.
    let mut candidates = libraries_in(rustup_folders());
    let is_suitable = |version: u32| version >= wanted && version != VERSION_WITHOUT_LOCALS;
    let is_best = |version: u32| is_suitable(version) && (fit == Fit::Quickest || version == wanted);
    let suitable = candidates.iter().filter(|(version, _)| is_best(version.0));
    if let Some(opened) = suitable.filter_map(|(_, path)| open(path).ok()).next() {
        return Ok(opened);
    }
    candidates.extend(libraries_in(system_folders()));
    candidates.sort_by_key(|(version, _)| (!is_best(version.0), !is_suitable(version.0), *version));
    let mut failure = None;
    for (_, path) in candidates {
        match open(&path) {
            Ok(opened) => return Ok(opened),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    Err(failure.unwrap_or(Error::MissingLibrary))
}

fn rustup_folders() -> Vec<PathBuf> {
    let home =
        env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")));
    let toolchains = home.into_iter().flat_map(|home| entries(&home.join("toolchains")));
    toolchains.map(|toolchain| toolchain.join("lib")).collect()
}

fn system_folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        env::split_paths(&env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).collect();
    if let Ok(clang) =
        crate::find_clang().and_then(|path| fs::canonicalize(path).or(Err(Error::MissingClang)))
    {
        folders.extend(clang.ancestors().nth(2).map(|prefix| prefix.join("lib")));
    }
    folders.push(format!("/usr/lib/{}-linux-gnu", env::consts::ARCH).into());
    let usual =
        ["/usr/lib64", "/usr/lib", "/usr/local/lib", "/opt/homebrew/opt/llvm/lib", "/usr/local/opt/llvm/lib"];
    folders.extend(usual.map(PathBuf::from));
    folders
}

/// The libraries that are new enough by their names, newest first.
fn libraries_in(folders: Vec<PathBuf>) -> Vec<(Reverse<u32>, PathBuf)> {
    let files = folders.iter().flat_map(|folder| entries(folder));
    let mut found: Vec<_> = files.filter_map(|path| Some((Reverse(version_in_name(&path)?), path))).collect();
    // `libLLVM-NN.so` is often only a linker script, so `libLLVM.so.NN` goes before it.
    found.sort_by_cached_key(|(version, path)| {
        (*version, path.extension() == Some("so".as_ref()), path.clone())
    });
    found
}

fn version_in_name(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    let rest = name.strip_prefix("libLLVM.so.").or_else(|| name.strip_prefix("libLLVM-"))?;
    rest.split(['.', '-']).next()?.parse().ok().filter(|&version| version >= OLDEST_VERSION)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
