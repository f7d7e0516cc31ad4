"""Line coverage of Java on the real JVM, by Debian's JaCoCo."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from tools import ROOT, Command, Failure, output_of


def jar(name: str, package: str) -> Path:
    path = Path(f"/usr/share/java/{name}.jar")
    if not path.is_file():
        raise Failure(f"{path} is missing; install the package {package}")
    return path


def class_path(paths: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, paths))


class Jacoco:
    def __init__(self, scratch: Path) -> None:
        classes, self.agent = scratch / "jacoco", scratch / "jacoco-agent.jar"
        jars = [jar(f"org.jacoco.{part}", "libjacoco-java") for part in ("core", "agent")]
        path = class_path([*jars, jar("asm-all", "libasm-java"), classes])
        output_of(["javac", "-cp", path, "-d", classes, ROOT / "bench/java/Coverage.java"])
        self.tool: Command = ["java", "-cp", path, "Coverage"]
        output_of([*self.tool, "agent", self.agent])

    def flag(self, execution: Path, includes: str) -> str:
        """Makes `java` add to that file. `includes` is like `org.x.*`."""
        return f"-javaagent:{self.agent}=destfile={execution},includes={includes}"

    def lines(
        self, execution: Path, classes: Sequence[Path], of: Literal["classes", "methods"] = "classes"
    ) -> dict[str, tuple[int, int]]:
        """Covered and all lines, for `total` and for names such as `org.x.A` or `org.x.A.f(I)V`."""
        rows = map(str.split, output_of([*self.tool, of, execution, *classes]).decode().splitlines())
        return {name: (int(covered), int(lines)) for covered, lines, name in rows}
