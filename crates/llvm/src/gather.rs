//! Reads and compiles the user's files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use everypath_build::{BITCODE_MAGIC, Code, Entry, Products, Scope};

use crate::clang::{self, Job};
use crate::input::Input;
use crate::{CompileOptions, Error, Request, models, runtime, rust};

const CXX_EXTENSIONS: [&str; 3] = ["cc", "cpp", "cxx"];

/// What a program is linked from.
#[derive(Default)]
pub struct Parts {
    /// These are always linked.
    pub plain: Vec<Input>,
    /// These are linked when they define a name that is needed.
    pub optional: Vec<Optional>,
    pub images: Vec<Image>,
    pub native_libraries: Vec<PathBuf>,
    /// Whether any of it was made by a build.
    pub has_products: bool,
    pub has_rust: bool,
    pub stubs: Vec<rust::stubs::Stub>,
    /// If nodes run different programs, those of each, and nothing else.
    pub programs: Vec<Parts>,
}

pub struct Optional {
    pub name: String,
    pub inputs: Vec<Input>,
    /// The names that it defines, if they are known without parsing it.
    pub defined: Option<Vec<String>>,
    pub is_from_database: bool,
    pub lacks_assertions: bool,
}

/// An executable or a shared library.
pub struct Image {
    pub name: String,
    pub inputs: Vec<Input>,
    pub scope: Scope,
    pub exported: BTreeSet<String>,
    pub start_order: usize,
}

impl Parts {
    pub fn inputs(&self) -> impl Iterator<Item = &Input> + Clone {
        self.own_inputs().chain(self.programs.iter().flat_map(Self::own_inputs))
    }

    fn own_inputs(&self) -> impl Iterator<Item = &Input> + Clone {
        let optional = self.optional.iter().flat_map(|optional| &optional.inputs);
        self.plain.iter().chain(optional).chain(self.images.iter().flat_map(|image| &image.inputs))
    }
}

pub fn gather(request: &Request, warnings: &mut String) -> Result<Parts, Error> {
    let programs = models::requests(request);
    if !programs.is_empty() {
        let programs = programs.iter().map(|own| gather(own, warnings)).collect::<Result<_, _>>()?;
        return Ok(Parts { programs, ..Parts::default() });
    }
    let (mut parts, mut products) = (Parts::default(), Products::default());
    let (mut sources, mut entries) = (Vec::new(), Vec::new());
    for path in &request.files {
        let bytes = read(path)?;
        let name = path.display().to_string();
        match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
            extension if extension == "c" || CXX_EXTENSIONS.contains(&extension) => {
                sources.push((parts.plain.len(), path.as_path()));
                parts.plain.push(Input::bitcode(name, Vec::new()));
            }
            "rs" => {
                let (built, stubs) = rust::stubs::build(path, request)?;
                parts.stubs.extend(stubs);
                parts.plain.push(Input::bitcode(name, read(&built.bitcode)?));
                parts.has_rust = true;
                for archive in &built.archives {
                    // One without bitcode, as from an assembler, leaves its functions unknown.
                    products.add(archive, &read(archive)?).ok();
                }
            }
            "ll" => parts.plain.push(Input::text(name, bytes)),
            "json" => entries.extend(everypath_build::read_database(path, &bytes)?),
            _ if everypath_build::is_product(&bytes) => {
                parts.has_products = true;
                products.add(path, &bytes)?;
            }
            extension if extension == "bc" || bytes.starts_with(BITCODE_MAGIC) => {
                parts.plain.push(Input::bitcode(name, bytes));
            }
            _ => return Err(Error::UnknownFileType { path: path.clone() }),
        }
    }
    products.add_needed_libraries()?;
    if !sources.is_empty() || !entries.is_empty() {
        compile(request, &sources, entries, &mut parts, warnings)?;
    }
    add_products(products, &mut parts, warnings);
    Ok(parts)
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(|reason| Error::UnreadableFile { path: path.into(), reason })
}

