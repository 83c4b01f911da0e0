"""What the formats themselves say must go: ids of chats and users, and pictures."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache

from pii.base.findings import PiiType
from pii.base.segments import Mark, Role
from pii.base.tokens import ANY_TOKEN
from pii.formats.trajectory.fields import Field

# The corpus names a session by a hash of its engagement's name, so anyone can confirm a guess.
GUESSABLE_ID = re.compile(r"[0-9a-f]{16}|[0-9a-f]{64}", re.IGNORECASE)

_ID_KEY = re.compile(
    r"(?i)(?:\w*_)?(?:chat|user|sender|account|guild|channel|organization)_?(?:ids?|uuid)(?:_alt)?"
)
_ID_PLACES = frozenset(
    {("body", "user"), *((owner, "id") for owner in ("chat", "user", "from", "sender", "author"))}
)
_NAME_KEYS = {
    "display_name": PiiType.PERSON,
    "chat_name": PiiType.PERSON,
    "user_name": PiiType.USERNAME,
    "username": PiiType.USERNAME,
}
_NOBODY = frozenset(
    {"local", "default", "unknown", "none", "null", "user", "cli", "anonymous", "direct", "root"}
)
# What is marked is also hidden wherever it recurs, and a shorter id recurs by chance.
_SHORTEST_ID = 5
_SESSION_KEY = re.compile(r"\bagent:[\w-]+:[\w-]+:(?:dm|group|channel|thread):([\w@.+!=:-]*\w)")
_BASE64 = r"[A-Za-z0-9+/_-]{8,}+(?:\r?\n[A-Za-z0-9+/]{16,}+)*+={0,2}"
_DATA_URL = re.compile(rf";base64,({_BASE64})")
_BARE = re.compile(rf"\s*({_BASE64})\s*")
_PICTURE_STARTS = ("iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "JVBERi0")
_BESIDE_PICTURES = frozenset({"media_type", "mimeType", "mime_type"})


def marks(field: Field) -> tuple[Mark, ...]:
    text = field.text
    found = list(_in_session_keys(text)) if "agent:" in text else []
    if field.role is not Role.KEY and len(text) <= 200 and (type := _identifies(field)):
        found.append(Mark(0, len(text), type))
    return tuple(found)


def pictures(field: Field) -> list[tuple[int, int]]:
    """Where a string holds a picture or another file as base64."""
    text = field.text
    if ";base64," in text:
        return [url.span(1) for url in _DATA_URL.finditer(text)]
    is_declared = field.key in ("base64", "b64_json") or (
        field.key == "data" and not _BESIDE_PICTURES.isdisjoint(field.node.members)
    )
    bare = _BARE.fullmatch(text) if is_declared or text.startswith(_PICTURE_STARTS) else None
    return [bare.span(1)] if bare and field.role is Role.TEXT else []


def picture_label(base64: str) -> str:
    """Stands in for it before the reviewer and the detectors, which could not read it anyway."""
    name = hashlib.sha256(base64.encode()).hexdigest()[:8]
    return f"(picture or file {name}, {len(base64) * 3 // 4:,} bytes)"


def _identifies(field: Field) -> PiiType | None:
    node, name, text = field.node, field.name, field.text
    if name == "session_id":
        return PiiType.ID_NUMBER if GUESSABLE_ID.fullmatch(text) else None
    is_origin = not node.is_payload or "chat_id" in node.members or "user_id" in node.members
    type = _NAME_KEYS.get(name) if is_origin else None
    if name == "name" and node.members.get("role") in ("user", "human"):
        type = PiiType.PERSON
    elif (node.name, name) in _ID_PLACES or _is_id_key(name):
        # In a tool's arguments, a word without a digit is as likely a variable or a channel.
        is_id = not node.is_payload or any(map(str.isdigit, text))
        type = PiiType.ID_NUMBER if is_id and len(text) >= _SHORTEST_ID else None
    return None if not type or text.lower() in _NOBODY or ANY_TOKEN.search(text) else type


def _in_session_keys(text: str) -> Iterator[Mark]:
    for key in _SESSION_KEY.finditer(text):
        yield Mark(*key.span(1), PiiType.ID_NUMBER)
        start = key.start(1)
        for part in key[1].split(":"):
            if _SHORTEST_ID <= len(part) < len(key[1]):
                yield Mark(start, start + len(part), PiiType.ID_NUMBER)
            start += len(part) + 1


@lru_cache(maxsize=4096)
def _is_id_key(key: str) -> bool:
    return bool(_ID_KEY.fullmatch(key[:60]))
