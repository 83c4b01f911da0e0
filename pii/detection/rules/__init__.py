"""Layer 1: deterministic rules."""

import re
from collections.abc import Sequence

from pii.base.findings import Finding, PiiType
from pii.base.segments import Segment

_ANCHORS = [
    ("email", PiiType.EMAIL, r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"),
    ("phone", PiiType.PHONE, r"\b\d{3}[-. ]\d{3}[-. ]\d{4}\b"),
    ("us-ssn", PiiType.SSN, r"\b\d{3}-\d\d-\d{4}\b"),
    ("card", PiiType.CREDIT_CARD, r"\b[2-6]\d{3}(?: ?\d{4}){3}\b"),
    ("iban", PiiType.BANK_ACCOUNT, r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}[A-Z0-9]{0,3}\b"),
    ("ipv4", PiiType.IP_ADDRESS, r"(?<![\d.])(?!127\.)\d{1,3}(?:\.\d{1,3}){3}\b"),
    ("mac", PiiType.MAC_ADDRESS, r"\b[0-9a-fA-F]{2}(?::[0-9a-fA-F]{2}){5}\b"),
    ("jwt", PiiType.CREDENTIAL, r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    ("url", PiiType.URL, r"\bhttps?://[^\s\"'<>\[\]]*\w"),
    ("password", PiiType.CREDENTIAL, r"(?<=password=)\w+"),
    ("home-path", PiiType.USERNAME, r"(?<=/home/)\w+"),
]
_COMPILED = [(name, type, re.compile(pattern)) for name, type, pattern in _ANCHORS]
_UUID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b")
_BLOB = re.compile(r"[A-Za-z0-9+]{41,}")


def find(segments: Sequence[Segment]) -> list[Finding]:
    return [
        Finding(index, match.start(), match.end(), type, name)
        for index, segment in enumerate(segments)
        for name, type, pattern in _COMPILED
        for match in pattern.finditer(segment.text)
    ]


def version() -> str:
    return "anchors"


def explain(rule_id: str) -> str | None:
    return next((f"Has the shape of: {name}" for name, _, _ in _ANCHORS if name == rule_id), None)


def home_prefix_start(text: str, finding: Finding) -> int | None:
    return finding.start - len("/home/") if text.endswith("/home/", 0, finding.start) else None


def opaque_blobs(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _BLOB.finditer(text)]


def exempt_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _UUID.finditer(text)]
