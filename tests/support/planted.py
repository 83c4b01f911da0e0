"""Values planted in files, and a search for them that does not rely on the formats under test.

A planted value is "Zorvath" and the name of its place, so a failure says where it was left.
"""

import base64
import email
import email.policy
import gzip
import html
import io
import re
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

import zstandard
from msgspec import msgpack

from pii.base.segments import Replacement
from pii.formats.shared import registry
from pii.formats.shared.document import Document, Edits, plain_text

PLANTED = r"Zorvath[a-z]*"


class Sanitized(NamedTuple):
    document: Document
    copy: bytes

    @property
    def text(self):
        segments = self.document.segments
        return plain_text(segments, [segment.text for segment in segments])

    @property
    def places(self):
        """The places whose values were offered."""
        return set(re.findall(r"Zorvath([a-z]+)", self.text))

    @property
    def parts(self):
        return unzipped(self.copy)

    def segment(self, text):
        return next(segment for segment in self.document.segments if text in segment.text)


def edits_for(document, pattern=PLANTED, token="[PII_PERSON_{}]"):
    numbers, replacements = {}, {}
    for index, segment in enumerate(document.segments):
        spans = [(mark.start, mark.end) for mark in segment.marks]
        for start, end in spans or [match.span() for match in re.finditer(pattern, segment.text)]:
            number = numbers.setdefault(segment.text[start:end], len(numbers) + 1)
            replacement = Replacement(start, end, token.format(number))
            replacements.setdefault(index, []).append(replacement)
    return Edits(replacements)


def sanitize(data, name, pattern=PLANTED, token="[PII_PERSON_{}]"):
    """Hide the pattern and the format's marks, and check what holds for every copy."""
    stored = msgpack.encode(registry.read(data, name))
    document = msgpack.decode(stored, type=Document)
    edits = edits_for(document, pattern, token)
    original = b"" if document.format in registry.SPLICED else data
    copy = registry.write(original, document, edits)
    assert copy == registry.write(original, document, edits)
    read_back = "\n".join(segment.text for segment in registry.read_back(copy, name, document))
    assert re.findall(pattern, read_back) == []
    assert re.findall(r"(?i)\w*vath\w*", all_text(copy)) == []
    return Sanitized(document, copy)


def all_text(data):
    """All bytes of a file, unpacked and decoded in every way that a value could hide."""
    texts = [data.decode("latin-1"), data.replace(b"\0", b"").decode("latin-1")]
    if data.startswith(b"PK"):
        texts += map(all_text, unzipped(data).values())
    elif data.startswith(b"\x1f\x8b"):
        texts.append(all_text(gzip.decompress(data)))
    elif data.startswith(zstandard.FRAME_HEADER):
        texts.append(all_text(zstandard.ZstdDecompressor().stream_reader(data).read()))
    elif b"MIME-Version:" in data:
        for part in email.message_from_bytes(data, policy=email.policy.default).walk():
            texts += map(str, part.values())
            texts.append(all_text(part.get_payload(decode=True) or b""))
    else:
        blobs = re.findall(rb"base64,([\w+/=]+)", data)
        texts += (all_text(base64.b64decode(blob)) for blob in blobs)
    return html.unescape(unquote("\n".join(texts)))


def zipped(files, locked=()):
    """Members named in `locked` are flagged as encrypted."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        for name in locked:
            archive.getinfo(name).flag_bits |= 1
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
