import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.errors import NoTextError
from pii.formats.shared import registry
from pii.formats.shared.document import Edits
from tests.support.planted import sanitize

EMBEDDED = base64.b64encode(b"Zorvathdata").decode()
PAGE = f"""<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/x.dtd">
<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Zorvathtitle</title>
<meta name="author" content="Zorvathauthor"><style>p::after {{ content: "Zorvathstyle" }}</style>
<script>if (a<b) user = "\\u005aorvathscript"</script></head>
<body><p class=Zorvathclass style="color: red">Dear <b>Zor</b>vath<i>split</i> &amp;
&#90;orv&shy;athentity</p>
<!-- Zorvathcomment --><!--[if mso]><o:Author>Zorvathconditional</o:Author><![endif]-->
<a href="mailto:%5Aorvathlink@example.com" title='Zorvathtooltip' data-owner="Zorvathdataset">x</a>
<img alt="Zorvathalt"><input name="dob" value="Zorvathinput"><![CDATA[Zorvathcdata]]>
<a href="data:text/plain;base64,{EMBEDDED}">file</a> <Zorvathangle@example.com> <Ask Zorvathtag>
<table><tr><th>Name<th>Born<tr><td><b>Zorvathcell</b><td>1984-03-02</table><p>Zorvathunclosed <b
"""


def test_a_value_is_found_and_hidden_in_every_place():
    result = sanitize(PAGE.encode(), "page.html")
    expected = (
        "title author style script class split entity comment conditional link tooltip dataset alt"
        " input cdata data angle tag cell unclosed"
    )
    assert result.places == set(expected.split())
    assert result.segment("1984").hint == "Born"
    assert result.segment("Zorvathinput").hint == "dob"
    assert result.segment("Zorvathauthor").marks
    assert "w3.org" not in result.text
    assert "color" not in result.text


def test_all_else_stays_as_it_was():
    page = "<P ALIGN=left>Dear <b>Zor</b>vath &amp;\r\n  caf&eacute;<br>"
    copy = sanitize(page.encode(), "a.html", token="<PERSON_{}>").copy
    assert copy == b"<P ALIGN=left>Dear <b>&lt;PERSON_1&gt;</b> &amp;\r\n  caf&eacute;<br>"


def test_a_name_that_is_wrapped_over_lines_reads_as_one():
    result = sanitize(b"<p>Ask Ines\n      Vogt today</p>", "a.html", "Ines Vogt")
    assert result.copy == b"<p>Ask [PII_PERSON_1] today</p>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_stays(encoding):
    page = "<p>Grüße für Jürgen Müller aus Köln, schöne Straße</p>"
    copy = sanitize(page.encode(encoding), "a.html", "Jürgen Müller").copy
    assert copy.decode(encoding) == page.replace("Jürgen Müller", "[PII_PERSON_1]")


PIECES = ["<p>", "</p>", "<b>", "<td>", "<table>", "</table>", "<!--", "-->", "<script>", "<a x='"]
PIECES += ["'", '"', ">", "<", "&", "<![CDATA[", "]]>", "<?", "<!", "</", "<a ", "=", " Zorvath "]


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
@given(
    st.lists(st.sampled_from(PIECES), max_size=12), st.lists(st.sampled_from(PIECES), max_size=6)
)
def test_no_broken_markup_hides_a_value(name, before, after):
    data = "".join([*before, " Zorvath ", *after]).encode()
    assert registry.write(data, sanitize(data, name).document, Edits()) == data


def test_a_page_without_text_does_not_pass():
    with pytest.raises(NoTextError):
        registry.read(b"<html><body></body></html>", "a.html")


def test_a_term_names_its_definition_and_a_font_is_examined():
    page = b'<dl><dt>SSN:</dt><dd>536904399</dd></dl><font face="Zorvath Sans">Hello</font>'
    assert sanitize(page, "a.html").segment("536904399").hint == "SSN"
