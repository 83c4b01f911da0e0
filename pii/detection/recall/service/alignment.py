"""Finding what the service replaced, since it gives no offsets."""

from collections.abc import Mapping

from pii.base.segments import Replacement, splice
from pii.base.tokens import TOKEN


def align(sent: str, returned: str) -> list[Replacement] | None:
    """The replacements that turn `sent` into `returned`, if the text leaves only one way."""
    tokens, kept = _split(returned)
    if not tokens:
        return [] if sent == returned else None
    earliest = _earliest(sent, kept)
    backwards = _earliest(sent[::-1], [part[::-1] for part in reversed(kept)])
    if earliest is None or backwards is None:
        return None
    if earliest != [(len(sent) - end, len(sent) - start) for start, end in reversed(backwards)]:
        return None
    values = {token: sent[start:end] for token, (start, end) in zip(tokens, earliest, strict=True)}
    return align_by_values(sent, returned, values)


def align_by_values(
    sent: str, returned: str, values: Mapping[str, str]
) -> list[Replacement] | None:
    """None unless the values, put back, give exactly what was sent."""
    tokens, kept = _split(returned)
    replacements, position = [], 0
    for token, before in zip(tokens, kept, strict=False):
        start = position + len(before)
        value = values.get(token, token)
        if not sent.startswith(value, start):
            # Token-shaped text of a kind that the service does not know is left as it was.
            value = token
        if not (value and sent.startswith(value, start)):
            return None
        position = start + len(value)
        replacements.append(Replacement(start, position, token))
    return replacements if splice(sent, replacements) == returned else None


def _split(returned: str) -> tuple[list[str], list[str]]:
    """The tokens, and the text around them."""
    tokens, kept, position = [], [], 0
    for token in TOKEN.finditer(returned):
        tokens.append(token[0])
        kept.append(returned[position : token.start()])
        position = token.end()
    return tokens, [*kept, returned[position:]]


def _earliest(sent: str, kept: list[str]) -> list[tuple[int, int]] | None:
    """The gaps between the kept parts, each of them as short as it can be."""
    first, *inner, last = kept
    if not (sent.startswith(first) and sent.endswith(last)):
        return None
    gaps, position, stop = [], len(first), len(sent) - len(last)
    for part in inner:
        found = sent.find(part, position + 1, stop)
        if found < 0:
            return None
        gaps.append((position, found))
        position = found + len(part)
    return [*gaps, (position, stop)] if position < stop else None
