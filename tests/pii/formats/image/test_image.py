import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageFilter, PngImagePlugin
from reportlab.graphics.barcode import qrencoder

from pii.base.errors import ItemError
from pii.base.paths import RESOURCES
from pii.base.pictures import Box
from pii.formats import image
from pii.formats.image import frames, models
from pii.formats.shared import registry
from pii.formats.shared.document import Budget, Edits
from tests.support.pictures import (
    RED,
    hiding,
    lettered,
    red_pixels,
    saved,
    seen_in,
    text_of,
    with_face,
)

CARD = with_face(lettered("Driver Ines Vogt", "Gate seven is open"))


def opened(data):
    return Image.open(io.BytesIO(data))


def sanitized(data, **more):
    document = registry.read(data, "card.png")
    return document, registry.write(data, document, hiding(document, **more))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP"])
def test_only_sure_words_that_are_no_finding_survive(kind):
    document, copy = sanitized(saved(CARD, kind))
    assert text_of(document) == "Driver Ines Vogt\nGate seven is open"
    assert document.notes and not document.unread
    assert opened(copy).format == kind
    assert red_pixels(opened(copy)) == 0
    seen = seen_in(opened(copy))
    assert "Gate seven is open" in seen and "PERSON" in seen
    assert "Ines" not in seen and "Vogt" not in seen


def test_a_kept_picture_stays_with_its_findings_boxed():
    picture = registry.read(saved(CARD, "BMP"), "other.bmp").pictures[0]
    _, copy = sanitized(saved(CARD), kept_pictures=frozenset({picture.id}))
    assert red_pixels(opened(copy)) == red_pixels(CARD)
    assert "Vogt" not in seen_in(opened(copy))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_exif_turns_the_picture_and_all_metadata_goes(kind):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Tomas Okafor"})
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "Tomas Okafor")
    options = {"exif": exif, "pnginfo": text, "comment": "Okafor", "xmp": b"<x>Okafor</x>"}
    data = saved(CARD.rotate(90, expand=True), kind, **options) + b"Okafor"
    document, copy = sanitized(data)
    assert "Ines Vogt" in text_of(document)
    assert opened(copy).size == CARD.size
    assert b"Okafor" not in copy
    assert "Okafor" in "".join(s.text for s in image.read_back(data, document))
    assert "Okafor" not in "".join(s.text for s in image.read_back(copy, document))


@pytest.mark.parametrize("angle", [4, 90, 180, 268])
def test_noisy_scans_are_read_at_any_angle(angle):
    page = lettered("Driver Ines Vogt", "Gate seven is open", mode="L", pitch=25)
    page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.6))) * 0.85
    pixels += np.random.default_rng(0).normal(15, 7, pixels.shape)
    document, copy = sanitized(saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8))))
    assert text_of(document) == "Driver Ines Vogt\nGate seven is open"
    seen = seen_in(opened(copy))
    assert "Gate seven is open" in seen and "Vogt" not in seen


def test_numbers_do_not_run_into_the_next_word():
    line = "SSN 219-09-9999 IP 203.0.113.17"
    page = lettered(line, size=(420, 44), mode="L").resize((840, 88), Image.Resampling.BICUBIC)
    assert text_of(registry.read(saved(page, "JPEG", quality=50), "scan.jpg")) == line


def test_the_sample_scan_reads_as_it_was_typed():
    scan = RESOURCES / "sample" / "ops" / "delivery-receipt-scan.jpg"
    text = text_of(registry.read(scan.read_bytes(), scan.name))
    assert "Ines Vogt\nPhone: (202) 555-0147\nE-mail: ines.vogt@example.com\n" in text
    assert text.endswith("Signature:")


@pytest.mark.parametrize("ink", ["black", "white"])
def test_transparent_pictures_are_read_and_lose_their_unseen_pixels(ink):
    data = saved(lettered("Driver Ines Vogt", mode="RGBA", paper=(0, 0, 0, 0), ink=ink))
    assert text_of(registry.read(data, "logo.png")) == "Driver Ines Vogt"
    data = saved(Image.new("RGBA", (40, 40), (*RED, 0)))
    document = registry.read(data, "logo.png")
    copy = image.write(data, document, Edits(kept_pictures=frozenset({document.pictures[0].id})))
    assert red_pixels(opened(copy)) == 0


