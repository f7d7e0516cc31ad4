//! Makes the proofs of a plan one by one, and keeps what later ones may use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use everypath_artifacts::Summary;
use everypath_explore::{Observer, Settings};
use everypath_llvm::Bitcode;
use everypath_prove::{Proof, StandIn, Strategy, Task, Verdict};

use super::folders::Folders;
use super::plan::Step;
use super::{Arguments, StrategyName, function_named, verdicts};
use crate::run::{self, Audience, Prepared, ProgressDisplay, Run, Tests};

const USUAL_TIME: Duration = Duration::from_secs(60);

pub struct Series<'a> {
    pub arguments: &'a Arguments,
    pub audience: &'a dyn Audience,
    pub prepared: Prepared,
    pub bitcode: Bitcode,
    /// What loading the program has taken for granted.
    pub assumes: Vec<String>,
    pub settings: Settings,
    pub folders: Folders,
    /// By a spec's name, and whether it is assumed.
    pub usable: BTreeMap<(String, bool), UsableSpec>,
    /// When the last proof ended.
    pub since: Instant,
}

pub struct UsableSpec {
    summary: Result<Arc<everypath_prove::Summary>, String>,
    /// A proof that uses the spec assumes these too.
    assumes: Vec<String>,
}

impl Series<'_> {
    /// `left` counts this step too. An assumed spec has no summary of its own.
    pub fn take(&mut self, step: Step, left: usize) -> Result<Option<Summary>> {
        let Step { name, program, entry, uses, subject, is_assumed } = step;
        let (arguments, settings) = (self.arguments, self.share_of_time(left));
        let (mut stand_ins, mut assumes) = (Vec::new(), self.assumes.clone());
        for used in uses {
            let usable = &self.usable[&(used.spec.clone(), used.is_assumed)];
            assumes.extend_from_slice(&usable.assumes);
            let summary = usable.summary.clone();
            stand_ins.push(StandIn {
                function: used.function,
                spec: used.spec,
                position: used.position,
                summary,
            });
        }
        let named = arguments.uninterpreted.iter().filter_map(|name| function_named(&program, name));
        let opaque: Vec<_> = named.filter(|&function| Some(function) != subject).collect();
        assumes.extend(opaque.iter().map(|&id| {
            format!("`{}` is pure, returns, and has no bug (--uninterpreted)", program.function(id).name)
        }));
        let task = Task {
            program: &program,
            setup: &self.prepared.setup,
            settings: &settings,
            entry,
            subject,
            stand_ins: &stand_ins,
            opaque: &opaque,
            unwind: arguments.unwind,
            asks_about_paths: !arguments.no_path_sat,
            strategy: if arguments.strategy == StrategyName::Merge {
                Strategy::Merge
            } else {
                Strategy::Race
            },
            watcher: &ProgressDisplay::new(self.since),
        };
        if let (true, Some(subject)) = (is_assumed, subject) {
            assumes
                .push(format!("`{}` meets `{name}`, which is only assumed", program.function(subject).name));
            self.usable.insert(
                (name.clone(), true),
                UsableSpec { summary: everypath_prove::assume(task, subject), assumes },
            );
            self.folders.note(&verdicts::assumed(name));
            return Ok(None);
        }
        let proof = everypath_prove::prove(task);
        assumes.extend(proof.totals.assumptions.iter().cloned());
        assumes.extend(verdicts::on_allocations(&self.prepared.setup, &proof));
        self.usable.insert(
            (name.clone(), false),
            UsableSpec { summary: proof.summary.clone(), assumes: assumes.clone() },
        );

        let (folder, started) =
            (self.folders.for_proof(&name)?, std::mem::replace(&mut self.since, Instant::now()));
        let (run, file) = self.prepared.start(&name, program, &self.bitcode, settings, folder, started)?;
        let mut summary = self.record(run, &proof, assumes)?;
        summary.proofs.push(verdicts::entry(name, &proof, run, &summary, &stand_ins));
        self.folders.write(run, file, &summary)?;
        Ok(Some(summary))
    }

    fn record(&self, run: &Run, proof: &Proof, assumes: Vec<String>) -> Result<Summary> {
        let recorder = self.arguments.run.recorder(run, self.audience, Some(Tests::Bugs))?;
        recorder.paths_ended(proof.counterexample.as_slice());
        let assumes = [verdicts::assumptions(run, proof), assumes].concat();
        let mut summary =
            run::summarise(run, proof.totals.clone(), recorder.finish(&proof.totals.block_counts), assumes);
        let mut seen = BTreeSet::new();
        summary.assumes.retain(|line| seen.insert(line.clone()));
        Ok(Summary {
            complete: summary.complete && proof.verdict == Verdict::Proved,
            most_constrained: None,
            ..summary
        })
    }

    /// Under `--max-time`, a hard proof leaves some time for those after it.
    fn share_of_time(&self, proofs_left: usize) -> Settings {
        let (mut settings, now) = (self.settings.clone(), Instant::now());
        let time = settings
            .deadline
            .map_or(USUAL_TIME, |end| end.saturating_duration_since(now) / proofs_left.min(2) as u32);
        settings.deadline = Some(now + time);
        settings.solver.query_time =
            self.arguments.run.max_solver_time.unwrap_or(time + Duration::from_secs(1));
        settings
    }
}
