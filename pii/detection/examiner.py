"""Layer 2 as a run sees it, whichever backend is behind it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pii.base.errors import HushmarkError
from pii.base.findings import Detection, PiiType
from pii.base.segments import Segment

Segments = Sequence[Segment]
# How the name of an examiner starts when it is the PII service. Its address follows.
SERVICE_PREFIX = "service:"


class ResultCache(Protocol):
    """Finished model work, so that none is done twice. Use it from the calling thread only."""

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]: ...

    def put(self, results: Mapping[bytes, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self._results: dict[bytes, bytes] = {}

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return {key: self._results[key] for key in keys if key in self._results}

    def put(self, results: Mapping[bytes, bytes]) -> None:
        self._results.update(results)


@dataclass(frozen=True)
class Context:
    """What a run lends to the examiner."""

    cache: ResultCache = field(default_factory=MemoryCache)
    # Called at least once a second with the share of the current call that is done, from 0 to 1.
    # It raises CancelledError once the user has asked to stop.
    pulse: Callable[[float], None] = lambda share: None
    declared: tuple[str, ...] = ()
    # After a call fails, a run asks about its items one by one. By noting here which requests
    # failed, an examiner can fail again without sending them again.
    failures: dict[bytes, HushmarkError] = field(default_factory=dict)


class Examiner(Protocol):
    """Creating one is cheap; the model loads in `start`.

    A failure is a RecallError, which stops the run. Where a server refuses only some of the text,
    it is an ItemError, and the run goes on without the item that holds that text.
    """

    @property
    def name(self) -> str:
        """For the summary: `sterilize:gliner=<model>@0.50`."""

    @property
    def key(self) -> str:
        """Changes whenever the results could: weights, thresholds, labels, prompts."""

    @property
    def chars_per_second(self) -> float:
        """A rough speed, for the estimate before a run."""

    @property
    def types(self) -> frozenset[PiiType] | None:
        """What it can find, for the report to name the rest. None where that is not known."""

    def start(self) -> None:
        """Load the model or reach the server. Calling it again does nothing."""

    def examine(self, blocks: Sequence[Segments], context: Context) -> list[Detection]:
        """Grounded findings, drops and holds for each block, whatever the other blocks are."""

    def verify(self, blocks: Sequence[Segments], context: Context) -> list[Detection]:
        """The same for a fresh look at rendered text, which holds tokens."""
