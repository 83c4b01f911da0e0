"""A decision about a place stays on its words, however the file is read and wherever it is."""

import io
import random
import zipfile
from email import message_from_bytes
from email.message import EmailMessage
from itertools import count, pairwise

import pytest
from msgspec.structs import replace

from pii.base.decisions import Approve, Hide, Keep
from pii.base.findings import HoldReason, PiiType
from pii.base.jobs import Status
from pii.base.pictures import Box
from pii.base.segments import Role, Segment
from pii.base.tokens import TOKEN
from pii.review.desk import StillLeakingError
from pii.review.pages import draw_box, outline
from pii.review.sampling.rounds import draw_sample, mark
from pii.run import reading
from tests.support import office, pdfs
from tests.support.desks import reviewed

SENTENCE = "The deputy who limps was let go."
LETTER = office.docx(office.paragraph(f"Dear all. {SENTENCE} Regards."))


def place_of(job, path, text, which=0):
    item, places = job.item(path), []
    for block in range(job.desk.content(item).blocks):
        view = job.desk.view(item.id, block)
        places += (
            view.place(index, start, start + len(text))
            for index, segment in enumerate(view.segments)
            for start in range(len(segment.text))
            if segment.text.startswith(text, start)
        )
    return places[which]


def hide_here(job, path, text, which=0, **changes):
    place = replace(place_of(job, path, text, which), **changes)
    job.desk.decide(Hide(text, PiiType.OTHER, place, everywhere=False))


def shown(job, path):
    item = job.item(path)
    blocks = range(job.desk.content(item).blocks)
    return TOKEN.sub("#", "".join(job.desk.view(item.id, n).text() for n in blocks))


def renamed(job, old, new):
    (job.source / old).rename(job.source / new)
    job.run()
    return TOKEN.sub("#", job.text(new))


@pytest.fixture
def upgrade(monkeypatch):
    """Runs a job again, as a version whose formats make other segments of the same bytes."""
    versions = count()

    def run(job, change):
        version = next(versions)
        monkeypatch.setattr("pii.job.staleness.source_digest", lambda *places: version)

        def read(part, original=reading._document):
            document = original(part)
            return replace(document, segments=change(document.segments))

        with monkeypatch.context() as patch:
            patch.setattr(reading, "_document", read)
            job.run()

    return run


def in_lines(segments):
    return [Segment(line, lead="") for one in segments for line in one.text.splitlines(True)]


@pytest.mark.parametrize("stored", [{}, {"key": ""}], ids=["today", "in the first release"])
def test_a_rename_that_changes_the_format_hides_the_same_words(tmp_path, stored):
    page = "<p>Ask Quill about it.</p><p>The rest of this is harmless enough.</p>"
    with reviewed(tmp_path, {"n.txt": page}) as job:
        hide_here(job, "n.txt", "Quill", **stored)
        assert page.replace("Quill", "#") in renamed(job, "n.txt", "n.html")
        assert renamed(job, "n.html", "n.txt") == page.replace("Quill", "#")


def test_offsets_that_were_stale_already_hide_the_text_throughout(tmp_path):
    with reviewed(tmp_path, {"a.txt": "So Quill met Quill."}) as job:
        hide_here(job, "a.txt", "Quill", key="", segment=3, start=0, end=5)
        assert shown(job, "a.txt") == "So # met #."


def test_markup_inside_a_hidden_text_does_not_bring_it_back(tmp_path):
    with reviewed(tmp_path, {"n.html": "<p>Ask Dara <b>Quill</b> today.</p>"}) as job:
        hide_here(job, "n.html", "Dara Quill")
        assert renamed(job, "n.html", "n.txt") == "<p>Ask # <b>#</b> today.</p>"


