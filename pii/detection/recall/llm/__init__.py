"""Layer 2 with an LLM behind an OpenAI-compatible server."""

import math
import re
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pii.base.chunks import cut_point
from pii.base.digests import fingerprint, source_digest
from pii.base.errors import RecallError
from pii.base.findings import Detection, PiiType
from pii.base.segments import Role
from pii.base.settings import Remote
from pii.detection.examiner import Context, Segments
from pii.detection.recall.llm.chat import Answer, Chat
from pii.detection.recall.llm.judging import judge
from pii.detection.recall.llm.prompts import RECALL, VERIFY, Prompt
from pii.detection.recall.passages import pack
from pii.detection.recall.remote.examiner import RemoteExaminer
from pii.detection.recall.remote.http import Link, Pulse, Server, once
from pii.detection.recall.remote.setup import Setup, configured, find_key, number_variable

# With the instructions and the reply, a piece fits the 4,096 tokens that Ollama gives by default.
_PIECE_CHARS = 2_400
_PIECE_BYTES = 3_600  # other scripts take more tokens for a character
_SMALLEST_PIECE = 60
_OVERLAP = 80


class _Listed(Struct, frozen=True):
    id: str


class _Models(Struct, frozen=True):
    data: list[_Listed]


def create() -> "LlmExaminer":
    return LlmExaminer(configured(Remote.LLM))


class LlmExaminer(RemoteExaminer):
    chars_per_second = 500.0
    types = frozenset(PiiType)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._timeout = number_variable("PII_LLM_TIMEOUT", 300)
        self._concurrency = math.ceil(number_variable("PII_LLM_CONCURRENCY", 4))
        self._chat = Chat(setup.model, math.ceil(number_variable("PII_LLM_MAX_TOKENS", 1_500)))

    @property
    def name(self) -> str:
        return f"sterilize:llm={self.setup.address}"

    @property
    def key(self) -> str:
        prompts = [(prompt.instructions, prompt.schema) for prompt in (RECALL, VERIFY)]
        code = source_digest("pii/detection/recall/llm")
        return fingerprint(code, self.name, self._chat.model, prompts)

    def verify(self, blocks: Sequence[Segments], context: Context) -> list[Detection]:
        # It is told nothing of the first pass, the declared terms included.
        return self._look(blocks, VERIFY, (), context)

    def _read(
        self, blocks: Sequence[Segments], context: Context, only_names: bool
    ) -> list[Detection]:
        return self._look(blocks, RECALL, context.declared, context)

    def _greet(self, pulse: Pulse) -> Server:
        key = find_key(Remote.LLM) if self.setup.key is None else self.setup.key
        server = Server(self.setup, key, self._timeout, self._concurrency)
        listing = server.look_up("/v1/models", pulse)
        if listing.status == 401:
            raise RecallError(f"{server} refused the request ({listing.refusal}).")
        model = self._chat.model = self._chat.model or _only_model(listing.body)
        # llama.cpp calls a model by its file, whose path may name the user.
        is_path = re.match(r"[/~.\\]|\w:[/\\]", model) or model.endswith(".gguf")
        self.model = re.split(r"[/\\]", model)[-1] if is_path else model
        return server

    def _look(
        self, blocks: Sequence[Segments], prompt: Prompt, declared: Sequence[str], context: Context
    ) -> list[Detection]:
        server = self.contact(context.pulse)
        packed = []
        for block in blocks:
            context.pulse(0.0)
            packed.append(pack(_as_text(block), _PIECE_CHARS, verbatim=True))

        async def ask(link: Link, text: str) -> Answer:
            # Only whole answers are kept: by the next run, the model may have been given more room.
            messages = prompt.messages(text, declared)
            key = self._cache_key(messages)
            return await once(context, key, lambda: answer(link, text, messages), Answer)

        async def answer(link: Link, text: str, messages: Sequence[dict[str, str]]) -> Answer:
            if len(text.encode()) <= _PIECE_BYTES:
                whole = await self._chat.complete(link, prompt, messages)
                if whole is not None:
                    return whole
            if len(text) <= _SMALLEST_PIECE:
                raise RecallError(
                    f"{server} ran out of room even for a short text. Give the model a longer "
                    "context or, if it thinks at length, raise PII_LLM_MAX_TOKENS."
                )
            first, second = [await ask(link, half) for half in halves(text)]
            return Answer(first.proposals + second.proposals, first.doubts + second.doubts)

        texts = list(dict.fromkeys(passage.text for passages in packed for passage in passages))
        answers = dict(zip(texts, server.ask_all(texts, ask, context.pulse), strict=True))
        detections = []
        for block, passages in zip(blocks, packed, strict=True):
            context.pulse(1.0)
            said = [(passage, answers[passage.text]) for passage in passages]
            detections.append(judge(block, said, prompt.detector))
        return detections


def halves(text: str) -> tuple[str, str]:
    """They overlap, so that a name in the middle is whole in one of them."""
    middle, reach = len(text) // 2, min(_OVERLAP, len(text) // 6)
    end = cut_point(text, middle + reach // 2, middle + reach)
    start = cut_point(text, middle - reach, middle - reach // 2)
    # A cut moves past a token, which in a short text may be all that is left.
    return text[: min(end, len(text) - 1)], text[start if start <= middle else middle - reach :]


def _as_text(block: Segments) -> Segments:
    """An LLM can tell a name from its neighbours, so it needs no request of its own for each."""
    return [
        replace(segment, role=Role.TEXT, hint="file") if segment.role is Role.NAME else segment
        for segment in block
    ]


def _only_model(listing: bytes) -> str:
    try:
        models = msgspec.json.decode(listing, type=_Models).data
    except ValueError:
        return ""  # not every server lists its models, and many need no name
    return models[0].id if len(models) == 1 else ""
