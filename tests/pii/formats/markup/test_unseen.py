"""Scripts, styles and attributes: all of them are examined, and the markup still works."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from pii.base.errors import ItemError
from pii.base.segments import Role
from pii.formats.shared import registry
from tests.support import jobs
from tests.support.planted import edits_for, sanitize, unzipped, zipped


def for_model(text, name):
    segments = registry.read(text.encode(), name).segments
    return [segment.text for segment in segments if segment.role is not Role.DATA]


@pytest.mark.parametrize(
    "markup",
    [
        '<script>var owner = "Zorvath Lind"; init(owner)</script>',
        "<script>a = b.replace(/\"/g, ''); show('it\\'s Zorvath'); c = 1 / 2</script>",
        "<script>// ask Zorvath\nrun()</script>",
        "<script>/* by\n Zorvath */ run(`Dear ${a}`)</script>",
        "<script>say(`Dear\nZorvath`, 'https://example.org')</script>",
        '<style>p::after { content: "for Zorvath" }</style>',
        '<p onclick="show(&quot;Zorvath&quot;)">x</p>',
        "<a href=\"javascript:show('Zorvath%20Lind')\">x</a>",
        '<p role="Zorvath Lind">x</p>',
        '<p reviewer="Zorvath">x</p>',
        '<svg><script>run("Zorvath")</script></svg>',
    ],
)
@pytest.mark.parametrize("name", ["a.html", "a.svg"])
def test_words_in_code_and_attributes_reach_the_model(markup, name):
    markup = f"<svg>{markup}</svg>"
    assert any("Zorvath" in text for text in for_model(markup, name))
    assert sanitize(markup.encode(), name).copy.count(b"[PII_PERSON_1]") == 1


def test_the_code_itself_does_not():
    page = "<script>on('click', Widget, {owner: 'ivogt'})</script>"
    page += '<style>p { font-family: "Gill Sans" }</style><font face="Franklin Gothic">'
    assert for_model(page, "a.html") == ["ivogt"]


@given(
    st.sampled_from(["d", "role", "points", "transform", "viewBox", "x", "type", "lang", "coords"]),
    st.sampled_from(["", "M 1 ", "scale(2) ", "1 2 3 "]),
    st.sampled_from(["536-90-4399", "202 555 0147", "Ines Vogt", "192.0.2.14", "ivogt"]),
    st.sampled_from(["a.html", "a.xml", "a.svg"]),
)
def test_no_attribute_is_trusted_for_its_name(attribute, start, value, name):
    markup = f'<svg><g {attribute}="{start}{value}">x</g></svg>'
    assert value not in sanitize(markup.encode(), name, value).copy.decode()


WORD_2003 = """<?xml version="1.0"?>
<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">
<w:fonts><w:defaultFonts w:ascii="Times New Roman"/><w:font w:name="@Gill Sans"/></w:fonts>
<w:style w:styleId="Normal"><w:name w:val="heading 1"/></w:style>
<w:p><w:r><w:rPr><w:rFonts w:ascii="Franklin Gothic" w:cs="Zorvath Hand"/></w:rPr>
<w:t>Hello</w:t></w:r></w:p></w:wordDocument>"""


def test_the_fonts_and_stock_styles_of_word_reach_no_model(tmp_path):
    assert for_model(WORD_2003, "a.xml") == ["Hello"]
    assert b"[PII_PERSON_1] Hand" in sanitize(WORD_2003.encode(), "a.xml").copy
    source = jobs.write_files(tmp_path / "in", {"a.xml": WORD_2003})
    assert jobs.sanitize(source, tmp_path / "out").text("a.xml") == WORD_2003


BOOK = {
    "mimetype": "application/epub+zip",
    "toc.ncx": '<?xml version="1.0"?><!DOCTYPE ncx PUBLIC "-//Apple//DTD PLIST 1.0//EN"'
    ' "http://www.apple.com/DTDs/PropertyList-1.0.dtd"><ncx xmlns="http://example.org/ncx/"/>',
    "a.xhtml": '<?xml version="1.0"?><!DOCTYPE html SYSTEM "http://example.org/a.dtd">'
    '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    ' xmlns:m="http://example.org/ns"><p epub:type="note">To oda@example.org</p></html>',
    "a.css": '@namespace epub "http://www.idpf.org/2007/ops";\n@page :first { margin: 0 }\n',
}


def test_a_book_loses_its_values_and_nothing_else(tmp_path):
    source = jobs.write_files(tmp_path / "in", {"a.epub": zipped(BOOK)})
    copy = unzipped(jobs.sanitize(source, tmp_path / "out").copies["a.epub"])
    expected = {name: t.replace("oda@example.org", "[PII_EMAIL_1]") for name, t in BOOK.items()}
    assert {name: data.decode() for name, data in copy.items()} == expected


@pytest.mark.parametrize("name", ["a.xhtml", "a.xml"])
def test_a_name_in_a_namespace_leaves_a_namespace(name):
    page = b'<!DOCTYPE html PUBLIC "-//Zorvath//EN" "a"><html xmlns:z="http://Zorvath.example/"/>'
    assert etree.fromstring(sanitize(page, name).copy).nsmap["z"] == "http://PII_PERSON_1.example/"


@pytest.mark.parametrize("name", ["a.xhtml", "a.xml"])
def test_a_copy_that_would_not_parse_is_refused(name):
    data = b'<p xmlns="http://www.w3.org/1999/xhtml"><!-- Zorvath --></p>'
    document = registry.read(data, name)
    with pytest.raises(ItemError, match="does not parse"):
        registry.write(data, document, edits_for(document, token="--{}--"))
