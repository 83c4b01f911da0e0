"""What a source says about each item that it holds."""

from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from pii.base.findings import Hold
from pii.base.jobs import Status


class SourceItem(Struct, frozen=True):
    root: int
    path: str  # relative to the root, with `/`
    file: str = ""  # where its bytes are
    size: int = 0
    # The name of its content in the index and the store, where that is not the hash of `file`.
    sha256: str | None = None
    suffix: str | None = None  # chooses the format, where the path's own must not
    data: bytes | None = None  # its bytes, where no file holds them
    status: Status = Status.NOT_RUN  # `skipped` or `error` where there is nothing to read
    error: str = ""
    format: str = ""  # where the job chooses the format, and neither name nor content does
    identity: str = ""  # what decisions follow it by, where its path may shift
    holds: tuple[Hold, ...] = ()  # the source's own doubts, which follow from its bytes


class Source(Protocol):
    def entries(self) -> Iterator[SourceItem]:
        """Every item, in a stable order."""
