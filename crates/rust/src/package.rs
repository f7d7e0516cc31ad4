//! What Cargo says of a workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use crate::toolchain::{output_of, tool};
use crate::{Error, MANIFEST, Options};

/// What `targets` has given out. A root may lie outside its package, which then cannot be found from it.
static LISTED: Mutex<Vec<Target>> = Mutex::new(Vec::new());

#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub kind: Kind,
    /// Its first source file.
    pub root: PathBuf,
    pub package: String,
    pub required_features: Vec<String>,
    pub(crate) manifest: PathBuf,
    /// Cargo's own, for the workspace.
    pub(crate) target_folder: PathBuf,
    /// The crates that any member of the workspace depends on directly.
    pub(crate) dependencies: Vec<String>,
    pub(crate) is_for_a_fuzzer: bool,
    /// Those that only the other chosen packages have.
    pub(crate) features_of_others: Vec<String>,
}

impl Target {
    /// The one folder that we write into, within Cargo's.
    pub(crate) fn own_folder(&self) -> PathBuf {
        self.target_folder.join(crate::cargo::PROFILE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Library,
    Binary,
    Example,
    Test,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    targets: Vec<ListedTarget>,
    dependencies: Vec<Dependency>,
    features: BTreeMap<String, Vec<String>>,
}

impl Package {
    fn has_feature(&self, name: &str) -> bool {
        match name.split_once('/') {
            Some((owner, _)) => owner == self.name || self.dependencies.iter().any(|used| used.name == owner),
            None => self.features.contains_key(name),
        }
    }
}

#[derive(Deserialize)]
struct ListedTarget {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

/// Those of the packages that the options choose. `path` is a manifest or its folder.
pub fn targets(path: &Path, options: &Options) -> Result<Vec<Target>, Error> {
    let workspace = Workspace::read(&if path.is_dir() { path.join(MANIFEST) } else { path.into() })?;
    let names = || workspace.packages.iter().map(|package| package.name.as_str());
    if let Some(name) = options.packages.iter().find(|wanted| names().all(|name| name != *wanted)) {
        return Err(Error::UnknownPackage {
            name: name.clone(),
            known: names().collect::<Vec<_>>().join(", "),
        });
    }
    let is_chosen = |package: &&Package| match &options.packages[..] {
        _ if options.is_whole_workspace => true,
        [] => workspace.workspace_default_members.contains(&package.id),
        names => names.contains(&package.name),
    };
    let (chosen, mut targets) = (workspace.packages.iter().filter(is_chosen), Vec::new());
    for package in chosen.clone() {
        let is_of_others =
            |name: &&str| !package.has_feature(name) && chosen.clone().any(|other| other.has_feature(name));
        let features = options.features.iter().flat_map(|list| list.split_whitespace());
        let features: Vec<_> = features.filter(is_of_others).map(String::from).collect();
        let own = workspace.targets_of(package).into_iter();
        targets.extend(own.map(|target| Target { features_of_others: features.clone(), ..target }));
    }
    LISTED.lock().unwrap_or_else(PoisonError::into_inner).extend(targets.iter().cloned());
    Ok(targets)
}

/// A file that lies in a package and is no target's root is built alone.
pub fn target_with_root(root: &Path) -> Result<Option<Target>, Error> {
    let listed = LISTED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(target) = listed.iter().rfind(|target| target.root == root) {
        return Ok(Some(target.clone()));
    }
    let root = root.canonicalize().map_err(Error::at(root))?;
    let Some(manifest) = root.ancestors().map(|folder| folder.join(MANIFEST)).find(|file| file.is_file())
    else {
        return Ok(None);
    };
    let workspace = Workspace::read(&manifest)?;
    let mut targets = workspace.packages.iter().flat_map(|package| workspace.targets_of(package));
    Ok(targets.find(|target| target.root.canonicalize().is_ok_and(|own| own == root)))
}

impl Workspace {
    fn read(manifest: &Path) -> Result<Self, Error> {
        let manifest = manifest.canonicalize().map_err(Error::at(manifest))?;
        let mut command = tool("cargo", manifest.parent().unwrap_or(&manifest));
        let output = output_of(command.args(["metadata", "--no-deps", "--format-version=1"]))?;
        serde_json::from_slice(&output.stdout).map_err(|error| {
            let said = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
            Error::Manifest {
                manifest,
                message: if output.status.success() { error.to_string() } else { said },
            }
        })
    }

    fn targets_of(&self, package: &Package) -> Vec<Target> {
        let used = self.packages.iter().flat_map(|package| &package.dependencies);
        let dependencies: Vec<_> = used.map(|used| used.name.replace('-', "_")).collect();
        let target = |listed: &ListedTarget| {
            Some(Target {
                kind: match listed.kind.first()?.as_str() {
                    "lib" | "rlib" | "dylib" | "cdylib" | "staticlib" => Kind::Library,
                    "bin" => Kind::Binary,
                    "example" => Kind::Example,
                    "test" => Kind::Test,
                    _ => return None,
                },
                name: listed.name.clone(),
                root: listed.src_path.clone(),
                package: package.name.clone(),
                required_features: listed.required_features.clone(),
                manifest: package.manifest_path.clone(),
                target_folder: self.target_directory.clone(),
                dependencies: dependencies.clone(),
                is_for_a_fuzzer: package.dependencies.iter().any(|used| used.name == "libfuzzer-sys"),
                features_of_others: Vec::new(),
            })
        };
        package.targets.iter().filter_map(target).collect()
    }
}
