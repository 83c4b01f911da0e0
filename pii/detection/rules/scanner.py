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
from pii.detection.rules.catalog import expand, phrases, rules, source_digest
from pii.detection.rules.cues import is_unspaced, spellings

# A hit is one integer, so that hits sort quickly. From the top: the offset at which it ends, the
# length of the cue (0 for a trigger), whether it took in the byte after the cue, and the rule.
RULE_MASK = 0x3FF
_OVERRUN = 0x400
LENGTH_SHIFT = 11
LENGTH_MASK = 0x7F
END_SHIFT = 18
_ID_MASK = (1 << END_SHIFT) - 1

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_FOREIGN_LETTER = re.compile(r"[^\0-\x7f]")
_SHORT_CUE = 5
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
        add((end - 1 if id & _OVERRUN else end) << END_SHIFT | id)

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
    key = f"{source_digest()}-{hyperscan.__version__}-{platform.machine()}"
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
    expressions, ids, flags = zip(*_expressions(), strict=True)
    database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    database.compile(expressions=list(expressions), ids=list(ids), flags=list(flags))
    return database


def _expressions() -> Iterator[tuple[bytes, int, int]]:
    for index, rule in enumerate(rules()):
        for trigger in rule.triggers:
            yield _FOREIGN_LETTER.sub(_either_case, expand(trigger)).encode(), index, 0
        for cue in sorted({form for cue in phrases(rule.cues) for form in spellings(cue)}):
            expression, id = _literal(cue), len(cue) << LENGTH_SHIFT | index
            if len(cue) <= _SHORT_CUE and not is_unspaced(cue):
                # Short cues occur inside many words, and each hit costs a call into Python.
                expression, id = expression + "[^a-z]", id | _OVERRUN
            yield expression.encode(), id, hyperscan.HS_FLAG_CASELESS


def _either_case(letter: re.Match[str]) -> str:
    """The scan is over bytes, where Hyperscan knows the case of ASCII letters only."""
    return "(?:" + "|".join(map(_literal, sorted({letter[0].lower(), letter[0].upper()}))) + ")"


def _literal(text: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in text.encode())
