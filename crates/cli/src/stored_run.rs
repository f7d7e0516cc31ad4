//! Reads back the folder of a run.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::{KTest, LogEntry, LogReader, RunDescription, Summary, Text, given_files, wording};
use everypath_explore::{Detail, rebuild};
use everypath_ir::{Language, Program};
use everypath_outcome::{Ending, Setup, Trace};

pub struct StoredRun {
    pub folder: PathBuf,
    pub description: RunDescription,
    pub setup: Setup,
    pub program: Program,
}

/// A test, with what the run in its folder knows of it.
pub struct StoredTest {
    pub content: KTest,
    pub run: Option<StoredRun>,
    /// `None` for a test that the run did not write, or that was changed since.
    pub path: Option<(LogEntry, Trace)>,
}

impl StoredRun {
    /// Also gives the file's text.
    pub fn description_in(folder: &Path) -> Result<(RunDescription, Vec<u8>)> {
        let file = |name| folder.join(name);
        if !file(file_names::DESCRIPTION).exists() {
            let inner = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            if let Some(run) = inner.filter(|path| path.join(file_names::DESCRIPTION).exists()).min() {
                bail!(
                    "{} holds the folders of runs; name one of them, such as {}",
                    folder.display(),
                    run.display()
                );
            }
            bail!("{} is not the folder of a run: it has no {}", folder.display(), file_names::DESCRIPTION);
        }
        let text = read(&file(file_names::DESCRIPTION))?;
        Ok((RunDescription::parse(&text).with_context(|| cannot_read(&file(file_names::DESCRIPTION)))?, text))
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let (file, (description, _)) = (|name| folder.join(name), Self::description_in(folder)?);
        let bitcode = crate::front_end::read_stored(folder)?;
        let program = crate::front_end::reload(&bitcode, &description.entry)
            .with_context(|| format!("cannot load the program stored in {}", folder.display()))?;
        let mut setup = Setup::from(&description.setup);
        if description.setup.has_files {
            let path = file(file_names::GIVEN_FILES);
            setup.files = given_files::parse(&read(&path)?).with_context(|| cannot_read(&path))?;
        }
        Ok(Self { folder: folder.into(), setup, description, program })
    }

    /// Whether some of the program is Java that a generated program in C calls.
    pub fn has_java_sides(&self) -> bool {
        self.program.language != Language::Java && self.folder.join(file_names::CLASSES[0]).exists()
    }

    /// The files of a Java program and its `--classpath`, as absolute paths. The harness has moved with the folder.
    pub fn java_files(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let harness = std::path::absolute(self.folder.join(file_names::JAVA_HARNESS))
            .ok()
            .filter(|harness| harness.exists());
        let locate = |path: &Text| {
            let own = harness.clone().filter(|_| path.to_path().ends_with(file_names::JAVA_HARNESS));
            own.unwrap_or_else(|| self.description.directory.to_path().join(path.to_path()))
        };
        let files = self.description.sources.iter().map(|source| locate(&source.path));
        (files.collect(), self.description.class_path.iter().map(locate).collect())
    }

    /// Generated harnesses are passed over.
    pub fn warn_of_changed_sources(&self, consequence: &str) {
        for source in &self.description.sources {
            let path = source.path.to_path();
            let is_generated = file_names::HARNESSES.iter().any(|name| path.ends_with(name));
            if !is_generated
                && checksum(&self.description.directory.to_path().join(&path)).unwrap_or_default()
                    != source.crc32
            {
                let name = wording::printable(&path.to_string_lossy());
                crate::terminal::warning(&format!(
                    "{name} has changed or moved since the run; {consequence}"
                ));
            }
        }
    }

    /// The runs of Rust harnesses that a folder holds, each with its harness's name.
    pub fn of_harnesses(folder: &Path) -> Vec<(String, PathBuf)> {
        let summary =
            fs::read(folder.join(file_names::SUMMARY)).ok().and_then(|text| Summary::parse(&text).ok());
        let is_rust = |folder: &Path| {
            let text = fs::read(folder.join(file_names::DESCRIPTION)).unwrap_or_default();
            RunDescription::parse(&text).is_ok_and(|description| {
                description.sources.iter().any(|source| everypath_rust::is_source(&source.path.to_path()))
            })
        };
        let entries = summary.into_iter().flat_map(|summary| summary.functions);
        let runs = entries.filter_map(|entry| Some((entry.name, folder.join(entry.folder?))));
        runs.filter(|(_, inner)| inner != folder && is_rust(inner)).collect()
    }

    /// The run in whose folder a file lies.
    pub fn around(file: &Path) -> Result<Option<Self>> {
        let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let description = fs::read(folder.join(file_names::DESCRIPTION));
        description.is_ok_and(|text| RunDescription::is_one(&text)).then(|| Self::open(folder)).transpose()
    }

    /// The path whose test has this file's name.
    pub fn entry_of(&self, file: &Path) -> Result<Option<LogEntry>> {
        let Some(number) = file.file_name().and_then(|name| TestFile::KTest.number(name.to_str()?)) else {
            return Ok(None);
        };
        self.entries()?
            .find(|entry| !entry.as_ref().is_ok_and(|entry| entry.test != Some(number)))
            .transpose()
    }

    pub fn entries(&self) -> Result<impl Iterator<Item = Result<LogEntry>> + use<>> {
        let path = self.folder.join(file_names::LOG);
        let file = File::open(&path).with_context(|| cannot_read(&path))?;
        let reader = LogReader::new(BufReader::new(file)).with_context(|| cannot_read(&path))?;
        Ok(reader.map(move |entry| entry.with_context(|| cannot_read(&path))))
    }

    pub fn summary(&self) -> Result<Summary> {
        let path = self.folder.join(file_names::SUMMARY);
        Summary::parse(&read(&path)?).with_context(|| cannot_read(&path))
    }

    pub fn rebuild(&self, entry: &LogEntry, detail: &Detail) -> Trace {
        rebuild(&self.program, &self.setup, &entry.record, detail)
    }

    /// Whether a test's file still holds the input of this path.
    pub fn is_test_of(&self, test: &KTest, trace: &Trace) -> bool {
        let mut own = KTest::of_path(&self.setup.arguments, &trace.path.inputs, &trace.path.record.model);
        // A path that waits at a choice has yet to take its byte, and rebuilding goes on to the end of the block.
        if trace.path.record.ending == Ending::Cut && self.program.has_models() {
            own.objects.truncate(test.objects.len());
            if let Some((whole, begun)) = own.objects.last_mut().zip(test.objects.last()) {
                whole.bytes.truncate(begun.bytes.len());
            }
        }
        *test == own
    }
}

impl StoredTest {
    pub fn open(file: &Path, detail: &Detail) -> Result<Self> {
        let mut test = Self { content: read_test(file)?, run: StoredRun::around(file)?, path: None };
        if let Some(run) = &test.run
            && let Some(entry) = run.entry_of(file)?
        {
            let trace = run.rebuild(&entry, detail);
            test.path = run.is_test_of(&test.content, &trace).then_some((entry, trace));
        }
        Ok(test)
    }
}

pub fn read_test(file: &Path) -> Result<KTest> {
    KTest::parse(&read(file)?)
        .with_context(|| format!("{} is damaged or is not a .ktest file", file.display()))
}

pub fn checksum(path: &Path) -> Option<u32> {
    // Reading a pipe a second time would wait for ever.
    path.is_file().then(|| fs::read(path).ok()).flatten().map(|content| crc32fast::hash(&content))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot_read(path))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
