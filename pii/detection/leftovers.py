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
from pii.detection.recall.words import is_ordinary, is_technical

BLOB = "scan-blob"
_HALF_MASKED = "scan-half-masked"
_REASONS = {
    _HALF_MASKED: "Left over from an address that is partly masked",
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
_MASKED_HOST = re.compile(r"@<(?:HOST|DOMAIN|IP6?|ORG)_\d+>")
_LOGIN = re.compile(r"(?<![\w.$+-])(?:(?P<user>\w[\w.+-]+)|<\w+>)(?::(?P<password>[^\s/:'\"]+))?\Z")
_LONGEST_LOGIN = 160
_REST_OF_HOST = re.compile(r"\d>[.-]?(\w[\w-]{0,62}(?:\.[\w-]{1,63}){1,8})")
_PATH = re.compile(r"/?(?:[a-z0-9_-]{1,2}/)?(?:[a-z]{3}[a-z0-9_-]*/){2}|/(?:tmp|var|root|nix|opt)/")
_PART = re.compile(r"[^/]{40,}")
_HEX = re.compile(r"[0-9a-f]+")


def find(segments: Sequence[Segment]) -> Iterator[Finding]:
    for index, segment in enumerate(segments):
        text = segment.text
        if segment.fixed or segment.role is Role.NAME:
            continue
        if ">" in text:
            yield from _half_masked(index, text)
        for name, shape in _SECRETS.items() if "eyJ" in text or "IA" in text else ():
            for match in shape.finditer(text):
                yield Finding(index, *match.span(), PiiType.CREDENTIAL, name)
        if _SHORTEST_BLOB in text.encode().translate(_AS_RUNS):
            yield from (Finding(index, *span, PiiType.OTHER, BLOB) for span in _blobs(text))


def _half_masked(index: int, text: str) -> Iterator[Finding]:
    """A placeholder inside an address spoils the shape by which a rule would know the rest."""
    for host in _MASKED_HOST.finditer(text):
        if login := _LOGIN.search(text, max(0, host.start() - _LONGEST_LOGIN), host.start()):
            user, password = login["user"] or "<", login["password"] or "<"
            if password[0] not in "<$*{":
                yield Finding(index, *login.span("password"), PiiType.CREDENTIAL, _HALF_MASKED)
            if user[0] != "<" and not (is_ordinary(user.lower()) or is_technical(user.lower())):
                yield Finding(index, *login.span("user"), PiiType.USERNAME, _HALF_MASKED)
    for rest in _REST_OF_HOST.finditer(text):
        if any(found.type is PiiType.HOST for found in rules.find([Segment(rest[1])])):
            yield Finding(index, *rest.span(1), PiiType.HOST, _HALF_MASKED)


def _blobs(text: str) -> Iterator[tuple[int, int]]:
    for start, end in rules.opaque_blobs(text):
        if not _PATH.match(text, start, end):
            yield start, end
            continue
        # Caches and containers name their folders by hashes. Other parts are judged one by one.
        for part in _PART.finditer(text, start, end):
            if not _HEX.fullmatch(part[0]) and rules.opaque_blobs(part[0]):
                yield part.span()


def explain(detector: str) -> str | None:
    return _REASONS.get(detector)
