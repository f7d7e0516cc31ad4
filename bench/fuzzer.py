"""Line coverage of each parser workload's library, by libFuzzer and by everypath in the same time.

Both get one core, the same harness, the same longest input, and no seeds or dictionary. Each one's inputs are
then replayed in the same native build, and llvm-cov counts the lines of the library that ran. The share is of
the whole library, so it includes code that the harness cannot reach.
"""

import argparse
import json
import statistics
import struct
import sys
import tempfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from scoreboard import chosen
from tools import CLANG, Command, Failure, explore, output_of
from workload_list import INFLATE, WORKLOADS, Workload, compile_together, llvm_tool

PARSERS = {name: WORKLOADS[name] for name in ("csv", "http", "json", "lz4", "unvis", "url", "xml", "yaml")}
PARSERS["inflate"] = INFLATE


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench fuzzer", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these")
    parser.add_argument("--seconds", type=int, default=5, help="for each tool on each workload")
    parser.add_argument("--max-len", type=int, default=32, help="the longest input, in bytes")
    arguments = parser.parse_args()
    if arguments.seconds < 2:
        parser.error("libFuzzer cannot stop in less than 2 seconds")
    our_shares, their_shares = [], []
    print(f"{'workload':10} {'lines':>6} {'everypath':>15} {'libFuzzer':>15}")
    for name in chosen(arguments.names, PARSERS):
        with tempfile.TemporaryDirectory() as folder:
            workload, scratch = PARSERS[name], Path(folder)
            replayer = scratch / "replayer"
            build(workload, replayer, "-O0", "-fprofile-instr-generate", "-fcoverage-mapping")
            (ours, lines), (theirs, _) = (
                coverage(workload, replayer, search(workload, scratch, arguments.seconds, arguments.max_len))
                for search in (everypath_inputs, fuzzer_inputs)
            )
        our_shares.append(ours / lines)
        their_shares.append(theirs / lines)
        print(
            f"{name:10} {lines:6} {ours:8} {ours / lines:6.1%} {theirs:8} {theirs / lines:6.1%}", flush=True
        )
    print(
        f"fuzzer: everypath covers {statistics.mean(our_shares):.1%} of lines, and libFuzzer "
        f"{statistics.mean(their_shares):.1%} ({arguments.seconds} s each; mean of {len(our_shares)})"
    )
    return 0


def build(workload: Workload, binary: Path, *flags: str) -> None:
    program: Command = [*workload.sources(), *workload.library.compiler_flags()]
    output_of([CLANG, "-fsanitize=fuzzer", *flags, *program, "-o", binary])


def fuzzer_inputs(workload: Workload, scratch: Path, seconds: int, longest: int) -> Path:
    """With no sanitizer, which is libFuzzer at its fastest."""
    fuzzer, corpus = scratch / "fuzzer", scratch / "fuzzer-inputs"
    corpus.mkdir()
    build(workload, fuzzer, "-O2")
    # It stops at the first whole second past its limit.
    output_of([fuzzer, corpus, "-seed=1", f"-max_total_time={seconds - 1}", f"-max_len={longest}"], scratch)
    return corpus


def everypath_inputs(workload: Workload, scratch: Path, seconds: int, longest: int) -> Path:
    """Compiles first, so that neither tool's time includes clang's."""
    bitcode, out, corpus = scratch / "program.bc", scratch / "out", scratch / "everypath-inputs"
    corpus.mkdir()
    compile_together(CLANG, workload.sources(), workload.library.compiler_flags(), bitcode)
    explore(bitcode, out, f"--max-time={seconds}", f"--max-len={longest}", "--checks=klee", "--tests=new")
    for test in out.glob("*.ktest"):
        objects = dict(objects_of(test))
        size = int.from_bytes(objects[b"size"], "little")
        (corpus / test.stem).write_bytes(objects.get(b"data", b"")[:size])
    return corpus


def objects_of(test: Path) -> Iterator[tuple[bytes, bytes]]:
    file = BytesIO(test.read_bytes())

    def number() -> int:
        return int(struct.unpack(">I", file.read(4))[0])

    file.seek(len("KTEST") + 4)
    for _ in range(number()):
        file.read(number())
    file.read(8)
    for _ in range(number()):
        yield file.read(number()), file.read(number())


def coverage(workload: Workload, replayer: Path, corpus: Path) -> tuple[int, int]:
    """The library's lines that ran, and all its lines."""
    scratch = replayer.parent
    output_of([replayer, "-runs=0", corpus], scratch)
    output_of([llvm_tool(CLANG, "llvm-profdata"), "merge", "default.profraw", "-o", "profile"], scratch)
    export: Command = [llvm_tool(CLANG, "llvm-cov"), "export", "-summary-only", "-instr-profile=profile"]
    report = json.loads(output_of([*export, replayer, workload.library.folder()], scratch))
    lines = report["data"][0]["totals"]["lines"]
    return lines["covered"], lines["count"]


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"fuzzer: {failure}")