def test_the_same_text_at_the_same_offsets_is_not_taken_for_the_meant_one(tmp_path, upgrade):
    with reviewed(tmp_path, {"a.txt": "Quill\nQuill\nQuill\n"}) as job:
        upgrade(job, in_lines)
        hide_here(job, "a.txt", "Quill", which=2)
        upgrade(job, lambda segments: [Segment("New\n", lead=""), *in_lines(segments)])
        assert shown(job, "a.txt").endswith("\n#\n")


@pytest.mark.parametrize("seed", range(6))
def test_places_stay_on_their_words_wherever_segments_are_cut(tmp_path, upgrade, seed):
    chance = random.Random(seed)
    words = chance.choices(["Quill", "Harbour Board", "rain", "fell", "on", "the", "roof"], k=60)
    text = " ".join(["Quill", "Harbour Board", *words])

    def cut(segments):
        spaces = [n for n, char in enumerate(text) if char == " " and text[n + 1] != "B"]
        cuts = [0, *sorted(chance.sample(spaces, 8)), len(text)]
        return [Segment(text[a:b], lead="") for a, b in pairwise(cuts)]

    with reviewed(tmp_path, {"a.txt": text}) as job:
        hide_here(job, "a.txt", "Quill", chance.randrange(text.count("Quill")))
        kept = place_of(job, "a.txt", "Harbour Board", chance.randrange(text.count("Harbour")))
        job.desk.decide(Keep("Harbour Board", kept, everywhere=False))
        before = shown(job, "a.txt")
        for _ in range(2):
            upgrade(job, cut)
            assert TOKEN.sub("#", job.text("a.txt")) == shown(job, "a.txt") == before


@pytest.mark.parametrize(
    ("more", "status"),
    [
        ([], Status.OK),
        ([Segment("button", role=Role.DATA)], Status.OK),
        ([Segment("Words that nobody read")], Status.QUARANTINED),
    ],
)
def test_an_approval_outlasts_other_segments_unless_more_shows(tmp_path, upgrade, more, status):
    with reviewed(tmp_path, {"a.txt": "UNREADABLE.\nFrom\nTomas Brandt\n"}) as job:
        job.desk.approve([job.item("a.txt").id])
        upgrade(job, lambda segments: in_lines(segments) + more)
        assert job.item("a.txt").status is status
        job.desk.decide(Keep("Tomas Brandt"))
        job.publish()
        assert job.item("a.txt").status is Status.QUARANTINED


def mail_with(data, name):
    mail = EmailMessage()
    mail.set_content(f"As agreed. {SENTENCE}")
    mail.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(mail)


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, data in files.items():
            writer.writestr(name, data)
    return archive.getvalue()


NESTED = {
    "letter.docx": LETTER,
    "mail.eml": mail_with(LETTER, "letter.docx"),
    "all.zip": zipped({"a.txt": "First.", "b.docx": LETTER, "m.eml": mail_with(LETTER, "c.docx")}),
}


@pytest.mark.parametrize("block_segments", [2, 5_000])
@pytest.mark.parametrize(("path", "which"), [("letter.docx", 0), ("mail.eml", 1), ("all.zip", 0)])
def test_a_place_in_a_file_is_hidden_wherever_that_file_is(
    tmp_path, monkeypatch, block_segments, path, which
):
    monkeypatch.setattr(reading, "BLOCK_SEGMENTS", block_segments)
    with reviewed(tmp_path, NESTED) as job:
        hide_here(job, path, SENTENCE, which)
        job.publish()
        hidden = {name: shown(job, name).count("Dear all. # Regards.") for name in NESTED}
        assert hidden == {"letter.docx": 1, "mail.eml": 1, "all.zip": 2}
        assert f"As agreed. {SENTENCE}" in shown(job, "mail.eml")
        attached = list(message_from_bytes(job.output.copies["mail.eml"]).walk())[-1]
        with zipfile.ZipFile(io.BytesIO(attached.get_payload(decode=True))) as letter:
            assert b"limps" not in letter.read("word/document.xml")
        (job.source / path).unlink()
        job.run()
        assert not any(f"all. {SENTENCE}" in shown(job, name) for name in NESTED if name != path)


