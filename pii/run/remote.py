"""What a run and a restore do beyond the usual when layer 2 is on a server."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from msgspec.structs import replace

from pii.base.errors import InputError, RecallError
from pii.base.jobs import Job
from pii.base.progress import Monitor, Phase
from pii.base.settings import load_settings
from pii.detection.examiner import SERVICE_PREFIX, Examiner
from pii.detection.recall import service
from pii.detection.recall.remote.examiner import RemoteExaminer
from pii.detection.recall.service.calls import LOCAL_SERIES, is_local
from pii.job.state import open_vault
from pii.stores.vault import Issued, timestamp


def connect(job: Job, examiner: Examiner, monitor: Monitor) -> Job:
    """Ask the server before anything is reused, since only it can say which model it runs now.

    The tokens of a service go into the local vault, apart from those of any other sterilizer.
    """
    if not isinstance(examiner, RemoteExaminer):
        return job
    address = examiner.setup.address
    is_safe = address.is_loopback or address.is_encrypted
    if not is_safe and address.origin not in load_settings().trusted_addresses:
        monitor.notice(f"Text goes to {address.origin} by plain HTTP, which is not encrypted.")
    examiner.contact(lambda share: monitor.advance(Phase.STARTING))
    if isinstance(examiner, service.ServiceExaminer):
        job = replace(job, vault_scope=vault_scope(job.scope, examiner.name), series=LOCAL_SERIES)
        examiner.work_for(job.scope, job.verify, partial(_adopt, job))
    return job


def vault_scope(scope: str, sterilizer: str) -> str:
    return f"{scope}@{sterilizer}" if sterilizer.startswith(SERVICE_PREFIX) else scope


def server_model(examiner: Examiner, earlier: Job) -> str:
    if not isinstance(examiner, RemoteExaminer):
        return ""
    # A service names its model only in a reply, and a run may have needed none.
    return examiner.model or (earlier.server_model if earlier.sterilizer == examiner.name else "")


def service_values(sterilizer: str, scope: str, tokens: Sequence[str]) -> dict[str, str]:
    """The values that the service of an earlier run holds for these tokens."""
    tokens = [token for token in tokens if not is_local(token)]
    if not (tokens and sterilizer.startswith(SERVICE_PREFIX)):
        return {}
    # An output can come from anyone, so the key goes only where the user has said that it may.
    try:
        examiner = service.create()
    except InputError:
        examiner = None
    if examiner is None or examiner.name != sterilizer:
        address = sterilizer.removeprefix(SERVICE_PREFIX)
        raise InputError(f"The PII service at {address} may know more. Set PII_ADDR to ask it.")
    return examiner.values(tokens, scope)


def _adopt(job: Job, pairs: Sequence[tuple[str, str]]) -> None:
    conflict = RecallError(
        "The PII service gave out a token that stood for another value before. If its vault was "
        "reset or replaced, use another scope."
    )
    if len(dict(pairs)) < len(pairs):
        raise conflict
    now = timestamp()
    with closing(open_vault(job)) as vault:
        in_vault = vault.values(job.token_scope, dict(pairs))
        if any(in_vault.get(token, value) != value for token, value in pairs):
            raise conflict
        new = [
            Issued(t, service.token_type(t), value, now) for t, value in pairs if t not in in_vault
        ]
        vault.adopt(job.token_scope, new)
