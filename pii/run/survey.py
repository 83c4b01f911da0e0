"""What a run would find to do, and about how long it would take, without doing it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pii.base.errors import ItemError
from pii.base.segments import Segment
from pii.base.status import Status
from pii.detection.examiner import Examiner
from pii.formats import registry
from pii.formats.document import Budget
from pii.run.plan import Plan
from pii.run.progress import Monitor
from pii.sources.corpus import Corpus
from pii.sources.entry import Entry

# Rough figures for a laptop. The run's own estimate takes over once it has begun.
_RULES_BYTES_PER_SECOND = 5e6
_SECONDS_PER_ITEM = 0.001
_SECONDS_PER_PICTURE = 3.0
_START_SECONDS = 2.0
_TEXT_PER_PACKED_BYTE = 0.15
_SAMPLED_FILES = 40
_SAMPLED_BYTES = 30_000
_LANGUAGES_NAMED = 3


@dataclass(frozen=True)
class Survey:
    items: int
    bytes: int
    kinds: Counter[str]  # items by extension: "TXT", "PDF"
    unreadable: int  # items that will be skipped or in error, as far as can be told now
    seconds: float
    warnings: list[str]


def survey(plan: Plan, examiner: Examiner | None, monitor: Monitor | None = None) -> Survey:
    monitor = monitor or Monitor()
    kinds: Counter[str] = Counter()
    size = unreadable = 0
    chars, seconds = 0.0, _START_SECONDS
    for entry in plan.source.entries():
        monitor.check()
        suffix = PurePosixPath(entry.path).suffix.lower() if entry.suffix is None else entry.suffix
        kinds[suffix[1:].upper() if 1 < len(suffix) < 8 else "Other"] += 1
        size += entry.size
        if entry.status is not Status.NOT_RUN:
            unreadable += 1
        elif suffix in registry.SUFFIXES["image"]:
            seconds += _SECONDS_PER_PICTURE
        elif registry.format_name(f"item{suffix}", b"") in registry.SPLICED:
            chars += entry.size
        else:
            chars += entry.size * _TEXT_PER_PACKED_BYTE
    seconds += size / _RULES_BYTES_PER_SECOND + kinds.total() * _SECONDS_PER_ITEM
    if examiner:
        seconds += chars / examiner.chars_per_second * (2 if plan.job.verify else 1)
    warnings = [*plan.warnings, *(language_warnings(plan) if examiner else ())]
    return Survey(kinds.total(), size, kinds, unreadable, seconds, warnings)


def language_warnings(plan: Plan) -> list[str]:
    """From the start of some items: what the chosen backend would not be able to read."""
    from pii.detection.recall.choose import uncovered_language

    found = [uncovered_language(segments) for segments in _samples(plan)]
    return [
        f"{warning} This run will quarantine such items: {count} of the {len(found)} sampled."
        for warning, count in Counter(filter(None, found)).most_common(_LANGUAGES_NAMED)
    ]


def _samples(plan: Plan) -> Iterator[list[Segment]]:
    """Of the formats that are quick and safe to read in this process."""
    if isinstance(plan.source, Corpus):
        entries = plan.source.opening()
    else:
        entries = [e for e in plan.source.entries() if e.file and _format(e) in registry.SPLICED]
        entries = entries[:: max(1, len(entries) // _SAMPLED_FILES)]
    for entry in entries:
        with suppress(OSError, ItemError):  # the run reports it
            yield registry.by_name(_format(entry)).read(_head(entry), "", Budget()).segments


def _format(entry: Entry) -> str:
    name = entry.format or registry.format_name(entry.file, b"")
    return "trajectory" if name == "json_text" else name  # which decodes JSON that is cut off


def _head(entry: Entry) -> bytes:
    if not entry.file:
        return (entry.data or b"")[:_SAMPLED_BYTES].decode(errors="ignore").encode()
    with Path(entry.file).open("rb") as file:
        return file.read(_SAMPLED_BYTES)
