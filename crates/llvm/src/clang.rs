//! Finds clang and compiles C with it.

mod dialect;
mod tokens;

use std::ffi::OsString;
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, io, thread};

use crate::{Error, Target, cache, target};

/// A file that is compiled with this header is in CBMC's dialect.
pub const CBMC_HEADER: &str = "everypath/cprover.h";
const OLDEST_VERSION: u32 = 18;
/// Trying each versioned name up to this one is cheaper than listing the folders on `PATH`.
const NEWEST_VERSION_TRIED: u32 = 32;

#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    pub java: JavaOptions,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    /// The text after `-O`. The default is `0`.
    pub optimization: Option<String>,
    /// Passed on as they are, after all other flags.
    pub clang_flags: Vec<String>,
    /// What the program must have been compiled for. `clang_flags` must say it too.
    pub target: Option<Target>,
    pub rust: everypath_rust::Options,
}

/// Only the front end for Java reads these.
#[derive(Clone, Debug, Default)]
pub struct JavaOptions {
    pub class_path: Vec<PathBuf>,
    /// The file of each side in Java that the program in C calls.
    pub sides: Vec<PathBuf>,
    /// What a generated harness takes for granted.
    pub assumes: Vec<String>,
}

impl CompileOptions {
    pub fn flags(&self, own_headers: &Path) -> Vec<OsString> {
        let level = format!("-O{}", self.optimization.as_deref().unwrap_or("0"));
        let mut flags: Vec<OsString> = vec!["-g".into(), level.into()];
        // Harnesses call `klee_*` with no header, and older programs rely on what compilers once let pass.
        let tolerated = [
            "-Wno-implicit-function-declaration",
            "-Wno-implicit-int",
            "-Wno-error=int-conversion",
            "-Wno-error=incompatible-function-pointer-types",
        ];
        flags.extend(tolerated.map(OsString::from));
        flags.extend(self.defines.iter().flat_map(|define| ["-D".into(), define.into()]));
        let folders = self.include_dirs.iter().map(PathBuf::as_path).chain([own_headers]);
        flags.extend(folders.flat_map(|folder| ["-I".into(), as_argument(folder).into()]));
        if self.last_triple().is_some_and(target::is_bare_metal) {
            // Coming last, these headers give way to those of a sysroot.
            flags.extend(["-idirafter".into(), own_headers.join("bare-metal").into()]);
            flags.push("-Wno-main-return-type".into());
        }
        flags.extend(self.clang_flags.iter().map(OsString::from));
        flags
    }

    fn last_triple(&self) -> Option<&str> {
        self.clang_flags.iter().rev().find_map(|flag| flag.strip_prefix("--target="))
    }
}

/// `$EVERYPATH_CLANG`, or else `clang` or the newest `clang-NN` on `PATH` that is version 18 or newer.
pub fn find_clang() -> Result<PathBuf, Error> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<PathBuf> = env::split_paths(&search_path).collect();
    let on_path =
        |name: PathBuf| folders.iter().map(move |folder| folder.join(&name)).filter(|path| path.is_file());
    if let Some(chosen) = env::var_os("EVERYPATH_CLANG").filter(|chosen| !chosen.is_empty()) {
        let path = PathBuf::from(chosen);
        let found = match path.components().count() {
            1 => on_path(path.clone()).next(),
            _ => path.is_file().then(|| path.clone()),
        };
        return found.ok_or(Error::UnusableClang { path, reason: io::ErrorKind::NotFound.into() });
    }
    let plain =
        on_path("clang".into()).filter(|path| version(path).is_some_and(|major| major >= OLDEST_VERSION));
    let numbers = (OLDEST_VERSION..=NEWEST_VERSION_TRIED).rev();
    let versioned = numbers.flat_map(|major| on_path(format!("clang-{major}").into()));
    plain.chain(versioned).next().ok_or(Error::MissingClang)
}

/// Something that changes when the compiler is replaced.
pub fn identity(clang: &Path) -> impl Hash + use<> {
    let stamp = fs::metadata(clang).ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
    (fs::canonicalize(clang).ok(), stamp)
}

