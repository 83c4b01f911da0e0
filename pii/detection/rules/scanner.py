"""One Hyperscan pass over the text, for the triggers and cues of all rules at once."""

import hashlib
import platform
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import hyperscan

from pii.base.files import write_atomically
from pii.base.paths import cache_dir
from pii.detection.rules.catalog import Link, expand, phrases, rules, source_digest
from pii.detection.rules.cues import is_unspaced, spellings
from pii.detection.rules.folding import fold

# A hit is one integer, so that hits sort quickly. From the top: the offset at which it ends, the
# length of the cue (0 for a trigger), the bytes that it took in after the cue, and the rule.
RULE_MASK = 0x3FF
_OVERRUN_SHIFT = 10
LENGTH_SHIFT = 12
LENGTH_MASK = 0x7F
END_SHIFT = 19
_ID_MASK = (1 << END_SHIFT) - 1

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_FOREIGN_LETTER = re.compile(r"[^\0-\x7f]")
_SHORT_CUE = 5
# Each hit costs a call into Python, so cues that are everyday words come with the first one or
# two bytes of what has to follow them.
_TAILS = {
    Link.NUMBERED: (r"[#Nn\xe2]", r"[ ._(-][ #NnRr(\xe2\xd0]"),
    Link.SETTING: (r"[\\:=>*\]_\t\d]", r"""(?:[' ][ =:(\],]|"[^).])"""),
}
_KEPT_DATABASES = 8
_DIGEST_BYTES = 32

_loading = threading.Lock()
_thread = threading.local()


def scan(text: str) -> list[int]:
    """The hits in a text that starts and ends with a line break, in order."""
    with _loading:
        database = _database()
    if not hasattr(_thread, "scratch"):
        _thread.scratch = hyperscan.Scratch(database)
    hits: list[int] = []
    add = hits.append

    def record(id: int, start: int, end: int, flags: int, context: object) -> None:
        add((end - (id >> _OVERRUN_SHIFT & 3)) << END_SHIFT | id)

    data = text.encode()
    database.scan(data, match_event_handler=record, scratch=_thread.scratch)
    hits.sort()
    return hits if len(data) == len(text) else list(_in_characters(hits, data))


def _in_characters(hits: list[int], data: bytes) -> Iterator[int]:
    position = characters = 0
    for hit in hits:
        end = hit >> END_SHIFT
        passed = data[position:end]
        characters += len(
            passed if passed.isascii() else passed.translate(None, _CONTINUATION_BYTES)
        )
        position = end
        yield characters << END_SHIFT | hit & _ID_MASK


@cache
def _database() -> hyperscan.Database:
    # Compiling takes seconds. The cache only saves that time, so its failures are no errors.
    with suppress(OSError, hyperscan.error):
        if database := _load(_cache_file()):
            return database
    database = _compile()
    with suppress(OSError):
        _save(database, _cache_file())
    return database


def _cache_file() -> Path:
    # A database that needs features which this CPU lacks is refused on loading, and made again.
    library = hyperscan.__version__  # type: ignore[attr-defined]
    key = f"{source_digest()}-{library}-{platform.machine()}"
    return cache_dir() / "rules" / f"{key}.db"


def _load(path: Path) -> hyperscan.Database | None:
    stored = path.read_bytes()
    digest, data = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    if hashlib.sha256(data).digest() != digest:
        return None
    return hyperscan.loadb(data, hyperscan.HS_MODE_BLOCK)


def _save(database: hyperscan.Database, path: Path) -> None:
    data = hyperscan.dumpb(database)
    write_atomically(path, hashlib.sha256(data).digest() + data)
    by_age = sorted(path.parent.glob("*.db"), key=lambda file: file.stat().st_mtime)
    for old in by_age[:-_KEPT_DATABASES]:
        old.unlink()


def _compile() -> hyperscan.Database:
    expressions, ids = zip(*_expressions(), strict=True)
    database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    database.compile(expressions=[text.encode() for text in expressions], ids=list(ids))
    return database


def _expressions() -> Iterator[tuple[str, int]]:
    for index, rule in enumerate(rules()):
        for trigger in rule.triggers:
            yield _FOREIGN_LETTER.sub(_either_case, expand(trigger)), index
        for cue in sorted(
            {form for listed in phrases(rule.cues) for form in map(fold, spellings(listed))}
        ):
            for expression, overrun in _cue_expressions(cue, rule.link):
                yield expression, len(cue) << LENGTH_SHIFT | overrun << _OVERRUN_SHIFT | index


def _cue_expressions(cue: str, link: Link) -> Iterator[tuple[str, int]]:
    heads = [f"(?i:{_literal(cue)})"]
    is_short = len(cue) <= _SHORT_CUE and cue[-1].isalpha() and not is_unspaced(cue)
    if is_short:  # these occur inside many words
        heads = [f"[^A-Za-z]{heads[0]}", f"[A-Za-z]{_literal(cue.capitalize())}"]
    if link in _TAILS:
        tails = [(tail, length) for length, tail in enumerate(_TAILS[link], 1)]
    else:
        tails = [("[^a-z]", 1) if is_short else ("", 0)]
    return ((head + tail, overrun) for head in heads for tail, overrun in tails)


def _either_case(letter: re.Match[str]) -> str:
    """The scan is over bytes, where Hyperscan knows the case of ASCII letters only."""
    return "(?:" + "|".join(map(_literal, sorted({letter[0].lower(), letter[0].upper()}))) + ")"


def _literal(text: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in text.encode())
