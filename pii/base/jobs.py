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


class KindTraits(Struct, frozen=True, kw_only=True):
    """All that one kind of job does differently from the others."""

    preset: Preset  # unless the policy names one
    nouns: tuple[str, str] = ("file", "files")  # for one item and for several
    is_one_file: bool = False  # its input and its output are each a file with an item on each line
    has_index: bool = False  # it writes the text store, the index and the summary
    copies_in: str | None = None  # what goes before a copy's name, if it writes copies of files
    lists_real_paths: bool = False  # its index repeats the paths of the extract index
    is_repeatable: bool = False  # a run on its own output should change nothing

    @property
    def names_copies(self) -> bool:
        """Whether its items get sanitized names."""
        return self.copies_in is not None


class JobKind(StrEnum):
    FILES = "files"
    EXTRACT_STORE = "extract_store"
    SESSIONS = "sessions"
    CORPUS = "corpus"

    @property
    def traits(self) -> KindTraits:
        return _TRAITS[self]


_TRAITS = {
    JobKind.FILES: KindTraits(preset=Preset.DOCUMENTS, has_index=True, copies_in="files/"),
    JobKind.EXTRACT_STORE: KindTraits(
        preset=Preset.DOCUMENTS, has_index=True, lists_real_paths=True
    ),
    JobKind.SESSIONS: KindTraits(preset=Preset.TRAJECTORIES, copies_in="", is_repeatable=True),
    JobKind.CORPUS: KindTraits(
        preset=Preset.TRAJECTORIES, nouns=("trajectory", "trajectories"), is_one_file=True
    ),
}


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
    engine_digest: str = ""  # of the Hushmark that ran it last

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
