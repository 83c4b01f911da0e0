"""Files inside a PDF: in its list of attachments, or pinned to a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pii.base.segments import Role, Segment
from pii.formats.pdf.layout import Attachment, Pin
from pii.formats.pdf.source import opened, wide_text
from pii.formats.shared.nested import Parent


@dataclass(frozen=True)
class File:
    name: str
    content: bytes | None  # None if it is damaged, or only a reference to a file elsewhere


def read_attachments(data: bytes, pins: list[Pin], parent: Parent) -> Iterator[Attachment]:
    with opened(data) as pdf:
        places: list[int | Pin] = [*range(pdf.count_attachments()), *pins]
    seen = set()
    for place in places:
        file = file_at(data, place)
        parent.budget.unpack(len(file.content or b""))
        # Editors list a pinned file among the attachments too.
        if (key := (file.name, hash(file.content))) in seen:
            continue
        seen.add(key)
        where, name_segment = f"Attachment {file.name}", len(parent.segments)
        parent.segments.append(Segment(file.name, where, role=Role.NAME))
        if file.content is None:
            parent.unread.append(f"{where}: it is damaged")
        elif child := parent.nest(file.content, file.name, where):
            yield Attachment(place, name_segment, child)


def file_at(data: bytes, place: int | Pin) -> File:
    with opened(data) as pdf:
        if isinstance(place, int):
            return _file(pdf.get_attachment(place))
        page = pdf[place.page]
        annotation = raw.FPDFPage_GetAnnot(page, place.annotation)
        try:
            return _file(pdfium.PdfAttachment(raw.FPDFAnnot_GetFileAttachment(annotation), pdf))
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _file(attachment: Any) -> File:
    path = wide_text(raw.FPDFAttachment_GetName, attachment)
    name = path.replace("\\", "/").rpartition("/")[2] or "attachment"
    try:
        return File(name, bytes(attachment.get_data()))
    except pdfium.PdfiumError:
        return File(name, None)
