"""A job's output is a folder or a corpus file. `destination_of` gives the one that it has."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from pii.base.jobs import Item, Job
from pii.base.progress import Monitor
from pii.publish import index
from pii.publish.bastion import take_over
from pii.publish.corpus_files import corpus_lock, files_of
from pii.publish.output_folder import WORK_FOLDER, OutputFolder, locked
from pii.publish.publication import Publication
from pii.publish.to_corpus import publish_to_corpus
from pii.publish.to_folder import publish_to_folder, reports
from pii.stores.workspace import Workspace


@dataclass(frozen=True)
class Folder:
    job: Job

    def lock(self) -> AbstractContextManager[None]:
        out = Path(self.job.out)
        return locked(out, out / WORK_FOLDER)

    def prepare(self, store: Workspace, monitor: Monitor) -> None:
        """Refuse now what would be refused after hours of work."""
        if self.job.kind.traits.has_index:
            folder = OutputFolder(Path(self.job.out), store.ledger)
            take_over(self.job, folder, monitor)
            folder.refuse_if_foreign(reports(self.job))

    def write(self, publication: Publication) -> list[Item]:
        return publish_to_folder(publication)

    def reports(self) -> dict[str, Path]:
        """The files that say that the output is up to date, by their names in the ledger."""
        summary = index.read_summary(Path(self.job.out))
        is_ours = summary is None or summary.job == self.job.id
        return {name: Path(self.job.out, name) for name in reports(self.job) if is_ours}


@dataclass(frozen=True)
class CorpusFile:
    job: Job

    def lock(self) -> AbstractContextManager[None]:
        return corpus_lock(self.job)

    def prepare(self, store: Workspace, monitor: Monitor) -> None:
        files_of(self.job).refuse_if_foreign(store.ledger)

    def write(self, publication: Publication) -> list[Item]:
        return publish_to_corpus(publication)

    def reports(self) -> dict[str, Path]:
        summary = files_of(self.job).summary
        return {str(summary): summary} if summary else {}


def destination_of(job: Job) -> Folder | CorpusFile:
    return CorpusFile(job) if job.kind.traits.is_one_file else Folder(job)
