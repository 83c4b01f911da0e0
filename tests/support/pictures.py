"""Small pictures with known words in them, and ways to see what is left in a copy."""

import io
import re

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pii.base.paths import RESOURCES
from pii.base.segments import Replacement
from pii.formats.image.ocr import read_words
from pii.formats.shared.document import Edits

FONT = RESOURCES / "fonts" / "Vera.ttf"
TOKEN = "[PII_PERSON_1]"
RED = (220, 20, 20)  # stands for a face or a signature: easy to look for in a copy


def lettered(*lines, size=(320, 96), ink="black", paper="white", mode="RGB", pitch=28):
    image = Image.new(mode, size, paper)
    font = ImageFont.truetype(FONT, 22)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((12, 10 + pitch * number), line, fill=ink, font=font)
    return image


def with_face(image):
    draw = ImageDraw.Draw(image)
    draw.rectangle((image.width - 60, 15, image.width - 10, 80), fill=RED)
    return image


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.copy().save(buffer, kind, **options)
    return buffer.getvalue()


def red_pixels(image):
    pixels = np.asarray(image.convert("RGB")).astype(int)
    return int(((pixels[..., 0] - pixels[..., 1] > 80) & (pixels[..., 0] > 150)).sum())


def seen_in(image):
    """What OCR reads in a picture."""
    return " ".join(word.text for word in read_words(np.asarray(image.convert("RGB"))).words)


def text_of(document):
    return "\n".join(segment.text for segment in document.segments)


def hiding(document, pattern="Ines Vogt", **more):
    """Edits that replace the format's own marks, and in segments without any, a pattern."""
    replacements = {}
    for index, segment in enumerate(document.segments):
        spans = [(mark.start, mark.end) for mark in segment.marks]
        spans = spans or [match.span() for match in re.finditer(pattern, segment.text)]
        replacements[index] = [Replacement(start, end, TOKEN) for start, end in spans]
    return Edits(replacements, **more)
