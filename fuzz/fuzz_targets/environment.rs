#![no_main]

use everypath_artifacts::{ArgumentItem, Invocation, KTest, given_files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let empty = given_files::to_bytes(&[]);
    let header = &empty[..empty.len() - size_of::<u32>()];
    if let Ok(files) = given_files::parse(&[header, bytes].concat()) {
        assert_eq!(given_files::parse(&given_files::to_bytes(&files)).ok(), Some(files));
    }
    let arguments: Vec<Vec<u8>> = bytes.split(|&byte| byte == b' ').map(<[u8]>::to_vec).collect();
    if let Ok(items) = ArgumentItem::parse_all(&arguments) {
        assert!(items.len() <= arguments.len());
    }
    if let Ok(test) = KTest::parse(bytes) {
        let _ = Invocation::of(&test);
    }
});
