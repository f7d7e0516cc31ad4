//! `everypath show`.

mod chart;
mod columns;
pub mod events;
pub mod moments;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::wording::{cut_message, place, printable};
use everypath_artifacts::{
    CPrinter, EssentialConditions, Invocation, KTest, LogEntry, describe_objects, shell_command,
};
use everypath_explore::{Detail, rebuild};
use everypath_ir::Program;
use everypath_outcome::{Condition, ConditionSource, Ending, Input, InputSource, PathResult, Setup, Trace};
use everypath_solver::{Backend, Options};
use everypath_term::{Node, Term, post_order};

use crate::run::Run;
use crate::stored_run::{StoredRun, StoredTest};
use crate::test_input::TestInput;
use crate::{Status, report, terminal};

/// The solver only tidies conditions here, so it is not worth a wait.
const QUERY_TIME: Duration = Duration::from_millis(200);
const MOST_FAULTS_OF_A_PATH: usize = 8;

/// Print each path of a run as a condition and a result, or one test's input and ending
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run, or a .ktest file
    #[arg(value_name = "DIR|TEST", default_value = "everypath-last")]
    target: PathBuf,
    /// Print only the bytes that the test's path writes to standard output
    #[arg(long)]
    stdout: bool,
}

pub fn show(arguments: &Arguments) -> Result<Status> {
    match (arguments.target.is_dir(), arguments.stdout) {
        (true, true) => bail!("--stdout needs a .ktest file, and {} is a folder", arguments.target.display()),
        (true, false) => show_folder(&arguments.target)?,
        (false, true) => match StoredTest::open(&arguments.target, &Detail::default())?.path {
            Some((_, trace)) => terminal::print_bytes(&trace.stdout),
            None => bail!("no run in the folder of {} has this test", arguments.target.display()),
        },
        (false, false) => show_test(&arguments.target)?,
    }
    Ok(Status::Clean)
}

fn with_solver() -> Detail {
    let solver = Options {
        backend: Backend::Z3,
        query_time: QUERY_TIME,
        interrupt: Arc::default(),
        cross_check: false,
    };
    Detail { branches: false, solver: Some(solver) }
}

fn show_folder(folder: &Path) -> Result<()> {
    let harnesses = StoredRun::of_harnesses(folder);
    if harnesses.is_empty() {
        return show_run(&StoredRun::open(folder)?);
    }
    for (name, folder) in harnesses.iter().take_while(|_| !terminal::is_closed()) {
        terminal::print(&format!("== {}", printable(name)));
        show_run(&StoredRun::open(folder)?)?;
    }
    Ok(())
}

fn show_run(run: &StoredRun) -> Result<()> {
    let (detail, mut hides_overflows, mut has_threads) = (with_solver(), false, false);
    for entry in run.entries()? {
        let entry = entry?;
        let trace = run.rebuild(&entry, &detail);
        let conditions = essential_conditions(&run.setup, &trace);
        hides_overflows |= conditions.hides_overflows;
        let test = entry.test.map_or("(no test)".into(), |test| TestFile::KTest.name(test));
        let test = test.trim_end_matches(".ktest");
        let mut lines = path_lines(&run.program, &entry, &trace, &conditions);
        let schedule = moments::stretches(&trace.path.turns);
        has_threads |= schedule.is_some();
        lines.extend(schedule.map(|schedule| format!("schedule {schedule}")));
        let faults = events::fault_lines(&run.program, &trace.path, MOST_FAULTS_OF_A_PATH);
        lines.extend(faults.iter().map(|fault| format!("fault {fault}")));
        terminal::print(&format!("{test:10}  {}", lines.join("\n              ")));
        if terminal::is_closed() {
            return Ok(());
        }
    }
    if hides_overflows {
        terminal::remark("note: conditions that only rule out an overflow are left out");
    }
    if has_threads {
        terminal::remark(
            "note: in a schedule, 1×4 is four operations of thread 1, and * lets a wait end early; \
             `everypath show` on a test draws it",
        );
    }
    if !run.summary().is_ok_and(|summary| summary.complete) {
        terminal::remark("note: the run is incomplete, so some inputs are on none of these paths");
    }
    Ok(())
}

fn essential_conditions(setup: &Setup, trace: &Trace) -> EssentialConditions {
    let is_noise = is_noise_on(setup, &trace.path);
    let kept = trace.conditions.iter().filter(|condition| !is_noise(condition));
    EssentialConditions::of(&kept.cloned().collect::<Vec<_>>())
}

/// Tells the conditions that a reader does not need.
pub fn is_noise_on(setup: &Setup, path: &PathResult) -> impl Fn(&Condition) -> bool + use<> {
    let (fixes_a_stat, is_of_choices) = (fixes_a_stat(setup, path), events::is_of_choices(path));
    move |condition: &Condition| fixes_a_stat(condition) || is_of_choices(condition)
}

/// Tells the hundreds of assumptions by which the runtime fixes the `stat` of each symbolic file.
fn fixes_a_stat(setup: &Setup, path: &PathResult) -> impl Fn(&Condition) -> bool + use<> {
    let invocation = Invocation::of(&KTest::of_path(&setup.arguments, &path.inputs, &path.record.model));
    let first_own = invocation.map_or(0, |test| test.own_objects.first().copied().unwrap_or(usize::MAX));
    let stats: Vec<_> = (path.inputs.iter().take(first_own))
        .filter(|input| input.name.ends_with("_stat"))
        .map(|input| input.offset..input.offset + input.size)
        .collect();
    move |condition: &Condition| {
        let is_in_stat = |term: &Term| matches!(term.node(), Node::Input { offset, .. } if stats.iter().any(|stat| stat.contains(&offset)));
        !stats.is_empty()
            && condition.source == ConditionSource::Assumption
            && post_order([&condition.term], |_| false).into_iter().any(is_in_stat)
    }
}

