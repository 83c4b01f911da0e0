"""The numbers that a chart keeps of its cells, so that it can be drawn without them."""

import re

from pii.base.segments import Role, Segment
from pii.formats.office.cells import spelled
from pii.formats.office.origins import Origins
from pii.formats.office.package import Element, Package, ancestors, descendants, local, with_breaks

# Lists of points: of the usual charts, and of maps, funnels and other newer kinds.
_LISTS = ("numCache", "numLit", "strCache", "strLit", "lvl")
_AMOUNT = re.compile(r"-?\d{1,4}|-?\d*\.\d+(?:e[+-]?\d+)?")


def visit(package: Package, root: Element, where: str, origins: Origins) -> None:
    """`origins` knows the workbook that the chart shows."""
    for points in descendants(root, *_LISTS):
        holder = next(
            ancestors(points, "numRef", "strRef", "multiLvlStrRef", "numDim", "strDim"), points
        )
        reference, label = holder.findtext("{*}f") or "", _label(points)
        format_code = points.findtext("{*}formatCode") or points.get("formatCode", "")
        is_numeric = local(holder.tag).startswith("num") or local(points.tag).startswith("num")
        for point in points.iterfind("{*}pt"):
            value = point[0] if len(point) else point
            text, number = spelled(value.text or "", point.get("formatCode", format_code))
            if not (is_numeric and number):
                text = with_breaks(value.text or "")
            segment = Segment(text, where, label, Role.CELL) if label else Segment(text, where)
            segment = origins.for_copy(segment, number, reference)
            package.owned.add(value)
            if _AMOUNT.fullmatch(text) and not segment.sources:
                continue
            new = (package.walk.text if segment.sources else package.walk.text_once)(segment)
            if new != text and is_numeric:
                package.remove(point)  # A token is no number, so the chart has a gap there.
            elif new != text:
                package.set(value, None, new)


def _label(points: Element) -> str:
    """A series is named by the header of the column that holds its values."""
    for values in ancestors(points, "val", "yVal"):
        for series in ancestors(values, "ser"):
            return series.findtext("{*}tx//{*}v") or ""
    return ""
