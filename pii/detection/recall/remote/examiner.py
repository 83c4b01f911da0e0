"""What an examiner does alike for either kind of server."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace

from pii.base.digests import fingerprint
from pii.base.findings import Detection
from pii.base.segments import Role, Segment
from pii.detection.examiner import Context, Segments
from pii.detection.recall.remote.http import Pulse, Server
from pii.detection.recall.remote.setup import Setup

# A request for each file's name would double the requests of a run.
_NAMES_AT_ONCE = 40
# What "Test connection" sends. No text of the user's is needed to see that a server works.
SAMPLE_NAME = "Ines Vogt"
SAMPLE = [Segment(f"Please send the signed contract to {SAMPLE_NAME} by Friday.")]


class RemoteExaminer(ABC):
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.model = ""  # what ran on the server, once that is known
        self._server: Server | None = None

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def key(self) -> str:
        """Once started, it covers what the server says of its model."""

    def start(self) -> None:
        self.contact(lambda share: None)

    def contact(self, pulse: Pulse) -> Server:
        """`start`, for a caller that may want to stop waiting."""
        if self._server is None:
            self._server = self._greet(pulse)
        return self._server

    def examine(self, blocks: Sequence[Segments], context: Context) -> list[Detection]:
        if not all(len(block) == 1 and block[0].role is Role.NAME for block in blocks):
            return self._read(blocks, context, only_names=False)
        names = [Segment(block[0].text, hint="file") for block in blocks]
        groups = [names[at : at + _NAMES_AT_ONCE] for at in range(0, len(names), _NAMES_AT_ONCE)]
        found: list[Detection] = []
        for group, said in zip(groups, self._read(groups, context, only_names=True), strict=True):
            if len(group) > 1 and any(hold.type is None for hold in said.holds):
                # A doubt about the list does not say which name it means.
                found += self._read([[name] for name in group], context, only_names=True)
            else:
                found += (_about(said, segment) for segment in range(len(group)))
        return found

    @abstractmethod
    def verify(self, blocks: Sequence[Segments], context: Context) -> list[Detection]: ...

    def try_out(self, pulse: Pulse) -> bool:
        """Whether the server finds the name in a sample sentence. It fails as a run would."""
        (found,) = self.examine([SAMPLE], Context(pulse=pulse))
        return any(SAMPLE[0].text[f.start : f.end] in SAMPLE_NAME for f in found.findings)

    @abstractmethod
    def _greet(self, pulse: Pulse) -> Server:
        """Find the key, and see that the server answers."""

    @abstractmethod
    def _read(
        self, blocks: Sequence[Segments], context: Context, only_names: bool
    ) -> list[Detection]: ...

    def _cache_key(self, *request: object) -> bytes:
        return fingerprint(self.key, request).encode()


def _about(said: Detection, segment: int) -> Detection:
    return Detection(
        [replace(one, segment=0) for one in said.findings if one.segment == segment],
        [replace(one, segment=0) for one in said.drops if one.segment == segment],
        [replace(one, segment=0) for one in said.holds if one.segment == segment],
    )
