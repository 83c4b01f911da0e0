"""Bytes to text, for every file that people save."""

import chardet

from pii.base.errors import NoTextError


def detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    if encoding is None:
        raise NoTextError("unsupported: not a format that Hushmark reads")
    return encoding


def decode(data: bytes) -> tuple[str, str]:
    """The text, without a byte order mark, and the encoding that writes it back."""
    encoding = detect_encoding(data)
    return data.decode(encoding, errors="replace"), encoding
