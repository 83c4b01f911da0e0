import base64

import pytest

from tests.support.planted import all_text, sanitize, zipped

CARD = (
    "BEGIN:VCARD\r\nVERSION:2.1\r\nN:Zorvathlast;Zorvathfirst;;;\r\nBDAY:19840302\r\n"
    "TEL;CELL;TYPE=work:5550132\r\nEMAIL:ines@Zor\r\n vathfolded.example\r\n"
    "NOTE;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:f=C3=BCr=0A=5Aor=\r\nvathquoted\r\n"
    "Zorvathstray line\r\nEND:VCARD\r\n"
)
MEETING = (
    'BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260302T093000Z\nATTENDEE;CN="Zor\n\tvathguest, I"'
    ";RSVP=TRUE:mailto:i@Zorvathaddress.example\nDESCRIPTION:Hello\\,\\nZorvathtext\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_contact_is_read_unfolded_and_decoded(encoding):
    result = sanitize(CARD.encode(encoding), "a.vcf")
    assert result.places == {"last", "first", "folded", "quoted", "stray"}
    assert result.copy.decode(encoding).splitlines()[2:7] == [
        "N:[PII_PERSON_1];[PII_PERSON_2];;;",
        "BDAY:[PII_PERSON_3]",
        "TEL;CELL;TYPE=work:[PII_PERSON_4]",
        "EMAIL:ines@[PII_PERSON_5].example",
        "NOTE:für\\n[PII_PERSON_6]",
    ]


def test_a_meeting_keeps_its_time_and_its_escapes():
    assert sanitize(MEETING.encode(), "attachment").copy.decode().splitlines()[2:] == [
        "DTSTART:20260302T093000Z",
        'ATTENDEE;CN="[PII_PERSON_1]";RSVP=TRUE:mailto:i@[PII_PERSON_2].example',
        "DESCRIPTION:Hello\\,\\n[PII_PERSON_3]",
    ]


@pytest.mark.parametrize("head", ["ATTACH;ENCODING=BASE64:", "PHOTO:data:application/zip;base64,"])
def test_a_file_inside_is_read_by_its_own_format(head):
    packed = base64.b64encode(zipped({"a.txt": "Dear Zorvathinside"})).decode()
    copy = sanitize(f"BEGIN:VCARD\n{head}{packed[:9]}\n {packed[9:]}\n".encode(), "a.vcf").copy
    assert "Dear [PII_PERSON_1]" in all_text(base64.b64decode(copy.decode().split(head)[1]))


def test_another_kind_of_file_with_that_suffix_is_text():
    assert sanitize(b"##fileformat=VCFv4.2\n Zorvath\n", "a.vcf").document.format == "text"
