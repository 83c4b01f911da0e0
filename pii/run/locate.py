"""Finding the job behind what a user typed: an output folder or file, or a job id."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from pii.base.errors import InputError
from pii.publish.index import read_summary
from pii.stores.jobs import JobList, ListedJob
from pii.stores.workspace import Workspace


def job_at(jobs: JobList, out: Path) -> ListedJob | None:
    """The job that wrote to a resolved path, even if its output was moved there since."""
    summary = read_summary(out)
    listed = jobs.by_id(summary.job) if summary else None
    if listed and listed.out != str(out) and not Path(listed.out).exists():
        with closing(Workspace(listed.id)) as store:
            job = replace(store.job(), out=str(out))
            store.save_job(job)
        jobs.save(job)
        return jobs.by_id(job.id)
    return listed or jobs.by_output(out)


def find_job(name: str | Path) -> ListedJob | None:
    with closing(JobList()) as jobs:
        return jobs.by_id(str(name)) or job_at(jobs, Path(name).expanduser().resolve())


def require_job(name: str | Path) -> ListedJob:
    if listed := find_job(name):
        return listed
    raise InputError(
        f"{name} is neither the output nor the id of a job that this user ran on this machine."
    )
