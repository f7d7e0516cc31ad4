//! `everypath extract`.

mod c;
mod circuit;
mod merged;
mod smt;

use anyhow::{Result, bail};
use clap::ValueEnum;
use everypath_artifacts::wording::printable;
use everypath_harness::rust::{Bridge, Function, Purpose};
use everypath_harness::{Choices, Extent, Plan, Size, Subject, java};

use self::circuit::Circuit;
use self::merged::Outcome;
use crate::function::{Shapes, rust};
use crate::{Status, run, terminal, verify};

/// Print a function as one term
#[derive(clap::Args)]
#[group(id = "extract")]
#[command(after_help = EXIT_STATUS_HELP, mut_args = adapt_flag)]
pub struct Arguments {
    /// The function, which the first file defines
    #[arg(long, value_name = "FUNCTION")]
    function: String,
    /// The language of the term
    #[arg(long, value_enum, default_value = "c")]
    format: Format,
    /// The pointer PARAM points to N elements [default: 1 for a struct]
    #[arg(long = "size", value_name = "PARAM=N", value_parser = everypath_harness::parse_size)]
    sizes: Vec<Size>,
    #[command(flatten)]
    run: run::Arguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A C function without branches
    C,
    /// SMT-LIB2 declarations and definitions
    Smt2,
    /// A combinational circuit, in binary AIGER
    Aiger,
}

const EXIT_STATUS_HELP: &str = "Exit status: 0 printed, 1 the function has a bug on every input, 2 bad usage or input, \
    3 the function could not be followed to its end, 4 a fault in everypath itself.";

fn adapt_flag(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "files" => flag.help("The C, Rust or Java file that defines the function, and further files to link"),
        "max_time" => flag.help("Stop after this long, such as 30s, 5min or 1h [default: 60s]"),
        "entry" | "out" | "write" | "jobs" | "program_arguments" => flag.hide(true),
        _ => verify::hide_idle_flag(flag),
    }
}

/// A function of Rust or Java gets a signature in C, and its code joins the files.
fn read(arguments: &Arguments, flags: &mut run::Arguments) -> Result<(Subject, Vec<Size>)> {
    let (options, name) = (flags.request(&flags.setup()?).compile, &arguments.function);
    let sizes = arguments.sizes.iter().map(|(name, count)| (name.clone(), Extent::Elements(*count)));
    let choices = Choices { sizes: sizes.collect(), ..Shapes::default().choices() };
    if everypath_jvm::is_java(&flags.files[0]) {
        let method = crate::function::java::find(flags, None, name)?;
        let bridge = java::Bridge::new(&method, java::Purpose::Extracting, &choices, &options)?;
        flags.java.sides.push(flags.files[0].clone());
        return Ok((bridge.subject, everypath_harness::fixed_sizes(&bridge.sizes)));
    }
    if !rust::is_rust(&flags.files[0]) {
        return Ok((Subject::read(&flags.files[0], name, None, &options)?, arguments.sizes.clone()));
    }
    everypath_llvm::open_newest_library()?;
    let function = Function::find(&flags.files[0], name, &options.rust)?;
    let mut bridge = Bridge::new(&[&function], Purpose::Extracting, &choices, &options)?;
    rust::add(flags, bridge.additions);
    Ok((bridge.subjects.remove(0), everypath_harness::fixed_sizes(&bridge.sizes)))
}

pub fn extract(arguments: &Arguments) -> Result<Status> {
    let flags = &mut arguments.run.clone();
    if flags.out.is_some() || flags.entry.is_some() {
        bail!(
            "`extract` takes neither --out nor --entry; name the function with --function, and redirect the output"
        );
    }
    let (subject, sizes) = read(arguments, flags)?;
    let plan = Plan::new(&subject, &sizes)?;
    let name = printable(&arguments.function);
    let merged = match merged::run(flags, &subject, &plan)? {
        Outcome::Merged(merged) => merged,
        Outcome::AlwaysFails(bugs) => {
            terminal::error(&format!(
                "`{name}` returns on no input, so there is no term\n  {}",
                bugs.join("\n  ")
            ));
            return Ok(Status::Found);
        }
        Outcome::Undecided(reasons) => {
            terminal::error(&format!("`{name}` cannot be written as one term\n  {}", reasons.join("\n  ")));
            return Ok(Status::Undecided);
        }
    };
    let warnings =
        merged.bugs.iter().map(|bug| format!("the term does not hold for inputs with this bug: {bug}"));
    let warnings: Vec<_> = warnings.collect();
    warnings.iter().for_each(|warning| terminal::warning(warning));
    let assumptions: Vec<_> =
        merged.assumes.iter().map(|line| format!("assumes {}", printable(line))).collect();
    let remarks = [&assumptions[..], &warnings].concat();
    let circuit = Circuit::new(&subject, &plan, &merged);
    terminal::print_bytes(&match arguments.format {
        Format::C => c::function(&subject, &plan, &circuit, &remarks)?.into_bytes(),
        Format::Smt2 => smt::script(&circuit, &remarks).into_bytes(),
        Format::Aiger => {
            assumptions.iter().for_each(|line| terminal::remark(&format!("note: {line}")));
            everypath_solver::aiger(&circuit.named_inputs(), &circuit.named_outputs())?
        }
    });
    Ok(Status::Clean)
}
