"""A model's API stores data beside its text from which that text can be recovered.

Token ids and log probabilities decode to the text, and encrypted reasoning contains it. No detector
can read them, so they are emptied before anything is read. Each key stays, with a value of its
type. This works on the written text, so it also covers JSON that is inside a string, in a log, or
cut off.
"""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from pii.base.segments import Replacement, splice
from pii.formats.shared.document import Document

NOTE = "Token ids, log probabilities, encrypted reasoning and lists of bytes are emptied."

Stretch = tuple[int, int]

_SPACE = r"(?:\s|\\++[nrt])"
_KINDS = {
    "probabilities": r"\w{0,40}log_?prob\w{0,20}",
    "ids": r"\w{0,40}(?:token|input|output)_?ids",
    "encrypted": r"encrypted_?(?:content|index|reasoning)|redacted_?(?:content|data|thinking)"
    r"|(?:thought|thinking|reasoning)_?(?:signature|opaque)",
    # Other programs use these names too, so the value or its neighbours have to look the part.
    "signature": "signature",
    "data": "data|bytes",
    "tokens": r"\w{0,40}tokens|\w{0,40}labels|context|ids"
    r"|(?:prompt|completion|response|generated)(?:_?ids)?",
}
# The backslashes before a key's quote tell how deep in strings its JSON lies.
_MEMBER = re.compile(
    r'"(?=\w{3,70}+\\*+"\s*+:)(?:'
    + "|".join(f"(?P<{kind}>{names})" for kind, names in _KINDS.items())
    + rf')(?P<depth>\\*+)"\s*+:{_SPACE}*+',
    re.ASCII | re.IGNORECASE,
)
_OPAQUE = re.compile(r'\\*+"((?:[\w+/=-]|\\++(?:/|u00[23][bdfBDF])){16,}+)(?=\\*"|\r?\n|\Z)', re.A)
_REASONING = re.compile(r"thinking|[rR]easoning|signature_delta")
_REDACTED = re.compile(r"redacted_thinking|reasoning\.encrypted")
_NUMBERS = re.compile(rf"(?:\[{_SPACE}*+){{1,3}}+-?\d(?:[\d,\[\]-]|{_SPACE})*+")
_QUOTED_NUMBER = re.compile(rf'\[{_SPACE}*+\\*+"\d{{1,6}}\\*+"')
_PIECES = re.compile(
    rf'\[(?:{_SPACE}*+\\*+"[^"\n]{{0,30}}",){{0,8}}?'
    rf'{_SPACE}*+\\*+"(?:[ Ġ▁]|##|\\++u0120|\\++u2581)\w'
)
_MARK = re.compile(r'(?<!\\)\\*+"|[][{}]|\n')
_FEWEST_NUMBERS = 8
_NEARBY = 200


def parsed_without(text: str, parse: Callable[[str], Document]) -> Document:
    """The document of the emptied text, with a note if that differs."""
    rest = emptied(text)
    document = parse(rest)
    return document if len(rest) == len(text) else replace(document, notes=[NOTE])


def emptied(text: str) -> str:
    return splice(text, (Replacement(*span, "") for span in _contents(text)))


def _contents(text: str) -> Iterator[Stretch]:
    has_reasoning = "signature" in text and bool(_REASONING.search(text))
    position = 0
    while member := _MEMBER.search(text, position):
        position = member.end()
        if opaque := _OPAQUE.match(text, position):
            is_signed = member["signature"] and has_reasoning
            if member["encrypted"] or is_signed or (member["data"] and _is_redacted(opaque)):
                yield opaque.span(1)
        elif _spells_text(member):
            lists, position = _lists(text, position, len(member["depth"]))
            yield from lists


def _is_redacted(value: re.Match[str]) -> bool:
    text, (start, end) = value.string, value.span()
    before = text[max(0, start - _NEARBY) : start].rpartition("{")[2]
    return bool(_REDACTED.search(before + text[end : end + _NEARBY].partition("}")[0]))


def _spells_text(member: re.Match[str]) -> bool:
    text, start = member.string, member.end()
    if member["probabilities"]:
        return text.startswith(("[", "{"), start)
    if member["ids"] and _QUOTED_NUMBER.match(text, start):
        return True
    if not (written := _NUMBERS.match(text, start)):
        return bool(member["tokens"] and _PIECES.match(text, start))
    if member["ids"]:
        return True
    numbers = [int(number) for number in re.findall(r"\d{1,9}", written[0])]
    if len(numbers) < _FEWEST_NUMBERS or text.startswith(".", written.end()):
        return False
    if member["data"]:
        # As Node writes a file that it holds.
        is_named = "Buffer" in text[max(0, member.start() - 40) : start] or "bytes" in member[0]
        return is_named and max(numbers) < 256
    # A list of years or of records is in order, and one of classes has small numbers.
    is_in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    return bool(member["tokens"]) and not is_in_order and 256 <= max(numbers) < 300_000


def _lists(text: str, start: int, backslashes: int) -> tuple[list[Stretch], int]:
    """The insides of the outermost lists in the value at `start`, and where that value ends."""
    lists: list[Stretch] = []
    depth, opened, end = 0, None, len(text)
    in_string = False
    is_indented = text.startswith(("\n", "\r"), start + 1)
    for mark in _MARK.finditer(text, start):
        sign, length = mark[0][-1], len(mark[0])
        if sign == '"':
            if length % (backslashes + 1):  # the string that holds this JSON ends
                end = mark.end() - (length & -length)  # its quote has 0, 1, 3 or 7 backslashes
                break
            in_string ^= length % (2 * backslashes + 2) == backslashes + 1
        elif sign == "\n":
            if in_string or not (is_indented or text.startswith((" ", "\t"), mark.end())):
                end = mark.start()
                break
        elif not in_string and sign in "[{":
            if sign == "[" and opened is None:
                opened = mark.end(), depth
            depth += 1
        elif not in_string:
            depth -= 1
            if opened and opened[1] == depth:
                lists.append((opened[0], mark.start()))
                opened = None
            if not depth:
                return lists, mark.end()
    # It was cut off.
    return [*lists, (opened[0], end)] if opened else lists, end
