//! A function in its file.

use std::path::{Path, PathBuf};

use everypath_ir::{Program, Shape, Type, TypeId};
use everypath_llvm::{CompileOptions, EXTERNAL_TWIN, Interface, Signature, Wanted, describe};

use crate::Error;
use crate::shape::unqualified;

const MOST_LISTED_FUNCTIONS: usize = 12;

pub struct Subject {
    /// As the user named it.
    pub file: String,
    /// The line that includes the file.
    pub(crate) include: String,
    pub(crate) interface: Interface,
    /// What a generated function takes for granted, a sentence each.
    pub(crate) assumes: Vec<String>,
}

impl Subject {
    /// Also reads `companion`, if the file defines it.
    pub fn read(
        path: &Path,
        function: &str,
        companion: Option<&str>,
        options: &CompileOptions,
    ) -> Result<Self, Error> {
        let (file, include) = open(path)?;
        let probe = |names: &[&str]| probe(&file, &include, names, options);
        match companion.and_then(|companion| probe(&[function, companion])).or_else(|| probe(&[function])) {
            Some(interface) => Ok(Self::new(file, include, interface)),
            None => Err(unknown_function(file, &include, function, options)),
        }
    }

    /// With the signature of each function whose body is in the file itself, also if it is static, inline or unused.
    pub fn read_all(path: &Path, options: &CompileOptions) -> Result<Self, Error> {
        let (file, include) = open(path)?;
        let read =
            |options: &CompileOptions| describe(&file, &include, options, Wanted::DefinedIn(path.into()));
        let mut with_unused = options.clone();
        with_unused.clang_flags.extend(["-femit-all-decls", "-fgnu89-inline"].map(String::from));
        let mut interface = read(&with_unused).or_else(|_| read(options))?;
        interface.signatures.retain(|signature| is_identifier(&signature.name));
        Ok(Self::new(file, include, interface))
    }

    /// The first of these functions of a C text, which stands for `file`.
    pub(crate) fn generated(
        file: &str,
        text: &str,
        names: &[&str],
        options: &CompileOptions,
    ) -> Result<Self, Error> {
        let uses: String = names.iter().enumerate().map(|(index, name)| use_of(index, name)).collect();
        let wanted = Wanted::Named(names.iter().map(|&name| name.into()).collect());
        let interface =
            describe(&format!("the C signature for {file}"), &format!("{text}\n{uses}"), options, wanted)?;
        Ok(Self::new(file.into(), text.into(), interface))
    }

    fn new(file: String, include: String, mut interface: Interface) -> Self {
        let types = &mut interface.types.types;
        let is_void: Vec<_> = types.iter().map(|of| unqualified(&of.name) == "void").collect();
        for of in types {
            if let Shape::Pointer { pointee } = &mut of.shape {
                pointee.take_if(|target| is_void[target.0 as usize]);
            }
        }
        interface.exported.retain(|name| !name.starts_with("everypath_probe"));
        interface.types.types.push(Type {
            name: "unsigned char".into(),
            size: 1,
            shape: Shape::UnsignedChar,
        });
        Self { file, include, interface, assumes: Vec::new() }
    }

    pub fn signatures(&self) -> &[Signature] {
        &self.interface.signatures
    }

    /// The file that has the function's body.
    pub(crate) fn file_of(&self, signature: &Signature) -> PathBuf {
        let index = signature.position.file.0 as usize;
        Path::new(&self.types().directories[index]).join(&self.types().files[index])
    }

    pub fn signature(&self) -> &Signature {
        &self.interface.signatures[0]
    }

    /// Holds the types that the ids of this subject's objects refer to.
    pub fn types(&self) -> &Program {
        &self.interface.types
    }

    pub fn type_of(&self, id: TypeId) -> &Type {
        &self.types().types[id.0 as usize]
    }

    /// What a `void *` is taken to point to.
    pub(crate) fn byte_type(&self) -> TypeId {
        TypeId(self.types().types.len() as u32 - 1)
    }

    pub fn defines(&self, function: &str) -> bool {
        self.interface.functions.iter().any(|name| name == function)
    }
}

/// The file's name for messages, and the line that includes it.
fn open(path: &Path) -> Result<(String, String), Error> {
    let file = path.display().to_string();
    let unreadable = |reason| everypath_llvm::Error::UnreadableFile { path: path.into(), reason };
    std::fs::File::open(path).map_err(unreadable)?;
    if path.extension().is_none_or(|extension| extension != "c" && extension != "h") {
        return Err(Error::NotSource(file));
    }
    let include = include_line(&std::path::absolute(path).map_err(unreadable)?)?;
    Ok((file, include))
}

/// `None` unless the file compiles, declares all of the functions, and defines the first.
fn probe(file: &str, include: &str, names: &[&str], options: &CompileOptions) -> Option<Interface> {
    if !names.iter().all(|name| is_identifier(name)) {
        return None;
    }
    let uses: String = names.iter().enumerate().map(|(index, name)| use_of(index, name)).collect();
    let wanted = || Wanted::Named(names.iter().map(|&name| name.into()).collect());
    let read = |more: &str| describe(file, &format!("{include}\n{uses}{more}"), options, wanted()).ok();
    let interface =
        read("").filter(|read| read.signatures.first().is_some_and(|first| first.name == names[0]))?;
    let external = interface.state.iter().filter(|variable| variable.is_external);
    let twins: String = external
        .map(|variable| format!("__typeof__({0}) {EXTERNAL_TWIN}{0} = {{}};\n", variable.name))
        .collect();
    if twins.is_empty() { Some(interface) } else { read(&twins).or(Some(interface)) }
}

pub(crate) fn include_line(path: &Path) -> Result<String, Error> {
    match path.to_str().filter(|text| !text.contains(['\n', '\r'])) {
        Some(text) if !text.contains('"') => Ok(format!("#include \"{text}\"")),
        Some(text) if !text.contains('>') && path.is_absolute() => Ok(format!("#include <{text}>")),
        _ => Err(Error::UnspellablePath(path.display().to_string())),
    }
}

/// Makes the compiler emit a function that is `static` or `inline`.
fn use_of(index: usize, name: &str) -> String {
    format!(
        "#undef {name}\nextern __typeof__({name}) {name};\nvoid *const everypath_probe{index} = (void *){name};\n"
    )
}

fn is_identifier(name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    name.chars().all(is_part) && name.starts_with(|first: char| !first.is_numeric())
}

/// Or the compiler's error, if the file itself is at fault.
fn unknown_function(file: String, include: &str, name: &str, options: &CompileOptions) -> Error {
    let mut with_unused = options.clone();
    with_unused.clang_flags.push("-femit-all-decls".into());
    let list = |options| describe(&file, include, options, Wanted::Named(Vec::new()));
    let listed = list(&with_unused).or_else(|_| list(options));
    let mut functions = match listed {
        Ok(interface) => interface.functions,
        Err(error) => return error.into(),
    };
    functions.retain(|function| !function.starts_with("__"));
    let shared_start = |other: &String| {
        other.chars().zip(name.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
    };
    functions.sort_by_key(|function| std::cmp::Reverse(shared_start(function)));
    let more = if functions.len() > MOST_LISTED_FUNCTIONS { ", ..." } else { "" };
    functions.truncate(MOST_LISTED_FUNCTIONS);
    let hint = match functions.is_empty() {
        true => "name the file that has its body".into(),
        false => format!("name one that it defines: {}{more}", functions.join(", ")),
    };
    Error::UnknownFunction { file, name: name.into(), hint }
}
