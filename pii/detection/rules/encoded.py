"""Text inside base64 and escapes: decoded for the rules, with the way back to where it stands."""

import binascii
import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from pii.base.controls import without_controls
from pii.base.findings import Finding

# These two rules find no values: they point at text that has to be decoded and read again.
BASE64 = "base64"
ESCAPES = "escapes"
WRAPPERS = (BASE64, ESCAPES)

_ESCAPE = re.compile(
    r"""%[0-7][0-9A-Fa-f] | %[CDcd][0-9A-Fa-f]%[89ABab][0-9A-Fa-f]
      | %[Ee][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){2} | %[Ff][0-4](?:%[89ABab][0-9A-Fa-f]){3}
      | \\{1,8}(?:u[0-9A-Fa-f]{4}|x[0-7][0-9A-Fa-f]|/)
      | &(?:\#[0-9]{2,6}|\#[xX][0-9A-Fa-f]{2,5}|[A-Za-z]{2,8});
      | [\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]""",
    re.VERBOSE,
)
_LONGEST_ESCAPE = 24
_URL_SAFE = str.maketrans("-_", "+/")
_UNPRINTABLE = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f\ufffd]")


class Decoded(Struct, frozen=True):
    text: str
    segment: int
    start: int
    end: int
    # Pairs of offsets, here and in the segment, at both ends of each escape. None for base64,
    # where a character has no place of its own.
    here: list[int] | None = None
    there: list[int] = []

    def locate(self, finding: Finding) -> Finding:
        start, end = self.start, self.end
        if self.here is not None:
            start = self._place(self.here, finding.start)
            last = bisect_right(self.here, finding.end - 1) - 1
            is_escape = last % 2 == 1
            end = self.there[last + 1] if is_escape else self._place(self.here, finding.end - 1) + 1
        return Finding(self.segment, start, end, finding.type, finding.detector)

    def _place(self, here: list[int], offset: int) -> int:
        index = bisect_right(here, offset) - 1
        return self.there[index] + (0 if index % 2 else offset - here[index])


def decode(texts: list[str], wrappers: list[Finding]) -> list[Decoded]:
    return list(_decode(texts, wrappers))


def _decode(texts: list[str], wrappers: list[Finding]) -> Iterator[Decoded]:
    done = (-1, 0)
    for wrapper in wrappers:
        text = texts[wrapper.segment]
        if wrapper.detector == BASE64:
            if plain := text_in_base64(text[wrapper.start : wrapper.end]):
                yield Decoded(plain, wrapper.segment, wrapper.start, wrapper.end)
        elif (wrapper.segment, wrapper.start) >= done:
            # The whole line, since a cue may stand well before the escape.
            start, end = text.rfind("\n", 0, wrapper.start) + 1, text.find("\n", wrapper.end)
            done = wrapper.segment, len(text) if end < 0 else end
            yield _unescaped(text, wrapper.segment, start, done[1])


def text_in_base64(written: str) -> str | None:
    letters = re.sub(r"\\+[nr]|[\s=]", "", written).translate(_URL_SAFE)
    if len(letters) % 4 == 1:  # cut short
        letters = letters[:-1]
    try:
        data = binascii.a2b_base64(letters + "==")
    except ValueError:
        return None
    return text_in(data)


def text_in(data: bytes) -> str | None:
    # PowerShell encodes its commands as UTF-16.
    is_wide = data[3:10:2] == bytes(4)
    plain = without_controls(data.decode("utf-16-le" if is_wide else "utf-8", "replace"))
    return plain if len(_UNPRINTABLE.findall(plain)) * 10 <= len(plain) else None


def _unescaped(text: str, segment: int, start: int, end: int) -> Decoded:
    parts: list[str] = []
    here, there = [0], [start]
    for escape in _ESCAPE.finditer(text, start, end):
        plain = _meaning(escape[0])
        parts += text[there[-1] : escape.start()], plain
        position = here[-1] + escape.start() - there[-1]
        here += position, position + len(plain)
        there += escape.span()
    parts.append(text[there[-1] : end])
    return Decoded("".join(parts), segment, start, end, here, there)


def _meaning(escape: str) -> str:
    match escape[0]:
        case "%":
            return bytes.fromhex(escape.replace("%", "")).decode(errors="replace")
        case "&":
            return html.unescape(escape)
        case "\\" if escape[-1] == "/":
            return "/"
        case "\\":
            code = int(escape.lstrip("\\")[1:], 16)
            return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)
    return ""


def without_split_escapes(
    texts: list[str], findings: list[Finding], wrappers: list[Finding]
) -> list[Finding]:
    """`%40example.com` holds no host "40example.com". The decoded text has the right one."""
    escaped = {wrapper.segment for wrapper in wrappers if wrapper.detector == ESCAPES}
    return [
        finding
        for finding in findings
        if finding.segment not in escaped or not _splits(texts[finding.segment], finding.start)
    ]


def _splits(text: str, position: int) -> bool:
    if position == 0 or text[position - 1] not in "%\\&#;":
        return False
    near = _ESCAPE.finditer(text, max(position - _LONGEST_ESCAPE, 0), position + _LONGEST_ESCAPE)
    return any(escape.start() < position < escape.end() for escape in near)
