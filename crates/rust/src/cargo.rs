//! Builds a target of a package, in a folder of our own within Cargo's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::package::{Kind, Target};
use crate::sdk::Sdk;
use crate::sources::Ledger;
use crate::toolchain::{Library, Toolchain, code_flags, digest, link, locked, succeed, tool};
use crate::{Built, Error, Request};

pub const PROFILE: &str = "everypath";
const PROFILE_SETTINGS: [&str; 5] =
    ["inherits='dev'", "lto='fat'", "panic='abort'", "incremental=false", "split-debuginfo='off'"];
/// The SDK calls the engine, and a fuzzer's harness has no `main`.
const TOLERANT_LINKER: &str = "-Clink-arg=-Wl,--unresolved-symbols=ignore-all";
const EMPTY_ARCHIVE: &str = "!<arch>\n";

/// The fields that matter here, of all kinds of message.
#[derive(Deserialize)]
struct Message {
    target: Option<Compiled>,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    #[serde(default)]
    linked_libs: Vec<String>,
    #[serde(default)]
    linked_paths: Vec<String>,
}

#[derive(Deserialize)]
struct Compiled {
    src_path: PathBuf,
}

pub fn build(target: &Target, request: &Request) -> Result<Built, Error> {
    let home = target.manifest.parent().unwrap_or(&target.manifest);
    let (toolchain, folder) = (Toolchain::of(home)?, target.own_folder());
    let sdk = Sdk::build(&toolchain, request)?;
    let shared =
        [code_flags(request), sdk.flags(|name| target.dependencies.iter().any(|used| used == name))].concat();
    let fuzzing = target.is_for_a_fuzzer.then(|| "--cfg=fuzzing".to_owned());
    let flags = [&shared[..], fuzzing.as_slice(), &request.options.rustc_flags].concat();

    let _lock = locked(&folder)?;
    let mut command = tool("cargo", home);
    command.args([
        "rustc",
        "--quiet",
        "--message-format=json-render-diagnostics",
        "--package",
        &target.package,
    ]);
    command.args(["--target", &toolchain.host, "--profile", PROFILE, "--target-dir"]).arg(&folder);
    command.args(PROFILE_SETTINGS.map(|setting| format!("--config=profile.{PROFILE}.{setting}")));
    pass_flags(&mut command, &flags);
    choose_features(&mut command, target, request);
    stand_in_for_native_tools(&mut command, &folder, request)?;
    match target.kind {
        Kind::Library => command.args(["--lib", "--crate-type=rlib"]),
        Kind::Binary => command.args(["--bin", &target.name]),
        Kind::Example => command.args(["--example", &target.name, "--crate-type=bin"]),
        Kind::Test => command.args(["--test", &target.name]),
    };
    command.arg("--");
    if target.kind != Kind::Library {
        command.args(["--emit=llvm-bc", TOLERANT_LINKER]);
    }
    request.options.ask_for_kept(&mut command);
    let [for_host, products] = [folder.join(PROFILE), folder.join(&toolchain.host).join(PROFILE)];
    let ledger = Ledger::open(&folder);
    if ledger.has_backdated_source() {
        for place in [&for_host, &products] {
            fs::remove_dir_all(place.join(".fingerprint")).ok();
        }
    }
    let output = succeed(&mut command, &format!("the package `{}`", target.package))?;
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let messages: Vec<Message> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();

    let missing = || Error::NoBitcode { name: target.name.clone(), folder: folder.clone() };
    let is_own = |message: &&Message| message.target.as_ref().is_some_and(|own| own.src_path == target.root);
    let product = messages.iter().rfind(is_own).and_then(|own| own.filenames.first()).ok_or_else(missing)?;
    ledger.update(&product.with_extension("d"))?;
    let folders = vec![products.join("deps"), for_host.join("deps")];
    let library = (target.kind == Kind::Library).then(|| Library {
        file: product.clone(),
        folders,
        flags: shared,
        toolchain,
    });
    let bitcode = if let Some(library) = &library {
        let stem = format!("{}-{}-{}-", target.package, target.name, digest(&request.options.kept));
        let bitcode = products.join(format!("{stem}{}.bc", digest(identity(product))));
        if !bitcode.exists() {
            let is_earlier = |file: &PathBuf| {
                file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&stem))
            };
            bitcode_in(&products).filter(is_earlier).for_each(|file| drop(fs::remove_file(file)));
            link(&[library], &bitcode)?;
        }
        bitcode
    } else {
        // Cargo names the copy of an executable, and the bitcode lies beside the original.
        let mut all = ["deps", "examples"].into_iter().flat_map(|name| bitcode_in(&products.join(name)));
        all.find(|file| identity(&file.with_extension("")) == identity(product)).ok_or_else(missing)?
    };
    let archives = messages.iter().flat_map(archives_of).filter(|archive| archive.starts_with(&products));
    Ok(Built { bitcode, crate_name: target.name.replace('-', "_"), archives: archives.collect(), library })
}

