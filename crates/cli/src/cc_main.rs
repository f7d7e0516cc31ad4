//! The `everypath-cc` command: `everypath cc` as one word, which CMake insists on.

mod cc;

fn main() {
    cc::compile(std::env::args_os().skip(1))
}
