"""Archives and office packages both read and write their ZIP container through this module."""

import io
import zipfile
from collections.abc import Mapping

from pii.base.errors import ItemError
from pii.formats.shared.document import Budget, LimitError

MAX_MEMBERS = 100_000
LOCKED = "it is protected by a password"


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise ItemError("it is damaged: its ZIP container cannot be opened") from None


def members(archive: zipfile.ZipFile, budget: Budget) -> list[zipfile.ZipInfo]:
    """The files in it. They are charged to the budget first, so a bomb is refused at once."""
    files = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    if len(files) > MAX_MEMBERS:
        raise LimitError(f"it holds more than {MAX_MEMBERS:,} files")
    budget.unpack(sum(member.file_size for member in files))
    return files


def is_locked(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & 1)


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if is_locked(member):
        raise ItemError(LOCKED)
    try:
        with archive.open(member) as stream:
            # With a size, a member that lies about its own is not inflated past it.
            return stream.read(member.file_size + 1)
    except NotImplementedError:
        raise ItemError("it is packed by a method that Hushmark does not read") from None
    except Exception:  # Each decompressor has errors of its own.
        raise ItemError("it is damaged: it cannot be unpacked") from None


def pack(files: Mapping[str, bytes]) -> bytes:
    """The same bytes for the same files, on any system and at any time."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = 3, 0o100644 << 16
            # OpenDocument and EPUB want this one readable without unpacking.
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(member, data, method)
    return packed.getvalue()
