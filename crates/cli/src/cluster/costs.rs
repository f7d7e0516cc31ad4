//! What the units of a run have cost, for `--profile`.

use std::time::Duration;

use everypath_artifacts::wording::{counted, grouped};

/// Each is a sum over the units that came back.
#[derive(Default)]
pub struct Costs {
    pub units: u64,
    pub paths: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    /// From submitting a unit to reading its report.
    pub round_trips: Duration,
    pub in_engines: Duration,
    pub loading: Duration,
    /// The coordinator's time, apart from that for paths.
    pub for_units: Duration,
    pub for_paths: Duration,
}

impl Costs {
    pub fn text(&self) -> String {
        let units = self.units.max(1);
        let milliseconds = |time: Duration| 1e3 * time.as_secs_f64() / units as f64;
        format!(
            "{} with {}, and on average:\n  \
             engine       {:.1} ms, of which {:.1} ms to load the program\n  \
             dask         {:.1} ms\n  \
             size         {} bytes out, {} bytes back\n  \
             coordinator  {:.3} ms for a unit, {:.3} µs for a path",
            counted(self.units, "work unit"),
            counted(self.paths, "path"),
            milliseconds(self.in_engines),
            milliseconds(self.loading),
            milliseconds(self.round_trips.saturating_sub(self.in_engines)),
            grouped(self.bytes_sent / units),
            grouped(self.bytes_received / units),
            milliseconds(self.for_units),
            1e6 * self.for_paths.as_secs_f64() / self.paths.max(1) as f64,
        )
    }
}
