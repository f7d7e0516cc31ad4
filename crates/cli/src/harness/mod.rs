//! `everypath harness`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::value_parser;
use everypath_artifacts::wording::{counted, printable};
use everypath_hard_coded::{Datum, Error, Program};
use everypath_llvm::CompileOptions;

use crate::function::{Shapes, harness_text};
use crate::{Status, terminal};

/// Write an editable C file that gives a program or a function symbolic inputs
#[derive(clap::Args)]
#[group(id = "harness")]
pub struct Arguments {
    /// A C file
    file: PathBuf,
    /// The file to write, which must not exist [default: NAME-harness.c]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for headers in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Call this function, in place of making the data of `main` symbolic
    #[arg(long, value_name = "NAME", conflicts_with_all = ["only", "bound"], help_heading = "Functions")]
    function: Option<String>,
    #[command(flatten)]
    shapes: Shapes,
    /// Make only these symbolic, separated by commas [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Hard-coded data")]
    only: Vec<String>,
    /// Make only N elements of each array symbolic, and keep single numbers within N of zero
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 30))]
    #[arg(help_heading = "Hard-coded data")]
    bound: Option<u64>,
}

pub fn harness(arguments: &Arguments) -> Result<Status> {
    let Arguments { file, defines, include_dirs, .. } = arguments;
    let options =
        CompileOptions { defines: defines.clone(), include_dirs: include_dirs.clone(), ..Default::default() };
    let out = arguments.out.clone().unwrap_or_else(|| {
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push("-harness.c");
        name.into()
    });
    let (text, mut lines) = match &arguments.function {
        Some(function) => {
            (harness_text(file, &options, function, &arguments.shapes, Some(&out))?, Vec::new())
        }
        None if arguments.shapes != Shapes::default() => bail!("the flags that shape inputs need --function"),
        None => symbolic_data(arguments, &options)?,
    };
    write_new(&out, &text)?;
    lines.push(format!("wrote {}; edit it as you like, and then:", printable(&out.to_string_lossy())));
    lines.push(format!("  {}", run_command(arguments, &out, &text)));
    terminal::print(&lines.join("\n"));
    Ok(Status::Clean)
}

/// The new text, and what to tell the user about it.
fn symbolic_data(arguments: &Arguments, options: &CompileOptions) -> Result<(Vec<u8>, Vec<String>)> {
    let file = arguments.file.display();
    let program = match Program::read(&arguments.file, options) {
        Err(Error::NoMain) => bail!("{file} has no `main`; name the function to call with --function"),
        Err(error @ Error::Unreadable { .. }) => bail!(error),
        other => other.with_context(|| format!("cannot use {file}"))?,
    };
    if program.data.is_empty() && program.rejected > 0 {
        bail!(
            "{file} does not compile with symbolic data: C wants constants there, or it has its own macro such as UNCHECKED"
        );
    }
    if program.data.is_empty() {
        let advice = match program.reads_input_with {
            Some(_) => "it reads input, which `everypath run` makes symbolic as it is",
            None => "name a function to call with --function",
        };
        bail!("found no hard-coded data that the `main` of {file} uses; {advice}");
    }
    let names: Vec<_> = program.data.iter().map(|datum| datum.name.as_str()).collect();
    if let Some(unknown) = arguments.only.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("--only names `{}`, but the data of {file} are: {}", printable(unknown), names.join(", "));
    }
    let is_wanted = |datum: &&Datum| arguments.only.is_empty() || arguments.only.contains(&datum.name);
    let data: Vec<_> = program.data.iter().filter(is_wanted).cloned().collect();
    let width = data.iter().map(|datum| datum.name.len()).max().unwrap_or(0);
    let describe = |datum: &Datum| {
        let Datum { name, line, least, most, length, .. } = datum.within(arguments.bound);
        let elements =
            length.map_or(String::new(), |length| format!("{}, each ", counted(length, "element")));
        format!("  {name:width$}  line {line}: {elements}from {least} to {most}")
    };
    let mut lines: Vec<_> = ["symbolic:".into()].into_iter().chain(data.iter().map(describe)).collect();
    if let unchecked @ 1.. = program.unchecked_assertions() {
        lines.push(format!("unchecked: {} about the old data", counted(unchecked as u64, "assertion")));
    }
    Ok((program.rewritten(&data, arguments.bound), lines))
}

fn write_new(path: &Path, text: &[u8]) -> Result<()> {
    match File::create_new(path).and_then(|mut file| file.write_all(text)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists, and may hold your edits; remove it, or name another with --out", path.display())
        }
        other => other.with_context(|| format!("cannot write {}", path.display())),
    }
}

fn run_command(arguments: &Arguments, out: &Path, text: &[u8]) -> String {
    // The headers beside the original are no longer beside the copy.
    let has_own_headers = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).any(|line| {
        line.starts_with(b"#") && line[1..].trim_ascii().starts_with(b"include") && line.contains(&b'"')
    });
    let beside = arguments
        .file
        .parent()
        .filter(|&folder| has_own_headers && arguments.function.is_none() && Some(folder) != out.parent());
    let folders = beside.into_iter().chain(arguments.include_dirs.iter().map(PathBuf::as_path));
    let flags = (arguments.defines.iter().map(|define| ("-D", Path::new(define))))
        .chain(folders.map(|folder| ("-I", if folder == Path::new("") { Path::new(".") } else { folder })));
    flags.fold(terminal::command("run", out), |command, (flag, value)| {
        command + terminal::command(flag, value).trim_start_matches("everypath")
    })
}
