"""Hushmark can take over an output folder that the bastion's own sanitize stage wrote."""

import re
from contextlib import closing
from pathlib import Path

from pii.base.jobs import Job
from pii.base.progress import Monitor
from pii.job.state import open_vault
from pii.publish import index
from pii.publish.output_folder import OutputFolder
from pii.stores.vault import FILE_NAME

_STORE_FILE = re.compile(r"[0-9a-f]{64}")


def take_over(job: Job, folder: OutputFolder, monitor: Monitor) -> None:
    out = Path(job.out)
    left_vault = out / "sanitize" / FILE_NAME
    if left_vault.is_file():
        with closing(open_vault(job)) as vault:
            vault.import_bastion_vault(left_vault)
        monitor.notice(
            f"{left_vault} holds the real values, unencrypted. Its tokens are now in the vault. "
            "Move it out of the output folder before you share or sync that."
        )
    summary = index.read_summary(out)
    if summary and not summary.job:
        # Its store may hold what is now quarantined, so that becomes this job's to replace.
        names = (file.stem for file in out.glob("sanitize/*/*.txt"))
        stored = [index.store_path(name) for name in names if _STORE_FILE.fullmatch(name)]
        folder.claim([index.INDEX, index.SUMMARY, *stored])
