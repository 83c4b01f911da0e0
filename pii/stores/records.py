"""What a workspace holds about a job. A new field goes last, with a default for old records."""

from enum import StrEnum

from msgspec import Struct, field

from pii.base.findings import Hold, HoldReason, PiiType
from pii.base.policy import Policy, Preset
from pii.base.status import Mode, Status
from pii.formats.document import Nested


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


class Known(Struct, frozen=True, array_like=True, gc=False, omit_defaults=True):
    """A text to hide wherever it recurs, and the found value that it comes from."""

    text: str
    type: PiiType
    loose: bool
    wide: bool
    origin: str
    also: tuple[PiiType, ...] = ()  # as in a finding


class Span(Struct, frozen=True, array_like=True, gc=False):
    """A place that is hidden. `value` indexes its block's values."""

    segment: int
    start: int
    end: int
    value: int
    detector: str
    score: float


class Value(Struct, array_like=True, gc=False):
    """A distinct text that is hidden in one block."""

    text: str
    type: PiiType
    chosen: bool  # a person chose the type
    detector: str
    score: float  # the lowest
    count: int
    token: str = ""


class Stats(Struct, frozen=True):
    rules: int = 0
    llm: int = 0
    llm_ungrounded: int = 0
    residual_tokenized: int = 0
    verify_tokenized: int = 0
    literal_tokens_escaped: int = 0


class Result(Struct, frozen=True, array_like=True):
    """What was decided about a content."""

    basis: str  # the policy and the decisions on this content that it follows from
    edition: str  # changes whenever the sanitized text or copy would
    stats: Stats
    types: dict[str, int]
    hidden: int
    holds: list[tuple[int, Hold]]  # each with its block
    # Once it has been written:
    chars: int = 0
    copy_digest: str = ""
    text_digest: str = ""


class Content(Struct, frozen=True, array_like=True):
    """The examined text of an item and its duplicates."""

    id: str
    digest: str  # of the bytes that were read, which in an extract store are not the original
    key: str  # of all that its detection depends on
    blocks: int
    format: str
    suffix: str  # see Document.suffix
    notes: list[str]
    pictures: list[str]
    placeholders: dict[str, int]  # the highest number of each `<TYPE_n>` that it came with
    result: Result | None = None  # None until it is decided, and again when that is out of date
    earlier_key: str = ""  # its key in the index before the last run, if that run could reuse it
    # The files inside it, each with the block from which its segments are counted.
    nested: list[tuple[int, Nested]] = []


class StoredBlock(Struct, frozen=True, array_like=True):
    """Some segments of a content, packed: the unit that is examined, decided and shown."""

    content: str
    number: int
    segments: bytes  # list[Segment]
    document: bytes  # in the last block of a document: that Document without its segments
    detection: bytes  # Detection


class Rendering(Struct, frozen=True, array_like=True):
    """What is hidden in one block, packed."""

    spans: bytes  # list[Span]
    values: bytes  # list[Value], with their tokens
    drops: bytes  # list[Drop]
