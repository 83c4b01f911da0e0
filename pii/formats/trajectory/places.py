"""Where a span of a segment stands in its trajectory, for whoever reads that with a JSON parser."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from pii.base.segments import Replacement, Role
from pii.formats.shared.document import Document, Edits
from pii.formats.shared.json_leaves import Quotes
from pii.formats.trajectory.layout import Layout
from pii.formats.trajectory.structure import KEYS

_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.", re.DOTALL)


class FieldPosition(NamedTuple):
    path: str
    start: int  # in characters of the original string at that path
    end: int
    in_key: bool  # the offsets are in the path's last key, not in its value


class Places:
    """Keys can be values, so a path has them as the copy does. Without edits it has only the
    formats' own keys, and `*` for any other."""

    def __init__(self, document: Document, edits: Edits | None) -> None:
        self._layout, self._segments = Layout.of(document), document.segments
        self._keys = {
            segment.text: edits.text_of(document, index)
            for index, segment in enumerate(document.segments)
            if edits and segment.role is Role.KEY
        }
        self._decoded: dict[Quotes, str] = {(): self._layout.text}
        self._escapes: dict[Quotes, tuple[list[int], list[int]]] = {}

    def of(self, segment: int, start: int, end: int) -> Iterator[FieldPosition]:
        text, whole = self._segments[segment].text, [Replacement(start, end, "")]
        for spot, (span,) in self._layout.in_fields(segment, text, whole):
            start, end = spot.offset + span.start, spot.offset + span.end
            if not spot.quotes:  # a number, counted from its first digit
                start, end = span.start, span.end
            for depth in range(len(spot.quotes), 1, -1):
                start, end = (self._written_at(spot.quotes[:depth], at) for at in (start, end))
            path = "$" + "".join(map(self._step, spot.path))
            yield FieldPosition(path, start, end, spot.role is Role.KEY and len(spot.quotes) == 1)

    def _written_at(self, quotes: Quotes, offset: int) -> int:
        """From an offset in a string of JSON inside a string, to the offset in that outer one."""
        if quotes not in self._escapes:
            start, end = quotes[-1]
            escapes = list(_ESCAPE.finditer(self._text(quotes[:-1]), start, end))
            shifts = list(accumulate((len(escape[0]) - 1 for escape in escapes), initial=start + 1))
            ends = [escape.end() - shift for escape, shift in zip(escapes, shifts[1:], strict=True)]
            self._escapes[quotes] = ends, shifts
        ends, shifts = self._escapes[quotes]
        return offset + shifts[bisect_right(ends, offset)]

    def _text(self, quotes: Quotes) -> str:
        if quotes not in self._decoded:
            written = self._text(quotes[:-1])[slice(*quotes[-1])]
            self._decoded[quotes] = json.loads(written, strict=False)
        return self._decoded[quotes]

    def _step(self, key: str | int) -> str:
        if isinstance(key, int):
            return f"[{key}]"
        shown = key if key in KEYS else self._keys.get(key)
        if shown is None:
            return ".*"
        return f".{shown}" if shown.isidentifier() else f"[{json.dumps(shown, ensure_ascii=False)}]"
