//! Runs the binary on the files under `tests/`, which `tests/README.md` describes.

mod bugs;
mod generated;
mod manual;
mod native;
mod networks;
mod paths;
mod proofs;
mod schedules;
mod scratch;
mod scripts;

use libtest_mimic::Arguments;

fn main() {
    let trials = [
        bugs::trials(),
        native::trials(),
        paths::trials(),
        scripts::trials(),
        proofs::trials(),
        generated::trials(),
        schedules::trials(),
        networks::trials(),
        manual::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}
