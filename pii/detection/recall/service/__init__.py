"""Layer 2 with the PII service.

The service returns text with its tokens in it. The client turns that back into findings, and hands
the tokens on, so that the rest of a run treats them like its own.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from pii.base.digests import fingerprint, source_digest
from pii.base.errors import InputError, ItemError
from pii.base.findings import (
    Detection,
    Detector,
    Drop,
    DropReason,
    Finding,
    Hold,
    HoldReason,
    PiiType,
)
from pii.base.settings import Remote
from pii.base.tokens import TOKEN
from pii.detection.examiner import SERVICE_PREFIX, Context, Segments
from pii.detection.recall.remote.examiner import RemoteExaminer
from pii.detection.recall.remote.http import Link, Pulse, Server, once
from pii.detection.recall.remote.setup import Setup, configured, find_key
from pii.detection.recall.service import calls, wire
from pii.detection.recall.service.calls import Result
from pii.detection.recall.service.chunking import Chunk, JoinedBlock

TIMEOUT_SECONDS = 600.0
NO_KEY = "Enter it in Settings or with `hushmark key set service`, or set PII_API_KEY."
_CONCURRENCY = 4

# Takes pairs of a token and its value.
Adopt = Callable[[Sequence[tuple[str, str]]], None]


def create() -> "ServiceExaminer":
    return ServiceExaminer(configured(Remote.SERVICE))


def token_type(token: str) -> PiiType:
    match = TOKEN.fullmatch(token)
    return PiiType.__members__.get(match[1] if match else "", PiiType.OTHER)


class ServiceExaminer(RemoteExaminer):
    chars_per_second = 8_000.0
    types = None  # a service does not say

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._engine = ""
        self.work_for("connection-test", False, lambda pairs: None)

    @property
    def name(self) -> str:
        return f"{SERVICE_PREFIX}{self.setup.address}"

    @property
    def key(self) -> str:
        return fingerprint(source_digest("pii/detection/recall/service"), self.name, self._engine)

    def work_for(self, scope: str, verify: bool, adopt: Adopt) -> None:
        """`adopt` gets the service's tokens before any finding that they stand for is returned."""
        self._scope, self._verify, self._adopt = scope, verify, adopt

    def verify(self, blocks: Sequence[Segments], context: Context) -> list[Detection]:
        """The service has verified each chunk as part of sterilizing it."""
        return [Detection([], [], []) for _ in blocks]

    def values(self, tokens: Sequence[str], scope: str) -> dict[str, str]:
        """What the service's vault holds for these tokens."""
        server = self.contact(lambda share: None)
        return server.ask_all(
            [tokens], lambda link, some: calls.look_up_values(link, some, scope), lambda share: None
        )[0]

    def _greet(self, pulse: Pulse) -> Server:
        key = find_key(Remote.SERVICE) if self.setup.key is None else self.setup.key
        if not key:
            raise InputError(f"The PII service needs a key. {NO_KEY}")
        server = Server(self.setup, key, TIMEOUT_SECONDS, _CONCURRENCY)
        self._engine = server.look_up("/health", pulse).headers.get(wire.ENGINE_HEADER, "")
        return server

    def _read(
        self, blocks: Sequence[Segments], context: Context, only_names: bool
    ) -> list[Detection]:
        server = self.contact(context.pulse)
        scope, verify = self._scope, self._verify and not only_names

        async def ask(link: Link, text: str) -> Result:
            key = self._cache_key(text, scope, verify)
            try:
                return await once(
                    context, key, lambda: calls.sterilize(link, text, scope, verify), Result
                )
            except ItemError as refusal:
                if not only_names:
                    raise
                # No file is in error for its name: one that went unread is withheld.
                return Result(holds=[Hold(HoldReason.UNREADABLE_PART, str(refusal))])

        joined = [JoinedBlock(block) for block in blocks]
        chunks = [list(one.chunks()) for one in joined]
        texts = list(dict.fromkeys(chunk.text for some in chunks for chunk in some))
        results = dict(zip(texts, server.ask_all(texts, ask, context.pulse), strict=True))
        pairs = (
            (one.token, text[one.start : one.end])
            for text, result in results.items()
            for one in result.replacements
        )
        self._adopt([(token, value) for token, value in dict.fromkeys(pairs) if token != value])
        self.model = next((r.recall for r in results.values() if r.recall), self.model)
        return [_detection(one, some, results) for one, some in zip(joined, chunks, strict=True)]


def _detection(
    joined: JoinedBlock, chunks: Sequence[Chunk], results: Mapping[str, Result]
) -> Detection:
    findings: dict[Finding, None] = {}
    drops: list[Drop] = []
    holds: list[Hold] = []
    for at, text in chunks:
        result = results[text]
        for one in result.replacements:
            # Token-shaped text is no finding: the preset says what becomes of it.
            if not TOKEN.fullmatch(text, one.start, one.end):
                for place in joined.places(at + one.start, at + one.end):
                    findings[Finding(*place, token_type(one.token), Detector.SERVICE)] = None
        drops += [
            Drop(token, token_type(token), DropReason.NOT_IN_TEXT, Detector.SERVICE)
            for token in result.unplaced
        ]
        holds += (_placed(hold, joined, at) for hold in result.holds)
    return Detection(list(findings), drops, holds)


def _placed(hold: Hold, joined: JoinedBlock, at: int) -> Hold:
    place = next(joined.places(at + hold.start, at + hold.end), None) if hold.type else None
    if place:
        return replace(hold, segment=place.segment, start=place.start, end=place.end)
    # About a segment as a whole, since a place in the overlap of a long text would be cut off.
    segment = next(joined.places(at, len(joined.text))).segment
    return Hold(hold.reason, hold.detail, segment)
