"""Listing a source's items, and telling which of them still have to be examined."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec.structs import replace

from pii.base.jobs import Item, Status
from pii.base.progress import Monitor, Phase
from pii.formats.shared import registry
from pii.formats.shared.sniffing import HEAD_BYTES
from pii.formats.stream import MAX_STREAMED_BYTES
from pii.job.anchoring import anchor_decisions
from pii.job.originals import CHANGED
from pii.job.staleness import content_key, is_examined
from pii.run.reading import Original
from pii.sources.entry import Source, SourceItem
from pii.stores.records import Content
from pii.stores.workspace import Workspace

_READ_BYTES = 4 << 20
_SPOOL_BYTES = 4 << 20


@dataclass
class Scan:
    earlier: dict[str, Content]
    items: list[Item] = field(default_factory=list)
    originals: dict[str, Original] = field(default_factory=dict)
    stamps: dict[str, tuple[int, int]] = field(default_factory=dict)  # size and time, by item

    def to_examine(self) -> list[Original]:
        return [
            original
            for id, original in self.originals.items()
            if not is_examined(self.earlier.get(id), original.key)
        ]

    def changed_since(self) -> Iterator[Item]:
        """Items whose files changed or went during the run, as errors."""
        for item in self.items:
            if item.id in self.stamps and _stamp_now(item.file) != self.stamps[item.id]:
                yield replace(item, status=Status.ERROR, error=CHANGED, reason=None, name="")


def scan(source: Source, job_id: str, basis: str, store: Workspace, monitor: Monitor) -> Scan:
    """`basis` stands for all that detection depends on, beside the bytes and their suffix."""
    result, spool, spooled = Scan(store.contents()), {}, 0
    for position, entry in enumerate(source.entries()):
        monitor.advance(Phase.SCANNING, position)
        item = _item(entry, position, job_id)
        if item.status is Status.NOT_RUN:
            item = _fingerprinted(item, entry, basis, result, monitor)
        if entry.data is not None and item.content:
            spool[item.content] = entry.data
            spooled += len(entry.data)
        if spooled >= _SPOOL_BYTES:
            store.save_originals(spool)
            spool, spooled = {}, 0
        result.items.append(item)
    store.save_originals(spool)
    return result


def save_scan(found: Scan, to_examine: list[Original], store: Workspace) -> None:
    """Make the workspace's items those of the scan. What needs no examining keeps its state."""
    earlier = {item.id: item for item in store.items()}
    stale = {original.content for original in to_examine}
    changed = []
    for item in found.items:
        old = earlier.pop(item.id, None)
        if item.status is Status.NOT_RUN and item.content not in stale:
            item = replace(item, status=Status.EXAMINED)
            if old and old.content == item.content and old.status.has_text:
                item = replace(old, position=item.position, file=item.file, path=item.path)
        if item != old:
            changed.append(item)
    with store.db.transaction():
        anchor_decisions(store, staying=found.originals.keys() - stale)
        store.delete_items(earlier)
        store.save_items(changed)
        store.delete_examined(sorted(stale))
        store.delete_orphans()


def _item(entry: SourceItem, position: int, job_id: str) -> Item:
    path = (entry.identity or entry.path).encode("utf-8", "surrogatepass")
    id = hashlib.blake2s(b"%d/%s" % (entry.root, path), digest_size=6, key=job_id.encode())
    # A name whose bytes are no text is shown, and copied, with marks in their place.
    shown = entry.path.encode("utf-8", "replace").decode()
    where = id.hexdigest(), position, entry.root, shown, os.fsencode(entry.file)
    item = Item(*where, entry.size, entry.sha256, entry.status, entry.error)
    if entry.size > MAX_STREAMED_BYTES:
        error = f"too large: more than {MAX_STREAMED_BYTES >> 30} GiB"
        return replace(item, status=Status.ERROR, error=error)
    return item


def _fingerprinted(
    item: Item, entry: SourceItem, basis: str, found: Scan, monitor: Monitor
) -> Item:
    if entry.data is not None:
        digest, head = hashlib.sha256(entry.data).hexdigest(), entry.data[:HEAD_BYTES]
    else:
        try:
            digest, head, found.stamps[item.id] = _hash_file(entry.file, monitor)
        except OSError as error:
            return replace(item, status=Status.ERROR, error=f"it cannot be read: {error.strerror}")
    content = entry.sha256 or digest
    if not head:
        return replace(item, content=content, status=Status.SKIPPED, error="empty")
    suffixes = _suffixes(item.path) if entry.suffix is None else entry.suffix
    # Duplicates are read once, by a name that says more than "text" if one of them has one.
    first = found.originals.get(content)
    if first is None or (_says_format(f"item{suffixes}") and not _says_format(first.name)):
        key = content_key(basis, entry.format or suffixes.rpartition(".")[2], digest)
        earlier = found.earlier.get(content)
        if earlier and is_examined(earlier, key):
            format = earlier.format  # telling it from the bytes is most of the time of a re-run
        else:
            format = entry.format or registry.format_name(f"item{suffixes}", head)
        found.originals[content] = Original(
            content, digest, key, format, f"item{suffixes}", item.file, entry.size, entry.holds
        )
    return replace(item, content=content)


def _suffixes(path: str) -> str:
    """The last two, as in `.jsonl.gz`."""
    parts = path.rpartition("/")[2].lstrip(".").lower().split(".")
    return "".join(f".{part}" for part in parts[1:][-2:])


@lru_cache(maxsize=1_000)
def _says_format(name: str) -> bool:
    return registry.format_name(name, b"") != registry.TEXT


def _hash_file(path: str, monitor: Monitor) -> tuple[str, bytes, tuple[int, int]]:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - this runs for each file
        info = os.fstat(file.fileno())
        head = file.read(HEAD_BYTES)
        digest = hashlib.sha256(head)
        while piece := file.read(min(_READ_BYTES, info.st_size + 1)):
            digest.update(piece)
            monitor.check()
    return digest.hexdigest(), head, (info.st_size, info.st_mtime_ns)


def _stamp_now(file: bytes) -> tuple[int, int] | None:
    try:
        info = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return info.st_size, info.st_mtime_ns
