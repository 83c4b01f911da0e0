"""From labelled text to the tensors of a training step."""

import random
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.examples import LABELS, NONE, Example, Label
from model.open_kinds import OpenKinds
from pii.detection.recall.pieces import END, PADDING, START, LinePieces

WINDOW = 160  # pieces
_BATCH = 1536
_BREAK = re.compile(r"(?<=[.!?。])\s+(?=[^a-z\d])|\n+")


class Window(NamedTuple):
    ids: list[int]
    right: list[NDArray[np.bool_]]  # for each piece, the labels that are right
    weights: list[float]


class Batch(NamedTuple):
    ids: NDArray[np.int64]
    right: NDArray[np.bool_]
    weights: NDArray[np.float32]


def passages(example: Example, chance: random.Random) -> Iterator[Example]:
    """A long text in runs of whole sentences, as Hushmark hands it to the model."""
    start, wanted = 0, chance.randint(100, 550)
    breaks = [found.span() for found in _BREAK.finditer(example.text)]
    for end, following in [*breaks, (len(example.text), len(example.text))]:
        is_inside = any(label.start < end < label.end for label in example.labels)
        if end == len(example.text) or (end - start >= wanted and not is_inside):
            labels = tuple(
                label._replace(start=label.start - start, end=label.end - start)
                for label in example.labels
                if start <= label.start < end
            )
            yield Example(example.text[start:end], labels, example.unlabelled)
            start, wanted = following, chance.randint(100, 550)


def windows(example: Example, cut: LinePieces, open_kinds: OpenKinds) -> Iterator[Window]:
    ids, offsets = cut(example.text)
    owners = [-1] * len(example.text)
    for number, label in enumerate(example.labels):
        owners[label.start : label.end] = [number] * (label.end - label.start)
    right, weights, last = [], [], -1
    could_be = open_kinds.places(example.text) if example.unlabelled else {}
    outside = Label(0, 0, example.unlabelled | {NONE})
    for start, end in offsets:
        visible = [owners[at] for at in range(start, end) if not example.text[at].isspace()]
        owner = max(visible, default=-1)
        _, _, kinds, weight = example.labels[owner] if owner >= 0 else outside
        if len(kinds) > 1:
            kinds = frozenset(k for k in kinds if k not in could_be or end - 1 in could_be[k])
        right.append(_right(kinds or frozenset({NONE}), "I" if owner == last else "B"))
        weights.append(weight if visible else 0.0)
        last = owner if visible else last
    count = -(-len(ids) // WINDOW)
    for number in range(count):
        part = slice(len(ids) * number // count, len(ids) * (number + 1) // count)
        yield Window(ids[part], right[part], weights[part])


@cache
def _right(kinds: frozenset[str], positions: str) -> NDArray[np.bool_]:
    positions = "BI" if NONE in kinds else positions
    names = {f"{position}-{kind}" for kind in kinds for position in positions} | kinds
    return np.array([label in names for label in LABELS])


def batched(rows: list[Window], chance: random.Random) -> list[list[Window]]:
    """Windows of nearly one length go together, so that little is spent on padding."""
    chance.shuffle(rows)
    rows.sort(key=lambda row: len(row.ids))
    batches: list[list[Window]] = [[]]
    for row in rows:
        if (len(row.ids) + 2) * (len(batches[-1]) + 1) > _BATCH // 2:
            batches.append([])
        batches[-1].append(row)
    chance.shuffle(batches)
    return batches


def tensors(rows: list[Window]) -> Batch:
    shape = len(rows), max(len(row.ids) for row in rows) + 2
    batch = Batch(
        np.full(shape, PADDING), np.ones((*shape, len(LABELS)), bool), np.zeros(shape, np.float32)
    )
    for number, row in enumerate(rows):
        batch.ids[number, : len(row.ids) + 2] = [START, *row.ids, END]
        batch.right[number, 1 : len(row.ids) + 1] = row.right
        batch.weights[number, 1 : len(row.ids) + 1] = row.weights
    return batch
