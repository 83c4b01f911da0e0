"""A signature that is put together from shapes, each of which would stay on its own."""

import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.office import docx, find, open_xml, opendocument, paragraph, row, xlsx, xml
from tests.support.planted import all_text, sanitize

NOTE = "Drawings that are put together from strokes are dropped."
SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
EMU = 12_700
# In points. Each line is from one place to the next.
SIGNATURE = list(
    pairwise((300 + 4 * t + 9 * math.cos(t), 400 + 14 * math.sin(t)) for t in range(40))
)
TICKS = [((50, 40 * n), (58, 40 * n + 8)) for n in range(40)]
GRID = [((20 * n, 0), (20 * n, 400)) for n in range(20)]
GRID += [((0, 20 * n), (400, 20 * n)) for n in range(20)]


def frame(line, placed=True):
    (x, y), (right, bottom) = (
        [round(pick(side) * EMU) for side in zip(*line, strict=True)] for pick in (min, max)
    )
    place = f'x="{x}" y="{y}"' if placed else 'x="0" y="0"'
    return f'<a:xfrm><a:off {place}/><a:ext cx="{right - x}" cy="{bottom - y}"/></a:xfrm>', x, y


def slide(content):
    return open_xml(
        {
            "ppt/presentation.xml": xml("p:presentation"),
            "ppt/slides/slide1.xml": xml("p:sld", f"<a:p><a:t>Signed</a:t></a:p>{content}"),
        }
    )


def on_a_slide(lines, look='<a:prstGeom prst="line"/>'):
    shapes = (f"<p:cxnSp><p:spPr>{frame(line)[0]}{look}</p:spPr></p:cxnSp>" for line in lines)
    return slide("".join(shapes))


def on_a_sheet(lines):
    shapes = "".join(
        f'<xdr:twoCellAnchor><xdr:cxnSp><xdr:spPr>{frame(line)[0]}<a:prstGeom prst="line"/>'
        "</xdr:spPr></xdr:cxnSp></xdr:twoCellAnchor>"
        for line in lines
    )
    return xlsx({"Sheet1": row(1, "Signed")}, {"xl/drawings/drawing1.xml": xml("xdr:wsDr", shapes)})


def old_line(line):
    start, end = (f"{x:.1f}pt,{y:.1f}pt" for x, y in line)
    return f'<w:pict><v:line from="{start}" to="{end}"/></w:pict>'


def in_word(lines):
    def drawn(line):
        size, x, y = frame(line, placed=False)
        return f"""<w:r><mc:AlternateContent><mc:Choice><w:drawing><wp:anchor>
        <wp:positionH relativeFrom="column"><wp:posOffset>{x}</wp:posOffset></wp:positionH>
        <wp:positionV relativeFrom="paragraph"><wp:posOffset>{y}</wp:posOffset></wp:positionV>
        <a:graphicData><wsp xmlns="{SHAPES}"><spPr>{size}<a:prstGeom prst="line"/></spPr></wsp>
        </a:graphicData></wp:anchor></w:drawing></mc:Choice>
        <mc:Fallback>{old_line(line)}</mc:Fallback></mc:AlternateContent></w:r>"""

    return docx(paragraph("Signed") + f"<w:p>{''.join(map(drawn, lines))}</w:p>")


def in_old_word(lines):
    return docx(paragraph("Signed") + f"<w:p><w:r>{''.join(map(old_line, lines))}</w:r></w:p>")


def in_writer(lines, kind="line"):
    shapes = "".join(
        f'<draw:{kind} svg:x1="{a:.1f}pt" svg:y1="{b:.1f}pt" '
        f'svg:x2="{c:.1f}pt" svg:y2="{d:.1f}pt"/>'
        for (a, b), (c, d) in lines
    )
    return opendocument("text", f"<text:p>Signed<draw:g>{shapes}</draw:g></text:p>")


def in_impress(lines):
    return in_writer(lines, "connector")


def shapes_left(data):
    result = sanitize(data, "a.zip")
    text = all_text(b"".join(result.parts.values()).replace(b"base64,", b""))
    assert "Signed" in text
    left = sum(map(text.count, ("<a:xfrm", "<v:line", "svg:x1", "Anchor>", "posOffset>")))
    assert (NOTE in result.document.notes) == (left == 0)
    return left


@pytest.mark.parametrize(
    "drawn", [on_a_slide, on_a_sheet, in_word, in_old_word, in_writer, in_impress]
)
def test_a_signature_of_lines_goes_and_ticks_and_grids_stay(drawn):
    assert shapes_left(drawn(SIGNATURE)) == 0
    assert shapes_left(drawn(TICKS)) >= len(TICKS)
    assert shapes_left(drawn(GRID)) >= len(GRID)


@given(st.floats(0.4, 8), st.integers(0, 500), st.permutations(SIGNATURE))
def test_a_signature_goes_at_any_size_and_place_and_in_any_order(scale, shift, lines):
    moved = [[(x * scale + shift, y * scale) for x, y in line] for line in lines]
    assert shapes_left(on_a_slide(moved)) == 0


def test_a_signature_of_dots_or_of_a_few_short_curves_goes():
    dots = [((x, 400 + 9 * math.sin(x / 9)), (x + 2, 402 + 9 * math.sin(x / 9))) for x in range(99)]
    assert shapes_left(on_a_slide(dots, '<a:prstGeom prst="ellipse"/>')) == 0
    points = "".join(f'<a:lnTo><a:pt x="{n}" y="{n % 3}"/></a:lnTo>' for n in range(9))
    curve = f"<a:custGeom><a:pathLst><a:path>{points}</a:path></a:pathLst></a:custGeom>"
    letters = [((30 * n, 0), (30 * n + 25, 30)) for n in range(3)]
    assert shapes_left(on_a_slide(letters, curve)) == 0
    assert shapes_left(on_a_slide(letters[::2], curve)) > 0


def test_the_arrows_of_a_diagram_stay():
    arrow = '<a:prstGeom prst="line"/><a:ln><a:tailEnd type="triangle"/></a:ln>'
    assert shapes_left(on_a_slide(SIGNATURE, arrow)) >= len(SIGNATURE)


def test_an_animation_does_not_outlive_its_strokes():
    shapes = "".join(
        f'<p:cxnSp><p:cNvPr id="{n}"/><p:spPr>{frame(line)[0]}<a:prstGeom prst="line"/></p:spPr>'
        "</p:cxnSp>"
        for n, line in enumerate(SIGNATURE)
    )
    parts = sanitize(slide(shapes + '<p:timing><p:spTgt spid="3"/></p:timing>'), "a.pptx").parts
    assert find(parts["ppt/slides/slide1.xml"], "//p:timing") == []
