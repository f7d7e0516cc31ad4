"""Builds some applets of Debian's busybox with everypath-cc, configured as Debian configures them."""

import re
from pathlib import Path

from sources import debian_source
from tools import CORES, EVERYPATH, ROOT, output_of

FOLDER = ROOT / "target/bench/busybox"
# Only with `expr` does the build have the regular expressions that `cut` needs.
APPLETS = "basename cut dirname echo expand expr fold head paste tee tr uniq wc".split()
# What these applets' behaviour depends on. Every other setting is off.
SETTINGS = """DESKTOP EXTRA_COMPAT INCLUDE_SUSv2 LONG_OPTS SHOW_USAGE LFS UNICODE_SUPPORT
    FEATURE_CHECK_UNICODE_IN_ENV SUBST_WCHAR LAST_SUPPORTED_WCHAR UNICODE_COMBINING_WCHARS UNICODE_WIDE_WCHARS
    FEATURE_CUT_REGEX FEATURE_FANCY_ECHO FEATURE_FANCY_HEAD FEATURE_TEE_USE_BLOCK_IO FEATURE_TR_CLASSES
    FEATURE_TR_EQUIV EXPR_MATH_SUPPORT_64""".split()
# Busybox writes to pointers that it declares constant, unless it is told not to declare them so.
MAKE = ["make", f"CC={EVERYPATH} cc", "EXTRA_CFLAGS=-O0 -w -DBB_GLOBAL_CONST=", "SKIP_STRIP=y"]


def build() -> Path:
    executable = FOLDER / "busybox"
    if not executable.exists():
        source = debian_source("busybox", "1.35.0")
        FOLDER.mkdir(parents=True, exist_ok=True)
        output_of([*MAKE, f"O={FOLDER}", "allnoconfig"], source)
        configure(FOLDER / ".config", (source / "debian/config/pkg/deb").read_text())
        output_of([*MAKE, "silentoldconfig"], FOLDER)
        output_of([*MAKE, f"-j{CORES}", "busybox"], FOLDER)
    return executable


def configure(file: Path, debian: str) -> None:
    wanted = {f"CONFIG_{name}" for name in [*SETTINGS, *map(str.upper, APPLETS)]}
    taken = [line for line in debian.splitlines() if setting_of(line) in wanted]
    kept = [line for line in file.read_text().splitlines() if setting_of(line) not in wanted]
    # The first choice for `sh` would build a shell.
    kept = [line.replace("CONFIG_SHELL_ASH=y", "# CONFIG_SHELL_ASH is not set") for line in kept]
    kept = [line for line in kept if not setting_of(line).startswith("CONFIG_SH_IS_")]
    shell = ["# CONFIG_SH_IS_ASH is not set", "# CONFIG_SH_IS_HUSH is not set", "CONFIG_SH_IS_NONE=y"]
    file.write_text("\n".join([*kept, *taken, *shell, ""]))


def setting_of(line: str) -> str:
    found = re.search(r"CONFIG_\w+", line)
    return found[0] if found else ""
