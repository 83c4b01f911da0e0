"""The fields that programs rely on. Each counts as one only while its value has that shape."""

import re
from functools import lru_cache

from pii.base.segments import Role
from pii.formats.trajectory.fields import Field
from pii.formats.trajectory.turns import CALL_TYPES, ROLES, TURN_LISTS, Voice

_WORD = re.compile(r"[a-z][a-z_.]{0,39}")
_NAME = re.compile(r"[A-Za-z_][\w.:-]{0,99}", re.ASCII)
_LOWER_NAME = re.compile(r"[a-z_][a-z0-9_-]{0,63}")
_MODEL = re.compile(r"(?=.*[0-9])[A-Za-z][\w.:/-]{0,99}|[a-z][a-z/-]{0,63}", re.ASCII)
_ID = re.compile(r"(?=.*[0-9])[A-Za-z0-9][\w.:|-]{0,127}|(?:call|toolu|msg)_\w{1,64}", re.ASCII)
_HASH = re.compile(r"[0-9a-f]{7,64}")
_VERSION = re.compile(r"v?[0-9]{1,4}(?:\.[0-9]{1,4}){1,2}(?:-[a-z0-9.]{1,20})?")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?")
_TIME_KEY = re.compile(r"(?i:time|stamp|created|updated|started)|_at$|At$|^ts$|_start$")
_COUNT_KEY = re.compile(
    r"(?i)tokens|count|cost|duration|elapsed|size|length|bytes|lines|index|offset|_ms$|^n_|^num_"
    r"|^(?:step|seed|start|end|limit|line|port|exit_code|cause|temperature|top_p|score|reward)$"
)
_SPEAKER_KEYS = frozenset({"role", "from", "source", "type"})

# Wherever they stand, since tags and strings hold calls too.
_ANYWHERE = {
    "type": _WORD,
    **dict.fromkeys(("tool_call_id", "tool_call_ids", "call_id", "tool_use_id"), _ID),
}
_OUTSIDE_PAYLOADS = {
    **dict.fromkeys(("id", "uuid", "parentUuid", "leafUuid", "logicalParentUuid"), _ID),
    **dict.fromkeys(("session_id", "sessionId", "parent_session_id", "install_id"), _ID),
    **dict.fromkeys(("requestId", "request_id", "messageId", "turn_id", "toolUseID"), _ID),
    **dict.fromkeys(("response_item_id", "system_fingerprint", "agentId"), _ID),
    **dict.fromkeys(("subtype", "object", "status", "message_type", "userType"), _WORD),
    **dict.fromkeys(("finish_reason", "stop_reason", "exit_status", "service_tier"), _WORD),
    **dict.fromkeys(("tool", "tool_name", "function_name"), _NAME),
    **dict.fromkeys(("agent", "platform", "provider", "model_provider"), _LOWER_NAME),
    **dict.fromkeys(("model", "model_name"), _MODEL),
    **dict.fromkeys(("version", "cli_version"), _VERSION),
    **dict.fromkeys(("base_commit", "commit_hash"), _HASH),
}
_EMPTIED = ("signature", "data", "encrypted_content", "thought_signature", "thoughtSignature")
_BESIDE_TOOL_NAMES = frozenset({"arguments", "parameters", "input_schema", "tool_call_id"})

# The formats' own keys. A password that happens to be "content" must not rename them.
KEYS = frozenset(
    {"text", "content", "value", "message", "name", "function", "tool_calls", "tools", "step"}
    | {"args_text", "observation", "n_steps", "reasoning", "thought", "action", "args", "payload"}
    | {
        "timestamp",
        "input",
        "output",
        "cwd",
        "description",
        "response",
        "thinking",
        "system_prompt",
    }
    | {*_SPEAKER_KEYS, *_ANYWHERE, *_OUTSIDE_PAYLOADS, *_EMPTIED, *_BESIDE_TOOL_NAMES, *TURN_LISTS}
)


def says_nothing(field: Field) -> bool:
    """Whether it is a word of the format, a time or a count, which nothing needs to examine."""
    text = field.text
    if field.role is Role.KEY:
        return text in KEYS
    name = field.name
    if field.role is Role.DATA:
        is_event = name == "id" and "source" in field.node.members
        return len(text) < 3 or is_event or _is_measure(name)
    if name in _SPEAKER_KEYS and text in ROLES:
        return True
    return len(text) < 36 and bool(_TIME.fullmatch(text) and _TIME_KEY.search(name))


def is_fixed(field: Field) -> bool:
    """Whether it is an id, or the name of a tool, a model or a kind of record."""
    node, name = field.node, field.name
    shape = _ANYWHERE.get(name) or (None if node.is_payload else _OUTSIDE_PAYLOADS.get(name))
    if shape is None and name == "name" and _names_a_tool(field):
        shape = _NAME
    elif name == "name" and node.name == "agent" and "version" in node.members:
        shape = _LOWER_NAME
    elif name in ("action", "observation") and "source" in node.members and "id" in node.members:
        shape = _WORD  # in OpenHands these name the kind of event
    return field.role is Role.TEXT and bool(shape and shape.fullmatch(field.text))


def _names_a_tool(field: Field) -> bool:
    node = field.node
    kind, role = node.members.get("type"), node.members.get("role")
    return (
        node.name == "function"
        or (isinstance(kind, str) and kind in CALL_TYPES)
        or (isinstance(role, str) and ROLES.get(role) is Voice.OUTPUT)
        or not _BESIDE_TOOL_NAMES.isdisjoint(node.members)
    )


@lru_cache(maxsize=4096)
def _is_measure(key: str) -> bool:
    # "account" ends in "count".
    return bool(_TIME_KEY.search(key) or _COUNT_KEY.search(key.lower().replace("account", "")))
