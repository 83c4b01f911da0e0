"""A JSON Lines corpus: each line is a trajectory, and an item of its own."""

import hashlib
import io
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Raw

from pii.base.decoding import decode
from pii.base.errors import InputError, ItemError
from pii.base.findings import Hold, HoldReason
from pii.base.jobs import Status
from pii.formats.shared import sniffing
from pii.formats.trajectory import embedded, line, packed
from pii.sources.entry import SourceItem

STANDARD = Path("-")  # stdin or stdout
REASON_KEY, LINE_KEY = "_quarantine_reason", "_line"
MAX_LINE_BYTES = 64 << 20
_HEAD_BYTES = 1 << 18
_OPENING_LINES, _OPENING_BYTES = 200, 2 << 20
_MEMBERS = msgspec.json.Decoder(dict[str, Raw])


class _Outline(msgspec.Struct):
    session_id: Raw = Raw()
    id: Raw = Raw()
    steps: list[Raw] = []
    messages: list[Raw] = []
    conversations: list[Raw] = []


_OUTLINE = msgspec.json.Decoder(_Outline)


@dataclass(frozen=True)
class Corpus:
    path: Path
    limit: int | None = None
    _begun: list[Iterator[SourceItem]] = field(default_factory=list, compare=False)

    def entries(self) -> Iterator[SourceItem]:
        return self._begun.pop() if self._begun else self._read()

    def opening(self) -> list[SourceItem]:
        """Its first trajectories. A stream can be read only once, so `entries` gets them too."""
        entries, first, size = self.entries(), [], 0
        for entry in entries:
            first.append(entry)
            size += entry.size
            if len(first) == _OPENING_LINES or size >= _OPENING_BYTES:
                break
        if self.path == STANDARD or not self.path.is_file():
            self._begun.append(chain(first, entries))
        return first

    def _read(self) -> Iterator[SourceItem]:
        name = "The input" if self.path == STANDARD else str(self.path)
        try:
            with ExitStack() as files:
                raw = sys.stdin.buffer
                if self.path != STANDARD:
                    raw = files.enter_context(self.path.open("rb"))
                yield from islice(_entries(raw, name), self.limit)
        except packed.DAMAGED:
            raise InputError(f"{name} is packed data that is damaged or cut off.") from None
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror}.") from None


def line_number(path: str) -> int:
    """Of the item with this path."""
    return int(path.split()[1])


def _entries(raw: BinaryIO, name: str) -> Iterator[SourceItem]:
    file, head = _with_head(raw)
    if head.startswith(packed.SIGNATURES):
        file, head = _with_head(packed.unpacking(file, head))
    encoding = _encoding(head, name)
    seen: Counter[bytes] = Counter()
    for number, data in _lines(file, encoding):
        if data is None:
            error = f"too large: a line of more than {MAX_LINE_BYTES >> 20} MiB"
            yield SourceItem(0, f"Line {number}", status=Status.ERROR, error=error)
            continue
        trajectory, holds = _as_json(data, encoding)
        session, first_turn = _outline(trajectory)
        # Decisions follow a trajectory when lines come before it, or steps are added to it.
        identity = hashlib.blake2s(session + (first_turn or trajectory), digest_size=12).digest()
        seen[identity] += 1
        shown = session.decode().strip('"')[:40]
        yield SourceItem(
            *(0, f"Line {number} ({shown})" if shown else f"Line {number}"),
            size=len(trajectory),
            sha256=hashlib.sha256(data).hexdigest(),
            suffix=".jsonl",
            data=trajectory,
            format=line.NAME,
            identity=f"{identity.hex()}/{seen[identity]}",
            holds=holds,
        )


def _with_head(file: BinaryIO) -> tuple[BinaryIO, bytes]:
    """A stream cannot be rewound, so its head is put back."""
    head = file.read(_HEAD_BYTES)
    return packed.joined(chain([head], iter(partial(file.read, _HEAD_BYTES), b""))), head


def _encoding(head: bytes, name: str) -> str:
    """Refuses what is no corpus at all, where each of its lines would be held."""
    signature = head[: sniffing.HEAD_BYTES]
    if sniffing.binary_kind(signature) or sniffing.unsupported_kind(signature):
        raise InputError(f"{name} is not JSON Lines, nor JSON Lines in gzip or Zstandard.")
    try:
        text, encoding = decode(head)
    except ItemError:  # each line is judged on its own
        text, encoding = head.decode(errors="replace"), "utf-8"
    if text.lstrip().partition("\n")[0].strip() in ("{", "[", "[{"):
        raise InputError(
            f"{name} is one JSON value over many lines, not one trajectory a line. "
            "Use `hushmark sessions` for it, or save it as JSON Lines."
        )
    return encoding


def _lines(file: BinaryIO, encoding: str) -> Iterator[tuple[int, bytes | None]]:
    """The lines that are not blank, each with its number. None for one that is too long."""
    is_wide = encoding.startswith(("utf-16", "utf-32"))
    text = io.TextIOWrapper(file, encoding, "replace", newline="\n") if is_wide else None

    def read() -> bytes:
        return text.readline(MAX_LINE_BYTES).encode() if text else file.readline(MAX_LINE_BYTES)

    for number in count(1):
        if not (data := read()):
            return
        if len(data) >= MAX_LINE_BYTES and not data.endswith(b"\n"):
            next(rest for rest in chain(iter(read, b""), [b"\n"]) if rest.endswith(b"\n"))
            yield number, None
        # Files that were joined keep a byte order mark each.
        elif data := data.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, data


def _as_json(data: bytes, encoding: str) -> tuple[bytes, tuple[Hold, ...]]:
    """A line that does not parse becomes the text of one that does, so that it is masked, and so
    that the output is still JSON Lines if a reviewer approves it."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = data.decode(encoding, errors="replace")
        if "\ufffd" in text:
            return _unparsed(text, "The line is not in the text encoding of the rest.")
        data = text.encode()
    if (members := _members(text)) is None:
        return _unparsed(text, "The line is not a JSON object or array.")
    if REASON_KEY not in members:
        return data, ()
    reason = bytes(members.pop(REASON_KEY)).decode().strip('"')
    members.pop(LINE_KEY, None)
    return msgspec.json.encode(members), (Hold(HoldReason.IMPORTED, reason[:2000]),)


def _members(text: str) -> dict[str, Raw] | None:
    """Of the object on a line, where they matter. None for a line that is no JSON."""
    with suppress(msgspec.DecodeError, RecursionError):
        return _MEMBERS.decode(text)
    # An array, or what Python's json module writes beyond the standard, such as NaN.
    try:
        parsed = embedded.whole(text)
    except ItemError:
        return {}  # nested too deep, which reading it will say
    if parsed is None:
        return None
    if isinstance(parsed.value, tuple) and REASON_KEY in dict(parsed.value):
        return {
            name: Raw(json.dumps(value)) for name, value in json.loads(text, strict=False).items()
        }
    return {}


def _unparsed(text: str, cause: str) -> tuple[bytes, tuple[Hold, ...]]:
    return msgspec.json.encode({"text": text}), (Hold(HoldReason.UNPARSED, cause),)


def _outline(trajectory: bytes) -> tuple[bytes, bytes]:
    """Its id and its first turn, as far as it has them."""
    try:
        outline = _OUTLINE.decode(trajectory)
    except (msgspec.DecodeError, RecursionError):
        return b"", b""
    session = bytes(outline.session_id) or bytes(outline.id)
    turns = outline.steps or outline.messages or outline.conversations
    # Without an id, a first turn is a system prompt that many trajectories share.
    return session, bytes(turns[0]) if turns and session else b""
