"""The warning before a run: which languages of a sample the chosen model would not read."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pii.base.errors import ItemError
from pii.base.pool import Pool, Work
from pii.base.progress import Monitor
from pii.base.segments import Segment
from pii.detection.examiner import Examiner
from pii.formats.shared import registry
from pii.formats.shared.document import Budget
from pii.run.plan import Plan
from pii.sources.corpus import Corpus
from pii.sources.entry import SourceItem

_FILES = 40  # of text, and as many again of mail and documents
_HEAD = 30_000  # bytes of a text, or characters of a document
_LARGEST_DOCUMENT = 3_000_000  # it has to be parsed whole, and the user is waiting
_LANGUAGES_NAMED = 3


def language_warnings(plan: Plan, monitor: Monitor | None = None) -> list[str]:
    from pii.detection.recall.choose import uncovered_language

    found = [uncovered_language(segments) for segments in _samples(plan, monitor or Monitor())]
    return [
        f"{warning} This run will quarantine such items: {count} of the {len(found)} sampled."
        for warning, count in Counter(filter(None, found)).most_common(_LANGUAGES_NAMED)
    ]


def warnings_while_loading(plan: Plan, examiner: Examiner) -> list[str]:
    """Telling languages apart takes a second to get ready, in which the model can load too."""
    from pii.detection.recall.running.spans import SpanExaminer

    with ThreadPoolExecutor(1) as pool:
        if isinstance(examiner, SpanExaminer):
            pool.submit(examiner.load_if_quick)
        return language_warnings(plan)


def _samples(plan: Plan, monitor: Monitor) -> Iterator[list[Segment]]:
    """A file that cannot be read is passed over, since the run reports it."""
    works = (Work(entry, _HEAD, _format(entry) not in registry.TAME) for entry in _chosen(plan))
    with Pool(_opening, None, monitor, parallel=False, most=1) as pool:
        for batch in pool.run(works):
            yield from (read for _, read in batch if not isinstance(read, ItemError))


def _chosen(plan: Plan) -> list[SourceItem]:
    if isinstance(plan.source, Corpus):
        return list(plan.source.opening())
    texts: list[SourceItem] = []
    documents: list[SourceItem] = []
    for entry in (entry for entry in plan.source.entries() if entry.file):
        if (name := _format(entry)) in registry.SPLICED:
            texts.append(entry)
        elif name != "image" and entry.size <= _LARGEST_DOCUMENT:
            documents.append(entry)
    return [entry for some in (texts, documents) for entry in some[:: len(some) // _FILES or 1]]


def _opening(entry: SourceItem, shared: None) -> list[Segment]:
    name = _format(entry)
    if entry.file:
        with Path(entry.file).open("rb") as file:
            data = file.read(_HEAD if name in registry.SPLICED else -1)
    else:
        data = (entry.data or b"")[:_HEAD].decode(errors="ignore").encode()
    segments, chars = [], 0
    for segment in registry.by_name(name).read(data, entry.path, Budget(skims=True)).segments:
        segments.append(segment)
        if (chars := chars + len(segment.text)) > _HEAD:
            break
    return segments


def _format(entry: SourceItem) -> str:
    name = entry.format or registry.format_name(entry.file, b"")
    return "trajectory" if name == "json_text" else name  # which decodes JSON that is cut off
