"""If most cells of a table's column are names, then all of its cells are taken for names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from pii.base.findings import Finding, PiiType
from pii.base.segments import Role
from pii.detection.examiner import Segments
from pii.detection.recall.refining.grounding import NAMES

_FEWEST = 3  # different names; two could be chance
_NAME_SHAPED = re.compile(r"\s*([^\W\d_](?:[^\W\d_]|[\u0300-\u036f .,'’&-]){1,60}?)\s*")
_NO_NAME = re.compile(
    r"n\.? ?a\.?|none|null|nil|unknown|tb[acd]|vacant|unassigned|other|(sub|grand )?total|sum", re.I
)


def rest_of_columns(block: Segments, findings: list[Finding], detector: str) -> Iterator[Finding]:
    """A finding for the whole of each cell that could be a name, in the columns of names."""
    found: dict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.type in NAMES:
            found[finding.segment].append(finding)
    for cells in _columns(block):
        types = {
            block[number].text: _type_of(block[number].text, found[number]) for number in cells
        }
        named = Counter(type for type in types.values() if type)
        if named.total() < _FEWEST or named.total() * 2 <= len(types):
            continue
        type, share = named.most_common(1)[0][0], round(named.total() / len(types), 2)
        for number in cells:
            shaped = _NAME_SHAPED.fullmatch(block[number].text)
            if shaped and not _NO_NAME.fullmatch(shaped[1]):
                yield Finding(number, *shaped.span(1), type, detector, share)


def _columns(block: Segments) -> list[list[int]]:
    columns: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, segment in enumerate(block):
        if (
            segment.role is Role.CELL
            and segment.hint
            and segment.text.strip() not in ("", segment.hint)
        ):
            columns[segment.where, segment.hint].append(number)
    return list(columns.values())


def _type_of(text: str, findings: list[Finding]) -> PiiType | None:
    covered = sum(finding.end - finding.start for finding in findings)
    return findings[0].type if covered * 3 >= len(text.strip()) * 2 else None
