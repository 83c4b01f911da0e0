"""Small PDFs, and ways to see what is left in a copy."""

import io

import cv2
import numpy as np
import pypdfium2
from pypdf import PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    PdfObject,
    StreamObject,
    TextStringObject,
)
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.support.pictures import lettered

SIZE = (260, 130)


def drawn(*painters, size=SIZE, **options):
    """A PDF with a page for each painter, which is given a reportlab canvas."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=size, invariant=True, **options)
    canvas.setAuthor("")
    canvas.setTitle("")
    canvas.setSubject("")
    for painter in painters:
        painter(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def typed(*lines, pitch=14):
    def paint(canvas):
        for number, line in enumerate(lines):
            canvas.drawString(20, 100 - pitch * number, line)

    return paint


def both(*painters):
    return lambda canvas: [painter(canvas) for painter in painters]


def placed(image, x=20, y=10, scale=0.6):
    size = image.width * scale, image.height * scale
    return lambda canvas: canvas.drawImage(ImageReader(image), x, y, *size, mask="auto")


def operators(code):
    return lambda canvas: canvas.addLiteral(f"q {code} Q")


def outlines(text):
    """The path operators that draw a text's letters, without painting them."""
    ink = 255 - np.asarray(lettered(text, mode="L").resize((1280, 384)))
    contours = cv2.findContours((ink > 128).astype(np.uint8), cv2.RETR_LIST, 2)[0]
    return " ".join(
        " ".join(f"{x / 5 + 10} {60 - y / 5} {'l' if n else 'm'}" for n, ((x, y),) in enumerate(c))
        + " h"
        for c in contours
    )


def changed(data, change):
    writer = PdfWriter(clone_from=io.BytesIO(data))
    change(writer)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def pdf_value(value):
    if isinstance(value, PdfObject):
        return value
    if isinstance(value, dict):
        return DictionaryObject({NameObject(f"/{k}"): pdf_value(v) for k, v in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(pdf_value, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return FloatObject(value)


def stream(writer, data, **entries):
    content = DecodedStreamObject()
    content.set_data(data)
    content.update(pdf_value(entries))
    return writer._add_object(content)


def annotate(writer, **entries):
    writer.add_annotation(0, pdf_value({"Type": "/Annot", **entries}))


def rendered(data, page=0):
    with pypdfium2.PdfDocument(data) as pdf:
        return pdf[page].render(scale=2).to_pil().convert("RGB")


def searchable(data):
    """The text layer, as another library than the product's extracts it."""
    return " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(data)).pages).split())


def everything_in(data):
    """All bytes of a PDF, with each object decoded and each stream decompressed."""
    reader = PdfReader(io.BytesIO(data))
    parts = [data, searchable(data).encode()]
    for number in range(1, reader.trailer["/Size"]):
        value = reader.get_object(number)
        parts.append(value.get_data() if isinstance(value, StreamObject) else repr(value).encode())
    return b"\n".join(parts).replace(b"\0", b"")
