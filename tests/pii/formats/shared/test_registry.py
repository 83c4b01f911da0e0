import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.errors import ItemError, NoTextError
from pii.base.pictures import Box
from pii.formats.shared import compound_writer, registry
from pii.formats.shared.document import Edits, Format
from tests.support.office import docx, opendocument, paragraph, row, xlsx
from tests.support.planted import zipped

WORD = docx(paragraph("Text"))
TABLE = "Name\tBorn\nInes\t1984\nTomas\t1990\n"
MAIL = b"Received: by example.com\nFrom: a@example.com\n\nText"


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.dat", WORD, "office.ooxml"),
        ("a.zip", WORD, "office.ooxml"),
        ("A.XLTM", xlsx({"Sheet1": row(1, "x")}), "office.ooxml"),
        ("a", opendocument("text", "<text:p>Text</text:p>"), "office.odf"),
        ("a.txt", zipped({"a.txt": "text"}), "archive"),
        ("a.doc", rb"{\rtf1 Text}", "rtf"),
        ("a.doc", b"<html><p>Text</p></html>", "markup.html"),
        ("a.doc", b"Only text", "text"),
        ("a.xls", b"<table><tr><td>Text</table>", "markup.html"),
        ("a.xls", (TABLE + "Total: 2").encode(), "delimited"),
        ("a.txt", TABLE.encode("utf-16"), "delimited"),
        ("a.config", b'<?xml version="1.0"?><a>Text</a>', "markup.xml"),
        ("1700000000.M1P2", MAIL, "mail.eml"),
        ("Inbox", b"From a Mon Mar  2 2026\n" + MAIL, "mail.mbox"),
        ("a.txt", b"From: Ines\nTo: Tomas\n\nA note, typed", "text"),
        ("a.txt", b"Dear Ines, hello\nthanks, and\nbye\n", "text"),
        ("a.txt", b"Staff list\n\nName;Born\nInes;1984\nTomas;1990", "delimited"),
        ("a.txt", b"Freight, tel\nNorvane, tel\nFreight, fax\n", "text"),
        ("a.txt", b"INFO|started\nINFO|login\nWARN|slow\n", "text"),
        ("a.txt", (TABLE + "Ines\t1984\n" * 500 + "And then prose").encode(), "text"),
        ("a.txt", b"From here on\nNote: be brief\n", "text"),
        ("a.txt", b"<html><p>Source</p></html>", "text"),
        ("a.patch", b"From 1a2b Mon Sep 17 00:00:00 2001\nFrom: a@example.com\n\nText", "text"),
        ("a.txt", b"BMW and MZ are makes", "text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_by_what_it_holds(name, data, expected):
    assert registry.read(data, name).format == expected


def test_a_pdf_is_known_under_any_name():
    assert registry.format_name("a.dat", b"%PDF-1.7\n") == "pdf"


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(b"text", mtime=0),
        b"SQLite format 3\0 and then much text " * 9,
        b"%!PS-Adobe-3.0\n(Text) show",
        b"-----BEGIN PGP MESSAGE-----\n\nabc",
        compound_writer.pack({"WordDocument": b"Text"}),
    ],
    ids=["gzip", "sqlite", "postscript", "pgp", "doc"],
)
def test_a_known_kind_that_is_not_read_never_passes_as_text(data):
    with pytest.raises(NoTextError, match=r"^unsupported: "):
        registry.read(data, "a.txt")


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.docx", compound_writer.pack({"EncryptedPackage": b"x"}), "password"),
        ("a.docx", WORD[:-30], "damaged"),
        ("a.docx", zipped({"word/document.xml": "<a/>"}), "damaged"),
        ("a.xlsx", b"Download failed", "damaged"),
        ("a.msg", bytes(600), "damaged"),
        ("a.xls", compound_writer.pack({"Workbook": b"nonsense"}), "damaged"),
        ("a.zip", zipped({"a.exe": b"\x7fELF"}, locked=["a.exe"]), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_locked_or_damaged_file_is_an_error_that_says_so(name, data, reason):
    with pytest.raises(ItemError, match=reason) as raised:
        registry.read(data, name)
    assert not isinstance(raised.value, NoTextError)


def test_a_document_without_text_does_not_pass():
    with pytest.raises(NoTextError, match="empty"):
        registry.read(docx("<w:p/>"), "a.docx")


@given(st.integers(0, len(WORD) - 1), st.integers(0, 255))
def test_damage_anywhere_is_read_past_or_reported(position, byte):
    try:
        document = registry.read(WORD[:position] + bytes([byte]) + WORD[position + 1 :], "a.docx")
    except ItemError as error:
        assert "Text" not in str(error)
    else:
        assert document.unread or document.segments[0].text == "Text"


@pytest.mark.parametrize("name", sorted({*registry.SUFFIXES, *registry.TAME, "unsupported"}))
def test_every_registered_format_declares_what_it_can_do(name):
    assert isinstance(registry.by_name(name), Format)


def test_a_format_without_pages_has_none_to_show_or_cover():
    document = registry.read(b"Only text", "a.txt")
    assert registry.covered(document, [Box(0, 0, 0, 1, 1)]) == []
    with pytest.raises(IndexError):
        registry.show_page(b"Only text", document, Edits(), 0)
