//! `everypath deepest`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::value_parser;
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::wording::counted;
use everypath_artifacts::{MostConstrained, Summary, queries};
use everypath_explore::{Deepest, Detail, Observer, rebuild};
use everypath_outcome::PathResult;

use crate::function::{Harnessed, Target};
use crate::run::{self, Audience, Extra, Prepared, Run, Tests};
use crate::verify::IDLE_FLAGS;
use crate::{Status, show, terminal};

const USUAL_TIME: Duration = Duration::from_secs(60);

/// Find the path with the most symbolic conditions, without listing all paths
#[derive(clap::Args)]
#[group(id = "deepest")]
#[command(mut_args = hide_idle_flag)]
pub struct Arguments {
    #[command(flatten)]
    run: run::Arguments,
    /// Give this many paths, the deepest first
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u16).range(1..=10_000))]
    top: u16,
    #[command(flatten)]
    target: Target,
}

fn hide_idle_flag(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "max_time" => flag.help("Stop after this long, such as 30s, 5min or 1h [default: 60s]"),
        name if IDLE_FLAGS.contains(&name) => flag.hide(true),
        _ => flag,
    }
}

pub fn deepest(arguments: &Arguments) -> Result<Status> {
    match Harnessed::new(&arguments.run, &arguments.target)? {
        Some(harnessed) => harnessed.attempt(|flags| search(flags, &harnessed, arguments.top)),
        None => search(&crate::rust::only_one(&arguments.run)?, &arguments.run, arguments.top),
    }
}

fn search(flags: &run::Arguments, audience: &dyn Audience, top: u16) -> Result<Status> {
    let (started, mut flags) = (Instant::now(), flags.clone());
    flags.write.extend([Extra::Kquery, Extra::Smt2]);
    flags.max_time.get_or_insert(USUAL_TIME);
    let setup = flags.setup()?;
    let request = flags.request(&setup);
    let loaded = crate::front_end::load(&request)?;
    let (prepared, mut settings) = (Prepared::new(&request, setup, &loaded)?, flags.settings(started));
    run::stop_on_signals(&settings)?;
    let folder = audience.claim_folder()?;
    let mut found = everypath_explore::deepest(&loaded.program, &prepared.setup, &settings, top.into());

    // The conditions are the result, so they are written however late it is.
    (settings.deadline, settings.solver.interrupt) = (None, Default::default());
    let (run, file) =
        prepared.start(&loaded.entry, loaded.program, &loaded.bitcode, settings, folder, started)?;
    let recorder = flags.recorder(run, audience, Some(Tests::All))?;
    recorder.paths_ended(&found.paths);
    let is_shown =
        |path: &PathResult| found.paths.iter().any(|shown| shown.record.model == path.record.model);
    found.failed.retain(|path| !is_shown(path));
    recorder.paths_ended(&found.failed);
    let totals = std::mem::take(&mut found.totals);
    let recorded = recorder.finish(&totals.block_counts);
    let mut summary = run::summarise(run, totals, recorded, loaded.assumes);
    if let (Some(leader), Some(path)) = (&mut summary.most_constrained, found.paths.first()) {
        let trace = rebuild(&run.program, &run.setup, &path.record, &Detail::default());
        (leader.proved, leader.bound) = (Some(found.bound == Some(path.constraints)), found.bound);
        leader.complexity = Some(queries::complexity(&trace));
    }
    file.write(&summary).with_context(|| run.folder.cannot_write(file_names::SUMMARY))?;
    print(run, &found, &summary);
    Ok(match (found.paths.is_empty(), summary.bugs.is_empty()) {
        (true, _) => Status::Undecided,
        (_, true) => Status::Clean,
        (_, false) => Status::Found,
    })
}

fn print(run: &Run, found: &Deepest, summary: &Summary) {
    summary.write_error.iter().for_each(|error| terminal::warning(error));
    for (number, path) in (1..=summary.tests.written).zip(&found.paths) {
        let test = run.folder.path().join(TestFile::KTest.name(number));
        terminal::print(&format!(
            "{}, with {}:",
            test.display(),
            counted(path.constraints.into(), "constraint")
        ));
        terminal::print(&format!("{}\n", show::input_and_condition(run, path)));
    }
    let Some(MostConstrained { constraints, proved, bound, complexity, .. }) = &summary.most_constrained
    else {
        terminal::print("undecided: every path was excluded, so there is no deepest");
        return;
    };
    let most = counted((*constraints).into(), "constraint");
    let mut lines = vec![match (proved, bound) {
        (Some(true), _) => format!("proved: the deepest path has {most}"),
        (_, Some(bound)) => {
            format!("not proved: the deepest path so far has {most}, and none has over {bound}")
        }
        (_, None) => format!("not proved: the deepest path so far has {most}, and no bound is known"),
    }];
    if found.paths.len() > 1 && !found.is_proved {
        lines.push("  others      the paths after the first may not be the next deepest".into());
    }
    let reason = summary.cuts.iter().max_by_key(|cut| cut.count).filter(|_| *proved != Some(true));
    lines.extend(
        reason.map(|cut| format!("  reason      {}", everypath_artifacts::wording::printable(&cut.message))),
    );
    lines.extend(complexity.map(|size| {
        format!(
            "  complexity  {} and {}",
            counted(size.conditions, "condition"),
            counted(size.operations, "operation")
        )
    }));
    lines.extend(
        summary
            .assumes
            .iter()
            .map(|line| format!("  assumes     {}", everypath_artifacts::wording::printable(line))),
    );
    lines.push(format!("  time        {:.2} s", summary.seconds));
    terminal::print(&lines.join("\n"));
}
