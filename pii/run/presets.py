"""What differs between the `documents` and the `trajectories` preset."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from pii.base.findings import Detector, Finding, PiiType
from pii.base.policy import Preset
from pii.base.segments import Role, Segment
from pii.base.tokens import ANY_TOKEN, PLACEHOLDER, TOKEN, make_token
from pii.detection import rules
from pii.run.spans import outside
from pii.stores.records import Value

HOME_FOLDER = "home-folder"
HOME = "~"
# The corpus has its own names for some types.
_CORPUS_NAMES = {
    PiiType.IP_ADDRESS: "IP",
    PiiType.MAC_ADDRESS: "MAC",
    PiiType.CREDENTIAL: "CRED",
}


def around_tokens(
    preset: Preset, segments: Sequence[Segment], findings: Iterable[Finding]
) -> list[Finding]:
    """The findings, given the token-shaped text that the input came with.

    In documents it is hidden too, so that it restores as written. In trajectories it stays.
    """
    if preset is Preset.DOCUMENTS:
        return [*findings, *_literals(segments)]
    tokens: dict[int, list[tuple[int, int]]] = {}
    pieces: list[Finding] = []
    for finding in findings:
        text = segments[finding.segment].text
        if finding.segment not in tokens:
            tokens[finding.segment] = [token.span() for token in ANY_TOKEN.finditer(text)]
        pieces += outside(finding, tokens[finding.segment], text)
    return pieces


def with_home_folders(
    preset: Preset, segments: Sequence[Segment], merged: list[Finding]
) -> list[Finding]:
    """In trajectories, the user name of a home path takes the folders before it along."""
    for index, finding in enumerate(merged if preset is Preset.TRAJECTORIES else ()):
        segment = segments[finding.segment]
        if finding.detector.startswith("home-path") and segment.role is not Role.NAME:
            start = rules.home_prefix_start(segment.text, finding)
            before = merged[index - 1] if index else None
            free_from = before.end if before and before.segment == finding.segment else 0
            if start is not None and start >= free_from:
                merged[index] = replace(finding, start=start, detector=HOME_FOLDER)
    return merged


def stand_in(preset: Preset, finding: Finding) -> str:
    """A token of the right shape, for looking at rendered text before numbers are given out."""
    if preset is Preset.DOCUMENTS:
        return make_token(finding.type, 1)
    return HOME if finding.detector == HOME_FOLDER else f"<{finding.type}_1>"


def highest_placeholders(segments: Iterable[Segment], highest: dict[str, int]) -> None:
    for segment in segments:
        for name, number in PLACEHOLDER.findall(segment.text):
            highest[name] = max(highest.get(name, 0), int(number))


class Placeholders:
    """The tokens of one trajectory. Numbering continues after those that it came with."""

    def __init__(self, highest: Mapping[str, int]) -> None:
        self._highest = dict(highest)
        self._tokens: dict[tuple[str, PiiType | None], str] = {}

    def token(self, value: Value) -> str:
        if value.detector == HOME_FOLDER:
            return HOME
        key = value.text, value.type if value.chosen else None
        if key not in self._tokens:
            name = _corpus_name(value)
            self._highest[name] = self._highest.get(name, 0) + 1
            self._tokens[key] = f"<{name}_{self._highest[name]}>"
        return self._tokens[key]


def _corpus_name(value: Value) -> str:
    if value.type is PiiType.IP_ADDRESS and ":" in value.text:
        return "IP6"
    return _CORPUS_NAMES.get(value.type, value.type.value)


def _literals(segments: Sequence[Segment]) -> list[Finding]:
    return [
        Finding(index, *token.span(), PiiType.OTHER, Detector.LITERAL)
        for index, segment in enumerate(segments)
        if "[PII_" in segment.text
        for token in TOKEN.finditer(segment.text)
    ]
