"""The two OCR models that come with rapidocr: one finds lines of text, the other reads them."""

import functools
import math
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pii.formats.image.words import Quad

Pixels = NDArray[Any]  # rows of RGB bytes

STRIP_HEIGHT = 48  # what the reading model takes
_MAX_STRIP_WIDTH = 6400
# Lines are found on a smaller picture, and read from the full one.
_FINDING_SIDE = 1120
_FINDING_PIXELS = 3_000_000
_MAX_LINES = 3000


@dataclass(frozen=True)
class Character:
    text: str
    x: float  # its middle, in the strip
    confidence: float
    space: float  # how likely it is that a space comes before it


def find_lines(pixels: Pixels) -> list[Quad]:
    """Each line lies along its longer side; whether it is upside down is not known yet."""
    from rapidocr.ch_ppocr_det.utils import DBPostProcess

    height, width = pixels.shape[:2]
    scale = min(
        2.0 if max(height, width) < 400 else 1.0,
        _FINDING_SIDE / min(height, width),
        math.sqrt(_FINDING_PIXELS / (height * width)),
    )
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    # The model misses text that touches the edge, and takes multiples of 32 only.
    edge = 16
    right, bottom = (edge + -side % 32 for side in size)
    paper = np.median(small[::4, ::4], axis=(0, 1)).tolist()
    padded = cv2.copyMakeBorder(small, edge, bottom, edge, right, cv2.BORDER_CONSTANT, value=paper)
    outline = DBPostProcess(0.3, 0.5, _MAX_LINES, unclip_ratio=1.6, use_dilation=True)
    boxes, _ = outline(_run("det", padded), padded.shape[:2])
    return [_quad((np.asarray(box, float) - edge) / scale) for box in boxes]


def cut_strip(pixels: Pixels, quad: Quad) -> Pixels:
    """The pixels of a line, upright and as high as the reading model wants them."""
    width = min(_MAX_STRIP_WIDTH, max(8, round(quad.width * STRIP_HEIGHT / quad.height)))
    # Warping skips pixels when it shrinks, so large text is cut out large and then averaged.
    factor = min(4, math.ceil(quad.height / STRIP_HEIGHT))
    size = width * factor, STRIP_HEIGHT * factor
    source = np.array(quad.corners()[:3], np.float32) - 0.5
    target = np.array([(0, 0), (size[0], 0), size], np.float32) - 0.5
    matrix = cv2.getAffineTransform(source, target)
    strip = cv2.warpAffine(
        pixels, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(cv2.resize(strip, (width, STRIP_HEIGHT), interpolation=cv2.INTER_AREA))


def read_strip(strip: Pixels) -> list[Character]:
    """Decoded here, since rapidocr's own results have no confidence for single characters."""
    padded = cv2.copyMakeBorder(strip, 0, 0, 0, -strip.shape[1] % 8, cv2.BORDER_REPLICATE)
    steps = _run("rec", padded)[0]
    best, confidence = steps.argmax(axis=1), steps.max(axis=1)
    step = padded.shape[1] / len(steps)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    characters = []
    previous = 0
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        if best[start]:
            text, x = _symbols()[best[start]], (start + end) / 2 * step
            space = float(steps[previous:start, -1].max(initial=0))
            characters.append(Character(text, x, float(confidence[start:end].max()), space))
            previous = end
    return characters


@functools.cache
def alphabet() -> frozenset[str]:
    return frozenset(_symbols())


@functools.cache
def _symbols() -> list[str]:
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"].splitlines()
    return ["", *listed, " "]


def _quad(corners: NDArray[Any]) -> Quad:
    along, down = corners[1] - corners[0], corners[3] - corners[0]
    origin = corners[0]
    if np.hypot(*down) > 1.5 * np.hypot(*along):
        origin, along, down = corners[1], down, -along
    width, height = float(np.hypot(*along)), float(np.hypot(*down))
    return Quad(float(origin[0]), float(origin[1]), width, height, math.atan2(along[1], along[0]))


def _run(model: str, pixels: Pixels) -> NDArray[np.float32]:
    planes = pixels[:, :, ::-1].transpose(2, 0, 1)[np.newaxis].astype(np.float32) / 127.5 - 1
    session = _session(model)
    return np.asarray(session.run(None, {session.get_inputs()[0].name: planes})[0])


@functools.cache
def _session(model: str) -> Any:
    """Opened by path: rapidocr's own loader would download what it misses."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1  # files are read in one process for each core
    options.enable_cpu_mem_arena = False  # it would keep the peak of the largest page
    path = files("rapidocr") / "models" / f"PP-OCRv6_{model}_small.onnx"
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
