"""From a file to blocks with the rules' findings. This is what child processes do in detection."""

import hashlib
import os
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from pii.base.errors import ItemError
from pii.base.findings import Detection, Detector, Finding, Hold, HoldReason
from pii.base.segments import Segment
from pii.detection.names import find_by_rules
from pii.detection.overlap import Overlap
from pii.formats import registry
from pii.formats.document import Budget, Document
from pii.formats.pieces import PIECE_CHARS
from pii.run.known import known_from
from pii.run.placeholders import highest_placeholders
from pii.stores.packing import pack
from pii.stores.records import Known

CHANGED = "it changed or went after it was listed; run again"
BLOCK_SEGMENTS = 5_000


class Original(Struct, frozen=True):
    """A content that has to be examined."""

    content: str
    digest: str
    key: str
    format: str
    name: str  # what its format is told: only the suffix matters
    file: bytes  # empty where the workspace holds its bytes
    size: int
    holds: tuple[Hold, ...] = ()


class Part(Struct, frozen=True):
    """One task: a whole original, or the next document of one that is streamed."""

    original: Original
    source: bytes | Document | ItemError | None = None  # None: read the file
    last: bool = True


class ReadBlock(Struct):
    segments: bytes
    document: bytes
    detection: bytes
    known: list[Known]
    chars: int


class ReadPart(Struct, frozen=True):
    blocks: list[ReadBlock]
    outline: Document  # without its segments and layout
    placeholders: dict[str, int]


def read_unchanged(file: bytes, digest: str) -> bytes:
    try:
        with open(os.fsdecode(file), "rb") as original:  # noqa: PTH123 - this runs for each file
            data = original.read()
    except FileNotFoundError:
        raise ItemError(CHANGED) from None
    if hashlib.sha256(data).hexdigest() != digest:
        raise ItemError(CHANGED)
    return data


def read_part(part: Part, shared: None = None) -> ReadPart:
    document = _document(part)
    blocks = list(_blocks(document.segments))
    placeholders: dict[str, int] = {}
    highest_placeholders(document.segments, placeholders)
    shell = replace(document, segments=[])
    holds = [Hold(HoldReason.UNREADABLE_PART, unread) for unread in shell.unread]
    read = [_examine(block) for block in blocks[:-1]]
    read.append(_examine(blocks[-1], shell, [*holds, *part.original.holds]))
    return ReadPart(read, replace(shell, layout=b""), placeholders)


def _document(part: Part) -> Document:
    original, source = part.original, part.source
    if isinstance(source, ItemError):
        raise source
    if isinstance(source, Document):
        return source
    data = read_unchanged(original.file, original.digest) if source is None else source
    # The job may have chosen the format, so the name and the content do not choose again.
    return registry.by_name(original.format).read(data, original.name, Budget(depth=1))


def _blocks(segments: Sequence[Segment]) -> Iterator[list[Segment]]:
    block: list[Segment] = []
    chars = 0
    for segment in segments:
        if block and (chars + len(segment.text) > PIECE_CHARS or len(block) == BLOCK_SEGMENTS):
            yield block
            block, chars = [], 0
        block.append(segment)
        chars += len(segment.text)
    yield block


def _examine(
    segments: list[Segment], shell: Document | None = None, holds: Sequence[Hold] = ()
) -> ReadBlock:
    overlap = Overlap(segments)
    findings = overlap.clip(find_by_rules(overlap.segments))
    findings += [
        Finding(index, mark.start, mark.end, mark.type, Detector.FORMAT)
        for index, segment in enumerate(segments)
        for mark in segment.marks
    ]
    return ReadBlock(
        pack(segments),
        pack(shell) if shell else b"",
        pack(Detection(findings, [], list(holds))),
        known_from(segments, findings),
        sum(len(segment.text) for segment in segments),
    )
