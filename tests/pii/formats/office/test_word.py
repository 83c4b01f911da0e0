import base64
import io
from itertools import pairwise

import olefile
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pii.base.errors import ItemError
from pii.base.findings import PiiType
from pii.base.segments import Role
from pii.formats.shared import compound_writer, registry
from pii.formats.shared.document import Edits
from tests.support.office import assert_whole, docx, find, paragraph, relations, row, xlsx, xml
from tests.support.planted import sanitize, unzipped, zipped

SHAPE_COPY = base64.b64encode(zipped({"shape.xml": "Zorvathshapecopy"})).decode()
BODY = f"""
<w:p><w:pPr><w:pStyle w:val="ZorvathstyleBody"/></w:pPr>
  <w:bookmarkStart w:id="0" w:name="Zorvathbookmark_1"/>
  <w:r><w:rPr><w:b/></w:rPr><w:t>Dear Zor</w:t></w:r><w:proofErr w:type="spellStart"/>
  <w:r><w:t>vath</w:t></w:r><w:r><w:t>split, welcome</w:t></w:r>
  <w:r><w:rPr><w:vanish/></w:rPr><w:t> Zorvathhidden</w:t></w:r></w:p>
<w:p><w:ins w:id="1" w:author="Zorvathreviser"><w:r><w:t>Zorvathinserted </w:t></w:r></w:ins>
  <w:r><w:t>Zorv</w:t></w:r>
  <w:del w:id="2" w:author="Zorvathreviser"><w:r><w:delText>athdeleted</w:delText></w:r></w:del>
</w:p>
<w:p><w:hyperlink r:id="rId1" w:tooltip="Zorvathtooltip"><w:r><w:t>mail</w:t></w:r></w:hyperlink>
  <w:hyperlink w:anchor="Zorvathbookmark_1"/>
  <w:r><w:instrText> HYPERLINK "https://example.com/Zorv</w:instrText></w:r>
  <w:r><w:instrText>athfield" </w:instrText></w:r>
  <w:fldSimple w:instr=" REF Zorvathbookmark_1 \\h "/></w:p>
<w:tbl><w:tr><w:tc>{paragraph("Name")}</w:tc><w:tc>{paragraph("Born")}</w:tc></w:tr>
  <w:tr><w:tc>{paragraph("Zorvathcell")}</w:tc><w:tc>{paragraph("1984-03-02")}</w:tc></w:tr></w:tbl>
<w:p><w:r><mc:AlternateContent>
  <mc:Choice Requires="w14"><w:drawing><wp:inline>
    <wp:docPr id="1" name="Zorvathshape" descr="Zorvathalt"/>
    <w:txbxContent>{paragraph("Zorvathbox")}</w:txbxContent></wp:inline></w:drawing></mc:Choice>
  <mc:Fallback><w:pict><v:shape o:gfxdata="{SHAPE_COPY}"><v:textpath string="Zorvathwatermark"/>
    <w:txbxContent>{paragraph("Zorvathbox")}</w:txbxContent></v:shape></w:pict></mc:Fallback>
</mc:AlternateContent></w:r></w:p>
<w:sdt><w:sdtPr><w:alias w:val="Zorvathalias"/><w:date w:fullDate="1984-03-02T00:00:00Z"/>
  <w:dropDownList><w:listItem w:displayText="Zorvathchoice" w:value="Zorvathvalue"/>
  </w:dropDownList>
</w:sdtPr></w:sdt>
<w:novel w:thing="Zorvathunknownattribute">Zorvathunknowntext</w:novel>Zorvathtail
"""
CHART = (
    "<c:title><a:p><a:r><a:t>Zorvathcharttitle</a:t></a:r></a:p></c:title><c:v>Zorvathchart</c:v>"
)
PARTS = {
    "word/header1.xml": xml("w:hdr", paragraph("Zorvathheader")),
    "word/footer1.xml": xml("w:ftr", paragraph("Zorvathfooter")),
    "word/footnotes.xml": xml("w:footnotes", paragraph("Zorvathfootnote")),
    "word/endnotes.xml": xml("w:endnotes", paragraph("Zorvathendnote")),
    "word/comments.xml": xml(
        "w:comments",
        f'<w:comment w:author="Zorvathcommenter" w:initials="ZQ">{paragraph("Zorvathcomment")}'
        "</w:comment>",
    ),
    "word/styles.xml": xml(
        "w:styles",
        '<w:style w:styleId="ZorvathstyleBody"><w:name w:val="Zorvathstyle Body"/></w:style>'
        '<w:style w:styleId="Heading1"><w:name w:val="heading 1"/></w:style>',
    ),
    "word/settings.xml": xml("w:settings", '<w:docVar w:name="Client" w:val="Zorvathvariable"/>'),
    "word/charts/chart1.xml": xml("c:chartSpace", CHART),
    "word/embeddings/Zorvathpart.xlsx": xlsx({"Sheet1": row(1, "Zorvathembedded")}),
    "customXml/item1.xml": '<case owner="Zorvathcustomattribute">Zorvathcustom</case>',
    "customXml/item2.xml": '<case xmlns="http://zorvath.example/cases">Zorvathaddin</case>',
    "docProps/core.xml": xml(
        "cp:coreProperties",
        "<dc:creator>Zorvathauthor</dc:creator><dc:title>Zorvathtitle</dc:title>",
    ),
    "docProps/app.xml": xml("ep:Properties", "<ep:Company>Zorvathcompany</ep:Company>"),
    "docProps/custom.xml": xml(
        "op:Properties",
        '<op:property name="Owner"><vt:lpwstr>Zorvathproperty</vt:lpwstr></op:property>',
    ),
    "docProps/thumbnail.jpeg": b"\xff\xd8\xff Zorvaththumbnail",
    "word/fonts/font1.odttf": b"\0Zorvathfont",
}
EVERYWHERE = docx(
    BODY,
    PARTS,
    rId1=("hyperlink", "mailto:%5Aorvathlink@example.com?subject=a%20b"),
    rId2=("package", "embeddings/Zorvathpart.xlsx"),
)
OBJECT = '<w:p><w:r><w:object><o:OLEObject r:id="rId1"/></w:object></w:r></w:p>' + paragraph("Text")


