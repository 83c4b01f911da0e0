"""One chat completion, and all the ways in which its reply can fall short."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from pii.base.errors import RecallError
from pii.base.scripts import UNSPACED
from pii.detection.recall.llm.prompts import Prompt, Proposal, Verdict
from pii.detection.recall.remote.http import Link, Reply

_ROUTE = "/v1/chat/completions"
_TOO_LONG = re.compile(rb"(?i)context[ _](length|size|window)|too (long|many tokens)")
# Each of these takes a token or more in any vocabulary.
_WORD = re.compile(rf"[{UNSPACED}]{{1,4}}|[^\W\d_{UNSPACED}]+|\d+")
_ABOUT_THINKING = re.compile(rb"(?i)reasoning|think")
# Ollama cuts a prompt that is too long, and says nothing. Only the count of tokens shows it: half
# the context and two or three more, such as 1,026 or 2,050, or in older versions all of it.
_CONTEXTS = (2048, 3072, 4096, 6144, 8192)
_CUT_TO = frozenset(
    count for size in _CONTEXTS for count in (*range(size // 2, size // 2 + 4), size - 1, size)
)


class Answer(Struct, frozen=True, array_like=True):
    proposals: list[Proposal] = []
    doubts: list[str] = []  # why the verifier says that the text still identifies someone


class _Message(Struct, frozen=True):
    content: str | None = None


class _Choice(Struct, frozen=True):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct, frozen=True):
    prompt_tokens: int | None = None


class _Completion(Struct, frozen=True):
    choices: list[_Choice]
    usage: _Usage | None = None


@dataclass
class Chat:
    model: str
    max_tokens: int
    # Ollama's models think unless told not to, which uses up the reply. Some servers refuse that.
    _takes_effort: bool = True

    async def complete(
        self, link: Link, prompt: Prompt, messages: Sequence[dict[str, str]]
    ) -> Answer | None:
        """None if the text has to be asked about in smaller pieces."""
        reply = await self._send(link, prompt, messages)
        if _is_too_long(reply):
            return None
        if reply.status != 200:
            needs_name = not self.model and reply.status in (400, 404, 422)
            advice = " It may need a model's name: set LLM_MODEL." if needs_name else ""
            raise RecallError(f"{link.server} refused the request ({reply.refusal}).{advice}")
        try:
            return _answer(reply.body, prompt, "\n".join(said["content"] for said in messages))
        except RecallError as fault:
            raise RecallError(f"{link.server} {fault}") from None

    async def _send(self, link: Link, prompt: Prompt, messages: Sequence[dict[str, str]]) -> Reply:
        schema = {"name": prompt.name, "strict": True, "schema": prompt.schema}
        request = {
            "messages": messages,
            "temperature": 0,
            "max_tokens": self.max_tokens,
            "stream": False,
            "response_format": {"type": "json_schema", "json_schema": schema},
        } | ({"model": self.model} if self.model else {})
        if self._takes_effort:
            reply = await link.send(_ROUTE, request | {"reasoning_effort": "none"})
            if reply.status < 400 or not _ABOUT_THINKING.search(reply.body):
                return reply
            self._takes_effort = False
        return await link.send(_ROUTE, request)


def _is_too_long(reply: Reply) -> bool:
    return reply.status == 413 or (reply.status >= 400 and bool(_TOO_LONG.search(reply.body)))


def _answer(body: bytes, prompt: Prompt, asked: str) -> Answer | None:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0]
    except (ValueError, IndexError, RecursionError):
        raise RecallError("sent a reply that is no chat completion.") from None
    read = completion.usage.prompt_tokens if completion.usage else None
    if read in _CUT_TO:
        return None
    if read and read < _fewest_tokens(asked):
        raise RecallError(
            f"truncated the prompt: it read only {read} tokens. Give the model a longer context."
        )
    if choice.finish_reason == "length":
        return None
    if choice.finish_reason != "stop":
        raise RecallError("did not finish its reply.")
    try:
        said = msgspec.json.decode(choice.message.content or "", type=prompt.answer)
    except (ValueError, RecursionError):
        raise RecallError(
            "did not answer with the JSON that was asked for. "
            "Use a server that enforces JSON schemas, or a stronger model."
        ) from None
    return Answer(said.findings or [], said.doubts if isinstance(said, Verdict) else [])


def _fewest_tokens(text: str) -> float:
    return min(0.8 * len(_WORD.findall(text)), len(text) / 5)
