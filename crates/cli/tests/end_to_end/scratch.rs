//! A folder in which one test runs its commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_everypath");

pub struct Scratch(tempfile::TempDir);

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(self.path()).stdin(Stdio::null());
        command.env("EVERYPATH_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn everypath(&self, arguments: &[&str]) -> Finished {
        finish(&mut self.command(BINARY, arguments))
    }

    /// Explores into the folder `out`. The time limit only keeps a broken engine from hanging the tests.
    pub fn run(&self, program: &Path, flags: &[&str]) -> (Finished, Value) {
        let program = program.to_str().unwrap();
        let finished = self.everypath(&[&["run", program, "--out=out", "--max-time=5min"], flags].concat());
        assert!(matches!(finished.status, Some(0 | 1 | 3)), "{}", finished.text());
        (finished, serde_json::from_slice(&fs::read(self.path().join("out/summary.json")).unwrap()).unwrap())
    }

    pub fn run_clean(&self, program: &Path, flags: &[&str]) -> Value {
        let (finished, summary) = self.run(program, flags);
        assert!(finished.status == Some(0) && summary["complete"] == true, "{}", finished.text());
        summary
    }

    pub fn expect_all_as_predicted(&self, flags: &[&str]) {
        let replay = self.everypath(&[&["replay", "out"], flags].concat());
        let text = String::from_utf8_lossy(&replay.stdout);
        let (tests, verdicts) = text.trim_end().split_once(' ').unwrap_or_default();
        assert!(verdicts.ends_with(&format!(": {tests} as predicted")), "{}", replay.text());
        assert_eq!(replay.status, Some(0));
    }
}

impl Finished {
    pub fn text(&self) -> String {
        format!("{}{}status: {:?}", self.stderr, String::from_utf8_lossy(&self.stdout), self.status)
    }
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    Finished { status: output.status.code(), stdout: output.stdout, stderr }
}

pub fn trial(name: String, test: impl FnOnce(&Scratch) + Send + 'static) -> Trial {
    Trial::test(name, move || {
        test(&Scratch(tempfile::tempdir()?));
        Ok(())
    })
}

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").canonicalize().unwrap()
}

/// The stem and the path of each file with this extension. There must be some.
pub fn files(folder: &Path, extension: &str) -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end == extension))
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path))
        .collect();
    assert!(!files.is_empty(), "{} has no .{extension} file", folder.display());
    files.sort();
    files
}
