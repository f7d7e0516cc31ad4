"""Writes the dataset `plain` into the study `s`. The arguments are the questions about its test programs."""

import json
import sys
from pathlib import Path

folder = Path("s/datasets/plain")
folder.mkdir(parents=True, exist_ok=True)
halves = {"train": {"t": "trained"}, "test": dict(zip("abc", sys.argv[1:], strict=True))}
for half, questions in halves.items():
    with open(folder / f"{half}.jsonl", "w", encoding="utf-8") as file:
        for question in questions.values():
            turns = {"system": "Predict.", "user": question, "assistant": "the truth"}
            messages = [{"role": role, "content": content} for role, content in turns.items()]
            print(json.dumps({"messages": messages}), file=file)
ids = {half: list(questions) for half, questions in halves.items()}
(folder / "dataset.json").write_text(json.dumps({"format": 1, "context": [], "seed": 1, **ids}))
