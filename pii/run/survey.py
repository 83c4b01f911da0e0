"""What a run would find to do, and about how long it would take, without doing it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from pii.base.status import Status
from pii.detection.examiner import Examiner
from pii.formats import registry
from pii.run.languages import language_warnings
from pii.run.plan import Plan
from pii.run.progress import Monitor

# Rough figures for a laptop. The run's own estimate takes over once it has begun.
_RULES_BYTES_PER_SECOND = 5e6
_SECONDS_PER_ITEM = 0.001
_SECONDS_PER_PICTURE = 3.0
_START_SECONDS = 2.0
_TEXT_PER_PACKED_BYTE = 0.15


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
    warnings = [*plan.warnings, *(language_warnings(plan, monitor) if examiner else ())]
    return Survey(kinds.total(), size, kinds, unreadable, seconds, warnings)
