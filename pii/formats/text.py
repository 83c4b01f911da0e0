"""Plain text of any extension. The copy keeps the encoding and every other byte."""

from collections.abc import Iterator

from pii.base.chunks import cut
from pii.base.decoding import decode
from pii.base.segments import Segment
from pii.formats.document import Budget, Document, Edits

PIECE_CHARS = 256_000
# Longer than any value, a private key included.
OVERLAP_CHARS = 8_000


def read(data: bytes, name: str, budget: Budget) -> Document:
    return parse(*decode(data))


def parse(text: str, encoding: str) -> Document:
    return Document("text", list(_pieces(text)), encoding.encode())


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    text = "".join(edits.text_of(document, index) for index in range(len(document.segments)))
    return text.encode(document.layout.decode(), errors="replace")


def _pieces(text: str) -> Iterator[Segment]:
    start = 0
    for piece in cut(text, PIECE_CHARS):
        end = start + len(piece)
        before, after = text[max(0, start - OVERLAP_CHARS) : start], text[end : end + OVERLAP_CHARS]
        yield Segment(piece, lead="", before=before, after=after)
        start = end
