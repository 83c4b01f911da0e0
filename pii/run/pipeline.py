"""A run, from a plan to a published output."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from pii.base.errors import CancelledError, RecallError
from pii.base.jobs import Job, Mode, Status
from pii.base.progress import Monitor, Phase
from pii.detection import rules
from pii.detection.examiner import Examiner
from pii.job import staleness
from pii.publish import index
from pii.publish.destination import destination_of
from pii.publish.handed_over import HandedOverError
from pii.publish.output import output_lock, publish
from pii.publish.to_folder import reports
from pii.run.detect import Detect
from pii.run.examine_names import examine_names
from pii.run.plan import Plan
from pii.run.reread import read_until_nothing_is_new
from pii.run.scan import save_scan, scan
from pii.stores.jobs import JobList
from pii.stores.vault import timestamp
from pii.stores.workspace import Workspace

RULES_ONLY = "flag:rules-only"


def examiner_for(job: Job) -> Examiner | None:
    """The backend that the environment and the settings choose. It is not started yet."""
    if job.mode is Mode.FLAG:
        return None
    from pii.detection.recall.choose import choose_examiner

    return choose_examiner(verify=job.verify)


def run(
    plan: Plan,
    monitor: Monitor | None = None,
    examiner: Examiner | None = None,
    parallel: bool = True,
) -> index.Totals:
    """Sanitize. A run that stops in detection still publishes the items that it finished.

    Without `parallel`, text is worked on in this process alone.
    """
    if plan.job.handed_over:
        raise HandedOverError("run")
    monitor = monitor or Monitor()
    examiner = examiner or examiner_for(plan.job)
    if examiner:
        from pii.run import remote  # flag mode starts faster without it
    job = replace(
        remote.connect(plan.job, examiner, monitor) if examiner else plan.job,
        sterilizer=examiner.name if examiner else RULES_ONLY,
        model_types=sorted(examiner.types) if examiner and examiner.types else None,
        rules_version=rules.version(),
        engine_digest=staleness.engine_digest(),
        sanitized_at=timestamp(),
        stopped="the run was interrupted",
    )
    with output_lock(job), closing(_open(job)) as store:
        destination_of(job).prepare(store, monitor)
        found = scan(plan.source, job.id, staleness.detection_basis(job, examiner), store, monitor)
        to_examine = found.to_examine()
        if examiner and to_examine:
            monitor.advance(Phase.STARTING)
            examiner.start()
        stopped = None
        if job.kind.traits.names_copies:
            stopped = examine_names(found.items, examiner, store, monitor)
        earlier = store.job()
        with store.db.transaction():
            _begin(job, store, monitor)
            save_scan(found, to_examine, store)
        try:
            if not stopped:
                Detect(job, store, examiner, monitor).run(to_examine, parallel)
                if examiner and _must_be_repeatable(job) and (to_examine or earlier.stopped):
                    read_until_nothing_is_new(store, examiner, monitor)
        except (RecallError, CancelledError) as error:
            stopped = str(error)
        store.save_items(found.changed_since())
        del found, to_examine  # publishing is when a large job needs the most memory
        model = remote.server_model(examiner, earlier) if examiner else ""
        store.save_job(replace(store.job(), stopped=stopped, server_model=model))
        return publish(store, monitor.unstoppable(), parallel)


def _must_be_repeatable(job: Job) -> bool:
    """Whether a run on the job's own output has to give the same bytes."""
    return job.kind.traits.is_repeatable and not job.preset.uses_vault


def _open(job: Job) -> Workspace:
    store = Workspace(job.id)
    if store.facts.job.get() is None:
        store.save_job(job)
    with closing(JobList()) as jobs:
        jobs.save(store.job())
    return store


def _begin(job: Job, store: Workspace, monitor: Monitor) -> None:
    """Record the run's settings, and what is published as it starts, to tell what it reuses."""
    if store.job().policy_path and not job.policy_path:
        monitor.notice(
            "No policy was given, so only the last one's declared terms and patterns apply."
        )
    store.log.record_policy(store.job().policy, job.policy)
    store.save_job(job)
    with closing(JobList()) as jobs:
        jobs.save(job)
    # A corpus is written whole each time, so nothing of it counts as reused.
    items = () if job.kind.traits.is_one_file else store.items()
    published = {item.content for item in items if item.status is Status.OK}
    out = Path(job.out)
    changed = []
    for id, content in store.contents().items():
        is_there = id in published and (not reports(job) or (out / index.store_path(id)).exists())
        key = staleness.index_key(content) if is_there else ""
        if key != content.earlier_key:
            changed.append(replace(content, earlier_key=key))
    store.save_contents(changed)
