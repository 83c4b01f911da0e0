"""Links to public documentation, which stay in a trajectory because they identify nobody."""

import re

from pii.base.findings import Detector, Finding, PiiType
from pii.detection.words import word_list

_LONGEST = 400
_SIGNS = r"[^\s\"'<>`()\[\]{}\\|,;\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]"
_BEFORE = re.compile(rf"{_SIGNS}*\Z")
_AFTER = re.compile(f"{_SIGNS}*")
# It has no place for a user, a port, a query or a fragment, nor for a second link.
_LINK = re.compile(
    r"(?:[\w:.-]+=|[*_]+)?(?P<site>(?:https?://)?(?:www\.)?(?P<host>[a-z0-9.-]+?))"
    r"(?:/[\w./+-]*)?[.:!?*_]*",
    re.IGNORECASE,
)
_CHOSEN = frozenset({Detector.DECLARED, Detector.PATTERN, Detector.REVIEWER})


def is_documentation(text: str, finding: Finding) -> bool:
    """Whether the finding is such a link or its site. A name in the link's path is neither."""
    if finding.detector in _CHOSEN or finding.type not in (PiiType.URL, PiiType.HOST, PiiType.ORG):
        return False
    before = _BEFORE.search(text, max(0, finding.start - 60), finding.start)
    after = _AFTER.match(text, finding.end, finding.end + _LONGEST)
    link = _LINK.fullmatch(text, before.start(), after.end()) if before and after else None
    if not link or link["host"].lower() not in word_list("documentation-sites"):
        return False
    return finding.type is PiiType.URL or (
        link.start("site") <= finding.start and finding.end <= link.end("site")
    )
