"""Prints the licences of all the code that is linked into the binaries."""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE_NAME = re.compile(r"(licen[cs]e|unlicense|copying|copyright|notice)\b(?!.*\.rs$)", re.IGNORECASE)
RULE = "=" * 79
INTRODUCTION = """\
Code that everypath bundles

The binaries contain Rust's standard library (MIT OR Apache-2.0, by the Rust Project Developers) and
the crates below. Through those they contain CaDiCaL and mimalloc, whose licences follow too, and
SQLite, which is in the public domain. The source of each crate is unchanged, and is at
https://crates.io/crates/NAME/VERSION.
"""


def main() -> None:
    tree = cargo("tree", "--package=everypath", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={host()}"))
    lines = [INTRODUCTION]
    places_of_text: dict[str, list[str]] = {}
    for package in sorted(metadata["packages"], key=lambda package: package["name"]):
        name, version, licence = package["name"], package["version"], package["license"]
        if package["source"] is None or (name, f"v{version}") not in linked:
            continue
        folder = Path(package["manifest_path"]).parent
        files = sorted(path for path in folder.rglob("*") if LICENCE_NAME.match(path.name) and path.is_file())
        if not licence and not files:
            sys.exit(f"error: {name} {version} states no licence, so it cannot be shipped")
        authors = f", by {', '.join(package['authors'])}" if package["authors"] else ""
        lines.append(f"{name} {version}: {licence or 'see its text below'}{authors}")
        for path in files:
            text = path.read_text(encoding="utf-8", errors="replace").strip()
            places_of_text.setdefault(text, []).append(f"{name} {version}: {path.relative_to(folder)}")
    for text, places in places_of_text.items():
        lines += ["", RULE, *places, RULE, "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", "--quiet", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def host() -> str:
    return subprocess.check_output(["rustc", "--print=host-tuple"], cwd=ROOT, encoding="utf-8").strip()


if __name__ == "__main__":
    main()
