"""The talk with everypath. A message is a line that ends in a number and a length, and that many bytes."""

import os
import queue
import threading
import time
from typing import Literal, NamedTuple

# How long the cluster may take to be left in order, once everypath has gone.
SECONDS_TO_LEAVE = 3


class Refusal(Exception):
    """Why the run cannot go on, in words for the user."""


class Parcel(NamedTuple):
    number: int
    content: bytes


class Channel:
    def __init__(self) -> None:
        # The program comes first, then the units, and None when everypath has gone.
        self.parcels: queue.SimpleQueue[Parcel | None] = queue.SimpleQueue()
        # Whatever a library prints must not be taken for a message.
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        threading.Thread(target=self._receive, daemon=True).start()

    def send(
        self,
        kind: Literal["threads", "done", "engine-died", "worker-died", "failed"],
        number: int = 0,
        content: bytes = b"",
    ) -> None:
        try:
            self._output.write(f"everypath {kind} {number} {len(content)}\n".encode())
            self._output.write(content)
            self._output.flush()
        except BrokenPipeError:
            pass

    def _receive(self) -> None:
        """Standard input closes however everypath ends."""
        with os.fdopen(0, "rb") as source:
            while (line := source.readline()).endswith(b"\n"):
                number, length = line.split()
                if len(content := source.read(int(length))) == int(length):
                    self.parcels.put(Parcel(int(number), content))
        self.parcels.put(None)
        time.sleep(SECONDS_TO_LEAVE)
        os._exit(1)
