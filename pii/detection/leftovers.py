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
from pii.detection.words import is_ordinary, is_technical, word_set

BLOB = "scan-blob"
_HALF_MASKED = "scan-half-masked"
_IN_LOGIN = "scan-login"
_REASONS = {
    _IN_LOGIN: "A part of user:password@host",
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
_AT_HOST = re.compile(
    r"@(?:tcp\()?(?:(?P<masked><(?:HOST|DOMAIN|IP6?|ORG)_\d+>)"
    r"|(?P<bare>[A-Za-z][\w-]{1,62}+)(?![@(\[]|\.\w|:\w{32}))"
)
_LOGIN = re.compile(
    r"(?<![\w.$+-])(?:(?P<user>[^\W\d][\w.+-]+)|<\w+>)"
    r"(?::(?:(?P<quote>['\"])(?P<quoted>[^'\"\n]+)(?P=quote)|(?P<password>[^\s/:'\"][^\s:'\"]*)))?\Z"
)
_LONGEST_LOGIN = 160
# What stands before the colon in `npm:lodash@latest`, and what manuals write for each part.
_SCHEMES = word_set("npm jsr pkg package github docker file link patch workspace mailto sip sips")
_EXAMPLES = word_set(
    "password passwd pass pwd pw secret token host hostname server target domain ip address "
    "localhost latest main master"
)
_REST_OF_HOST = re.compile(r"\d>[.-]?(\w[\w-]{0,62}(?:\.[\w-]{1,63}){1,8})")
_PATH = re.compile(r"/?(?:[a-z0-9_-]{1,2}/)?(?:[a-z]{3}[a-z0-9_-]*/){2}|/(?:tmp|var|root|nix|opt)/")
_PART = re.compile(r"[^/]{40,}")
_HEX = re.compile(r"[0-9a-f]+")


def find(segments: Sequence[Segment]) -> Iterator[Finding]:
    for index, segment in enumerate(segments):
        text = segment.text
        if segment.fixed or segment.role is Role.NAME:
            continue
        if "@" in text:
            yield from _logins(index, text)
        if ">" in text:
            yield from _rests_of_hosts(index, text)
        for name, shape in _SECRETS.items() if "eyJ" in text or "IA" in text else ():
            for match in shape.finditer(text):
                yield Finding(index, *match.span(), PiiType.CREDENTIAL, name)
        if _SHORTEST_BLOB in text.encode().translate(_AS_RUNS):
            yield from (Finding(index, *span, PiiType.OTHER, BLOB) for span in _blobs(text))


def _logins(index: int, text: str) -> Iterator[Finding]:
    """Where the host is a placeholder or one word, which only this shape shows to be a host."""
    for host in _AT_HOST.finditer(text):
        login = _LOGIN.search(text, max(0, host.start() - _LONGEST_LOGIN), host.start())
        if not login:
            continue
        secret = "quoted" if login["quoted"] else "password"
        user, password = (login["user"] or "").lower(), login[secret] or ""
        if host["bare"] and (not password or user in _SCHEMES or _is_code(password)):
            continue
        if password and password[0] not in "<$*{%" and password.lower() not in _EXAMPLES:
            yield Finding(index, *login.span(secret), PiiType.CREDENTIAL, _IN_LOGIN)
        if len(user) > 2 and not (is_ordinary(user) or is_technical(user)):
            yield Finding(index, *login.span("user"), PiiType.USERNAME, _IN_LOGIN)
        if host["bare"] and not _names_no_host(host["bare"].lower()):
            yield Finding(index, *host.span("bare"), PiiType.HOST, _IN_LOGIN)


def _is_code(password: str) -> bool:
    """As in `uses:actions/checkout@v4`, and in code such as `rows[start:end]@weights`."""
    return bool(re.fullmatch(r"[a-z-]{3,}/[a-z/-]{3,}|[^(\[]*[)\]]", password))


def _names_no_host(word: str) -> bool:
    return word in _EXAMPLES or is_technical(word)


def _rests_of_hosts(index: int, text: str) -> Iterator[Finding]:
    """A placeholder inside a name spoils the shape by which a rule would know the rest."""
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
