"""The fail-closed scan of trajectories: shapes that may not go out, whatever stands around them.

The rules weigh context, and find addresses and hosts without taking code for them. This adds what
nobody can read, and the plainest forms of a secret where a rule let its context excuse one.
"""

import re
from collections.abc import Iterator, Sequence
from string import ascii_letters, digits

from pii.base.findings import Finding, PiiType
from pii.base.segments import Role, Segment
from pii.detection import rules

BLOB = "scan-blob"
_REASONS = {
    BLOB: "A long run of base64 or hex, which may hold anything",
    "scan-jwt": "Has the shape of a JSON web token",
    "scan-aws-key": "Has the shape of an AWS access key id",
}
# Each starts with a literal, so that looking for it costs next to nothing.
_SECRETS = {
    "scan-jwt": re.compile(r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{4,}+\.[\w-]*+"),
    "scan-aws-key": re.compile(r"A[KS]IA(?<![A-Z0-9]A[KS]IA)[A-Z0-9]{16}(?![A-Z0-9])"),
}
_BLOB_ALPHABET = f"{ascii_letters}{digits}+/_-".encode()
_AS_RUNS = bytes.maketrans(_BLOB_ALPHABET, b"x" * len(_BLOB_ALPHABET))
_SHORTEST_BLOB = b"x" * 40


def find(segments: Sequence[Segment]) -> Iterator[Finding]:
    for index, segment in enumerate(segments):
        text = segment.text
        if len(text) < 20 or segment.fixed or segment.role is Role.NAME:
            continue
        for name, shape in _SECRETS.items() if "eyJ" in text or "IA" in text else ():
            for match in shape.finditer(text):
                yield Finding(index, *match.span(), PiiType.CREDENTIAL, name)
        if _SHORTEST_BLOB in text.encode().translate(_AS_RUNS):
            yield from (Finding(index, *s, PiiType.OTHER, BLOB) for s in rules.opaque_blobs(text))


def explain(detector: str) -> str | None:
    return _REASONS.get(detector)
