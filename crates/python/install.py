"""Installs the dependencies of the project beside it into the environment that runs it.

As arguments, it takes another pyproject.toml and more groups of that.
"""

import ast
import os
import subprocess
import sys
import tomllib
from pathlib import Path

PIP = [sys.executable, "-m", "pip"]

# uv is many times quicker than pip, but reads none of its settings.
UV_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "keyring-provider": "UV_KEYRING_PROVIDER",
}


def install(file: Path, groups: list[str]) -> None:
    project = tomllib.loads(file.read_text(encoding="utf-8"))
    packages = project["project"]["dependencies"]
    packages += [package for group in groups for package in project["dependency-groups"][group]]
    installer = project["dependency-groups"]["installer"]
    subprocess.run([*PIP, "install", "--quiet", "--disable-pip-version-check", *installer], check=True)

    settings = pip_settings()
    variables = {UV_VARIABLES[name]: value for name, value in settings.items() if name in UV_VARIABLES}
    command = [sys.executable, "-m", "uv", "pip", "install", "--system-certs", "--python", sys.executable]
    # pip passes over a folder that is not there, and uv does not.
    places = settings.get("find-links", "").split()
    command += [f"--find-links={place}" for place in places if "://" in place or Path(place).exists()]
    if settings.get("no-index", "").lower() in ("1", "on", "true", "yes"):
        command.append("--no-index")
    if not sys.stderr.isatty():
        command.append("--quiet")
    subprocess.run([*command, *packages], check=True, env={**variables, **os.environ})


def pip_settings() -> dict[str, str]:
    """What `pip install` would go by, from its files and variables."""
    listing = subprocess.run([*PIP, "config", "list"], check=True, stdout=subprocess.PIPE, text=True).stdout
    entries = [line.partition("=") for line in listing.splitlines()]
    return {
        name.removeprefix(section): " ".join(ast.literal_eval(value).split("\n")).strip()
        for section in ("global.", "install.", ":env:.")
        for name, _, value in entries
        if name.startswith(section)
    }


if __name__ == "__main__":
    beside = Path(__file__).with_name("pyproject.toml")
    try:
        install(Path(sys.argv[1]) if sys.argv[1:] else beside, sys.argv[2:])
    except subprocess.CalledProcessError:
        # The installer has said why.
        sys.exit(1)
