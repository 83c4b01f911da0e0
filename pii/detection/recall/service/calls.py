"""The client's two requests, and what it demands of their replies."""

import re
import secrets
from collections.abc import Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pii.base.errors import ItemError, RecallError
from pii.base.findings import Hold
from pii.base.segments import Replacement
from pii.base.tokens import TOKEN
from pii.detection.recall.remote.http import Link, Reply
from pii.detection.recall.service import wire
from pii.detection.recall.service.alignment import align, align_by_values

T = TypeVar("T")

# Tokens made on this machine have numbers that start with it. The service's never do.
LOCAL_SERIES = "0"
_TOKENS_AT_ONCE = 1_000
_UNMARKED = (
    "The service refused this part and marked nothing in it. Only the rules have read it, so "
    "hide its names yourself before you approve."
)


class Result(Struct, frozen=True, array_like=True):
    """What the service made of one chunk."""

    replacements: list[Replacement] = []
    unplaced: list[str] = []  # tokens that it lists, and that its text does not hold
    holds: list[Hold] = []
    recall: str = ""


async def sterilize(link: Link, text: str, scope: str, verify: bool) -> Result:
    request = wire.SterilizeRequest(text, scope, verify, escape_held_literals=True)
    reply = await link.send("/sterilize", request, {wire.REVIEW_HEADER: "1"})
    if reply.status != 422:
        return await _aligned(link, request, _decoded(link, reply, wire.Sterilized))
    try:
        refusal = msgspec.json.decode(reply.body, type=wire.Refusal)
    except ValueError:
        refusal = wire.Refusal()
    if refusal.held is None:
        return Result(holds=[Hold(refusal.hold_reason, _UNMARKED)])
    result = await _aligned(link, request, refusal.held.result)
    holds = [replace(hold, reason=refusal.hold_reason) for hold in refusal.held.holds]
    # A doubt about a value ends once that is hidden. What the service refused still needs a person.
    if all(hold.type for hold in holds):
        holds.append(Hold(refusal.hold_reason))
    return replace(result, holds=holds)


async def look_up_values(link: Link, tokens: Sequence[str], scope: str) -> dict[str, str]:
    """The value of each token that the scope holds. Only the tokens are sent."""
    values: dict[str, str] = {}
    for at in range(0, len(tokens), _TOKENS_AT_ONCE):
        some = tokens[at : at + _TOKENS_AT_ONCE]
        separator = f"\n{secrets.token_hex(8)}\n"
        reply = await link.send("/rehydrate", wire.RehydrateRequest(separator.join(some), scope))
        restored = _decoded(link, reply, wire.Rehydrated)
        parts, unknown = restored.text.split(separator), set(restored.unknown_tokens or ())
        if len(parts) != len(some):
            raise RecallError(f"{link.server} restored other text than it was sent.")
        values |= {t: value for t, value in zip(some, parts, strict=True) if t not in unknown}
    return values


def is_local(token: str) -> bool:
    return token.rpartition("_")[2].startswith(LOCAL_SERIES)


async def _aligned(link: Link, request: wire.SterilizeRequest, reply: wire.Sterilized) -> Result:
    stats, sent = reply.stats or {}, request.text
    if stats.get("escape_held_literals") is not True:
        raise RecallError(
            f"{link.server} did not confirm that it escapes token-shaped text, so a quoted token "
            "could restore as someone's data. Update the service."
        )
    tokens = {token[0] for token in TOKEN.finditer(reply.text)}
    replacements = align(sent, reply.text)
    if replacements is None and tokens:
        values = await look_up_values(link, sorted(tokens), request.scope)
        replacements = align_by_values(sent, reply.text, values)
    if replacements is None:
        raise RecallError(f"{link.server} returned text that does not restore to what was sent.")
    if any(is_local(r.token) and sent[r.start : r.end] != r.token for r in replacements):
        raise RecallError(f"{link.server} numbers tokens from a zero, as only local ones may be.")
    unplaced = [one.token for one in reply.findings or () if one.token not in tokens]
    # It goes into the index, and may name an LLM server by a URL with a password.
    recall = re.sub(r"(?<=//)\S*@|\?\S*", "", str(stats.get("recall") or "")[:200])
    return Result(replacements, unplaced, [], recall)


def _decoded(link: Link, reply: Reply, type: type[T]) -> T:
    if reply.status == 502:
        raise RecallError(f"{link.server} did not examine the text ({reply.refusal}).")
    if reply.status != 200:
        raise ItemError(f"the PII service refused it ({reply.refusal})")
    try:
        return msgspec.json.decode(reply.body, type=type)
    except (ValueError, RecursionError):
        raise RecallError(f"{link.server} sent a reply that is not the JSON expected.") from None
