//! A function of a Rust file or package, found by its path.

use std::path::{Path, PathBuf};

use everypath_rust::{Addition, Kind, Options};
use syn::ext::IdentExt;
use syn::{FnArg, GenericParam, Pat, ReturnType};

use super::items::{Defined, Items, written};
use super::types::{Form, Resolver, Scope, Type};
use crate::Error;

const MOST_LISTED: usize = 12;

pub struct Function {
    /// The file or package, as the user named it.
    pub(super) place: String,
    /// The first file of its crate.
    pub root: PathBuf,
    /// Its last name.
    pub(super) name: String,
    pub(super) parameters: Vec<(String, Type)>,
    pub(super) result: Option<Type>,
    /// How its own module names it.
    callee: String,
    file: PathBuf,
    end_of_module: Option<usize>,
}

impl Function {
    /// `place` is a `.rs` file or a package, and `wanted` the end of the function's path.
    pub fn find(place: &Path, wanted: &str, options: &Options) -> Result<Self, Error> {
        let (shown, mut known, mut problem) = (place.display().to_string(), Vec::new(), None);
        for (crate_name, root) in roots(place, options)? {
            let items = Items::read(&root)?;
            let whole = |defined: &Defined| defined.path.join("::");
            let own = wanted.strip_prefix("crate::").or(wanted.strip_prefix(&format!("{crate_name}::")));
            let exactly =
                |path: &str| items.functions.iter().filter(|one| whole(one) == path).collect::<Vec<_>>();
            let mut found = Some(exactly(wanted))
                .filter(|found| !found.is_empty())
                .or(own.map(exactly))
                .unwrap_or_default();
            if found.is_empty() {
                found.extend(
                    items.functions.iter().filter(|one| whole(one).ends_with(&format!("::{wanted}"))),
                );
            }
            // As in Rust, a type's own function hides those of its traits.
            let trait_of = |one: &Defined| Some(written(&one.owner.as_ref()?.trait_.as_ref()?.1));
            if let Some(own) = found.iter().find(|one| trait_of(one).is_none()).map(|one| whole(one)) {
                found.retain(|one| whole(one) != own || trait_of(one).is_none());
            }
            let described = |one: &&Defined| {
                whole(one) + &trait_of(one).map(|name| format!(" of {name}")).unwrap_or_default()
            };
            let mut names: Vec<_> = found.iter().map(described).collect();
            names.dedup();
            match names.len() {
                0 => known.extend(items.functions.iter().map(whole)),
                1 => return Self::new(shown, root, &items, found[0]),
                _ => {
                    return Err(Error::AmbiguousFunction {
                        file: shown,
                        name: wanted.into(),
                        all: listed(&names),
                    });
                }
            }
            problem = problem.or(items.problems.into_iter().next());
        }
        let last = wanted.rsplit(':').next().unwrap_or_default();
        let shared_start = |path: &String| {
            path.rsplit(':')
                .next()
                .unwrap_or_default()
                .chars()
                .zip(last.chars())
                .take_while(|(a, b)| a == b)
                .count()
        };
        known.sort_by_key(|path| std::cmp::Reverse(shared_start(path)));
        let hint = match problem {
            Some(problem) => format!("a module could not be read: {problem}"),
            None if known.is_empty() => "for one that a macro writes, add a function that calls it".into(),
            None => format!("name one that it defines: {}", listed(&known)),
        };
        Err(Error::UnknownFunction { file: shown, name: wanted.into(), hint })
    }

