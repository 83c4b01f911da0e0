"""File and folder names, whose words run together and end in an extension."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from pii.base.findings import Finding
from pii.base.paths import RESOURCES
from pii.base.segments import Role, Segment
from pii.detection import rules

_EXTENSION = re.compile(r"(?<=[^/])\.(?:tar\.|jsonl\.)?(\w+)\Z")
_LETTERS = re.compile(r"[^\W\d_]+")


def stem_length(name: str) -> int:
    """Without a known extension. A folder's name, which ends in a slash, has none."""
    ending = _EXTENSION.search(name)
    return ending.start() if ending and ending[1].lower() in _extensions() else len(name)


@cache
def _extensions() -> frozenset[str]:
    text = (RESOURCES / "formats" / "extensions.txt").read_text(encoding="utf-8")
    return frozenset(re.sub("#.*", "", text).split())


def words(name: str) -> list[tuple[int, int]]:
    """Where the words of a name's stem are, split at separators, digits and changes of case."""
    spans = []
    for run in _LETTERS.finditer(name, 0, stem_length(name)):
        start = run.start()
        for index in range(start + 1, run.end()):
            starts_word = name[index - 1].islower() or name[index + 1 : index + 2].islower()
            if name[index].isupper() and starts_word:
                spans.append((start, index))
                start = index
        spans.append((start, run.end()))
    return spans


class Spoken:
    """Segments with their names spelled out as words, for a model to read."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = list(segments)
        self._places: dict[int, list[int]] = {}
        for index, segment in enumerate(segments):
            if segment.role is Role.NAME:
                spans = words(segment.text)
                text = " ".join(segment.text[start:end] for start, end in spans)
                self.segments[index] = replace(segment, text=text)
                self._places[index] = [at for start, end in spans for at in range(start, end + 1)]

    def written_span(self, segment: int, start: int, end: int) -> tuple[int, int]:
        places = self._places.get(segment)
        return (places[start], places[end - 1] + 1) if places and start < end else (start, end)


def find_by_rules(segments: Sequence[Segment]) -> list[Finding]:
    """The rules' findings, with each name also read without its extension and underscores."""
    found = rules.find(segments)
    names = [index for index, segment in enumerate(segments) if segment.role is Role.NAME]
    if not names:
        return found
    stems = [replace(s, text=s.text[: stem_length(s.text)]) for s in (segments[i] for i in names)]
    spaced = [replace(stem, text=stem.text.replace("_", " ")) for stem in stems]
    in_stems = [
        replace(f, segment=names[f.segment % len(names)]) for f in rules.find(stems + spaced)
    ]
    # `ines@example.org.txt` keeps its extension where the stem alone is the same kind of value.
    starts = {(finding.segment, finding.start, finding.type) for finding in in_stems}
    return in_stems + [f for f in found if (f.segment, f.start, f.type) not in starts]
