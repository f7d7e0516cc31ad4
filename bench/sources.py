"""Gets the sources of the programs that benchmarks run, and keeps them between runs."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from tools import ROOT, Failure, output_of

FOLDER = Path(os.environ.get("EVERYPATH_SOURCES", ROOT / "target/sources")).resolve()
MIRROR = os.environ.get("DEBIAN_MIRROR", "http://deb.debian.org/debian")
RELEASE = "bookworm"
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def debian_source(package: str, version: str) -> Path:
    """The patched source of a package of Debian 12. `version` is the upstream one, such as 9.1.

    apt gets a sources list and an index of its own, so this needs no root and leaves the system's alone.
    """
    unpacked = FOLDER / f"{package}-{version}"
    if unpacked.is_dir():
        return unpacked
    if not (KEYRING.is_file() and shutil.which("apt-get") and shutil.which("dpkg-source")):
        raise Failure(f"getting {package} needs apt, and the packages dpkg-dev and debian-archive-keyring")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as name:
        scratch = Path(name)
        (scratch / "lists/partial").mkdir(parents=True)
        (scratch / "sources.list").write_text(f"deb-src [signed-by={KEYRING}] {MIRROR} {RELEASE} main\n")
        settings = {
            "Dir::Etc::SourceList": scratch / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": scratch / "lists",
            "Dir::Cache": scratch,
        }
        apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
        output_of([*apt, "update"])
        output_of([*apt, "source", package], scratch)
        if not (scratch / unpacked.name).is_dir():
            raise Failure(f"Debian's {RELEASE} has another version of {package} than {version}")
        (scratch / unpacked.name).rename(unpacked)
    return unpacked


def crate_source(crate: str, version: str) -> Path:
    """The folder of a crate, in cargo's own cache. It is only to be read."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "Cargo.toml").write_text(
            '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "lib.rs"\n[workspace]\n'
            f'[dependencies]\n{crate} = {{ version = "={version}", default-features = false }}\n'
        )
        metadata = json.loads(output_of(["cargo", "metadata", "--format-version=1"], scratch))
    package = next(package for package in metadata["packages"] if package["name"] == crate)
    return Path(package["manifest_path"]).parent
