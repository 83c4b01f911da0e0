"""Files that text carries in base64 or hex. No detector reads them, so each goes whole."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pii.base.findings import Finding
from pii.base.segments import Segment
from pii.detection.rules.catalog import Offsets, regex
from pii.detection.rules.credentials import looks_random
from pii.detection.rules.encoded import text_in, text_in_base64
from pii.detection.rules.technical import is_labelled_digest

# The rules that find such a file. Each finds it again wherever it stands.
FILE_RULES = frozenset({"data-uri", "encoded-bytes", "encoded-file", "encoded-lines"})

_SHORTEST_LINE = 60
_DIGEST_WIDTHS = (64, 96, 128)
_SAMPLE = 400
_MOST_COLUMNS = 16
_RUN = re.compile(r"[A-Za-z0-9+/_-]+=*")
_LINE = re.compile(r"(?!\d+\Z)(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2})+")
_HEX = re.compile(r"(?:0?x)?((?:[0-9a-f]{2})+|(?:[0-9A-F]{2})+)[0-9A-Fa-f]?")
# Those whose first bytes are too regular to look random: ZIP, OLE, PDF, pictures and gzip.
_STARTS = (
    *("UEsDB", "0M8R4KGx", "JVBERi0", "iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "SUkqA", "TU0AK"),
    *("H4sI", "504b0304", "d0cf11e0", "255044462d", "89504e47", "ffd8ff", "1f8b08"),
)
_BLANK_PIXELS = r"A{8}[^\n]{0,8}/|/{8}[^\n]{0,8}A"
_WORDS = r"[^\W\d_]{2}[,.:;]?[ ,;\t\n][^\W\d_]{2}"


def encoded_file(text: str, start: int, end: int) -> Sequence[Offsets]:
    """Of some lines that may be base64 or hex, those that are."""
    lines = [run.span() for run in _RUN.finditer(text, start, end)]
    lines = lines[:1] + [line for line in lines[1:] if _is_full(line) or line[1] == end]
    if len(lines) > 1 and not _is_full(lines[-1]) and not _is_last_line(text[slice(*lines[-1])]):
        lines.pop()
    is_wrapped = sum(map(_is_full, lines)) > 1
    telling = next((line for line in lines if _is_encoded(text, *line, is_wrapped)), None)
    if telling is None:
        return ()
    # The lines before it may be too regular to tell by, as the blank part of a picture is.
    first = next(line for line in lines if line[1] - line[0] == telling[1] - telling[0])
    is_escaped = text.startswith("\\x", max(first[0] - 1, 0))  # as PostgreSQL writes bytes
    return ((first[0] - is_escaped, lines[-1][1]),)


def later_lines(segments: Sequence[Segment], findings: Sequence[Finding]) -> Iterator[Finding]:
    """Where each line of a file is a paragraph or a cell, the last is too short to tell by."""
    for found in findings:
        above = segments[found.segment]
        if found.detector != "encoded-file" or found.end - found.start != len(above.text):
            continue
        if not _is_full((found.start, found.end)) or found.end % 4 or above.text.endswith("="):
            continue
        later = range(found.segment + 1, min(found.segment + _MOST_COLUMNS, len(segments)))
        index = next((n for n in later if segments[n].hint == above.hint), None)
        line = "" if index is None or segments[index].fixed else segments[index].text
        if index and _LINE.fullmatch(line) and len(line) <= found.end and _is_last_line(line):
            yield replace(found, segment=index, start=0, end=len(line))


def _is_full(line: Offsets) -> bool:
    return line[1] - line[0] >= _SHORTEST_LINE


def _is_last_line(line: str) -> bool:
    """And not the word that follows, such as `EOF` or `Regards`."""
    return not regex(r"[A-Z]?[a-z]+|[A-Z]+|[_-]+").fullmatch(line)


def _is_encoded(text: str, start: int, end: int, is_wrapped: bool) -> bool:
    sample, length = text[start : min(end, start + _SAMPLE)], end - start
    if digits := _HEX.fullmatch(sample):
        return length >= _SHORTEST_LINE and _is_hex_file(digits[1].lower(), length, is_wrapped)
    if _reads_as_words(text_in_base64(sample)):
        return True
    if length < _SHORTEST_LINE or is_labelled_digest(text, start, end):
        return False
    if sample.startswith(_STARTS) or regex(_BLANK_PIXELS).search(sample):
        return True
    # A long path or name has the same characters, but is made of words.
    samples = (text[at : min(end, at + _SAMPLE)] for at in range(start, end, _SAMPLE))
    return any(_is_mixed(one) and looks_random(one) for one in samples)


def _is_mixed(sample: str) -> bool:
    """Unlike an id of hex digits with a prefix, or a path of such ids."""
    return 0.15 < sum(map(str.isupper, sample)) / len(sample) < 0.9


def _is_hex_file(digits: str, length: int, is_wrapped: bool) -> bool:
    if digits.startswith(_STARTS) or _reads_as_words(text_in(bytes.fromhex(digits))):
        return True
    is_no_digest = length > 2 * max(_DIGEST_WIDTHS) or (is_wrapped and length not in _DIGEST_WIDTHS)
    return is_no_digest and not digits.isdigit() and not digits.isalpha()


def _reads_as_words(plain: str | None) -> bool:
    # Its last character may be cut in two.
    return bool(plain and "\ufffd" not in plain[:-1] and regex(_WORDS).search(plain))
