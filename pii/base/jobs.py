"""These types describe a job, its items, and what became of each item."""

from enum import StrEnum

from msgspec import Struct, field

from pii.base.findings import HoldReason, PiiType
from pii.base.policy import Policy, Preset


class Status(StrEnum):
    OK = "ok"
    QUARANTINED = "quarantined"
    SKIPPED = "skipped"
    ERROR = "error"
    NOT_RUN = "not_run"
    # Examined and open to review, but not published yet. No index ever holds this one.
    EXAMINED = "examined"

    @property
    def has_text(self) -> bool:
        return self in _WITH_TEXT


_WITH_TEXT = frozenset({Status.OK, Status.QUARANTINED, Status.EXAMINED})


class Mode(StrEnum):
    STERILIZE = "sterilize"
    FLAG = "flag"


class JobKind(StrEnum):
    FILES = "files"  # the store, the index, the summary and a copy of each file
    EXTRACT_STORE = "extract_store"  # the same without copies, under the extract index's paths
    SESSIONS = "sessions"  # copies alone
    CORPUS = "corpus"  # one file of trajectories


class CorpusOptions(Struct, frozen=True):
    quarantine: str = ""
    roe: list[str] = []
    declared: Policy = field(default_factory=Policy)  # by those files; part of the job's policy
    limit: int | None = None


class Job(Struct, frozen=True, kw_only=True):
    id: str
    kind: JobKind
    source: str  # the path that the user gave
    roots: list[str]
    out: str
    scope: str
    mode: Mode
    verify: bool
    preset: Preset
    policy: Policy = field(default_factory=Policy)
    policy_path: str = ""
    manifest_id: str | None = None
    manifest_digest: str | None = None
    vault_dir: str = ""  # of a vault shared with the bastion
    vault_scope: str = ""  # where that is not `scope`: tokens of a service are kept apart
    series: str = ""  # see Vault.issue
    # Of the last run:
    sterilizer: str = ""
    rules_version: str = ""
    sanitized_at: str = ""
    stopped: str | None = None
    server_model: str = ""  # what an LLM server or the service said that it ran
    handed_over: bool = False  # it came from another machine, without its source or output
    corpus: CorpusOptions = field(default_factory=CorpusOptions)
    require_signed: bool = False  # of its manifest, in a run from the window too
    model_types: list[PiiType] | None = None  # what the last run's model can find, if that is known
    pipeline_version: int = 1  # of the last run

    @property
    def token_scope(self) -> str:
        return self.vault_scope or self.scope


class Item(Struct, frozen=True, array_like=True, gc=False):
    id: str  # says nothing of the path
    position: int
    root: int
    path: str  # the real one
    file: bytes  # where the original is, as os.fsencode gives it
    size: int
    content: str | None  # the original's SHA-256; duplicates share it
    status: Status
    error: str = ""
    reason: HoldReason | None = None
    name: str = ""  # the sanitized path, while it is published
    hidden: int = 0  # places
    unwritten: bool = False  # its error came in publishing, so the next publication tries again

    @property
    def has_text(self) -> bool:
        return self.status.has_text or self.unwritten
