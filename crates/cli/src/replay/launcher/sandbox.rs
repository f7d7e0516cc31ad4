//! The command line of `bubblewrap`.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// The engine's user and group have this number too.
const ORDINARY_ID: &str = "1000";
const TEMPORARY_BYTES: u64 = 512 << 20;
/// Those that `--dev` takes from the host.
const DEVICES: [&str; 6] = ["null", "zero", "full", "random", "urandom", "tty"];
/// These start empty. Sockets live in them, and a read-only mount does not stop a connection.
const HIDDEN: [&str; 2] = ["/run", "/var/tmp"];
pub const TOP: &str = "/tmp";

#[derive(Default)]
pub struct Sandbox {
    /// Absolute paths that must be in sight, even where the host is hidden.
    pub visible: Vec<PathBuf>,
    pub writable: Option<PathBuf>,
}

impl Sandbox {
    /// The program to run is still to be added. `copies` pairs a path on the host with its path inside.
    pub fn command(&self, scratch: &Path, copies: &[(PathBuf, PathBuf)]) -> Result<Command> {
        let mut command = Command::new("bwrap");
        command.args(["--unshare-all", "--unshare-user", "--uid", ORDINARY_ID, "--gid", ORDINARY_ID]);
        command.args(["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1"]);
        command.args(["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "--chdir", "/"]);
        command.args(["--size", &TEMPORARY_BYTES.to_string(), "--perms", "1777", "--tmpfs", TOP]);
        let is_folder = |path: &&str| fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir());
        let hidden: Vec<_> = HIDDEN.into_iter().filter(is_folder).chain(["/dev"]).collect();
        for folder in hidden.iter().filter(|&&folder| folder != "/dev") {
            command.args(["--tmpfs", folder]);
        }
        for name in DEVICES {
            let device = Path::new("/dev").join(name);
            if let Some(copy) = copy_if_owned(&device, &scratch.join(name)).context(
                "cannot make the private devices that a sandbox needs under root; \
                 replay as an ordinary user, or set TMPDIR to a folder that is not mounted `nodev`",
            )? {
                command.arg("--dev-bind").arg(copy).arg(device);
            }
        }
        for path in &self.visible {
            if hidden.iter().chain([&TOP]).any(|folder| path.starts_with(folder) && path != Path::new(folder))
            {
                command.arg("--ro-bind").args([path, path]);
            }
        }
        if let Some(folder) = &self.writable {
            command.arg("--bind").args([folder, folder]);
        }
        for (copy, path) in copies {
            command.arg("--bind").args([copy, path]);
        }
        for folder in hidden.iter().chain([&"/proc"]) {
            command.args(["--remount-ro", folder]);
        }
        command.arg("--");
        Ok(command)
    }
}

/// The sandbox's user owns whatever the caller owns. So under root, a test could change the mode of the host's
/// /dev/null, which `bubblewrap` cannot mount read-only.
fn copy_if_owned(device: &Path, copy: &Path) -> std::io::Result<Option<PathBuf>> {
    let is_owned = |metadata: &fs::Metadata| metadata.uid() == rustix::process::geteuid().as_raw();
    let Some(metadata) = fs::metadata(device).ok().filter(is_owned) else { return Ok(None) };
    #[cfg(target_os = "linux")]
    rustix::fs::mknodat(
        rustix::fs::CWD,
        copy,
        rustix::fs::FileType::CharacterDevice,
        rustix::fs::Mode::empty(),
        metadata.rdev(),
    )?;
    fs::set_permissions(copy, Permissions::from_mode(0o666))?;
    if device.ends_with("null") {
        File::open(copy)?;
    }
    Ok(Some(copy.into()))
}
