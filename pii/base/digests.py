"""Short, stable names for settings and results, to tell when they have changed."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from pii.base.paths import ROOT

_SOURCE_SUFFIXES = frozenset({".py", ".toml", ".txt", ".ttf"})


def fingerprint(*parts: object) -> str:
    encoded = msgspec.msgpack.encode(parts, order="deterministic")
    return hashlib.sha256(encoded).hexdigest()[:32]


@cache
def source_digest(*places: str) -> str:
    """A digest of the program's own code and data in these files or folders.

    The frozen build ships the sources of `pii` for this. Line endings do not count, so that a job
    which is handed from Windows to another system stays up to date.
    """
    digest = hashlib.sha256()
    for place in places:
        for file in _sources(place):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()[:32]


def _sources(place: str) -> list[Path]:
    path = ROOT / place
    found = [path] if path.is_file() else path.rglob("[!.]*")
    if files := [file for file in found if file.suffix in _SOURCE_SUFFIXES]:
        return sorted(files, key=Path.as_posix)
    raise FileNotFoundError(f"This installation of Hushmark lacks {place}.")
