"""The bastion's extract index, and the store of plain text that it describes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from pii.base.decoding import decode
from pii.base.errors import InputError, ItemError
from pii.base.jobs import Status
from pii.base.policy import name_the_key
from pii.sources.entry import SourceItem

INDEX = "extract.jsonl"


class _Record(msgspec.Struct, frozen=True):
    root: Annotated[int, msgspec.Meta(ge=0)]
    path: str
    status: Literal["ok", "empty", "unsupported", "error", "skipped"]
    # It becomes a file name, so nothing but a hash will do.
    sha256: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")] | None = None


@dataclass(frozen=True)
class ExtractStore:
    folder: Path

    def entries(self) -> Iterator[SourceItem]:
        records = {(record.root, record.path): record for record in self._records()}
        return (self._entry(records[key]) for key in sorted(records))

    def _records(self) -> Iterator[_Record]:
        index = self.folder / INDEX
        try:
            text, _ = decode(index.read_bytes())
        except (OSError, ItemError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"The extract index {index} cannot be read: {cause}.") from None
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            try:
                yield msgspec.json.decode(line, type=_Record)
            except msgspec.DecodeError as error:
                is_json = isinstance(error, msgspec.ValidationError)
                cause = name_the_key(error) if is_json else "it is not JSON"
                raise InputError(f"Line {number} of {index} is invalid: {cause}") from None

    def _entry(self, record: _Record) -> SourceItem:
        entry = SourceItem(record.root, record.path, sha256=record.sha256)
        if record.status != "ok":
            # The extractor's own message may quote the file, so only its status is repeated.
            return _with(entry, status=Status.SKIPPED, error=f"extract: {record.status}")
        if record.sha256 is None:
            return _with(entry, status=Status.ERROR, error="the extract index gives it no sha256")
        file = self.folder / "extract" / record.sha256[:2] / f"{record.sha256}.txt"
        if not file.is_file():
            return _with(entry, status=Status.ERROR, error="its text is not in the extract store")
        return _with(entry, file=str(file), size=file.stat().st_size, suffix=".text")


_with = msgspec.structs.replace
