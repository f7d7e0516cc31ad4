//! Builds the program of a run natively.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use everypath_artifacts::{SourceFile, Text, file_names};
use everypath_ir::{Language, Origin};
pub use everypath_llvm::Sanitizer;

use super::threads;
use crate::stored_run::{StoredRun, checksum};
use crate::terminal;

const REPLAY_LIBRARY: (&str, &str) = ("replay", include_str!("../../../../sdk/c/replay.c"));
const CLOCK: (&str, &str) = ("clock", include_str!("../../../../sdk/c/clock.c"));
const HARNESS_CALLS: (&str, &str) = ("harness_calls", everypath_harness::NATIVE_CALLS);
const EMPTY_BLOCKS: (&str, &str) = ("empty_blocks", include_str!("empty_blocks.c"));
const ENTRY: (&str, &str) = ("entry", include_str!("../../../../sdk/c/entry.c"));
const RUST_LOCKS: (&str, &str) = ("rust_locks", include_str!("../../../../sdk/c/rust_locks.c"));
const FAILING_ALLOCATIONS: (&str, &str) =
    ("failing_allocations", include_str!("../../../../sdk/c/failing_allocations.c"));

/// What the compiler lets pass for a run, it must let pass for a replay.
const TOLERATED: [&str; 4] = [
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-function-pointer-types",
];

fn sanitizer_flags(sanitizer: Sanitizer) -> &'static [&'static str] {
    match sanitizer {
        Sanitizer::None => &[],
        Sanitizer::Address => &["-fsanitize=address,undefined", "-fno-omit-frame-pointer"],
        Sanitizer::Memory => &["-fsanitize=memory", "-fno-omit-frame-pointer"],
        Sanitizer::Thread => &["-fsanitize=thread"],
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    pub sanitizer: Sanitizer,
    pub follows_schedule: bool,
}

pub struct Builder<'a> {
    run: &'a StoredRun,
    clang: PathBuf,
    /// Sources let UBSan work, and let the user try a fix. The stored bitcode is the fallback.
    from_sources: bool,
}

impl<'a> Builder<'a> {
    pub fn new(run: &'a StoredRun) -> Result<Self> {
        let description = &run.description;
        let path = |source: &SourceFile| description.directory.to_path().join(source.path.to_path());
        let is_c_file = |path: PathBuf| path.extension().is_some_and(|end| end == "c") && path.is_file();
        let from_sources =
            description.replaced.is_empty() && description.sources.iter().map(path).all(is_c_file);
        for source in description.sources.iter().filter(|_| from_sources) {
            if checksum(&path(source)) != Some(source.crc32) {
                let name = source.path.to_path();
                terminal::warning(&format!(
                    "{} has changed since the run; replaying it as it is now",
                    name.display()
                ));
            }
        }
        Ok(Self { run, clang: std::path::absolute(everypath_llvm::find_clang()?)?, from_sources })
    }

    pub fn has_sources(&self) -> bool {
        self.from_sources
    }

    /// Returns the executable, which is in a new folder inside `scratch`.
    pub fn build(&self, variant: Variant, scratch: &Path) -> Result<PathBuf> {
        let Variant { sanitizer, follows_schedule } = variant;
        let suffix = if follows_schedule { "-scheduled" } else { "" };
        let folder = scratch.join(format!("{sanitizer:?}{suffix}").to_lowercase());
        let from_sources = self.from_sources && !follows_schedule;
        fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let executable = folder.join("program");
        let mut command = self.clang(sanitizer);
        if from_sources {
            command.current_dir(self.run.description.directory.to_path()).args(self.source_arguments()?);
        } else if self.is_built_by_library(variant) {
            command.arg(self.object(variant, &folder)?).args(["-lgcc_s", "-Wl,--gc-sections"]);
        } else {
            command.args(self.machine_flags()).arg(self.stored_code(sanitizer, &folder)?);
        }
        command.args(crate::cc_linking::arguments(self.run, from_sources, &folder)?);
        command.args(self.support(variant, &folder)?).args(["-lm", "-o"]).arg(&executable);
        // A function that nothing defines cut its paths, and is no reason not to replay the others.
        finish(&mut command).or_else(|error| {
            command.args(self.expose_static_entry(&folder)?);
            finish(command.args(["-no-pie", "-Wl,--unresolved-symbols=ignore-all"])).map_err(|_| error)
        })?;
        Ok(executable)
    }

    pub fn is_rust(&self) -> bool {
        self.run.program.language == Language::Rust
    }

    /// rustc's LLVM is mostly newer than clang's, and clang cannot put hooks around atomic instructions.
    fn is_built_by_library(&self, variant: Variant) -> bool {
        self.is_rust() || variant.follows_schedule
    }

    fn object(&self, variant: Variant, folder: &Path) -> Result<PathBuf> {
        let (stored, object) = (self.run.folder.join(file_names::USER_BITCODE), folder.join("program.o"));
        let bitcode = fs::read(&stored).with_context(|| format!("cannot read {}", stored.display()))?;
        let hooks = variant.follows_schedule.then(threads::hooked_functions);
        let code =
            everypath_llvm::native_object(bitcode, &self.run.description.entry, variant.sanitizer, hooks)?;
        fs::write(&object, code).with_context(|| format!("cannot write {}", object.display()))?;
        Ok(object)
    }

    fn clang(&self, sanitizer: Sanitizer) -> Command {
        let mut command = Command::new(&self.clang);
        command.args(["-g", "-w"]).args(sanitizer_flags(sanitizer)).stdin(Stdio::null());
        command
    }

