"""What lies on top of a page: form fields, comments, links, redaction marks, attached files."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pii.formats.image.words import Rect, bounds, union
from pii.formats.pdf.source import wide_text

# These have no look worth keeping: an icon, or the outline of a redaction to come.
_UNDRAWN = {
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_LINK,
    raw.FPDF_ANNOT_POPUP,
    raw.FPDF_ANNOT_REDACT,
    raw.FPDF_ANNOT_FILEATTACHMENT,
}
_MEDIA = {
    raw.FPDF_ANNOT_SOUND,
    raw.FPDF_ANNOT_MOVIE,
    raw.FPDF_ANNOT_SCREEN,
    raw.FPDF_ANNOT_THREED,
    raw.FPDF_ANNOT_RICHMEDIA,
}
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TYPED = {raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX}


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    secret: bool
    rect: Rect


@dataclass(frozen=True)
class Comment:
    text: str
    author: str
    rect: Rect


@dataclass
class Annotations:
    """Rectangles are in the PDF's own coordinates."""

    fields: list[Field] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    redactions: list[Rect] = field(default_factory=list)
    ink: list[Rect] = field(default_factory=list)
    signatures: list[Rect] = field(default_factory=list)
    has_media: bool = False


def read_annotations(pdf: Any, page: Any) -> Annotations:
    found = Annotations()
    for _, annotation in _each(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        found.has_media |= kind in _MEDIA
        if kind == raw.FPDF_ANNOT_INK:
            found.ink.append(_rect(annotation))
        if kind == raw.FPDF_ANNOT_WIDGET:
            found.fields += _field(pdf, annotation)
            found.signatures += [_rect(annotation)] if _is_signature(pdf, annotation) else []
        elif kind == raw.FPDF_ANNOT_LINK:
            found.links += _link(pdf, annotation)
        elif kind != raw.FPDF_ANNOT_POPUP:
            text, author = _string(annotation, b"Contents"), _string(annotation, b"T")
            if kind == raw.FPDF_ANNOT_REDACT:
                found.redactions += _marked(annotation)
                text = ""  # editors put the marked words there
            found.comments.append(Comment(text, author, _rect(annotation)))
    return found


def pinned_files(page: Any) -> list[int]:
    return [n for n, annotation in _each(page) if raw.FPDFAnnot_GetFileAttachment(annotation)]


def merge_appearances(pdf: Any, page: Any, index: int) -> None:
    """Make the look of annotations part of the open page, where it is examined like the rest.

    PDFium's flattening loses inherited resources and inherits a stray transformation from the
    page's content. So it runs on an emptied copy of the page, which is then laid over the real one.
    """
    if not any(_is_drawn(annotation) for _, annotation in _each(page)):
        return
    for _, annotation in _each(page):
        _fit_to_marked_text(annotation)
    # Drawing gives an appearance to the annotations that have none.
    page.render(scale=1 / max(page.get_size()), may_draw_forms=False).close()
    left, bottom, right, top = page.get_bbox()
    with pdfium.PdfDocument.new() as scratch:
        scratch.import_pages(pdf, [index])
        copy = scratch[0]
        for number in reversed([n for n, annotation in _each(copy) if not _is_drawn(annotation)]):
            raw.FPDFPage_RemoveAnnot(copy, number)
        while raw.FPDFPage_CountObjects(copy):
            content = raw.FPDFPage_GetObject(copy, 0)
            raw.FPDFPage_RemoveObject(copy, content)
            raw.FPDFPageObj_Destroy(content)
        copy.gen_content()
        copy.set_rotation(0)
        copy.set_mediabox(left, bottom, right, top)
        copy.set_cropbox(left, bottom, right, top)
        if raw.FPDFPage_Flatten(copy, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_FAIL:
            raise pdfium.PdfiumError("flattening failed")
        copy.close()
        template = scratch.page_as_xobject(0, pdf)
        overlay = template.as_pageobject()
        overlay.transform(pdfium.PdfMatrix().translate(left, bottom))
        page.insert_obj(overlay)
        template.close()


def _fit_to_marked_text(annotation: Any) -> None:
    """Flattening puts an appearance into the rectangle, which a highlight may have wrong."""
    marks_text = raw.FPDFAnnot_CountAttachmentPoints(annotation)
    if marks_text and _is_drawn(annotation) and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
        left, bottom, right, top = union(_marked(annotation))
        raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))


def _each(page: Any) -> Iterator[tuple[int, Any]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield index, annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _is_drawn(annotation: Any) -> bool:
    unseen = raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
    return not unseen and raw.FPDFAnnot_GetSubtype(annotation) not in _UNDRAWN


def _string(annotation: Any, key: bytes) -> str:
    return wide_text(raw.FPDFAnnot_GetStringValue, annotation, key).strip()


def _rect(annotation: Any) -> Rect:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    return bounds([(rect.left, rect.bottom), (rect.right, rect.top)])


def _marked(annotation: Any) -> list[Rect]:
    rects = []
    q = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, q):
            rects.append(bounds([(q.x1, q.y1), (q.x2, q.y2), (q.x3, q.y3), (q.x4, q.y4)]))
    return rects or [_rect(annotation)]


def _is_signature(pdf: Any, annotation: Any) -> bool:
    kind = raw.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) if pdf.formenv else None
    return kind == raw.FPDF_FORMFIELD_SIGNATURE or _string(annotation, b"FT") == "Sig"


def _field(pdf: Any, annotation: Any) -> list[Field]:
    form = pdf.formenv
    if not form or raw.FPDFAnnot_GetFormFieldType(form, annotation) not in _TYPED:
        return []
    name = wide_text(raw.FPDFAnnot_GetFormFieldName, form, annotation).rpartition(".")[2]
    # Names are often like "f1_07[0]", and the tooltip says what the field is for.
    label = wide_text(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    value = wide_text(raw.FPDFAnnot_GetFormFieldValue, form, annotation).strip()
    secret = raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    return [Field(label or name, value, bool(secret), _rect(annotation))] if value else []


def _link(pdf: Any, annotation: Any) -> list[str]:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    size = raw.FPDFAction_GetURIPath(pdf, action, None, 0) if action else 0
    if size <= 1:
        return []
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, size)
    return [buffer.value.decode(errors="replace")]
