//! `everypath grammar`.

mod arguments;
mod files;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
pub use arguments::Arguments;
use arguments::ModeName;
use everypath_artifacts::wording::{self, counted, grouped, printable};
use everypath_artifacts::{file_names, string_literal};
use everypath_grammar::{Error, LexerChoice, Mode, Options, Outcome};
use everypath_ir::{FunctionId, Program};
use everypath_outcome::Setup;

use crate::run::{self, Audience, Prepared};
use crate::{Status, terminal};

const USUAL_TIME: Duration = Duration::from_secs(60);
/// For `--mode bytes`, where each byte is symbolic.
const SYMBOLIC_BYTES: u32 = 32;
const FUZZ_LENGTH: u32 = 1024;
const FUZZ_ENTRY: &str = "LLVMFuzzerTestOneInput";
const MOST_SEPARATORS_SHOWN: usize = 8;

pub fn grammar(arguments: &Arguments) -> Result<Status> {
    if let Some(count) = arguments.generate {
        return files::generate(&arguments.run, count).map(|()| Status::Clean);
    }
    let mut flags = crate::rust::only_one(&arguments.run)?;
    flags.max_time.get_or_insert(USUAL_TIME);
    flags
        .program_arguments
        .iter_mut()
        .filter(|word| *word == "@@")
        .for_each(|word| *word = "/dev/stdin".into());
    let setup = flags.setup()?;
    if flags.request(&setup).symbolic_environment
        || setup.files.iter().any(|file| file.path.is_empty())
        || setup.alloc_may_fail
    {
        bail!(
            "the text is the only input of `grammar`; leave out --stdin, --alloc-may-fail and the --sym flags"
        );
    }
    let mode = match arguments.mode {
        ModeName::Bytes => return explore_bytes(flags, &setup),
        ModeName::Tokens => Mode::Tokens,
        ModeName::Ordered => Mode::Ordered,
        ModeName::Grammar => Mode::Grammar,
    };
    explore_tokens(arguments, &flags, Setup { has_concrete_inputs: true, ..setup }, mode)
}

fn explore_bytes(mut flags: run::Arguments, setup: &Setup) -> Result<Status> {
    if crate::front_end::load(&flags.request(setup))?.fuzz_max_len.is_none() {
        flags.program_arguments.extend(["--sym-stdin".into(), SYMBOLIC_BYTES.to_string().into()]);
    }
    run::run(&flags)
}

fn explore_tokens(arguments: &Arguments, flags: &run::Arguments, setup: Setup, mode: Mode) -> Result<Status> {
    let (started, audience) = (Instant::now(), flags.suppressing(flags)?);
    let known = arguments.grammar.as_deref().map(files::read_grammar).transpose()?;
    let seeds = files::read_seeds(&flags.seed_sources)?;
    let mut request = flags.request(&setup);
    let mut loaded = crate::front_end::load(&request)?;
    if loaded.fuzz_max_len.is_some() && request.rewrites.max_len.is_none() {
        request.rewrites.max_len = Some(FUZZ_LENGTH);
        loaded = crate::front_end::load(&request)?;
    }
    let options = Options {
        mode,
        lexer: match arguments.lexer.as_deref() {
            None => LexerChoice::Find,
            Some("none") => LexerChoice::None,
            Some(name) => LexerChoice::Named(name.into()),
        },
        validity: arguments.valid.resolve(&loaded.program)?,
        fuzz_entry: loaded.fuzz_max_len.and(function_named(&loaded.program, FUZZ_ENTRY)),
        fuzz_length: loaded.fuzz_max_len,
        seeds,
        known,
    };
    let (prepared, settings) = (Prepared::new(&request, setup, &loaded)?, flags.settings(started));
    run::stop_on_signals(&settings)?;
    let folder = audience.claim_folder()?;
    let (run, file) =
        prepared.start(&loaded.entry, loaded.program, &loaded.bitcode, settings, folder, started)?;
    let recorder = flags.recorder(run, &audience, flags.tests)?;
    let explored = everypath_grammar::explore(&run.program, &run.setup, &run.settings, &options, &recorder);
    let mut outcome = explored.map_err(|error| match &error {
        Error::CutBeforeInput(cut) => {
            anyhow!(
                "{error}, at {}: {}",
                wording::place(&run.program, cut.position),
                wording::cut_message(&cut.reason)
            )
        }
        _ => anyhow!(printable(&error.to_string())),
    })?;
    let totals = std::mem::take(&mut outcome.totals);
    let recorded = recorder.finish(&totals.block_counts);
    let mut summary = run::summarise(run, totals, recorded, loaded.assumes);
    audience.apply(&run.program, &mut summary);
    let written = files::write(&run.folder, &outcome)
        .and(file.write(&summary).with_context(|| run.folder.cannot_write(file_names::SUMMARY)));
    run::print_summary(&summary, run.folder.path());
    print(&outcome, arguments, run.folder.path());
    let status = match run::status(&summary) {
        Status::Clean if outcome.valid_texts == 0 && mode == Mode::Grammar => Status::Undecided,
        status => status,
    };
    written.map(|()| flags.acceptance.judge(&summary, status))
}

fn function_named(program: &Program, name: &str) -> Option<FunctionId> {
    (0..)
        .map(FunctionId)
        .zip(&program.functions)
        .find(|(_, function)| function.name == name && function.body.is_some())
        .map(|found| found.0)
}

fn print(outcome: &Outcome, arguments: &Arguments, folder: &std::path::Path) {
    let Outcome { valid_texts: valid, invalid_texts: invalid, .. } = *outcome;
    let mut lines = vec![match &outcome.lexer {
        Some(name) => format!(
            "  lexer     {}, with {} of token",
            printable(name),
            counted(outcome.kinds as u64, "kind")
        ),
        None => "  lexer     none, so each byte is a token (--lexer names one)".into(),
    }];
    if !outcome.separators.is_empty() {
        let shown: Vec<_> =
            outcome.separators.iter().take(MOST_SEPARATORS_SHOWN).map(|text| string_literal(text)).collect();
        lines.push(format!("            it skips {}", shown.join(", ")));
    }
    lines.push(format!("  texts     {} valid and {} invalid", grouped(valid), grouped(invalid)));
    if let Some(grammar) = &outcome.grammar {
        let file = folder.join(file_names::GRAMMAR_EBNF);
        lines.push(format!("  grammar   {} in {}", counted(grammar.rules as u64, "rule"), file.display()));
    }
    terminal::print(&lines.join("\n"));
    let rule = &arguments.valid;
    match (valid, invalid) {
        (0, 0) => terminal::warning(
            "no text got a verdict: the budget ran out on the lexer, or each run met a bug or a limit; try a larger budget",
        ),
        (0, _) => terminal::warning(&format!(
            "the program accepted no text that was tried, by the rule {rule}; give a sample with --seed-dir, or another rule with --valid"
        )),
        (_, 0) => terminal::warning(&format!(
            "the program accepted every text that was tried, by the rule {rule}; --valid says how it shows a refusal"
        )),
        _ => {}
    }
}
