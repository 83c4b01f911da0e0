"""JSON and JSON Lines, examined as decoded strings. The copy keeps every other byte."""

from collections.abc import Iterable, Iterator

from pii.base.decoding import decode
from pii.base.errors import ItemError
from pii.base.segments import Role, Segment
from pii.formats import json_leaves
from pii.formats.document import Budget, Document, Edits
from pii.formats.json_leaves import Leaf
from pii.formats.pieces import plain_document

FORMAT = "json_text"
KEYS = "Keys"


def read(data: bytes, name: str, budget: Budget) -> Document:
    text, encoding = decode(data)
    return parse(text, encoding) or plain_document(text, encoding)


def parse(text: str, encoding: str, first_line: int = 1) -> Document | None:
    """None for text that holds no JSON."""
    leaves = json_leaves.leaves(text)
    if leaves is None:
        return None
    segments = [_segment(group[0], first_line) for group in _groups(leaves)]
    return Document(FORMAT, segments, text.encode(), encoding=encoding)


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    text = document.layout.decode()
    if edits.replacements:
        groups = list(_groups(json_leaves.leaves(text) or ()))
        if [group[0].text for group in groups] != [s.text for s in document.segments]:
            raise ItemError("it was read by another version of Hushmark; run the job again")
        changes = edits.replacements.items()
        text = json_leaves.rewrite(text, ((leaf, r) for i, r in changes for leaf in groups[i]))
    return text.encode(document.encoding, errors="replace")


def read_back(copy: bytes, document: Document) -> list[Segment]:
    text = copy.decode(document.encoding)
    return (parse(text, document.encoding) or plain_document(text, document.encoding)).segments


def _groups(leaves: Iterable[Leaf]) -> Iterator[list[Leaf]]:
    """The leaves of each segment. A key is one segment however often it is used."""
    keys: dict[str, list[Leaf]] = {}
    for leaf in leaves:
        if leaf.role is Role.KEY:
            keys.setdefault(leaf.text, []).append(leaf)
        else:
            yield [leaf]
    yield from keys.values()


def _segment(leaf: Leaf, first_line: int) -> Segment:
    if leaf.role is Role.KEY:
        return Segment(leaf.text, KEYS, role=Role.KEY)
    line = f"Line {leaf.line + first_line - 1}" if leaf.line else ""
    where = f"{line}: {leaf.path}" if line and leaf.path else line or leaf.path
    return Segment(leaf.text, where, leaf.hint, leaf.role)
