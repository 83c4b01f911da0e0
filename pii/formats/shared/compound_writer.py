"""This module writes an OLE compound file by [MS-CFB], because olefile can only read one."""

import struct
from dataclasses import dataclass

Storage = dict[str, "bytes | Storage"]

# Version 3, whose header has room to list the tables of about 7 MB; larger files chain more lists.
_SECTOR, _MINI_SECTOR, _MINI_LIMIT, _LISTED_IN_HEADER = 512, 64, 4096, 109
_NONE, _END, _TABLE, _LIST = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD, 0xFFFFFFFC
_STORAGE, _STREAM, _ROOT = 1, 2, 5


@dataclass
class _Entry:
    name: str
    kind: int
    start: int = 0
    size: int = 0
    right: int = _NONE
    child: int = _NONE
    program: bytes = bytes(16)

    def packed(self) -> bytes:
        name = self.name.encode("utf-16-le")
        links = (_NONE, self.right, self.child)
        fields = (name, len(name) + 2, self.kind, 1, *links, self.program, self.start, self.size)
        return struct.pack("<64sHBB3I16s20xIQ", *fields)


class _Sectors:
    def __init__(self, size: int) -> None:
        self.size, self.data = size, bytearray()
        self.table: list[int] = []

    def add(self, data: bytes) -> int:
        """Store a chain of sectors, and give its first."""
        if not data:
            return _END
        start, count = len(self.table), -(-len(data) // self.size)
        self.table += [*range(start + 1, start + count), _END]
        self.data += data.ljust(count * self.size, b"\0")
        return start


def pack(root: Storage, program: bytes = bytes(16)) -> bytes:
    """`program` is the class id of the program that opens it."""
    large, small = _Sectors(_SECTOR), _Sectors(_MINI_SECTOR)
    entries = [_Entry("Root Entry", _ROOT, program=program)]

    def add(storage: Storage) -> int:
        following = _NONE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            content = storage[name]
            if isinstance(content, bytes):
                start = (small if len(content) < _MINI_LIMIT else large).add(content)
                entries.append(_Entry(name, _STREAM, start, len(content), following))
            else:
                entries.append(_Entry(name, _STORAGE, right=following, child=add(content)))
            following = len(entries) - 1
        return following

    entries[0].child = add(root)
    entries[0].start, entries[0].size = large.add(bytes(small.data)), len(small.data)
    small_table = _numbers(small.table)
    small_start = large.add(small_table)
    unused = struct.pack("<68x3I48x", _NONE, _NONE, _NONE) * (-len(entries) % 4)
    directory = large.add(b"".join(entry.packed() for entry in entries) + unused)
    return _with_tables(large, directory, small_start, len(small_table) // _SECTOR)


def _with_tables(large: _Sectors, directory: int, small_start: int, small_count: int) -> bytes:
    first = len(large.table)
    tables = lists = 0
    while tables * 128 < first + tables + lists:
        tables += 1
        lists = max(0, -(-(tables - _LISTED_IN_HEADER) // 127))
    places = list(range(first, first + tables))
    chained = b""
    for number in range(lists):
        listed = places[_LISTED_IN_HEADER + 127 * number :][:127]
        following = first + tables + number + 1 if number + 1 < lists else _END
        chained += _numbers([*listed, *[_NONE] * (127 - len(listed)), following])
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x2I4x5I",
        *(0x3E, 3, 0xFFFE, 9, 6, tables, directory, _MINI_LIMIT, small_start, small_count),
        *(first + tables if lists else _END, lists),
    )
    header += _numbers(places[:_LISTED_IN_HEADER])[: 4 * _LISTED_IN_HEADER]
    return (
        header + large.data + _numbers(large.table + [_TABLE] * tables + [_LIST] * lists) + chained
    )


def _numbers(numbers: list[int]) -> bytes:
    """Whole sectors of them."""
    padded = numbers + [_NONE] * (-len(numbers) % 128)
    return struct.pack(f"<{len(padded)}I", *padded)
