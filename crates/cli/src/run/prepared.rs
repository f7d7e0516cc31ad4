//! A loaded program, and the first files of each run of it.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use everypath_artifacts::{Plan, RunDescription, SourceFile, file_names, given_files};
use everypath_explore::Settings;
use everypath_ir::{Language, Program};
use everypath_llvm::{Bitcode, Loaded, Request};
use everypath_outcome::{BugKind, Setup};

use super::{OutFolder, Run, SummaryFile};
use crate::stored_run::StoredRun;
use crate::terminal;

pub struct Prepared {
    pub setup: Setup,
    description: RunDescription,
}

impl Prepared {
    /// Also prints what the compiler warned about.
    pub fn new(request: &Request, mut setup: Setup, loaded: &Loaded) -> Result<Self> {
        if loaded.program.language != Language::C {
            setup.checks = setup.checks.without(BugKind::Leak);
        }
        if !loaded.warnings.is_empty() {
            terminal::remark(loaded.warnings.trim_end());
        }
        let source = |path: &PathBuf| SourceFile {
            path: path.clone().into(),
            crc32: crate::stored_run::checksum(path).unwrap_or_default(),
        };
        let cbmc_names = request.rewrites.is_for_cbmc.then(|| "__CPROVER_*".to_owned());
        let description = RunDescription {
            everypath: env!("CARGO_PKG_VERSION").into(),
            directory: std::env::current_dir().context("cannot find the working directory")?.into(),
            sources: request.files.iter().map(source).collect(),
            defines: request.compile.defines.clone(),
            include_dirs: request.compile.include_dirs.iter().cloned().map(Into::into).collect(),
            optimization: request.compile.optimization.clone(),
            clang_flags: request.compile.clang_flags.clone(),
            entry: request.entry.clone(),
            replaced: request.rewrites.replaced().chain(&loaded.stubbed).cloned().chain(cbmc_names).collect(),
            fuzz_max_len: loaded.fuzz_max_len,
            native_libraries: loaded.native_libraries.iter().cloned().map(Into::into).collect(),
            class_path: request.compile.java.class_path.iter().cloned().map(Into::into).collect(),
            setup: (&setup).into(),
            plan: None,
        };
        Ok(Self { setup, description })
    }

    /// `start` adds the checksums.
    pub fn make_resumable(&mut self, plan: Plan) {
        self.description.plan = Some(plan);
    }

    /// Stores all that is needed to rebuild the paths of `program`, which starts at `entry`.
    pub fn start(
        &self,
        entry: &str,
        program: Program,
        bitcode: &Bitcode,
        settings: Settings,
        folder: OutFolder,
        started: Instant,
    ) -> Result<(&'static Run, SummaryFile)> {
        let given = (!self.setup.files.is_empty()).then(|| given_files::to_bytes(&self.setup.files));
        let files =
            crate::front_end::files(bitcode).into_iter().chain([(file_names::GIVEN_FILES, given.as_deref())]);
        let mut files = files.filter_map(|(name, content)| Some((name, content?)));
        let mut description = RunDescription { entry: entry.into(), ..self.description.clone() };
        if let Some(plan) = &mut description.plan {
            plan.crc32 =
                files.clone().map(|(name, content)| (name.into(), crc32fast::hash(content))).collect();
        }
        let text = description.to_bytes();
        folder.write(file_names::DESCRIPTION, &text)?;
        let summary_file = folder.reserve_summary()?;
        files.try_for_each(|(name, content)| folder.write(name, content))?;
        let (has_corpus, description_crc32) = (description.has_corpus(), crc32fast::hash(&text));
        if has_corpus {
            folder.make_folder(file_names::CORPUS)?;
        }
        // Freeing the program would only cost time.
        let run = Run {
            program,
            setup: self.setup.clone(),
            settings,
            folder,
            has_corpus,
            description_crc32,
            started,
        };
        Ok((Box::leak(Box::new(run)), summary_file))
    }
}

impl Run {
    pub fn of_stored(
        stored: StoredRun,
        description_crc32: u32,
        settings: Settings,
        folder: OutFolder,
        started: Instant,
    ) -> &'static Self {
        let (has_corpus, StoredRun { program, setup, .. }) = (stored.description.has_corpus(), stored);
        Box::leak(Box::new(Self { program, setup, settings, folder, has_corpus, description_crc32, started }))
    }
}
