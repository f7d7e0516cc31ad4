#![no_main]

#[path = "../../crates/llvm/src/producer.rs"]
mod producer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    producer::major_version(bytes);
    producer::major_version(&[b"BC\xc0\xde", bytes].concat());
});
