"""The index and the summary list counts, hashes and sanitized paths. They never hold a value."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from pii.base.findings import HoldReason
from pii.base.jobs import Item, Job, Status
from pii.detection.examiner import SERVICE_PREFIX
from pii.job.staleness import index_key
from pii.stores.records import Content

INDEX = "sanitize.jsonl"
SUMMARY = "sanitize.summary.json"
SANITIZE_VERSION = 3  # of the files' layout, which other programs read
NOT_RUN = "the run stopped before this file was done"


@dataclass(frozen=True)
class Totals:
    job: Job
    statuses: Counter[Status]
    reused: int
    rejected: int
    types: Counter[str]

    @property
    def files(self) -> int:
        return self.statuses.total()

    @property
    def awaiting_review(self) -> int:
        return self.statuses[Status.QUARANTINED] - self.rejected

    @property
    def exit_code(self) -> int:
        if self.job.stopped or self.statuses[Status.NOT_RUN]:
            return 1
        return 2 if self.statuses[Status.ERROR] or self.awaiting_review else 0


def store_path(content: str) -> str:
    return f"sanitize/{content[:2]}/{content}.txt"


def listed_path(job: Job, item: Item) -> str:
    """The path that an item goes by outside the workspace."""
    if job.kind.traits.lists_real_paths:
        return item.path
    return item.name if item.status is Status.OK else f"withheld/{item.id}"


def totals(job: Job, items: Iterable[Item], contents: Mapping[str, Content]) -> Totals:
    statuses: Counter[Status] = Counter()
    types: Counter[str] = Counter()
    reused = rejected = 0
    for item in items:
        statuses[item.status] += 1
        rejected += item.reason is HoldReason.REJECTED
        content = contents.get(item.content or "")
        if item.status is Status.OK and content and content.result:
            reused += content.earlier_key == index_key(content)
            for type, count in content.result.types.items():
                types[type] += count
    return Totals(job, statuses, reused, rejected, types)


def index_bytes(job: Job, items: Iterable[Item], contents: Mapping[str, Content]) -> bytes:
    records = [_record(job, item, contents.get(item.content or "")) for item in items]
    records.sort(key=lambda record: (record["root"], record["path"]))
    encode = json.JSONEncoder(sort_keys=True).encode
    return "".join(f"{encode(record)}\n" for record in records).encode()


def summary_bytes(total: Totals) -> bytes:
    job = total.job
    counted = (status for status in Status if status is not Status.EXAMINED)
    counts = {status.value: total.statuses[status] for status in counted}
    summary = {
        "freeagent": 1,
        "stage": "sanitize",
        "sanitize_version": SANITIZE_VERSION,
        "job": job.id,
        "manifest_id": job.manifest_id,
        "manifest_digest": job.manifest_digest,
        "sanitized_at": job.sanitized_at,
        "mode": job.mode,
        "scope": job.scope,
        "verify": job.verify,
        "sterilizer": job.sterilizer,
        "counts": counts | {"files": total.files, "reused": total.reused},
        "types": total.types,
        "stopped": job.stopped,
        "entries": total.files,
    }
    if job.server_model:
        summary["model"] = job.server_model
    return f"{json.dumps(summary, indent=2, sort_keys=True)}\n".encode()


class SummaryHead(msgspec.Struct, frozen=True):
    stage: str
    scope: str = ""
    sterilizer: str = ""
    job: str = ""  # empty in a summary that the bastion wrote


def read_summary(out: Path) -> SummaryHead | None:
    try:
        head = msgspec.json.decode((out / SUMMARY).read_bytes(), type=SummaryHead)
    except (OSError, msgspec.DecodeError):
        return None
    return head if head.stage == "sanitize" else None


def _record(job: Job, item: Item, content: Content | None) -> dict[str, Any]:
    record: dict[str, Any] = {
        "root": item.root,
        "path": listed_path(job, item),
        "sha256": item.content,
        "mode": job.mode,
        "v": SANITIZE_VERSION,
        "status": item.status,
    }
    if item.status is Status.QUARANTINED:
        return record | {"reason": item.reason}
    if item.status is not Status.OK or content is None or content.result is None:
        stopped = f"{NOT_RUN}: {job.stopped}" if job.stopped else NOT_RUN
        return record | {"error": item.error or stopped}
    result, key = content.result, index_key(content)
    stats = msgspec.structs.asdict(result.stats)
    if job.sterilizer.startswith(SERVICE_PREFIX):
        stats["recall"] = job.server_model
    record |= {"key": key, "stats": stats, "types": result.types, "chars": result.chars}
    if content.earlier_key == key:
        record["reused"] = True
    if content.notes:
        record["notes"] = content.notes
    return record