/// Cargo takes flags from one source alone, so ours join the one that the user has.
fn pass_flags(command: &mut Command, flags: &[String]) {
    let split = |name: &str, separator: char| {
        Some(
            std::env::var(name)
                .ok()?
                .split(separator)
                .filter(|flag| !flag.is_empty())
                .map(String::from)
                .collect(),
        )
    };
    let given: Option<Vec<String>> =
        split("CARGO_ENCODED_RUSTFLAGS", '\x1f').or_else(|| split("RUSTFLAGS", ' '));
    match given {
        Some(given) => command.env("CARGO_ENCODED_RUSTFLAGS", [&given[..], flags].concat().join("\x1f")),
        // A list of strings is the same in JSON and in TOML.
        None => command.arg(format!("--config=target.'cfg(all())'.rustflags={}", serde_json::json!(flags))),
    };
}

fn choose_features(command: &mut Command, target: &Target, request: &Request) {
    let options = &request.options;
    let chosen = options.features.iter().flat_map(|list| list.split_whitespace());
    let own = chosen.filter(|name| target.features_of_others.iter().all(|other| other != name));
    let required = target.required_features.iter().map(String::as_str);
    command.args(own.chain(required).map(|name| format!("--features={name}")));
    command.args(options.has_all_features.then_some("--all-features"));
    command.args(options.lacks_default_features.then_some("--no-default-features"));
}

/// C is compiled so that it carries its bitcode, and libFuzzer is not compiled at all.
fn stand_in_for_native_tools(command: &mut Command, folder: &Path, request: &Request) -> Result<(), Error> {
    let [compiler, fuzzer] = ["everypath-cc", "libno_fuzzer.a"].map(|name| folder.join(name));
    if !fuzzer.exists() {
        fs::write(&fuzzer, EMPTY_ARCHIVE).map_err(Error::at(&fuzzer))?;
    }
    command.env("CUSTOM_LIBFUZZER_PATH", fuzzer).env("CUSTOM_LIBFUZZER_STD_CXX", "none");
    if let Some(everypath) = &request.options.c_compiler {
        if fs::read_link(&compiler).ok().as_ref() != Some(everypath) {
            fs::remove_file(&compiler).ok();
            std::os::unix::fs::symlink(everypath, &compiler).map_err(Error::at(&compiler))?;
        }
        command.env("CC", compiler);
    }
    Ok(())
}

pub fn identity(file: &Path) -> Option<(u64, std::time::SystemTime)> {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

pub fn bitcode_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "bc"))
}

/// A build script names a library as `KIND=NAME`, and a folder likewise.
fn archives_of(message: &Message) -> Vec<PathBuf> {
    let value = |text: &str| text.split_once('=').map_or(text, |(_, value)| value).to_owned();
    let find = |library: &String| {
        let mut files = message
            .linked_paths
            .iter()
            .map(|folder| Path::new(&value(folder)).join(format!("lib{}.a", value(library))));
        files.find(|file| file.is_file())
    };
    message.linked_libs.iter().filter_map(find).collect()
}
