"""Known kinds of files that are not read. They are skipped by name, and never tried as text."""

from pii.base.errors import NoTextError
from pii.formats.shared.document import Budget, Document, Edits, Format
from pii.formats.shared.sniffing import HEAD_BYTES, unsupported_kind


def read(data: bytes, name: str, budget: Budget) -> Document:
    raise NoTextError(f"unsupported: {unsupported_kind(data[:HEAD_BYTES])}")


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    raise AssertionError("`read` gives no document, so there is none to write")


FORMAT = Format(read, write)
