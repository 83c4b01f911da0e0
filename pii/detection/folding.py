"""Text without letter case, accents and separators, so that spellings of a term compare equal."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

SEPARATORS = frozenset("_.,'’‘`´-‐‑‒–—− \t\r\n\u00a0\u2007\u2009\u202f\u3000・")
# Letters that Unicode does not take apart, and that people still type plain.
_PLAIN = dict(zip("øłđıßς", "oldisσ", strict=True))
# The scripts with letter case or accents, general punctuation, and the full-width forms.
_FOLDED = (range(0x700), range(0x10A0, 0x1100), range(0x1E00, 0x2070), range(0xFE00, 0xFF60))
_DROPPED = 0xFFFFFFFF


def fold(text: str) -> str:
    return fold_with_places(text)[0]


def fold_with_places(text: str) -> tuple[str, NDArray[np.bool_]]:
    """The folded text, and which characters of the original are still in it."""
    codes = _table().take(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32))
    kept = codes != _DROPPED
    return codes[kept].tobytes().decode("utf-32-le"), kept


@cache
def _table() -> NDArray[np.uint32]:
    table = np.arange(0x110000, dtype=np.uint32)
    for block in _FOLDED:
        table[block.start : block.stop] = [_fold_character(chr(code)) for code in block]
    table[[ord(separator) for separator in SEPARATORS]] = _DROPPED
    return table


def _fold_character(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Cf", "Zs"):
        return _DROPPED
    base = unicodedata.normalize("NFKD", character)[0].lower()[0]
    return _DROPPED if base in SEPARATORS else ord(_PLAIN.get(base, base))
