"""These are the files of a corpus job. Hushmark replaces only those that it recorded writing."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from pii.base.errors import OutputError
from pii.base.jobs import Job
from pii.base.paths import state_dir
from pii.formats.trajectory.packed import packing
from pii.publish.hand_edits import ChangedCopyError, as_written, digest_of, is_changed, is_untouched
from pii.publish.output_folder import WORK_FOLDER, locked
from pii.publish.staging import staged_file
from pii.sources.corpus import STANDARD
from pii.stores.ledger import Ledger, Written
from pii.stores.workspace import Workspace


@dataclass(frozen=True)
class CorpusFiles:
    """A job that writes to stdout has a quarantine file at most."""

    output: Path | None
    audit: Path | None
    summary: Path | None
    quarantine: Path | None

    @property
    def all(self) -> list[Path]:
        return list(filter(None, (self.output, self.audit, self.summary, self.quarantine)))

    def refuse_if_foreign(self, ledger: Ledger) -> None:
        written = ledger.read()
        for file in self.all:
            # An empty file, as mktemp makes it, holds nothing to lose.
            is_empty = file.is_file() and not file.stat().st_size
            if str(file) not in written and os.path.lexists(file) and not is_empty:
                raise OutputError(
                    f"{file} was not written by this job, and would be overwritten. "
                    "Move it away, or choose another name."
                )

        if changed := self.changed(ledger):
            raise ChangedCopyError(changed)

    def changed(self, ledger: Ledger) -> list[Path]:
        """By someone else. Reports are written anew each time, whatever became of them."""
        written = ledger.read()
        return [
            file
            for file in filter(None, (self.output, self.quarantine))
            if (record := written.get(str(file)))
            and not is_untouched(file, record)
            and is_changed(file, record)
            and file.lstat().st_size
        ]

    def claim(self, ledger: Ledger) -> None:
        self.refuse_if_foreign(ledger)
        ledger.record({str(file): Written() for file in self.all if not ledger.has(str(file))})


def files_of(job: Job) -> CorpusFiles:
    quarantine = Path(job.corpus.quarantine) if job.corpus.quarantine else None
    if Path(job.out) == STANDARD:
        return CorpusFiles(None, None, None, quarantine)
    audit, summary = Path(f"{job.out}.spans.ndjson"), Path(f"{job.out}.summary.json")
    return CorpusFiles(Path(job.out), audit, summary, quarantine)


def corpus_lock(job: Job) -> AbstractContextManager[None]:
    """Other jobs may write other files into the same folder meanwhile."""
    out = Path(job.out)
    if out == STANDARD:
        return locked(Path(f"the output of job {job.id}"), state_dir() / f"{job.id}{WORK_FOLDER}")
    return locked(out, out.with_name(f".{out.name}{WORK_FOLDER}"))


@contextmanager
def replacing(store: Workspace, path: Path, mode: int) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, in gzip if its name says so."""
    with staged_file(store, path, mode) as file:
        with packing(file) if path.suffix.lower() == ".gz" else nullcontext(file) as target:
            yield cast(BinaryIO, target)
        # After a kill from here on, either the old file or the new one is there.
        store.ledger.record({str(path): Written()})
    store.ledger.record({str(path): as_written(path, "", digest_of(path))})
