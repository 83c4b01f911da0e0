"""MBOX. Its copy is one EML file, with each message attached to it."""

import re

from pii.formats.mail import message
from pii.formats.shared.walk import Walk, Walked

# Not every program escapes "From " in a body, so a header has to follow.
_SEPARATOR = re.compile(rb"^(?:\xef\xbb\xbf)?From [^\n]*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)


def _traverse(data: bytes, walk: Walk) -> bytes:
    parts = []
    for number, raw in enumerate(filter(bytes.strip, _SEPARATOR.split(data)), 1):
        parsed = message.parse(_ESCAPED.sub(rb"\1", raw))
        written = message.sanitized(parsed, walk, f"Message {number} › ")
        if walk.writing:
            parts.append(message.enclosed(written))
    return b"MIME-Version: 1.0\r\n" + message.multipart("mixed", parts)


FORMAT = Walked("mail.mbox", _traverse, ".eml", message.traverse, message.html_texts).declared()
