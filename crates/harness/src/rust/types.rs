//! What the types in a signature are made of. rustc checks each guess, since a harness spells out every part.

use syn::{Expr, GenericArgument, Item, Lit, PathArguments, UseTree, Visibility};

use super::items::{Items, Module, written};

const DEEPEST_TYPE: usize = 16;
const MOST_PARTS: usize = 4096;

const C_NAMES: [(&str, &str); 13] = [
    ("c_char", if std::ffi::c_char::MIN == 0 { "u8" } else { "i8" }),
    ("c_schar", "i8"),
    ("c_uchar", "u8"),
    ("c_short", "i16"),
    ("c_ushort", "u16"),
    ("c_int", "i32"),
    ("c_uint", "u32"),
    ("c_long", "i64"),
    ("c_ulong", "u64"),
    ("c_longlong", "i64"),
    ("c_ulonglong", "u64"),
    ("c_float", "f32"),
    ("c_double", "f64"),
];

#[derive(Clone)]
pub struct Type {
    pub form: Form,
    /// How a harness spells it, if the SDK's `any` can make it.
    pub arbitrary: Option<String>,
    pub written: String,
}

#[derive(Clone)]
pub enum Form {
    Integer(Integer),
    /// With its bytes.
    Float(u64),
    Bool,
    Char,
    Array(Box<Type>, u64),
    /// A `Vec` or a slice.
    Sequence(Box<Type>),
    /// A `String` or a `str`.
    Text,
    Reference {
        target: Box<Type>,
        is_mutable: bool,
    },
    Boxed(Box<Type>),
    RawPointer(Box<Type>),
    Record(Record),
    Choice(Vec<Record>),
    /// Its parts are not known, or are private.
    Other,
}

#[derive(Clone, PartialEq)]
pub struct Integer {
    pub name: String,
    pub is_signed: bool,
    pub bytes: u64,
}

/// A tuple, a struct, or a variant of an enum.
#[derive(Clone)]
pub struct Record {
    /// Empty for a tuple.
    pub path: String,
    pub fields: Vec<(String, Type)>,
}

impl Type {
    /// A slice or a `str`.
    pub fn is_unsized(&self) -> bool {
        matches!(self.form, Form::Sequence(_)) && self.written.starts_with('[') || self.written == "str"
    }

    /// What it leads to through any references and boxes.
    pub fn target(&self) -> &Self {
        match &self.form {
            Form::Reference { target, .. } | Form::Boxed(target) => target.target(),
            _ => self,
        }
    }

    /// An expression of this type, which is a reference or a box, from one that owns the target.
    pub fn pointing_to(&self, owner: &str) -> String {
        match &self.form {
            Form::Reference { target, is_mutable } => {
                let (borrow, all) =
                    (if *is_mutable { "&mut " } else { "&" }, if target.is_unsized() { "[..]" } else { "" });
                format!("{borrow}(*std::boxed::Box::leak(std::boxed::Box::new({owner}))){all}")
            }
            Form::Boxed(target) => match target.form {
                Form::Text if target.is_unsized() => format!("({owner}).into_boxed_str()"),
                _ if target.is_unsized() => format!("({owner}).into_boxed_slice()"),
                _ => format!("std::boxed::Box::new({owner})"),
            },
            _ => owner.into(),
        }
    }
}

impl Integer {
    pub fn new(is_signed: bool, bytes: u64) -> Self {
        Self { name: format!("{}{}", if is_signed { 'i' } else { 'u' }, 8 * bytes), is_signed, bytes }
    }

    fn named(name: &str) -> Option<Self> {
        let bytes = match name.strip_prefix(['i', 'u'])? {
            "size" => size_of::<usize>() as u64,
            bits @ ("8" | "16" | "32" | "64" | "128") => bits.parse::<u64>().ok()? / 8,
            _ => return None,
        };
        Some(Self { name: name.into(), is_signed: name.starts_with('i'), bytes })
    }

