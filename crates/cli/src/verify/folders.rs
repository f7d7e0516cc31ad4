//! Where the results of proofs go. A lone proof fills the folder. Several get one inside it each, beside a summary of all.

use std::time::Instant;

use anyhow::{Context, Result};
use everypath_artifacts::{ProofEntry, Summary, file_names};

use super::plan::Step;
use crate::run::{Audience, OutFolder, Run, SummaryFile};

pub struct Folders {
    /// A lone proof takes it.
    top: Option<OutFolder>,
    overall_file: Option<SummaryFile>,
    overall: Summary,
}

impl Folders {
    pub fn claim(audience: &dyn Audience, steps: &[Step]) -> Result<Self> {
        let top = audience.claim_folder()?;
        let is_lone = steps.iter().filter(|step| !step.is_assumed).count() == 1;
        let overall_file = (!is_lone).then(|| top.reserve_summary()).transpose()?;
        Ok(Self { top: Some(top), overall_file, overall: Summary { complete: true, ..Summary::default() } })
    }

    pub fn for_proof(&mut self, name: &str) -> Result<OutFolder> {
        match (&self.overall_file, &self.top) {
            (Some(_), Some(top)) => OutFolder::claim(Some(&top.path().join(name.replace(['/', '.'], "_")))),
            _ => self.top.take().context("the folder for results is taken"),
        }
    }

    pub fn note(&mut self, entry: &ProofEntry) {
        self.overall.proofs.push(entry.clone());
    }

    pub fn write(&mut self, run: &Run, file: SummaryFile, summary: &Summary) -> Result<()> {
        let overall = &mut self.overall;
        let folder = run.folder.path().file_name().unwrap_or_default().to_string_lossy();
        overall.include(summary, &folder);
        overall.proofs.extend_from_slice(&summary.proofs);
        let proofs = if self.overall_file.is_some() { &summary.proofs } else { &overall.proofs };
        file.write(&Summary { proofs: proofs.clone(), ..summary.clone() })
            .with_context(|| run.folder.cannot_write(file_names::SUMMARY))
    }

    pub fn finish(self, started: Instant) -> Result<Vec<ProofEntry>> {
        let summary = Summary { finished: true, seconds: started.elapsed().as_secs_f64(), ..self.overall };
        if let Some((file, top)) = self.overall_file.zip(self.top) {
            file.write(&summary).with_context(|| top.cannot_write(file_names::SUMMARY))?;
        }
        Ok(summary.proofs)
    }
}
