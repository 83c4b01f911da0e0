import zipfile
from io import BytesIO

import pytest

from pii.base.errors import ItemError
from pii.formats.shared import registry
from tests.support.office import find, opendocument, xml
from tests.support.planted import PLANTED, sanitize

TEXT = """
<text:tracked-changes><text:changed-region text:id="ct1"><text:deletion>
  <office:change-info><dc:creator>Zorvathreviser</dc:creator></office:change-info>
  <text:p>Zorvathdeleted</text:p></text:deletion></text:changed-region></text:tracked-changes>
<text:h text:style-name="Zorvathstyle_20_Title">Dear
  Zor<text:span>vath</text:span>split,<text:s/>hello</text:h>
<text:p>Zor<office:annotation><dc:creator>Zorvathcommenter</dc:creator>
  <text:p>Zorvathcomment</text:p></office:annotation>vatharound
  <text:note><text:note-body><text:p>Zorvathnote</text:p></text:note-body></text:note>
  <text:a xlink:href="mailto:Zorvathlink@example.com">mail</text:a>
  <text:bookmark text:name="Zorvathbookmark"/><text:a xlink:href="#Zorvathbookmark">up</text:a>
  <text:date text:date-value="1984-03-02">Zorvathdate</text:date>
  <draw:frame draw:name="Zorvathframe"><draw:text-box><text:p>Zorvathbox</text:p></draw:text-box>
    <draw:image xlink:href="Pictures/Zorvathpicture.svg"/><draw:object-ole xlink:href="./Object 2"/>
    <svg:desc>Zorvathalt</svg:desc></draw:frame></text:p>
<table:table table:name="Table1"><table:table-row>
  <table:table-cell><text:p>Zorvathcell</text:p></table:table-cell></table:table-row></table:table>
"""
PARTS = {
    "styles.xml": xml(
        "office:document-styles",
        '<style:style style:name="Zorvathstyle_20_Title"/><office:master-styles>'
        "<style:header><text:p>Zorvathheader</text:p></style:header></office:master-styles>",
    ),
    "meta.xml": xml(
        "office:document-meta",
        "<meta:initial-creator>Zorvathauthor</meta:initial-creator>"
        '<meta:user-defined meta:name="Client">Zorvathproperty</meta:user-defined>',
    ),
    "settings.xml": xml(
        "office:document-settings",
        '<config:config-item config:name="PrinterName" config:type="string">Zorvathprinter'
        "</config:config-item>",
    ),
    "Object 1/content.xml": xml("office:document-content", "<text:p>Zorvathchart</text:p>"),
    "Object 2": b"\x7fELF Zorvathobject",
    "Pictures/Zorvathpicture.svg": "<svg>Zorvathvector</svg>",
    "Thumbnails/thumbnail.png": b"Zorvaththumbnail",
}


def cells(*entries):
    written = (
        f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"
        for attributes, text in entries
    )
    return f"<table:table-row>{''.join(written)}</table:table-row>"


SHEETS = (
    '<table:table table:name="Zorvathsheet pay">'
    + cells(("", "Name"), ("", "Born"), ("", "Card"))
    + cells(
        ('office:value-type="string" office:string-value="Zorvathvalue"', "Zorvathcell"),
        ('office:value-type="date" office:date-value="1984-03-02"', "02.03.84"),
        ('office:value-type="float" office:value="4111111111111111"', "4.11E+15"),
    )
    + '</table:table><table:table table:name="Sums" table:display="false">'
    + cells(("table:formula=\"of:=SUM([$'Zorvathsheet pay'.C2:.C3])\" office:value='1'", "1"))
    + cells(("table:formula='of:=LEN(\"Zorvathliteral\")' office:value='2'", "2"))
    + cells(("table:formula='of:=[.A9]'", "Zorvathcached"))
    + "</table:table>"
)


def test_a_value_is_found_and_hidden_in_every_place_of_a_text():
    result = sanitize(opendocument("text", TEXT, PARTS), "letter.odt")
    expected = (
        "split around reviser deleted style commenter comment note link bookmark date frame box"
        " alt cell header author property chart"
    )
    assert result.places == set(expected.split())
    assert result.document.unread == ["Embedded file Object 2: unsupported: a program"]
    content = result.parts["content.xml"]
    assert b"1984" not in content
    assert find(content, "//text:h/@text:style-name") == find(
        result.parts["styles.xml"], "//@style:name"
    )
    assert f"#{find(content, '//text:bookmark/@text:name')[0]}" in find(content, "//@xlink:href")


def test_the_package_stays_whole():
    result = sanitize(opendocument("text", TEXT, PARTS), "letter.odt")
    first = zipfile.ZipFile(BytesIO(result.copy)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)
    listed = find(result.parts["META-INF/manifest.xml"], "//@manifest:full-path")
    assert {*listed, "mimetype", "META-INF/manifest.xml"} == {"/", *result.parts}
    assert find(result.parts["content.xml"], "//draw:image/@xlink:href")[0] in result.parts
    assert find(result.parts["content.xml"], "//draw:object-ole") == []


def test_cells_are_read_by_value_and_replaced_as_text():
    result = sanitize(
        opendocument("spreadsheet", SHEETS), "pay.ods", rf"{PLANTED}|1984-03-02|41{{15}}"
    )
    assert result.places == {"sheet", "cell", "value", "literal", "cached"}
    assert result.segment("1984-03-02").hint == "Born"
    content = result.parts["content.xml"]
    assert not any(left in content for left in (b"02.03.84", b"1984", b"4.11", b"4111"))
    assert set(find(content, "//@office:value-type")) == {"string"}
    assert find(content, "//@table:formula") == ["of:=SUM([$'PII_PERSON_1 pay'.C2:.C3])"]


def test_an_encrypted_document_says_so():
    manifest = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    with pytest.raises(ItemError, match="password"):
        registry.read(opendocument("text", "", manifest=manifest), "a.odt")
