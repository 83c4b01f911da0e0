"""A PDF's properties: the Info dictionary and XMP. PDFium shows neither in full, so pypdf reads."""

import io
import logging
from collections.abc import Iterator

from lxml import etree
from pypdf import PdfReader
from pypdf.generic import StreamObject

from pii.base.findings import PiiType
from pii.base.segments import Mark, Segment
from pii.formats.shared.nested import Parent

WHERE = "Properties"
_PEOPLE = {"Author", "creator", "contributor", "LastModifiedBy", "CaptionWriter"}
# Written by programs about themselves, or a thumbnail. Like all but the title, they are dropped.
_TECHNICAL = {
    *("Producer", "Creator", "CreatorTool", "softwareAgent", "xmptk", "PDFVersion", "format"),
    *("CreationDate", "ModDate", "CreateDate", "ModifyDate", "MetadataDate", "date", "when"),
    *("DocumentID", "InstanceID", "OriginalDocumentID", "documentID", "instanceID", "about"),
    *("Trapped", "PTEX.Fullbanner", "image", "lang", "parseType", "schemas"),
}
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"

# Its complaints about a file quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)


def read_properties(data: bytes, parent: Parent) -> int | None:
    """Add them to `parent`. The result is the index of the title's segment."""
    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.root_object.get("/NeedsRendering") == True:  # noqa: E712 (pypdf's own boolean)
            parent.unread.append("an XFA form, which only Adobe's programs can show")
        found = [*_info(reader), *_xmp(reader), *_fields_without_place(reader)]
    except Exception:  # pypdf repairs less than PDFium, and raises many kinds
        parent.unread.append("the PDF's properties, which are damaged")
        return None
    title = None
    for name, value in dict.fromkeys(found):
        text = value.encode(errors="replace").decode().strip("\0 \t\r\n")
        if text and name not in _TECHNICAL:
            title = len(parent.segments) if name == "Title" and title is None else title
            marks = (Mark(0, len(text), PiiType.PERSON),) if name in _PEOPLE else ()
            parent.segments.append(Segment(text, WHERE, name, marks=marks))
    return title


def _info(reader: PdfReader) -> Iterator[tuple[str, str]]:
    for key, entry in (reader.metadata or {}).items():
        if isinstance(value := entry.get_object(), str):
            yield key.removeprefix("/"), str(value)


def _xmp(reader: PdfReader) -> Iterator[tuple[str, str]]:
    entry = reader.root_object.get("/Metadata")
    stream = entry.get_object() if entry else None
    if not isinstance(stream, StreamObject) or not (packet := stream.get_data().strip()):
        return
    root = etree.fromstring(packet, etree.XMLParser(resolve_entities=False, recover=True))
    for element in () if root is None else root.iter(etree.Element):
        names = [_local(e.tag) for e in (element, *element.iterancestors()) if _RDF not in e.tag]
        if _TECHNICAL.isdisjoint(names):
            yield (names or ["XMP"])[0], element.text or ""
            yield from ((_local(str(key)), str(value)) for key, value in element.attrib.items())


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _fields_without_place(reader: PdfReader) -> Iterator[tuple[str, str]]:
    """Values that a form carries on no page, and the name of whoever signed it."""
    for name, field in (reader.get_fields() or {}).items():
        value = field.value
        if isinstance(value, dict) and "/Name" in value:
            yield "Author", str(value["/Name"])
        elif field.field_type == "/Tx" and isinstance(value, str) and not field.kids:
            source = field.indirect_reference.get_object() if field.indirect_reference else {}
            if isinstance(source, dict) and "/Rect" not in source:
                yield name, str(value)
