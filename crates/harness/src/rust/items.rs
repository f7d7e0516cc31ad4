//! The functions and types that the source of a crate defines. Macros are not expanded.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, ImplItem, Item, Lit, Meta};

use crate::Error;

const DEEPEST_MODULE: usize = 64;

#[derive(Default)]
pub struct Items {
    pub functions: Vec<Defined>,
    /// Structs, enums, aliases, constants and imports.
    pub others: Vec<(Rc<Module>, Item)>,
    /// The names of the types that implement the SDK's `Arbitrary`.
    pub arbitrary: Vec<String>,
    /// Why a file could not be read. It may belong to another platform, so that alone is no error.
    pub problems: Vec<String>,
}

pub struct Module {
    /// Without the crate.
    pub path: Vec<String>,
    pub file: PathBuf,
    /// The byte of the file before which an item can be added. `None` is the end.
    pub end: Option<usize>,
}

pub struct Defined {
    /// Its module, the type that it belongs to, and its name.
    pub path: Vec<String>,
    pub module: Rc<Module>,
    pub signature: syn::Signature,
    /// Without its items.
    pub owner: Option<syn::ItemImpl>,
}

struct File<'a> {
    path: &'a Path,
    /// The bytes at the start that the parser has not seen.
    skipped: usize,
    uses_sdk: bool,
}

impl Items {
    pub fn read(root: &Path) -> Result<Self, Error> {
        let mut items = Self::default();
        let folder = root.parent().unwrap_or(root);
        items.read_file(root, Vec::new(), folder).map_err(Error::UnreadableRust)?;
        Ok(items)
    }

    /// `folder` has the files of its modules.
    fn read_file(&mut self, file: &Path, path: Vec<String>, folder: &Path) -> Result<(), String> {
        let text = std::fs::read_to_string(file).map_err(|why| format!("{}: {why}", file.display()))?;
        let parsed = syn::parse_file(&text)
            .map_err(|why| format!("{}:{}: {why}", file.display(), why.span().start().line))?;
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        let skipped = mark + parsed.shebang.map_or(0, |line| line.len());
        let uses_sdk = text.contains("everypath_sdk") || text.contains("kani");
        let module = Rc::new(Module { path, file: file.into(), end: None });
        self.add(parsed.items, &module, &File { path: file, skipped, uses_sdk }, folder);
        Ok(())
    }

    fn add(&mut self, items: Vec<Item>, module: &Rc<Module>, file: &File, folder: &Path) {
        for item in items {
            match item {
                Item::Fn(function) => self.add_function(module, function.sig, None),
                Item::Impl(block) => self.add_block(module, block),
                Item::Mod(inner) => self.add_module(inner, module, file, folder),
                Item::Struct(syn::ItemStruct { ref attrs, ref ident, .. })
                | Item::Enum(syn::ItemEnum { ref attrs, ref ident, .. }) => {
                    let derives = |attribute: &Attribute| {
                        let text =
                            attribute.to_token_stream().to_string().replace("arbitrary :: Arbitrary", "");
                        !attribute.path().is_ident("doc")
                            && text.split([' ', ',', '(', ')']).any(|word| word == "Arbitrary")
                    };
                    self.arbitrary
                        .extend((file.uses_sdk && attrs.iter().any(derives)).then(|| ident.to_string()));
                    self.others.push((module.clone(), item));
                }
                Item::Type(_) | Item::Const(_) | Item::Use(_) => self.others.push((module.clone(), item)),
                _ => {}
            }
        }
    }

    fn add_function(&mut self, module: &Rc<Module>, signature: syn::Signature, owner: Option<syn::ItemImpl>) {
        let mut path = module.path.clone();
        path.extend(owner.iter().map(|block| type_name(&block.self_ty)));
        path.push(signature.ident.to_string());
        self.functions.push(Defined { path, module: module.clone(), signature, owner });
    }

    fn add_block(&mut self, module: &Rc<Module>, mut block: syn::ItemImpl) {
        let last = block.trait_.as_ref().and_then(|(_, path, _)| path.segments.last());
        let is_arbitrary = last.is_some_and(|last| last.ident == "Arbitrary");
        for item in std::mem::take(&mut block.items) {
            let ImplItem::Fn(function) = item else { continue };
            self.arbitrary
                .extend((is_arbitrary && function.sig.ident == "any").then(|| type_name(&block.self_ty)));
            self.add_function(module, function.sig, Some(block.clone()));
        }
    }

    fn add_module(&mut self, inner: syn::ItemMod, outer: &Module, file: &File, folder: &Path) {
        let is_for_tests =
            |attribute: &Attribute| attribute.meta.to_token_stream().to_string() == "cfg (test)";
        if inner.attrs.iter().any(is_for_tests) || outer.path.len() == DEEPEST_MODULE {
            return;
        }
        let path = [&outer.path[..], &[inner.ident.to_string()]].concat();
        let (name, given) = (inner.ident.unraw().to_string(), inner.attrs.iter().find_map(given_path));
        let base = if outer.end.is_some() { folder } else { file.path.parent().unwrap_or(folder) };
        let given = given.map(|given| normalised(&base.join(given)));
        let own_folder = folder.join(&name);
        let outcome = match (inner.content, given) {
            (Some((braces, items)), given) => {
                let end = Some(file.skipped + braces.span.close().byte_range().start);
                let module = Rc::new(Module { path, file: file.path.into(), end });
                return self.add(items, &module, file, &given.unwrap_or(own_folder));
            }
            (None, Some(given)) if given == file.path => return,
            (None, Some(given)) => self.read_file(&given, path, given.parent().unwrap_or(folder)),
            (None, None) => {
                let beside = Some(folder.join(name + ".rs")).filter(|file| file.is_file());
                self.read_file(&beside.unwrap_or(own_folder.join("mod.rs")), path, &own_folder)
            }
        };
        self.problems.extend(outcome.err());
    }
}

fn given_path(attribute: &Attribute) -> Option<String> {
    match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    }
}

fn normalised(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(whole.pop()),
            _ => whole.push(component),
        }
    }
    whole
}

fn type_name(of: &syn::Type) -> String {
    match of {
        syn::Type::Path(of) => of.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default(),
        _ => written(of),
    }
}

/// Tokens as people write them.
pub fn written(tokens: &impl ToTokens) -> String {
    let tight = [
        (" :: ", "::"),
        (":: ", "::"),
        (" < ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("& ", "&"),
        ("* ", "*"),
    ];
    tight.iter().fold(tokens.to_token_stream().to_string(), |text, (loose, tight)| text.replace(loose, tight))
}
