#![no_main]

#[path = "../../crates/cli/src/flags.rs"]
mod flags;

use everypath_artifacts::check_names;
use everypath_artifacts::file_names::TestFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(checks) = flags::checks(text) {
        let spelled_out = [vec!["none".into()], check_names(checks)].concat().join(",");
        assert_eq!(flags::checks(&spelled_out), Ok(checks));
    }
    if let Ok(duration) = flags::duration(text) {
        assert!(std::time::Instant::now().checked_add(duration).is_some());
    }
    assert_ne!(flags::bytes(text), Ok(0));
    assert!(TestFile::KTest.number(text).is_none() || text.ends_with(".ktest"));
});