    pub fn least(&self) -> i128 {
        if self.is_signed { i128::MIN >> (128 - 8 * self.bytes) } else { 0 }
    }

    pub fn most(&self) -> u128 {
        u128::MAX >> (128 - 8 * self.bytes + u64::from(self.is_signed))
    }
}

impl Record {
    /// An expression or a pattern, from one for each field.
    pub fn with(&self, parts: impl IntoIterator<Item = String>) -> String {
        let parts = self.fields.iter().zip(parts);
        match self.path.is_empty() {
            true => format!("({})", parts.map(|(_, part)| part + ", ").collect::<String>().trim_end()),
            false => {
                let fields: Vec<_> = parts.map(|((name, _), part)| format!("{name}: {part}")).collect();
                format!("{} {{ {} }}", self.path, fields.join(", "))
            }
        }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit(':').next().unwrap_or_default()
    }
}

pub struct Resolver<'a> {
    items: &'a Items,
    /// The module that gets the harness.
    home: &'a Module,
    parts: std::cell::Cell<usize>,
}

/// Where a type is written.
#[derive(Clone)]
pub struct Scope<'a> {
    pub module: &'a Module,
    /// What `Self` and the generic parameters stand for.
    pub bound: Vec<(String, Type)>,
    pub depth: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(items: &'a Items, home: &'a Module) -> Self {
        Self { items, home, parts: 0.into() }
    }

    pub fn resolve(&self, of: &syn::Type, scope: &Scope) -> Type {
        let inner = |of| self.resolve(of, &Scope { depth: scope.depth + 1, ..scope.clone() });
        self.parts.set(self.parts.get() + 1);
        let (form, arbitrary) = match of {
            _ if scope.depth > DEEPEST_TYPE || self.parts.get() > MOST_PARTS => (Form::Other, None),
            syn::Type::Paren(syn::TypeParen { elem, .. }) => return inner(elem),
            syn::Type::Slice(slice) => (Form::Sequence(inner(&slice.elem).into()), None),
            syn::Type::Ptr(pointer) => (Form::RawPointer(inner(&pointer.elem).into()), None),
            syn::Type::Reference(to) => (
                Form::Reference { target: inner(&to.elem).into(), is_mutable: to.mutability.is_some() },
                None,
            ),
            syn::Type::Array(array) => {
                let (element, length) = (inner(&array.elem), self.number(&array.len, scope.module, 0));
                let bound = length.map_or_else(|| written(&array.len), |length| length.to_string());
                let arbitrary = element.arbitrary.as_ref().map(|element| format!("[{element}; {bound}]"));
                (length.map_or(Form::Other, |length| Form::Array(element.into(), length)), arbitrary)
            }
            syn::Type::Tuple(tuple) => {
                let parts: Vec<_> = tuple.elems.iter().map(inner).collect();
                let spelled: Option<String> =
                    parts.iter().map(|part| Some(part.arbitrary.clone()? + ", ")).collect();
                (Form::Record(record("", parts)), spelled.map(|parts| format!("({})", parts.trim_end())))
            }
            syn::Type::Path(syn::TypePath { qself: None, path }) => return self.named(path, scope),
            _ => (Form::Other, None),
        };
        Type { form, arbitrary, written: written(of) }
    }

    fn named(&self, path: &syn::Path, scope: &Scope) -> Type {
        let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if let Some((_, bound)) = scope.bound.iter().find(|(name, _)| names == [name.as_str()]) {
            return bound.clone();
        }
        let deeper = Scope { depth: scope.depth + 1, ..scope.clone() };
        let given = path.segments.last().into_iter().flat_map(|last| match &last.arguments {
            PathArguments::AngleBracketed(list) => list.args.iter().collect(),
            _ => Vec::new(),
        });
        let arguments: Vec<_> = given
            .filter_map(|one| {
                if let GenericArgument::Type(of) = one { Some(self.resolve(of, &deeper)) } else { None }
            })
            .collect();
        let applied = |name: &str| {
            let all: Option<Vec<_>> = arguments.iter().map(|argument| argument.arbitrary.clone()).collect();
            all.map(|all| if all.is_empty() { name.into() } else { format!("{name}<{}>", all.join(", ")) })
        };
        let (name, is_at_home) = (&names[names.len() - 1], scope.module.path == self.home.path);
        let (form, arbitrary) = match self.definition(&names, scope.module) {
            Some((module, item)) => {
                let whole = if is_at_home { names.join("::") } else { path_to(module, name) };
                let inside = |generics: &syn::Generics| {
                    let parameters = generics.type_params().map(|parameter| parameter.ident.to_string());
                    Scope { module, bound: parameters.zip(arguments.clone()).collect(), depth: deeper.depth }
                };
                let form = match item {
                    Item::Type(alias) => return self.resolve(&alias.ty, &inside(&alias.generics)),
                    Item::Struct(of) => {
                        self.fields(whole.clone(), &of.fields, &inside(&of.generics), false).map(Form::Record)
                    }
                    Item::Enum(of) => {
                        let variant = |one: &syn::Variant| {
                            self.fields(
                                format!("{whole}::{}", one.ident),
                                &one.fields,
                                &inside(&of.generics),
                                true,
                            )
                        };
                        let all: Option<Vec<_>> = of.variants.iter().map(variant).collect();
                        all.filter(|all| !all.is_empty()).map(Form::Choice)
                    }
                    _ => None,
                };
                (form.unwrap_or(Form::Other), applied(&whole).filter(|_| self.items.arbitrary.contains(name)))
            }
            None => standard(name, &arguments, &applied).unwrap_or_else(|| {
                let whole = self.imported(&names, scope.module).unwrap_or(names.clone());
                (Form::Other, applied(&whole.join("::")).filter(|_| names[0] != "Self"))
            }),
        };
        Type { form, arbitrary, written: written(path) }
    }

    /// `None` if the harness may not name a field.
    fn fields(&self, path: String, fields: &syn::Fields, scope: &Scope, is_public: bool) -> Option<Record> {
        let is_inside = self.home.path.starts_with(&scope.module.path);
        let field = |(index, field): (usize, &syn::Field)| {
            let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
            let is_seen = is_public || is_inside || !matches!(field.vis, Visibility::Inherited);
            is_seen.then(|| (name, self.resolve(&field.ty, scope)))
        };
        Some(Record { path, fields: fields.iter().enumerate().map(field).collect::<Option<_>>()? })
    }

    /// The item of the crate that a path most likely means.
    fn definition(&self, names: &[String], from: &Module) -> Option<(&'a Module, &'a Item)> {
        let imported = self.imported(names, from);
        let names = imported.as_deref().unwrap_or(names);
        let (name, modules) = names.split_last()?;
        let is_relative = |part: &&String| ["crate", "self", "super"].contains(&part.as_str());
        let is_named = |item: &Item| match item {
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Type(syn::ItemType { ident, .. })
            | Item::Const(syn::ItemConst { ident, .. }) => ident == name,
            _ => false,
        };
        let all = self.items.others.iter().filter(|(_, item)| is_named(item));
        let all: Vec<_> = all.map(|(module, item)| (&**module, item)).collect();
        let mut exact = from.path.clone();
        for part in modules {
            match part.as_str() {
                "crate" => exact.clear(),
                "super" => drop(exact.pop()),
                "self" => {}
                _ => exact.push(part.clone()),
            }
        }
        let is_own = |first: &String| {
            is_relative(&first) || self.items.others.iter().any(|(module, _)| module.path.contains(first))
        };
        // A name of the prelude is not taken for one of another module.
        let may_be_elsewhere =
            modules.first().map_or(!["Result", "Option", "Vec", "String", "Box"].contains(&&**name), is_own);
        let only = || Some(*all.first()?).filter(|_| all.len() == 1 && may_be_elsewhere);
        all.iter().copied().find(|(module, _)| module.path == exact).or_else(only)
    }

    /// The path with its first name replaced by what the module imports under it.
    fn imported(&self, names: &[String], from: &Module) -> Option<Vec<String>> {
        let mut own = self.items.others.iter().filter(|(module, _)| module.path == from.path);
        let start = own.find_map(|(_, item)| {
            if let Item::Use(import) = item { source_of(&import.tree, &names[0]) } else { None }
        })?;
        Some([&start[..], &names[1..]].concat())
    }

    fn number(&self, expression: &Expr, from: &Module, depth: usize) -> Option<u64> {
        let inner = |expression| self.number(expression, from, depth + 1);
        match expression {
            _ if depth > DEEPEST_TYPE => None,
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Paren(syn::ExprParen { expr, .. }) => inner(expr),
            Expr::Binary(both) => match both.op {
                syn::BinOp::Add(_) => inner(&both.left)?.checked_add(inner(&both.right)?),
                syn::BinOp::Sub(_) => inner(&both.left)?.checked_sub(inner(&both.right)?),
                syn::BinOp::Mul(_) => inner(&both.left)?.checked_mul(inner(&both.right)?),
                syn::BinOp::Div(_) => inner(&both.left)?.checked_div(inner(&both.right)?),
                _ => None,
            },
            Expr::Path(name) => {
                let names: Vec<_> = name.path.segments.iter().map(|part| part.ident.to_string()).collect();
                let (module, Item::Const(constant)) = self.definition(&names, from)? else { return None };
                self.number(&constant.expr, module, depth + 1)
            }
            _ => None,
        }
    }
}

