#![no_main]

use everypath_artifacts::{LogEncoder, LogEntry, LogReader};

fn entries(file: &[u8]) -> Vec<LogEntry> {
    LogReader::new(file).into_iter().flatten().flatten().collect()
}

fn encode(entries: &[LogEntry]) -> Vec<u8> {
    let (mut encoder, mut file) = (LogEncoder::default(), Vec::new());
    entries.iter().for_each(|entry| encoder.append(&entry.record, entry.test, entry.cut.as_deref()));
    encoder.flush(&mut file).unwrap();
    file
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    entries(bytes);
    let read = entries(&[&encode(&[]), bytes].concat());
    assert_eq!(format!("{:?}", entries(&encode(&read))), format!("{read:?}"));
});
