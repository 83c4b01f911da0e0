"""Restoring text, with its entry in the audit log."""

from contextlib import closing
from functools import partial
from pathlib import Path

from pii.base.errors import InputError
from pii.base.policy import Preset
from pii.review.desk import Desk
from pii.run.locate import find_job
from pii.run.remote import service_values
from pii.run.restore import Restored, restore_text
from pii.stores.audit import Event
from pii.stores.workspace import Workspace


def restore_pasted(desk: Desk, text: str) -> Restored:
    job = desk.job
    if job.preset is Preset.TRAJECTORIES:
        raise InputError("Trajectories cannot be restored: each numbers its own placeholders.")
    service = None if job.handed_over else partial(service_values, job.sterilizer, job.scope)
    restored = restore_text(text, desk.vault, job.token_scope, elsewhere=service)
    _log(desk.store, restored)
    return restored


def log_restore(output: str | Path, restored: Restored) -> None:
    """Call it before the values are shown. An output of the bastion has no log."""
    if listed := find_job(output):
        with closing(Workspace(listed.id)) as store:
            _log(store, restored)


def _log(store: Workspace, restored: Restored) -> None:
    if number := len(restored.tokens):
        what = f"Restore {number:,} value{'' if number == 1 else 's'}"
        store.log.record(Event.RESTORE, what, restored.tokens)
