//! The machines that `--target` can name.

/// Those whose layouts of glibc's structures the runtime knows.
const LINUX_PROCESSORS: [&str; 6] = ["x86_64", "i386", "i486", "i586", "i686", "aarch64"];
/// Each may follow `arm` or `thumb`.
const ARM_VERSIONS: [&str; 15] = [
    "",
    "v4t",
    "v5te",
    "v6",
    "v6m",
    "v7",
    "v7a",
    "v7r",
    "v7m",
    "v7em",
    "v8r",
    "v8m",
    "v8m.base",
    "v8m.main",
    "v8.1m.main",
];
/// Each may follow `riscv32`, as in the names of Rust's targets.
const RISCV_EXTENSIONS: [&str; 8] = ["", "i", "im", "ima", "imc", "imac", "imafc", "gc"];

#[derive(Clone, Debug, Hash)]
pub struct Target {
    /// As clang spells it.
    triple: String,
    riscv_extensions: String,
}

/// The processors whose inline assembly is understood.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    X86,
    /// With 32 bits, as is `RiscV`.
    Arm,
    RiscV,
    Other,
}

impl Target {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parts = text.split('-').filter(|part| !["unknown", "pc"].contains(part));
        let (processor, system) = (parts.next().unwrap_or_default(), parts.collect::<Vec<_>>());
        let arm = processor.strip_prefix("thumb").or(processor.strip_prefix("arm"));
        let target = |triple: String, extensions: &str| Self { triple, riscv_extensions: extensions.into() };
        match (arm, processor.strip_prefix("riscv32"), &system[..]) {
            (Some(version), _, ["none", abi @ ("eabi" | "eabihf")]) if ARM_VERSIONS.contains(&version) => {
                // Clang takes a name that it does not know for its oldest processor.
                let profile = if version == "v8m" { ".main" } else { "" };
                Ok(target(format!("{processor}{profile}-none-{abi}"), ""))
            }
            (_, Some(extensions), [] | ["elf"] | ["none", "elf"]) if RISCV_EXTENSIONS.contains(&extensions) => {
                Ok(target("riscv32-unknown-elf".into(), extensions))
            }
            (.., ["linux"] | ["linux", "gnu"]) if LINUX_PROCESSORS.contains(&processor) => {
                Ok(target(format!("{processor}-linux-gnu"), ""))
            }
            _ => Err("expected 32-bit Arm or RISC-V with no operating system, such as thumbv6m-none-eabi, \
                      thumbv7em-none-eabihf, armv7-none-eabi, riscv32 or riscv32imac-unknown-none-elf, or else \
                      x86_64-linux-gnu, i686-linux-gnu or aarch64-linux-gnu"
                .into()),
        }
    }

    pub fn is_bare_metal(&self) -> bool {
        is_bare_metal(&self.triple)
    }

    pub fn clang_flags(&self) -> Vec<String> {
        let mut flags = vec![format!("--target={}", self.triple)];
        if !self.riscv_extensions.is_empty() {
            // The runtime passes floats as this ABI does, whatever registers there are.
            flags.extend([format!("-march=rv32{}", self.riscv_extensions), "-mabi=ilp32".into()]);
        }
        flags
    }

    /// Whether code that was compiled for a triple runs here. A flag such as `-mcpu` changes the version in it.
    pub(crate) fn runs(&self, triple: &str) -> bool {
        let is_wide =
            |triple: &str| triple.split('-').next().is_some_and(|processor| processor.ends_with("64"));
        let kind = |triple: &str| (Family::of(triple), is_wide(triple), is_bare_metal(triple));
        kind(triple) == kind(&self.triple)
    }

    pub(crate) fn triple(&self) -> &str {
        &self.triple
    }
}

impl Family {
    pub fn of(triple: &str) -> Self {
        match triple.split('-').next().unwrap_or_default() {
            name if name.starts_with("x86") || name.ends_with("86") => Self::X86,
            name if name.starts_with("thumb") || name.starts_with("arm") && !name.starts_with("arm64") => {
                Self::Arm
            }
            name if name.starts_with("riscv32") => Self::RiscV,
            _ => Self::Other,
        }
    }
}

pub fn is_bare_metal(triple: &str) -> bool {
    let names_no_system = |part: &str| ["unknown", "none", "elf", "eabi", "eabihf"].contains(&part);
    matches!(Family::of(triple), Family::Arm | Family::RiscV)
        && triple.split('-').skip(1).all(names_no_system)
}
