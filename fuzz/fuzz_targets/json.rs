#![no_main]

use everypath_artifacts::{RunDescription, Summary};
use everypath_outcome::Setup;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if let Ok(summary) = Summary::parse(text) {
        assert_eq!(Summary::parse(&summary.to_bytes()).unwrap().bugs, summary.bugs);
    }
    if let Ok(description) = RunDescription::parse(text) {
        let again = RunDescription::parse(&description.to_bytes()).unwrap();
        assert_eq!(Setup::from(&again.setup).arguments, Setup::from(&description.setup).arguments);
    }
});
