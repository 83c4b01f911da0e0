"""A streamed answer has a few characters in each record, so its records have to be read
together."""

import re
from collections import defaultdict
from collections.abc import Iterable

# The keys whose strings may be such pieces. Even a blank one counts, since it parts two words.
KEYS = frozenset(
    {"content", "text", "thinking", "reasoning", "reasoning_content", "refusal", "transcript"}
    | {"arguments", "partial_json", "delta", "response"}
)

_EVENTS = re.compile(r'delta(?:(?<=[._]delta)\\*"|\\*"\s*:\s*\{)')
_OLLAMA = re.compile(r'"done\\*"\s*:\s*false')
_ENDINGS = frozenset({"finish_reason", "done_reason", "stop_reason"})
_BOUNDS = ("_start", "_stop", ".added", ".done", ".completed", "_complete", "_started")
_POSITION = re.compile(r"\[\d+\]")


def is_streamed(text: str) -> bool:
    return bool(_EVENTS.search(text) or ('"model' in text and _OLLAMA.search(text)))


def streams(text: str, values: Iterable[tuple[str, str, str, bool]]) -> dict[int, list[int]]:
    """The numbers of the values that make up each answer, by the first of them.

    A value is the path of its object, its key, its text, and whether it is a string.
    """
    if not is_streamed(text):
        return {}
    is_ollama = not _EVENTS.search(text)
    found: dict[int, list[int]] = {}
    under_way: dict[str, dict[tuple[str, str], list[int]]] = defaultdict(dict)
    choice = ""
    for number, (path, key, value, is_string) in enumerate(values):
        if key == "index":
            choice = value
        elif key in _ENDINGS or (key == "type" and value.endswith(_BOUNDS)):
            under_way[choice].clear()
        elif is_string and key in KEYS and _is_piece(path, key, is_ollama):
            stream = under_way[choice].setdefault((_POSITION.sub("", path), key), [])
            stream.append(number)
            found[stream[0]] = stream
    return {first: stream for first, stream in found.items() if len(stream) > 1}


def _is_piece(path: str, key: str, is_ollama: bool) -> bool:
    if is_ollama:
        return key in ("response", "thinking") or path.endswith("message")
    return key == "delta" or "delta" in path.split(".")
