//! Counts the bytes of a file or of standard input that equal the first of an argument.

use std::io::Read;
use std::process::ExitCode;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let Some(&wanted) = words.first().and_then(|word| word.as_encoded_bytes().first()) else {
        return ExitCode::from(2);
    };
    let mut text = Vec::new();
    match words.get(1) {
        Some(name) => text = std::fs::read(name).unwrap_or_default(),
        None => drop(std::io::stdin().read_to_end(&mut text)),
    }
    let count = text.iter().filter(|&&byte| byte == wanted).count();
    std::fs::write("count", count.to_string()).unwrap();
    println!("{}", std::fs::read_to_string("count").unwrap());
    assert!(count < 2 || wanted != b'!', "too loud");
    ExitCode::SUCCESS
}
