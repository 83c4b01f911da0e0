"""The ways in which something that was never examined could pass as pixels of a page."""

import math
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from reportlab.graphics.barcode import code128, qr

from pii.formats.pdf.reading import UNSEEN_NOTE
from pii.formats.shared import registry
from tests.support import pdfs
from tests.support.pdfs import annotate, both, changed, drawn, operators, placed, typed
from tests.support.pictures import RED, hiding, lettered, red_pixels, seen_in, text_of, with_face

HEADING = typed("Delivery note")
CARD = with_face(lettered("Driver Ines Vogt", "Gate seven is open"))
LOOPS = [(30 + t * 2 + 9 * math.cos(t), 40 + 14 * math.sin(t)) for t in np.arange(0, 40, 0.25)]
STROKE = " ".join(f"{x:.1f} {y:.1f} {'l' if n else 'm'}" for n, (x, y) in enumerate(LOOPS))
IN_RED = "0.86 0.08 0.08 rg 0.86 0.08 0.08 RG"


def sanitized(data, **more):
    document = registry.read(data, "note.pdf")
    return document, registry.write(data, document, hiding(document, **more))


def page(painter):
    return drawn(both(HEADING, painter))


def in_form(canvas):
    canvas.beginForm("card")
    placed(CARD, 0, 0)(canvas)
    canvas.endForm()
    canvas.translate(20, 10)
    canvas.doForm("card")


def qr_code(size):
    def paint(canvas):
        canvas.setFillColorRGB(0.86, 0.08, 0.08)
        code = qr.QrCode("tel:202-555-0147", width=size, height=size, qrBorder=0)
        code.drawOn(canvas, 130, 5)

    return paint


def bar_code(canvas):
    canvas.setFillColorRGB(0.86, 0.08, 0.08)
    code128.Code128("2025550147", barWidth=1, barHeight=30).drawOn(canvas, 20, 20)


def with_appearance(code, **entries):
    def change(writer):
        look = pdfs.stream(writer, code.encode(), Subtype="/Form", BBox=[0, 0, 200, 70])
        annotate(writer, Rect=[0, 0, 200, 70], AP={"N": look}, **entries)

    return changed(drawn(HEADING), change)


def with_resources(code, resources):
    def change(writer):
        writer.pages[0]["/Resources"].update(pdfs.pdf_value(resources(writer)))

    return changed(page(operators(code)), change)


def tile(writer):
    code = f"{IN_RED} {STROKE} S".encode()
    cell = {"BBox": [0, 0, 200, 70], "XStep": 200, "YStep": 70, "Resources": {}}
    kind = {"PatternType": 1, "PaintType": 1, "TilingType": 1}
    return {"Pattern": {"P": pdfs.stream(writer, code, **cell, **kind)}}


def mask(writer):
    group = {"S": "/Transparency", "CS": "/DeviceGray"}
    code = f"1 G 2 w {STROKE} S".encode()
    form = pdfs.stream(writer, code, Subtype="/Form", BBox=[0, 0, 200, 70], Group=group)
    return {"ExtGState": {"M": {"SMask": {"S": "/Luminosity", "G": form}}}}


def ink(writer):
    points = [value for point in LOOPS for value in point]
    annotate(writer, Subtype="/Ink", Rect=[0, 0, 200, 70], InkList=[points], C=[0.86, 0.08, 0.08])


def short_lines():
    pairs = pairwise(LOOPS)
    return " ".join(f"{a:.1f} {b:.1f} m {c:.1f} {d:.1f} l S" for (a, b), (c, d) in pairs)


