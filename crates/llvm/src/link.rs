//! Links the parts of a program into one module, by the rules of the native linkers.

use std::collections::{BTreeSet, VecDeque};

use everypath_build::Scope;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::binding::{Context, Linkage, Module, Value};
use crate::gather::{self, Image, Optional, Parts};
use crate::input::Unit;
use crate::library::Library;
use crate::{Error, Notes, Request, fuzz};

/// Where generated C puts the functions that count as part of the runtime.
pub const SUPPORT_SECTION: &str = ".text.everypath_support";

pub fn link(
    context: &Context,
    parts: &Parts,
    request: &Request,
    library: &Library,
    notes: &mut Notes,
) -> Result<Module, Error> {
    let mut program = parts.plain.iter().map(|input| input.unit(context)).collect::<Result<Vec<_>, _>>()?;
    let mut shared = Vec::new();
    for image in &parts.images {
        let unit = link_image(context, image, &parts.images, notes)?;
        if image.scope == Scope::Executable { program.push(unit) } else { shared.push(unit) }
    }
    if !parts.optional.is_empty() {
        let mut selection = Selection::new(context, &parts.optional)?;
        program.iter().chain(&shared).for_each(|unit| selection.note(unit.module));
        program.extend(link_evenly(context, selection.select(request, library, notes)?)?);
    }
    let mut linked: Option<Unit> = None;
    for unit in program {
        linked = Some(match linked {
            Some(linked) => linked.absorb(context, unit)?,
            None => unit,
        });
    }
    for unit in shared {
        linked = Some(match linked {
            Some(linked) => {
                // The dynamic linker takes the first definition that it finds, for the library's own calls too.
                let earlier: FxHashSet<String> = definitions(linked.module).map(Value::name).collect();
                definitions(unit.module)
                    .filter(|symbol| earlier.contains(&symbol.name()))
                    .for_each(Value::make_weak);
                linked.absorb(context, unit)?
            }
            None => unit,
        });
    }
    let module = linked.ok_or_else(|| Error::MissingEntry { entry: request.entry.clone() })?.module;
    for function in module.functions().filter(|function| function.section() == SUPPORT_SECTION) {
        function.add_mark(crate::SUPPORT_ATTRIBUTE);
    }
    Ok(module)
}

/// Each link walks all of its destination, so adding many modules one at a time would take quadratic time.
pub fn link_evenly(context: &Context, mut units: Vec<Unit>) -> Result<Option<Unit>, Error> {
    const GROUP: usize = 8;
    while units.len() > 1 {
        let mut rest = std::mem::take(&mut units).into_iter();
        while let Some(first) = rest.next() {
            units.push((&mut rest).take(GROUP - 1).try_fold(first, |all, unit| all.absorb(context, unit))?);
        }
    }
    Ok(units.pop())
}

fn link_image(context: &Context, image: &Image, all: &[Image], notes: &mut Notes) -> Result<Unit, Error> {
    let units = image.inputs.iter().map(|input| input.unit(context)).collect::<Result<Vec<_>, _>>()?;
    redirect_wrapped(&units, notes);
    let unit = link_evenly(context, units)?.ok_or(Error::NoFiles)?;
    for symbol in definitions(unit.module) {
        let name = symbol.name();
        // An executable's names stay open to a harness, except where a library must not see them.
        let is_contested = || all.iter().any(|other| other.exported.contains(&name));
        if !image.exported.contains(&name) && (image.scope == Scope::Library || is_contested()) {
            symbol.make_local();
        }
    }
    if image.scope == Scope::Library {
        // Sanitizers start at the lowest priorities, and programs may ask for those above 100.
        let priority = (10 + image.start_order as u64).min(100);
        for list in
            ["llvm.global_ctors", "llvm.global_dtors"].iter().filter_map(|name| unit.module.symbol(name))
        {
            list.set_priorities(priority);
        }
    }
    Ok(Unit { name: image.name.clone(), ..unit })
}

/// Does what the linker's `--wrap` did. The file does not record that flag, only the wrappers.
fn redirect_wrapped(units: &[Unit], notes: &mut Notes) {
    let names = units.iter().flat_map(|unit| definitions(unit.module)).map(Value::name);
    let wrapped: BTreeSet<String> =
        names.filter_map(|name| Some(name.strip_prefix("__wrap_")?.into())).collect();
    for name in wrapped {
        let (wrapper, real) = (format!("__wrap_{name}"), format!("__real_{name}"));
        for Unit { module, .. } in units {
            for (from, to) in [(&name, &wrapper), (&real, &name)] {
                let Some(symbol) = module.symbol(from).filter(|symbol| symbol.is_declaration()) else {
                    continue;
                };
                match module.symbol(to) {
                    Some(target) => symbol.replace_uses(target),
                    None => symbol.rename(to),
                }
            }
        }
        notes
            .assumes
            .push(format!("the program was linked with --wrap={name}, since it defines `{wrapper}`"));
    }
}

