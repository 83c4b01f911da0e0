"""A job can be handed to an auditor on another machine, and their review can be taken back."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from pii.base.errors import InputError, OutputError
from pii.base.files import PRIVATE
from pii.base.jobs import CorpusOptions, Job
from pii.base.progress import Monitor
from pii.base.tokens import TOKEN
from pii.job.anchoring import anchor_decisions
from pii.job.state import JobState, open_vault
from pii.publish.handed_over import stand_in_outputs
from pii.publish.index import Totals
from pii.publish.output import output_lock, publish, withdraw_index
from pii.publish.output_folder import writing
from pii.publish.staging import staged_file
from pii.review.handover import file_layout
from pii.review.handover.merge import Merged, adopt_tokens, merge_review
from pii.review.handover.sealed import check_passphrase, seal, unseal
from pii.stores.audit import Event
from pii.stores.jobs import JobList
from pii.stores.packing import pack, unpack
from pii.stores.vault import Issued, Vault
from pii.stores.workspace import Workspace, delete_workspace

__all__ = ["SUFFIX", "Imported", "export_job", "import_job"]

T = TypeVar("T")
SUFFIX = ".hushmark"
# Tokens that an auditor's machine gives out have numbers that start like this, then five digits
# of that machine's own. No other vault's do.
_SERIES = "00"
_UNREADABLE = "This hand-over file is not laid out as this version of Hushmark expects."


@dataclass(frozen=True)
class Imported:
    totals: Totals
    is_new: bool
    decisions: int
    entries: int
    changed: list[str]  # the paths of items that changed meanwhile, whose decisions were left out
    conflicts: int = 0  # items
    overruled: int = 0  # decisions to keep a text that another reviewer hid

    def __str__(self) -> str:
        if self.is_new:
            return "The job is ready for review."
        if not self.entries:
            return "The file holds no decision that is new to this job."
        said = f"Decisions taken in: {self.decisions:,}. Log entries: {self.entries:,}."
        if self.conflicts:
            said += (
                " Items that one reviewer approved and another did not, which wait in the queue as "
                f"conflicts: {self.conflicts:,}."
            )
        if self.overruled:
            said += (
                " Texts that stay hidden because another reviewer hid them, though this review "
                f"keeps them: {self.overruled:,}."
            )
        if self.changed:
            said += " These items changed meanwhile, so the decisions on them do not apply:"
        return said


def export_job(job_id: str, to: Path, passphrase: str, monitor: Monitor | None = None) -> None:
    """The file holds the originals' text and the values of the job's scope."""
    check_passphrase(passphrase)
    monitor = monitor or Monitor()
    with closing(Workspace(job_id)) as store, output_lock(job := store.job()):
        if os.path.lexists(to):
            raise OutputError(f"{to} exists already. Choose another name.")
        if to.resolve().is_relative_to(job.out):
            raise OutputError("A hand-over file holds the originals. Keep it out of the output.")
        publish(store, monitor)

        def frames() -> Iterator[bytes]:
            for part in file_layout.parts(JobState(store)):
                monitor.check()
                yield pack(part)

        with writing(to), staged_file(store, to.absolute(), PRIVATE) as file:
            seal(file, passphrase, frames())
        store.log.record(Event.EXPORT, "Export the job for a hand-over")


def import_job(path: Path, passphrase: str, monitor: Monitor | None = None) -> Imported:
    """Where the job is unknown, it opens for review. Where it is known, it takes what is new."""
    monitor = monitor or Monitor()
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    with file, closing(JobList()) as jobs:
        arrival = _Arrival(unseal(file, passphrase), monitor)
        id = arrival.head.id
        is_new = jobs.by_id(id) is None
        try:
            with closing(Workspace(id)) as store:
                return _import(arrival, store, jobs, is_new)
        finally:
            if jobs.by_id(id) is None:
                delete_workspace(id)


class _Arrival:
    """A hand-over file, read as far as its text."""

    def __init__(self, frames: Iterator[bytes], monitor: Monitor) -> None:
        self.monitor = monitor
        self.text = map(self._part, frames)
        self.head = _expect(next(self.text, None), file_layout.Head)
        self.review = _expect(next(self.text, None), file_layout.Review)
        self.tokens: list[Issued] = []
        while isinstance(part := next(self.text, None), file_layout.Tokens):
            self.tokens += part.issued
        self.background = _expect(part, file_layout.Background)

    def _part(self, frame: bytes) -> file_layout.Frame:
        self.monitor.check()
        try:
            return unpack(frame, file_layout.Frame)  # type: ignore[arg-type]
        except msgspec.DecodeError:
            raise InputError(_UNREADABLE) from None


def _expect(part: object, kind: type[T]) -> T:
    if not isinstance(part, kind):
        raise InputError(_UNREADABLE)
    return part


def _import(arrival: _Arrival, store: Workspace, jobs: JobList, is_new: bool) -> Imported:
    head, earlier = arrival.head, None if is_new else store.job()
    takes_text = earlier is None or (
        earlier.handed_over and head.text_time > store.facts.text_time.get()
    )
    job = _for_this_machine(arrival, earlier) if takes_text or earlier is None else earlier
    with output_lock(job), closing(open_vault(job)) as vault:
        with store.db.transaction():
            digests = None
            if takes_text:
                _take_text(arrival, store, job)
                _take_tokens(vault, job, earlier, arrival.tokens)
            elif head.job.handed_over:
                digests = {content.digest for content in store.contents().values()}
            tokens = adopt_tokens(vault, job, _of_auditors(arrival.tokens))
            merged = merge_review(store, arrival.review, tokens, digests)
            if merged.entries or takes_text:
                withdraw_index(store)
                store.log.record(Event.IMPORT, _described(merged, arrival.review))
        if takes_text:
            jobs.save(job)
            jobs.share_recurring(
                replace(job, id=elsewhere(job.id)), arrival.background.recurring_elsewhere
            )
        totals = publish(store, arrival.monitor.unstoppable())
    paths = [item.path if (item := store.item(id)) else f"{id} (gone)" for id in merged.changed]
    counts = merged.decisions, merged.entries
    return Imported(totals, is_new, *counts, paths, len(merged.disputed), merged.overruled)


def elsewhere(job_id: str) -> str:
    """Stands for the analyst's other jobs of the scope, in the list of what jobs know."""
    return f"{job_id}, elsewhere"


