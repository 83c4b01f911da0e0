"""Bytes to text, for every file that people save."""

import chardet

from pii.base.errors import ItemError, NoTextError

MIXED_ENCODINGS = "it mixes two text encodings, so it cannot be read reliably; save it as UTF-8"


def detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    if encoding is None:
        raise NoTextError("unsupported: not a format that Hushmark reads")
    return "utf-8" if encoding == "ascii" else encoding.lower()


def decode(data: bytes) -> tuple[str, str]:
    """The text, without a byte order mark, and the encoding that writes it back."""
    encoding = detect_encoding(data)
    if not encoding.startswith("utf") and _mostly_utf8(data):
        raise ItemError(MIXED_ENCODINGS)
    return data.decode(encoding, errors="replace"), encoding


def _mostly_utf8(data: bytes) -> bool:
    # One stray byte makes UTF-8 look like a legacy encoding. Read as that, every accented name
    # would be garbled, and would pass unnoticed.
    text = data.decode("utf-8", errors="replace")
    stray = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", errors="ignore")) - stray > 2 * stray