/// What a module defines for others to use.
fn definitions(module: Module) -> impl Iterator<Item = Value> {
    module.symbols().filter(|symbol| !symbol.is_declaration() && symbol.linkage() == Linkage::Other)
}

/// Picks the optional parts that the others need.
struct Selection<'a> {
    context: &'a Context,
    optional: &'a [Optional],
    /// For each optional part, its modules if they are parsed and not yet picked.
    parsed: Vec<Option<Vec<Unit>>>,
    providers: FxHashMap<String, Vec<usize>>,
    defined: FxHashSet<String>,
    wanted: VecDeque<String>,
}

impl<'a> Selection<'a> {
    fn new(context: &'a Context, optional: &'a [Optional]) -> Result<Self, Error> {
        let (mut parsed, mut providers) = (Vec::new(), FxHashMap::<String, Vec<usize>>::default());
        for (index, part) in optional.iter().enumerate() {
            let units = part.defined.is_none().then(|| parse(context, part)).transpose()?;
            let found = units.iter().flatten().flat_map(|unit| definitions(unit.module)).map(Value::name);
            for name in part.defined.iter().flatten().cloned().chain(found) {
                providers.entry(name).or_default().push(index);
            }
            parsed.push(units);
        }
        Ok(Self {
            context,
            optional,
            parsed,
            providers,
            defined: FxHashSet::default(),
            wanted: VecDeque::new(),
        })
    }

    fn note(&mut self, module: Module) {
        for symbol in module.symbols() {
            match symbol.linkage() {
                Linkage::Other if !symbol.is_declaration() => drop(self.defined.insert(symbol.name())),
                Linkage::Other | Linkage::InlineCopy => self.wanted.push_back(symbol.name()),
                Linkage::Local | Linkage::WeakReference | Linkage::List => {}
            }
        }
    }

    fn select(mut self, request: &Request, library: &Library, notes: &mut Notes) -> Result<Vec<Unit>, Error> {
        let mains = self.providers.get("main").cloned().unwrap_or_default();
        let is_harness = self.defined.contains(fuzz::HARNESS) || mains.is_empty();
        let root = if request.entry == "main" && is_harness { fuzz::HARNESS } else { &request.entry };
        if !self.defined.contains(&request.entry) {
            self.wanted.push_front(root.into());
        }
        self.wanted.extend(request.rewrites.stubs.iter().map(|(_, stub)| stub.clone()));

        let (mut picked, mut units, mut without_assertions) = (FxHashSet::default(), Vec::new(), Vec::new());
        while let Some(name) = self.wanted.pop_front() {
            let Some(mut providers) = self.providers.remove(&name).filter(|_| !self.defined.contains(&name))
            else {
                continue;
            };
            // Another program of the build is a last resort, and its own versions of libc's functions are not ours.
            let is_program = |index: &usize| self.optional[*index].is_from_database && mains.contains(index);
            let triple = || self.parsed.iter().flatten().flatten().next().map(|unit| unit.module.triple());
            if !providers.iter().all(is_program) || library.has(&name, &triple().unwrap_or_default())? {
                providers.retain(|index| !is_program(index));
            }
            let Some(&index) = providers.first().filter(|&&index| picked.insert(index)) else { continue };
            let part = &self.optional[index];
            if let Some(&other) = providers.get(1).filter(|_| part.is_from_database) {
                let (first, second) = (part.name.clone(), self.optional[other].name.clone());
                if name == root {
                    return Err(Error::SeveralEntries { entry: name, first, second });
                }
                notes.warn(format!(
                    "both {first} and {second} define `{name}`, and the first is used; to use the other, name it \
                     beside the harness"
                ));
            }
            if part.inputs.is_empty() {
                notes.warn(format!("{} carries no bitcode, so calls of `{name}` cut their paths", part.name));
            }
            without_assertions.extend(part.lacks_assertions.then(|| part.name.clone()));
            for unit in self.parsed[index].take().map_or_else(|| parse(self.context, part), Ok)? {
                let main = unit.module.symbol("main").filter(|main| !main.is_declaration());
                if let Some(main) = main.filter(|_| part.is_from_database && name != "main") {
                    main.make_local();
                    main.rename("__everypath_other_main");
                }
                self.note(unit.module);
                units.push(unit);
            }
        }
        notes.warnings += &gather::assertions_warning(&without_assertions);
        Ok(units)
    }
}

fn parse(context: &Context, part: &Optional) -> Result<Vec<Unit>, Error> {
    part.inputs.iter().map(|input| input.unit(context)).collect()
}