fn standard(
    name: &str,
    arguments: &[Type],
    applied: &dyn Fn(&str) -> Option<String>,
) -> Option<(Form, Option<String>)> {
    let name = C_NAMES.iter().find(|(known, _)| *known == name).map_or(name, |(_, plain)| plain);
    let variant = |path: &str, part: Option<&Type>| {
        record(&format!("std::{path}"), part.into_iter().cloned().collect())
    };
    let plain = |form| (form, Some(name.into()));
    Some(match (name, arguments) {
        ("bool", []) => plain(Form::Bool),
        ("char", []) => plain(Form::Char),
        ("f32", []) => plain(Form::Float(4)),
        ("f64", []) => plain(Form::Float(8)),
        ("str" | "String", []) => (Form::Text, None),
        ("Vec", [element]) => (Form::Sequence(element.clone().into()), None),
        ("Box", [target]) => (Form::Boxed(target.clone().into()), applied("std::boxed::Box")),
        ("Option", [value]) => {
            let variants =
                vec![variant("option::Option::None", None), variant("option::Option::Some", Some(value))];
            (Form::Choice(variants), applied("std::option::Option"))
        }
        ("Result", [value, error]) => {
            let variants =
                vec![variant("result::Result::Ok", Some(value)), variant("result::Result::Err", Some(error))];
            (Form::Choice(variants), applied("std::result::Result"))
        }
        _ => plain(Form::Integer(Integer::named(name)?)),
    })
}

fn record(path: &str, parts: Vec<Type>) -> Record {
    let fields = parts.into_iter().enumerate().map(|(index, part)| (index.to_string(), part));
    Record { path: path.into(), fields: fields.collect() }
}

fn path_to(module: &Module, name: &str) -> String {
    module.path.iter().fold("crate::".to_owned(), |path, part| path + part + "::") + name
}

fn source_of(tree: &UseTree, name: &str) -> Option<Vec<String>> {
    match tree {
        UseTree::Path(step) => Some([vec![step.ident.to_string()], source_of(&step.tree, name)?].concat()),
        UseTree::Name(last) => (last.ident == name).then(|| vec![name.into()]),
        UseTree::Rename(last) => (last.rename == name).then(|| vec![last.ident.to_string()]),
        UseTree::Group(group) => group.items.iter().find_map(|tree| source_of(tree, name)),
        UseTree::Glob(_) => None,
    }
}
