//! Counts of what the solver did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Statistics {
    pub queries: u64,
    pub unknown: u64,
    /// Answers of the built-in layers that the cross-check contradicted.
    pub disagreements: u64,
    pub cross_checked: u64,
    pub time: Duration,
    pub layers: Vec<LayerStatistics>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LayerStatistics {
    #[serde(skip)]
    pub name: &'static str,
    pub answered: u64,
    /// Includes the time spent on queries that the layer passed on.
    pub time: Duration,
}

impl Statistics {
    pub fn merge(&mut self, other: &Self) {
        self.queries += other.queries;
        self.unknown += other.unknown;
        self.disagreements += other.disagreements;
        self.cross_checked += other.cross_checked;
        self.time += other.time;
        for layer in &other.layers {
            match self.layers.iter_mut().find(|own| own.name == layer.name) {
                Some(own) => {
                    own.answered += layer.answered;
                    own.time += layer.time;
                }
                None => self.layers.push(layer.clone()),
            }
        }
    }
}
