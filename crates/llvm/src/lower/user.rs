//! Checks that the user's module can be run at all, and finds what it needs.

use everypath_ir::{Target, VariadicAbi, Width};

use super::layout::Layout;
use super::{float, intrinsic, linker, registers};
use crate::binding::{self, DataLayout, Module, TypeKind, Value, ValueKind};
use crate::target::Family;
use crate::{Error, models, producer};

/// Stands in for the layout of a module that states none.
const NATURAL_LAYOUT: &str = "e-i64:64-i128:128-f80:128";

pub struct UserModule {
    pub triple: String,
    pub(super) module: Module,
    pub(super) layout: Layout,
    pub(super) target: Target,
    pub(super) entry: Value,
    pub(super) passes_in_registers: bool,
}

impl UserModule {
    /// `bitcode` is what `module` was read from.
    pub fn new(module: Module, bitcode: &[u8], entry: &str) -> Result<Self, Error> {
        let triple =
            Some(module.triple()).filter(|triple| !triple.is_empty()).unwrap_or_else(binding::host_triple);
        let processor = triple.split('-').next().unwrap_or_default();
        let mut description =
            Some(module.data_layout()).filter(|text| !text.is_empty()).unwrap_or(NATURAL_LAYOUT.into());
        let family = Family::of(&triple);
        if family == Family::X86 && producer::major_version(bitcode).is_some_and(|version| version < 18) {
            // The reader added this alignment, which the code was not compiled for.
            description = description.replace("-i128:128", "");
        }
        let data = DataLayout::new(&description);
        if data.is_big_endian() {
            return Err(Error::UnsupportedTarget { triple, reason: "is big-endian" });
        }
        if ![4, 8].contains(&data.pointer_bytes()) {
            return Err(Error::UnsupportedTarget { triple, reason: "has pointers of an unusual size" });
        }
        let variadic = match processor {
            _ if triple.contains("windows") => VariadicAbi::Pointer,
            "x86_64" | "amd64" => VariadicAbi::X86_64,
            "aarch64" | "arm64" if !triple.contains("apple") => VariadicAbi::AArch64,
            _ => VariadicAbi::Pointer,
        };
        let target = Target { pointer_width: data.pointer_bytes() as Width * 8, variadic };
        let layout = Layout { data, pointer_width: target.pointer_width, family };
        module.expose_debug_records();
        let passes_in_registers = variadic == VariadicAbi::X86_64
            && registers::has_aligned_reader(module, producer::major_version(bitcode));
        Ok(Self { entry: find_entry(module, entry)?, triple, module, layout, target, passes_in_registers })
    }

    /// Whether the runtime turns flags such as `--sym-arg` among the arguments into inputs. It is said by a
    /// symbol, so that the stored program says it too.
    pub fn has_symbolic_environment(&self) -> bool {
        self.module.symbol("__everypath_symbolic_environment").is_some()
    }

    pub fn has_models(&self) -> bool {
        let is_a_models_call =
            |function: Value| function.is_declaration() && function.name().starts_with("everypath_");
        self.module.symbol(models::ROOTS[0]).is_some() || self.module.functions().any(is_a_models_call)
    }

    /// The specs that may stand in for functions, if any do.
    pub(super) fn shared_specs(&self) -> Vec<Value> {
        let uses_any = ["__everypath_use_spec", "__everypath_assume_spec"]
            .iter()
            .any(|name| self.module.symbol(name).is_some());
        if uses_any { specs_of(self.module).collect() } else { Vec::new() }
    }

    pub fn needs_runtime(&self, is_builtin: fn(&str) -> bool) -> bool {
        // Firmware's inline assembly becomes calls of the runtime.
        let may_be_firmware = matches!(self.layout.family, Family::Arm | Family::RiscV);
        if self.has_symbolic_environment() || self.has_models() || may_be_firmware {
            return true;
        }
        let has_destructors = self.module.symbol("llvm.global_dtors").is_some();
        let symbols = self.module.functions().chain(self.module.variables());
        let is_foreign =
            |symbol: Value| symbol.is_declaration() || linker::library_name(symbol, &symbol.name()).is_some();
        symbols.filter(|&symbol| is_foreign(symbol) && symbol.users().next().is_some()).any(|symbol| {
            let name = symbol.name();
            match name.strip_prefix("llvm.") {
                Some(rest) if intrinsic::is_trap(rest) => !is_builtin("abort"),
                Some(rest) => float::calls_runtime(rest),
                // Only the runtime's `exit` runs destructors.
                None if name == "exit" && has_destructors => true,
                None => !is_builtin(&name) && !intrinsic::is_lowered_in_place(&name),
            }
        })
    }
}

pub fn specs_of(module: Module) -> impl Iterator<Item = Value> {
    let defined = module.functions().filter(|function| !function.is_declaration());
    defined.filter(|function| {
        function.name().ends_with("_spec") && function.content_type().parameters().is_empty()
    })
}

pub fn find_entry(module: Module, name: &str) -> Result<Value, Error> {
    let symbol = module
        .symbol(name)
        .map(|symbol| if symbol.kind() == ValueKind::Alias { symbol.aliasee() } else { symbol });
    let function = symbol.filter(|symbol| symbol.kind() == ValueKind::Function && !symbol.is_declaration());
    let function = function.ok_or_else(|| Error::MissingEntry { entry: name.into() })?;
    let parameters: Vec<TypeKind> = function.content_type().parameters().iter().map(|of| of.kind()).collect();
    let usable = match parameters[..] {
        [] => true,
        // Running `f(int x)` once with `argc` for `x` would look as if all of `f` had been explored.
        [TypeKind::Integer] => name == "main",
        [TypeKind::Integer, TypeKind::Pointer]
        | [TypeKind::Integer, TypeKind::Pointer, TypeKind::Pointer] => true,
        _ => false,
    };
    if usable { Ok(function) } else { Err(Error::BadEntry { entry: name.into() }) }
}
