"""The order in which a person reads the lines that OCR found."""

from collections.abc import Sequence
from statistics import median

from pii.formats.image.words import Quad, Rect, bounds

# Narrower columns, in line heights, are those of a table or a form, which is read across.
_PROSE_WIDTH = 11


def reading_order(lines: Sequence[Quad]) -> list[int]:
    if not lines:
        return []
    page = Quad(0, 0, 0, 0, max(lines, key=lambda line: line.width).angle)
    rects = [bounds(map(page.locate, line.corners())) for line in lines]
    height = median(line.height for line in lines)
    order: list[int] = []
    pending = [list(range(len(lines)))]
    while pending:
        block = pending.pop()
        parts = _columns(block, rects, height) or _bands(block, rects, height)
        if parts:
            pending += reversed(parts)
        else:
            order += _rows(block, rects)
    return order


def _columns(block: list[int], rects: list[Rect], height: float) -> list[list[int]]:
    columns = _split(block, rects, 0, 0)
    prose = all(
        len(column) > 2
        and median(rects[i][2] - rects[i][0] for i in column) > _PROSE_WIDTH * height
        for column in columns
    )
    return columns if prose and len(columns) > 1 else []


def _bands(block: list[int], rects: list[Rect], height: float) -> list[list[int]]:
    for gap in (2 * height, height, height / 2):
        if len(bands := _split(block, rects, 1, gap)) > 1:
            return bands
    return []


def _split(block: list[int], rects: list[Rect], axis: int, gap: float) -> list[list[int]]:
    parts: list[list[int]] = []
    reach = -float("inf")
    for index in sorted(block, key=lambda i: rects[i][axis]):
        if rects[index][axis] > reach + gap:
            parts.append([])
        parts[-1].append(index)
        reach = max(reach, rects[index][axis + 2])
    return parts


def _rows(block: list[int], rects: list[Rect]) -> list[int]:
    rows: list[list[int]] = []
    for index in sorted(block, key=lambda i: rects[i][1] + rects[i][3]):
        _, top, _, bottom = rects[index]
        first = rects[rows[-1][0]] if rows else None
        if first is None or (top + bottom) / 2 > first[3] - (first[3] - first[1]) / 10:
            rows.append([])
        rows[-1].append(index)
    return [index for row in rows for index in sorted(row, key=lambda i: rects[i][0])]
