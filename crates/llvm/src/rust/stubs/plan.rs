//! Finds the functions that stubs name. Nothing calls a replacement, so most need a second build, in which the
//! harness's macro takes their addresses. That also lets rustc follow imports.

use std::path::Path;

use everypath_rust::Built;

use super::{Place, Stub};
use crate::rust::path::{Instance, meanings};
use crate::rust::{self, names, symbols};
use crate::{Error, Request};

/// Whether a `--stub` has a Rust path.
pub fn is_of_rust((original, replacement): &(String, String)) -> bool {
    original.contains("::") || replacement.contains("::")
}

/// Builds the program so that it has what the stubs of its entry point need.
pub fn build(root: &Path, request: &Request) -> Result<(Built, Vec<Stub>), Error> {
    let (built, entry) = (rust::build(root, &request.compile)?, &request.entry);
    let plain = symbols::plain(&built.bitcode)?;
    let options = |option: &str| {
        let prefix = format!("everypath.{option}.{entry}|");
        plain.lines().filter_map(move |name| name.strip_prefix(&prefix))
    };
    let own = options("stub").filter_map(|paths| paths.split_once('|'));
    let mut written: Vec<_> =
        own.map(|(original, stub)| (original.to_owned(), stub.to_owned(), false)).collect();
    let flags = request.rewrites.stubs.iter().filter(|stub| is_of_rust(stub));
    written.extend(flags.map(|(original, stub)| (original.clone(), stub.clone(), !stub.contains("::"))));
    let Some((first, ..)) = written.first() else { return Ok((built, Vec::new())) };
    if request.compile.optimization.as_deref().is_some_and(|level| level != "0") {
        let reason = "rustc inlines calls when it optimises; run without -O".into();
        return Err(Error::Replacement { name: first.clone(), reason });
    }

    let instances =
        |names: String| names.lines().map(|name| Instance::of(&names::readable(name.into()))).collect();
    let mut planner = Planner {
        all: instances(symbols::functions(&built.bitcode)?),
        reachable: instances(symbols::reachable(&built.bitcode, request)?),
        module: entry.rsplit_once("::").map_or(&*built.crate_name, |(module, _)| module),
        home: &built.crate_name,
        kept: Vec::new(),
        may_guess: false,
    };
    let site = options("site").next();
    let mut attempt = |may_guess: bool| {
        (planner.may_guess, planner.kept) = (may_guess, Vec::new());
        let stubs: Vec<_> =
            written.iter().map(|(original, stub, is_c)| planner.plan(original, stub, *is_c)).collect();
        let needy = stubs
            .iter()
            .filter(|stub| stub.pairs.iter().flatten().any(|place| matches!(place, Place::Kept(_))));
        let name = needy.map(|stub| &*stub.original).collect::<Vec<_>>().join("`, `");
        let reason = match (&planner.kept[..], site) {
            ([], _) => return Ok((built.clone(), stubs)),
            ([missing, ..], None) => format!(
                "the program has no function `{missing}`; write the path at which it is defined, and keep it in a \
                 `#[used]` static if nothing calls it"
            ),
            (kept, Some(site)) => {
                let mut options = request.compile.clone();
                options.rust.kept = Some(format!("{site}\n{}", kept.join("\n")));
                match rust::build(root, &options) {
                    Err(Error::Rust(everypath_rust::Error::Compile { message, .. })) => format!(
                        "the harness's module must be able to name `{}`, but rustc says:\n{message}",
                        kept.join("` and `")
                    ),
                    result => return Ok((result?, stubs)),
                }
            }
        };
        Err(Error::Replacement { name, reason })
    };
    attempt(false).or_else(|_| attempt(true))
}

struct Planner<'a> {
    all: Vec<Instance>,
    reachable: Vec<Instance>,
    /// Where the paths start, and its crate.
    module: &'a str,
    home: &'a str,
    /// The expressions for the second build.
    kept: Vec<String>,
    /// A private function that is named through an import is closed to rustc, but often only one looks like it.
    may_guess: bool,
}

impl Planner<'_> {
    fn plan(&mut self, original: &str, replacement: &str, may_be_c: bool) -> Stub {
        let base = self.base_of(original).or_else(|| self.guess(original));
        let is_meant = |instance: &&Instance| match &base {
            Some(base) => instance.base == *base,
            None => instance.resembles(original) && !instance.arguments().is_empty(),
        };
        let mut models: Vec<_> = self.reachable.iter().filter(is_meant).cloned().collect();
        if models.is_empty() {
            // One that is not called is still checked.
            let unused = self.all.iter().filter(is_meant);
            models.extend(
                unused.filter(|model| base.is_none() || model.arguments().is_empty()).take(1).cloned(),
            );
        }
        if base.is_none() {
            let is_plain = |other: &Instance| other.resembles(original) && other.arguments().is_empty();
            if models.is_empty() || self.reachable.iter().any(is_plain) {
                models = vec![Instance::of(original)];
            }
        }
        models.sort_by(|first, second| first.name.cmp(&second.name));
        models.dedup();
        let stub_base = self.base_of(replacement);
        let mut pair = |model: &Instance| {
            let is_stub = |other: &&Instance| {
                Some(&other.base) == stub_base.as_ref() && other.arguments() == model.arguments()
            };
            let known = self.all.iter().find(is_stub).map(|stub| stub.name.clone());
            let known = known.or_else(|| may_be_c.then(|| replacement.into()));
            [(original, base.as_ref().map(|_| model.name.clone())), (replacement, known)]
                .map(|(written, name)| name.map_or_else(|| self.keep(model, written), Place::Named))
        };
        let pairs = models.iter().map(&mut pair).collect();
        Stub { original: original.into(), replacement: replacement.into(), base, pairs }
    }

    fn base_of(&self, written: &str) -> Option<String> {
        meanings(written, self.module)
            .into_iter()
            .find(|base| self.all.iter().any(|other| other.base == *base))
    }

    fn guess(&self, written: &str) -> Option<String> {
        let mut similar = self.all.iter().filter(|other| self.may_guess && other.resembles(written));
        let first = similar.next()?;
        similar.all(|other| other.base == first.base).then(|| first.base.clone())
    }

    fn keep(&mut self, model: &Instance, written: &str) -> Place {
        // Results name a function by its crate, and so may the command line.
        let own = written.strip_prefix(&format!("{}::", self.home)).filter(|_| self.is_no_module(self.home));
        let written = own.map_or(written.into(), |rest| format!("crate::{rest}"));
        self.kept.push(model.spell(&written, self.home));
        Place::Kept(self.kept.len() - 1)
    }

    fn is_no_module(&self, name: &str) -> bool {
        let prefix = format!("{}::{name}::", self.module);
        self.all.iter().all(|other| !other.base.starts_with(&prefix))
    }
}
