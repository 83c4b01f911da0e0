"""Telling the names in code (identifiers, files, libraries, tools) from those of people."""

import re
from functools import cached_property, lru_cache
from itertools import chain, islice

from pii.base.findings import PiiType
from pii.base.segments import Role, Segment
from pii.detection.examiner import Block
from pii.detection.recall.reader import Span
from pii.detection.recall.words import (
    LEGAL_FORM,
    WORD,
    is_informal,
    is_ordinary,
    is_proper,
    is_technical,
    word_list,
    word_set,
)

_REACH = 200  # characters of a long line that are looked at, on either side
_WEAK = 0.3
_SURE = 0.8
_CERTAIN = 0.95
_SAMPLE = 2_000  # lines that show whether a block is technical

_STATEMENTS = (
    r"(?:\$|>>>|PS>) \w",
    r"@\w+[.(]|#include\b",
    r"(?:import|package|using) [\w.]+(?:;|$| as )|from [\w.]+ import ",
    r"(?:def|fn|func|function) \w+ ?[(<]",
    r"(?:class|struct|interface|enum) \w+ ?(?:[(:{<]|extends|implements)",
    r"(?:except|raise|throw|return) \w+(?:[.(:]\S*)?(?: as \w+:)?$",
    r"(?:if|elif|else|for|while|with|try)\b[^.]*[:{]$",
    r"[\w.\[\]]+ [-+|:]?= \S",
    r"[a-z]\w* +\*?\w+;\s*(?:$|/[*/])",
    r"(?:SELECT|INSERT|UPDATE|CREATE|DELETE) .*\b(?:FROM|INTO|SET|TABLE)\b",
)
# After an editor's line number or the sign of a diff.
_STATEMENT = re.compile(r"\s*(?:\d+[:\t→|]\s*)?(?:[-+]\s*)?(?:" + "|".join(_STATEMENTS) + ")")
_SIGNS = re.compile(r"\w[(\[]\S|\w_\w|[a-z]\.[a-z_]{2}|[{}=|\\]|::|->| --?[a-z]|\w/\w+/|;$")
_PLAIN = re.compile(r"(?<!\S)[(\"“'‘]?[^\W\d_]+(?:['’-][^\W\d_]+)*[\"”'’),.:;!?]{0,3}(?!\S)")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|\*|--|<!--)\s")
_GLUED_BEFORE = re.compile(r"(?:\w[._/\\]|::|->|[$_`/\\]|\s--?)$")
_GLUED_AFTER = re.compile(r"[_`/\\]|[(\[<=]\S|\.[a-z_]|::|\d")
_FIELD = re.compile(r"(?:\w=|\w: |[,;|\t] ?)$")
_ALTERNATIVES = re.compile(r"\(?[^\W_]+(?:/[^\W_]+){1,2}[).,;:!?]*")
_NAME_IN_FILE_NAME = re.compile(r"[A-ZÀ-Þ][^\W\d_A-Z]+[_.][A-ZÀ-Þ][^\W\d_A-Z]+")
_LICENCE = re.compile(r"(?:MIT|BSD|ISC|Apache|Mozilla Public)(?: Licen[cs]e)?")
_NAME_WORD = re.compile(r"[^\W_]+")
_NAME_BEFORE = re.compile(r"(?<!\w)(?:[^\W_]+[ -]){0,3}\Z")
_NAME_AFTER = re.compile(r"(?:[ -][^\W_]+){0,3}")
_SHORTEST_PHRASE = 9  # letters; fewer can be a tool's name by chance, as "Sam" and "ba" are
_LINE = re.compile(r"\S[^\n]{0,200}")
_CLASS_ENDINGS = word_set(
    "Error Exception Warning Handler Factory Field Type Schema Client Config Controller Request "
    "Response Builder Parser Test Case Event Id Data List Map Array String"
)
_HUMPS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_DEFINED = re.compile(
    r"^\W{0,12}(?:\d+\W+)?(?:import (\w+)|from (\w+)[\w.]* import\b|class (\w+) ?[(:{])"
    r"|\b(?:pip3?|npm|apt|apt-get|gem|brew|cargo) install (?:-\S+ )*(\w+)|\brequire\(['\"](\w+)"
    r"|\b[a-z_]{1,30}\.([A-Z][a-z]{3,30}[A-Z]\w+)\b(?!@)|\b([A-Z][a-z]{3,30}[A-Z]\w+)\(",
    re.MULTILINE,
)