fn version(clang: &Path) -> Option<u32> {
    let note = cache::path("clang-version", identity(clang));
    let text = fs::read_to_string(&note).ok().or_else(|| {
        let output = Command::new(clang).arg("-dumpversion").output().ok();
        // A failure is not kept, since its cause may be mended with no change to the compiler's own file.
        let output = output.filter(|output| output.status.success())?;
        // Without the note, the next run just asks again.
        cache::publish(&note, |draft| fs::write(draft, &output.stdout)).ok();
        String::from_utf8(output.stdout).ok()
    })?;
    text.trim().split('.').next()?.parse().ok()
}

pub struct Compiled {
    pub bitcode: Vec<u8>,
    pub warnings: String,
}

pub struct Job {
    pub source: PathBuf,
    pub flags: Vec<OsString>,
    /// Where to run the compiler, if not in the working folder.
    pub directory: Option<PathBuf>,
}

/// Compiles each source on its own, on all cores. The results are in the order of the jobs.
pub fn compile_all(clang: &Path, jobs: &[Job]) -> Vec<Result<Compiled, Error>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < jobs.len());
        std::iter::from_fn(claim).map(|index| (index, compile(clang, &jobs[index]))).collect::<Vec<_>>()
    };
    let workers = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let mut results = thread::scope(|scope| {
        let others: Vec<_> =
            (1..workers).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn compile(clang: &Path, job: &Job) -> Result<Compiled, Error> {
    const TO_BITCODE: [&str; 4] = ["-c", "-emit-llvm", "-o", "-"];
    let Job { source, flags, directory } = job;
    if !flags.iter().any(|flag| flag == CBMC_HEADER) {
        return run(clang, job, &TO_BITCODE, None).map_err(suggesting_cbmc);
    }
    let Some(translated) = dialect::translate(&run(clang, job, &["-E"], None)?.bitcode)? else {
        return run(clang, job, &TO_BITCODE, None);
    };
    // Expanded macros draw warnings that their uses would not.
    let flags = flags.iter().cloned().chain(["-w", "-x", "cpp-output"].map(OsString::from)).collect();
    let job = Job { source: source.clone(), flags, directory: directory.clone() };
    run(clang, &job, &TO_BITCODE, Some(&translated))
}

/// Compiles generated C to LLVM's text. `name` is what messages call it.
pub fn compile_text(name: &str, source: &str, flags: Vec<OsString>) -> Result<String, Error> {
    let job = Job { source: name.into(), flags, directory: None };
    let compiled = run(&find_clang()?, &job, &["-S", "-emit-llvm", "-o", "-"], Some(source.as_bytes()))?;
    Ok(String::from_utf8_lossy(&compiled.bitcode).into_owned())
}

/// `text` is compiled in place of the job's file.
fn run(clang: &Path, job: &Job, action: &[&str], text: Option<&[u8]>) -> Result<Compiled, Error> {
    let Job { source, flags, directory } = job;
    let mut command = Command::new(std::path::absolute(clang).as_deref().unwrap_or(clang));
    if let Some(directory) = directory {
        if !directory.is_dir() {
            let message = format!("its folder {} is gone", directory.display());
            return Err(Error::Compile { name: source.display().to_string(), message });
        }
        command.current_dir(directory);
    }
    command.args(action).args(flags).stdout(Stdio::piped()).stderr(Stdio::piped());
    match text {
        Some(_) => command.arg("-").stdin(Stdio::piped()),
        None => command.arg(as_argument(source)).stdin(Stdio::null()),
    };
    let output = command.spawn().and_then(|mut child| {
        if let Some((mut input, text)) = child.stdin.take().zip(text) {
            // The compiler reads all of it before it writes, unless it fails, which its status then tells.
            input.write_all(text).ok();
        }
        child.wait_with_output()
    });
    let output = output.map_err(|reason| Error::UnusableClang { path: clang.into(), reason })?;
    let diagnostics = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        return Ok(Compiled { bitcode: output.stdout, warnings: diagnostics });
    }
    let message = match diagnostics.trim_end() {
        "" => format!("{} ended with {}", clang.display(), output.status),
        text => text.to_owned(),
    };
    Err(Error::Compile { name: source.display().to_string(), message })
}

fn suggesting_cbmc(mut error: Error) -> Error {
    if let Error::Compile { message, .. } = &mut error
        && message.contains("__CPROVER_")
    {
        *message += "\nnote: if this is a harness for CBMC, add --cbmc";
    }
    error
}

/// Keeps clang from reading a path as a flag or as a file of flags.
fn as_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@') => Path::new(".").join(path),
        _ => path.into(),
    }
}
