#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some([length, body @ ..]) = data.strip_prefix(b"LEN") {
        std::hint::black_box(&body[..usize::from(*length)]);
    }
});