@pytest.fixture(scope="module")
def everywhere():
    return sanitize(EVERYWHERE, "letter.docx")


def with_object(data):
    parts = {"word/embeddings/oleObject1.bin": data}
    return docx(OBJECT, parts, rId1=("oleObject", "embeddings/oleObject1.bin"))


def test_a_value_is_found_and_hidden_in_every_place(everywhere):
    expected = (
        "split hidden inserted deleted reviser tooltip link field bookmark cell box shape alt"
        " watermark alias choice value unknownattribute unknowntext tail header footer footnote"
        " endnote comment commenter style variable chart charttitle embedded custom"
        " customattribute author title company property"
    )
    assert everywhere.places == set(expected.split())
    assert everywhere.document.unread == []
    assert b"1984-03-02T" not in everywhere.parts["word/document.xml"]
    assert_whole(everywhere.parts)


def test_the_token_takes_the_formatting_of_the_first_run(everywhere):
    runs = find(everywhere.parts["word/document.xml"], "//w:p[1]/w:r[position() < 4]/w:t")[:3]
    assert [run.text or "" for run in runs] == ["Dear [PII_PERSON_1]", "", ", welcome"]


def test_what_refers_to_a_renamed_thing_follows_it(everywhere):
    body = everywhere.parts["word/document.xml"]
    (bookmark,) = find(body, "//w:bookmarkStart/@w:name")
    assert bookmark.isidentifier()
    assert find(body, "//@w:anchor") == [bookmark]
    assert find(body, "//@w:instr") == [f" REF {bookmark} \\h "]
    styles = find(everywhere.parts["word/styles.xml"], "//@w:styleId")
    assert styles == [*find(body, "//w:pStyle/@w:val"), "Heading1"]
    target = find(everywhere.parts["word/_rels/document.xml.rels"], "//@Target")[0]
    assert target.startswith("mailto:PII_PERSON_")
    assert target.endswith("@example.com?subject=a%20b")


def test_segments_say_where_they_are_and_what_is_known_of_them(everywhere):
    assert everywhere.text.startswith("Dear Zorvathsplit, welcome")
    assert "Name\tBorn\nZorvathcell\t1984-03-02" in everywhere.text
    assert everywhere.text.count("Zorvathbox") == 1
    cell = everywhere.segment("1984-03-02")
    assert (cell.role, cell.hint, cell.where) == (Role.CELL, "Born", "Body, table 1")
    assert everywhere.segment("Zorvathfooter").where == "Footer"
    for author in ("Zorvathauthor", "Zorvathreviser", "ZQ"):
        assert everywhere.segment(author).marks[0].type is PiiType.PERSON


def test_schemas_and_stock_styles_are_not_offered(everywhere):
    assert "schemas." not in everywhere.text
    assert "eading" not in everywhere.text


@pytest.mark.parametrize(
    ("author", "is_marked"), [("Ming Liu", True), ("Microsoft Office User", False)]
)
def test_an_author_is_a_person_unless_a_program_made_it_up(author, is_marked):
    core = xml("cp:coreProperties", f"<dc:creator>{author}</dc:creator>")
    document = registry.read(docx(paragraph("Text"), {"docProps/core.xml": core}), "a.docx")
    assert any(segment.marks for segment in document.segments) is is_marked


