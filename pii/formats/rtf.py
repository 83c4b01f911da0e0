"""RTF. Its copy is its text, with headers, notes, comments and text boxes in their places."""

import codecs
import re

from striprtf.striprtf import rtf_to_text

from pii.base.segments import Segment
from pii.formats.shared.walk import Walk, Walked

# The library passes over these groups, so they are turned into plain ones.
_ASIDES = re.compile(
    r"\{\s*(?:\\\*\s*)?\\(?:(?:header|footer)[lrf]?|footnote|annotation|shptxt)(?![a-z]) ?"
)
_SHAPES = re.compile(r"(?:\\\*\s*)?\\(?:shp|shpinst|shpgrp)(?![a-z])")
_PICTURE_DATA = re.compile(r"(?<![\w\\'])(?:[0-9a-fA-F]{64,}+\s*+){2,}+")
_BINARY = re.compile(r"\\bin(\d{1,10}) ?")


def text_of(data: bytes, walk: Walk) -> str:
    source = _without_binary(data.decode("latin-1"))
    if "\\pict" in source:
        walk.note("The pictures of an RTF file are dropped.")
    if "\\objdata" in source:
        walk.leave_out("Embedded object", "objects in RTF files are not read")
    encoding = _encoding(source)
    source = _SHAPES.sub("", _ASIDES.sub(r"{\\par ", _PICTURE_DATA.sub("", source)))
    source = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", source)
    text: str = rtf_to_text(source[source.find("{") :], encoding, errors="replace")
    # RTF spells an emoji as its two UTF-16 halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def _without_binary(source: str) -> str:
    kept, position = [], 0
    while match := _BINARY.search(source, position):
        kept.append(source[position : match.start()])
        position = match.end() + int(match[1])
    return "".join(kept) + source[position:]


def _encoding(source: str) -> str:
    declared = re.search(r"\\ansicpg(\d+)", source[:1000])
    try:
        return codecs.lookup(f"cp{declared[1]}").name if declared else "cp1252"
    except LookupError:
        return "cp1252"


def _traverse(data: bytes, walk: Walk) -> bytes:
    walk.note("The copy of an RTF file is its text alone.")
    return walk.text(Segment(text_of(data, walk))).encode()


def _traverse_copy(copy: bytes, walk: Walk) -> bytes:
    return walk.text(Segment(copy.decode())).encode()


FORMAT = Walked("rtf", _traverse, ".txt", _traverse_copy).declared()
