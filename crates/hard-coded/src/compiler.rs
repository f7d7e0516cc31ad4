//! The two questions that clang is asked.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

use everypath_llvm::CompileOptions;

use crate::Error;

pub const MOST_OUTPUT: u64 = 512 << 20;

pub fn syntax_tree(file: &Path, options: &CompileOptions) -> Result<Vec<u8>, Error> {
    let (mut command, mut tree, mut messages) = (clang(options)?, Vec::new(), Vec::new());
    let mut run = || {
        let mut log = tempfile::tempfile()?;
        command.args(["-Xclang", "-ast-dump=json"]).arg(std::path::absolute(file)?);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn()?;
        // Closing the pipe ends a compiler that has more to say.
        let read = child.stdout.take().map(|output| output.take(MOST_OUTPUT).read_to_end(&mut tree));
        let status = child.wait()?;
        read.transpose()?;
        log.rewind()?;
        log.read_to_end(&mut messages).map(|_| status)
    };
    match run().map_err(Error::Clang)?.success() {
        _ if tree.len() as u64 == MOST_OUTPUT => Err(Error::TooLarge),
        true => Ok(tree),
        false => Err(Error::Compile(String::from_utf8_lossy(&messages).trim_end().into())),
    }
}

/// Whether `text` compiles in the place of `file`.
pub fn accepts(text: &[u8], file: &Path, options: &CompileOptions) -> Result<bool, Error> {
    let mut command = clang(options)?;
    let mut run = || {
        let draft = tempfile::NamedTempFile::new()?;
        std::fs::write(&draft, text)?;
        command.arg("-iquote").arg(std::path::absolute(file)?.with_file_name(""));
        command.arg(draft.path()).stdin(Stdio::null()).output()
    };
    Ok(run().map_err(Error::Clang)?.status.success())
}

fn clang(options: &CompileOptions) -> Result<Command, Error> {
    let mut command = Command::new(everypath_llvm::find_clang()?);
    command.args(options.flags(&everypath_llvm::include_dir()?)).args(["-fsyntax-only", "-w", "-x", "c"]);
    Ok(command)
}
