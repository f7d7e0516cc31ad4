use std::{env, process::Command};

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    let (object, archive) = (format!("{out}/table.o"), format!("{out}/libtable.a"));
    let compiler = env::var("CC").unwrap_or("cc".into());
    assert!(
        Command::new(compiler)
            .args(["-g", "-fPIC", "-c", "table.c", "-o", &object])
            .status()
            .unwrap()
            .success()
    );
    assert!(Command::new("ar").args(["crs", &archive, &object]).status().unwrap().success());
    println!("cargo::rustc-link-search=native={out}\ncargo::rustc-link-lib=static=table");
}
