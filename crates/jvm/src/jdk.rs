//! The user's JDK.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::Error;

const OLDEST: u16 = 17;

/// javac runs for a moment only, and these halve that.
const QUICK_START: [&str; 3] = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xshare:auto"];

#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: u16,
}

impl Jdk {
    /// The one of `JAVA_HOME`, or else the one whose javac is on the `PATH`.
    pub fn find() -> Result<Self, Error> {
        let named = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        let on_path = folders.iter().filter_map(|folder| fs::canonicalize(folder.join("javac")).ok());
        let homes =
            named.into_iter().chain(on_path.filter_map(|javac| Some(javac.parent()?.parent()?.into())));
        let jdk =
            homes.filter(|home| home.join("bin/javac").exists()).find_map(Self::at).ok_or(Error::NoJdk)?;
        if jdk.version < OLDEST {
            return Err(Error::OldJdk { home: jdk.home, version: jdk.version });
        }
        Ok(jdk)
    }

    fn at(home: PathBuf) -> Option<Self> {
        let release = fs::read_to_string(home.join("release")).ok()?;
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
        let mut numbers =
            version.trim_start_matches("1.").split(|character: char| !character.is_ascii_digit());
        Some(Self { version: numbers.next()?.parse().ok()?, home })
    }

    pub fn java(&self) -> PathBuf {
        self.home.join("bin/java")
    }

    /// Returns javac's warnings. It looks for no source that is not named.
    pub fn compile(
        &self,
        sources: &[PathBuf],
        class_path: &[PathBuf],
        flags: &[&str],
        out: &Path,
    ) -> Result<String, Error> {
        let program = self.home.join("bin/javac");
        let mut javac = Command::new(&program);
        javac
            .args(QUICK_START)
            .args(["-g", "-proc:none", "-encoding", "UTF-8", "-J-Dfile.encoding=UTF-8"])
            .args(flags);
        javac
            .arg("-sourcepath")
            .arg(out)
            .arg("-cp")
            .arg(joined(&[&[out.into()], class_path].concat()))
            .arg("-d")
            .arg(out);
        // A name such as `@a.java` or `-a.java` must stay a name.
        javac.args(sources.iter().map(|source| match source.as_os_str().as_encoded_bytes() {
            [b'@' | b'-', ..] => Path::new(".").join(source),
            _ => source.clone(),
        }));
        let output =
            javac.stdin(Stdio::null()).output().map_err(|reason| Error::CannotRun { program, reason })?;
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.success() { Ok(said) } else { Err(Error::Compiler(said)) }
    }
}

/// As `-cp` takes it.
pub fn joined(class_path: &[PathBuf]) -> OsString {
    class_path.iter().map(|path| path.as_os_str()).collect::<Vec<_>>().join(":".as_ref())
}
