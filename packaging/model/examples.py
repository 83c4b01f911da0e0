"""Labelled text, and the changes of spelling that teach the model not to lean on capitals."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

NONE = "O"
NAMES = frozenset({"PERSON", "ORG", "LOCATION"})
KINDS = (
    *("PERSON", "ORG", "LOCATION", "ADDRESS", "USERNAME", "EMAIL", "HOST", "CREDENTIAL"),
    *("ID_NUMBER", "BANK_ACCOUNT", "PHONE", "DOB", "DATE", "AGE", "MEDICAL"),
)
LABELS = (NONE, *(f"{position}-{kind}" for kind in KINDS for position in "BI"))


class Label(NamedTuple):
    start: int
    end: int
    kinds: frozenset[str]  # any one of them is right; NONE can be among them
    weight: float = 1.0


@dataclass(frozen=True)
class Example:
    text: str
    labels: tuple[Label, ...] = ()
    # Kinds that its source does not label. Outside the labels, they are as right as NONE.
    unlabelled: frozenset[str] = frozenset()


def labelled(kind: str, text: str) -> Example:
    return Example(text, (Label(0, len(text), frozenset({kind})),) if text else ())


def joined(parts: Iterable[Example | str], between: str = "") -> Example:
    text, labels = "", list[Label]()
    for number, part in enumerate(parts):
        text += between if number else ""
        if isinstance(part, Example):
            shift = len(text)
            labels += (x._replace(start=x.start + shift, end=x.end + shift) for x in part.labels)
        text += part if isinstance(part, str) else part.text
    return Example(text, tuple(labels))


def rewritten(example: Example, changes: Iterable[tuple[int, int, str]]) -> Example:
    """With stretches replaced. They are in order, and none crosses the edge of a label."""
    text, labels = example.text, example.labels
    for start, end, new in reversed(list(changes)):
        text, growth = text[:start] + new + text[end:], len(new) - (end - start)
        labels = tuple(
            x._replace(
                start=x.start + growth * (x.start >= end), end=x.end + growth * (x.end >= end)
            )
            for x in labels
        )
    return replace(example, text=text, labels=labels)


def recased(example: Example, chance: random.Random) -> Example:
    """Mostly as it is; else in lower case or capitals, as a whole or in its names alone."""
    text, draw = example.text, chance.random()
    if draw < 0.11:
        text = _same_length(text, text.lower())
    elif draw < 0.135:
        text = _same_length(text, text.upper())
    elif draw < 0.19:
        change = str.lower if draw < 0.165 else str.upper
        for start, end, kinds, _ in example.labels:
            if kinds <= NAMES:
                name = text[start:end]
                text = text[:start] + _same_length(name, change(name)) + text[end:]
    elif draw < 0.2:
        text = re.sub(r"(?<!\S)[a-z](?=[a-z]{3})", lambda letter: letter[0].upper(), text)
    return replace(example, text=text)


def _same_length(text: str, changed: str) -> str:
    """A few letters, such as ß and İ, become two in another case, which would move the labels."""
    if len(changed) == len(text):
        return changed
    change = str.upper if changed == text.upper() else str.lower
    return "".join(change(letter)[0] for letter in text)
