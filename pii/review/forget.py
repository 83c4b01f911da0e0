"""Deleting what is stored about a job. Its output stays."""

from contextlib import closing, nullcontext
from pathlib import Path

from pii.base.errors import StoreError
from pii.review.handover import elsewhere
from pii.run.own_policy import own_policy_path
from pii.run.publish import output_lock
from pii.run.staging import clear_leftovers
from pii.run.state import open_vault
from pii.stores.jobs import JobList, ListedJob
from pii.stores.records import Job
from pii.stores.vault import Vault, shared_vault_dir
from pii.stores.workspace import Workspace, delete_workspace, workspace_path


def consequences(listed: ListedJob) -> str:
    """What to tell the user before they agree."""
    said = "The job's stored text, findings, decisions and audit log are deleted. Its output stays."
    if _is_shared(listed):
        return f"{said} Its values stay in the vault, since another job shares its scope."
    return f"{said} The values of its scope are erased, so its tokens can never be restored."


def forget_job(listed: ListedJob) -> bool:
    """Whether the values were erased too. Close the job's desk first."""
    job, erases = _stored(listed.id), not _is_shared(listed)
    with output_lock(job) if job and Path(job.out).exists() else nullcontext():
        # The list comes last, so that an interrupted attempt can be repeated.
        if erases:
            with closing(open_vault(job) if job else Vault(shared_vault_dir())) as vault:
                for scope in vault.scopes_under(listed.scope):
                    vault.forget(scope)
        if job:
            own_policy_path(job.source, job.out).unlink(missing_ok=True)
            with closing(Workspace(job.id)) as store:
                clear_leftovers(store)
        delete_workspace(listed.id)
        with closing(JobList()) as jobs:
            jobs.delete(elsewhere(listed.id))
            jobs.delete(listed.id)
    return erases


def _is_shared(listed: ListedJob) -> bool:
    with closing(JobList()) as jobs:
        return any(one.scope == listed.scope and one.id != listed.id for one in jobs.recent())


def _stored(job_id: str) -> Job | None:
    """A job whose workspace is damaged or gone can be forgotten too."""
    if not workspace_path(job_id).exists():
        return None
    try:
        with closing(Workspace(job_id)) as store:
            return store.job()
    except StoreError:
        return None
