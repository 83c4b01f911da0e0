"""Technical strings: those that identify nobody, and those that nobody can read."""

from pii.detection.rules.catalog import Offsets, regex
from pii.detection.rules.credentials import looks_random
from pii.detection.rules.folding import fold

_EXEMPT = r"""(?x)(?<![\w.])(?:
    (?i:CVE-\d{4}-\d{4,7} | (?:CWE|CAPEC)-\d{1,4} | GHSA(?:-[a-z0-9]{4}){3} | MS\d\d-\d{3})
  | T1\d{3}(?:\.\d{3})? | TA00\d\d | [GMS][01]\d{3}
  | {uuid}
  | \d{4}-[01]\d-[0-3]\d[T\ ][0-2]\d:[0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?
  | [0-2]\d:[0-5]\d:[0-6]\d(?:[.,]\d{1,9})?(?!:)
  | 127(?:\.\d{1,3}){3} | 0\.0\.0\.0 | (?<!:)::1(?!:) | (?i:localhost)
  | (?:v\d{1,4}(?:\.\d{1,6}){1,3} | (?!{not_a_version})\d{1,4}(?:\.\d{1,6}){2,3})
    (?:[-+]?(?:rc|a|b|alpha|beta|dev|post)\.?\d{0,4})?
  | (?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])(?:[0-9a-f]{40}|[0-9a-f]{7,12})
)(?!\w|\.\d)"""
_BLOB = r"(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{40,}+={0,2}"
_DIGEST_BEFORE = (
    r"(?i)(?:sha-?\d*|md5|blake\w*|digest|checksum|hash|integrity|etag|commit|fingerprint)"
    r"(?:sum)?(?:\W{1,6}\w{1,12})?\W{0,6}\Z"
)
_LONGEST_DIGEST = 140  # SHA-512 in hex, with its name
_STANDARD = r"""(?:https?://)?www\.(?:w3|idpf|daisy)\.org/[\w./#-]{1,60}(?:["')]|\\")"""
_DECLARATION = r"""(?:xmlns(?::[\w.-]+)?=|@namespace (?:\w+ )?(?:url\()?)\\?["']?(?:https?://)?\Z"""
_HASH = r"(?<![0-9A-Za-z])[0-9a-f]{40}(?![0-9A-Za-z])|{uuid}"


def exempt_spans(text: str) -> list[Offsets]:
    """Ids of weaknesses and techniques, UUIDs, versions, timestamps, commits and loopback."""
    return [match.span() for match in regex(_EXEMPT).finditer(text)]


def is_public_namespace(text: str, start: int) -> bool:
    """Whether an address names a standard's vocabulary, which markup and styles break without."""
    if not regex(_STANDARD).match(text, start):
        return False
    return bool(regex(_DECLARATION).search(text, max(start - 60, 0), start))


def opaque_blobs(text: str) -> list[Offsets]:
    """Runs of 40 or more base64 or hex characters that are no digest, path or identifier."""
    folded = fold(text)
    return [
        match.span() for match in regex(_BLOB).finditer(folded) if _is_opaque(folded, *match.span())
    ]


def is_labelled_digest(text: str, start: int, end: int) -> bool:
    if end - start > _LONGEST_DIGEST:
        return False
    before = text[max(start - 40, 0) : start]
    return bool(regex(r"sha\d{1,3}-").match(text, start) or regex(_DIGEST_BEFORE).search(before))


def _is_opaque(text: str, start: int, end: int) -> bool:
    value = text[start:end]
    if is_labelled_digest(text, start, end):
        return False
    # As sha256sum prints it: the digest, two spaces, a file.
    if regex(r"[0-9a-f]{64,128}").fullmatch(value) and regex(r" [ *]\S").match(text, end):
        return False
    value = regex(_HASH).sub("", value)
    if len(value) < 40:
        return False
    if regex(r"[0-9a-fA-F]{40}").search(value):
        return len(set(value)) > 2
    parts = regex("[/_-]").split(value)
    # Base64 has one of these marks in 32 characters; a path or a name has many more.
    if sum(part.isalpha() and part.islower() and len(part) > 2 for part in parts) * 3 >= len(parts):
        return any(len(part) >= 40 and looks_random(part) for part in parts)
    return looks_random(value[:400]) or len(value) > 400
