"""Which format reads a file. A format's module is imported when a file first needs it."""

import importlib
from pathlib import PurePosixPath
from types import ModuleType

from pii.base.errors import NoTextError
from pii.base.segments import Segment
from pii.formats.document import MAX_NESTING, Budget, Document, Edits, Format, LimitError, PageView

TEXT = "text"
# A format's name is its module's, below this package. Any other file is tried as text.
SUFFIXES: dict[str, tuple[str, ...]] = {
    "json_text": (".json", ".jsonl", ".ndjson"),
    "image": (".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".gif", ".bmp", ".webp"),
}
# Formats whose copy is the original text with tokens spliced in. The store holds that same text,
# and their `write` needs no original bytes.
SPLICED = frozenset({TEXT, "json_text"})

_BY_SUFFIX = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}


def format_name(name: str, head: bytes) -> str:
    """The format of a file, from its name and its first 4 KiB."""
    return _BY_SUFFIX.get(PurePosixPath(name).suffix.lower(), TEXT)


def read(data: bytes, name: str, budget: Budget | None = None) -> Document:
    """Read a file, or one that is nested in another."""
    budget = budget or Budget()
    if not data:
        raise NoTextError("empty")
    if budget.depth >= MAX_NESTING:
        raise LimitError(f"files are nested more than {MAX_NESTING} deep")
    budget.depth += 1
    try:
        return _format(format_name(name, data[:4096])).read(data, name, budget)
    finally:
        budget.depth -= 1


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    return _format(document.format).write(data, document, edits)


def read_back(copy: bytes, name: str, document: Document) -> list[Segment]:
    """All the text in a written copy."""
    if own := getattr(_module(document.format), "read_back", None):
        return list(own(copy, document))
    return read(copy, name + document.suffix).segments


def show_page(data: bytes, document: Document, edits: Edits, page: int) -> PageView:
    view: PageView = _module(document.format).show_page(data, document, edits, page)
    return view


def _format(name: str) -> Format:
    return _module(name)


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{name}")
