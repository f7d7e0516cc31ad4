"""Compares a learned grammar with a reference, character by character.

Precision is the share of the learned grammar's samples that the reference derives, and recall the reverse.
"""

import argparse
import json
import random
import re
import sys
from pathlib import Path

from references import REFERENCES, TOKENS, Grammar

Item = tuple[str, tuple[str, ...], int]


class Language:
    def __init__(self, grammar: Grammar) -> None:
        def symbols(text: str) -> tuple[str, ...]:
            return tuple(re.findall(r"<[^<> ]+>|.", text, re.DOTALL))

        self.rules = {name: [symbols(text) for text in texts] for name, texts in grammar.items()}
        self.heights = dict.fromkeys(grammar, len(grammar) + 1)
        self.nullable: set[str] = set()
        for _ in grammar:
            for name, bodies in self.rules.items():
                self.heights[name] = min(self.heights[name], *map(self.height, bodies))
                if any(self.nullable.issuperset(body) for body in bodies):
                    self.nullable.add(name)

    def height(self, body: tuple[str, ...]) -> int:
        return 1 + max((self.heights.get(symbol, 0) for symbol in body), default=0)

    def sample(self, chance: random.Random) -> str:
        budget, text, waiting = chance.randrange(10, 80), "", ["<start>"]
        while waiting:
            symbol = waiting.pop()
            if symbol not in self.rules:
                text += symbol
                continue
            budget -= 1
            bodies = self.rules[symbol]
            body = chance.choice(bodies) if budget > 0 else min(bodies, key=self.height)
            waiting += reversed(body)
        return text

    def derives(self, text: str) -> bool:
        """Earley's method. An item is a name, the rest of its body, and where it began."""
        expecting: list[dict[str, list[Item]]] = []
        waiting: list[Item] = [("", ("<start>",), 0)]
        for position in range(len(text) + 1):
            here: dict[str, list[Item]] = {}
            expecting.append(here)
            seen: set[Item] = set()
            while waiting:
                item = name, rest, origin = waiting.pop()
                if item in seen:
                    continue
                seen.add(item)
                if not rest:
                    waiting += expecting[origin].get(name, [])
                    continue
                if rest[0] not in here:
                    ahead = text[position : position + 1]
                    for body in self.rules.get(rest[0], []):
                        if not body or body[0] == ahead or body[0] in self.rules:
                            waiting.append((rest[0], body, position))
                here.setdefault(rest[0], []).append((name, rest[1:], origin))
                if rest[0] in self.nullable:
                    waiting.append((name, rest[1:], origin))
            waiting = list(here.get(text[position : position + 1], []))
        return ("", (), 0) in seen


def share(source: Language, judge: Language, count: int, token: str | None = None) -> float:
    """With the pattern of a token, the judge gets each text with one blank between its tokens."""
    chance, texts = random.Random(1), set[str]()
    for _ in range(50 * count):
        if len(texts) < count:
            texts.add(source.sample(chance))
    refused = sorted(
        (text for text in texts if not judge.derives(" ".join(re.findall(token, text)) if token else text)),
        key=len,
    )
    for text in refused[:3]:
        print(f"  refused: {text!r}", file=sys.stderr)
    return 1 - len(refused) / len(texts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=REFERENCES)
    parser.add_argument("learned", type=Path)
    parser.add_argument("--samples", type=int, default=200, help="how many different texts, each way")
    options = parser.parse_args()
    learned, reference = (
        Language(json.loads(options.learned.read_text())),
        Language(REFERENCES[options.language]),
    )
    precision = share(learned, reference, options.samples, TOKENS.get(options.language))
    recall = share(reference, learned, options.samples)
    print(f"{options.language}: precision {precision:.3f}, recall {recall:.3f}")
    return 0 if precision >= 0.95 and recall >= 0.9 else 1


if __name__ == "__main__":
    sys.exit(main())