@lru_cache(maxsize=1024)
def is_code(line: str) -> bool:
    """Whether a line is source code, a command or a program's output, rather than prose."""
    if _STATEMENT.match(line):
        return True
    return bool(_SIGNS.search(line)) and len(_PLAIN.findall(line)) < 0.6 * len(line.split())


class Code:
    """What one block's code says about the words in it."""

    def __init__(self, block: Block) -> None:
        self._block = block

    def owns(self, segment: Segment, span: Span) -> bool:
        """Whether what the model took for a name is a word of code, or the name of a tool."""
        text = segment.text
        value = text[span.start : span.end].strip("`'\"")
        words = WORD.findall(value)
        before = text[max(0, span.start - _REACH) : span.start].rpartition("\n")[2]
        after = text[span.end : span.end + _REACH].partition("\n")[0]
        if _is_licence(before, value, after) or _is_among_tools(before, value, after):
            return True
        if _is_in_tool_name(before, value, after):
            return True
        if not words or _is_person(value, words, span, after):
            return False
        if self._is_tool(value, words) or self._is_jargon(value, words, span):
            return True
        if _is_glued(before, value, after):
            return after.startswith("(") or not _is_name_in_path(before, words, after, span)
        if not is_code(before + value + after):
            return False
        if all(map(_is_plain, words)):
            return len(words) == 1 or not value.istitle() or not _is_free_text(before)
        return not (_is_free_text(before) or " " in value or _is_sure_name(words, span))

    def _is_tool(self, value: str, words: list[str]) -> bool:
        if is_technical(re.sub("[ &-]", "", value)) or _is_identifier(value):
            return True
        if self._is_product(value, words):
            return True
        tools = [word for word in words if is_technical(word) or word.lower() in self._defined]
        if len(tools) == len(words):
            return True
        # "Docker Compose" is a tool; "Swift Freight" and "Nginx Inc" are firms.
        coined = any(not is_ordinary(word) and not is_proper(word) for word in tools)
        rest = [word for word in words if word not in tools]
        return coined and all(map(is_ordinary, rest)) and not re.search(f"{LEGAL_FORM}$", value)

    def _is_product(self, value: str, words: list[str]) -> bool:
        """Cisco ASA is a thing that one runs. Cisco alone may be an employer or a client."""
        for length in (1, 2):
            maker, rest = "".join(words[:length]).lower(), words[length:]
            if rest and maker in word_list("makers") and not re.search(f"{LEGAL_FORM}$", value):
                named = all(is_technical(w) or (w.isupper() and len(w) > 2) for w in rest)
                return named and self._is_technical
        return False

    def _is_jargon(self, value: str, words: list[str], span: Span) -> bool:
        """Technical writing is full of odd words and capitals, so a name takes more to believe."""
        humps = _HUMPS.findall(value)
        if len(words) == 1 and len(humps) > 1 and all(map(_is_plain, humps)):
            return self._is_technical
        if span.score < _WEAK and any(name.startswith(value.lower()) for name in self._defined):
            return self._is_technical
        if len(words) == 1 and (value.islower() or value.isupper()):
            doubtful = _is_plain(value) or not is_proper(value)
            return doubtful and span.score < _SURE and self._is_technical
        if span.type is PiiType.PERSON and len(words) > 1 and all(map(is_proper, words)):
            return False
        if len(words) > 1 and re.search(f"{LEGAL_FORM}$", value):
            return False
        return all(map(_is_plain, words)) and span.score < _CERTAIN and self._is_technical

    @cached_property
    def _is_technical(self) -> bool:
        """Whether code, or talk of tools, is a real part of the block."""
        texts = (segment.text for segment in self._block if segment.role is Role.TEXT)
        lines = [
            line[0] for line in islice(chain.from_iterable(map(_LINE.finditer, texts)), _SAMPLE)
        ]
        code = sum(" " in line and is_code(line) for line in lines)
        if code >= 5 and code * 10 >= len(lines):
            return True
        words = [word.lower() for line in lines for word in WORD.findall(line)]
        tools = {word for word in words if is_technical(word) and not is_ordinary(word)}
        return len(tools) >= 4 and sum(word in tools for word in words) * 30 >= len(words)

    @cached_property
    def _defined(self) -> frozenset[str]:
        """The libraries that the block imports or installs, and the classes that it uses."""
        return frozenset(
            match[match.lastindex or 0].lower()
            for segment in self._block
            for match in _DEFINED.finditer(segment.text)
        )


