"""ZIP archives: each member by its own format. Office packages are passed on to theirs."""

import re
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

from pii.base.errors import ItemError
from pii.formats.shared import registry, zips
from pii.formats.shared.document import Budget, Document
from pii.formats.shared.names import file_name
from pii.formats.shared.sniffing import suffix_of
from pii.formats.shared.walk import Walk, Walked

_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.DS_Store$|Thumbs\.db$|~\$[^/]*$)")
_UTF8_NAME = 0x800


def read(data: bytes, name: str, budget: Budget) -> Document:
    with zips.open_zip(data) as archive:
        names = set(archive.namelist())
    if "[Content_Types].xml" in names:
        return registry.by_name("office.ooxml").read(data, name, budget)
    if {"META-INF/manifest.xml", "mimetype"} <= names or suffix_of(name) in registry.OPENDOCUMENT:
        return registry.by_name("office.odf").read(data, name, budget)
    if suffix_of(name) in registry.OFFICE_OPEN_XML:
        raise ItemError("it is damaged: its list of parts is missing")
    return _WALKED.read(data, name, budget)


def _traverse(data: bytes, walk: Walk) -> bytes:
    files: dict[str, bytes] = {}
    taken: set[str] = set()
    with zips.open_zip(data) as archive:
        members = zips.members(archive, walk.budget)
        if members and all(map(zips.is_locked, members)):
            raise ItemError(zips.LOCKED)
        if archive.comment or any(member.comment for member in members):
            walk.note("The comments of an archive are dropped.")
        for member in members:
            path = _path(member)
            if _CLUTTER.search(path):
                walk.note("Thumbnails and other files that a system leaves in folders are dropped.")
                continue
            try:
                content = zips.unpack(archive, member)
            except ItemError as error:
                walk.leave_out(path, str(error))
                continue
            name = file_name(walk, path, "Name of a member")
            if (copy := walk.file(content, path, path)) and walk.writing:
                files[_unique(name + copy.suffix, taken)] = copy.data
    return zips.pack(files)


def _path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 names without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")


def _unique(name: str, taken: set[str]) -> str:
    path, number = PurePosixPath(name), len(taken)
    while name.casefold() in taken:
        number += 1
        name = str(path.with_stem(f"{path.stem} ({number})"))
    taken.add(name.casefold())
    return name


_WALKED = Walked("archive", _traverse)
FORMAT = _WALKED.declared(read)
