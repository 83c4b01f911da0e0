"""The `documents` and `trajectories` presets hide text differently, in the ways defined here."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from pii.base.findings import Detector, Finding, PiiType
from pii.base.policy import Preset
from pii.base.segments import Role, Segment
from pii.base.tokens import TOKEN, make_token
from pii.detection import leftovers, rules
from pii.detection.documentation import is_documentation
from pii.detection.words import is_ordinary, is_technical
from pii.hiding.placeholders import HOME, HOME_FOLDER, WRITTEN, type_name
from pii.hiding.spans import merge, outside

_GUESSED_TYPES = frozenset({PiiType.PERSON, PiiType.ORG, PiiType.LOCATION, PiiType.OTHER})
_BACKSLASHES = re.compile(r"\\++(?=[^\"'\s])")

_STAND_INS = {type: make_token(type, 1) for type in PiiType}


class Documents:
    """Values get tokens such as `[PII_PERSON_1]`, which can be restored."""

    def scan(self, segments: Sequence[Segment]) -> list[Finding]:
        """What the preset hides beside the rules' findings, in original and in rendered text."""
        return []

    def around_tokens(
        self, segments: Sequence[Segment], findings: Iterable[Finding]
    ) -> list[Finding]:
        """Token-shaped text that the input came with is hidden too, to be restored as written."""
        return [*_not_spared(segments, findings), *_literals(segments)]

    def merged(self, segments: Sequence[Segment], findings: Iterable[Finding]) -> list[Finding]:
        """The spans to replace, in order and apart."""
        return merge(self.around_tokens(segments, findings))

    def stand_in(self, finding: Finding) -> str:
        """A token of the right shape, for checking the text before numbers are given out."""
        return _STAND_INS[finding.type]


class Trajectories:
    """Values get placeholders such as `<HOST_2>`, and home folders become `~`."""

    def scan(self, segments: Sequence[Segment]) -> list[Finding]:
        return list(leftovers.find(segments))

    def around_tokens(
        self, segments: Sequence[Segment], findings: Iterable[Finding]
    ) -> list[Finding]:
        """Token-shaped text that the input came with stays, as do links to public documentation."""
        tokens: dict[int, list[tuple[int, int]]] = {}
        pieces: list[Finding] = []
        for finding in _not_spared(segments, findings):
            text = segments[finding.segment].text
            if is_documentation(text, finding):
                continue
            if finding.segment not in tokens:
                tokens[finding.segment] = _written(text)
            pieces += outside(finding, tokens[finding.segment], text)
        return pieces

    def merged(self, segments: Sequence[Segment], findings: Iterable[Finding]) -> list[Finding]:
        return _with_home_folders(segments, merge(self.around_tokens(segments, findings)))

    def stand_in(self, finding: Finding) -> str:
        if finding.detector == HOME_FOLDER:
            return f"{HOME}/"
        return f"<{type_name('', finding.type, finding.detector)}_1>"


PRESETS: dict[Preset, Documents | Trajectories] = {
    Preset.DOCUMENTS: Documents(),
    Preset.TRAJECTORIES: Trajectories(),
}


def _with_home_folders(segments: Sequence[Segment], merged: list[Finding]) -> list[Finding]:
    """The user name of a home path takes the folders before it along."""
    homes: dict[int, Finding] = {}
    for index, finding in enumerate(merged):
        segment = segments[finding.segment]
        if finding.type in (PiiType.USERNAME, PiiType.PERSON) and segment.role is not Role.NAME:
            start = rules.home_prefix_start(segment.text, finding)
            before = merged[index - 1] if index else None
            free_from = before.end if before and before.segment == finding.segment else 0
            if start is not None and start >= free_from:
                after = merged[index + 1] if index + 1 < len(merged) else None
                free_to = after.start if after and after.segment == finding.segment else None
                end = _past_backslashes(segment.text, finding, free_to)
                homes[index] = replace(finding, start=start, end=end, detector=HOME_FOLDER)
    in_keys = {
        index: segments[home.segment].text[home.start : merged[index].end]
        for index, home in homes.items()
        if segments[home.segment].role is Role.KEY
    }
    # With two users' homes as `~`, two keys of an object could become one.
    is_one_home = len(set(in_keys.values())) == 1
    for index, home in homes.items():
        if is_one_home or index not in in_keys:
            merged[index] = home
    return merged


def _past_backslashes(text: str, name: Finding, free_to: int | None) -> int:
    """A Windows home takes its next separator along, to become `~/` like any other."""
    separator = _BACKSLASHES.match(text, name.end, len(text) if free_to is None else free_to + 1)
    is_windows = separator and text.endswith(separator[0], 0, name.start)
    return separator.end() if separator and is_windows else name.end


def _not_spared(segments: Sequence[Segment], findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if not _spared(segments[finding.segment], finding)]


def _spared(segment: Segment, finding: Finding) -> bool:
    """That "Claude" is someone's name in the prose is no reason to rename a model or a tool."""
    if not segment.fixed or finding.detector != Detector.RECURRENCE:
        return False
    word = segment.text[finding.start : finding.end].lower()
    return (
        finding.type in _GUESSED_TYPES or len(word) < 5 or is_ordinary(word) or is_technical(word)
    )


def _written(text: str) -> list[tuple[int, int]]:
    if "<" not in text and "[PII_" not in text and "sid_" not in text:
        return []
    return [token.span() for token in WRITTEN.finditer(text)]


def _literals(segments: Sequence[Segment]) -> list[Finding]:
    return [
        Finding(index, *token.span(), PiiType.OTHER, Detector.LITERAL)
        for index, segment in enumerate(segments)
        if "[PII_" in segment.text
        for token in TOKEN.finditer(segment.text)
    ]
