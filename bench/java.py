"""Java: ports of C programs, the start-up, JUnit tests of the methods of real libraries, and round trips."""

import argparse
import json
import re
import statistics
import sys
import tempfile
from pathlib import Path

from jacoco import Jacoco, class_path, jar
from race import cost_of
from scoreboard import chosen
from tools import CLANG, EVERYPATH, HEADERS, ROOT, Command, Failure, cuts_of, explore, output_of, read_summary

PORTS = ("calculator", "hash_table", "insertion_sort", "search_tree", "sieve")
RUNS = 7
MOST_SLOWDOWN = 3
MOST_START_UP_SECONDS = 1
LEAST_COVERAGE = 0.9
SECONDS_FOR_A_METHOD = 3
PACKAGE = "org.apache.commons."
PRIMITIVES = dict(zip("ZBCSIJFD", "boolean byte char short int long float double".split(), strict=True))


def library(name: str) -> Path:
    return jar(f"commons-{name}", f"libcommons-{name}-java")


def compile_java(scratch: Path, sources: list[Path], libraries: list[Path]) -> Path:
    output_of([EVERYPATH, "sdk", scratch / "sdk"])
    classes, sdk = scratch / "classes", scratch / "sdk/java"
    output_of(["javac", "-g", "-cp", class_path(libraries), "-sourcepath", sdk, "-d", classes, *sources])
    return classes


def ports(scratch: Path) -> bool:
    """CPU seconds from bitcode and from class files, with one job and every test written."""
    classes = compile_java(scratch, list((ROOT / "tests/java/paths").glob("*.java")), [])
    expected, out, ratios = json.loads((ROOT / "tests/paths/expected.json").read_text()), scratch / "out", []
    for name in PORTS:
        bitcode, source = scratch / "program.bc", ROOT / f"tests/paths/{name}.c"
        output_of([CLANG, "-O0", "-g", "-c", "-emit-llvm", "-I", HEADERS, source, "-o", bitcode])
        times: dict[Path, list[float]] = {bitcode: [], classes / f"{name.title().replace('_', '')}.class": []}
        for index, (program, seconds) in enumerate(list(times.items()) * RUNS):
            fresh = out / f"{name}-{index}"
            seconds.append(cost_of([EVERYPATH, "run", program, "--jobs=1", "--out", fresh]).cpu_seconds)
            summary = read_summary(fresh)
            if not summary["complete"] or summary["paths"]["completed"] != expected[name]["paths"]:
                raise Failure(f"{program.name} has other paths: {summary['paths']}")
        in_c, in_java = map(statistics.median, times.values())
        ratios.append(in_java / in_c)
        print(f"{name}: {expected[name]['paths']:,} paths, C {in_c:.3f} s, Java {in_java:.3f} s", flush=True)
    print(f"ports: {min(ratios):.2f}x to {max(ratios):.2f}x the time of C")
    return max(ratios) <= MOST_SLOWDOWN


def start(scratch: Path) -> bool:
    source = scratch / "Trivial.java"
    source.write_text("class Trivial { public static void main(String[] arguments) {} }\n")
    slowest = 0.0
    for program in (source, compile_java(scratch, [source], []) / "Trivial.class"):
        runs = [cost_of([EVERYPATH, "run", program, "--out", scratch / "out"]) for _ in range(RUNS)]
        seconds = statistics.median(run.wall_seconds for run in runs)
        print(f"start: all of a run on {program.name} takes {seconds:.2f} s", flush=True)
        slowest = max(slowest, seconds)
    return slowest < MOST_START_UP_SECONDS


def as_function(owner: str, method: str) -> str:
    name, parameters = method.split(")")[0].split("(")
    types = [
        PRIMITIVES.get(element, element[1:-1].replace("/", ".")) + "[]" * len(dimensions)
        for dimensions, element in re.findall(r"(\[*)(L[^;]*;|.)", parameters)
    ]
    return f"{PACKAGE}{owner}.{name}({','.join(types)})"


def methods(scratch: Path) -> bool:
    """Exceptions count as results, since these libraries throw unchecked ones on purpose."""
    rows = [line.split() for line in (ROOT / "bench/java/methods.txt").read_text().splitlines()[1:]]
    tests, out, summaries = scratch / "tests", scratch / "out", []
    for owner, method, *flags in rows:
        flags += ["--checks=-exception", "--tests=new", f"--max-time={SECONDS_FOR_A_METHOD}"]
        function = as_function(owner, method)
        summaries.append(explore(library(owner.split(".")[0]), out, "--function", function, *flags))
        output_of([EVERYPATH, "export", out, "--out", tests])
    junit = [jar(name, "junit5") for name in ("junit-jupiter", "junit-platform-console-standalone")]
    libraries, jacoco, execution = [library("codec"), library("lang3")], Jacoco(scratch), scratch / "exec"
    classes = compile_java(scratch, list(tests.rglob("*.java")), [*junit, *libraries])
    java = ["java", "-ea", jacoco.flag(execution, f"{PACKAGE}*"), "-cp", class_path([*junit, *libraries])]
    launcher = ["org.junit.platform.console.ConsoleLauncher", "--details=summary", "--fail-if-no-tests"]
    printed = output_of([*java, *launcher, "-cp", classes, "--scan-classpath", classes]).decode()
    lines, covered, total = jacoco.lines(execution, libraries, "methods"), 0, 0
    for (owner, method, *_), summary in zip(rows, summaries, strict=True):
        own, of = lines[f"{PACKAGE}{owner}.{method}"]
        covered, total = covered + own, total + of
        verdict = "complete" if summary["complete"] else cuts_of(summary)
        print(f"{owner}.{method.split('(')[0]}: {own} of {of} lines, {verdict}")
    passed = re.findall(r"(\d+) tests successful", printed)[0]
    complete = sum(summary["complete"] for summary in summaries)
    print(f"methods: {complete} of {len(rows)} complete; all {passed} JUnit tests pass", end=", ")
    print(f"and cover {covered} of {total} lines, {covered / total:.1%}")
    return covered / total >= LEAST_COVERAGE


def proofs(scratch: Path) -> bool:
    program: Command = [ROOT / "bench/java/RoundTrips.java", "--classpath", library("codec")]
    for entry, status in (("hex", 0), ("base64", 0), ("base64Backwards", 1)):
        command: Command = [EVERYPATH, "verify", *program, "--entry", entry, "--out", scratch / "out"]
        seconds = cost_of(command, (status,)).wall_seconds
        if status:
            output_of([EVERYPATH, "replay", scratch / "out"])
        print(f"proofs: {entry} is {'refuted' if status else 'proved'} in {seconds:.1f} s", flush=True)
    return True


def main() -> int:
    measures = {"ports": ports, "start": start, "methods": methods, "proofs": proofs}
    parser = argparse.ArgumentParser(prog="./dev bench java", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(measures)}")
    verdicts = []
    for name in chosen(parser.parse_args().names, measures):
        with tempfile.TemporaryDirectory() as scratch:
            verdicts.append(measures[name](Path(scratch)))
    print(f"java: {sum(verdicts)} of {len(verdicts)} measures are on target")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
