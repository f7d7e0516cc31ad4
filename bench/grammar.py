"""Line coverage of Lua, tcc, cJSON and Janino in each mode of `everypath grammar`, and of C by libFuzzer.

Each gets the same time on one core, and no seeds, grammar or dictionary. Its inputs are then replayed
in the same native build, and llvm-cov or JaCoCo counts the lines of the subject that ran.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from fuzzer import objects_of
from jacoco import Jacoco, class_path, jar
from scoreboard import chosen
from tools import CLANG, EVERYPATH, ROOT, Command, Failure, output_of
from workload_list import Library, compile_together, debian, llvm_tool

LUA = (
    "api auxlib baselib code corolib ctype debug do dump func gc lex mathlib mem object opcodes parser "
    "state string strlib table tablib tm undump utf8lib vm zio"
)
SUBJECTS = {
    "lua": debian(
        "lua5.4",
        "5.4.4",
        " ".join(f"src/l{name}.c" for name in LUA.split()),
        # A seed from the clock and from addresses would make a replay differ.
        "-Isrc -DLUA_USE_JUMPTABLE=0 -Dluai_makeseed(state)=0",
    ),
    "tcc": debian("tcc", "0.9.27+git20200814.62c30a4a", "libtcc.c", '-w -DTCC_VERSION="0.9.27"'),
    "cjson": debian("cjson", "1.7.15", "cJSON.c"),
}
JANINO = "janino"
MODES = ("bytes", "tokens", "ordered", "grammar")
SEARCHES = ("dfs", "bfs")
LONGEST_INPUT = 4096


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench grammar", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these")
    parser.add_argument("--seconds", type=int, default=120, help="for each run")
    parser.add_argument("--modes", nargs="+", choices=[*MODES, "fuzzer"], default=[*MODES, "fuzzer"])
    parser.add_argument("--searches", nargs="+", choices=SEARCHES, default=SEARCHES)
    arguments = parser.parse_args()
    gains = []
    for name in chosen(arguments.names, [*SUBJECTS, JANINO]):
        with tempfile.TemporaryDirectory() as folder:
            scratch, covered = Path(folder), {}
            subject = Janino(scratch) if name == JANINO else Subject(name, SUBJECTS[name], scratch)
            for mode in arguments.modes:
                for search in ["-"] if mode == "fuzzer" else arguments.searches:
                    if mode != "fuzzer":
                        inputs = explore(subject.program, scratch, mode, search, arguments.seconds)
                    elif isinstance(subject, Subject):
                        inputs = subject.fuzz(arguments.seconds)
                    else:
                        continue
                    if not inputs:
                        raise Failure("a run gave no input")
                    covered[mode, search], lines = subject.coverage(inputs)
                    print(
                        f"{name:6} {mode:8} {search:4} {covered[mode, search]:6} of {lines} lines", flush=True
                    )
        for search in SEARCHES:
            if ("grammar", search) in covered and ("tokens", search) in covered:
                gain = covered["grammar", search] / covered["tokens", search] - 1
                gains.append(f"{name} {search} {gain:+.0%}")
    print(f"grammar: lines against `tokens`, in {arguments.seconds} s: {', '.join(gains) or 'not compared'}")
    return 0


def explore(program: Command, scratch: Path, mode: str, search: str, seconds: int) -> list[bytes]:
    out = scratch / f"{mode}-{search}"
    command: Command = [EVERYPATH, "grammar", *program, "--out", out, "--jobs=1", "--tests=new"]
    flags = [f"--mode={mode}", f"--search={search}", f"--max-time={seconds}"]
    done = subprocess.run([*command, *flags], stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in (0, 1, 3):
        raise Failure(done.stderr.decode(errors="replace").strip()[-500:])
    tests = [dict(objects_of(test)) for test in out.glob("*.ktest")]
    return [objects.get(b"stdin_text", objects.get(b"stdin", b"")) for objects in tests]


class Subject:
    def __init__(self, name: str, library: Library, scratch: Path) -> None:
        self.folder, self.scratch = library.folder(), scratch
        # The builds of tcc and of Debian's Lua write these.
        (scratch / "config.h").touch()
        (scratch / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH ""\n')
        self.sources = [
            ROOT / f"bench/grammar/{name}.c",
            *(self.folder / file for file in library.files.split()),
        ]
        self.flags = [*library.compiler_flags(), f"-I{scratch}"]
        compile_together(CLANG, self.sources, self.flags, scratch / "program.bc")
        self.program: Command = [scratch / "program.bc", "--checks=klee"]
        self.build("replayer", "-O0", "-fprofile-instr-generate", "-fcoverage-mapping")

    def build(self, name: str, *flags: str) -> None:
        output_of([CLANG, *flags, *self.flags, *self.sources, "-lm", "-ldl", "-o", self.scratch / name])

    def fuzz(self, seconds: int) -> list[bytes]:
        """It stops at a crash, so it runs in a child that is started again."""
        corpus = self.scratch / "fuzzer-inputs"
        corpus.mkdir()
        self.build("fuzzer", "-O2", "-fsanitize=fuzzer", "-DFUZZER")
        going_on = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1", "-timeout=1"]
        limits = ["-seed=1", f"-max_total_time={seconds}", f"-max_len={LONGEST_INPUT}", "-close_fd_mask=3"]
        command: Command = [self.scratch / "fuzzer", corpus, *going_on, *limits]
        subprocess.run(command, cwd=self.scratch, stdin=subprocess.DEVNULL, capture_output=True)
        return [file.read_bytes() for file in corpus.iterdir()]

    def coverage(self, inputs: list[bytes]) -> tuple[int, int]:
        """The subject's lines that ran, and all its lines."""
        replayer = self.scratch / "replayer"
        with tempfile.TemporaryDirectory() as folder:
            environment = {"LLVM_PROFILE_FILE": f"{folder}/%m.profraw"}
            for text in inputs:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    subprocess.run(
                        [replayer], input=text, env=environment, cwd=folder, capture_output=True, timeout=1
                    )
            merge: Command = [llvm_tool(CLANG, "llvm-profdata"), "merge", *Path(folder).glob("*.profraw")]
            output_of([*merge, "-o", "profile"], self.scratch)
        export: Command = [llvm_tool(CLANG, "llvm-cov"), "export", "-summary-only", "-instr-profile=profile"]
        lines = json.loads(output_of([*export, replayer, self.folder], self.scratch))["data"][0]["totals"][
            "lines"
        ]
        return lines["covered"], lines["count"]


class Janino:
    def __init__(self, scratch: Path) -> None:
        self.jacoco, self.jar = Jacoco(scratch), jar("janino", "janino")
        jars, classes = [self.jar, jar("commons-compiler", "janino")], scratch / "classes"
        self.path = class_path([*jars, classes])
        sources = [ROOT / f"bench/grammar/{name}.java" for name in ("Janino", "JaninoReplay")]
        output_of(["javac", "-cp", self.path, "-d", classes, *sources])
        self.program: Command = [classes / "Janino.class", "--classpath", class_path(jars)]

    def coverage(self, inputs: list[bytes]) -> tuple[int, int]:
        with tempfile.TemporaryDirectory() as folder:
            texts, execution = Path(folder, "texts"), Path(folder, "jacoco.exec")
            texts.mkdir()
            for index, text in enumerate(inputs):
                (texts / str(index)).write_bytes(text)
            agent = self.jacoco.flag(execution, "org.codehaus.janino.*")
            output_of(["java", agent, "-cp", self.path, "JaninoReplay", texts])
            return self.jacoco.lines(execution, [self.jar])["total"]


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"grammar: {failure}")
