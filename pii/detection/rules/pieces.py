"""A model's text, token by token, where no format has emptied it: in a cell, a script or a log."""

import re
from collections.abc import Sequence

from pii.detection.rules.catalog import Offsets

# A token may itself be a quote or a bracket, so a string ends only where the list goes on.
_PART = re.compile(
    r"""(?P<quote>["'])(?:\\.|[^\\\n]){0,200}?(?P=quote)(?=\s*[,:\]})])
      | \\. | (?P<opens>[\[{(]) | (?P<closes>[\]})]) | (?P<cut>\n(?![\s\]})]))""",
    re.VERBOSE,
)
_NEXT_ENTRY = re.compile(r",\s*+(?:\{|\w++\()")


def entries(text: str, start: int, end: int) -> Sequence[Offsets]:
    """The bracketed entry at `start` and those that follow it in its list."""
    depth = 0
    for part in _PART.finditer(text, start):
        depth += bool(part["opens"]) - bool(part["closes"])
        if part["cut"]:
            return ((start, part.start()),)
        if part["closes"] and depth <= 0 and not _NEXT_ENTRY.match(text, part.end()):
            return ((start, part.end()),)
    return ((start, len(text)),)