    fn source_arguments(&self) -> Result<Vec<OsString>> {
        let description = &self.run.description;
        let level = format!("-O{}", description.optimization.as_deref().unwrap_or("0"));
        let mut arguments = vec![OsString::from(level)];
        arguments.extend(TOLERATED.map(|warning| format!("-Wno-error={warning}").into()));
        arguments.extend(description.defines.iter().flat_map(|define| ["-D".into(), define.into()]));
        let folders =
            description.include_dirs.iter().map(Text::to_path).chain([everypath_llvm::include_dir()?]);
        arguments.extend(folders.flat_map(|folder| ["-I".into(), folder.into()]));
        arguments.extend(description.clang_flags.iter().map(OsString::from));
        // With a leading `./`, no name reads as a flag. Other names stay, since `__FILE__` shows them.
        arguments.extend(description.sources.iter().map(|source| match source.path.bytes() {
            [b'-' | b'@', ..] => Path::new(".").join(source.path.to_path()).into(),
            _ => source.path.to_path().into(),
        }));
        Ok(arguments)
    }

    /// Sanitizers pass over the functions of bitcode that lack their attribute, so this adds it. It also keeps the
    /// bodies of `inline` functions, whose external definitions an optimised build may never have linked.
    fn stored_code(&self, sanitizer: Sanitizer, folder: &Path) -> Result<PathBuf> {
        let bitcode = std::path::absolute(self.run.folder.join(file_names::USER_BITCODE))?;
        let attribute = match sanitizer {
            Sanitizer::None => "",
            Sanitizer::Address => "sanitize_address",
            Sanitizer::Memory => "sanitize_memory",
            Sanitizer::Thread => "sanitize_thread",
        };
        let text_file = folder.join("program.ll");
        finish(self.clang(Sanitizer::None).args(["-S", "-emit-llvm", "-o"]).arg(&text_file).arg(bitcode))?;
        let mark = |line: &str| match line.starts_with("attributes #") {
            true => line.replacen("= {", &format!("= {{ {attribute}"), 1),
            false if line.starts_with("define ") => {
                line.replacen("define available_externally ", "define weak ", 1)
            }
            false => line.into(),
        };
        let text: String = fs::read_to_string(&text_file)?.split_inclusive('\n').map(mark).collect();
        fs::write(&text_file, text)?;
        Ok(text_file)
    }

    /// Compiles our own C files, away from the user's macros. Returns the arguments that link them.
    fn support(&self, variant: Variant, folder: &Path) -> Result<Vec<OsString>> {
        // Threads share these files' variables, in an order that TSan must not see.
        let sanitizer =
            if variant.sanitizer == Sanitizer::Thread { Sanitizer::None } else { variant.sanitizer };
        let (mut files, mut link) = (vec![REPLAY_LIBRARY, CLOCK], Vec::<OsString>::new());
        let mut command = self.clang(sanitizer);
        command.current_dir(folder).arg("-c").args(self.machine_flags());
        if self.run.setup.alloc_may_fail {
            files.push(FAILING_ALLOCATIONS);
            link.push("-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc".into());
        } else if sanitizer == Sanitizer::Address {
            files.push(EMPTY_BLOCKS);
            link.push("-Wl,--wrap=malloc,--wrap=calloc".into());
        }
        if variant.follows_schedule {
            threads::write_parts(folder)?;
            files.push(threads::LIBRARY);
        }
        files.extend(self.is_rust().then_some(RUST_LOCKS));
        let entry = &self.run.description.entry;
        files.extend((entry == everypath_harness::ENTRY).then_some(HARNESS_CALLS));
        if entry != "main" {
            files.push(ENTRY);
            let symbol = if self.is_built_by_library(variant) { everypath_llvm::NATIVE_ENTRY } else { entry };
            link.push(format!("-Wl,--wrap=main,--require-defined={symbol}").into());
            command.arg(format!("-DENTRY={symbol}"));
            let mut functions = self.run.program.functions.iter();
            if functions.any(|f| {
                (f.origin == Origin::User || self.is_rust()) && f.name == *entry && f.results.is_empty()
            }) {
                command.arg("-DENTRY_RETURNS_NOTHING");
            }
        }
        for (stem, text) in files {
            let source = folder.join(stem).with_extension("c");
            fs::write(&source, text).with_context(|| format!("cannot write {}", source.display()))?;
            link.push(source.with_extension("o").into());
            command.arg(source);
        }
        finish(&mut command)?;
        Ok(link)
    }

    /// Arguments that let the linker see an entry function that is `static`.
    fn expose_static_entry(&self, folder: &Path) -> Result<Vec<OsString>> {
        if self.is_rust() {
            return Ok(Vec::new());
        }
        let (entry, header) = (&self.run.description.entry, folder.join("expose_entry.h"));
        fs::write(&header, format!("__asm__(\".globl {entry}\");\n"))?;
        Ok(vec!["-include".into(), header.into()])
    }

    fn machine_flags(&self) -> Option<&'static str> {
        (self.run.program.target.pointer_width < usize::BITS as u16).then_some("-m32")
    }
}

fn finish(command: &mut Command) -> Result<()> {
    let output =
        command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if output.status.success() {
        return Ok(());
    }
    let message = String::from_utf8_lossy(&output.stderr);
    if message.contains("libclang_rt") {
        bail!(
            "clang's sanitizer runtime is missing; on Debian and Ubuntu it is libclang-rt-NN-dev:\n{message}"
        );
    }
    bail!("the program does not build natively:\n{message}")
}
