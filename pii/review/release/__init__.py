"""A release puts the sanitized copies and their report into a zip file or a folder."""

import hashlib
import os
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from pii.base.errors import InputError, OutputError
from pii.base.janitor import deleted_if_killed
from pii.base.jobs import Status
from pii.base.platforms import literal_path, patiently
from pii.base.progress import Monitor, Phase
from pii.job.staleness import needs_run
from pii.job.upgrade import RUN_AGAIN
from pii.publish import index
from pii.publish.corpus_files import files_of
from pii.publish.hand_edits import ChangedCopyError
from pii.publish.handed_over import HandedOverError
from pii.publish.output import output_lock, publish
from pii.publish.output_folder import writing
from pii.publish.staging import staging
from pii.publish.to_corpus import passed_lines
from pii.publish.to_folder import copy_path
from pii.review.desk import Desk, awaits_review
from pii.review.release import report
from pii.review.release.report import readable_time, shown_log
from pii.review.release.unread import caveats
from pii.review.sampling.rounds import Round, latest_round, percent, rounds
from pii.stores.audit import Chain, Event, LogEntry
from pii.stores.workspace import Workspace

__all__ = [
    "REPORT",
    "Chain",
    "LogEntry",
    "Released",
    "StillOpenError",
    "caveats",
    "open_points",
    "readable_time",
    "release",
    "shown_log",
]

REPORT = "report.html"
# The output's own name is the user's choice, and may name the client.
_CORPUS = "files/corpus.jsonl"
_READ_BYTES = 1 << 20

Create = Callable[[str], AbstractContextManager[IO[bytes]]]


class StillOpenError(InputError):
    def __init__(self, open_points: list[str]) -> None:
        super().__init__(f"The review is not finished. {' '.join(open_points)}")


@dataclass(frozen=True)
class Released:
    path: Path
    items: int
    overridden: list[str]
    caveats: list[str]


@dataclass(frozen=True)
class _Copy:
    source: Path
    name: str  # in the bundle
    digest: str
    item: str = ""


def open_points(desk: Desk) -> list[str]:
    """What stands in the way of a release, each as a sentence."""
    items = desk.store.items()
    points = [RUN_AGAIN] if needs_run(desk.job) else []
    if waiting := sum(map(awaits_review, items)):
        points.append(f"Quarantined items without a verdict: {waiting:,}.")
    if unfinished := sum(item.status in (Status.NOT_RUN, Status.EXAMINED) for item in items):
        points.append(f"Items that the run did not finish: {unfinished:,}.")
    points += _open_in_sample(rounds(desk))
    if broken_at := desk.store.log.check().broken_at:
        points.append(f"The audit log is broken at entry {broken_at:,}.")
    return points


def _open_in_sample(drawn: list[Round]) -> Iterator[str]:
    if not drawn:
        return
    latest = drawn[-1]
    # An easier draw does not do away with the target of a round that found leaks or missed it.
    binding = (
        one.draw
        for one in drawn
        if one is latest or one.leaks or (one.misses_target and not one.unread)
    )
    missed = next((draw for draw in binding if latest.misses(draw)), None)
    if latest.is_outdated:
        yield "The sample is out of date, and needs a new draw."
    elif latest.unread:
        yield f"Items of the sample that are unread: {len(latest.unread):,}."
    elif missed and missed.target:
        yield (
            f"The sample missed its target of under {percent(missed.target)} leaking, at "
            f"{percent(missed.confidence)} confidence. That needs a new draw, once the leaks are "
            "fixed."
        )
    if unmended := len({id for one in drawn for id in one.unmended}):
        yield f"Items that were marked as leaking, and pass with no more hidden: {unmended:,}."


