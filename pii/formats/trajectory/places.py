"""Where a span of a segment stands in its trajectory, for whoever reads that with a JSON parser."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from pii.base.segments import Replacement, Role
from pii.formats import trajectory
from pii.formats.document import Document, Edits
from pii.formats.trajectory.fields import Field, Json
from pii.formats.trajectory.structure import KEYS

_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.", re.DOTALL)


class Place(NamedTuple):
    path: str
    start: int  # in characters of the original string at that path
    end: int
    in_key: bool  # the offsets are in the path's last key, not in its value


class Places:
    """Keys can be values, so a path has them as the copy does. Without edits it has only the
    formats' own keys, and `*` for any other."""

    def __init__(self, document: Document, edits: Edits | None) -> None:
        self._parts = trajectory.parts_of(document)
        self._keys = {
            segment.text: edits.text_of(document, index)
            for index, segment in enumerate(document.segments)
            if edits and segment.role is Role.KEY
        }
        self._shifts: dict[tuple[Json, int], Callable[[int], int]] = {}

    def of(self, segment: int, start: int, end: int) -> Iterator[Place]:
        part = self._parts[segment]
        (span,) = trajectory.in_field(part, [Replacement(start, end, "")])
        for field in part.fields:
            start, end = field.offset + span.start, field.offset + span.end
            while (inner := field.node.json) and inner.outer:
                written_at = self._written_at(inner, field)
                start, end, field = written_at(start), written_at(end), inner.outer
            yield Place(self._path(field), start, end, field.role is Role.KEY)

    def _written_at(self, inner: Json, field: Field) -> Callable[[int], int]:
        """From offsets in a scalar of JSON inside a string to offsets in that string."""
        if (inner, field.number) not in self._shifts:
            start, end = inner.spans[field.number]
            start += field.role is not Role.DATA
            escapes = list(_ESCAPE.finditer(inner.text, start, end))
            shifts = list(accumulate((len(escape[0]) - 1 for escape in escapes), initial=start))
            ends = [escape.end() - shift for escape, shift in zip(escapes, shifts[1:], strict=True)]
            self._shifts[inner, field.number] = lambda at: at + shifts[bisect_right(ends, at)]
        return self._shifts[inner, field.number]

    def _path(self, field: Field) -> str:
        steps, node = [self._step(field.key)], field.node
        while node.depth > 1 and node.parent:
            steps.append(self._step(node.key))
            node = node.parent
        return "$" + "".join(reversed(steps))

    def _step(self, key: str | int) -> str:
        if isinstance(key, int):
            return f"[{key}]"
        shown = key if key in KEYS else self._keys.get(key)
        if shown is None:
            return ".*"
        return f".{shown}" if shown.isidentifier() else f"[{json.dumps(shown, ensure_ascii=False)}]"
