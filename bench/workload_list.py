"""The workloads: harnesses in bench/workloads, over the code of real libraries."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sources import crate_source, debian_source
from tools import HEADERS, ROOT, Failure, output_of

FOLDER = ROOT / "bench/workloads"
# These keep calls of the C library as calls, which then reach libc.c under either engine.
PLAIN_CALLS = ("-fno-builtin", "-D__NO_CTYPE")


@dataclass(frozen=True)
class Library:
    folder: Callable[[], Path]
    # Both are split at spaces, and their paths start from the folder.
    files: str
    flags: str = ""

    def compiler_flags(self) -> list[str]:
        flags = ["-I.", *self.flags.split()]
        placed = [f"-I{self.folder() / flag[2:]}" if flag.startswith("-I") else flag for flag in flags]
        return [*placed, f"-I{FOLDER}", f"-I{HEADERS}"]


@dataclass(frozen=True)
class Workload:
    harness: str
    library: Library
    # The text of a C string, in which each question mark stands for any byte.
    input: str

    def sources(self) -> list[Path]:
        files = [self.library.folder() / file for file in self.library.files.split()]
        return [FOLDER / f"{self.harness}.c", *files]


def debian(package: str, version: str, files: str, flags: str = "") -> Library:
    return Library(partial(debian_source, package, version), files, flags)


def zlib(files: str, flags: str = "") -> Library:
    return Library(lambda: crate_source("libz-sys", "1.1.22") / "src/zlib", files, flags)


def libbsd(files: str) -> Library:
    return debian("libbsd", "0.11.7", files, "-Iinclude/bsd -Iinclude -DLIBBSD_OVERLAY -D_GNU_SOURCE")


HTTP_PARSER = debian("http-parser", "2.9.4", "http_parser.c")
LIBYAML = debian(
    "libyaml",
    "0.2.5",
    "src/api.c src/reader.c src/scanner.c",
    '-Iinclude -DYAML_VERSION_STRING="0.2.5" '
    "-DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5",
)
# Its builtin copy would be a loop that forks under KLEE, and one step under everypath.
LZ4 = debian("lz4", "1.9.4", "lib/lz4.c", "-Ilib -DLZ4_memcpy=memcpy -DLZ4_memmove=memmove")

WORKLOADS = {
    "adler32": Workload("checksum", zlib("adler32.c", "-DCHECKSUM=adler32"), "???" * 7),
    "crc32": Workload("checksum", zlib("crc32.c", "-DCHECKSUM=crc32"), "ab?" * 7 + "a??" * 2),
    "csv": Workload("csv", debian("libcsv", "3.0.3+dfsg", "libcsv.c"), "?" * 5),
    "heapsort": Workload("heapsort", libbsd("src/heapsort.c"), "?" * 6),
    "http": Workload("http", HTTP_PARSER, r"GET /? HTTP/1.?\r\nCo???\r\n?\n"),
    "json": Workload("json", debian("cjson", "1.7.15", "cJSON.c"), "?" * 6),
    "lz4": Workload("lz4", LZ4, "?" * 12),
    "red_black_tree": Workload("red_black_tree", libbsd(""), "?" * 5),
    "unicode": Workload("unicode", debian("utf8proc", "2.8.0", "utf8proc.c"), "?" * 12),
    "unvis": Workload("unvis", libbsd("src/unvis.c"), "?" * 7),
    "url": Workload("url", HTTP_PARSER, "http://???"),
    "xml": Workload("xml", debian("expat", "2.5.0", "expat/lib/xmltok.c", "-Iexpat/lib"), "<????"),
    "yaml": Workload("yaml", LIBYAML, "a: ??"),
}
# Only for the race against libFuzzer: on three unknown bytes, KLEE ends less than a path a second.
INFLATE = Workload("inflate", zlib("inflate.c inffast.c inftrees.c adler32.c zutil.c", "-DNO_GZIP"), "???")


def link_bitcode(workload: Workload, clang: str, bitcode: Path) -> None:
    """Makes one unoptimised module, which needs nothing of an engine but its allocator."""
    # C would read some runs of question marks as trigraphs.
    text = workload.input.replace("?", r"\?")
    flags = [*PLAIN_CALLS, f'-DINPUT="{text}"', f"-DUNKNOWN_BYTES={workload.input.count('?')}"]
    sources = [FOLDER / "main.c", FOLDER / "libc.c", *workload.sources()]
    compile_together(clang, sources, [*flags, *workload.library.compiler_flags()], bitcode)


def compile_together(clang: str, sources: list[Path], flags: list[str], bitcode: Path) -> None:
    parts = [bitcode.with_suffix(f".{number}.bc") for number in range(len(sources))]
    for source, part in zip(sources, parts, strict=True):
        output_of([clang, "-O0", "-g", "-c", "-emit-llvm", *flags, source, "-o", part])
    output_of([llvm_tool(clang, "llvm-link"), *parts, "-o", bitcode])
    for part in parts:
        part.unlink()


def llvm_tool(clang: str, name: str) -> Path:
    """The tool of the same release as the compiler."""
    tool = Path(shutil.which(clang) or clang).resolve().with_name(name)
    if not tool.exists():
        raise Failure(f"{tool} is missing; install the llvm package of the same version as {clang}")
    return tool
