//! Prints the lowered code of some files. Arguments that start with a dash go to clang.

use std::process::ExitCode;

use everypath_ir::{Origin, Program};
use everypath_llvm::{CompileOptions, Request, load};

fn main() -> ExitCode {
    let (clang_flags, files): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let request = Request {
        files: files.into_iter().map(Into::into).collect(),
        compile: CompileOptions { clang_flags, ..CompileOptions::default() },
        entry: "main".into(),
        symbolic_environment: false,
        rewrites: Default::default(),
        models: None,
        is_builtin: |name| name.starts_with("klee_"),
    };
    match load(&request) {
        Ok(loaded) => print(&loaded.program),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn print(program: &Program) {
    for function in &program.functions {
        let Some(body) = &function.body else {
            println!("{}: no body", function.name);
            continue;
        };
        println!("{}: {} ops, {} slots", function.name, body.code.len(), body.slots);
        for construct in &body.unsupported {
            println!("  unsupported: {construct}");
        }
        if function.origin == Origin::User {
            for (index, (op, position)) in body.code.iter().zip(&body.positions).enumerate() {
                println!("{index:6}  line {:<5} {op:?}", position.line);
            }
        }
    }
}
