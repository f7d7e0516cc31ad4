//! `everypath report`.

mod bugs;
mod charts;
mod coverage;
mod folders;
mod listing;
mod part;
mod paths;
mod schedules;
mod sources;
mod steps;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names;
use everypath_artifacts::wording::printable;
use everypath_report::{Report, SourceState};

use self::part::Scope;
use crate::{Status, flags, terminal};

/// Write a run's results as one web page, or print them for another tool
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run
    #[arg(value_name = "DIR", default_value = "everypath-last")]
    folder: PathBuf,
    /// Print this format to standard output, instead of writing DIR/report.html
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// How long to rebuild paths, for their conditions and inputs. Bugs and first visits get ten times as long
    #[arg(long, value_name = "TIME", default_value = "4s", value_parser = flags::duration)]
    max_time: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Bugs, for code scanning and editors
    Sarif,
    /// Line and branch coverage, for genhtml
    Lcov,
    /// Bugs as failed tests
    Junit,
    /// All that the page shows, apart from the source text
    Json,
}

pub fn report(arguments: &Arguments) -> Result<Status> {
    let scope = match arguments.format {
        Some(Format::Sarif | Format::Junit) => Scope::Bugs,
        _ => Scope::Everything,
    };
    let report = folders::assemble(&arguments.folder, scope, arguments.max_time)?;
    warn_of_sources(&report);
    match arguments.format {
        Some(Format::Sarif) => terminal::print_bytes(everypath_report::sarif(&report).as_bytes()),
        Some(Format::Lcov) => terminal::print_bytes(&everypath_report::lcov(&report)),
        Some(Format::Junit) => terminal::print_bytes(everypath_report::junit(&report).as_bytes()),
        Some(Format::Json) => terminal::print_bytes(&everypath_report::json(&report)),
        None => {
            let file = arguments.folder.join(file_names::PAGE);
            let is_ours = |text: Vec<u8>| memchr::memmem::find(&text, b"<footer>everypath ").is_some();
            if file.is_file() && !file.is_symlink() && !std::fs::read(&file).is_ok_and(is_ours) {
                bail!("{} is there already, and everypath did not write it; move it away", file.display());
            }
            replace(&arguments.folder, &file, &everypath_report::page(&report))
                .with_context(|| format!("cannot write {}", file.display()))?;
            terminal::print(&printable(&file.to_string_lossy()));
        }
    }
    if terminal::is_closed() && arguments.format.is_some() {
        bail!("cannot write all of the report to standard output");
    }
    Ok(Status::Clean)
}

fn warn_of_sources(report: &Report) {
    const MOST_WARNINGS: usize = 5;
    let mut warnings = Vec::new();
    for source in report.runs.iter().flat_map(|run| &run.sources).filter(|source| !source.lines.is_empty()) {
        let warning = match source.state {
            SourceState::Changed => {
                format!("{} has changed since it was compiled, so its lines may not match", source.name)
            }
            SourceState::Missing => format!("{} is no longer where it was compiled", source.name),
            SourceState::Moved => {
                format!("{} has moved to {}", source.name, printable(&source.path.to_string_lossy()))
            }
            SourceState::Unchanged | SourceState::Unverified => continue,
        };
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
    }
    warnings.iter().take(MOST_WARNINGS).for_each(|warning| terminal::warning(warning));
    if warnings.len() > MOST_WARNINGS {
        terminal::warning(&format!("{} more have changed or moved", warnings.len() - MOST_WARNINGS));
    }
}

/// A reader sees the old page or the new one, and a link of the page's name is replaced rather than followed.
fn replace(folder: &Path, file: &Path, content: &str) -> std::io::Result<()> {
    let mut draft =
        tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
    draft.write_all(content.as_bytes())?;
    draft.persist(file)?;
    Ok(())
}

/// Cuts text short, so that no one value can swamp the page.
fn clipped(mut text: String, most_characters: usize) -> String {
    if text.len() > most_characters
        && let Some((end, _)) = text.char_indices().nth(most_characters)
    {
        text.replace_range(end.., "…");
    }
    text
}
