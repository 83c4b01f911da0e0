"""A file's name may be wrong, so its first bytes tell its kind. A kind is given as a suffix."""

import re
from pathlib import PurePosixPath

from pii.base.decoding import decode
from pii.base.errors import ItemError
from pii.formats.shared.csv_dialect import is_table

HEAD_BYTES = 4096


def _signatures(patterns: dict[str, bytes]) -> dict[str, re.Pattern[bytes]]:
    return {kind: re.compile(pattern, re.DOTALL) for kind, pattern in patterns.items()}


_READABLE = _signatures(
    {
        ".zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08)",
        ".ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        ".pdf": rb"(?:\xef\xbb\xbf)?[\s\0]*%PDF-\d",
        ".png": rb"\x89PNG\r\n\x1a\n",
        ".jpg": rb"\xff\xd8\xff",
        ".tif": rb"II[*+]\0|MM\0[*+]",
        ".gif": rb"GIF8[79]a",
        ".bmp": rb"BM.{4}\0{4}.{2}\0\0",
        ".webp": rb"RIFF.{4}WEBP",
        ".rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    }
)
_DRAWING = rb"\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|[\x01\x02]\0\t\0\0[\x01\x03]|VCLMTF|II\xbc"
_UNSUPPORTED = _signatures(
    {
        "an archive other than ZIP": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|MSCF\0"
        rb"|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]|!<arch>\n",
        "a program": rb"\x7fELF|MZ.{0,62}\0\0|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm",
        "sound, video or a picture of another kind": rb"\0\0.{2}(?:ftyp|moov|jP  )|ID3[\x02-\x04]"
        rb"|RIFF.{4}(?:WAVE|AVI )|OggS\0|fLaC[\0\x80]|\x1a\x45\xdf\xa3|\x30\x26\xb2\x75|8BPS\0"
        rb"|\0\0\x01\0.\0|P[1-6]\s+(?:#[^\n]*\n)?\d+\s+\d+\s",
        "a vector picture": _DRAWING + rb"|%!PS|\xc5\xd0\xd3\xc6",
        "a database": rb"SQLite format 3\0|\0\x01\0\0Standard (?:Jet|ACE)|PAR1\x15|bplist0",
        "an Outlook store or TNEF attachment": rb"!BDN|\x78\x9f\x3e\x22",
        "a font": rb"wOF[F2]\0|OTTO\0|\0\x01\0\0\0",
        "encrypted data": rb"\s*-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED FILE|PKCS7)-|Salted__"
        rb"|age-encryption\.org/|\x30[\x80-\x84].{0,4}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07",
    }
)
_DRAWING_SUFFIXES = {".emf", ".emz", ".wmf", ".wmz", ".svg", ".svgz", ".svm", ".eps", ".pct"}
_DRAWING_SUFFIXES |= {".pict", ".wdp", ".ico"}

_MAIL_HEADERS = re.compile(
    rb"(?:\xef\xbb\xbf)?(From \S+ +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\n)?"
    rb"((?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+)"
)
_MAIL_PROOF = re.compile(rb"^(?:mime-version|received|content-transfer-encoding):", re.I | re.M)
_CARD = re.compile(rb"[\xbb\xbf\xef\xfe\xff]{0,3}\s*BEGIN:V(?:CARD|CALENDAR)\s", re.IGNORECASE)
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<\?xml\s")
_HTML = re.compile(
    r"(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body|meta|table|style)[\s>]", re.I | re.S
)


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def binary_kind(head: bytes) -> str | None:
    """The usual suffix of a format that is read, and that its signature gives away."""
    return next((kind for kind, signature in _READABLE.items() if signature.match(head)), None)


def unsupported_kind(head: bytes) -> str | None:
    """In words, a known kind of file that is not read, and must not pass as text."""
    return next((kind for kind, signature in _UNSUPPORTED.items() if signature.match(head)), None)


def is_drawing(name: str, head: bytes) -> bool:
    """Whether it is a picture that cannot be turned into pixels."""
    is_named_so = suffix_of(name) in _DRAWING_SUFFIXES and not binary_kind(head)
    return is_named_so or bool(re.match(_DRAWING, head, re.DOTALL))


def declared_kind(head: bytes) -> str | None:
    """Text that says what it is. Headers typed into a note do not make it mail."""
    if head.startswith(b"From ") and b" Mon Sep 17 00:00:00 2001" in head[:100]:
        return None  # Git's patches have the form of a mailbox, with this date.
    if (mail := _MAIL_HEADERS.match(head)) and (mail[1] or _MAIL_PROOF.search(mail[2])):
        return ".mbox" if mail[1] else ".eml"
    if _CARD.match(head.replace(b"\0", b"")):
        return ".vcf"
    if _XML.match(head):
        return ".html" if re.search(rb"<html[\s>]", head) else ".xml"
    return None


def likely_kind(head: bytes) -> str | None:
    """Markup or a table, in a file whose name says nothing that can be trusted."""
    try:
        text = decode(head)[0].lstrip()
    except ItemError:
        return None
    if _HTML.match(text):
        return ".html"
    if text.startswith("<?xml"):
        return ".xml"
    whole_lines = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
    return ".csv" if is_table(whole_lines if len(head) >= HEAD_BYTES else text) else None
