"""Reads the study in the folder s, and writes predictions into it as a model would."""

import csv
import json
import zlib
from pathlib import Path
from typing import Any

DEEP = "n <= 50 && wide + n == p.low && p.high[1] == 'x'"
# About nested.c: a path, an input, the path's verdict, and whether the input is right.
CASES = [
    (DEEP, "p = {7, 0, 'x'}; n = 3; wide = 4", "right", "yes"),
    (
        "120 == p.high[1] && !(51 <= n) && p.low - n == wide && n >= 0",
        "n = 51",
        "right",
        "no",
    ),
    (
        "n < 51 && wide + n == p.low && (p.high[1] < 'x' || p.high[1] > 'x')",
        "n = 51",
        "right",
        "no",
    ),
    ("n < 51 && wide + n == p.low && p.high[1] == 'x'", "wide = 1", "right", "no"),
    ("n <= 50 && wide + n == p.low", "n = 0", "wrong", "yes"),
    (DEEP.replace("50", "51"), "n = -1", "wrong", "no"),
    (DEEP.replace("50", "49"), "wide = INT_MAX; n = 1", "wrong", "no"),
    (DEEP + " && p.high[0] == 0", "unknown = 1", "wrong", "no"),
    ("n <= 50 && wide + n != p.low", "wide = 1", "wrong", "no"),
    ("true", "n = 99", "wrong", "no"),
    (DEEP + " && n < 0", "n = 99", "unsatisfiable", "no"),
    (DEEP + " &&", "n = 0", "malformed", "yes"),
    ("(" * 5000 + "n" + ")" * 5000, "n = " + "-" * 5000 + "1", "malformed", "no"),
]


def load(file: str) -> Any:
    return json.loads(Path(file).read_text())


def save(file: str, content: Any) -> None:
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(json.dumps(content))


def chats(dataset: str) -> dict[str, Any]:
    """Each program's line, by its id."""
    sides = load(f"s/datasets/{dataset}/dataset.json")
    return {
        program: json.loads(line)
        for side in ["train", "test"]
        for program, line in zip(
            sides[side],
            Path(f"s/datasets/{dataset}/{side}.jsonl").read_text().splitlines(),
            strict=True,
        )
    }


def test_on_all(dataset: str) -> None:
    """Puts every program on the test side, in order of id."""
    lines, place = dict(sorted(chats(dataset).items())), f"s/datasets/{dataset}"
    Path(f"{place}/test.jsonl").write_text("".join(json.dumps(chat) + "\n" for chat in lines.values()))
    save(f"{place}/dataset.json", load(f"{place}/dataset.json") | {"test": list(lines)})


def predict(model: str, dataset: str, answers: dict[str, str]) -> None:
    for program, answer in answers.items():
        asked = json.dumps(
            chats(dataset)[program]["messages"][:-1],
            separators=(",", ":"),
            ensure_ascii=False,
        )
        who = {
            "format": 1,
            "program": program,
            "dataset": dataset,
            "model": model,
            "tuned": True,
        }
        said = {
            "question": zlib.crc32(asked.encode()),
            "answer": answer,
            "seconds": 1.5,
        }
        save(f"s/predictions/{model}/{program}.json", who | said)


def table(name: str, contender: str) -> list[dict[str, str]]:
    with open(f"s/scores/{name}.csv", newline="") as file:
        return [row for row in csv.DictReader(file) if contender in row["answers of"]]