def _is_licence(before: str, value: str, after: str) -> bool:
    return (
        bool(_LICENCE.fullmatch(value)) and "licen" in (before[-20:] + value + after[:20]).lower()
    )


def _is_in_tool_name(before: str, value: str, after: str) -> bool:
    """Whether it is a name of several words, or a part of one: the John of John the Ripper."""
    near, far = _NAME_BEFORE.search(before[-60:]), _NAME_AFTER.match(after)
    left, right = (_NAME_WORD.findall(side[0]) if side else [] for side in (near, far))
    own = _NAME_WORD.findall(value)
    phrases = (
        [*left[first:], *own, *right[:last]]
        for first in range(len(left) + 1)
        for last in range(len(right) + 1)
    )
    joined = ("".join(phrase) for phrase in phrases if len(phrase) > 1)
    return any(len(name) >= _SHORTEST_PHRASE and is_technical(name) for name in joined)


def _is_among_tools(before: str, value: str, after: str) -> bool:
    """Jenkins is no person in "Tomcat and Jenkins behind Nginx"."""
    if not is_technical(value):
        return False
    words = WORD.findall(f"{before} {after}")
    tools = {w for w in words if w.istitle() and is_technical(w)}
    paired = any(before.endswith(f"{t} and ") or after.startswith(f" and {t}") for t in tools)
    return paired and len(tools) >= 2 and not all(is_ordinary(t) or is_proper(t) for t in tools)


def _is_person(value: str, words: list[str], span: Span, after: str) -> bool:
    """A full name, or a known one, is hidden even in code. Jenkins and Ruby are people too."""
    if span.type is not PiiType.PERSON or span.score < _SURE:
        return False
    if " " in value:
        return not is_technical(value.replace(" ", ""))
    known = value.istitle() and all(map(is_proper, words)) and not after.startswith("(")
    return known and (span.score >= _CERTAIN or not is_ordinary(value))


def _is_glued(before: str, value: str, after: str) -> bool:
    """Whether it is a part of an identifier or a path. "Ines/Tom" is neither."""
    if " " in value:
        return False
    run = re.split(r"\s", before)[-1] + value + re.split(r"\s", after)[0]
    glued = _GLUED_BEFORE.search(before) or _GLUED_AFTER.match(after) or "_" in value
    return bool(glued) and not _ALTERNATIVES.fullmatch(run)


def _is_name_in_path(before: str, words: list[str], after: str, span: Span) -> bool:
    if _is_sure_name(words, span):
        return True
    around = before[-20:] + "_".join(words) + after[:20]
    pairs = [WORD.findall(pair) for pair in _NAME_IN_FILE_NAME.findall(around)]
    return any(words[0] in pair and not all(map(_is_plain, pair)) for pair in pairs)


def _is_sure_name(words: list[str], span: Span) -> bool:
    named = [word for word in words if not _is_plain(word) and word.istitle()]
    known = any(map(is_proper, named))
    return bool(named) and span.score >= _SURE and (known or span.type is PiiType.PERSON)


def _is_plain(word: str) -> bool:
    return len(word) < 3 or is_ordinary(word) or is_technical(word) or is_informal(word)


def _is_identifier(value: str) -> bool:
    """Such as ValueError or getName; not InesVogt, nor a firm called BlueRiver."""
    humps = _HUMPS.findall(value)
    if not value.isalnum() or len(humps) < 2 or not all(map(_is_plain, humps)):
        return False
    return (len(humps[0]) > 2 and humps[0].islower()) or humps[-1] in _CLASS_ENDINGS


def _is_free_text(before: str) -> bool:
    """Whether what follows is in a comment or a string, or is a field's value."""
    quoted = before.count('"') % 2 or before.count("'") % 2
    return bool(quoted or _COMMENT.search(before) or _FIELD.search(before))
