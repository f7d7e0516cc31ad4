#![no_main]

use everypath_artifacts::{KTest, describe_objects};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(test) = KTest::parse(file) {
        assert!(!describe_objects(&test).concat().contains(char::is_control));
        assert_eq!(KTest::parse(&test.to_bytes()), Ok(test));
    }
});
