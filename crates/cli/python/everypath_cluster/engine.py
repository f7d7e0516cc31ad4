"""What runs on a worker. It travels there by value, so it may import only Dask and the standard library."""

import asyncio
import contextlib
import os
import signal
import subprocess
from collections.abc import Callable

from distributed import Worker, WorkerPlugin

VARIABLE = "EVERYPATH_ENGINE"
BAD_INPUT = 2
# The engine prints this once it has loaded the program. A death before that is not the unit's fault.
READY = b"R"
SECONDS_BETWEEN_LOOKS = 0.5


class Program(WorkerPlugin):
    """The scheduler gives it to each worker, also to later ones. Scattered data dies with its holders."""

    def __init__(self, build: str, content: bytes) -> None:
        self.build = build
        self.content = content

    def run(self, worker: Worker, unit: bytes) -> bytes | str:
        """A text says why the worker is refused. A death raises, so that Dask tries again."""
        key = worker.get_current_task()

        def is_wanted() -> bool:
            task = worker.state.tasks.get(key)
            return task is not None and task.state != "cancelled"

        return run_engine(worker, self.build, [self.content, unit], is_wanted)


async def examine(build: str, dask_worker: Worker) -> bytes | str:
    return await asyncio.to_thread(run_engine, dask_worker, build, [b""], lambda: True)


def run_engine(worker: Worker, build: str, parts: list[bytes], is_wanted: Callable[[], bool]) -> bytes | str:
    name = f"the worker {worker.name}" + (f" at {worker.address}" if worker.name != worker.address else "")
    file = os.environ.get(VARIABLE) or "everypath"
    memory = (worker.memory_manager.memory_limit or 0) // worker.state.nthreads
    command, pipe = [file, "cluster-unit", build, str(memory)], subprocess.PIPE
    try:
        engine = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
    except (FileNotFoundError, PermissionError) as error:
        return (
            f"{name} cannot run {file} ({error.strerror}); put everypath on its PATH, or set {VARIABLE} there"
        )

    # The engine ends when this closes, as it does if the worker dies. So `communicate` must not have it.
    lifeline, engine.stdin = engine.stdin, None
    assert lifeline is not None
    try:
        with contextlib.suppress(BrokenPipeError):
            for part in parts:
                lifeline.write(len(part).to_bytes(8, "little"))
                lifeline.write(part)
            lifeline.flush()
        while True:
            try:
                output, complaints = engine.communicate(timeout=SECONDS_BETWEEN_LOOKS)
                break
            except subprocess.TimeoutExpired:
                if not is_wanted():
                    with contextlib.suppress(BrokenPipeError):
                        lifeline.close()
    finally:
        with contextlib.suppress(BrokenPipeError):
            lifeline.close()

    if engine.returncode == 0:
        return output.removeprefix(READY)
    complaint = " ".join(complaints.decode(errors="replace").removeprefix("error: ").split())[:400]
    if engine.returncode == BAD_INPUT:
        if "cluster-unit" in complaint:
            complaint = "its everypath is too old for clusters; copy this one there"
        return f"{name} is refused: {complaint}"
    death = signal.strsignal(-engine.returncode) if engine.returncode < 0 else None
    death = death or complaint or f"exit status {engine.returncode}"
    if output.startswith(READY):
        raise ChildProcessError(death)
    raise RuntimeError(f"on {name}, everypath dies before it has loaded the program: {death}")