def test_a_box_covers_the_same_page_of_an_attached_file(tmp_path):
    first, second = pdfs.drawn(pdfs.typed("A cover")), pdfs.drawn(pdfs.typed("Quill signs"))
    files = {"b.pdf": second, "both.zip": zipped({"a.pdf": first, "b.pdf": second})}
    with reviewed(tmp_path, files) as job:
        job.desk.decide(draw_box(job.desk, job.item("b.pdf").id, Box(0, 0, 0, 1, 1)))
        assert outline(job.desk, job.item("both.zip").id).boxes == [Box(1, 0, 0, 1, 1)]
        assert "Quill" not in shown(job, "both.zip")
        assert "A cover" in shown(job, "both.zip")


def test_a_rejected_file_holds_back_whatever_it_is_in(tmp_path):
    with reviewed(tmp_path, NESTED) as job:
        job.desk.reject([job.item("letter.docx").id])
        job.publish()
        assert [item.reason for item in job.desk.queue()] == [HoldReason.NESTED] * 2
        assert job.output.copies == {}
        job.desk.approve([job.item("mail.eml").id])
        job.publish()
        assert list(job.output.copies) == ["mail.eml"]
        job.desk.approve([job.item("letter.docx").id])
        assert job.publish().statuses == {Status.OK: 3}


CARD = "4111 1111 1111 1111"


@pytest.mark.parametrize("hides_everywhere", [False, True])
@pytest.mark.parametrize("keeps_everywhere", [False, True])
def test_keeping_a_number_leaves_its_hidden_digits_hidden(
    tmp_path, hides_everywhere, keeps_everywhere
):
    with reviewed(tmp_path, {"a.txt": f"Card {CARD}."}) as job:
        digits = place_of(job, "a.txt", CARD[:14])
        job.desk.decide(Hide(CARD[:14], PiiType.OTHER, digits, hides_everywhere))
        job.desk.decide(Keep(CARD, place_of(job, "a.txt", CARD), keeps_everywhere))
        assert shown(job, "a.txt") == "Card # 1111."


def test_only_keeping_the_very_text_at_least_as_closely_takes_a_hiding_back(tmp_path):
    with reviewed(tmp_path, {"a.txt": "Quill, Quill, Quill."}) as job:
        hide_here(job, "a.txt", "Quill")
        job.desk.decide(Hide("Quill", PiiType.OTHER))
        job.desk.decide(Keep("Quill", place_of(job, "a.txt", "Quill", 1), everywhere=False))
        assert shown(job, "a.txt") == "#, Quill, #."
        job.desk.decide(Keep("Quill"))
        assert shown(job, "a.txt") == "#, Quill, Quill."
        job.desk.decide(Keep("Quill", place_of(job, "a.txt", "Quill"), everywhere=False))
        assert shown(job, "a.txt") == "Quill, Quill, Quill."


def test_a_file_that_leaks_cannot_be_approved_inside_another(tmp_path):
    with reviewed(tmp_path, NESTED) as job:
        draw_sample(job.desk)
        mark(job.desk, job.item("letter.docx").id, leaking=True)
        with pytest.raises(StillLeakingError):
            job.desk.approve([job.item("mail.eml").id])
        hide_here(job, "mail.eml", SENTENCE, 1)
        job.desk.approve([job.item("letter.docx").id])
        assert job.publish().statuses == {Status.OK: 3}


def test_an_approval_that_knew_nothing_of_a_rejected_attachment_does_not_let_it_out(tmp_path):
    with reviewed(tmp_path, NESTED) as job:
        from_another_machine, _ = job.desk.seen(job.item("mail.eml"), job.desk.current())
        job.desk.reject([job.item("letter.docx").id])
        job.desk.decide(Approve([from_another_machine]))
        assert job.item("mail.eml").reason is HoldReason.NESTED
