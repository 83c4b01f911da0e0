"""Trajectories get tokens such as `<HOST_2>`, which are numbered within each trajectory."""

import base64
import hmac
import re
from collections.abc import Callable, Iterable, Mapping

from pii.base.findings import Detector, PiiType, Value
from pii.base.segments import Segment
from pii.base.tokens import ANY_TOKEN, PLACEHOLDER
from pii.detection import leftovers, rules
from pii.formats.trajectory.identifiers import GUESSABLE_ID

HOME_FOLDER = "home-folder"
HOME = "~"
# What a run writes into a trajectory, and the next run leaves alone.
WRITTEN = re.compile(rf"{ANY_TOKEN.pattern}|sid_[a-z2-7]{{16}}\b")

_NAMES = {PiiType.IP_ADDRESS: "IP", PiiType.MAC_ADDRESS: "MAC", PiiType.CREDENTIAL: "CRED"}
_BY_SHAPE = {
    PiiType.IP_ADDRESS: {"IP6": re.compile(r"[^:]*:[^:]*:")},
    PiiType.HOST: {
        "DOMAIN": re.compile(r"(?i)[^.]+\.(?:(?:com?|org|net|gov|ac|edu)\.\w\w|[^.]+)\Z")
    },
    PiiType.CREDENTIAL: {
        "KEY": re.compile(r"(?s).{0,40}PRIVATE KEY|PuTTY-"),
        "JWT": re.compile(r"eyJ[\w-]+\."),
        "AWSKEY": re.compile(r"A[KS]IA[A-Z0-9]{16}\Z"),
    },
}
_ANY_CASE = frozenset({PiiType.HOST, PiiType.EMAIL, PiiType.MAC_ADDRESS, PiiType.IP_ADDRESS})
_ANY_SPELLING = frozenset({PiiType.ORG, PiiType.PERSON})
_SEPARATORS = re.compile(r"[\W_]+")


def type_name(text: str, type: PiiType, detector: str) -> str:
    if type is PiiType.OTHER and detector in (leftovers.BLOB, Detector.FORMAT, *rules.FILE_RULES):
        return "BLOB"
    shapes = _BY_SHAPE.get(type, {}).items()
    return next((name for name, shape in shapes if shape.match(text)), _NAMES.get(type, type.value))


def highest_placeholders(segments: Iterable[Segment], highest: dict[str, int]) -> None:
    for name, number in PLACEHOLDER.findall("\0".join(segment.text for segment in segments)):
        highest[name] = max(highest.get(name, 0), int(number))


class Placeholders:
    """The tokens of one trajectory. Numbering continues after those that it came with."""

    def __init__(self, highest: Mapping[str, int], key: Callable[[], bytes]) -> None:
        self._highest = dict(highest)
        self._key = key
        self._tokens: dict[str, dict[str, str]] = {}

    def token(self, value: Value) -> str:
        if value.detector == HOME_FOLDER:
            return f"{HOME}/" if value.text.endswith("\\") else HOME
        if value.detector == Detector.FORMAT and GUESSABLE_ID.fullmatch(value.text):
            return self._keyed(value.text)
        name = type_name(value.text, value.type, value.detector)
        tokens = self._tokens.setdefault(_spelling(value), {})
        if tokens and not value.chosen:
            return next(iter(tokens.values()))  # one value has one token, whatever was guessed
        if name not in tokens:
            self._highest[name] = self._highest.get(name, 0) + 1
            tokens[name] = f"<{name}_{self._highest[name]}>"
        return tokens[name]

    def _keyed(self, id: str) -> str:
        """The same in every trajectory and job of this user, so that sessions still group."""
        digest = hmac.digest(self._key(), b"session id/" + id.lower().encode(), "sha256")
        return f"sid_{base64.b32encode(digest[:10]).decode().lower()}"


def _spelling(value: Value) -> str:
    """Trajectories are never restored, so the spellings of one name can share a token."""
    if value.type in _ANY_SPELLING:
        return _SEPARATORS.sub("", value.text).casefold()
    return value.text.casefold() if value.type in _ANY_CASE else value.text
