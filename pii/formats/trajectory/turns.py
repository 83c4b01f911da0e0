"""Who speaks in each part of a trajectory. A segment's `where` says it, and can be read back."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

_GAP = " · "


class Voice(StrEnum):
    SYSTEM = "System"
    USER = "User"
    AGENT = "Agent"
    REASONING = "Reasoning"
    CALL = "Tool call"
    OUTPUT = "Tool output"
    TOOLS = "Tool definitions"
    TEXT = "Text"
    DETAILS = "Details"
    STRUCTURE = "Keys, ids and names"


ROLES = {
    **dict.fromkeys(("system", "developer"), Voice.SYSTEM),
    **dict.fromkeys(("user", "human"), Voice.USER),
    **dict.fromkeys(("assistant", "agent", "gpt", "model", "ai", "bot"), Voice.AGENT),
    **dict.fromkeys(("tool", "function", "observation", "environment", "ipython"), Voice.OUTPUT),
    "function_call": Voice.CALL,
}
TURN_LISTS = frozenset(
    {"steps", "messages", "conversations", "history", "trajectory", "prompt", "chosen", "rejected"}
)
CALL_TYPES = frozenset({"tool_use", "server_tool_use", "function_call", "custom_tool_call"})
_TYPES = {
    **dict.fromkeys(CALL_TYPES, Voice.CALL),
    **dict.fromkeys(
        ("tool_result", "function_call_output", "custom_tool_call_output", "exec_command_end"),
        Voice.OUTPUT,
    ),
    **dict.fromkeys(("thinking", "reasoning", "agent_reasoning"), Voice.REASONING),
    "user_message": Voice.USER,
    "agent_message": Voice.AGENT,
}
_KEYS = {
    **dict.fromkeys(("system", "system_prompt", "instructions"), Voice.SYSTEM),
    **dict.fromkeys(("reasoning", "reasoning_content", "thought", "thinking"), Voice.REASONING),
    **dict.fromkeys(("tool_calls", "args_text", "args", "arguments", "action"), Voice.CALL),
    **dict.fromkeys(("observation", "toolUseResult", "extras", "state"), Voice.OUTPUT),
    **dict.fromkeys(("chosen", "rejected", "completion", "response"), Voice.AGENT),
    "prompt": Voice.USER,
    "tools": Voice.TOOLS,
    "tool_call_metadata": Voice.DETAILS,
}


class Turn(NamedTuple):
    voice: Voice = Voice.TEXT
    conversation: str = ""  # in a file that holds several
    step: str = ""
    tool: str = ""

    def under(self, key: str) -> "Turn":
        voice = _KEYS.get(key)
        is_users = self.voice is Voice.USER and key == "args"  # OpenHands repeats a message there
        return self if voice is None or is_users else Turn(voice, *self[1:])

    def within(self, members: Mapping[str, object], number: int | None) -> "Turn":
        """The turn inside an object. `number` is its place in a file or in a list of turns."""
        voice, conversation, step, tool = self
        if number is not None and not step and _is_conversation(members):
            conversation = str(number)
        elif number is not None:
            step = _short(members.get("step")) or str(number)
            voice = Voice.AGENT if "action" in members else voice
        speaker = members.get("role") or members.get("from") or members.get("source")
        voice = _TYPES.get(_short(members.get("type"))) or ROLES.get(_short(speaker), voice)
        if "source" in members and "observation" in members:
            voice = Voice.OUTPUT
        named = members.get("tool") or members.get("tool_name") or members.get("name")
        return Turn(voice, conversation, step, _short(named) or tool)


@lru_cache(maxsize=4096)
def where_of(turn: Turn) -> str:
    conversation = turn.conversation and f"Conversation {turn.conversation}"
    step = turn.step and f"Step {turn.step}"
    tool = turn.tool if turn.voice in (Voice.CALL, Voice.OUTPUT) else ""
    return _GAP.join(filter(None, (conversation, step, turn.voice.value, tool)))


def turn_of(where: str) -> Turn:
    """The turn that a segment's `where` names. Any other `where` is plain text."""
    parts = where.split(_GAP)
    numbers = []
    for word in ("Conversation ", "Step "):
        numbers.append(parts.pop(0)[len(word) :] if parts and parts[0].startswith(word) else "")
    if not parts or parts[0] not in set(Voice):
        return Turn()
    return Turn(Voice(parts[0]), numbers[0], numbers[1], _GAP.join(parts[1:]))


def _is_conversation(members: Mapping[str, object]) -> bool:
    return "action" not in members and not TURN_LISTS.isdisjoint(members)


def _short(value: object) -> str:
    return value if isinstance(value, str) and len(value) <= 64 and value.isascii() else ""
