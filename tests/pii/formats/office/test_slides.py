from tests.support.office import assert_whole, find, open_xml, relations, xml
from tests.support.planted import sanitize


def text(*runs):
    return "<a:p>" + "".join(f"<a:r><a:t>{run}</a:t></a:r>" for run in runs) + "</a:p>"


SLIDE = f"""
<p:sp><p:cNvPr id="2" name="Title 1" descr="Zorvathalt"><a:hlinkClick r:id="rId2"/></p:cNvPr>
  {text("Zor", "vathsplit")}</p:sp>
<a:tbl><a:tr><a:tc>{text("Name")}</a:tc></a:tr><a:tr><a:tc>{text("Zorvathcell")}</a:tc></a:tr></a:tbl>
<p:graphicFrame><p:oleObj r:id="rId3"/></p:graphicFrame>
"""
DECK = {
    "ppt/presentation.xml": xml(
        "p:presentation",
        '<p:sldIdLst><p:sldId id="257" r:id="rId2"/><p:sldId id="256" r:id="rId1"/></p:sldIdLst>'
        '<p:embeddedFontLst><p:embeddedFont><p:regular r:id="rId3"/></p:embeddedFont>'
        '</p:embeddedFontLst><p:section name="Zorvathsection"/>',
    ),
    "ppt/_rels/presentation.xml.rels": relations(
        rId1=("slide", "slides/slide1.xml"),
        rId2=("slide", "slides/slide2.xml"),
        rId3=("font", "fonts/font1.fntdata"),
    ),
    "ppt/slides/slide1.xml": xml("p:sld", SLIDE),
    "ppt/slides/_rels/slide1.xml.rels": relations(
        rId1=("notesSlide", "../notesSlides/notesSlide1.xml"),
        rId2=("hyperlink", "https://example.com/Zorvathlink"),
        rId3=("oleObject", "../embeddings/oleObject1.bin"),
    ),
    "ppt/slides/slide2.xml": xml("p:sld", text("Zorvathhiddenslide"), 'show="0"'),
    "ppt/notesSlides/notesSlide1.xml": xml("p:notes", text("Zorvathnotes")),
    "ppt/slideMasters/slideMaster1.xml": xml(
        "p:sldMaster", text("Click to edit Master title style") + text("Zorvathmaster")
    ),
    "ppt/comments/comment1.xml": xml("p:cmLst", "<p:cm><p:text>Zorvathcomment</p:text></p:cm>"),
    "ppt/commentAuthors.xml": xml("p:cmAuthorLst", '<p:cmAuthor id="0" name="Zorvathauthor"/>'),
    "ppt/diagrams/data1.xml": xml("a:dataModel", text("Zorvathdiagram")),
    "ppt/charts/chart1.xml": xml(
        "c:chartSpace", "<c:f>Zorvathsheet!$A$1</c:f><c:v>Zorvathchart</c:v>"
    ),
    "ppt/fonts/font1.fntdata": b"\0Zorvathfont",
    "ppt/embeddings/oleObject1.bin": b"\x7fELF Zorvathobject",
}


def test_a_value_is_found_and_hidden_in_every_place():
    result = sanitize(open_xml(DECK), "deck.pptx")
    expected = (
        "split alt link cell section hiddenslide notes master comment author diagram chart sheet"
    )
    assert result.places == set(expected.split())
    assert result.segment("Zorvathauthor").marks
    assert "Click to edit" not in result.text


def test_slides_are_numbered_as_they_are_shown():
    result = sanitize(open_xml(DECK), "deck.pptx")
    places = [result.segment(f"Zorvath{name}").where for name in ("hiddenslide", "split", "notes")]
    assert places == ["Slide 1", "Slide 2", "Slide 2, notes"]


def test_what_cannot_stand_without_a_missing_part_goes_with_it():
    result = sanitize(open_xml(DECK), "deck.pptx")
    assert len(result.document.unread) == 1
    assert find(result.parts["ppt/slides/slide1.xml"], "//p:graphicFrame") == []
    assert find(result.parts["ppt/presentation.xml"], "//p:embeddedFontLst") == []
    assert_whole(result.parts)
