//! `include_dir!` does not notice a new file by itself.

fn main() {
    println!("cargo::rerun-if-changed=../../runtime/java");
    println!("cargo::rerun-if-changed=../../sdk/java");
}
