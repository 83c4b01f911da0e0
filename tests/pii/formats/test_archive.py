import io

import pytest
from PIL import Image

from pii.base.errors import ItemError
from pii.base.pictures import Box
from pii.formats.shared import document as limits
from pii.formats.shared import registry
from pii.formats.shared.document import Edits, LimitError
from tests.support.office import docx, paragraph
from tests.support.pictures import lettered, red_pixels, saved, with_face
from tests.support.planted import edits_for, sanitize, unzipped, zipped


def test_members_are_sanitized_by_their_own_formats():
    members = {
        "Zorvathfolder/Zorvathname.docx": docx(paragraph("Zor", "vathword")),
        "inner.zip": zipped({"staff.csv": "Name,Age\nZorvathnested,41"}),
        "note.rtf": rb"{\rtf1 Zorvathrtf}",
        "empty.txt": b"",
        "__MACOSX/._note.rtf": b"\0\5Zorvathfork",
    }
    result = sanitize(zipped(members), "all.zip", token="<PERSON_{}>")
    assert result.places == {"folder", "name", "word", "nested", "rtf"}
    assert result.document.unread == []
    assert list(result.parts) == [
        "_PERSON_1_/_PERSON_2_.docx",
        "inner.zip",
        "note.rtf.txt",
        "empty.txt",
    ]
    cell = result.segment("Zorvathnested")
    assert (cell.where, cell.hint) == ("inner.zip › staff.csv › Table", "Name")


def test_names_stay_distinct_and_inside_the_archive():
    result = sanitize(zipped({"../a.txt": "one", "/A.txt": "two"}), "all.zip")
    assert result.parts == {"a.txt": b"one", "A (2).txt": b"two"}


def test_members_that_cannot_be_read_are_left_out_and_named():
    members = {
        "a.txt": "text",
        "b.txt": "Zorvath",
        "c.exe": b"\x7fELF Zorvath",
        "d.docx": b"PK\3\4",
    }
    result = sanitize(zipped(members, locked=["b.txt"]), "all.zip")
    assert list(result.parts) == ["a.txt"]
    assert result.document.unread == [
        "b.txt: it is protected by a password",
        "c.exe: unsupported: a program",
        "d.docx: it is damaged: its ZIP container cannot be opened",
    ]


def test_nesting_past_the_limit_refuses_the_whole_file():
    data = b"text"
    for depth in range(limits.MAX_NESTING):
        data = zipped({"inner.zip" if depth else "a.txt": data, "b.txt": "text"})
    with pytest.raises(LimitError, match="nested more than"):
        registry.read(data, "all.zip")


def test_the_unpacked_size_counts_over_all_levels(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 15_000)
    inner = zipped({"a.txt": "a" * 10_000})
    assert registry.read(zipped({"1.zip": inner}), "all.zip").segments
    with pytest.raises(LimitError, match="unpacks to more than"):
        registry.read(zipped({"1.zip": inner, "2.zip": inner}), "all.zip")


def test_an_archive_that_is_all_locked_says_so():
    with pytest.raises(ItemError, match="password"):
        registry.read(zipped({"a.txt": "text"}, locked=["a.txt"]), "all.zip")


def test_a_nested_picture_is_blanked_shown_and_can_be_kept():
    picture = saved(with_face(lettered("Ines Vogt")))
    word = docx(paragraph("Badge"), {"word/media/image1.png": picture})
    data = zipped({"first.txt": "text", "badge.docx": word})
    document = registry.read(data, "all.zip")
    edits = edits_for(document, "Ines Vogt")

    def face_pixels(edits):
        copy = registry.write(data, document, edits)
        assert "Vogt" not in str(registry.read_back(copy, "all.zip", document))
        written = unzipped(unzipped(copy)["badge.docx"])["word/media/image1.png"]
        return red_pixels(Image.open(io.BytesIO(written)))

    assert face_pixels(edits) == 0
    assert face_pixels(Edits(edits.replacements, frozenset({document.pictures[0].id}))) > 0
    (index,) = edits.replacements
    assert {box[1] for box in registry.show_page(data, document, edits, 0).boxes} == {index}
    assert {span[0] for span in registry.covered(document, [Box(0, 0, 0, 1, 1)])} == {index}