@pytest.mark.parametrize("mode", ["I;16", "CMYK", "1"])
def test_other_kinds_of_pixel(mode):
    page = lettered("Driver Ines Vogt", mode="L")
    deep = Image.fromarray(np.asarray(page).astype(np.uint16) * 257)
    page = deep if mode == "I;16" else page.convert(mode, dither=Image.Dither.NONE)
    document, copy = sanitized(saved(page, "TIFF"))
    assert text_of(document) == "Driver Ines Vogt"
    assert "Driver" in seen_in(opened(copy))


def test_every_page_of_a_tiff_is_sanitized():
    data = saved(lettered("Cover sheet"), "TIFF", save_all=True, append_images=[CARD.copy()])
    document, copy = sanitized(data)
    assert (
        [segment.where for segment in document.segments] == document.pages == ["Page 1", "Page 2"]
    )
    pages = opened(copy)
    pages.seek(1)
    assert "Gate" in seen_in(pages) and "Vogt" not in seen_in(pages)
    assert copy == image.write(data, document, hiding(document))


def test_an_animation_keeps_its_first_frame_and_says_so():
    document, copy = sanitized(
        saved(lettered("Cover"), "GIF", save_all=True, append_images=[CARD.copy()])
    )
    assert "animation" in document.unread[0]
    assert opened(copy).n_frames == 1


def test_a_wordless_picture_is_held_alone_but_not_inside_a_document():
    data = saved(with_face(lettered()))
    assert registry.read(data, "face.png").unread
    nested = registry.read(data, "face.png", Budget(depth=1))
    assert nested.notes and not nested.unread
    assert red_pixels(opened(image.write(data, nested, Edits()))) == 0


@pytest.mark.parametrize("module", [2, 4])
def test_a_qr_code_does_not_pass_for_a_character(module):
    code = qrencoder.QRCode(None, qrencoder.QRErrorCorrectLevel.L)
    code.addData("tel:202-555-0147")
    code.make()
    squares = Image.fromarray(np.kron(code.modules, np.ones((module, module))).astype(bool))
    picture = lettered("Gate seven")
    picture.paste(RED, (200, 6), squares)
    document, copy = sanitized(saved(picture))
    assert text_of(document) == "Gate seven"
    assert red_pixels(opened(copy)) == 0


def test_a_drawn_box_is_burned_in_and_names_the_words_below():
    data = saved(CARD)
    document = registry.read(data, "card.png")
    box = Box(0, 0.22, 0.42, 0.4, 0.66)
    [(segment, start, end)] = image.covered(document, [box])
    assert document.segments[segment].text[start:end] == "seven"
    assert "seven" not in seen_in(opened(image.write(data, document, Edits(boxes=[box]))))


def test_writing_showing_and_reading_again_need_no_ocr(monkeypatch):
    data = saved(CARD)
    document = registry.read(data, "card.png")
    monkeypatch.setattr(models, "_run", None)
    assert registry.read(data, "again.png") == document
    view = image.show_page(data, document, hiding(document), 0)
    assert opened(view.sanitized).tobytes() == opened(sanitized(data)[1]).tobytes()
    [(box, _, _)] = view.boxes
    assert 0.2 < box.left < 0.3 and box.bottom < 0.45


def test_a_damaged_picture_says_so():
    with pytest.raises(ItemError, match="damaged"):
        registry.read(saved(CARD)[:900], "card.png")


def test_too_many_pixels_are_refused_from_the_header():
    data = saved(CARD)
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + data[24:29]
    with pytest.raises(ItemError, match="120 million pixels"):
        registry.read(data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:], "big.png")


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(frames, "MAX_FRAMES", 1)
    with pytest.raises(ItemError, match="more than 1 pages"):
        registry.read(saved(CARD, "TIFF", save_all=True, append_images=[CARD.copy()]), "fax.tif")