def release(
    job_id: str, to: Path, override: bool = False, monitor: Monitor | None = None
) -> Released:
    """A path that ends in .zip becomes an archive, any other a folder. It appears whole or not."""
    monitor, to = monitor or Monitor(), to.expanduser().absolute()
    with closing(Desk(job_id)) as desk:
        _check_target(desk, to)
        with output_lock(desk.job):
            publish(desk.store, monitor)
            begun = _standing(desk)
            overridden = open_points(desk)
            if overridden and not override:
                raise StillOpenError(overridden)
            with writing(to), _bundle(desk.store, to) as create:
                files = list(_write_files(desk, create, monitor))
                unread = caveats(desk, latest_round(desk))
                page = report.render(desk, files, overridden, unread).encode()
                with create(REPORT) as file:
                    file.write(page)
                if _standing(desk) != begun:
                    raise InputError("A decision was made during the release. Release again.")
        passed = sum(item.status is Status.OK for item in desk.store.items())
        what = f"Release{' with an override' if overridden else ''} (items: {passed:,})"
        digest = hashlib.sha256(page).hexdigest()
        desk.store.log.record(Event.RELEASE, f"{what}. SHA-256 of its report: {digest}")
        return Released(to, passed, overridden, unread)


def _standing(desk: Desk) -> object:
    return desk.job, desk.store.decisions.active_ids(), desk.store.draws.all()


def _check_target(desk: Desk, to: Path) -> None:
    job = desk.job
    if job.handed_over:
        raise HandedOverError("released")
    if to.resolve().is_relative_to(job.out):
        raise OutputError("A release has to lie outside the job's output. Choose another place.")
    _refuse_if_taken(to)


def _refuse_if_taken(to: Path) -> None:
    is_empty_folder = to.is_dir() and not to.is_symlink() and not any(to.iterdir())
    if os.path.lexists(to) and (_is_zip(to) or not is_empty_folder):
        raise OutputError(f"{to} exists already, and would be overwritten. Choose another name.")


def _is_zip(to: Path) -> bool:
    return to.suffix.lower() == ".zip"


def _copies(desk: Desk) -> list[_Copy]:
    job, out = desk.job, Path(literal_path(Path(desk.job.out)))
    if job.kind.traits.is_one_file:
        name = f"{_CORPUS}.gz" if out.suffix.lower() == ".gz" else _CORPUS
        return [_Copy(out, name, desk.store.ledger.read()[job.out].digest)]
    contents, copies = desk.store.contents(), {}
    for item in (item for item in desk.store.items() if item.status is Status.OK):
        content = contents[item.content or ""]
        assert content.result, "it was just published"
        if path := copy_path(job, item):
            copy = _Copy(out / path, f"files/{item.name}", content.result.copy_digest, item.id)
        else:
            path = index.store_path(content.id)
            copy = _Copy(out / path, path, content.result.text_digest, item.id)
        copies[copy.name] = copy
    return [copies[name] for name in sorted(copies)]


def _write_files(desk: Desk, create: Create, monitor: Monitor) -> Iterator[report.File]:
    job = desk.job
    if job.kind.traits.is_one_file and files_of(job).output is None:
        # It went to standard output, so there is no file to take.
        yield report.File(_CORPUS, _write(passed_lines(desk.store), _CORPUS, create, monitor), "")
        return
    copies = _copies(desk)
    for done, copy in enumerate(copies):
        monitor.advance(Phase.PUBLISHING, done, len(copies))
        with copy.source.open("rb") as source:
            digest = _write(
                iter(partial(source.read, _READ_BYTES), b""), copy.name, create, monitor
            )
        if digest != copy.digest:
            raise ChangedCopyError([copy.source])
        yield report.File(copy.name, digest, copy.item)


def _write(pieces: Iterable[bytes], name: str, create: Create, monitor: Monitor) -> str:
    """What is hashed is what is written, so nothing can slip in between."""
    digest = hashlib.sha256()
    with create(name) as target:
        for piece in pieces:
            monitor.check()
            digest.update(piece)
            target.write(piece)
    return digest.hexdigest()


@contextmanager
def _bundle(store: Workspace, to: Path) -> Iterator[Create]:
    with staging(store, to) as staged, deleted_if_killed(staged):
        if _is_zip(to):
            with zipfile.ZipFile(staged, "x") as archive:
                yield lambda name: archive.open(_member(name), "w", force_zip64=True)
        else:
            yield lambda name: _created(staged / name)
        _refuse_if_taken(to)
        if to.is_dir():
            to.rmdir()
        patiently(lambda: staged.rename(to))


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name, time.localtime()[:6])
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
    return member


def _created(path: Path) -> IO[bytes]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("xb")
