"""Markup can carry a file as a data URI or as bare base64. Such a file is read as a nested one."""

import base64
import binascii
import mimetypes
import re
from urllib.parse import unquote_to_bytes

from pii.formats.shared.sniffing import HEAD_BYTES, binary_kind, is_drawing, unsupported_kind
from pii.formats.shared.walk import Walk

# Its payload may be wrapped over lines, by real breaks or by entities, or escaped for JSON.
DATA_URI = re.compile(
    r"data:(?P<type>[\w.+-]{1,40}\\?/[\w.+-]{1,100})?(?:;[\w-]{1,40}=[^;,\s]{0,200}){0,4};base64,"
    r"(?P<payload>(?:[\w+/=-]++|%[0-9A-F]{2}|\\/|\s*\n\s*+|&#x?\w{1,6};)++)",
    re.IGNORECASE | re.ASCII,
)
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]{64,}")
_ESCAPES = re.compile(r"&#(x?)(\w+);")
# Not the module's own table, which takes in whatever this system has registered.
MEDIA_TYPES = mimetypes.MimeTypes()


def suffix_for(media_type: str) -> str:
    return MEDIA_TYPES.guess_extension(media_type) or ""


def data_uri(walk: Walk, match: re.Match[str], where: str) -> str:
    """The URI of the file's sanitized copy, or an empty one where it is left out."""
    media_type = (match["type"] or "text/plain").replace("\\", "").lower()
    if "font" in media_type:
        walk.note("Embedded fonts are dropped.")
        return "data:,"
    data = _decoded(match["payload"])
    if data is None:
        walk.leave_out(where, "it is damaged")
        return "data:,"
    copy = walk.picture(data, "embedded" + suffix_for(media_type), where)
    if copy is None:
        return "data:,"
    if copy.suffix:
        media_type = MEDIA_TYPES.types_map[True][copy.suffix]
    return f"data:{media_type};base64,{base64.b64encode(copy.data).decode()}"


def base64_file(walk: Walk, text: str, where: str) -> str | None:
    """If `text` is a file in base64: its sanitized copy in base64, or "" where it is left out."""
    if len(text) < 64 or not _BASE64.fullmatch(text) or not (data := _decoded(text)):
        return None
    head = data[:HEAD_BYTES]
    # Long words and hashes decode too, by chance even to something with a short signature.
    is_long = len(data) > 300
    if not (binary_kind(head) or (is_long and (unsupported_kind(head) or is_drawing("", head)))):
        return None
    copy = walk.picture(data, "embedded", where)
    return base64.b64encode(copy.data).decode() if copy else ""


def _decoded(payload: str) -> bytes | None:
    try:
        plain = _ESCAPES.sub(lambda match: chr(int(match[2], 16 if match[1] else 10)), payload)
        return base64.urlsafe_b64decode(unquote_to_bytes(plain) + b"==")
    except (binascii.Error, ValueError):
        return None
