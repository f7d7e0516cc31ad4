//! The flags of `run`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{ValueEnum, value_parser};
use everypath_artifacts::ArgumentItem;
use everypath_explore::{Merging, Scheduling, Search, Settings};
use everypath_llvm::{CompileOptions, JavaOptions, Request, Target};
use everypath_outcome::{BugKind, Checks, Setup};
use everypath_solver::Backend;

use super::acceptance::Acceptance;
use super::environment::EnvironmentArguments;
use super::host_memory;
use crate::flags;

const USUAL_QUERY_TIME: Duration = Duration::from_secs(10);
const USUAL_CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

/// Explore a program: report its bugs, and write a test for each path
#[derive(clap::Args, Clone)]
pub struct Arguments {
    /// The program: .c, .rs, .bc and .ll files, .java, .class and .jar files, a Cargo package, what everypath-cc has built, or a compile_commands.json
    #[arg(required = true, index = 1, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The program's own arguments
    #[arg(last = true, index = 2, value_name = "ARGS")]
    pub program_arguments: Vec<OsString>,
    /// `argv[0]`, if it is not to be the stem of the first file.
    #[arg(skip)]
    pub program_name: Option<OsString>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "Program")]
    pub defines: Vec<String>,
    /// Look for headers in this folder
    #[arg(short = 'I', value_name = "DIR", help_heading = "Program")]
    pub include_dirs: Vec<PathBuf>,
    /// Optimise. Paths are then those of the optimised code [default: 0]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s", "z"], help_heading = "Program")]
    optimization: Option<String>,
    /// Pass a flag to clang
    #[arg(long = "clang-flag", value_name = "FLAG", allow_hyphen_values = true, help_heading = "Program")]
    pub clang_flags: Vec<String>,
    /// Jars and folders of Java classes, separated by colons
    #[arg(
        long = "classpath",
        alias = "class-path",
        value_name = "PATHS",
        value_delimiter = ':',
        help_heading = "Program"
    )]
    pub class_path: Vec<PathBuf>,
    /// Start at this function, harness, class or Class.method [default: main]
    #[arg(long, value_name = "FUNCTION", help_heading = "Program")]
    pub entry: Option<String>,
    #[command(flatten)]
    rewrites: crate::cc_flags::RewriteFlags,
    #[command(flatten)]
    environment: EnvironmentArguments,
    #[command(flatten)]
    pub rust: crate::rust::Flags,
    /// What `--function`, `equiv` and `extract` add.
    #[arg(skip)]
    pub java: JavaOptions,
    /// Only `run` itself has the flags for it.
    #[arg(skip)]
    pub world: crate::world::World,
    /// Only `run` itself and `resume` have the flags for it.
    #[arg(skip)]
    pub cluster: crate::cluster::Flags,

    /// The kinds of bug to report, such as `-leak`, `klee` or `assertion,abort`
    #[arg(long, value_name = "LIST", default_value = "all", value_parser = flags::checks)]
    #[arg(allow_hyphen_values = true, help_heading = "Checks")]
    pub checks: Checks,
    /// Let malloc, calloc and realloc fail
    #[arg(long, help_heading = "Checks")]
    alloc_may_fail: bool,
    /// A larger stack is a stack-overflow
    #[arg(long, value_name = "SIZE", default_value = "8M", value_parser = flags::bytes, help_heading = "Checks")]
    max_stack: u64,

    /// Stop after this long, such as 30s, 5min or 1h [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, help_heading = "Limits")]
    pub max_time: Option<Duration>,
    /// Give up on one solver query after this long [default: 10s, or a fifth of --max-time if that is less]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, help_heading = "Limits")]
    pub max_solver_time: Option<Duration>,
    /// Use at most this much memory, such as 512M or 2G [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = flags::bytes, help_heading = "Limits")]
    pub max_memory: Option<u64>,
    /// Cut a path after this many branches that could go either way
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(super) max_depth: Option<u32>,
    /// Try only the schedules that interrupt a thread which could go on at most this often
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(super) max_preemptions: Option<u32>,
    /// Try steps of threads in every order, also those that commute
    #[arg(long, hide = true)]
    pub(super) no_reduction: bool,
    /// Stop when this many paths have ended
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Limits")]
    pub max_paths: Option<u64>,
    /// Stop when this many instructions have run, on all paths together
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Limits")]
    pub max_instructions: Option<u64>,

    /// The order in which paths are explored
    #[arg(long, value_enum, default_value = "mixed", help_heading = "Search")]
    pub(super) search: SearchName,
    /// Merge paths where they meet again. There are then fewer paths, with harder conditions
    #[arg(long, help_heading = "Search")]
    pub merge: bool,
    /// Worker threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Search")]
    pub jobs: Option<u16>,
    /// Seeds the search's random choices
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Search")]
    pub seed: u64,
    /// Follow these inputs first, and branch out from them: .ktest files, or a raw corpus
    #[arg(long = "seed-dir", value_name = "DIR", help_heading = "Search")]
    pub seed_sources: Vec<PathBuf>,
    /// The SMT solver for floats and hard queries
    #[arg(long, value_enum, default_value = "z3", help_heading = "Search")]
    pub(super) solver: SolverName,
    /// Check every answer of the solver's layers against the SMT solver
    #[arg(long, hide = true)]
    pub(super) cross_check: bool,

    /// The folder for results [default: a new everypath-out-N, linked as everypath-last]
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    pub out: Option<PathBuf>,
    /// Which paths get a test [default: the first 10,000, and then as `new`]
    #[arg(long, value_enum, help_heading = "Results")]
    pub tests: Option<Tests>,
    /// More files to write, separated by commas
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',', help_heading = "Results")]
    pub write: Vec<Extra>,
    /// Print the source lines that fork the most and cost the most solver time
    #[arg(long, help_heading = "Results")]
    pub(super) profile: bool,
    /// Write a checkpoint this often
    #[arg(long, hide = true, value_parser = flags::duration)]
    pub checkpoint_interval: Option<Duration>,
    #[command(flatten)]
    pub acceptance: Acceptance,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum SearchName {
    /// Depth first, with regular turns for `coverage` and `random-path`
    #[value(alias = "default")]
    Mixed,
    /// Depth first
    Dfs,
    /// Breadth first
    Bfs,
    /// A random walk from the root, which favours short paths
    RandomPath,
    /// Nearest to uncovered code first
    Coverage,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum SolverName {
    Z3,
    Bitwuzla,
    Cvc5,
    Yices,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Tests {
    /// Every path
    All,
    /// Paths with new coverage or a new bug
    New,
    /// Paths with a new bug
    Bugs,
    /// No path
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Extra {
    /// Each test's conditions in KLEE's query language
    Kquery,
    /// Each test's conditions in SMT-LIB2
    Smt2,
    /// The lines that each test was the first to cover
    Cov,
    /// Each test's branch outcomes
    Path,
    /// How often each instruction ran, for KCachegrind
    Istats,
}

impl Arguments {
    pub fn request(&self, setup: &Setup) -> Request {
        Request {
            files: self.files.clone(),
            compile: self.compile_options(),
            entry: self.entry.clone().unwrap_or_else(|| "main".into()),
            symbolic_environment: ArgumentItem::parse_all(&setup.arguments)
                .is_ok_and(|items| items.iter().any(ArgumentItem::is_symbolic)),
            rewrites: self.rewrites.rewrites(),
            models: self.world.models.clone(),
            is_builtin: everypath_explore::is_builtin,
        }
    }

    pub fn compile_options(&self) -> CompileOptions {
        let target_flags = self.world.target.iter().flat_map(Target::clang_flags).collect();
        CompileOptions {
            java: JavaOptions { class_path: self.class_path.clone(), ..self.java.clone() },
            defines: self.defines.clone(),
            include_dirs: self.include_dirs.clone(),
            optimization: self.optimization.clone(),
            target: self.world.target.clone(),
            clang_flags: [target_flags, self.rewrites.rewrites().clang_flags(), self.clang_flags.clone()]
                .concat(),
            rust: self.rust.options(),
        }
    }

    pub fn setup(&self) -> Result<Setup> {
        // Without its folder, so that a run does not depend on where the program lies.
        let name = self.program_name.as_deref().or(self.files[0].file_stem()).unwrap_or("program".as_ref());
        let setup = Setup {
            checks: if self.rewrites.cbmc { self.checks.without(BugKind::Leak) } else { self.checks },
            alloc_may_fail: self.alloc_may_fail,
            max_stack_bytes: self.max_stack,
            ..self.environment.setup(name.as_bytes(), &self.program_arguments)?
        };
        crate::front_end::check_symbolic_environment(&self.files, &setup)?;
        Ok(setup)
    }

    /// Merged paths cannot be stored, so with `--merge` there are no checkpoints.
    pub fn resumable_settings(&self, started: Instant) -> Settings {
        let interval = self.checkpoint_interval.unwrap_or(USUAL_CHECKPOINT_INTERVAL);
        Settings { checkpoint_interval: (!self.merge).then_some(interval), ..self.settings(started) }
    }

    pub fn settings(&self, started: Instant) -> Settings {
        Settings {
            profile: self.profile,
            merging: if self.merge { Merging::Everywhere } else { Merging::InRegions },
            proving: None,
            checkpoint_interval: None,
            report_waiting: true,
            cancelled_by: Vec::new(),
            seeds: Vec::new(),
            max_instructions: self.max_instructions,
            search: match self.search {
                SearchName::Mixed => Search::Mixed,
                SearchName::Dfs => Search::DepthFirst,
                SearchName::Bfs => Search::BreadthFirst,
                SearchName::RandomPath => Search::RandomPath,
                SearchName::Coverage => Search::Coverage,
            },
            jobs: self.jobs.map_or_else(crate::all_cores, usize::from),
            seed: self.seed,
            deadline: self.max_time.map(|limit| started + limit),
            max_memory: self.max_memory.or_else(|| Some(host_memory::available_bytes()? / 2)),
            max_depth: self.max_depth,
            scheduling: Scheduling { most_preemptions: self.max_preemptions, is_reduced: !self.no_reduction },
            max_paths: self.max_paths,
            solver: everypath_solver::Options {
                backend: match self.solver {
                    SolverName::Z3 => Backend::Z3,
                    SolverName::Bitwuzla => Backend::Bitwuzla,
                    SolverName::Cvc5 => Backend::Cvc5,
                    SolverName::Yices => Backend::Yices,
                },
                query_time: self.max_solver_time.unwrap_or_else(|| {
                    self.max_time.map_or(USUAL_QUERY_TIME, |limit| USUAL_QUERY_TIME.min(limit / 5))
                }),
                interrupt: Arc::default(),
                cross_check: self.cross_check,
            },
        }
    }
}