    fn new(place: String, root: PathBuf, items: &Items, defined: &Defined) -> Result<Self, Error> {
        let (signature, module) = (&defined.signature, &*defined.module);
        let refusal =
            |problem: &str| Error::Uncallable { function: defined.path.join("::"), problem: problem.into() };
        let mut generics = signature
            .generics
            .params
            .iter()
            .chain(defined.owner.iter().flat_map(|block| &block.generics.params));
        if generics.any(|parameter| !matches!(parameter, GenericParam::Lifetime(_))) {
            return Err(refusal("is generic"));
        } else if signature.asyncness.is_some() {
            return Err(refusal("is async"));
        }
        let (resolver, mut scope) =
            (Resolver::new(items, module), Scope { module, bound: Vec::new(), depth: 0 });
        let mut callee = format!("self::{}", signature.ident);
        if let Some(block) = &defined.owner {
            scope.bound.push(("Self".into(), resolver.resolve(&block.self_ty, &scope)));
            let as_trait = block.trait_.as_ref().map(|(_, path, _)| format!(" as {}", written(path)));
            let owner = written(&block.self_ty) + &as_trait.unwrap_or_default();
            let lifetimes = block.generics.lifetimes().map(|named| named.lifetime.to_string());
            let owner = lifetimes.fold(owner, |owner, lifetime| without_lifetime(&owner, &lifetime));
            callee = format!("<{owner}>::{}", signature.ident);
        }
        let mut parameters: Vec<(String, Type)> = Vec::new();
        for (number, input) in (1..).zip(&signature.inputs) {
            let (name, of) = match input {
                FnArg::Receiver(receiver) => ("this".into(), &receiver.ty),
                FnArg::Typed(typed) => match &*typed.pat {
                    Pat::Ident(pattern) => (pattern.ident.to_string(), &typed.ty),
                    _ => (format!("parameter{number}"), &typed.ty),
                },
            };
            let is_taken = parameters.iter().any(|(other, _)| *other == name);
            parameters.push((
                if is_taken { format!("{name}{number}") } else { name },
                resolver.resolve(of, &scope),
            ));
        }
        let result = match &signature.output {
            ReturnType::Type(_, of) => Some(resolver.resolve(of, &scope)),
            ReturnType::Default => None,
        };
        let is_unit = |of: &Type| matches!(&of.form, Form::Record(tuple) if tuple.path.is_empty() && tuple.fields.is_empty());
        let (name, result) = (signature.ident.unraw().to_string(), result.filter(|of| !is_unit(of)));
        Ok(Self {
            place,
            root,
            name,
            parameters,
            result,
            callee,
            file: module.file.clone(),
            end_of_module: module.end,
        })
    }

    pub(super) fn heading(&self) -> String {
        let parameters: Vec<_> =
            self.parameters.iter().map(|(name, of)| format!("{name}: {}", of.written)).collect();
        let result = self.result.as_ref().map(|of| format!(" -> {}", of.written)).unwrap_or_default();
        format!("fn {}({}){result}", self.name, parameters.join(", "))
    }

    pub(super) fn call(&self, arguments: &[String]) -> String {
        format!("{}({})", self.callee, arguments.join(", "))
    }

    /// `functions` has the name and the text of each `extern "C"` function, from its parameters on.
    pub(super) fn addition(&self, declarations: &str, functions: &[(String, String)]) -> Addition {
        let mut lines = vec!["// Generated by everypath.\nconst _: () = {\n    extern crate std;".to_owned()];
        lines.extend(declarations.lines().map(|line| format!("    {line}")));
        for (name, text) in functions {
            let function = format!("#[unsafe(no_mangle)]\nunsafe extern \"C\" fn {name}{text}");
            lines.extend(function.lines().map(|line| format!("    {line}")));
            // Without a use, link-time optimisation drops an executable's exported symbols.
            lines.push(format!(
                "    #[used]\n    static mut {}_IS_USED: *const () = {name} as *const ();",
                name.to_uppercase()
            ));
        }
        let text = lines.join("\n") + "\n};\n";
        Addition { root: self.root.clone(), file: self.file.clone(), offset: self.end_of_module, text }
    }
}

/// The name and the first file of each crate, with the library first.
fn roots(place: &Path, options: &Options) -> Result<Vec<(String, PathBuf)>, Error> {
    let mut roots =
        vec![(place.file_stem().unwrap_or_default().to_string_lossy().into_owned(), place.to_owned())];
    if !everypath_rust::is_source(place) {
        let mut targets = everypath_rust::targets(place, options).map_err(everypath_llvm::Error::from)?;
        targets.retain(|target| matches!(target.kind, Kind::Library | Kind::Binary));
        targets.sort_by_key(|target| target.kind != Kind::Library);
        roots = targets.into_iter().map(|target| (target.name, target.root)).collect();
    }
    let resolved = |(name, root): (String, PathBuf)| {
        let unreadable = |reason| everypath_llvm::Error::UnreadableFile { path: root.clone(), reason };
        Ok((name.replace('-', "_"), root.canonicalize().map_err(unreadable)?))
    };
    roots.into_iter().map(resolved).collect()
}

fn without_lifetime(text: &str, lifetime: &str) -> String {
    [",", ">", " "]
        .iter()
        .fold(text.into(), |text, end| text.replace(&format!("{lifetime}{end}"), &format!("'_{end}")))
}

fn listed(names: &[String]) -> String {
    names[..names.len().min(MOST_LISTED)].join(", ") + if names.len() > MOST_LISTED { ", ..." } else { "" }
}
