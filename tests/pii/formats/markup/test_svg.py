import pytest
from lxml import etree

from pii.formats.markup.svg import NOTE
from tests.support.planted import sanitize

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg"><path d="M771 5C8 9 3 4 5 6"/>'
    '<polyline points="771,1 4,9"/><rect x="771" width="771" height="771"/>'
    '<line x1="771" x2="9"/><circle r="771"/><text>Signed by Zorvath</text></svg>'
)


@pytest.mark.parametrize("name", ["a.svg", "a.html"])
def test_only_the_text_of_a_picture_stays(name):
    result = sanitize(PICTURE.encode(), name)
    assert b"771" not in result.copy
    assert etree.fromstring(result.copy).findtext("{*}text") == "Signed by [PII_PERSON_1]"
    assert NOTE in result.document.notes


def test_a_picture_that_is_written_out_in_a_link_goes():
    page = b'<p>Signed</p><img src="data:image/svg+xml;utf8,%3Cpath d=%22M771 5%22/%3E">'
    assert sanitize(page, "a.html").copy == b'<p>Signed</p><img src="data:,">'


def test_data_with_the_names_of_shapes_stays():
    data = b'<plot><line x1="771"/><path d="771">Zorvath</path></plot>'
    assert sanitize(data, "a.xml").copy.count(b"771") == 2
