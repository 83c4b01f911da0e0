"""The span audit and the summary of a corpus give each value's place and type, never its text."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from pii.base.findings import HiddenSpan, HoldReason, PiiType, Value
from pii.base.jobs import Item, Status
from pii.formats.trajectory.places import Places
from pii.publish.copies import CopyTask, assemble
from pii.publish.index import NOT_RUN, Totals
from pii.sources.corpus import line_number
from pii.stores.packing import unpack
from pii.stores.records import StoredBlock

Blocks = list[tuple[StoredBlock, list[HiddenSpan], list[Value]]]


class AuditedSpan(Struct, omit_defaults=True):
    trajectory: str
    line: int
    output_line: int
    path: str
    start: int
    end: int
    type: PiiType
    detector: str
    token: str
    in_key: bool = False


class Remains(Struct):
    type: PiiType
    path: str


class Withheld(Struct, omit_defaults=True):
    trajectory: str
    line: int
    status: Status
    reason: HoldReason | None = None
    error: str = ""
    remains: list[Remains] = []


def audit_lines(item: Item, output_line: int, task: CopyTask) -> bytes:
    blocks = _unpacked(task)
    if not any(spans for _, spans, _ in blocks):
        return b""
    places = Places(*assemble(blocks, task.local))
    trajectory = item.id, line_number(item.path), output_line
    audited = []
    for first, (_, spans, values) in zip(_first_segments(blocks), blocks, strict=True):
        for span in spans:
            value = values[span.value]
            audited += [
                AuditedSpan(
                    *trajectory, path, start, end, value.type, span.detector, value.token, key
                )
                for path, start, end, key in places.of(first + span.segment, span.start, span.end)
            ]
    return msgspec.json.Encoder().encode_lines(audited)


def remains_in(task: CopyTask) -> list[Remains]:
    """The class and JSON path of each value that is still in a held trajectory."""
    holds = task.content.result.holds if task.content.result else []
    if not any(hold.type for _, hold in holds):
        return []
    blocks = _unpacked(task)
    places, firsts = Places(assemble(blocks, task.local)[0], None), list(_first_segments(blocks))
    return [
        Remains(hold.type, place.path)
        for block, hold in holds
        if hold.type
        for place in places.of(firsts[block] + hold.segment, hold.start, hold.end)
    ]


def summary_bytes(
    total: Totals, items: Sequence[Item], remains: dict[str, list[Remains]], notes: Counter[str]
) -> bytes:
    job = total.job
    counts = {s.value: total.statuses[s] for s in Status if s is not Status.EXAMINED}
    withheld = [
        Withheld(
            *(item.id, line_number(item.path), item.status, item.reason),
            NOT_RUN if item.status is Status.NOT_RUN else item.error,
            remains.get(item.id, []),
        )
        for item in items
        if item.status is not Status.OK
    ]
    summary = {
        "job": job.id,
        "sanitized_at": job.sanitized_at,
        "mode": job.mode,
        "verify": job.verify,
        "sterilizer": job.sterilizer,
        "rules": job.rules_version,
        "counts": counts | {"trajectories": total.files, "reused": total.reused},
        "reasons": Counter(item.reason for item in items if item.reason),
        "types": total.types,
        "notes": notes,
        "stopped": job.stopped,
        "withheld": msgspec.to_builtins(withheld),
    }
    return f"{json.dumps(summary, indent=2)}\n".encode()


def _unpacked(task: CopyTask) -> Blocks:
    return [
        (block, unpack(hidden.spans, list[HiddenSpan]), unpack(hidden.values, list[Value]))
        for block, hidden in task.blocks
    ]


def _first_segments(blocks: Blocks) -> Iterator[int]:
    """The number that each block's first segment has in the whole trajectory."""
    first = 0
    for block, _, _ in blocks:
        yield first
        first += 0 if block.document else len(unpack(block.segments, list[msgspec.Raw]))