def _for_this_machine(arrival: _Arrival, earlier: Job | None) -> Job:
    """A scope of its own keeps its tokens and values apart from this user's jobs."""
    taken = {_number(one.token)[:7] for one in _of_auditors(arrival.tokens)}
    series = earlier.series if earlier else ""
    while not series or (series in taken and not earlier):
        series = f"{_SERIES}{secrets.randbelow(100_000):05}"
    return replace(
        arrival.head.job,
        id=arrival.head.id,
        out=str(stand_in_outputs() / arrival.head.id),
        scope=f"handed-over-{secrets.token_hex(6)}",
        policy_path="",
        corpus=CorpusOptions(),
        vault_dir="",
        vault_scope="",
        series=series,
        handed_over=True,
    )


def _take_text(arrival: _Arrival, store: Workspace, job: Job) -> None:
    anchor_decisions(store)
    store.delete_items(item.id for item in store.items())
    store.delete_orphans()
    store.save_job(job)
    store.facts.text_time.save(arrival.head.text_time)
    store.facts.examined_names.save(arrival.background.names)
    store.facts.read_back.save(arrival.background.read_back)
    for part in arrival.text:
        if isinstance(part, file_layout.Items):
            store.save_items(replace(item, file=b"") for item in part.items)
        elif isinstance(part, file_layout.Examined):
            store.save_contents([part.content])
            store.save_recurring(part.content.id, part.recurring)
            store.save_originals({part.content.id: part.original} if part.original else {})
        else:
            store.save_blocks([_expect(part, file_layout.BlockFrame).block])


def _take_tokens(vault: Vault, job: Job, earlier: Job | None, issued: Sequence[Issued]) -> None:
    vault.adopt(job.token_scope, issued)
    if earlier:
        vault.adopt(job.token_scope, _of_auditors(vault.issued(earlier.token_scope)))
        vault.forget(earlier.token_scope)


def _of_auditors(issued: Sequence[Issued]) -> list[Issued]:
    return [one for one in issued if _number(one.token).startswith(_SERIES)]


def _number(token: str) -> str:
    return match[2] if (match := TOKEN.fullmatch(token)) else ""


def _described(merged: Merged, review: file_layout.Review) -> str:
    said = f"Import a hand-over file (decisions: {merged.decisions:,}, entries: {merged.entries:,})"
    return said if review.log_is_whole else f"{said}. Its log was broken"
