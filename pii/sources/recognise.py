"""Whether a path holds agent trajectories, told from the first bytes of a few files."""

import os
import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from pii.base.decoding import decode
from pii.base.errors import ItemError
from pii.formats.trajectory import packed, state_db
from pii.sources.corpus import REASON_KEY

_HEAD_BYTES = 1 << 16
_LINE_BYTES = 2 << 20  # the reason for holding a trajectory stands at the end of its line
_SAMPLED_FILES = 40
_AGENT_FOLDERS = ("sessions", "projects")
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj", ".db", *packed.SUFFIXES)
_SPEAKER = r'"(?:role|from)"\s*:\s*"(?:system|user|human|assistant|agent|gpt|tool)"'
_CONVERSATION = re.compile(
    rf'"(?:steps|messages|conversations)"\s*:\s*\[\s*\{{.*?{_SPEAKER}|"chosen"\s*:\s*["\[]'
)
_SESSION = re.compile(
    rf'{_SPEAKER}|"parentUuid"|"session_meta"|"system_prompt"|"agent:main:|"chosen"\s*:'
    r'|"projectHash"|"trajectory"\s*:\s*\[|"source"\s*:\s*"(?:user|agent)"'
)


class AgentData(Enum):
    CORPUS = auto()
    HELD = auto()  # a corpus of quarantined trajectories
    SESSIONS = auto()  # a folder of session files, or one of them


def recognise(path: Path) -> AgentData | None:
    if path.is_dir():
        return AgentData.SESSIONS if _holds_sessions(path) else None
    text = _head(path, _LINE_BYTES).lstrip()
    first = text.partition("\n")[0]
    if first.startswith("{") and f'"{REASON_KEY}"' in first:
        return AgentData.HELD
    is_lines = path.suffix.lower() != ".json" and first.startswith("{")
    if is_lines and _CONVERSATION.search(first[:_HEAD_BYTES]):
        return AgentData.CORPUS
    return AgentData.SESSIONS if _is_session(path) else None


def _holds_sessions(folder: Path) -> bool:
    if _is_session(folder / "state.db"):
        return True
    for candidate in (*(folder / name for name in _AGENT_FOLDERS), folder):
        sample = list(islice(_files(candidate), _SAMPLED_FILES))
        if 2 * sum(map(_is_session, sample)) > len(sample):
            return True
    return False


def _files(folder: Path) -> Iterator[Path]:
    for parent, _, names in islice(os.walk(folder), 5 * _SAMPLED_FILES):
        yield from (Path(parent, name) for name in sorted(names))


def _is_session(file: Path) -> bool:
    if file.suffix.lower() not in _SUFFIXES:
        return False
    if file.name == "state.db":
        return _bytes(file, len(state_db.SIGNATURE)) == state_db.SIGNATURE
    text = _head(file, _HEAD_BYTES).lstrip()
    return text.startswith(("{", "[")) and bool(_SESSION.search(text))


def _head(file: Path, size: int) -> str:
    data = _bytes(file, size)
    try:
        if data.startswith(packed.SIGNATURES):
            with file.open("rb") as opened:
                data = packed.unpacking(opened, data).read(size)
        return data.decode(errors="replace") if data.startswith(b'{"') else decode(data)[0]
    except (*packed.DAMAGED, OSError, ItemError):
        return ""


def _bytes(file: Path, size: int) -> bytes:
    try:
        if not file.is_file():
            return b""
        with file.open("rb") as opened:
            return opened.read(size)
    except OSError:
        return b""