/// Each source comes with its place among the plain inputs.
fn compile(
    request: &Request,
    sources: &[(usize, &Path)],
    mut entries: Vec<Entry>,
    parts: &mut Parts,
    warnings: &mut String,
) -> Result<(), Error> {
    let (clang, own_headers) = (clang::find_clang()?, runtime::include_dir()?);
    let mut options = request.compile.clone();
    for name in request.rewrites.replaced() {
        // Otherwise the compiler turns calls of `memcpy` and its like into instructions.
        options.clang_flags.push(format!("-fno-builtin-{name}"));
    }
    let absolute = |folder: &PathBuf| std::path::absolute(folder).unwrap_or_else(|_| folder.clone());
    let include_dirs = options.include_dirs.iter().map(absolute).collect();
    let anywhere = CompileOptions { include_dirs, ..options.clone() }.flags(&own_headers);
    let job_for = |entry: &Entry| Job {
        source: entry.file.clone(),
        flags: [&entry.flags[..], &anywhere, &["-w".into()]].concat(),
        directory: Some(entry.directory.clone()),
    };
    // A harness that the build does not know still needs the build's headers.
    for folder in entries.iter().flat_map(Entry::include_dirs) {
        if !options.include_dirs.contains(&folder) {
            options.include_dirs.push(folder);
        }
    }
    let mut jobs = Vec::new();
    for &(_, source) in sources {
        let real = fs::canonicalize(source).ok().filter(|_| !entries.is_empty());
        jobs.push(match entries.iter().position(|entry| Some(&entry.file) == real.as_ref()) {
            Some(index) => {
                let entry = entries.remove(index);
                if lacks_assertions(&entry, &anywhere) {
                    *warnings += &assertions_warning(&[source.display().to_string()]);
                }
                job_for(&entry)
            }
            None => Job { source: source.into(), flags: options.flags(&own_headers), directory: None },
        });
    }
    jobs.extend(entries.iter().map(job_for));

    let mut results = clang::compile_all(&clang, &jobs).into_iter();
    for (&(place, _), result) in sources.iter().zip(&mut results) {
        let compiled = result?;
        parts.plain[place].bytes = compiled.bitcode;
        *warnings += &compiled.warnings;
    }
    for (entry, result) in entries.iter().zip(results) {
        let name = entry.file.display().to_string();
        match result {
            Ok(compiled) => parts.optional.push(Optional {
                inputs: vec![Input::bitcode(name.clone(), compiled.bitcode)],
                name,
                defined: None,
                is_from_database: true,
                lacks_assertions: lacks_assertions(entry, &anywhere),
            }),
            // The harness may well not need this file.
            Err(Error::Compile { message, .. }) => {
                let reason = message.lines().find(|line| line.contains("error")).unwrap_or(&message);
                *warnings += &format!("warning: {name} is left out, since it does not compile: {reason}\n");
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn lacks_assertions(entry: &Entry, own_flags: &[std::ffi::OsString]) -> bool {
    entry.removes_assertions() && !own_flags.iter().any(|flag| flag == "-UNDEBUG")
}

pub fn assertions_warning(names: &[String]) -> String {
    let files = match names {
        [] => return String::new(),
        [only] => only.clone(),
        [first, rest @ ..] => format!("{first} and {} more", rest.len()),
    };
    format!(
        "warning: the build defines NDEBUG for {files}, which removes assertions; \
         --clang-flag=-UNDEBUG keeps them\n"
    )
}

fn add_products(products: Products, parts: &mut Parts, warnings: &mut String) {
    let inputs = |Code { name, modules }: Code| -> Vec<Input> {
        modules.into_iter().map(|bytes| Input::bitcode(name.clone(), bytes)).collect()
    };
    parts.plain.extend(products.objects.into_iter().flat_map(inputs));
    parts.optional.extend(products.members.into_iter().map(|member| Optional {
        name: member.code.name.clone(),
        inputs: inputs(member.code),
        defined: member.defined,
        is_from_database: false,
        lacks_assertions: false,
    }));
    parts.images.extend(products.images.into_iter().map(|image| Image {
        name: image.code.name.clone(),
        inputs: inputs(image.code),
        scope: image.scope,
        exported: image.exported,
        start_order: image.start_order,
    }));
    parts.native_libraries = products.native_libraries;
    warnings.extend(products.notes.iter().map(|note| format!("note: {note}\n")));
}
