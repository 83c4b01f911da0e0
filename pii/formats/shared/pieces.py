"""Long text is cut into segments of a size that is quick to examine and to show."""

from pii.base.chunks import cut
from pii.base.segments import Segment
from pii.formats.shared.document import Document

PIECE_CHARS = 256_000
# Longer than any value, a private key included.
OVERLAP_CHARS = 8_000


def plain_document(text: str, encoding: str, before: str = "", after: str = "") -> Document:
    """`before` and `after` surround `text` where that is itself a piece of a longer file."""
    whole = before + text + after
    segments, start = [], len(before)
    for piece in cut(text, PIECE_CHARS):
        end = start + len(piece)
        left, right = whole[max(0, start - OVERLAP_CHARS) : start], whole[end : end + OVERLAP_CHARS]
        segments.append(Segment(piece, lead="", before=left, after=right))
        start = end
    return Document("text", segments, encoding=encoding)
