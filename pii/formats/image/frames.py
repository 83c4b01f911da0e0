"""Picture files as upright RGB frames, and back. Nothing but pixels and resolution is carried."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageOps, ImageStat, TiffImagePlugin

from pii.base.errors import ItemError

MAX_PIXELS = 120_000_000  # of one frame
MAX_FRAMES = 2000
_KINDS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")
_SUBFILE_TYPE, _THUMBNAIL = 254, 1
_TOO_LARGE = f"the picture has more than {MAX_PIXELS // 1_000_000} million pixels"


@dataclass(frozen=True)
class Frame:
    image: Image.Image
    bilevel: bool
    dpi: tuple[float, float] | None


class PictureFile:
    def __init__(self, data: bytes) -> None:
        with _decoding():
            self._file = Image.open(io.BytesIO(data), formats=_KINDS)
            # A phone's JPEG may hold previews and depth maps after the picture.
            self.kind = "JPEG" if self._file.format == "MPO" else str(self._file.format)
            self._check_size()
            self._pages = self._tiff_pages() if self.kind == "TIFF" else [0]
            moving = self.kind in ("PNG", "GIF", "WEBP")
            self.animated = moving and bool(getattr(self._file, "is_animated", False))

    def __len__(self) -> int:
        return len(self._pages)

    def frame(self, page: int) -> Frame:
        with _decoding():
            self._file.seek(self._pages[page])
            image = _flatten(ImageOps.exif_transpose(self._file))
            image.info = {}
            dpi = tuple(float(value) for value in self._file.info.get("dpi", ()))
            usable = len(dpi) == 2 and all(1 < value < 10_000 for value in dpi)
            return Frame(image, self._file.mode == "1", (dpi[0], dpi[1]) if usable else None)

    def metadata(self) -> list[str]:
        with _decoding():
            values = [*self._file.info.values(), *self._file.getexif().values()]
        texts = (v.decode(errors="ignore") if isinstance(v, bytes) else v for v in values)
        return [text for text in texts if isinstance(text, str)]

    def _tiff_pages(self) -> list[int]:
        pages: list[int] = []
        for index in range(MAX_FRAMES + 1):
            try:
                self._file.seek(index)
            except EOFError:
                return pages or [0]
            self._check_size()
            if not self._file.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL:
                pages.append(index)
        raise ItemError(f"the picture has more than {MAX_FRAMES:,} pages")

    def _check_size(self) -> None:
        if self._file.width * self._file.height > MAX_PIXELS:
            raise ItemError(_TOO_LARGE)


def encode(frames: Iterable[Frame], kind: str) -> bytes:
    buffer = io.BytesIO()
    if kind != "TIFF":
        _save(next(iter(frames)), kind, buffer)
        return buffer.getvalue()
    # One page at a time: `save_all` would hold them all.
    with TiffImagePlugin.AppendingTiffWriter(buffer) as pages:
        for frame in frames:
            _save(frame, kind, pages)
            pages.newFrame()
    return buffer.getvalue()


def _save(frame: Frame, kind: str, target: Any) -> None:
    image = frame.image
    options: dict[str, Any] = {"dpi": frame.dpi} if frame.dpi else {}
    if frame.bilevel:
        image = image.convert("1", dither=Image.Dither.NONE)
    if kind == "TIFF":
        options["compression"] = "group4" if frame.bilevel else "tiff_lzw"
    elif kind in ("JPEG", "WEBP"):
        options["quality"] = 88
    image.save(target, kind, **options)


def _flatten(image: Image.Image) -> Image.Image:
    """What a viewer shows. Pixels that hide behind full transparency are lost here."""
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, np.float32))
        image = Image.fromarray((values.clip(0) * (255 / (values.max() or 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    # White lettering was made for a dark page, and would vanish on a white one.
    light = alpha.getbbox() and ImageStat.Stat(image.convert("L"), alpha).mean[0] > 245
    sparse = ImageStat.Stat(alpha).mean[0] < 128
    page = Image.new("RGB", image.size, (64, 64, 64) if light and sparse else "white")
    page.paste(image, mask=alpha)
    return page


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ItemError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise ItemError(_TOO_LARGE) from None
    except Exception:  # Pillow's decoders raise many kinds, and may quote the file
        raise ItemError("the picture is damaged, or of a kind that cannot be read") from None
