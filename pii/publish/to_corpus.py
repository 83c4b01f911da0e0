"""Publishing a corpus writes the passed trajectories in order, and the quarantined ones apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import BinaryIO

import msgspec

from pii.base.errors import ItemError
from pii.base.files import PRIVATE, SHARED
from pii.base.jobs import Item, Status
from pii.base.progress import Monitor
from pii.job.state import JobState, open_vault
from pii.job.tokens import Tokens
from pii.publish import corpus_reports, index
from pii.publish.copies import CopyTask, copy_works, write_copy
from pii.publish.corpus_files import CorpusFiles, corpus_lock, files_of, replacing
from pii.publish.corpus_reports import Remains
from pii.publish.publication import Publication
from pii.sources.corpus import LINE_KEY, REASON_KEY, line_number
from pii.stores.workspace import Workspace


def publish_to_corpus(publication: Publication) -> list[Item]:
    state = publication.state
    files = files_of(state.job)
    files.claim(state.store.ledger)
    if files.summary:
        files.summary.unlink(missing_ok=True)  # a kill must leave none that describes other lines
    try:
        _write_output(publication, files)
    except BaseException:
        # The last output may hold a trajectory that has been quarantined since.
        for stale in filter(None, (files.output, files.audit)):
            stale.unlink(missing_ok=True)
        raise
    items = publication.save_items()
    remains = _write_held(state, items, files)
    if files.summary:
        total = index.totals(state.job, items, state.contents)
        passed = (state.contents[item.content or ""] for item in items if item.status is Status.OK)
        notes = Counter(note for content in passed for note in content.notes)
        summary = corpus_reports.summary_bytes(total, items, remains, notes)
        with replacing(state.store, files.summary, SHARED) as file:
            file.write(summary)
    return items


def write_passed(job_id: str, to: BinaryIO, parallel: bool = True) -> int:
    """Write the trajectories that pass under today's decisions, and say how many they are."""
    with closing(Workspace(job_id)) as store, corpus_lock(store.job()):
        return sum(bool(to.write(line)) for line in passed_lines(store, parallel))


def passed_lines(store: Workspace, parallel: bool = True) -> Iterator[bytes]:
    """The caller holds the output's lock."""
    state = JobState(store)
    with closing(open_vault(state.job)) as vault:
        publication = Publication(state, Tokens(state.job, vault), Monitor(), parallel)
        publication.refresh()
        yield from (line for _, _, line in _passed(publication))


def _write_output(publication: Publication, files: CorpusFiles) -> None:
    if not (files.output and files.audit):
        # Nothing goes to stdout before every copy has been read back.
        for _ in _passed(publication, unread_only=True):
            pass
        return
    store = publication.state.store
    with (
        replacing(store, files.output, SHARED) as output,
        replacing(store, files.audit, SHARED) as audit,
    ):
        for number, (item, task, line) in enumerate(_passed(publication), 1):
            output.write(line)
            audit.write(corpus_reports.audit_lines(item, number, task))


def _passed(
    publication: Publication, unread_only: bool = False
) -> Iterator[tuple[Item, CopyTask, bytes]]:
    contents = publication.state.contents
    waiting = [item for item in publication.items() if item.status is Status.OK]
    if unread_only:
        results = ((item, contents[item.content or ""].result) for item in waiting)
        waiting = [item for item, result in results if not (result and result.copy_digest)]
    items = iter(waiting)
    for task, copy in publication.copies([contents[item.content or ""] for item in waiting]):
        # A duplicate of a trajectory that was just withheld gets no copy, and no word of that.
        item = next(item for item in items if item.content == task.content.id)
        if copy:
            yield item, task, copy.text + b"\n"


def _write_held(
    state: JobState, items: Sequence[Item], files: CorpusFiles
) -> dict[str, list[Remains]]:
    """Returns what remains in each. A rejected trajectory stays in the file, under that reason."""
    remains = {}
    with ExitStack() as stack:
        file = files.quarantine and stack.enter_context(
            replacing(state.store, files.quarantine, PRIVATE)
        )
        for item in (item for item in items if item.status is Status.QUARANTINED):
            (work,) = copy_works(state, state.contents[item.content or ""])
            try:
                remains[item.id] = corpus_reports.remains_in(work.task)
                masked = write_copy(work.task).text if file else b""
            except ItemError:
                masked = b"{}"  # its line number and its reason still say where to look
            if file:
                file.write(_with_reason(masked, item))
    return remains


def _with_reason(trajectory: bytes, item: Item) -> bytes:
    why = msgspec.json.encode({LINE_KEY: line_number(item.path), REASON_KEY: item.reason})
    members = trajectory[1:-1] if trajectory.startswith(b"{") else b'"trajectory":' + trajectory
    return b"{%s,%s\n" % (members, why[1:]) if members.strip() else why + b"\n"
