"""Bringing a job's output in line with its workspace, after a run or a decision."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path

from pii.base.digests import fingerprint
from pii.run.corpus_files import corpus_lock
from pii.run.handed_over import judge_only
from pii.run.index import Totals, totals
from pii.run.output_folder import WORK_FOLDER, locked, writing
from pii.run.progress import Monitor
from pii.run.publication import Publication
from pii.run.state import JobState, Tokens, open_vault
from pii.run.to_corpus import publish_to_corpus
from pii.run.to_folder import publish_to_folder
from pii.stores.records import Item, Job, JobKind
from pii.stores.workspace import Workspace

_PUBLISHED = "published decisions"

WRITERS: dict[JobKind, Callable[[Publication], list[Item]]] = {
    JobKind.FILES: publish_to_folder,
    JobKind.EXTRACT_STORE: publish_to_folder,
    JobKind.SESSIONS: publish_to_folder,
    JobKind.CORPUS: publish_to_corpus,
}


def output_lock(job: Job) -> AbstractContextManager[None]:
    if job.kind is JobKind.CORPUS:
        return corpus_lock(job)
    out = Path(job.out)
    return locked(out, out / WORK_FOLDER)


def publish(store: Workspace, monitor: Monitor, parallel: bool = True) -> Totals:
    """The caller holds the output's lock. Decisions made meanwhile are published too."""
    while True:
        state = JobState(store)
        job = state.job
        with closing(open_vault(job)) as vault, writing(Path(job.out)):
            publication = Publication(state, Tokens(job, vault), monitor, parallel)
            items = (judge_only if job.handed_over else WRITERS[job.kind])(publication)
        state.share_known()
        decided = [decision.id for decision in state.decisions]
        if store.decisions.active_ids() == decided and store.job() == job:
            store.save_fact(_PUBLISHED, fingerprint(decided, job.policy))
            return totals(job, items, state.contents)


def is_published(store: Workspace) -> bool:
    """Whether the output shows every decision. A crash may have come between the two."""
    decided, published = store.decisions.active_ids(), store.fact(_PUBLISHED, str)
    return published == fingerprint(decided, store.job().policy) if published else not decided


def republish(job_id: str, monitor: Monitor | None = None) -> Totals:
    """Apply decisions and policy changes to the output, without running a model."""
    with closing(Workspace(job_id)) as store, output_lock(store.job()):
        return publish(store, monitor or Monitor())