DRAWINGS = {
    "signature": lambda: page(operators(f"{IN_RED} {STROKE} S")),
    "signature of short lines": lambda: page(operators(f"{IN_RED} {short_lines()}")),
    "ink annotation": lambda: changed(drawn(HEADING), ink),
    "stamp": lambda: with_appearance(f"{IN_RED} {STROKE} S", Subtype="/Stamp"),
    "signature field": lambda: with_appearance(
        f"{IN_RED} {STROKE} S", Subtype="/Widget", FT="/Sig"
    ),
    "pattern": lambda: with_resources("/Pattern cs /P scn 0 0 200 70 re f", tile),
    "soft mask": lambda: with_resources(f"/M gs {IN_RED} 0 0 200 70 re f", mask),
    "small QR code": lambda: page(qr_code(30)),
    "tiny QR code": lambda: page(qr_code(18)),
    "large QR code": lambda: page(qr_code(120)),
    "bar code": lambda: page(bar_code),
    "photo": lambda: page(placed(Image.new("RGB", (80, 80), RED))),
    "inline photo": lambda: page(lambda c: c.drawInlineImage(Image.new("RGB", (9, 9), RED), 9, 9)),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_what_is_no_word_is_blanked_unless_it_is_kept(name):
    data = DRAWINGS[name]()
    document, copy = sanitized(data)
    assert red_pixels(pdfs.rendered(copy)) == 0
    assert "Delivery note" in pdfs.searchable(copy)
    assert any("blanked" in note for note in document.notes) and not document.unread
    kept = frozenset(picture.id for picture in document.pictures)
    copy = registry.write(data, document, hiding(document, kept_pictures=kept))
    assert red_pixels(pdfs.rendered(copy)) > 50


def with_unicode_map(target):
    def change(writer):
        pairs = "".join(f"<{code:02X}> <{target(code):04X}>\n" for code in range(33, 127))
        table = (
            f"1 begincodespacerange <00> <FF> endcodespacerange 94 beginbfchar {pairs} endbfchar"
        )
        font = writer.pages[0]["/Resources"]["/Font"]["/F1"]
        font.update(pdfs.pdf_value({"ToUnicode": pdfs.stream(writer, table.encode())}))

    return changed(drawn(typed("Driver Ines Vogt")), change)


def unseen(text):
    return operators(f"BT 3 Tr /F1 12 Tf 27 52 Td ({text}) Tj ET")


LETTERING = {
    "image": lambda: page(placed(CARD)),
    "image in a form": lambda: page(in_form),
    "sideways scan": lambda: drawn(placed(CARD.rotate(90, expand=True)), size=(130, 260)),
    "scan with a wrong text layer": lambda: drawn(both(placed(CARD), unseen("Drlver lnes V0qt"))),
    "scan over its text": lambda: drawn(both(typed("", "", "", "  Drlver V0qt"), placed(CARD))),
    "outlines": lambda: page(operators(pdfs.outlines("Driver Ines Vogt") + " f*")),
    "clip": lambda: page(operators(pdfs.outlines("Driver Ines Vogt") + " W* n 0 0 250 70 re f")),
    "text as a clip": lambda: page(
        operators("BT 7 Tr /F1 16 Tf 20 40 Td (Driver Ines Vogt) Tj ET 0 0 250 70 re f")
    ),
    "font without meaning": lambda: with_unicode_map(lambda code: 0xE000 + code),
    "font with another script": lambda: with_unicode_map(lambda code: 0x0E00 + code % 46 + 1),
    "font with a wrong meaning": lambda: with_unicode_map(lambda code: 33 + (code + 7) % 94),
}


@pytest.mark.parametrize("name", LETTERING)
def test_words_that_are_only_pixels_are_read_and_boxed(name):
    document, copy = sanitized(LETTERING[name]())
    assert text_of(document).count("Driver Ines Vogt") == 1
    assert not document.unread and not any(segment.marks for segment in document.segments)
    seen = seen_in(pdfs.rendered(copy))
    assert "Driver" in seen and "Ines" not in seen and "Vogt" not in seen
    assert red_pixels(pdfs.rendered(copy)) == 0
    assert "Driver [PII_PERSON_1]" in pdfs.searchable(copy)
    assert "V0qt" not in pdfs.searchable(copy)
    assert (UNSEEN_NOTE in document.notes) == name.startswith("scan")


@pytest.mark.parametrize("entries", [{"Subtype": "/Widget", "FT": "/Sig"}, {"Subtype": "/Ink"}])
def test_a_legible_signature_is_boxed_though_no_detector_knows_it(entries):
    document, copy = sanitized(with_appearance(pdfs.outlines("Brekke") + " f*", **entries))
    assert "Brekke" in text_of(document)
    assert "Brekke" not in seen_in(pdfs.rendered(copy)) + pdfs.searchable(copy)
    assert "Delivery note" in pdfs.searchable(copy)


def test_ink_around_the_words_of_a_scan_hides_none():
    def ring(writer):
        points = [22, 26, 150, 26, 150, 48, 22, 48, 22, 26]
        annotate(writer, Subtype="/Ink", Rect=[22, 26, 150, 48], InkList=[points], C=[1, 0, 0])

    document = registry.read(changed(page(placed(CARD)), ring), "note.pdf")
    assert "seven" in text_of(document)
    assert not any(segment.marks for segment in document.segments)


def test_a_kept_picture_has_its_findings_boxed_and_one_id_wherever_it_is():
    elsewhere = registry.read(page(placed(CARD, 40, 20, 0.5)), "other.pdf").pictures[0]
    _, copy = sanitized(page(placed(CARD)), kept_pictures=frozenset({elsewhere.id}))
    assert red_pixels(pdfs.rendered(copy)) > 1000
    assert "Vogt" not in seen_in(pdfs.rendered(copy))


def test_images_that_differ_only_in_their_mask_have_different_ids():
    def identify(word):
        image = Image.new("RGBA", (120, 50))
        image.putalpha(lettered(word, size=image.size, mode="L", ink=255, paper=0))
        return registry.read(page(placed(image)), "note.pdf").pictures[0].id

    assert identify("Vogt") != identify("Okafor")


def test_a_picture_that_cannot_be_decoded_is_named():
    def resources(writer):
        entries = {"Subtype": "/Image", "Width": 9, "Height": 9, "Filter": "/DCTDecode"}
        return {"XObject": {"I": pdfs.stream(writer, b"no picture", **entries)}}

    document = registry.read(with_resources("50 0 0 50 9 9 cm /I Do", resources), "note.pdf")
    assert document.unread == ["Page 1: a picture that is damaged"]


def test_addresses_in_a_scanned_typewriter_font_stay_whole():
    lines = ["ssh ines.vogt@gate.example.com", "from 203.0.113.17 port 22", "cat /etc/mime.types"]
    printed = drawn(both(lambda canvas: canvas.setFont("Courier", 12), typed(*lines)))
    document = registry.read(drawn(placed(pdfs.rendered(printed), 0, 0, 0.5)), "scan.pdf")
    assert text_of(document).split() == " ".join(lines).split()


def test_a_box_over_a_scan_is_not_lifted():
    document, copy = sanitized(drawn(both(placed(CARD), operators("68 46 80 17 re f"))))
    assert "Gate seven" in text_of(document) and "Vogt" not in text_of(document)
    assert "Vogt" not in seen_in(pdfs.rendered(copy))


def test_tables_fills_and_frames_stay_as_they_are():
    def table(canvas):
        canvas.setFillGray(0.8)
        for row in range(0, 6, 2):
            for column in range(5):
                canvas.rect(20 + 30 * column, 10 + 12 * row, 30, 12, stroke=0, fill=1)
        canvas.grid(range(20, 171, 30), range(10, 83, 12))
        canvas.roundRect(185, 40, 60, 40, 8, fill=1)
        canvas.circle(200, 20, 5)
        for step in range(0, 60, 2):
            canvas.rect(185 + step, 90, 1, 1, stroke=0, fill=1)
            canvas.rect(185, 90 + step / 2, 1, 1, stroke=0, fill=1)
        canvas.lines([(220, 15, 230, 25), (220, 25, 230, 15)])

    data = page(table)
    document, copy = sanitized(data)
    assert not document.pictures
    before, after = (np.asarray(pdfs.rendered(pdf).reduce(8), int) for pdf in (data, copy))
    assert abs(before - after).mean() < 5


def test_white_text_on_a_blanked_photo_stays_readable():
    photo = placed(Image.new("RGB", (200, 40), (20, 40, 90)), 10, 85, 1)
    _, copy = sanitized(drawn(both(photo, lambda canvas: canvas.setFillGray(1), HEADING)))
    assert seen_in(pdfs.rendered(copy)) == "Delivery note"


@pytest.mark.parametrize(
    "painter",
    [
        typed(),
        placed(with_face(lettered())),
        both(placed(with_face(lettered()), 0, 0, 0.8), HEADING),
    ],
    ids=["empty", "photo", "photo with a stamp"],
)
def test_a_pdf_in_which_nothing_was_read_is_held(painter):
    assert "no words" in registry.read(drawn(painter), "scan.pdf").unread[0]
