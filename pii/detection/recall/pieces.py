"""Cutting text into the pieces that a token classifier reads."""

from pathlib import Path
from typing import NamedTuple

from pii.detection.recall.checkpoint import PIECES

# The base model's vocabulary is SentencePiece's, moved up by one to make room for these.
START, PADDING, END, UNKNOWN = range(4)


class Pieces(NamedTuple):
    ids: list[int]
    offsets: list[tuple[int, int]]  # a piece that opens a word can include the space before it


class LinePieces:
    """The tokenizer of Hushmark's own model, in training and in use.

    SentencePiece reads a line break as a space, which would run a table's rows together. Here
    each break is a piece of its own.
    """

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())

    def __call__(self, text: str) -> Pieces:
        ids: list[int] = []
        offsets: list[tuple[int, int]] = []
        at = 0
        for line in text.split("\n"):
            cut = self._processor.encode(line, return_type="offset_mapping")
            if cut["ids"] and ids:
                ids.append(END)
                offsets.append((at, at))
            ids += (id + 1 if id else UNKNOWN for id in cut["ids"])
            offsets += ((at + start, at + end) for start, end in cut["offsets"])
            at += len(line) + 1
        return Pieces(ids, offsets)
