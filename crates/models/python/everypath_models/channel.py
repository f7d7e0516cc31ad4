"""The talk with everypath: one job on standard input, and events on standard output, each a line of JSON."""

import json
import os
import signal
import sys
import threading
from typing import Literal, TypedDict


class Message(TypedDict):
    role: str
    content: str


class TrainingJob(TypedDict):
    verb: Literal["train"]
    model: str
    threads: int | None
    max_prompt_tokens: int
    examples: list[list[Message]]
    steps: int
    seed: int
    folder: str


class AnsweringJob(TypedDict):
    verb: Literal["answer"]
    model: str
    threads: int | None
    max_prompt_tokens: int
    adapter: str | None
    questions: list[list[Message]]
    max_answer_tokens: int


class Refusal(Exception):
    """A job that cannot be done, in words for the user."""


class Channel:
    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        self.job: TrainingJob | AnsweringJob = json.loads(sys.stdin.buffer.readline())
        # Whatever a library prints must not be taken for an event.
        self._events = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        threading.Thread(target=_exit_with_parent, daemon=True).start()

    def send(self, event: str, **fields: object) -> None:
        print(json.dumps({"event": event, **fields}), file=self._events, flush=True)


def _exit_with_parent() -> None:
    """Standard input closes however everypath ends."""
    os.read(0, 1)
    os._exit(1)