@given(st.lists(st.integers(0, 24), max_size=8))
def test_a_value_is_hidden_however_it_is_split(cuts):
    text = "Ask Zorvathsplit by noon"
    edges = [0, *sorted(cuts), len(text)]
    runs = [text[start:end] for start, end in pairwise(edges)]
    copy = sanitize(docx(paragraph(*runs)), "a.docx", token="<PERSON_{}>").parts
    assert "".join(find(copy["word/document.xml"], "//w:t/text()")) == "Ask <PERSON_1> by noon"


def test_an_unknown_object_is_left_out_and_named():
    unknown = compound_writer.pack({"Equation Native": b"Zorvathobject"})
    result = sanitize(with_object(unknown), "a.docx")
    assert result.document.unread == [
        "Embedded file oleObject1.bin: unsupported: an OLE object of an unknown kind"
    ]
    assert_whole(result.parts)


def test_a_file_that_was_dropped_into_the_document_is_sanitized():
    name, path, content = b"Zorvathname.txt\0", b"C:\\Users\\Zorvathpath\\a.txt\0", b"Zorvathinside"
    stream = b"\0\0\0\0\2\0" + name + path + b"\0\0\3\0" + len(path).to_bytes(4, "little") + path
    stream += len(content).to_bytes(4, "little") + content
    result = sanitize(with_object(compound_writer.pack({"\1Ole10Native": stream})), "a.docx")
    assert result.places == {"name", "inside"}
    with olefile.OleFileIO(result.parts["word/embeddings/oleObject1.bin"]) as written:
        assert written.openstream("\1Ole10Native").read().endswith(b"[PII_PERSON_2]")


def test_macros_are_left_out_and_named():
    result = sanitize(
        docx(
            paragraph("Text"),
            {"word/vbaProject.bin": b"Zorvathmacro"},
            rId1=("vbaProject", "vbaProject.bin"),
        ),
        "a.docm",
    )
    assert "vbaProject.bin: macros" in result.document.unread[0]
    assert_whole(result.parts)


def test_a_vector_picture_becomes_a_blank():
    drawing = b"\1\0\0\0" + bytes(36) + b" EMF" + "Zorvathvector".encode("utf-16-le")
    body = paragraph("Text") + '<a:blip r:embed="rId1"/>'
    parts = {"word/media/image1.emf": drawing}
    result = sanitize(docx(body, parts, rId1=("image", "media/image1.emf")), "a.docx")
    assert result.document.unread == []
    assert result.document.notes == ["Vector pictures are replaced by blanks."]
    assert Image.open(io.BytesIO(result.parts["word/media/part1.png"])).getpixel((0, 0)) > 200
    assert_whole(result.parts)


def test_handwriting_gives_way_to_its_stand_in():
    body = paragraph("Text") + (
        '<mc:AlternateContent><mc:Choice Requires="w14"><w14:contentPart r:id="rId1"/></mc:Choice>'
        "<mc:Fallback><w:pict/></mc:Fallback></mc:AlternateContent>"
    )
    ink = "word/ink/ink1.xml"
    data = docx(
        body,
        {ink: "<ink><trace>1 2, 3 4</trace></ink>"},
        {ink: "application/inkml+xml"},
        rId1=("customXml", "ink/ink1.xml"),
    )
    parts = sanitize(data, "a.docx").parts
    assert ink not in parts
    assert find(parts["word/document.xml"], "//w:body/w:pict")
    assert_whole(parts)


def test_reading_back_sees_what_was_never_offered():
    data = docx(paragraph("Text") + '<v:shape path="Zorvathgeometry"/>')
    document = registry.read(data, "a.docx")
    copy = registry.write(data, document, Edits())
    texts = {segment.text for segment in registry.read_back(copy, "a.docx", document)}
    assert "Zorvathgeometry" in texts - {segment.text for segment in document.segments}


def test_a_damaged_side_part_is_left_out_and_named():
    parts = {
        "word/header1.xml": "<w:hdr>Zorvathbroken",
        "word/_rels/header1.xml.rels": relations(rId1=("hyperlink", "mailto:Zorvathlink")),
    }
    body = paragraph("Text") + '<w:sectPr><w:headerReference r:id="rId1"/></w:sectPr>'
    result = sanitize(docx(body, parts, rId1=("header", "header1.xml")), "a.docx")
    assert result.document.unread == ["Part word/header1.xml: it is damaged"]
    assert_whole(result.parts)


@pytest.mark.parametrize(
    "main", ["<w:document>", '<!DOCTYPE d [<!ENTITY e SYSTEM "secret.txt">]><d>&e;</d>']
)
def test_a_main_part_that_is_broken_or_declares_entities_is_an_error(main):
    with pytest.raises(ItemError, match="damaged"):
        registry.read(zipped(unzipped(EVERYWHERE) | {"word/document.xml": main}), "a.docx")


def test_a_copy_is_never_written_from_another_original(everywhere):
    with pytest.raises(ItemError, match="does not read as it did"):
        registry.write(docx(paragraph("Other")), everywhere.document, Edits())
