"""Bytes to text, for every file that people save."""

import codecs

import chardet

from pii.base.errors import ItemError, NoTextError

MIXED_ENCODINGS = "it mixes two text encodings, so it cannot be read reliably; save it as UTF-8"
# Python reads these, but writes every byte order mark in the order of the machine.
_BIG_ENDIAN = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}


def _big_endian_with_mark(name: str) -> codecs.CodecInfo | None:
    family = name.replace("_", "-").removesuffix("-be-sig")
    if family not in _BIG_ENDIAN:
        return None
    either, big = codecs.lookup(family), codecs.lookup(f"{family}-be")
    return codecs.CodecInfo(
        lambda text, errors="strict": (big.encode(f"\ufeff{text}", errors)[0], len(text)),
        either.decode,
        incrementaldecoder=either.incrementaldecoder,
        name=name,
    )


codecs.register(_big_endian_with_mark)


def without_mark(encoding: str) -> str:
    """For the later pieces of a file: only the first starts with a byte order mark."""
    return f"{encoding}-le" if encoding in _BIG_ENDIAN else encoding.removesuffix("-sig")


def detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    if encoding is None:
        raise NoTextError("unsupported: not a format that Hushmark reads")
    encoding = encoding.lower()
    if encoding in _BIG_ENDIAN and data.startswith(_BIG_ENDIAN[encoding]):
        return f"{encoding}-be-sig"
    return "utf-8" if encoding == "ascii" else encoding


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
