import base64

import pytest
from lxml import etree

from tests.support.office import docx, paragraph
from tests.support.planted import all_text, sanitize

ATTACHED = base64.encodebytes(docx(paragraph("Zorvathattached"))).decode()
RECORDS = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE ZorvathrootExport [<!ENTITY first "Zor"><!ENTITY who "Zorvathdeclared">]>
<?owner Zorvathinstruction?>
<ZorvathrootExport xmlns="http://Zorvathnamespace.example/ns"
  xmlns:x="http://www.w3.org/1999/xlink">
  <!-- Zorvathcomment -->
  <person id="7" name="Zorvathattribute"><dob>1984-03-02</dob>
    <city>&#90;orvathentity</city></person>
  <field name="ssn">Zorvathfield</field><add key="password" value="Zorvathsetting"/>
  <note>Dear <b>Zor</b>vathsplit, &first;vathexpanded <![CDATA[<Zorvathcdata>]]></note>
  <file>{ATTACHED}</file>
</ZorvathrootExport>"""


@pytest.mark.parametrize("token", ["[PII_PERSON_{}]", "<PERSON_{}>"])
def test_a_value_is_found_and_hidden_in_every_place(token):
    result = sanitize(RECORDS.encode(), "export.xml", token=token)
    expected = (
        "root declared instruction namespace comment attribute entity field setting split expanded"
        " cdata attached"
    )
    assert result.places == set(expected.split())
    root = etree.fromstring(result.copy)
    assert "vath" not in all_text(base64.b64decode(root.findtext("{*}file")))


def test_values_are_called_by_their_names():
    result = sanitize(RECORDS.encode(), "export.xml")
    texts = ("1984", "Zorvathattribute", "Zorvathfield", "Zorvathsetting")
    assert [result.segment(text).hint for text in texts] == ["dob", "name", "ssn", "password"]
    assert "http://" not in result.text


def test_short_element_names_in_data_are_not_taken_for_formatting():
    result = sanitize(b"<r><i><n>Ines</n><c>Bremen</c></i><i><n>Tomas</n></i></r>", "a.xml")
    assert result.text.startswith("Ines\nBremen\nTomas")


def test_an_external_entity_is_never_fetched(tmp_path):
    (tmp_path / "other.txt").write_text("Zorvathoutside")
    data = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><a>&e;</a>'
    assert sanitize(data.encode(), "a.xml").places == set()


def test_a_file_that_is_not_well_formed_is_still_sanitized():
    result = sanitize(b"<a><b>Zorvathopen</c> & <Ask Zorvathtag>", "a.xml")
    assert result.copy == b"<a><b>[PII_PERSON_1]</c> & <Ask [PII_PERSON_2]>"


def test_html_inside_an_element_is_read_as_a_page():
    feed = (
        b"<feed><a> <![CDATA[<b>Zor</b>vathraw &amp; co]]></a>"
        b"<c>&lt;p&gt;Zor&amp;#118;athescaped&lt;/p&gt;</c></feed>"
    )
    assert sanitize(feed, "a.xml").copy == (
        b"<feed><a><![CDATA[<b>[PII_PERSON_1]</b> &amp; co]]></a>"
        b"<c>&lt;p&gt;[PII_PERSON_2]&lt;/p&gt;</c></feed>"
    )