/// `condition  →  result`, and then the definitions of the names that it uses.
fn path_lines(
    program: &Program,
    entry: &LogEntry,
    trace: &Trace,
    conditions: &EssentialConditions,
) -> Vec<String> {
    let mut printer =
        CPrinter::new(program, &trace.path.inputs, conditions.terms.iter().chain(&trace.status));
    let unconditional = if conditions.hides_overflows { "no overflow" } else { always(&trace.path.inputs) };
    let condition = printer.conjunction(&conditions.terms).unwrap_or_else(|| unconditional.into());
    let bugs = trace.path.bugs.iter();
    let mut results: Vec<_> =
        bugs.map(|bug| format!("{} at {}", bug.kind.name(), place(program, bug.position))).collect();
    match (entry.record.ending, &trace.status) {
        (Ending::Exited(_), Some(status)) => results.push(
            result_of_method(program, trace).unwrap_or_else(|| format!("returns {}", printer.signed(status))),
        ),
        (Ending::Stopped, _) => {}
        _ => results.push(ending(program, entry, trace)),
    }
    let mut lines = vec![format!("{condition}  →  {}", results.join(", then "))];
    lines.extend(printer.definitions().iter().map(|definition| format!("where {definition}")));
    lines
}

/// The harness of a Java method prints what the call did, for the input of the test alone.
pub fn result_of_method(program: &Program, trace: &Trace) -> Option<String> {
    let is_harness = |function: &everypath_ir::Function| function.name.contains(everypath_jvm::HARNESS_CLASS);
    if program.language != everypath_ir::Language::Java || !program.functions.iter().any(is_harness) {
        return None;
    }
    let printed = String::from_utf8_lossy(&trace.stdout);
    let mut facts =
        printed.lines().rev().filter_map(|line| Some(line.split_once(everypath_export::JAVA_MARK)?.1));
    Some(match facts.find(|fact| !fact.starts_with("leaves ")) {
        Some(fact) if fact.starts_with("throws ") => printable(&fact.replace('"', "")),
        Some(fact) => format!("{} in this test", printable(fact)),
        None => "returns".into(),
    })
}

/// The condition of a path on which no branch depends on the input. It may still need the environment's choices.
pub fn always(inputs: &[Input]) -> &'static str {
    if inputs.iter().any(|input| input.source == InputSource::Choice) { "any input" } else { "always" }
}

fn ending(program: &Program, entry: &LogEntry, trace: &Trace) -> String {
    match (entry.record.ending, &trace.path.cut) {
        (Ending::Exited(status), _) => format!("exits with status {status}"),
        (Ending::Stopped, _) => "stops at the bug".into(),
        (Ending::Cut, Some(cut)) => {
            format!("cut at {}: {}", place(program, cut.position), printable(&cut_message(&cut.reason)))
        }
        (Ending::Cut, None) => {
            format!("cut: {}", printable(entry.cut.as_deref().unwrap_or("a budget ran out")))
        }
    }
}

pub fn input_and_condition(run: &Run, path: &PathResult) -> String {
    let entry = LogEntry {
        record: path.record.clone(),
        test: None,
        depth: Some(path.constraints),
        cut: path.cut.as_ref().map(|cut| cut_message(&cut.reason)),
    };
    describe(
        &run.program,
        &run.setup,
        &entry,
        &rebuild(&run.program, &run.setup, &path.record, &with_solver()),
    )
}

fn describe(program: &Program, setup: &Setup, entry: &LogEntry, trace: &Trace) -> String {
    let TestInput { command, values } = TestInput::of(program, setup, &trace.path);
    let inputs: Vec<_> = command.into_iter().chain(values).collect();
    let inputs = if inputs.is_empty() { "(no input)".into() } else { inputs.join("\n") };
    let path = path_lines(program, entry, trace, &essential_conditions(setup, trace));
    format!("{inputs}\n\npath:   {}", path.join("\n          "))
}

fn show_test(file: &Path) -> Result<()> {
    let test = StoredTest::open(file, &with_solver())?;
    let (Some(run), Some((entry, trace))) = (&test.run, &test.path) else {
        print_unknown_test(test.content);
        terminal::remark("note: no run in its folder has this test, so its types and its ending are unknown");
        return Ok(());
    };
    let program = &run.program;
    terminal::print(&describe(program, &run.setup, entry, trace));
    terminal::print(&format!("ending: {}", ending(program, entry, trace)));
    for (name, output) in [("stdout", &trace.stdout), ("stderr", &trace.stderr)] {
        if !output.is_empty() {
            terminal::print(&format!("{name}:\n{}", terminal::quoted_output(output)));
        }
    }
    if !trace.path.turns.is_empty() {
        terminal::print(&format!(
            "schedule:\n{}",
            columns::draw(program, moments::moments(program, &trace.path))
        ));
    }
    if !trace.path.events.is_empty() {
        terminal::print(&format!("events:\n{}", chart::draw(program, &trace.path)));
    }
    for bug in &trace.path.bugs {
        terminal::print(&format!(
            "\n{}",
            report::render(program, &run.setup, bug, &trace.path, Some(file)).trim_end()
        ));
    }
    Ok(())
}

fn print_unknown_test(mut test: KTest) {
    match Invocation::of(&test) {
        Ok(invocation) if invocation.is_notable() => {
            terminal::print(&shell_command(&invocation, &Setup::default()));
            test.objects =
                invocation.own_objects.iter().map(|&position| test.objects[position].clone()).collect();
        }
        Ok(_) => {}
        Err(error) => terminal::warning(&format!("the test cannot be shown as a command: {error}")),
    }
    describe_objects(&test).iter().for_each(|line| terminal::print(line));
}
